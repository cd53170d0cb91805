"""Controls made from the settings model, so that a new setting needs no code here."""

from collections.abc import Callable, Iterator
from enum import Enum
from functools import partial
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from tractatus_core.setting_changes import ChangeSetting
from tractatus_desktop.window.panels import Choice, heading
from tractatus_desktop.window.rows import Row
from tractatus_desktop.window.view import View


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


def switch(on: bool, changed: Callable[[bool], object]) -> QCheckBox:
    box = QCheckBox()
    box.setChecked(on)
    box.clicked.connect(changed)
    return box


def _change(view: View, name: str, old: object, new: Any) -> None:
    if new != old:
        view.apply(ChangeSetting(name=name, value=new))


def _control(field: FieldInfo, value: bool | float | str, change: Callable[[Any], None]) -> QWidget:
    if isinstance(value, bool):
        return switch(value, change)
    if options := _options(field.annotation):
        choice = Choice("", [(option.capitalize(), option) for option in options], lambda: change(choice.currentData()))
        choice.pick(str(value))
        return choice
    line = QLineEdit(str(value))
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
