"""Sets of files, named by a glob, by a category such as `@tests`, or by several of these joined with ` & `."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Annotated, Any

import re2
from pydantic import AfterValidator

from tractatus_resources import load

BOTH = " & "
CATEGORIES: dict[str, dict[str, Any]] = {**load("vocabulary/languages"), **load("vocabulary/files")}

_GLOB_PART = re.compile(r"\*\*/|\*+|\?|\{[^{}]*,[^{}]*\}|\[[\w-]+\]|.", re.DOTALL)
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def _known(pattern: str) -> str:
    for part in pattern.split(BOTH):
        if not part.strip("/ "):
            raise ValueError("a path pattern cannot be empty")
        if re.fullmatch(r"@\w+", part) and part[1:] not in CATEGORIES:
            raise ValueError(f"{part} is no category of files; there are @{', @'.join(CATEGORIES)}")
    return pattern


FileSet = Annotated[str, AfterValidator(_known)]


@lru_cache(maxsize=16_384)
def is_among(name: str, patterns: tuple[str, ...]) -> bool:
    """`name` is a path from the project's root."""
    return any(all(_compiled(part).search(name) for part in pattern.split(BOTH)) for pattern in patterns)


def cues_of(patterns: Iterable[str]) -> list[str]:
    """The longest plain stretch of each glob."""
    globs = [glob for pattern in patterns for glob in _globs(pattern.split(BOTH)[0])]
    return [re2.escape(max(re.split(r"\{.*?\}|\[.*?\]|[*?/$~]", glob), key=len)) for glob in globs]


def in_words(patterns: Iterable[str]) -> list[str]:
    def one(part: str) -> str:
        return str(category["name"]) if (category := _category(part)) else f"`{part}`"

    return [" among ".join(map(one, pattern.split(BOTH))) for pattern in patterns]


def sample(patterns: Sequence[str], but: Sequence[str] = (), like: Sequence[str] = ("@code",)) -> str:
    """A path in the set, if possible also in `like`."""
    parts = [part for pattern in patterns for part in pattern.split(BOTH)]
    own = [_instance(glob) for part in parts for glob in _globs(part)[:40]]
    names = [*own, *(_instance(glob) for part in like for glob in _globs(part)[:8])]
    folders = [*(name.rstrip("/") + "/" for name in own), "", "src/", "other/"]
    folders += [name.rpartition("/")[0] + "/" for name in own if "/" in name]
    files = [name for name in names if not name.endswith("/")] or ["example.txt"]
    joined = [folder + name.rpartition("/")[2] for folder in folders if "." not in folder[1:] for name in files]
    suffixes = dict.fromkeys(name.rpartition(".")[2] for name in own if "." in name)
    crossed = [f"{name.rpartition('.')[0]}.{suffix}" for name in own[:12] if "." in name for suffix in suffixes]
    crossed = crossed if any(BOTH in pattern for pattern in patterns) else []
    candidates = [*(name for name in files if "." in name), *joined, *crossed, *files]
    fitting = [n for n in candidates if (not patterns or is_among(n, (*patterns,))) and not is_among(n, (*but,))]
    return next((name for name in fitting if is_among(name, (*like,))), (fitting or candidates)[0])


def _instance(glob: str) -> str:
    glob = re.sub(r"\{([^{},]*),[^{}]*\}|\[(\w)[\w]*-[\w-]*\]", lambda match: match[1] or match[2] or "", glob)
    glob = re.sub(r"\*\*/|(?<=/)\*\*$|^\.?/|\$$", "", glob)
    return re.sub(r"\*+", "example", glob).replace("?", "x")


def _category(part: str) -> dict[str, Any] | None:
    return CATEGORIES.get(part[1:]) if part.startswith("@") else None


def _globs(part: str) -> list[str]:
    category = _category(part)
    return [glob for member in category["globs"] for glob in _globs(member)] if category else [part]


@lru_cache(maxsize=4096)
def _compiled(part: str) -> Any:
    return re2.compile("|".join(map(_translated, _globs(part))))


def _translated(glob: str) -> str:
    """It may start in any folder, unless it opens with `/`. It takes in a folder's files, unless it ends in `$`."""
    start = "^" if glob.startswith(("/", "./")) else "(?:^|/)"
    end = "$" if glob.endswith("$") else "(?:/|$)"
    return start + _body(re.sub(r"^\.?/|(?:/\*\*|/|\$)$", "", glob)) + end


def _body(glob: str) -> str:
    def one(part: str) -> str:
        if part.startswith("{") and len(part) > 1:
            return f"(?:{'|'.join(_body(choice.strip()) for choice in part[1:-1].split(','))})"
        if re.fullmatch(r"\[(?:0-9|a-z|A-Z)+\]", part):
            return part
        return _WILDCARDS.get(part[:2] if part.startswith("***") else part) or str(re2.escape(part))

    return "".join(map(one, _GLOB_PART.findall(glob)))
