"""Whether a clause tells the agent anything, and in what way."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from tractatus_core.rules.chat.sentences import Clause, Sentence

_LONGEST_SUBJECT = 5
_BEFORE_VERB = ("universal", "negation", "ever", "adverb", "filler")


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

    @property
    def points_back(self) -> bool:
        """An "it" or "that one" beside the verb has nothing in its own clause to stand for."""
        clause = self.clause
        verb = clause.skip(clause.head, "request", "refusal", "absolute_refusal", *_BEFORE_VERB)
        if verb >= len(clause.words) or clause.end_of(verb, "anaphor"):  # "I'd like you to stop", "that is banned"
            return True
        is_place = clause.end_of(verb + 1, "place", "PROJECT", "SESSION")
        return bool(clause.end_of(clause.skip(verb + 1, "preposition"), "anaphor") and not is_place)


def sayings(sentence: Sentence) -> Iterator[Saying]:
    describing = narrating = False
    for clause in sentence.clauses:
        head = clause.head
        if head == len(clause.words) or clause.is_afterthought or clause.is_label:
            continue
        if clause.end_of(head, "questioning") and not clause.end_of(
            head, "request", "refusal", "absolute_refusal", "ban", "condition", "complaining"
        ):
            return
        saying = _read(clause, head)
        if saying and sentence.asks and "requested" not in saying.signs:
            continue
        # In "it should log and never throw", the last verb is not the agent's.
        if describing and not clause.after_pause and clause.end_of(0, "coordinated"):
            continue
        # Nor do "I ran it, no errors" and "it has a lock and no timeout" forbid anything.
        if (narrating and clause.words[0] == "no") or (describing and clause.words[:2] == ["and", "no"]):
            continue
        narrating = not saying and not clause.before_colon and bool(clause.end_of(head, "speaker"))
        describing = not saying or saying.mood in (Mood.REQUIRE, Mood.STATE) or "causing" in clause.tags
        if saying:
            yield saying


def _proposes_rule(clause: Clause) -> bool:
    """As in "can we make it a rule that ...?"."""
    return bool(clause.end_of(0, "request") and "habit_forming" in clause.tags)


def _read(clause: Clause, head: int) -> Saying | None:
    if _proposes_rule(clause):
        return Saying(clause, Mood.HABIT, frozenset({"requested"}))
    if clause.end_of(head, "idiom", "reason") and not clause.end_of(head, "trigger", "refusal"):
        return None
    if end := clause.end_of(head, "condition"):
        return _after_condition(clause, max(clause.end_of(head, "trigger", "occasion") or 0, end + 1))
    if end := clause.end_of(head, "refusal", "absolute_refusal"):
        always = clause.end_of(end, "ever") or clause.end_of(head, "absolute_refusal")
        return Saying(clause, Mood.ALWAYS if always else Mood.FORBID, frozenset({"requested"}))
    if end := clause.end_of(head, "request"):
        verb = clause.skip(end, "filler", "request", "announcing")
        mood = Mood.ALWAYS if clause.end_of(verb, "universal") else _imperative(clause, verb)
        if not mood and clause.end_of(verb, "gerund"):  # "would you mind keeping ..."
            mood = Mood.HABIT
        elif not mood and _could_be_verb(clause, verb):
            mood = Mood.TASK
        return Saying(clause, mood, frozenset({"requested"})) if mood else _statement(clause, head)
    if clause.end_of(head, "preference", "reserving"):
        return Saying(clause, Mood.CUSTOM, frozenset({"absolute"} if "universal" in clause.tags else ()))
    if (end := clause.end_of(head, "ensuring")) and clause.end_of(end, "quantifier") and "practice" in clause.tags:
        return Saying(clause, Mood.REQUIRE, frozenset({"about_work"}))
    if clause.end_of(head, "wish"):
        return Saying(clause, Mood.TASK)
    if end := clause.end_of(head, "we"):
        return _custom(clause, end)
    statement = _statement(clause, head)
    if statement and statement.mood is Mood.REQUIRE and clause.end_of(head, "artefact"):
        return statement  # "commit messages must ...", though "commit" is also a verb
    if mood := _imperative(clause, head):
        return Saying(clause, mood)
    return (statement and statement.mood is Mood.STATE and _without_listed_verb(clause, head)) or statement


def _without_listed_verb(clause: Clause, head: int) -> Saying | None:
    """No list has every verb ("alphabetize the imports"), and some orders have none ("tabs, not spaces")."""
    main_end = next((start for tag, start, _ in clause.phrases if tag in ("condition", "you")), len(clause.words))
    if any(clause.end_of(position, "being") for position in range(head, main_end)):
        return None
    if clause.end_of(head, "pronoun", "preposition", "mental", "universal", "definite", "anaphor"):
        return None
    if clause.end_of(head, "motto"):
        return Saying(clause, Mood.HABIT)
    leads_on = clause.end_of(head + 1, "determiner", "quantifier", "artefact", "anaphor", "condition")
    is_order = (
        (leads_on or "please" in clause.words[:head])
        and _could_be_verb(clause, head)
        and not clause.end_of(head, "artefact")
    )
    return Saying(clause, Mood.TASK) if is_order else None


def _imperative(clause: Clause, head: int) -> Mood | None:
    if head >= len(clause.words) or clause.end_of(head, "idiom"):
        return None
    if end := clause.end_of(head, "universal"):
        verb = clause.skip(end, "filler", "ever", "adverb")
        return Mood.ALWAYS if _could_be_verb(clause, verb) else None
    if end := clause.end_of(head, "negation"):
        if clause.end_of(end, "ever"):
            return Mood.ALWAYS
        return Mood.FORBID if _could_be_verb(clause, clause.skip(end, "filler", "adverb")) else None
    if end := clause.end_of(head, "ceasing"):
        return Mood.FORBID if any(word.endswith(("ing", "in")) for word in clause.words[end : end + 2]) else Mood.TASK
    if (end := clause.end_of(head, "ban")) and not clause.end_of(end, "pointing"):
        return Mood.FORBID if clause.words[head] != "no" or _is_thing(clause, end) else None
    if clause.words[head] == "only" and clause.end_of(head + 1, "verb"):
        return _imperative(clause, head + 1) if clause.end_of(head + 2, "definite", "anaphor") else Mood.FORBID
    head = clause.skip(head, "adverb")
    if clause.end_of(head + 1, "being", "obliging"):
        return None
    if (clause.end_of(head, "habit_verb") or 0) >= (clause.end_of(head, "task_verb") or 1):
        return Mood.HABIT
    return Mood.TASK if clause.end_of(head, "task_verb") else None


def _is_thing(clause: Clause, start: int) -> bool:
    """After "no": "print statements in src" is a thing, "code sets the flag" and "use the other" are not."""
    if start == len(clause.words) or "being" in clause.tags:
        return False
    if clause.end_of(start, "pronoun", "determiner", "verb") and not clause.end_of(start, "practice"):
        return False
    has_object = start + 2 < len(clause.words) and not clause.end_of(start + 2, "linking", "filler", "ever", "general")
    return not (has_object and clause.words[start + 1].endswith("s"))


def _could_be_verb(clause: Clause, position: int) -> bool:
    """Tools lend their names to verbs ("never sudo"), so any word will do that does not look like something else."""
    if clause.end_of(position, "verb"):
        return True
    unlike_verb = clause.end_of(position, "mental", "determiner", "pronoun", "inflected", "being")
    return position < len(clause.words) and not unlike_verb


def _custom(clause: Clause, head: int) -> Saying | None:
    """After "we"."""
    if end := clause.end_of(head, "obliging"):
        return Saying(clause, Mood.REQUIRE, frozenset({"absolute" if clause.end_of(end, "universal") else "proposal"}))
    verb = clause.skip(head, "universal", "negation", "adverb", "ever")
    absolute = any(clause.end_of(position, "universal") for position in range(head, verb))
    if clause.end_of(verb, "custom_verb") or (absolute and clause.end_of(verb, "habit_verb", "practice")):
        return Saying(clause, Mood.CUSTOM, frozenset({"absolute"} if verb > head else ()))
    return Saying(clause, Mood.STATE)


def _after_condition(clause: Clause, start: int) -> Saying | None:
    """For "whenever you change it run make", which has no comma to end the condition."""
    for position in range(start, len(clause.words)):
        governed = clause.end_of(position - 1, "determiner", "subject", "linking", "negation", "universal", "obliging")
        if not governed and (mood := _imperative(clause, position)) and position + 1 < len(clause.words):
            return Saying(clause, mood)
    return None


def _is_about_work(clause: Clause, start: int, end: int) -> bool:
    """The subject "tests in this folder" is; "every row in the table" is not."""
    own_end = next((position for position in range(start + 1, end) if clause.end_of(position, "linking")), end)
    named = any(clause.end_of(position, "artefact") for position in range(start, own_end))
    return named and end - start <= _LONGEST_SUBJECT


def _statement(clause: Clause, head: int) -> Saying | None:
    for tag, start, end in sorted(clause.phrases, key=lambda phrase: phrase.tag != "barring"):
        if start > head and tag in ("obliging", "placing", "barring"):
            subject = {phrase.tag for phrase in clause.phrases if head <= phrase.start < start}
            if "reporting" in subject or (clause.end_of(head, "subject", "speaker") and tag != "barring"):
                break
            signs = {"barred"} if tag == "barring" else set()
            if (
                clause.end_of(end, "universal")
                or clause.end_of(start - 1, "universal")
                or clause.end_of(head, "quantifier")
            ):
                signs.add("absolute")
            generic = not clause.end_of(head, "pointing", "definite") and clause.words[start - 1] != "can"
            if _is_about_work(clause, head, start) and generic:
                signs.add("about_work")
            if clause.end_of(clause.skip(head, "each"), "everyday"):
                signs.add("everyday_subject")
            return Saying(clause, Mood.REQUIRE, frozenset(signs))
    if clause.end_of(head, "speaker"):
        return None
    return Saying(clause, Mood.STATE, frozenset({"about_work"} if clause.end_of(head, "artefact") else ()))
