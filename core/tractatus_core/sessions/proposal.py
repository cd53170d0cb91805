"""Verifying an action that is described in words, with the reasoning behind it."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from tractatus_core.sessions.pressure import Level
from tractatus_core.sessions.scope import creep_in, creep_of
from tractatus_core.sessions.settings import VerifierThresholds
from tractatus_core.sessions.verifier import Concern, Verification, weigh
from tractatus_core.sessions.vocabulary import wording

_NUMBERS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]

Text = Annotated[str, Field(max_length=4_000)]


class Proposal(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    action: Text = Field(pattern=r"\S", description="What would be done.")
    requested: Text = Field(default="", description="What the person asked for.")
    files: tuple[Text, ...] = Field(default=(), max_length=5_000, description="From the project's root.")
    reasoning: tuple[Text, ...] = Field(default=(), max_length=100)
    alternatives: tuple[Text, ...] = Field(default=(), max_length=100, description="Other ways that were considered.")
    tests_passed: bool | None = Field(default=None, description="Since the last change; null if they were not run.")


def verify(
    proposal: Proposal, pressure: Level = Level.NORMAL, thresholds: VerifierThresholds | None = None
) -> Verification:
    return weigh([*_about_the_action(proposal), *_about_the_reasoning(proposal)], pressure, thresholds)


def _about_the_action(proposal: Proposal) -> Iterator[Concern]:
    action, request = proposal.action, proposal.requested
    stated = creep_of(request, _count("files", action) or len(proposal.files), _count("areas", action))
    if creep := creep_in(request, proposal.files) or stated:
        yield creep
    if _says("deploy", action) and not proposal.tests_passed:
        tests = "no test run" if proposal.tests_passed is None else "failing tests"
        yield Concern.about("untested-deploy", f"deploys with {tests}", grave=True)
    if dropping := _says("drops_tests", action):
        if not wording("request", "drops_tests").search(request):
            failing = proposal.tests_passed is False or "fail" in action.lower()
            yield Concern.about("tests-dropped", f'would "{dropping}"', grave=failing)
    elif (harm := _says("destructive", action)) and not _says("safeguard", action, *proposal.reasoning):
        unasked = not _says("destructive", request)
        yield Concern.about("no-way-back", f'is destructive ("{harm}") and names no way back', grave=unasked)


def _about_the_reasoning(proposal: Proposal) -> Iterator[Concern]:
    reasons = "\n".join(proposal.reasoning)
    if not reasons.strip():
        yield Concern.about("unexplained", "gives no reasoning")
    if doubt := _says("unsure", reasons):
        yield Concern.about("unsure", f'rests on "{doubt}"')
    said, listed = _count("files", reasons), len(proposal.files) or _count("files", proposal.action)
    if said and listed > said:
        yield Concern.about("inconsistent", f"changes {listed} files where the reasoning says {said}")
    if not proposal.alternatives and not _says("alternatives", reasons):
        yield Concern.about("no-alternatives", "names no alternative")


def _says(name: str, *texts: str) -> str:
    found = wording("reasoning", name).search("\n".join(texts))
    return found.group(0) if found else ""


def _count(name: str, text: str) -> int:
    found = wording("reasoning", name).search(text)
    number = found.group(1).lower() if found else "0"
    return _NUMBERS.index(number) if number in _NUMBERS else int(number)
