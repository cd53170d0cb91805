"""The six services as plain functions. Their keywords are the fields of the matching route's body."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from tractatus_core.boundaries import decisions
from tractatus_core.core import Core
from tractatus_core.deliberation.changes import Answer
from tractatus_core.deliberation.question import Question
from tractatus_core.deliberation.requests import Decision, Submission
from tractatus_core.errors import Conflict
from tractatus_core.home import Home
from tractatus_core.rules.actions import Validation, validate_action
from tractatus_core.rules.classifier import classify as classify
from tractatus_core.rules.making import typed_rule
from tractatus_core.sessions import proposal
from tractatus_core.sessions.pressure import Level, Load, Pressure, measure
from tractatus_core.sessions.verifier import Verification


def validate(action: Mapping[str, Any], instructions: Iterable[str]) -> Validation:
    return validate_action(action, [typed_rule(text, "an instruction") for text in instructions])


def enforce(text: str = "", **fields: Any) -> decisions.Ruling:
    return decisions.enforce(decisions.Decision(text=text, **fields))


def pressure(**numbers: int) -> Pressure:
    return measure(Load(**numbers))


def verify(action: str, *, pressure: str = Level.NORMAL, **fields: Any) -> Verification:
    return proposal.verify(proposal.Proposal(action=action, **fields), Level(pressure))


@contextmanager
def open_core(folder: str | Path) -> Iterator[Core]:
    """A core with its store in a folder of the program's own. To reach the running app, use the API instead."""
    home = Home(Path(folder).absolute(), Path.home())
    home.create()
    try:
        lock = FileLock(home.lock, mode=0o600).acquire(blocking=False)
    except Timeout:
        raise Conflict(f"Another Tractatus is using {home.folder}.") from None
    with lock, closing(Core(home, {})) as core:
        yield core


def deliberate(core: Core, text: str, **fields: Any) -> Question:
    """Open a deliberation, for the program to show in its own way."""
    return core.referrals.requests.deliberate(Submission(text=text, **fields))


def answer(core: Core, question: Question, option: str, reason: str = "") -> Decision:
    """Record the option, by its id, that a person chose."""
    core.admin.apply_clicked(Answer(question_id=question.id, option=option, reason=reason))
    return Decision.of(core.referrals.requests.status(question.id))
