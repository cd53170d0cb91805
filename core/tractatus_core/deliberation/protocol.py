"""The protocol of a deliberation: a state machine with no I/O.

A deliberation opens on its summary. `advance` takes it through the rounds by *moves*, each of which gives a new
value or raises and changes nothing; `conclude` says whether an option may end it. Whatever a move puts on the
screen is appended to the facilitation log.
"""

import random
from collections import Counter
from datetime import datetime
from enum import StrEnum
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from tractatus_core.deliberation.option import KEEP, MINORITY, OWN, Leaning, Option
from tractatus_core.deliberation.safeguards import decline_deferral
from tractatus_core.errors import BadInput, Conflict, NotFound

LONGEST_NAME, LONGEST_WORDS = 80, 2_000
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_NAME)]
Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_WORDS)]

_MINORITY = Option(
    id=MINORITY,
    label="Hold off until the minority's concerns are met",
    honours=("the view with the fewest votes",),
    gives_up=("a decision today",),
    instruction="Do not go ahead with this until the people who object have been answered.",
)


class Round(StrEnum):
    SUMMARY = "summary"
    POSITIONS = "positions"
    VALUES = "values"
    OPTIONS = "options"
    OUTCOME = "outcome"


class _Value(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Position(_Value):
    speaker: str
    text: str
    source: str = ""
    values: tuple[str, ...] = ()
    quoted: bool = True  # someone's own words, rather than ours
    votes: bool = False  # one of several people


class Logged(_Value):
    at: datetime
    event: str
    lines: tuple[str, ...] = ()


class GoTo(_Value):
    move: Literal["go_to"] = "go_to"
    round: Round


class StatePosition(_Value):
    """Adds a position, or corrects the one with the same speaker."""

    move: Literal["state_position"] = "state_position"
    speaker: Name
    text: Words
    votes: bool = False


class Share(_Value):
    move: Literal["share"] = "share"
    text: Words


class Propose(_Value):
    move: Literal["propose"] = "propose"
    text: Words


class Choose(_Value):
    move: Literal["choose"] = "choose"
    option: str


class FlagBias(_Value):
    move: Literal["flag_bias"] = "flag_bias"
    note: Annotated[str, Field(max_length=LONGEST_WORDS)] = ""


class Vote(_Value):
    move: Literal["vote"] = "vote"
    voter: Name
    option: str
    reason: Words  # asked of everyone, so that dissent is recorded as fully as assent


class SignOff(_Value):
    move: Literal["sign_off"] = "sign_off"
    observer: Name


Move = Annotated[
    GoTo | StatePosition | Share | Propose | Choose | FlagBias | Vote | SignOff, Field(discriminator="move")
]


class Deliberation(_Value):
    four_rounds: bool = False
    round: Round = Round.SUMMARY
    positions: tuple[Position, ...] = ()
    shared: tuple[str, ...] = ()
    tensions: tuple[tuple[str, str], ...] = ()
    options: tuple[Option, ...] = ()  # in the order shown
    offered: tuple[str, ...] = ()  # the options on the summary, beside keeping and allowing
    observations: tuple[str, ...] = ()  # about precedents, habits, or the wording that a program supplied
    chosen: str = ""
    votes: tuple[Vote, ...] = ()
    observer: str = ""
    log: tuple[Logged, ...] = ()

    @property
    def voters(self) -> list[str]:
        return [position.speaker for position in self.positions if position.votes]

    @property
    def tally(self) -> Counter[str]:
        return Counter(vote.option for vote in self.votes)

    def has(self, option_id: str) -> bool:
        return any(option.id == option_id for option in self.options)

    def option(self, option_id: str) -> Option:
        if found := next((option for option in self.options if option.id == option_id), None):
            return found
        names = ", ".join(option.id for option in self.options)
        raise NotFound(f"There is no option named {option_id!r}.", f"The options are: {names}.")

    def but(self, **fields: Any) -> Self:
        return self.model_copy(update=fields)

    def logging(self, at: datetime, event: str, *lines: str) -> Self:
        return self.but(log=(*self.log, Logged(at=at, event=event, lines=lines)))


def opened(deliberation: Deliberation, summary: tuple[str, ...], at: datetime, dice: random.Random) -> Deliberation:
    shuffled = _shuffled(deliberation, dice)
    offered = (str(option) for option in shuffled.options if option.id in shuffled.offered)
    return shuffled.logging(at, "summary shown", *summary, *shuffled.observations, *offered)


def advance(now: Deliberation, move: Move, at: datetime, dice: random.Random) -> Deliberation:
    match move:
        case GoTo(round=Round.OUTCOME) if not now.chosen:
            raise Conflict("Choose an option before the outcome.")
        case GoTo():
            after = now.but(round=move.round, four_rounds=now.four_rounds or move.round is not Round.SUMMARY)
        case StatePosition():
            after = _with_position(now, move, dice).logging(at, "position entered", f"{move.speaker}: {move.text}")
        case Share():
            after = now.but(shared=(*now.shared, move.text)).logging(at, "shared value entered", move.text)
        case Propose():
            after = _with_own_option(now, move.text).logging(at, "option written", move.text)
        case Choose():
            label = now.option(move.option).label
            after = now.but(chosen=move.option, round=Round.OUTCOME, observer="").logging(at, "option chosen", label)
        case FlagBias():
            after = _reframed(now, dice).logging(at, "framing flagged as biased", *filter(None, [move.note]))
        case Vote(option=""):
            raise BadInput(f"Say which option {move.voter} votes for.")
        case Vote():
            line = f"{move.voter} for “{now.option(move.option).label}”: {move.reason}"
            after = _with_vote(now, move).logging(at, "vote entered", line)
        case SignOff():
            after = _signed_off(now, move.observer).logging(at, "signed off", move.observer)
    lines = shown(after)
    is_new = after.round is not now.round or lines != shown(now)
    return after.logging(at, f"{after.round} shown", *lines) if is_new else after


def conclude(now: Deliberation, option_id: str, reason: str, at: datetime) -> Deliberation:
    option = now.option(option_id)
    decline_deferral(reason)
    if option.overrides and not reason.strip():
        raise BadInput("An override needs a reason.")
    if now.voters and option.id != KEEP and not (now.observer and now.chosen == option.id):
        raise Conflict("With several people, an observer signs off on the chosen option first.")
    order = " | ".join(each.id for each in now.options)
    return now.but(chosen=option.id).logging(at, "decided", str(option), f"Order of the options: {order}")


def shown(now: Deliberation) -> tuple[str, ...]:
    """The present round in words."""
    match now.round:
        case Round.POSITIONS:
            return tuple(f"{position.speaker}: {position.text}" for position in now.positions)
        case Round.VALUES:
            tensions = (f"In tension: {one} and {other}" for one, other in now.tensions)
            return (*(f"Shared: {value}" for value in now.shared), *tensions)
        case Round.OPTIONS:
            return tuple(f"{option.id}: {option}" for option in now.options)
        case Round.OUTCOME:
            return (str(now.option(now.chosen)),)
    return tuple(str(option) for option in now.options if option.id in now.offered)


def _shuffled(now: Deliberation, dice: random.Random) -> Deliberation:
    return now.but(options=tuple(dice.sample(now.options, len(now.options))))


def _with_position(now: Deliberation, move: StatePosition, dice: random.Random) -> Deliberation:
    positions = {position.speaker.casefold(): position for position in now.positions}
    old = positions.get(move.speaker.casefold())
    positions[move.speaker.casefold()] = Position(
        speaker=old.speaker if old else move.speaker,
        text=move.text,
        source="as corrected" if old else "",
        values=old.values if old else (),
        votes=move.votes or bool(old and old.votes),
    )
    after = now.but(positions=tuple(positions.values()), observer="")
    if after.voters and not after.has(MINORITY):
        return _shuffled(after.but(options=(*after.options, _MINORITY), four_rounds=True), dice)
    return after


def _with_own_option(now: Deliberation, text: str) -> Deliberation:
    decline_deferral(text)
    number = sum(option.id.startswith(f"{OWN}-") for option in now.options) + 1
    own = Option(id=f"{OWN}-{number}", label=text, leaning=Leaning.COMPROMISE, instruction=text)
    after = now.but(options=(*now.options, own), observer="")
    return after if now.voters else after.but(chosen=own.id, round=Round.OUTCOME)


def _reframed(now: Deliberation, dice: random.Random) -> Deliberation:
    """Without our own words, without a singled-out option, and in another order."""
    quoted = [position for position in now.positions if position.quoted]
    return _shuffled(now, dice).but(
        positions=tuple(dice.sample(quoted, len(quoted))),
        tensions=tuple((other, one) for one, other in now.tensions),
        offered=(),
        observations=("Redone: only quoted positions remain, no option is singled out, and the order is new.",),
        four_rounds=True,
        round=Round.OPTIONS if now.round in (Round.SUMMARY, Round.OUTCOME) else now.round,
        chosen="",
        observer="",
    )


def _with_vote(now: Deliberation, vote: Vote) -> Deliberation:
    if vote.voter not in now.voters:
        raise NotFound(f"{vote.voter} is not a stakeholder.", "Enter their position first.")
    return now.but(votes=(*(old for old in now.votes if old.voter != vote.voter), vote), observer="")


def _signed_off(now: Deliberation, observer: str) -> Deliberation:
    if not (now.voters and now.chosen):
        raise Conflict("An observer signs off once the stakeholders have voted and an option is chosen.")
    if observer.casefold() in map(str.casefold, now.voters):
        raise BadInput(f"{observer} is a stakeholder.", "The observer must be someone else.")
    if silent := [voter for voter in now.voters if all(vote.voter != voter for vote in now.votes)]:
        raise Conflict(f"There is no vote yet from {', '.join(silent)}.")
    return now.but(observer=observer)
