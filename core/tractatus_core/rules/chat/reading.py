"""A prompt's sentences read together: what each saying means beside the others, and how to quote it."""

import re

from tractatus_core.rules.chat.mood import Mood, Saying, sayings
from tractatus_core.rules.chat.sentences import Sentence
from tractatus_core.rules.classifier import classify
from tractatus_resources import load

LONGEST_INSTRUCTION = 500

_REACH = {source: set(signs) for source, signs in load("chat/weights")["reach"].items()}
_FRAMING = {"announcing", "enduring"}
_CONJUNCTION = re.compile(r"^(?:and|but) ", re.IGNORECASE)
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
        if signs & {"announcing", "enduring", *weaker} and "describing" not in signs:
            signs = (signs - {"pointing", "particular", "suggesting", "discussing"}) | {"declared"}
        elif "conditional" in sentence.clauses[0].tags and not signs & {"practice", "occasion", "trigger", "stressed"}:
            signs.add("conditional")  # "if the field is empty, ..." is how people describe a program
        if signs & {"trigger", "stressed"} and saying.mood is not Mood.STATE:
            signs -= {"pointing", "particular", "building"}  # "whenever you add a flag, add a test" builds no one thing
        firm = saying.mood in (Mood.ALWAYS, Mood.FORBID) or signs & {"declared", "stressed"}
        if (firm and "practice" in signs) or (signs & {"trigger", "stressed"} and "you" in sentence.tags):
            signs.discard("product")  # it is the agent that is to do it
        if signs & {"PROJECT", "named", "declared"}:
            signs.discard("everyday_subject")
        pinned = classify(self.quote(index, saying)).parameters
        tasks_after = [said for said in self._said_after(index, saying) if said.mood is Mood.TASK]
        further = {
            "specifying": self._specified_from < index and not signs & {"practice", "declared", "named", "general"},
            "rambling": len(sentence.text) > _RAMBLING_LENGTH,
            "acted_on": "barred" not in signs and any(map(_points_back, tasks_after)),
            "briefing": tasks_after and not signs & {"practice", "named", "barred"},  # it says why the task is wanted
            "dangling": index == saying.clause.start == 0 and _points_back(saying),  # at something on the screen
            "pinned": pinned,
            "concrete": pinned or sentence.tags & {"practice", "artefact", "named"},
        }
        return signs | {sign for sign, shown in further.items() if shown}

    def quote(self, index: int, saying: Saying) -> str:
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
        text = _CONJUNCTION.sub("", sentence.text[first.start :])
        if sentence.heading and sentence.heading.tags & {"trigger", "occasion"}:
            return f"{sentence.heading.text.rstrip(':.')}, {text}"
        if points_back and first is saying.clause and index:
            return f"{self.sentences[index - 1].text[-LONGEST_INSTRUCTION:]} {text}"
        return text

    def _gathered(self, index: int, saying: Saying) -> set[str]:
        sentence = self.sentences[index]
        signs = saying.clause.tags | saying.signs | self._of_prompt | (sentence.tags & _REACH["sentence"])
        others = [clause for clause in sentence.clauses if clause is not saying.clause]
        earlier = {tag for clause in sentence.clauses if clause.start < saying.clause.start for tag in clause.tags}
        signs |= earlier & _REACH["earlier_clause"]
        if any("TASK" in said.clause.tags and said.mood is Mood.STATE for said in self.sayings[index]):
            signs -= {"TASK"} - saying.clause.tags  # "it is fine this once, but ..."
        if saying.mood is Mood.TASK and any(clause.has_subject and clause.tags & _FRAMING for clause in others):
            signs -= _FRAMING - saying.clause.tags  # "from now on we bill yearly, so change the plan"
        neighbours = {"heading": sentence.heading, "before": self._frame(index - 1), "after": self._frame(index + 1)}
        return signs.union(*(other.tags & _REACH[place] for place, other in neighbours.items() if other))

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

    def _follows_pin(self, index: int, saying: Saying) -> bool:
        """As in "Ours is on 4100. Don't use 3000", where the second sentence needs the first."""
        numbered = index and any(word.isdigit() for word in saying.clause.words)
        return bool(numbered and classify(self.sentences[index - 1].text).parameters)


def _points_back(saying: Saying) -> bool:
    """An early "it" or "that one" has nothing in its own clause to stand for."""
    clause = saying.clause
    head = clause.skip(0, "filler", "announcing", "request", "universal", "negation")
    return any(tag == "anaphor" and start <= head + 2 for tag, start, _ in clause.phrases)
