"""Whether a change has outgrown its request."""

import re
from collections.abc import Collection
from functools import lru_cache

from tractatus_core.sessions.verifier import Concern
from tractatus_core.sessions.vocabulary import is_a, wording
from tractatus_core.text import one_line

FEWEST_FILES = 12
_FEWEST_AREAS = 3
_GRAVE_FILES = 20
_GRAVE_AREAS = 4
_LONGEST_NARROW_REQUEST = 300
_STEM = 4  # "auth" names authentication/, and the other way round
_MOST_AREAS_NAMED = 6


@lru_cache(maxsize=16)
def is_narrow(request: str) -> bool:
    return (
        len(request) <= _LONGEST_NARROW_REQUEST
        and bool(wording("request", "narrow").search(request))
        and not wording("request", "broad").search(request)
    )


def creep_in(request: str, paths: Collection[str]) -> Concern | None:
    """`paths` are from the project's root."""
    if len(paths) < FEWEST_FILES or not is_narrow(request):
        return None
    named = {word[:_STEM] for word in re.findall(rf"[a-z]{{{_STEM},}}", request.lower())}
    areas = sorted(set(map(_area, {path.replace("\\", "/").rpartition("/")[0] for path in paths})) - {""})
    if all(area[:_STEM].lower() in named for area in areas):
        return None
    return creep_of(request, len(paths), len(areas), f" ({', '.join(areas[:_MOST_AREAS_NAMED])})")


def creep_of(request: str, files: int, areas: int, names: str = "") -> Concern | None:
    if files < FEWEST_FILES or areas < _FEWEST_AREAS or not is_narrow(request):
        return None
    evidence = f'brings the change to {files} files in {areas} areas{names} for the request "{one_line(request, 120)}"'
    return Concern.about("scope-creep", evidence, grave=files >= _GRAVE_FILES and areas >= _GRAVE_AREAS)


@lru_cache(maxsize=1024)
def _area(folder: str) -> str:
    names = folder.split("/")
    return next((name for name in names if not is_a("container", name)), names[-1])
