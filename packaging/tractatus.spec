# The one PyInstaller spec, for Linux, macOS and Windows. build.py runs it.
import fnmatch
import shutil
import sys
import sysconfig
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules

sys.path.insert(0, SPECPATH)
import contents

# Loaded by name at run time.
PLUGGABLE = ["alembic.ddl", "keyring.backends", "opentelemetry", "shellingham", "sqlglot", "uvicorn"]
UNUSED = ["curses", "readline", "tkinter", "PySide6.QtNetwork", "PySide6.QtOpenGL"]
# Python's own needs. The desktop's libraries must be the system's, to match its drivers and fonts.
BUNDLED_SYSTEM_LIBRARIES = ["libbz2*", "libcrypto*", "libffi*", "liblzma*", "libsqlite3*", "libssl*"]
# Each of these would need more system libraries.
UNUSED_QT = [
    *["*/translations/*", "*/egldeviceintegrations/*", "*/generic/*", "*/xcbglintegrations/*", "*/wayland-graphics-*"],
    *["*qeglfs*", "*qlinuxfb*", "*qminimal*", "*qvkkhr*", "*qvnc*", "*qgtk3*", "*Qt6EglFS*", "*Qt6EglFs*"],
    *["*Qt6Network*", "*Qt6OpenGL*", "*Qt6Qml*", "*Qt6Quick*", "*irtual*eyboard*", "*qpdf*", "*Qt6WlShell*", "*wl-shell*"],
]

analysis = Analysis(
    [str(contents.PACKAGING / "frozen_main.py")],
    pathex=[str(package.parent) for package in contents.SOURCES],
    datas=[*contents.own_data(), *contents.metadata_files()],
    hiddenimports=[
        *contents.own_modules(),
        "alembic.context",
        "alembic.op",
        *(module for package in PLUGGABLE for module in collect_submodules(package, on_error="ignore")),
    ],
    excludes=[*UNUSED, *contents.unwanted_modules()],
)
# These hold the paths of the machine that builds.
analysis.datas = [entry for entry in analysis.datas if Path(entry[0]).name not in ("direct_url.json", "RECORD")]

system_libraries = []
if sys.platform == "linux":
    analysis.exclude_system_libraries(list_of_exceptions=BUNDLED_SYSTEM_LIBRARIES)
    system_libraries = [source for _, source, _ in analysis.binaries if source.startswith(("/lib", "/usr/lib"))]
    # This start-up hook loads Qt for every command, and `serve` must run where Qt cannot load.
    analysis.scripts = [script for script in analysis.scripts if script[0] != "pyi_rth_pyside6"]
    for entries in (analysis.binaries, analysis.datas):
        entries[:] = [e for e in entries if not ("Qt" in e[0] and any(fnmatch.fnmatch(e[0], p) for p in UNUSED_QT))]

notices = Path(workpath, contents.NOTICES_NAME)
notices.write_text(contents.notices(system_libraries), encoding="utf-8")
papers = [(path.name, str(path), "DATA") for path in (notices, contents.ROOT / "LICENSE", contents.ROOT / "NOTICE")]
shfmt = Path(shutil.which("shfmt", path=sysconfig.get_path("scripts")))
icon = next(map(str, Path(workpath).parent.glob("tractatus.ic*")), None)

program = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    [("X utf8", None, "OPTION")],
    exclude_binaries=True,
    name="tractatus",
    icon=icon,
    upx=False,
    # One program is both the command line and the tray app.
    console=sys.platform != "darwin",
    hide_console="hide-early" if sys.platform == "win32" else None,
)
beside_program = [(shfmt.name, str(shfmt), "EXECUTABLE")]
folder = COLLECT(program, beside_program, analysis.binaries, analysis.datas, papers, name="tractatus", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Tractatus.app",
        icon=icon,
        bundle_identifier="tractatus.app",
        version=contents.PROJECT["version"],
        info_plist={"CFBundleExecutable": "tractatus", "LSUIElement": True, "NSHighResolutionCapable": True},
    )
