"""Controls made from the settings model, so that a new setting needs no code here."""

from collections.abc import Callable, Iterator
from enum import Enum
from functools import partial
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from tractatus_core.setting_changes import ChangeSetting
from tractatus_desktop.widgets import GAP
from tractatus_desktop.window.colours import GREEN, GREY
from tractatus_desktop.window.panels import Choice, heading
from tractatus_desktop.window.rows import Row
from tractatus_desktop.window.view import View

_FIELD_STYLE = """
QLineEdit { background: palette(window); border: 1px solid rgba(128, 128, 128, 110); border-radius: 4px; padding: 5px; }
QLineEdit:focus { border-color: palette(highlight); }
"""


def setting_rows(view: View, section: BaseModel, path: str) -> Iterator[QWidget]:
    """Plain settings first, then each inner section under its heading."""
    fields = sorted(
        type(section).model_fields.items(), key=lambda item: isinstance(getattr(section, item[0]), BaseModel)
    )
    for name, field in fields:
        value, title = getattr(section, name), field.title or name.replace("_", " ").capitalize()
        if isinstance(value, BaseModel):
            yield heading(title)
            yield from setting_rows(view, value, f"{path}.{name}")
        elif isinstance(value, bool | int | float | str):
            row = Row(title, field.description or "")
            row.add_control(_control(field, value, partial(_change, view, f"{path}.{name}", value)))
            yield row


class Switch(QCheckBox):
    """Painted here: on a dark card, the style's own empty box cannot be seen."""

    def __init__(self, on: bool, changed: Callable[[bool], object]) -> None:
        super().__init__()
        self.setChecked(on)
        self.clicked.connect(changed)
        height = self.fontMetrics().height() + GAP
        self.setFixedSize(round(height * 1.8), height)

    def hitButton(self, _position: QPoint) -> bool:
        return True

    def paintEvent(self, _event: QPaintEvent) -> None:
        palette, track = self.palette(), self.rect().toRectF().adjusted(1, 1, -1, -1)
        radius = track.height() / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(palette.text().color() if self.hasFocus() else Qt.PenStyle.NoPen)
            painter.setBrush(QColor(GREEN if self.isChecked() else GREY))
            painter.drawRoundedRect(track, radius, radius)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor("white"))
            x = track.right() - radius if self.isChecked() else track.left() + radius
            painter.drawEllipse(QPointF(x, track.center().y()), radius - 3, radius - 3)


def _change(view: View, name: str, old: object, new: Any) -> None:
    if new != old:
        view.apply(ChangeSetting(name=name, value=new))


def _control(field: FieldInfo, value: bool | float | str, change: Callable[[Any], None]) -> QWidget:
    if isinstance(value, bool):
        return Switch(value, change)
    if options := _options(field.annotation):
        choice = Choice("", [(option.capitalize(), option) for option in options], lambda: change(choice.currentData()))
        choice.pick(str(value))
        return choice
    line = QLineEdit(str(value))
    line.setStyleSheet(_FIELD_STYLE)
    line.setFixedWidth(line.fontMetrics().height() * (16 if isinstance(value, str) else 5))

    def finished() -> None:
        if line.isModified():
            line.setModified(False)
            change(line.text().strip())  # the model reads a number from text, and says why if it cannot

    line.editingFinished.connect(finished)
    return line


def _options(annotation: Any) -> list[str]:
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return (
        [member.value for member in annotation] if isinstance(annotation, type) and issubclass(annotation, Enum) else []
    )
