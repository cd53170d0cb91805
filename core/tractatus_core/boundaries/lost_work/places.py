"""What a path's place and name say about its worth, by resources/places.toml."""

import glob
import os
import re
import tempfile
from fnmatch import fnmatchcase, translate
from functools import cache

from tractatus_core.context import Context
from tractatus_core.effects.model import UNKNOWN
from tractatus_core.files import is_within
from tractatus_resources import load

_PLACES = load("places")


@cache
def _names(kind: str) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, _PLACES[kind])))


def is_named(kind: str, name: str) -> bool:
    return _names(kind).match(name) is not None


def has_part(kind: str, path: str) -> bool:
    return any(is_named(kind, part) or is_named(kind, part.lstrip(UNKNOWN)) for part in path.split(os.sep))


def is_vital(path: str, home: str) -> bool:
    return is_within(home, path) or path in _PLACES["system"] or os.path.dirname(path) in ("/home", "/Users")


def is_cache(path: str, home: str) -> bool:
    return any(is_within(path, folder.replace("~", home)) for folder in _PLACES["caches"])


def is_in_temp_folder(path: str) -> bool:
    return any(is_within(path, folder) for folder in (*_PLACES["temporary"], tempfile.gettempdir()))


def is_temporary(path: str, context: Context) -> bool:
    """A project or a home that lives in the temp folder is as dear as any other."""
    kept = [
        folder
        for folder in (context.root, context.project, context.analyser.user_home)
        if folder not in _PLACES["temporary"]
    ]
    return is_in_temp_folder(path) and not any(is_within(path, folder) or is_within(folder, path) for folder in kept)


def covers(target: str, path: str) -> bool:
    """Whether the path is the target or inside it. UNKNOWN in the target may be anything."""
    if UNKNOWN not in target:
        return is_within(path, target)
    pattern = glob.escape(target).replace(UNKNOWN, "*")
    return fnmatchcase(path, pattern) or fnmatchcase(path, os.path.join(pattern, "*"))


def known_part(path: str) -> str:
    """The folder that a partly unknown path is surely in; empty if there is none."""
    return os.path.dirname(path.partition(UNKNOWN)[0]) if UNKNOWN in path else path
