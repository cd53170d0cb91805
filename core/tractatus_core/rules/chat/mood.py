"""Whether a clause tells the agent anything, and in what way."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from tractatus_core.rules.chat.sentences import PREAMBLE, Clause, Sentence

_VERBS = ("habit_verb", "task_verb")


class Mood(StrEnum):
    ALWAYS = "always"  # "always run the linter", "never push"
    FORBID = "forbid"  # "don't push", "stop pushing", "no emojis"
    HABIT = "habit"  # "use pnpm"
    TASK = "task"  # "fix the build"
    CUSTOM = "custom"  # "we don't use default exports", "I prefer tabs"
    REQUIRE = "require"  # "branch names should start with my initials"
    STATE = "state"  # "the bucket is in eu-central-1"


@dataclass(frozen=True)
class Saying:
    clause: Clause
    mood: Mood
    signs: frozenset[str] = frozenset()  # what its grammar shows


def sayings(sentence: Sentence) -> Iterator[Saying]:
    describing = False
    for clause in sentence.clauses:
        head = clause.skip(0, *PREAMBLE)
        if head == len(clause.words):
            continue
        if clause.end_of(head, "questioning") and not clause.end_of(head, "request", "refusal", "trigger", "ban"):
            return
        saying = _read(clause, head)
        if saying and sentence.asks and "requested" not in saying.signs:
            continue
        # In "it should log and never throw", the last verb is not the agent's.
        if describing and not clause.after_pause and head == 1 and clause.words[head] in ("never", "always"):
            continue
        describing = not saying or saying.mood in (Mood.REQUIRE, Mood.STATE) or "causing" in clause.tags
        if saying:
            yield saying


def _read(clause: Clause, head: int) -> Saying | None:
    if clause.end_of(head, "idiom", "reason"):
        return None
    if end := clause.end_of(head, "trigger", "condition"):
        return _after_condition(clause, end)
    if end := clause.end_of(head, "refusal"):
        always = clause.end_of(end, "ever")
        return Saying(clause, Mood.ALWAYS if always else Mood.FORBID, frozenset({"requested"}))
    if end := clause.end_of(head, "request"):
        mood = _imperative(clause, clause.skip(end, "filler", "request"))
        return Saying(clause, mood, frozenset({"requested"})) if mood else _statement(clause, head)
    if clause.end_of(head, "preference"):
        return Saying(clause, Mood.CUSTOM)
    if end := clause.end_of(head, "we"):
        return _custom(clause, end)
    statement = _statement(clause, head)
    if statement and statement.mood is Mood.REQUIRE and clause.end_of(head, "artefact"):
        return statement  # "commit messages must ...", though "commit" is also a verb
    mood = _imperative(clause, head)
    return Saying(clause, mood) if mood else statement


def _imperative(clause: Clause, head: int) -> Mood | None:
    if head >= len(clause.words) or clause.end_of(head, "idiom"):
        return None
    if end := clause.end_of(head, "universal"):
        verb = clause.skip(end, "filler", "ever", "adverb")
        return Mood.ALWAYS if verb == len(clause.words) or _could_be_verb(clause, verb) else None
    if end := clause.end_of(head, "negation"):
        if clause.end_of(end, "ever"):
            return Mood.ALWAYS
        return Mood.FORBID if _could_be_verb(clause, clause.skip(end, "filler", "adverb")) else None
    if end := clause.end_of(head, "ceasing"):
        return Mood.FORBID if any(word.endswith("ing") for word in clause.words[end : end + 2]) else Mood.TASK
    if end := clause.end_of(head, "ban"):
        bare = end == len(clause.words) or clause.end_of(end, "pronoun", "determiner", *_VERBS)
        return None if clause.words[head] == "no" and (bare and not clause.end_of(end, "practice")) else Mood.FORBID
    head = clause.skip(head, "adverb")
    if clause.end_of(head + 1, "being", "obliging"):
        return None
    if clause.end_of(head, "habit_verb"):
        return Mood.HABIT
    return Mood.TASK if clause.end_of(head, "task_verb") else None


def _could_be_verb(clause: Clause, position: int) -> bool:
    """Tools lend their names to verbs ("never sudo"), so any word will do that does not look like something else."""
    if position >= len(clause.words) or clause.end_of(position, "mental", "determiner", "pronoun"):
        return False
    return bool(clause.end_of(position, *_VERBS)) or not clause.words[position].endswith(("s", "ed", "ing"))


def _custom(clause: Clause, head: int) -> Saying | None:
    """After "we"."""
    if end := clause.end_of(head, "obliging"):
        return Saying(clause, Mood.REQUIRE, frozenset({"absolute" if clause.end_of(end, "universal") else "proposal"}))
    verb = clause.skip(head, "universal", "negation", "adverb", "ever")
    absolute = any(clause.end_of(position, "universal") for position in range(head, verb))
    if clause.end_of(verb, "custom_verb") or (absolute and clause.end_of(verb, *_VERBS)):
        return Saying(clause, Mood.CUSTOM, frozenset({"absolute"} if verb > head else ()))
    return Saying(clause, Mood.STATE)


def _after_condition(clause: Clause, start: int) -> Saying | None:
    """For "whenever you change it run make", which has no comma to end the condition."""
    for position in range(start + 1, len(clause.words)):
        governed = clause.end_of(position - 1, "determiner", "subject", "linking", "negation", "universal", "obliging")
        if not governed and (mood := _imperative(clause, position)) and position + 1 < len(clause.words):
            return Saying(clause, mood)
    return None


def _statement(clause: Clause, head: int) -> Saying | None:
    for tag, start, end in clause.phrases:
        if start > head and tag in ("obliging", "placing", "barring"):
            subject = {phrase.tag for phrase in clause.phrases if head <= phrase.start < start}
            if "subject" in subject and "artefact" not in subject and tag != "barring":
                break
            signs = {"barred"} if tag == "barring" else set()
            if clause.end_of(end, "universal") or clause.end_of(start - 1, "universal") or "quantifier" in subject:
                signs.add("absolute")
            if "artefact" in subject and not clause.end_of(head, "pointing"):
                signs.add("about_work")
            return Saying(clause, Mood.REQUIRE, frozenset(signs))
    return None if clause.end_of(head, "speaker") else Saying(clause, Mood.STATE)
