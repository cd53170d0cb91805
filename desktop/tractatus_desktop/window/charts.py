"""Small charts, drawn with QPainter."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tractatus_core.text import visible
from tractatus_desktop.widgets import GAP, blend, muted_colour

Series = Sequence[tuple[str, str]]  # each one's name and colour
Data = Mapping[str, Sequence[int]]  # a label -> one number for each series

_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Chart(QWidget):
    def __init__(self, name: str, series: Series, data: Data) -> None:
        super().__init__()
        self._series = series
        self.data = data
        self._most = max([1, *map(sum, data.values())])
        self._line = self.fontMetrics().height() + GAP - 2
        self.setAccessibleName(name)
        self.setAccessibleDescription("; ".join(self._in_words(label) for label in data if any(data[label])))

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            box = self.rect().toRectF()
            if len(self._series) > 1:
                box.setBottom(box.bottom() - self._line)
                self._paint_legend(painter, box.bottom())
            self._paint_data(painter, box)

    def _paint_data(self, painter: QPainter, box: QRectF) -> None:
        raise NotImplementedError

    def _paint_legend(self, painter: QPainter, top: float) -> None:
        x = 0
        for name, colour in self._series:
            painter.fillRect(QRectF(x, top + self._line / 2 - 4, 8, 8), QColor(colour))
            self._text(painter, QRectF(x + 12, top, self.width(), self._line), _LEFT, name)
            x += self.fontMetrics().horizontalAdvance(name) + 12 + 2 * GAP

    def _text(self, painter: QPainter, box: QRectF, alignment: Qt.AlignmentFlag, text: str) -> None:
        painter.setPen(muted_colour(self.palette()))
        painter.drawText(
            box, alignment, self.fontMetrics().elidedText(visible(text), Qt.TextElideMode.ElideRight, int(box.width()))
        )

    def _in_words(self, label: str) -> str:
        counts = zip(self.data[label], self._series, strict=True)
        return f"{label}: {', '.join(f'{count} {name}' for count, (name, _) in counts if count)}"


class Bars(Chart):
    def __init__(self, name: str, series: Series, data: Data) -> None:
        super().__init__(name, series, data)
        self.setFixedHeight(self._line * (len(data) + (len(series) > 1)))

    def _paint_data(self, painter: QPainter, box: QRectF) -> None:
        advance = self.fontMetrics().horizontalAdvance
        left = min(max(map(advance, self.data), default=0) + 2 * GAP, box.width() * 0.4)
        room = box.width() - left - advance(f"{self._most:,}") - 2 * GAP
        for row, (label, counts) in enumerate(self.data.items()):
            top, x = row * self._line, left
            self._text(painter, QRectF(0, top, left - GAP, self._line), _LEFT, label)
            for count, (_, colour) in zip(counts, self._series, strict=True):
                width = room * count / self._most
                painter.fillRect(QRectF(x, top + 5, width, self._line - 10), QColor(colour))
                x += width
            self._text(painter, QRectF(x + GAP - 2, top, box.width() - x, self._line), _LEFT, f"{sum(counts):,}")


class Columns(Chart):
    def __init__(self, name: str, series: Series, data: Data) -> None:
        super().__init__(name, series, data)
        self.setFixedHeight(self._line * 8)

    def _paint_data(self, painter: QPainter, box: QRectF) -> None:
        left = self.fontMetrics().horizontalAdvance(f"{self._most:,}") + 2 * GAP
        plot = box.adjusted(left, self._line / 2, 0, -self._line)
        for value, y in ((self._most, plot.top()), (0, plot.bottom())):
            self._text(painter, QRectF(0, y - self._line / 2, left - GAP, self._line), _RIGHT, f"{value:,}")
            painter.fillRect(
                QRectF(left, y, plot.width(), 1),
                blend(self.palette().text().color(), self.palette().base().color(), 0.12),
            )
        step, labels = plot.width() / max(len(self.data), 1), list(self.data)
        for column, counts in enumerate(self.data.values()):
            y = plot.bottom()
            for count, (_, colour) in zip(counts, self._series, strict=True):
                height = plot.height() * count / self._most
                y -= height
                painter.fillRect(QRectF(left + (column + 0.15) * step, y, step * 0.7, height), QColor(colour))
        below = QRectF(left, plot.bottom(), plot.width(), self._line)
        for label, alignment in zip(labels[:1] + labels[-1:], (_LEFT, _RIGHT), strict=False):
            self._text(painter, below, alignment, label)
