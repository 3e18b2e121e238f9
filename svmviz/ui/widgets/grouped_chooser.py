"""A drop-down list whose options stand under headings."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QFont, QPainter, QPalette
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from svmviz.ui.widgets.stock import Chooser

GROUP = Qt.ItemDataRole.AccessibleDescriptionRole  # so a screen reader says it too
MARGIN, INDENT, PADDING = 6, 14, 4

Index = QModelIndex | QPersistentModelIndex


class GroupedOption(NamedTuple):
    group: str
    title: str
    meaning: str


def heading_over(index: Index) -> str:
    """Empty unless the option is the first of its group."""
    group = index.data(GROUP)
    return "" if group == index.sibling(index.row() - 1, 0).data(GROUP) else str(group)


def _heading_height(option: QStyleOptionViewItem, index: Index) -> int:
    return option.fontMetrics.height() + 2 * PADDING if heading_over(index) else 0


class _Headed(QStyledItemDelegate):
    """A heading is drawn as part of the row below it, so that every row is an option and the keys skip nothing."""

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return super().sizeHint(option, index) + QSize(INDENT, PADDING + _heading_height(option, index))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        rect, height = option.rect, _heading_height(option, index)
        painter.fillRect(rect, option.palette.base())
        if height:
            font = QFont(option.font)
            font.setBold(True)
            painter.save()
            painter.setFont(font)
            painter.setPen(option.palette.color(QPalette.ColorRole.PlaceholderText))
            place = QRect(rect.left() + MARGIN, rect.top(), rect.width() - MARGIN, height - 1)
            painter.drawText(place, Qt.AlignmentFlag.AlignBottom, heading_over(index))
            painter.restore()
        own = QStyleOptionViewItem(option)
        own.rect = rect.adjusted(INDENT, height, 0, 0)
        super().paint(painter, own, index)


class GroupedChooser(Chooser):
    def __init__(self, name: str, meaning: str, chosen: Callable[[Any], Any]) -> None:
        super().__init__(name, meaning, chosen)
        self.setItemDelegate(_Headed(self))

    def show_groups(self, options: Mapping[Any, GroupedOption], current: Any) -> None:
        """Each group comes where its first option does."""
        groups = [option.group for option in options.values()]
        ordered = dict(sorted(options.items(), key=lambda item: groups.index(item[1].group)))
        self.show_options({key: option.title for key, option in ordered.items()}, current)
        for position, option in enumerate(ordered.values()):
            self.setItemData(position, option.group, GROUP)
            self.setItemData(position, option.meaning, Qt.ItemDataRole.ToolTipRole)
