"""What Tractatus knows about tools and wording, kept as data."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent


@cache
def load(name: str) -> dict[str, Any]:
    """Read a TOML resource by its path without the suffix. Callers share the result: do not change it."""
    return tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


def load_all(folder: str) -> dict[str, dict[str, Any]]:
    """Every TOML resource in a folder, by name."""
    return {path.stem: load(f"{folder}/{path.stem}") for path in sorted((FOLDER / folder).glob("*.toml"))}
