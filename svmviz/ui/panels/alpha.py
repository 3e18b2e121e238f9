"""The sortable table of points under the bars of α, and the controls that filter it."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QHBoxLayout, QHeaderView, QLineEdit, QTableView, QWidget

from svmviz.figures.panels.alpha import COLUMN_NAMES, AlphaPanel
from svmviz.learning.arrays import Ints
from svmviz.report.worked.answer import tie_line
from svmviz.scene.result import Result, gets_table_window
from svmviz.scene.scene import Scene
from svmviz.ui.panels.frame import UNLIMITED
from svmviz.ui.panels.point_model import (
    ALPHA,
    CELL_MARGINS,
    DECISION,
    EDITABLE,
    NUMBER,
    PREDICTED,
    ROLE,
    SIDE,
    SLACK,
    PointFilter,
    PointModel,
    expendable,
    in_detail,
)
from svmviz.ui.panels.widget import PanelWidget
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.stock import describe, label

GENEROUS = 1.1  # columns may want this much of the width before one is dropped
MOST_UNFILTERED = 20


class PointTable(QTableView):
    rows_changed = Signal()

    def __init__(self, state: WindowState) -> None:
        super().__init__()
        self.setAccessibleName("Table of points")
        self.setObjectName("points")
        self._state = state
        self._anchor = 0  # the row that a range of rows begins at
        self._held: tuple[Result | None, str, str] | None = None
        self.points = PointModel(state, self)
        self._picked: Ints | None = None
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
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setMouseTracking(True)
        self.setMinimumHeight(50)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(8)
        self.horizontalHeader().setMinimumSectionSize(8)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().sortIndicatorChanged.connect(self._follow_selection)
        state.selection.changed.connect(self._filter_selected)
        state.selection.changed.connect(self._follow_and_scroll)

    @property
    def _current(self) -> bool:
        return self.points.result is not None and self._state.document.shares_points(self.points.result.scene)

    def show_result(self, result: Result | None, kind: str, text: str) -> None:
        """Only the rows of that kind whose name or number has that text."""
        if self.state() == QTableView.State.EditingState:
            self._held = result, kind, text  # sorting now would put another point under the editor
            return
        if (kind, text) != (self.points.filter.kind, self.points.filter.text):
            self.points.filter = PointFilter(kind, text, self._state.selection.selected)
        self.points.show_result(result)
        self.rows_changed.emit()
        self._fit_columns()
        self._follow_and_scroll()

    def start_afresh(self) -> None:
        self.points.filter = PointFilter()
        self.scrollToTop()

    def _filter_selected(self) -> None:
        """Picking one of the selected rows must not hide the others."""
        chosen, selected = self.points.filter, self._state.selection.selected
        if chosen.kind == "selected" and selected is not self._picked and selected is not chosen.selected:
            self.points.filter = replace(chosen, selected=selected)
            self.points.resort()
            self.rows_changed.emit()

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        held, self._held = self._held, None
        if held:
            self.show_result(*held)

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
            self.updateGeometries()  # or rows that have just arrived are beyond the scroll bar
            self.scrollTo(self.points.index(int(rows[0]), max(self.columnAt(0), 0)))

    def _pick(self, row: int, modifiers: Qt.KeyboardModifier) -> None:
        if row < 0 or not self._current:
            return
        selection, order = self._state.selection, self.points.order
        if modifiers & Qt.KeyboardModifier.ShiftModifier:
            picked = np.sort(order[min(row, self._anchor) : max(row, self._anchor) + 1])
        else:
            self._anchor, extend = row, modifiers & Qt.KeyboardModifier.ControlModifier
            picked = np.setxor1d(selection.selected, order[[row]]) if extend else order[[row]]
        if not np.array_equal(picked, selection.selected):
            self._picked = picked
            selection.select(picked)

    def event(self, event: QEvent) -> bool:
        """Digits and signs are shortcuts too: typed over a cell, −1.5 would zoom, pick a brush and enter .5."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            plain = not event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier)
            editable = self.points.flags(self.currentIndex()) == EDITABLE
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

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit_columns()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fit_columns()
        return super().viewportEvent(event)

    def _fit_columns(self) -> None:
        self.verticalHeader().setDefaultSectionSize(round(18 / 11 * self.fontInfo().pixelSize()))
        scene = self.points.result.scene if self.points.result else self._state.document.scene
        room, wanted, least = self.viewport().width(), *self._column_widths(scene)
        for column in expendable(scene):
            if sum(wanted.values()) > GENEROUS * room:
                wanted.pop(column, None)
        if gets_table_window(scene):
            least = wanted
        for column in () if least is wanted else (ROLE, SLACK, PREDICTED, DECISION):  # they follow from the others
            if sum(least[at] for at in wanted) > room:
                wanted.pop(column, None)
        for column in range(self.points.columnCount()):
            self.setColumnHidden(column, column not in wanted)
        most, fewest = np.array([(wanted[at], least[at]) for at in wanted]).T
        share = np.clip((room - fewest.sum()) / max((most - fewest).sum(), 1), 0, 1)
        widths = fewest + share * (most - fewest) + max(room - most.sum(), 0) / len(most)
        for column, width in zip(wanted, widths, strict=True):
            self.setColumnWidth(column, int(width))

    def _column_widths(self, scene: Scene) -> tuple[dict[int, int], dict[int, int]]:
        """What each column that applies would like, and the least in which its cells still tell the truth."""
        starred = scene.data.changes is not None and scene.data.changes.any()
        uncut = {NUMBER: f"{'*' * bool(starred)}{scene.all_numbers.max(initial=10)}", ROLE: "unused"}
        # A number needs room for one digit with its sign and exponent.
        shortest = dict.fromkeys((SIDE, PREDICTED), "m…nt" if self.points.widths[SIDE] > len("+1") else "+1") | uncut
        advance, wanted, least = self.fontMetrics().horizontalAdvance, {}, {}
        for column, heading in enumerate(self.points.headings):
            if heading is None:
                continue
            least[column] = advance(shortest.get(column, "−8e88")) + CELL_MARGINS
            widest = advance(uncut.get(column, "8" * self.points.widths[column])) + CELL_MARGINS
            title = advance(heading.text) + 2 * CELL_MARGINS if scene.data.is_table else 0
            wanted[column] = max(widest, least[column], title)
        return wanted, least


