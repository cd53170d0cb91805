"""From one sentence to its checks: first whether it forbids or asks, then what it refers to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tractatus_core.rules.checks.command import ForbiddenCommand
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.path import ProtectedPath
from tractatus_core.rules.checks.pinned import PinnedPort
from tractatus_core.rules.compiler.document import sentences
from tractatus_resources import load

_WORDS = load("vocabulary/words")


@dataclass(frozen=True)
class Directive:
    text: str
    line: int
    checks: tuple[Check, ...] = ()
    hedged: bool = False
    unless_asked: bool = False


def read_directives(markdown: str, keep_all: bool = False) -> list[Directive]:
    """The instructions in a file or a single sentence, checkable or not."""
    return [Directive(text, line, _compile(text)) for text, line in sentences(markdown)]


def _compile(sentence: str) -> tuple[Check, ...]:
    lowered = sentence.lower()
    for ask, openers in ((True, _WORDS["ask"]), (False, _WORDS["forbid"])):
        if opener := next((opener for opener in openers if lowered.startswith(f"{opener} ")), None):
            return tuple(_referents(sentence[len(opener) :].strip(" .!"), ask))
    return tuple(_pinned_ports(lowered))


def _referents(phrase: str, ask: bool) -> Iterator[Check]:
    verb, _, rest = phrase.partition(" ")
    target = re.fullmatch(r"`([^`]+)`", rest)
    if not rest and verb in _WORDS["actions"]:
        yield ForbiddenCommand(command=_WORDS["actions"][verb], ask=ask)
    elif target and verb in _WORDS["run_verbs"]:
        yield ForbiddenCommand(command=target[1], ask=ask)
    elif target and verb in _WORDS["change_verbs"]:
        yield ProtectedPath(paths=(target[1],), ask=ask)


def _pinned_ports(sentence: str) -> Iterator[Check]:
    port = re.search(r"\bport (\d{2,5})\b", sentence)
    if port and not any(re.search(rf"\b{word}\b", sentence) for word in _WORDS["history"]):
        for service, default in _WORDS["default_ports"].items():
            if re.search(rf"\b{service}\b", sentence) and default != int(port[1]):
                yield PinnedPort(service=service, port=int(port[1]))
