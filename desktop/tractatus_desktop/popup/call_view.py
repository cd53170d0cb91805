"""The exact command or diff, as tall as it needs, and open at the place that the question is about."""

import re

from PySide6.QtCore import QTimer
from PySide6.QtGui import QTextCursor, QTextDocument

from tractatus_desktop.widgets import CodeView

_ENOUGH_TO_FILL = 4_000  # characters
_LONGEST_LINE = 1_000


class CallView(CodeView):
    def __init__(self, detail: str, evidence: str) -> None:
        detail = "\n".join(map(_in_pieces, detail.split("\n")))
        super().__init__(detail, is_diff="\n@@ " in detail)
        self._start = self.toPlainText()[:_ENOUGH_TO_FILL]
        if (line := _line_at_issue(detail, evidence)) >= self.MOST_LINES - 1:
            self.setTextCursor(QTextCursor(self.document().findBlockByNumber(line)))
            QTimer.singleShot(0, self, self.centerCursor)

    def fit(self, width: int) -> None:
        """The view itself wraps only once it is painted, which is too late to size a window by."""
        trial = QTextDocument(self._start)
        trial.setDefaultFont(self.font())
        trial.setDefaultTextOption(self.document().defaultTextOption())
        trial.setTextWidth(width - self.verticalScrollBar().sizeHint().width())
        margins = 3 * trial.documentMargin()
        tallest = self.MOST_LINES * self.fontMetrics().lineSpacing() + margins
        self.setFixedHeight(round(min(trial.size().height() + trial.documentMargin(), tallest)))


def _in_pieces(line: str) -> str:
    """Qt takes minutes to wrap one line of a megabyte, as in a minified file."""
    return "↩\n".join(line[start : start + _LONGEST_LINE] for start in range(0, len(line), _LONGEST_LINE))


def _line_at_issue(detail: str, evidence: str) -> int:
    """The first line that has the code or the number that the evidence names."""
    named = re.search(r"`([^`]+)`|\b(\d[\d.]+)\b", evidence)
    at = detail.find(named[1] or named[2]) if named else -1
    return detail.count("\n", 0, max(at, 0))
