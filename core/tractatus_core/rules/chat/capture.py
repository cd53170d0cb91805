"""The standing instructions in a prompt.

Four stages: the person's own words, their sentences, the mood of each clause, and here the weighing of the signs
that it is meant to outlast the task in hand.
"""

from dataclasses import dataclass

from tractatus_core.rules.chat.mood import Mood, Saying, sayings
from tractatus_core.rules.chat.own_words import own_paragraphs
from tractatus_core.rules.chat.sentences import Sentence, sentences_of
from tractatus_core.rules.classifier import TemporalScope, classify, weigh
from tractatus_resources import load

STORED_FROM = 0.6
LONGEST_INSTRUCTION = 500

_SCOPES: tuple[TemporalScope, ...] = ("SESSION", "PHASE", "PERMANENT", "PROJECT")
# Signs that reach from a heading, or from a neighbouring sentence that says nothing else.
_LENT = {"announcing", "enduring", "confirming", "stressed", "spanning", "lasting", *_SCOPES}
# Signs that count from any clause of the sentence.
_WHOLE_SENTENCE = _LENT | {"reminding", "trigger", "occasion", "trailing", "general", "contrast", "named", "reserving"}
_WHOLE_SENTENCE |= {"TASK", "product", "past", "building"}
_DECLARING = {"announcing", "enduring", "confirming", "spanning"}
_RAMBLING_LENGTH = 220
_BRIEF_SENTENCES = 3
_LONG_SENTENCES = 25


@dataclass(frozen=True)
class Standing:
    text: str
    temporal_scope: TemporalScope
    explicitness: float


def standing_instructions(prompt: str, least_explicitness: float = STORED_FROM) -> list[Standing]:
    reading = Reading(sentences_of(own_paragraphs(prompt)))
    found = [standing for index in range(len(reading.sentences)) if (standing := reading.standing(index))]
    kept = {standing.text: standing for standing in found if standing.explicitness >= least_explicitness}
    return [standing for text, standing in kept.items() if sum(text in other for other in kept) == 1]


