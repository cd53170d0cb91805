"""The gauge. Each pressure level has a shape of its own, so that it reads without colour."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPainterPath, QPaintEvent, QPen, QPixmap, QPolygonF
from PySide6.QtWidgets import QWidget

from tractatus_core.sessions.pressure import Level

COLOURS = {
    Level.NORMAL: QColor("#1f9d6b"),
    Level.ELEVATED: QColor("#2f7fe0"),
    Level.HIGH: QColor("#d98a00"),
    Level.CRITICAL: QColor("#e8590c"),
    Level.DANGEROUS: QColor("#cf2233"),
}
_RESTING = QColor("#6e7781")
_BADGE = QColor("#ffd43b")
_OUTLINE = QColor(0, 0, 0, 150)  # the panel's colour need not match the theme
_ICON_SIZES = (16, 22, 24, 32, 48, 64)


@dataclass(frozen=True)
class Reading:
    level: Level | None = None  # None with no session
    score: int = 0
    paused: bool = False
    wants_person: bool = False


def gauge_icon(reading: Reading) -> QIcon:
    icon = QIcon()
    for size in _ICON_SIZES:
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            paint_gauge(painter, size, reading)
        icon.addPixmap(pixmap)
    return icon


class GaugeView(QWidget):
    def __init__(self, reading: Reading, lines: float) -> None:
        super().__init__()
        self._reading = reading
        side = round(self.fontMetrics().height() * lines)
        self.setFixedSize(QSize(side, side))

    def show_reading(self, reading: Reading) -> None:
        self._reading = reading
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_gauge(painter, self.width(), self._reading)


def paint_gauge(painter: QPainter, size: int, reading: Reading) -> None:
    """Drawn in a square from -1 to 1."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(size / 2, size / 2)
    painter.scale(size / 2, size / 2)
    level = None if reading.paused else reading.level
    painter.setPen(_pen(_OUTLINE, min(0.08, 2 / size)))
    painter.setBrush(COLOURS[level] if level else _RESTING)
    painter.drawPath(_shape(level))

    painter.save()
    if reading.paused:
        painter.setPen(_pen(QColor("white"), 0.24))
        for x in (-0.25, 0.25):
            painter.drawLine(QPointF(x, -0.34), QPointF(x, 0.34))
    else:
        shift, scale = {Level.HIGH: (0.0, 0.8), Level.CRITICAL: (0.3, 0.66)}.get(level or Level.NORMAL, (0.06, 1.0))
        painter.translate(0, shift)
        painter.scale(scale, scale)
        _paint_dial(painter, reading.score)
    painter.restore()

    if reading.wants_person:
        painter.setPen(_pen(_OUTLINE, 0.1))
        painter.setBrush(_BADGE)
        painter.drawEllipse(QPointF(0.58, -0.58), 0.36, 0.36)


def _paint_dial(painter: QPainter, score: int) -> None:
    start, sweep, box = 205, -230, QRectF(-0.58, -0.58, 1.16, 1.16)
    filled = sweep * score / 100
    painter.setPen(_pen(QColor(255, 255, 255, 120), 0.17))
    painter.drawArc(box, start * 16, sweep * 16)
    painter.setPen(_pen(QColor("white"), 0.17))
    painter.drawArc(box, start * 16, round(filled * 16))
    angle = math.radians(start + filled)
    painter.drawLine(QPointF(0, 0), QPointF(0.42 * math.cos(angle), -0.42 * math.sin(angle)))
    painter.drawEllipse(QPointF(0, 0), 0.06, 0.06)


def _shape(level: Level | None) -> QPainterPath:
    path = QPainterPath()
    match level:
        case Level.ELEVATED:
            path.addRoundedRect(QRectF(-0.88, -0.88, 1.76, 1.76), 0.22, 0.22)
        case Level.HIGH:
            path.addPolygon(_polygon(4, 0.98, 0))
        case Level.CRITICAL:
            path.addPolygon(QPolygonF([QPointF(0, -0.94), QPointF(0.97, 0.84), QPointF(-0.97, 0.84)]))
        case Level.DANGEROUS:
            path.addPolygon(_polygon(8, 1.02, 0.5))
        case _:
            path.addEllipse(QPointF(0, 0), 0.92, 0.92)
    path.closeSubpath()
    return path


def _polygon(corners: int, radius: float, turn: float) -> QPolygonF:
    angles = [2 * math.pi * (corner + turn) / corners for corner in range(corners)]
    return QPolygonF([QPointF(radius * math.cos(angle), radius * math.sin(angle)) for angle in angles])


def _pen(colour: QColor, width: float) -> QPen:
    return QPen(colour, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)
