"""The first three rounds."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from tractatus_core.deliberation.option import Option
from tractatus_core.deliberation.protocol import (
    LONGEST_NAME,
    Choose,
    FlagBias,
    Move,
    Position,
    Propose,
    Round,
    Share,
    StatePosition,
    Vote,
)
from tractatus_core.deliberation.question import Question, Subject
from tractatus_core.text import one_line, visible
from tractatus_desktop.popup.page import QuestionPage
from tractatus_desktop.popup.parts import SMALL, Drafts, Link, OptionCard, field, make_legible, note, panel, row
from tractatus_desktop.popup.summary import heading
from tractatus_desktop.widgets import PlainLabel, button


class RoundPage(QuestionPage):
    def __init__(self, question: Question, drafts: Drafts, title: str, onward: Round | None) -> None:
        super().__init__(question, drafts)
        self.add(heading(title), note(question.headline))
        self.link = Link("This framing is biased", lambda: self.moved.emit(FlagBias()))
        if onward:
            self.approve.setText(f"Next: {onward}")
            self.approve.clicked.connect(lambda: self.go_to(onward))

    def submit_button(self, text: str, move: Callable[[], Move], **fields: QLineEdit) -> QWidget:
        """Makes the move once all the fields, named by their drafts, are filled in; Return in one does too."""
        made = button(text)

        def submit() -> None:
            if empty := next((each for each in fields.values() if not each.text().strip()), None):
                empty.setFocus()
                return
            self.submitted = tuple(fields)
            self.moved.emit(move())

        made.clicked.connect(submit)
        for each in fields.values():
            each.returnPressed.connect(submit)
        return made


class Positions(RoundPage):
    def __init__(self, question: Question, drafts: Drafts) -> None:
        super().__init__(question, drafts, "Who has a stake in this?", Round.VALUES)
        self.speaker = field(drafts, "speaker", "Who", LONGEST_NAME)
        self.speaker.setMaximumWidth(self.fontMetrics().height() * 8)
        self.words = field(drafts, "position", "Add a position")
        self.votes = QCheckBox("This is another person, who will vote")
        make_legible(self.votes)
        self.votes.setChecked(bool(self.deliberation.voters))
        self.add(*map(self._card, self.deliberation.positions))
        save = self.submit_button("Save", self._move, speaker=self.speaker, position=self.words)
        self.add(row(self.speaker, self.words, save), self.votes)

    def _card(self, position: Position) -> QWidget:
        name = PlainLabel(position.speaker, scale=SMALL, bold=True)
        correct = Link("Correct", partial(self._correct, position))
        about = " · ".join(filter(None, [position.source, ", ".join(position.values), "votes" * position.votes]))
        return panel(row(name, correct), PlainLabel(position.text), *([note(about)] if about else []))

    def _correct(self, position: Position) -> None:
        self.speaker.setText(position.speaker)
        self.words.setText(position.text)
        self.votes.setChecked(position.votes)
        self.words.setFocus()

    def _move(self) -> Move:
        return StatePosition(speaker=self.speaker.text(), text=self.words.text(), votes=self.votes.isChecked())


class Values(RoundPage):
    def __init__(self, question: Question, drafts: Drafts) -> None:
        super().__init__(question, drafts, "What is shared, and what pulls apart?", Round.OPTIONS)
        if shared := self.deliberation.shared:
            self.add(note("Shared"), panel(*map(PlainLabel, shared)))
        if tensions := self.deliberation.tensions:
            pairs = (PlainLabel(f"{one[:1].upper()}{one[1:]}  ↔  {other}") for one, other in tensions)
            self.add(note("In tension"), panel(*pairs))
            self.add(PlainLabel("Here and now, how much of one is the other worth?"))
        else:
            self.add(note("No rule bears on this, so these are yours to name."))
        self.value = field(drafts, "value", "Add a value that everyone shares")
        self.add(row(self.value, self.submit_button("Add", lambda: Share(text=self.value.text()), value=self.value)))


class Options(RoundPage):
    def __init__(self, question: Question, drafts: Drafts) -> None:
        super().__init__(question, drafts, "Which of these, in no order, fits what you value?", None)
        self.approve.hide()
        self.add(*(note(observation) for observation in self.deliberation.observations))
        self.cards = [
            OptionCard(each, partial(self.moved.emit, Choose(option=each.id)), number=n, votes=self._votes_for(each))
            for n, each in enumerate(self.deliberation.options, 1)
        ]
        self.add(*self.cards)
        hint = "Your own way, as an instruction to the agent" if question.subject is Subject.CALL else "Your own way"
        self.own = field(drafts, "own", hint)
        self.add(row(self.own, self.submit_button("Add", lambda: Propose(text=self.own.text()), own=self.own)))
        if self.deliberation.voters:
            self._add_ballot()

    def _votes_for(self, option: Option) -> str:
        if not self.deliberation.voters:
            return ""
        names = [vote.voter for vote in self.deliberation.votes if vote.option == option.id]
        return f"{len(names)} of {len(self.deliberation.voters)} votes{': ' * bool(names)}{', '.join(names)}"

    def _add_ballot(self) -> None:
        voters, voted = self.deliberation.voters, {vote.voter for vote in self.deliberation.votes}
        self.voter = _drop_down("Who votes", voters)
        self.voter.setCurrentIndex(next((n for n, name in enumerate(voters) if name not in voted), 0))
        self.ballot = _drop_down("Votes for…", [option.label for option in self.deliberation.options])
        self.why = field(self.drafts, "why", "Their reason")
        self.add(
            row(self.voter, self.ballot), row(self.why, self.submit_button("Enter vote", self._vote, why=self.why))
        )

    def _vote(self) -> Move:
        voter, index = self.deliberation.voters[self.voter.currentIndex()], self.ballot.currentIndex()
        return Vote(
            voter=voter, option=self.deliberation.options[index].id if index >= 0 else "", reason=self.why.text()
        )


def _drop_down(hint: str, items: list[str]) -> QComboBox:
    """With nothing picked."""
    made = QComboBox(placeholderText=hint)
    made.setAccessibleName(hint)
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    made.addItems([visible(one_line(item, 80)) for item in items])
    return made