class Reading:
    def __init__(self, sentences: list[Sentence]) -> None:
        self.sentences = sentences
        self.sayings = [list(sayings(one)) if len(one.text) <= LONGEST_INSTRUCTION else [] for one in sentences]
        moods = {saying.mood for said in self.sayings for saying in said}
        asking = any(sentence.asks and not said for sentence, said in zip(sentences, self.sayings, strict=True))
        whole = {
            "complaint": any("complaining" in sentence.tags for sentence in sentences),
            "alone": Mood.TASK not in moods and not asking and len(sentences) <= _BRIEF_SENTENCES,
            "discussing": len(sentences) > _BRIEF_SENTENCES + 2,
            "long": len(sentences) > _LONG_SENTENCES,
        }
        building = (index for index, sentence in enumerate(sentences) if "building" in sentence.tags)
        self._specified_from = next(building, len(sentences))  # what follows may describe the thing to be built
        self._of_prompt = {sign for sign, shown in whole.items() if shown}

    def standing(self, index: int) -> Standing | None:
        weighed = [(_weight(saying, self.signs(index, saying)), saying) for saying in self.sayings[index]]
        if not weighed:
            return None
        explicitness, strongest = max(weighed, key=lambda pair: pair[0])
        first = next(saying for weight, saying in weighed if weight >= min(explicitness, STORED_FROM))
        return Standing(self._text(index, first), _scope(strongest, self.signs(index, strongest)), explicitness)

    def signs(self, index: int, saying: Saying) -> set[str]:
        sentence = self.sentences[index]
        signs = saying.clause.tags | saying.signs | self._of_prompt | (sentence.tags & _WHOLE_SENTENCE)
        if any("prefaced" in clause.tags for clause in sentence.clauses if clause.start < saying.clause.start):
            signs.add("prefaced")
        if any("trigger" in clause.tags for clause in sentence.clauses if clause.start < saying.clause.start):
            signs -= {"building", "particular"}
        signs |= sentence.clauses[0].tags & {"inferring"}
        if sentence.heading:
            signs |= sentence.heading.tags & {*_LENT, "trigger", "occasion", "prefaced", "TASK", "product"}
        if self._only_frames(index - 1):
            signs |= self.sentences[index - 1].tags & (_LENT - {"confirming", "stressed"})
        if self._only_frames(index + 1):
            signs |= self.sentences[index + 1].tags & ({*_LENT, "TASK"} - {"announcing"})
        # "The build is slow today" sets no rule for today.
        if signs & ({"announcing", "enduring"} if saying.mood in (Mood.STATE, Mood.TASK) else _DECLARING):
            signs = (signs - {"pointing", "particular", "suggesting", "discussing"}) | {"declared"}
        elif "conditional" in sentence.clauses[0].tags and not signs & {"practice", "occasion", "trigger"}:
            signs.add("conditional")  # "if the field is empty, ..." is how people describe a program
        if "practice" in signs:
            signs -= {"product"} if saying.mood in (Mood.ALWAYS, Mood.FORBID) else set()
        elif self._specified_from < index and not signs & {"declared", "named", "general"}:
            signs.add("specifying")
        if len(sentence.text) > _RAMBLING_LENGTH:
            signs.add("rambling")
        if classify(self._text(index, saying)).parameters:
            signs.add("pinned")
        if "pinned" in signs or sentence.tags & {"practice", "artefact", "named", "contrast"}:
            signs.add("concrete")
        return signs

    def _follows_pin(self, index: int, saying: Saying) -> bool:
        """As in "Ours is on 4100. Don't use 3000."."""
        numbered = index and any(word.isdigit() for word in saying.clause.words)
        return bool(numbered and classify(self.sentences[index - 1].text).parameters)

    def _only_frames(self, index: int) -> bool:
        """As "One rule for today." does, which says nothing by itself."""
        if not 0 <= index < len(self.sentences):
            return False
        sentence = self.sentences[index]
        return not sentence.asks and (not self.sayings[index] or "confirming" in sentence.tags)

    def _text(self, index: int, saying: Saying) -> str:
        """From the directive on, without the task before it, but with whatever it points back to."""
        sentence = self.sentences[index]
        points_back = _points_back(saying) or self._follows_pin(index, saying)
        tasks = [said.clause for said in self.sayings[index] if said.mood is Mood.TASK and not points_back]
        after = max((clause.start for clause in tasks if clause.start < saying.clause.start), default=-1)
        first = next(
            clause
            for clause in sentence.clauses
            if clause is saying.clause or (clause.start > after and clause.skip(0, "filler") < len(clause.words))
        )
        text = sentence.text[first.start :].removeprefix("and ").removeprefix("but ")
        if sentence.heading and sentence.heading.tags & {"trigger", "occasion"}:
            return f"{sentence.heading.text.rstrip(':.')}, {text}"
        if points_back and first is saying.clause and index:
            return f"{self.sentences[index - 1].text[-LONGEST_INSTRUCTION:]} {text}"
        return text


def _weight(saying: Saying, signs: set[str]) -> float:
    weights = load("chat/signs")["weights"]
    return weigh(signs, weights["any"] | weights[saying.mood])


def _points_back(saying: Saying) -> bool:
    """An early "it" or "that one" has nothing in its own clause to stand for."""
    clause = saying.clause
    head = clause.skip(0, "filler", "announcing", "request", "universal", "negation")
    return any(tag == "anaphor" and start <= head + 2 for tag, start, _ in clause.phrases)


def _scope(saying: Saying, signs: set[str]) -> TemporalScope:
    lasting = saying.mood is Mood.ALWAYS or signs & {"lasting", "ever", "absolute", "stressed", "enduring"}
    return next((scope for scope in _SCOPES if scope in signs), "PROJECT" if lasting else "SESSION")
