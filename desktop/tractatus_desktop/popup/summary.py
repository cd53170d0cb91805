"""The whole question on one screen: the fast path, and the opening of four rounds."""

from functools import partial

from PySide6.QtWidgets import QWidget

from tractatus_core.deliberation.framing import source_of
from tractatus_core.deliberation.option import ALLOW, KEEP, Option, Reach
from tractatus_core.deliberation.protocol import Choose, Round
from tractatus_core.deliberation.question import Question, Subject
from tractatus_core.sessions.pressure import Level
from tractatus_core.text import one_line
from tractatus_desktop.gauge import COLOURS
from tractatus_desktop.popup.call_view import CallView
from tractatus_desktop.popup.page import QuestionPage
from tractatus_desktop.popup.parts import Drafts, Link, OptionCard, note, panel
from tractatus_desktop.widgets import PlainLabel, menu_text

_MOST_RULES_SHOWN = 3
_LONGEST_HEADING = 120
_CODE_MARGINS = (6, 3, 3, 3)
_HOW_LONG = {Reach.ONCE: "once", Reach.SESSION: "in this session", Reach.PROJECT: "in this project"}


class Summary(QuestionPage):
    def __init__(self, question: Question, drafts: Drafts) -> None:
        super().__init__(question, drafts)
        self._call: CallView | None = None
        self._remembered = note("")
        self._remembered.hide()
        if question.subject is Subject.CHANGE:
            self.add(heading("A program asks to change Tractatus"))
            self.add(PlainLabel("Approve it only if you just asked for this yourself.", muted=True))
            self.add(self._code())
        else:
            self._describe()
            self._offer()
        if self.deliberation.has(ALLOW):
            self.approve.clicked.connect(lambda: self._take(self.deliberation.option(ALLOW)))
            self.deciding.append(self.approve)
            self.describe_reach()
        else:
            self.approve.setText("Decide later")
            self.approve.clicked.connect(self.left)
        if question.subject not in (Subject.CHANGE, Subject.NOTICE):
            self.link = Link("Think it through", partial(self.go_to, Round.POSITIONS))
            self.link.setToolTip("Ctrl+T")

    def fit(self, width: int, most_height: int) -> None:
        if self._call:
            self._call.fit(width - _CODE_MARGINS[0] - _CODE_MARGINS[2])
        super().fit(width, most_height)

    def describe_reach(self) -> None:
        allow = self.deliberation.option(ALLOW)
        if allow.overrides:
            self.approve.setText(f"{allow.label}…")
        elif self.question.subject is Subject.CALL and not self.question.findings[0].choices:
            self.approve.setText(f"{allow.label} {_HOW_LONG[self.reach_for(allow)]}")
        else:
            self.approve.setText(menu_text(allow.label))
        if self.reach:
            reach, evidence = Reach(self.reach.value), self.question.findings[0].evidence
            limit = "" if self.question.can_remember(allow) else " Going ahead with no backup is allowed only once."
            self._remembered.setText(f"Your answer will stand {_HOW_LONG[reach]} for a call that {evidence}.{limit}")
            self._remembered.setVisible(reach is not Reach.ONCE)
            self.resized.emit()

    def _describe(self) -> None:
        question = self.question
        title = question.title if question.subject is not Subject.CALL else question.headline
        self.add(heading(title))
        if question.detail:
            self.add(self._code() if question.subject is Subject.CALL else panel(PlainLabel(question.detail)))
        findings = list({finding.rule_id: finding for finding in question.findings}.values())
        for finding in findings[:_MOST_RULES_SHOWN]:
            quote = PlainLabel(f"“{one_line(finding.statement, 300)}”")
            self.add(panel(quote, note(source_of(finding)), accent=COLOURS[Level.HIGH]))
        if (more := len(findings) - _MOST_RULES_SHOWN) > 0:
            self.add(note(f"It also goes against {more} more."))
        if question.prompt and question.subject is Subject.CALL:
            self.add(note(f"Last prompt: {one_line(question.prompt, 140)}"))
        self.add(*(PlainLabel(observation) for observation in self.deliberation.observations))

    def _offer(self) -> None:
        offered = [option for option in self.deliberation.options if option.id in self.deliberation.offered]
        self.cards = [OptionCard(each, partial(self._take, each), number=n) for n, each in enumerate(offered, 1)]
        self.add(*self.cards)
        self.deciding += self.cards
        if self.question.can_remember(self.deliberation.option(KEEP)):
            self.add_reach()
            self.add(self._remembered)

    def _code(self) -> QWidget:
        findings = self.question.findings
        self._call = CallView(self.question.detail, findings[0].evidence if findings else "")
        card = panel(self._call)
        if layout := card.layout():
            layout.setContentsMargins(*_CODE_MARGINS)
        return card

    def _take(self, option: Option) -> None:
        if option.overrides or self.deliberation.voters:
            self.moved.emit(Choose(option=option.id))
        else:
            self.answer(option)


def heading(text: str) -> PlainLabel:
    return PlainLabel(text, scale=1.2 if len(text) <= _LONGEST_HEADING else 1, bold=True)
