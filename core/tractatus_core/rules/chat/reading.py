"""A prompt's sentences read together: what each saying means beside the others."""

from tractatus_core.rules.chat.mood import Mood, Saying, sayings
from tractatus_core.rules.chat.quoting import LONGEST_INSTRUCTION, quote
from tractatus_core.rules.chat.sentences import Sentence
from tractatus_core.rules.classifier import classify
from tractatus_resources import load

_REACH = {source: set(signs) for source, signs in load("chat/weights")["reach"].items()}
_CANCELLED = {
    sign: [set(case.split()) for case in cases] for sign, cases in load("chat/weights")["cancelled_by"].items()
}
_UNHEARD_IN_REASON: dict[str, list[str]] = load("chat/weights")["unheard_in_reason"]
_FRAMING = {"announcing", "enduring"}
_LONGEST_FRAME = 8
_RAMBLING_LENGTH = 220
_BRIEF_SENTENCES = 3
_DISCUSSION_SENTENCES = 6
_DOCUMENT_SENTENCES = 26


class Reading:
    def __init__(self, sentences: list[Sentence]) -> None:
        self.sentences = sentences
        self.sayings = [list(sayings(one)) if len(one.text) <= LONGEST_INSTRUCTION else [] for one in sentences]
        moods = {saying.mood for said in self.sayings for saying in said}
        asking = any(sentence.asks and not said for sentence, said in zip(sentences, self.sayings, strict=True))
        whole = {
            "complaint": any("complaining" in sentence.tags for sentence in sentences),
            "alone": Mood.TASK not in moods and not asking and len(sentences) <= _BRIEF_SENTENCES,
            "discussing": len(sentences) >= _DISCUSSION_SENTENCES,
            "doubted": any(sentence.asks and "doubting" in sentence.tags for sentence in sentences),
            "long": len(sentences) >= _DOCUMENT_SENTENCES,
        }
        building = (index for index, sentence in enumerate(sentences) if "building" in sentence.tags)
        self._specified_from = next(building, len(sentences))  # what follows may describe the thing to be built
        self._of_prompt = {sign for sign, shown in whole.items() if shown}

    def signs(self, index: int, saying: Saying) -> set[str]:
        """All that bears on whether it outlasts the task."""
        sentence, signs = self.sentences[index], self._gathered(index, saying)
        # "The build is slow today" sets no rule for today.
        weaker = set() if saying.mood in (Mood.STATE, Mood.TASK) else {"confirming", "spanning"}
        pinned = classify(self.quote(index, saying)).parameters
        tasks_after = [said for said in self._said_after(index, saying) if said.mood is Mood.TASK]
        further = {
            "declared": signs & {*_FRAMING, *weaker} and "describing" not in signs,
            "conditional": "conditional" in sentence.clauses[0].tags,  # how people describe a program
            "addressing": "you" in sentence.tags,
            "specifying": self._specified_from < index,
            "rambling": len(sentence.text) > _RAMBLING_LENGTH,
            "acted_on": any(said.points_back for said in tasks_after),
            "briefing": tasks_after,  # it says why the task is wanted
            "dangling": index == saying.clause.start == 0 and saying.points_back,  # at something on the screen
            "pinned": pinned,
            "concrete": pinned or sentence.tags & {"practice", "artefact", "named"},
        }
        signs |= {sign for sign, shown in further.items() if shown}
        present = {*signs, saying.mood}
        return signs - {sign for sign, cases in _CANCELLED.items() if any(case <= present for case in cases)}

    def quote(self, index: int, saying: Saying) -> str:
        return quote(self.sentences, self.sayings, index, saying)

    def _gathered(self, index: int, saying: Saying) -> set[str]:
        sentence = self.sentences[index]
        others = [clause for clause in sentence.clauses if clause is not saying.clause]
        signs = saying.clause.tags | saying.signs | self._of_prompt | (sentence.tags & _REACH["sentence"])
        if saying.mood in (Mood.TASK, Mood.STATE, Mood.HABIT):
            # In "fix it, and from now on never stash", the frame is the later directive's own.
            starts = [said.clause.start for said in self._directives(index) if said.clause.start > saying.clause.start]
            later = [clause for clause in others if starts and clause.start >= starts[0]]
            own = set().union(*(clause.tags for clause in sentence.clauses if clause not in later))
            signs -= set().union(*(clause.tags for clause in later)) - own
        signs -= _only_in_reason(sentence, saying, signs)
        earlier = {tag for clause in sentence.clauses if clause.start < saying.clause.start for tag in clause.tags}
        signs |= earlier & _REACH["earlier_clause"]
        if any("TASK" in said.clause.tags and said.mood is Mood.STATE for said in self.sayings[index]):
            signs -= {"TASK"} - saying.clause.tags  # "it is fine this once, but ..."
        if saying.mood is Mood.TASK and any(clause.has_subject and clause.tags & _FRAMING for clause in others):
            signs -= _FRAMING - saying.clause.tags  # "from now on we bill yearly, so change the plan"
        neighbours = {"heading": sentence.heading, "before": self._frame(index - 1), "after": self._closing(index)}
        return signs.union(*(other.tags & _REACH[place] for place, other in neighbours.items() if other))

    def _directives(self, index: int) -> list[Saying]:
        """Its sayings, but for statements and remarks such as "keep it that way"."""
        said = self.sayings[index]
        return [
            one for one in said if one.mood is not Mood.STATE and not one.clause.end_of(one.clause.head, "confirming")
        ]

    def _closing(self, index: int) -> Sentence | None:
        """The frame after it. "Don't apply. Plan only. That goes for every task." frames both."""
        following = self.sayings[index + 1] if index + 1 < len(self.sayings) else []
        forbids = any(said.mood is Mood.FORBID for said in self.sayings[index])
        runs_on = forbids and following and all(said.mood is not Mood.STATE for said in following)
        return self._frame(index + 1) or (self._frame(index + 2) if runs_on else None)

    def _said_after(self, index: int, saying: Saying) -> list[Saying]:
        """The rest of its sentence and the next one, but for what only confirms it."""
        rest = [said for said in self.sayings[index] if said.clause.start > saying.clause.start]
        following = self.sayings[index + 1] if index + 1 < len(self.sayings) else []
        return [said for said in (*rest, *following) if "confirming" not in said.clause.tags]

    def _frame(self, index: int) -> Sentence | None:
        """That sentence, if it only frames another, as "One rule for today." does."""
        if not 0 <= index < len(self.sentences) or (sentence := self.sentences[index]).asks:
            return None
        says_nothing = all(
            said.mood is Mood.STATE and len(said.clause.words) <= _LONGEST_FRAME and "being" not in said.clause.tags
            for said in self.sayings[index]
        )
        return sentence if says_nothing or "confirming" in sentence.tags else None


def _only_in_reason(sentence: Sentence, saying: Saying, signs: set[str]) -> set[str]:
    """In "from now on use tabs, I find the page hard to read", the page is not what the instruction is about."""
    later = (clause.start for clause in sentence.clauses if clause.start > saying.clause.start and clause.is_personal)
    start = next(later, len(sentence.text))
    before = set().union(*(clause.tags for clause in sentence.clauses if clause.start < start))
    spared = (unheard for sign, unheard in _UNHEARD_IN_REASON.items() if sign in signs)
    after = set().union(*(clause.tags for clause in sentence.clauses if clause.start >= start))
    return (set().union(*spared) & after) - before
