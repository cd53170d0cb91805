"""What goes into the frozen program, and the licence notices that must go with it."""

import subprocess
import sys
import sysconfig
import tomllib
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

PACKAGING = Path(__file__).resolve().parent
ROOT = PACKAGING.parent
_PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
PROJECT = _PYPROJECT["project"]
SOURCES = [ROOT / folder for folder in _PYPROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]]
ICON = ROOT / "resources" / "tractatus_resources" / "icons" / "tractatus.svg"
NOTICES_NAME = "THIRD-PARTY-NOTICES.txt"

_NOTICE_WORDS = ("licen", "copying", "notice")
_SHARED_LICENCES = Path("/usr/share/common-licenses")


def dependencies() -> dict[str, metadata.Distribution]:
    """Everything that the program needs to run on this system, without the optional extras."""
    found: dict[str, metadata.Distribution] = {}
    waiting = list(PROJECT["dependencies"])
    while waiting:
        requirement = Requirement(waiting.pop())
        name = canonicalize_name(requirement.name)
        if name not in found and (not requirement.marker or requirement.marker.evaluate({"extra": ""})):
            found[name] = metadata.distribution(name)
            waiting += found[name].requires or []
    return dict(sorted(found.items()))


def unwanted_modules() -> list[str]:
    """The build's environment also holds test tools, which libraries import when they find them."""
    wanted = {*dependencies(), PROJECT["name"]}
    owners = metadata.packages_distributions()
    return [module for module, names in owners.items() if wanted.isdisjoint(map(canonicalize_name, names))]


def own_modules() -> Iterator[str]:
    for package in SOURCES:
        for path in package.rglob("*.py"):
            if "migrations" not in path.parts:
                yield ".".join(path.relative_to(package.parent).with_suffix("").parts).removesuffix(".__init__")


def own_data() -> Iterator[tuple[str, str]]:
    """Resources, and the migrations, which Alembic reads as files."""
    for package in SOURCES:
        for path in filter(Path.is_file, package.rglob("*")):
            if "__pycache__" not in path.parts and (path.suffix != ".py" or "migrations" in path.parts):
                yield str(path), str(path.parent.relative_to(package.parent))


def metadata_files() -> Iterator[tuple[str, str]]:
    """Versions are looked up in these, and so are keyring's backends."""
    for distribution in [*dependencies().values(), metadata.distribution(PROJECT["name"])]:
        for file in distribution.files or ():
            if file.parent.suffix == ".dist-info" and file.name in ("METADATA", "entry_points.txt"):
                yield str(file.locate()), str(file.parent)


def notices(system_libraries: Iterable[str]) -> str:
    sections = [(PACKAGING / "notices.txt").read_text(encoding="utf-8")]
    folders = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    python_licence = next(path for folder in folders if (path := folder / "LICENSE.txt").exists())
    sections.append(_section(f"Python {sys.version.split()[0]}", [python_licence]))
    for distribution in [*dependencies().values(), metadata.distribution("pyinstaller")]:
        about = distribution.metadata
        licence = (about.get_all("License-Expression") or about.get_all("License") or ["see below"])[0]
        files = [file for file in distribution.files or () if file.parts[0].endswith(".dist-info")]
        texts = [Path(file.locate()) for file in files if any(word in str(file).lower() for word in _NOTICE_WORDS)]
        sections.append(_section(f"{distribution.name} {distribution.version}: {licence}", texts))
    for package in sorted(set(filter(None, map(_debian_package_of, system_libraries)))):
        sections.append(_section(package, [Path("/usr/share/doc", package, "copyright")]))
    sections += [_section(path.name, [path]) for path in sorted(_SHARED_LICENCES.glob("*GPL-3"))]
    return "\n\n".join(sections)


def _section(title: str, files: Iterable[Path]) -> str:
    texts = (path.read_text(encoding="utf-8", errors="replace") for path in files)
    return "\n".join(["=" * 79, title, "=" * 79, *texts])


def _debian_package_of(library: str) -> str:
    found = subprocess.run(["dpkg-query", "--search", f"*/{Path(library).name}"], capture_output=True, text=True)
    return found.stdout.partition(":")[0]
