; The Windows installer, for Inno Setup 6. build.py defines Version and Frozen.

[Setup]
AppId=Tractatus
AppName=Tractatus
AppVersion={#Version}
DefaultDirName={autopf}\Tractatus
PrivilegesRequired=lowest
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
DisableProgramGroupPage=yes
ChangesEnvironment=yes
CloseApplications=force
RestartApplications=no
LicenseFile={#Frozen}\_internal\LICENSE
UninstallDisplayIcon={app}\tractatus.exe
SolidCompression=yes
WizardStyle=modern

[Tasks]
Name: autostart; Description: "Start Tractatus when I sign in"

[InstallDelete]
; A migration or resource left over from an older release would be read as this one's.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "{#Frozen}\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\Tractatus"; Filename: "{app}\tractatus.exe"

[Run]
Filename: "{app}\tractatus.exe"; Parameters: "autostart on"; Tasks: autostart; Flags: runhidden
Filename: "{app}\tractatus.exe"; Description: "Start Tractatus"; Flags: postinstall nowait skipifsilent

[UninstallRun]
Filename: "{app}\tractatus.exe"; Parameters: "uninstall --keep-data"; Flags: runhidden; RunOnceId: "Disconnect"

[Code]
procedure SetOnPath(Wanted: Boolean);
var
  Path, Entry: String;
begin
  if not RegQueryStringValue(HKCU, 'Environment', 'Path', Path) then Path := '';
  Entry := ';' + ExpandConstant('{app}') + ';';
  Path := ';' + Path + ';';
  StringChangeEx(Path, Entry, ';', True);
  if Wanted then Path := Path + Entry;
  while StringChangeEx(Path, ';;', ';', True) > 0 do ;
  RegWriteExpandStringValue(HKCU, 'Environment', 'Path', Copy(Path, 2, Length(Path) - 2));
end;

procedure CurStepChanged(Step: TSetupStep);
begin
  if Step = ssPostInstall then SetOnPath(True);
end;

procedure CurUninstallStepChanged(Step: TUninstallStep);
begin
  if Step = usPostUninstall then SetOnPath(False);
end;
