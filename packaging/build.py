"""Build this system's installers into dist/. `python3 packaging/bootstrap.py build` runs this."""

import os
import platform
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from string import Template

from contents import ICON, NOTICES_NAME, PACKAGING, PROJECT, ROOT

WORK = ROOT / "build" / "installers"
FROZEN = WORK / "frozen" / "tractatus"
DIST = ROOT / "dist"
VERSION = PROJECT["version"]
STEM = f"tractatus-{VERSION}"

_COMPLETIONS = {
    "bash": "bash-completion/completions/tractatus",
    "zsh": "zsh/vendor-completions/_tractatus",
    "fish": "fish/vendor_completions.d/tractatus.fish",
}


def main() -> None:
    os.umask(0o022)
    shutil.rmtree(WORK, ignore_errors=True)
    WORK.mkdir(parents=True)
    DIST.mkdir(exist_ok=True)
    if sys.platform == "win32":
        freeze("tractatus.ico")
        built = [windows_installer()]
    elif sys.platform == "darwin":
        freeze("tractatus.icns")
        built = [disk_image()]
    else:
        freeze()
        built = [portable_archive(), debian_package()]
    for path in built:
        print(f"{path} ({path.stat().st_size / 1e6:.0f} MB)")


def freeze(icon_name: str = "") -> None:
    if icon_name:
        draw_icon(WORK / icon_name)
    places = ["--workpath", str(WORK), "--distpath", str(FROZEN.parent)]
    command = [sys.executable, "-m", "PyInstaller", "--log-level=WARN", *places, str(PACKAGING / "tractatus.spec")]
    subprocess.check_call(command, cwd=WORK)


def draw_icon(path: Path) -> None:
    from PySide6.QtGui import QImage

    if not QImage(str(ICON)).save(str(path)):
        sys.exit(f"Qt could not write {path}.")


def portable_archive() -> Path:
    def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.uid, member.gid, member.uname, member.gname = 0, 0, "root", "root"
        return member

    target = DIST / f"{STEM}-linux-{platform.machine()}.tar.gz"
    with tarfile.open(target, "w:gz", compresslevel=6) as archive:
        archive.add(FROZEN, "tractatus", filter=anonymous)
        for name in ("LICENSE", "NOTICE", NOTICES_NAME):
            archive.add(FROZEN / "_internal" / name, f"tractatus/{name}", filter=anonymous)
    return target


def debian_package() -> Path:
    from typer._completion_shared import get_completion_script

    tree, source = WORK / "debian" / "tractatus", PACKAGING / "debian"
    shutil.copytree(FROZEN, tree / "opt/tractatus", symlinks=True)
    files = {
        "usr/share/applications/tractatus.desktop": (source / "tractatus.desktop").read_bytes(),
        "usr/share/icons/hicolor/scalable/apps/tractatus.svg": ICON.read_bytes(),
        "usr/share/doc/tractatus/copyright": (ROOT / "NOTICE").read_bytes() + (ROOT / "LICENSE").read_bytes(),
        f"usr/share/doc/tractatus/{NOTICES_NAME}": (FROZEN / "_internal" / NOTICES_NAME).read_bytes(),
    }
    for shell, name in _COMPLETIONS.items():
        script = get_completion_script(prog_name="tractatus", complete_var="_TRACTATUS_COMPLETE", shell=shell)
        files[f"usr/share/{name}"] = f"{script}\n".encode()
    for name, content in files.items():
        _put(tree / name, content)
    (tree / "usr/bin").mkdir()
    (tree / "usr/bin/tractatus").symlink_to("/opt/tractatus/tractatus")
    for name in ("postinst", "postrm"):
        _put(tree / "DEBIAN" / name, (source / "stop-running").read_bytes(), mode=0o755)

    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    control = Template((source / "control").read_text(encoding="utf-8")).substitute(
        version=VERSION,
        architecture=architecture,
        size=sum(path.lstat().st_size for path in tree.rglob("*")) // 1024,
        libraries=_library_packages(tree / "opt/tractatus"),
    )
    _put(tree / "DEBIAN/control", control.encode())
    target = DIST / f"tractatus_{VERSION}_{architecture}.deb"
    subprocess.check_call(["dpkg-deb", "--root-owner-group", "-Zzstd", "-z9", "--build", tree, target])
    return target


def _library_packages(folder: Path) -> str:
    """The packages that hold what the bundled binaries link to, with the oldest versions that will do."""
    _put(WORK / "debian/control", b"Source: tractatus\n\nPackage: tractatus\nArchitecture: any\n")
    binaries = [path for path in folder.rglob("*.so*") if not path.is_symlink()]
    private = {f"-l{path.parent}" for path in binaries}
    command = ["dpkg-shlibdeps", "-O", "--warnings=0", *private, str(folder / "tractatus"), *map(str, binaries)]
    return subprocess.check_output(command, cwd=WORK, text=True).strip().removeprefix("shlibs:Depends=")


def windows_installer() -> Path:
    compiler = shutil.which("iscc") or os.path.expandvars(r"%ProgramFiles(x86)%\Inno Setup 6\ISCC.exe")
    name = f"{STEM}-windows-setup"
    options = [f"/DVersion={VERSION}", f"/DFrozen={FROZEN}", f"/O{DIST}", f"/F{name}"]
    subprocess.check_call([compiler, *options, str(PACKAGING / "windows" / "tractatus.iss")])
    return DIST / f"{name}.exe"


def disk_image() -> Path:
    volume = WORK / "volume"
    volume.mkdir()
    (FROZEN.parent / "Tractatus.app").rename(volume / "Tractatus.app")
    (volume / "Applications").symlink_to("/Applications")
    target = DIST / f"{STEM}-macos-{platform.machine()}.dmg"
    options = ["-volname", "Tractatus", "-format", "UDZO", "-ov", "-srcfolder", str(volume)]
    subprocess.check_call(["hdiutil", "create", *options, str(target)])
    return target


def _put(path: Path, content: bytes, mode: int = 0o644) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    path.chmod(mode)


if __name__ == "__main__":
    main()
