"""The last round: what was chosen, why, what it gives up, and how far it reaches."""

from functools import partial

from tractatus_core.deliberation.answers import LOWER, can_change_rule, remainder_of
from tractatus_core.deliberation.option import FOR_NOW, Option, Reach
from tractatus_core.deliberation.precedents import in_words
from tractatus_core.deliberation.protocol import LONGEST_NAME, Round, SignOff
from tractatus_core.deliberation.question import Question
from tractatus_core.text import one_line
from tractatus_desktop.popup.parts import Drafts, Link, Picker, field, note, panel, row
from tractatus_desktop.popup.rounds import RoundPage
from tractatus_desktop.widgets import PlainLabel

_USUAL_REASONS = ("It does not fit this case", "Time matters more here", "The call was misread")


class Outcome(RoundPage):
    def __init__(self, question: Question, drafts: Drafts) -> None:
        self.option = option = question.deliberation.option(question.deliberation.chosen)
        super().__init__(question, drafts, one_line(option.label, 200), None)
        if option.instruction and option.instruction != option.label:
            self.add(panel(note("The agent will be told"), PlainLabel(option.instruction)))
        if self.deliberation.voters:
            self._add_votes()
        self._add_reason()
        self._remembered = note("")
        if question.can_remember(option):
            self.add_reach()
        self.add(self._remembered)
        self.rule = self._add_rule_update() if can_change_rule(question, option) else None
        self.describe_reach()

        self.approve.setText("Confirm")
        self.approve.clicked.connect(self._confirm)
        self.deciding.append(self.approve)
        if not self.deliberation.four_rounds:
            self.link = Link("Back", partial(self.go_to, Round.SUMMARY))

    def reach_for(self, option: Option) -> Reach:
        """The reach picked here is for the chosen option, not for keeping the rule after all."""
        return super().reach_for(option) if option == self.option else Reach.ONCE

    def describe_reach(self) -> None:
        reach = Reach.PROJECT if self.option.id == FOR_NOW else self.reach_for(self.option)
        is_remembered = reach is not Reach.ONCE and bool(self.question.findings)
        self._remembered.setText(in_words(self.question.findings[0], self.option, reach) if is_remembered else "")
        self._remembered.setVisible(is_remembered)
        self.resized.emit()

    def _add_reason(self) -> None:
        hint = "Your reason, which an override needs" if self.option.overrides else "Your reason (optional)"
        self.reason = field(self.drafts, "reason", hint)
        self.add(self.reason)
        if self.option.overrides:
            self.add(row(*(Link(text, partial(self.reason.setText, text)) for text in _USUAL_REASONS), None))
        key = f"remainder of {self.option.id}"
        self.drafts.setdefault(key, remainder_of(self.option))
        self.remainder = field(self.drafts, key, "What this gives up")
        self.remainder.setCursorPosition(0)
        self.add(note("For the record, the moral remainder"), self.remainder)

    def _add_rule_update(self) -> Picker:
        lowered = LOWER.get(self.question.findings[0].persistence)
        choices = {
            "keep": "Stays as it is",
            **({"lower": f"Lower to {lowered}"} if lowered else {}),
            "retire": "Retire",
        }
        picker = Picker(self.drafts, "rule", "The rule", choices, lambda: None)
        self.add(picker)
        return picker

    def _add_votes(self) -> None:
        for vote in self.deliberation.votes:
            stand = "Assent" if vote.option == self.option.id else "Dissent"
            label = self.deliberation.option(vote.option).label
            self.add(panel(note(f"{stand}: {vote.voter}, for “{label}”"), PlainLabel(vote.reason)))
        if observer := self.deliberation.observer:
            self.add(PlainLabel(f"{observer} has signed off as observer."))
            return
        self.observer = field(self.drafts, "observer", "The observer's name", LONGEST_NAME)
        sign = self.submit_button("Sign off", lambda: SignOff(observer=self.observer.text()), observer=self.observer)
        self.add(row(self.observer, sign))

    def _confirm(self) -> None:
        rule = self.rule.value if self.rule else "keep"
        self.answer(self.option, reason=self.reason.text(), remainder=self.remainder.text(), rule=rule)
