"""The list that every view uses: two lines and a badge a row, fetched a page at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from tractatus_core.text import one_line, visible
from tractatus_desktop.widgets import GAP, blend, muted_colour
from tractatus_desktop.window.colours import GREY
from tractatus_desktop.window.loader import Loader

PAGE = 200

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


@dataclass(frozen=True)
class Item:
    key: object  # by which the selection survives a reload
    title: str
    note: str
    value: Any = None
    badge: str = ""
    colour: str = GREY


# Given the items so far, the next page; it runs off the Qt thread. A page shorter than PAGE is the last.
Source = Callable[[Sequence[Item]], Sequence[Item]]


def paged(items: Callable[[], Sequence[Item]]) -> Source:
    """For a list that is read whole."""
    whole: list[Item] = []

    def source(so_far: Sequence[Item]) -> Sequence[Item]:
        if not so_far:
            whole[:] = items()
        return whole[len(so_far) : len(so_far) + PAGE]

    return source


class ItemModel(QAbstractListModel):
    def __init__(self, parent: QListView) -> None:
        super().__init__(parent)
        self.items: list[Item] = []
        self.loader = Loader(self)
        self._source: Source | None = None  # None once there are no more pages

    def show(self, source: Source) -> None:
        def replace(page: Sequence[Item]) -> None:
            self.beginResetModel()
            self.items, self._source = list(page), source if len(page) >= PAGE else None
            self.endResetModel()

        self.loader.load(lambda: source(()), replace)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.items)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        item = self.items[index.row()]
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return ". ".join(filter(None, [item.badge, item.title, item.note]))
        return item.title if role == Qt.ItemDataRole.DisplayRole else None

    def canFetchMore(self, _parent: Index) -> bool:
        return self._source is not None and not self.loader.busy

    def fetchMore(self, _parent: Index) -> None:
        if source := self._source:
            so_far = tuple(self.items)
            self.loader.load(lambda: source(so_far), self._append)

    def _append(self, page: Sequence[Item]) -> None:
        self._source = self._source if len(page) >= PAGE else None
        if page:
            self.beginInsertRows(_ROOT, len(self.items), len(self.items) + len(page) - 1)
            self.items += page
            self.endInsertRows()


class ItemList(QListView):
    chosen = Signal(object)  # the selected item's value, or None

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.viewport().setAutoFillBackground(False)
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.rows = ItemModel(self)
        self.setModel(self.rows)
        self.setItemDelegate(_RowPainter(self))
        self._when_empty = ""
        self._key: object = None
        self.rows.modelReset.connect(self._reselect)
        self.rows.loader.failed.connect(lambda message: self.show_items(lambda _: (), message))

    def show_items(self, source: Source, when_empty: str) -> None:
        self._when_empty = when_empty
        self.rows.show(source)

    def prefer(self, key: object) -> None:
        """Select this item when the list is next shown."""
        self._key = key

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid():
            item = self.rows.items[current.row()]
            self._key = item.key
            self.chosen.emit(item.value)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.rows.items and not self.rows.loader.busy:
            with QPainter(self.viewport()) as painter:
                painter.setPen(muted_colour(self.palette()))
                box = self.viewport().rect().adjusted(4 * GAP, 0, -4 * GAP, 0)
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self._when_empty)

    def _reselect(self) -> None:
        row = next((row for row, item in enumerate(self.rows.items) if item.key == self._key), 0)
        if self.rows.items:
            self.setCurrentIndex(self.rows.index(row))
        else:
            self.chosen.emit(None)


class _RowPainter(QStyledItemDelegate):
    def __init__(self, view: ItemList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, _option: QStyleOptionViewItem, _index: Index) -> QSize:
        return QSize(1, self._view.fontMetrics().height() * 2 + 2 * GAP + 2)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        item, palette, metrics = self._view.rows.items[index.row()], option.palette, option.fontMetrics
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & QStyle.StateFlag.State_Selected:
            highlight = palette.highlight().color()
            painter.setPen(highlight if self._view.hasFocus() else Qt.PenStyle.NoPen)
            painter.setBrush(blend(highlight, palette.base().color(), 0.16))
            painter.drawRoundedRect(option.rect.toRectF().adjusted(0.5, 1.5, -0.5, -1.5), 5, 5)

        box = option.rect.adjusted(GAP + 2, GAP, -GAP, -GAP)
        if item.badge:
            width, height = metrics.horizontalAdvance(item.badge) + 2 * GAP, metrics.height() + 4
            pill = QRect(box.right() - width, box.center().y() - height // 2, width, height)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(blend(QColor(item.colour), palette.base().color(), 0.2))
            painter.drawRoundedRect(pill, height / 2, height / 2)
            painter.setPen(blend(QColor(item.colour), palette.text().color(), 0.55))
            painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, item.badge)
            box.setRight(pill.left() - GAP)
        for text, colour, edge in (
            (item.title, palette.text().color(), Qt.AlignmentFlag.AlignTop),
            (item.note, muted_colour(palette), Qt.AlignmentFlag.AlignBottom),
        ):
            painter.setPen(colour)
            line = metrics.elidedText(visible(one_line(text, 300)), Qt.TextElideMode.ElideRight, box.width())
            painter.drawText(box, edge, line)
        painter.restore()
