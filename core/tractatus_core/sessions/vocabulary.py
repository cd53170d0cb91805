"""The patterns with which sessions are read. Each is compiled when it is first needed."""

import os
from enum import StrEnum
from functools import cache, lru_cache
from typing import Any

import re2

from tractatus_core.effects.model import Run
from tractatus_resources import load

_WORDS_READ = 8
_LONGEST_COMMAND = 300


class Purpose(StrEnum):
    TESTS = "tests"
    BUILD = "build"
    LINT = "lint"
    TYPES = "types"
    DEPLOY = "deploy"
    LOOKING = "looking"
    WAITING = "waiting"


def purposes_of(run: Run) -> frozenset[Purpose]:
    return _purposes(" ".join([run.program, *run.words[:_WORDS_READ]])[:_LONGEST_COMMAND])


def is_a(kind: str, path: str) -> bool:
    """`kind` is a pattern of work.toml; `path` is from the worktree's root."""
    return bool(pattern(kind).search(path.replace(os.sep, "/")))


@cache
def pattern(name: str) -> Any:
    return re2.compile(load("sessions/work")["patterns"][name])


@cache
def wording(section: str, name: str) -> Any:
    return re2.compile(f"(?i){load('sessions/wording')[section][name]}")


def any_of(patterns: list[str]) -> Any:
    return re2.compile("(?m)" + "|".join(f"(?:{source})" for source in patterns))


@lru_cache(maxsize=1024)
def _purposes(command: str) -> frozenset[Purpose]:
    return frozenset(purpose for purpose in Purpose if _purpose_pattern(purpose).match(command))


@cache
def _purpose_pattern(purpose: Purpose) -> Any:
    return any_of(load("sessions/work")["purposes"][purpose])
