"""A session's factors and history, drawn with QPainter."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QSizePolicy, QWidget

from tractatus_core.sessions.meter import Sample
from tractatus_core.sessions.pressure import Factor, Level, Pressure
from tractatus_desktop.gauge import COLOURS
from tractatus_desktop.widgets import GAP, blend

_MIDDLE = Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | _MIDDLE
_LEAST_WIDTH = 20  # in lines of text


class _Drawing(QWidget):
    def __init__(self, lines: float) -> None:
        super().__init__()
        self._lines = lines
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        line = self.fontMetrics().height()
        return QSize(line * _LEAST_WIDTH, round(line * self._lines))

    def ink(self, strength: float) -> QColor:
        return blend(self.palette().text().color(), self.palette().base().color(), strength)


class FactorBars(_Drawing):
    def __init__(self) -> None:
        super().__init__(lines=6.5)
        self._pressure = Pressure()

    def show_pressure(self, pressure: Pressure) -> None:
        self._pressure = pressure
        self.setAccessibleName(", ".join(f"{factor.title} {_amount(factor)}" for factor in pressure.factors))
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        if not (factors := self._pressure.factors):
            return
        metrics, row = self.fontMetrics(), self.height() / len(factors)
        left = max(metrics.horizontalAdvance(factor.title) for factor in factors) + 2 * GAP
        right = metrics.horizontalAdvance("000k of 000k") + GAP
        thickness = metrics.height() * 0.36
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, factor in enumerate(factors):
                box = QRectF(0, index * row, self.width(), row)
                painter.setPen(self.ink(0.68))
                painter.drawText(box, _MIDDLE, factor.title)
                painter.setPen(self.ink(1))
                painter.drawText(box, _RIGHT, _amount(factor))
                painter.setPen(Qt.PenStyle.NoPen)
                for share, colour in ((1, self.ink(0.1)), (factor.share, COLOURS[self._pressure.level])):
                    length = max((self.width() - left - right) * share, thickness) if share else 0
                    painter.setBrush(colour)
                    bar = QRectF(left, box.center().y() - thickness / 2, length, thickness)
                    painter.drawRoundedRect(bar, thickness / 2, thickness / 2)


class HistoryChart(_Drawing):
    """The score at each reply, against the lines at which the levels start."""

    def __init__(self) -> None:
        super().__init__(lines=6.5)
        self._samples: tuple[Sample, ...] = ()
        self._starts: dict[Level, int] = {}
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 0.82)
        self._small = font

    def show_samples(self, samples: tuple[Sample, ...], starts: dict[Level, int]) -> None:
        self._samples, self._starts = samples, starts
        peak, compactions = max((sample.score for sample in samples), default=0), sum(s.compacted for s in samples)
        self.setAccessibleName(f"Pressure history: highest {peak}%, compactions: {compactions}")
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        if len(self._samples) < 2:
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(self._small)
            names = max(painter.fontMetrics().horizontalAdvance(level.capitalize()) for level in Level) + GAP
            plot = QRectF(1, 3, self.width() - names - 4, self.height() - 4)
            step = plot.width() / (len(self._samples) - 1)
            points = [
                QPointF(plot.left() + index * step, _height_of(sample.score, plot))
                for index, sample in enumerate(self._samples)
            ]
            self._paint_levels(painter, plot)
            self._paint_compactions(painter, plot, points)
            self._paint_curve(painter, plot, points)

    def _paint_levels(self, painter: QPainter, plot: QRectF) -> None:
        for level, start in self._starts.items():
            y = _height_of(start, plot)
            painter.setPen(self.ink(0.1 if start else 0.25))
            painter.drawLine(QPointF(plot.left(), y), QPointF(plot.right(), y))
            if start:
                painter.setPen(self.ink(0.6))
                painter.drawText(QRectF(plot.right() + GAP, y - 20, self.width(), 40), _MIDDLE, level.capitalize())

    def _paint_compactions(self, painter: QPainter, plot: QRectF, points: list[QPointF]) -> None:
        label, taken = " compacted", 0.0
        width = painter.fontMetrics().horizontalAdvance(label)
        for x in (point.x() for point, sample in zip(points, self._samples, strict=True) if sample.compacted):
            painter.setPen(QPen(self.ink(0.55), 1, Qt.PenStyle.DotLine))
            painter.drawLine(QPointF(x, plot.top()), QPointF(x, plot.bottom()))
            if taken <= x <= plot.right() - width:
                painter.drawText(QRectF(x, 0, width + GAP, plot.height()), label)
                taken = x + width

    def _paint_curve(self, painter: QPainter, plot: QRectF, points: list[QPointF]) -> None:
        def shades(opacity: int) -> QLinearGradient:
            gradient = QLinearGradient(plot.bottomLeft(), plot.topLeft())
            ends = [*list(self._starts.values())[1:], 101]
            for (level, start), end in zip(self._starts.items(), ends, strict=True):
                colour = QColor(COLOURS[level])
                colour.setAlpha(opacity)
                for score in (start - 1, end - 2):  # a curve that lies on a level's line has that level's colour
                    gradient.setColorAt(max(score, 0) / 100, colour)
            return gradient

        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(shades(45))
        painter.drawPolygon(QPolygonF([plot.bottomLeft(), *points, plot.bottomRight()]))
        painter.setPen(
            QPen(shades(255), 1.8, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)
        )
        painter.drawPolyline(points)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(COLOURS[self._samples[-1].level])
        painter.drawEllipse(points[-1], 3, 3)


def _height_of(score: int, plot: QRectF) -> float:
    return plot.bottom() - plot.height() * score / 100


def _amount(factor: Factor) -> str:
    if factor.name == "tokens":
        return f"{factor.value // 1000}k of {factor.full_at // 1000}k"
    return f"{factor.value} of {factor.full_at}"
