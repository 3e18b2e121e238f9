"""The sortable table of points. It formats only the rows on show."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QHeaderView, QTableView, QWidget

from svmviz.learning.arrays import MAX_COORDINATE, Bools, Floats, Ints
from svmviz.learning.capabilities import Capability
from svmviz.report.words import number
from svmviz.scene import edits
from svmviz.scene.result import Result
from svmviz.ui.charts.look import faded
from svmviz.ui.charts.text import elided
from svmviz.ui.panels.point_columns import ACROSS, ALPHA, NUMBER, ROLE, SIDE, SLACK, UP, WIDTHS, Heading, headings_for
from svmviz.ui.settings.parameter_control import typed_number
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.stock import as_tooltip

Index = QModelIndex | QPersistentModelIndex
# Qt asks for seven roles per cell, and looking an enum up each time is most of the cost.
_DISPLAY, _TOOLTIP = Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.ToolTipRole.value
_ALIGNMENT, _BACKGROUND = Qt.ItemDataRole.TextAlignmentRole.value, Qt.ItemDataRole.BackgroundRole.value
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_EDIT = Qt.ItemDataRole.EditRole.value
_READ_ONLY = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _READ_ONLY | Qt.ItemFlag.ItemIsEditable
_ROOT = QModelIndex()
_CELL_MARGINS = 5


class PointModel(QAbstractTableModel):
    def __init__(self, state: WindowState, parent: QTableView) -> None:
        super().__init__(parent)
        self._state, self._table = state, parent
        self.result: Result | None = None
        self._ranks: Ints = np.arange(0)  # where each row is in the columns
        self.order: Ints = np.arange(0)  # the point on each row
        self.shaded: Bools = np.zeros(0, dtype=bool)  # the rows of the points that are selected or hovered
        self._columns: list[Floats | Ints] = []
        self.headings: list[Heading | None] = headings_for(state.document.scene)
        self._sorting = (ALPHA, Qt.SortOrder.DescendingOrder)

    def show_result(self, result: Result | None) -> None:
        self.result, self._columns = result, []
        if result:
            scene, model = result.scene, result.model
            across, up = (scene.values[:, scene.plotted_columns[end]] for end in (0, -1))
            self._columns = [scene.numbers, across, up, scene.sample.targets]
            if model:
                self._columns += [model.alpha, model.margins, model.slack, model.roles]
        self.sort(*self._sorting)
        if result and (headings := headings_for(result.scene)) != self.headings:
            self.headings = headings
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, NUMBER, ROLE)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = column, order
        rows = np.arange(len(self._columns[0]) if self._columns else 0)
        if 0 <= column < len(self._columns):
            keys = np.abs(self._columns[column]) if column == ALPHA else self._columns[column]
            if column >= ALPHA:  # values that differ only by rounding keep their points' order
                keys = np.round(keys / (np.abs(keys).max(initial=0) or 1), 12)
            rows = np.argsort(keys if order == Qt.SortOrder.AscendingOrder else -keys, kind="stable")
        points = self.result.scene.indices[rows] if self.result else rows
        if len(rows) == len(self.order):
            self._ranks, self.order = rows, points
            self.layoutChanged.emit()
        else:
            self.beginResetModel()
            self._ranks, self.order, self.shaded = rows, points, np.zeros(len(rows), dtype=bool)
            self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(WIDTHS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation != Qt.Orientation.Horizontal or role not in (_DISPLAY, _TOOLTIP):
            return None
        if (heading := self.headings[section]) is None:
            return None
        return as_tooltip(heading.meaning) if role == _TOOLTIP else heading.text

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY:
            return self._fitted(index)
        if role == _ALIGNMENT:
            return _RIGHT
        if role == _BACKGROUND and self.shaded[index.row()]:
            return QColor(faded(self._state.theme.look.highlight, 0.15))
        if role == _EDIT and index.column() in (ACROSS, UP):
            return repr(float(self._columns[index.column()][self._ranks[index.row()]])).removesuffix(".0")
        return self._text(index, 30) if role in (_TOOLTIP, _EDIT) else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        editable = (ACROSS, UP, SIDE) if self._state.document.scene.has(Capability.TWO_SIDES) else (ACROSS, UP)
        return _EDITABLE if index.column() in editable else _READ_ONLY

    def setData(self, index: Index, value: Any, role: int = _EDIT) -> bool:
        state, column, point = self._state, index.column(), self.order[index.row(), None]
        scene, typed = state.document.scene, typed_number(str(value).strip())
        if self.result is None or not state.document.shares_points(self.result.scene):
            return False
        if column == SIDE:
            sign = dict(zip(scene.labelling.side_names, (-1, 1), strict=True)).get(str(value).strip(), typed)
            if sign not in (-1, 1):
                state.messages.notify(f"y is +1 or −1, not {value!r}. The point is unchanged.")
            elif sign != scene.signs[point[0]]:
                state.document.edit(edits.relabelled(scene, point))
        elif isinstance(typed, str) or not abs(typed) <= MAX_COORDINATE:
            state.messages.notify(f"A coordinate is a number such as 1.25, not {value!r}. The point is unchanged.")
        else:
            plotted = self.result.scene.plotted_columns[column - ACROSS]
            if typed != scene.values[point[0], plotted]:
                state.document.edit(edits.with_cell(scene, int(point[0]), plotted, typed))
        return True

    def _fitted(self, index: Index) -> str:
        """Cut off at the left, 0.83825 would read as 83825. So a narrow column has fewer decimals."""
        column, metrics = index.column(), self._table.fontMetrics()
        width = self._table.columnWidth(column) - _CELL_MARGINS
        for room in range(WIDTHS[column], 0, -1):
            text = self._text(index, room)
            if metrics.horizontalAdvance(text) <= width:
                return text
        return elided(text, metrics, width)

    def _text(self, index: Index, room: int) -> str:
        column = index.column()
        if self.result is None or column >= len(self._columns):
            return ""
        value = self._columns[column][self._ranks[index.row()]]
        if column == ROLE:
            return self.result.scene.machine.role_names[int(value)]
        if column == SIDE:
            scene = self.result.scene
            return scene.labelling.text(int(scene.labels[self._ranks[index.row()]]))[: max(room, 3)]
        if column == NUMBER:
            return str(value)
        # As many digits as the column has room for; the tooltip has them all.
        texts = (number(value, digits) for digits in range(12, 1, -1))
        return next((text for text in texts if len(text) <= room), number(value, 1))


class PointTable(QTableView):
    def __init__(self, state: WindowState) -> None:
        super().__init__()
        self.setAccessibleName("Table of points")
        self.setObjectName("points")
        self._state = state
        self._anchor = 0  # the row that a range of rows begins at
        self._held: tuple[Result | None, ...] = ()
        self.points = PointModel(state, self)
        self.setModel(self.points)
        self.setSortingEnabled(True)
        self.sortByColumn(ALPHA, Qt.SortOrder.DescendingOrder)
        # Qt's own selection asks the model about every cell in it, which takes a second for 20,000 rows.
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setFrameShape(QTableView.Shape.NoFrame)
        self.setShowGrid(False)
        self.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setMouseTracking(True)
        self.setMinimumHeight(50)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(8)
        self.horizontalHeader().setMinimumSectionSize(8)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().sortIndicatorChanged.connect(self._follow_selection)
        state.selection.changed.connect(self._follow_and_scroll)
        state.theme.changed.connect(self._fit_columns)

    @property
    def _current(self) -> bool:
        return self.points.result is not None and self._state.document.shares_points(self.points.result.scene)

    def show_result(self, result: Result | None) -> None:
        if self.state() == QTableView.State.EditingState:
            self._held = (result,)  # sorting now would put another point under the editor
            return
        self.points.show_result(result)
        self._fit_columns()
        self._follow_and_scroll()

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        held, self._held = self._held, ()
        for result in held:
            self.show_result(result)

    def _follow_selection(self) -> Ints:
        """Shade the rows of the points that are pointed at, and return those of the selected ones."""
        selection, order = self._state.selection, self.points.order
        selected = np.isin(order, selection.selected) & self._current
        self.points.shaded = selected | (np.isin(order, selection.hovered) & self._current)
        rows = np.flatnonzero(selected)
        if len(rows) == 1:
            self._anchor = int(rows[0])
            if self.hasFocus() and self.currentIndex().row() != rows[0]:
                # A refit sorts the rows anew, and what is typed next must still go to this point.
                self.setCurrentIndex(self.points.index(int(rows[0]), max(self.currentIndex().column(), 0)))
        self.viewport().update()
        return rows

    def _follow_and_scroll(self) -> None:
        if not self.isVisible():
            return
        rows = self._follow_selection()
        if self._state.selection.hovered and self._current:
            rows = np.flatnonzero(self.points.order == self._state.selection.hovered[0])
        if len(rows) and not self.underMouse() and not (self.hasFocus() and len(rows) > 1):
            self.scrollTo(self.points.index(int(rows[0]), max(self.columnAt(0), 0)))

    def _pick(self, row: int, modifiers: Qt.KeyboardModifier) -> None:
        if row < 0 or not self._current:
            return
        selection, order = self._state.selection, self.points.order
        if modifiers & Qt.KeyboardModifier.ShiftModifier:
            selection.select(np.sort(order[min(row, self._anchor) : max(row, self._anchor) + 1]))
        else:
            self._anchor, extend = row, modifiers & Qt.KeyboardModifier.ControlModifier
            selection.select(np.setxor1d(selection.selected, order[[row]]) if extend else order[[row]])

    def event(self, event: QEvent) -> bool:
        """Digits and signs are shortcuts too: typed over a cell, −1.5 would zoom, pick a brush and enter .5."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            plain = not event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier)
            editable = self.points.flags(self.currentIndex()) == _EDITABLE
            if plain and editable and (event.text().isdigit() or event.text() in ("+", "-")):
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex().row()
        super().keyPressEvent(event)
        if self.currentIndex().row() != before:
            self._pick(self.currentIndex().row(), event.modifiers() & Qt.KeyboardModifier.ShiftModifier)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        row = self.rowAt(round(event.position().y()))
        super().mousePressEvent(event)
        self._pick(row, event.modifiers())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        row = self.rowAt(round(event.position().y()))
        if event.buttons() & Qt.MouseButton.LeftButton and row not in (-1, self._anchor):
            self._pick(row, Qt.KeyboardModifier.ShiftModifier)
        self._state.selection.hover((int(self.points.order[row]),) if row >= 0 and self._current else ())

    def leaveEvent(self, event: QEvent) -> None:
        self._state.selection.hover(())

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fit_columns()
        return super().viewportEvent(event)

    def _fit_columns(self) -> None:
        self.verticalHeader().setDefaultSectionSize(round(18 * self._state.theme.look.scale**0.5))
        # What is left once each column can hold one digit with its sign and exponent is shared out.
        numbers = self.points.result.scene.numbers if self.points.result else np.arange(0)
        narrowest = {NUMBER: f"{numbers.max(initial=10)}", SIDE: "+1", ROLE: "bo…"}
        shown = [column for column, heading in enumerate(self.points.headings) if heading]
        least = [self.fontMetrics().horizontalAdvance(narrowest.get(at, "−8e−8")) + _CELL_MARGINS for at in shown]
        while sum(least) > self.viewport().width() and shown[-1] in (ROLE, SLACK):  # they follow from α and y·f
            del shown[-1], least[-1]
        for column in range(len(WIDTHS)):
            self.setColumnHidden(column, column not in shown)
        wanted = [(WIDTHS[at] + 1) * self.fontMetrics().horizontalAdvance("8") for at in shown]
        lacking = np.maximum(np.subtract(wanted, least), 1)
        spare = max(self.viewport().width() - sum(least), 0)
        for column, width in zip(shown, least + spare * lacking // lacking.sum(), strict=True):
            self.setColumnWidth(column, int(width))
