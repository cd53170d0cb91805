"""Reading and writing files safely."""

import os
import stat
import tempfile
from pathlib import Path

from tractatus_core.errors import TooLarge


def read_text(path: str | Path, limit: int) -> str | None:
    """A regular file's text, or None if there is no such file to read. A pipe or device would never end."""
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            return None
        if status.st_size > limit:
            raise TooLarge(f"{path} is larger than the limit of {limit:,} bytes.")
        return Path(path).read_text(encoding="utf-8-sig", errors="replace")
    except (OSError, ValueError):
        return None


def write_atomically(path: Path, content: bytes, mode: int = 0o600) -> None:
    """Readers see the old content or the new, never a part. A symlink keeps its link."""
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.")
    try:
        with open(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        os.chmod(draft, mode)
        os.replace(draft, target)
    finally:
        Path(draft).unlink(missing_ok=True)


def is_within(path: str, folder: str) -> bool:
    """Both must be absolute and normalised."""
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)