class AlphaWidget(PanelWidget[AlphaPanel]):
    def __init__(self, state: WindowState, kind: type[AlphaPanel]) -> None:
        super().__init__(state, kind)
        self.tie = label(style="muted", wrap=True)
        self.tie.setContentsMargins(8, 0, 6, 2)
        self.tie.setToolTip("Only f is settled. For the SVM, the Worked solution layout says why.")
        self.tie.hide()
        self.search, self.count, self.filters = QLineEdit(), label(style="muted"), QWidget()
        describe(self.search, "Find a row", "Type a part of a row's name, or its number")
        row = QHBoxLayout(self.filters)
        row.setContentsMargins(6, 2, 6, 2)
        row.addWidget(self.controls["rows"])
        row.addWidget(self.search, 1)
        row.addWidget(self.count)
        self.table = PointTable(state)
        self.body.addWidget(self.tie)
        self.body.addWidget(self.filters)
        self.body.addWidget(self.table, 3)
        self.search.textEdited.connect(lambda text: self.change(find=text))
        self.table.horizontalHeader().sortIndicatorChanged.connect(self._sort)
        self.table.rows_changed.connect(self._count_rows)
        state.document.loaded.connect(lambda: self.change(rows="all", find=""))

    def start_afresh(self) -> None:
        self.table.start_afresh()
        super().start_afresh()

    def refreshed(self) -> None:
        """The rows are worth listing even where there is no α to draw."""
        result = self.result or self.scheduler.answered
        self.tie.setText(tie_line(self.value, self.result.scene) if self.value and self.result else "")
        self.tie.setVisible(bool(self.tie.text()))
        self.table.setVisible(result is not None and len(result.scene.all_rows) > 0)
        self._show_search_and_order()
        if result and (in_detail(result.scene) or len(result.scene.rows) > MOST_UNFILTERED):
            self.filters.show()
            self.search.setPlaceholderText(f"Find a row by {'number' if result.scene.data.names is None else 'name'}")
            self.table.show_result(result, self.panel.suited_to(result.scene).rows, self.panel.find)
        else:
            self.filters.hide()
            self.table.show_result(result, "all", "")
        self.view.setVisible(self.panel.bars or self.table.isHidden())
        only_a_sentence = result is not None and self.result is None
        self.view.setMaximumHeight(round(44 * self.figure_style.scale) if only_a_sentence else UNLIMITED)

    def _show_search_and_order(self) -> None:
        panel, header = self.panel, self.table.horizontalHeader()
        if self.search.text() != panel.find:
            self.search.setText(panel.find)
        order = Qt.SortOrder.AscendingOrder if panel.ascending else Qt.SortOrder.DescendingOrder
        is_by_data = len(COLUMN_NAMES) <= header.sortIndicatorSection() < header.count()  # which no option can name
        if not is_by_data and (header.sortIndicatorSection(), header.sortIndicatorOrder()) != (
            COLUMN_NAMES.index(panel.sort),
            order,
        ):
            self.table.sortByColumn(COLUMN_NAMES.index(panel.sort), order)

    def _sort(self, column: int, order: Qt.SortOrder) -> None:
        if column < len(COLUMN_NAMES):
            self.change(sort=COLUMN_NAMES[column], ascending=order == Qt.SortOrder.AscendingOrder)

    def _count_rows(self) -> None:
        points = self.table.points
        shown, total = points.rowCount(), len(points.result.scene.all_rows) if points.result else 0
        self.count.setText(f"{shown:,} of {total:,}" if shown < total else "")
        self.count.setVisible(shown < total)
