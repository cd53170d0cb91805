"""Set a checkout up, then run the app, the tests or the build. Needs only Python 3.11 or later.

python3 packaging/bootstrap.py run [ARGUMENTS...]          start Tractatus
python3 packaging/bootstrap.py test [PYTEST ARGUMENTS...]  run the tests that this machine can
python3 packaging/bootstrap.py test --everything           as root: also a real desktop and real agents
python3 packaging/bootstrap.py build                       build this system's installers into dist/
"""

import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
REQUIREMENTS = ROOT / "packaging" / "requirements.txt"
AGENTS_FOLDER = ROOT / ".cache" / "agents"
MODELS_FOLDER = ROOT / ".cache" / "models"

_XCB = [
    "cursor0",
    "icccm4",
    "image0",
    "keysyms1",
    "randr0",
    "render-util0",
    "shape0",
    "shm0",
    "sync1",
    "xfixes0",
    "xkb1",
]
QT_PACKAGES = [
    *["libegl1", "libgl1", "libglib2.0-0", "libdbus-1-3", "libfontconfig1", "fonts-dejavu-core"],
    *["libx11-xcb1", "libxkbcommon-x11-0", *(f"libxcb-{name}" for name in _XCB)],
]
TEST_DESKTOP_PACKAGES = [
    *["xvfb", "xdotool", "openbox", "trayer", "dbus", "gnome-keyring"],
    *["iproute2", "procps", "libglib2.0-bin"],
]
BUILD_PACKAGES = ["binutils", "dpkg-dev", "libwayland-client0", "libwayland-cursor0", "libwayland-egl1"]
AGENTS = ["@anthropic-ai/claude-code@2.1.358", "@openai/codex@0.177.4", "@google/gemini-cli@0.72.0"]
FETCH_MODEL = """
import sys, huggingface_hub
files = ["onnx/model.onnx", "tokenizer.json"]
huggingface_hub.snapshot_download("Xenova/all-MiniLM-L6-v2", allow_patterns=files, cache_dir=sys.argv[1])
"""

# The drivers start a real agent only where it can reach nothing but loopback.
WITHOUT_NETWORK = ["unshare", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "-"]


def main(arguments: list[str]) -> int:
    if not arguments or arguments[0] not in ("run", "test", "build"):
        sys.exit(__doc__)
    task, *rest = arguments
    everything = task == "test" and "--everything" in rest
    venv_package = [] if importlib.util.find_spec("ensurepip") else ["python3-venv"]
    for_task = TEST_DESKTOP_PACKAGES if everything else BUILD_PACKAGES if task == "build" else []
    install_system_packages([*venv_package, *QT_PACKAGES, *for_task])
    install_python_packages()
    if task == "run":
        os.execv(SCRIPTS / "tractatus", [str(SCRIPTS / "tractatus"), *rest])
    if task == "build":
        return subprocess.call([SCRIPTS / "python", ROOT / "packaging" / "build.py"])

    pytest = [str(SCRIPTS / "python"), "-m", "pytest", *rest]
    if everything:
        install_agents()
        subprocess.check_call([SCRIPTS / "python", "-c", FETCH_MODEL, MODELS_FOLDER])
        return subprocess.call([*WITHOUT_NETWORK, *pytest], cwd=ROOT)
    if subprocess.call([SCRIPTS / "python", "-c", "import PySide6.QtWidgets"], stderr=subprocess.DEVNULL):
        print("Skipping tests/desktop: Qt's system libraries are missing.", flush=True)
        pytest += ["-p", "no:pytest-qt", "--ignore", "tests/desktop"]
    return subprocess.call(pytest, cwd=ROOT)


def install_system_packages(names: list[str]) -> None:
    if not shutil.which("apt-get"):
        return
    listing = subprocess.check_output(["dpkg-query", "-W", "-f", "${db:Status-Abbrev} ${Package}\n"], text=True)
    present = {line.split()[1].removesuffix("t64") for line in listing.splitlines() if line.startswith("ii")}
    if not (missing := [name for name in names if name not in present]):
        return
    install = f"apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq {' '.join(missing)}"
    as_root = [] if os.geteuid() == 0 else ["sudo"] if sys.stdin.isatty() else ["sudo", "--non-interactive"]
    print(f"Installing system packages: {' '.join(missing)}", flush=True)
    if (as_root and not shutil.which("sudo")) or subprocess.call([*as_root, "sh", "-c", install]):
        print(f"Going on without them. To install them later, run as root: {install}", flush=True)


def install_python_packages() -> None:
    stamp = VENV / "installed"
    wanted = hashlib.sha256(REQUIREMENTS.read_bytes() + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing Python packages into {VENV}", flush=True)
    subprocess.check_call([sys.executable, "-m", "venv", VENV])
    pip = [str(SCRIPTS / "python"), "-m", "pip", "install", "--quiet"]
    subprocess.check_call([*pip, "--require-hashes", "--requirement", REQUIREMENTS])
    subprocess.check_call([*pip, "--no-deps", "--editable", ROOT])
    stamp.write_text(wanted)


def install_agents() -> None:
    if not shutil.which("npm"):
        install_system_packages(["nodejs", "npm"])
    subprocess.check_call(["npm", "install", "--silent", "--no-audit", "--prefix", AGENTS_FOLDER, *AGENTS])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
