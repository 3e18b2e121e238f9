"""What the table of points holds. It formats only the rows on show."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QTableView

from svmviz.figures.charts.style import faded
from svmviz.figures.charts.text import elided
from svmviz.figures.panels.alpha import rows_with_gaps
from svmviz.learning.arrays import MAX_COORDINATE, Bools, Floats, Ints
from svmviz.learning.capabilities import Capability
from svmviz.report.words import number
from svmviz.scene import edits
from svmviz.scene.result import Result
from svmviz.ui.panels.point_columns import (
    ACROSS,
    ALPHA,
    DECISION,
    MARGIN,
    NAME,
    NUMBER,
    PREDICTED,
    ROLE,
    SIDE,
    SLACK,
    UP,
    WIDTHS,
    ColumnHeading,
    class_text,
    headings_for,
    widths_for,
)
from svmviz.ui.settings.parameter_control import typed_number
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.stock import as_tooltip

Index = QModelIndex | QPersistentModelIndex
# Qt asks for seven roles per cell, and looking an enum up each time is most of the cost.
_DISPLAY, _TOOLTIP = Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.ToolTipRole.value
_ALIGNMENT, _BACKGROUND = Qt.ItemDataRole.TextAlignmentRole.value, Qt.ItemDataRole.BackgroundRole.value
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_EDIT, _FOREGROUND = Qt.ItemDataRole.EditRole.value, Qt.ItemDataRole.ForegroundRole.value
_FONT = Qt.ItemDataRole.FontRole.value
_READ_ONLY = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
EDITABLE = _READ_ONLY | Qt.ItemFlag.ItemIsEditable
_ROOT = QModelIndex()
CELL_MARGINS = 10  # the least gap between the texts of two columns


@dataclass(frozen=True, eq=False)
class PointFilter:
    kind: str = "all"
    text: str = ""
    selected: Ints = field(default_factory=lambda: np.arange(0))

    def rows_of(self, result: Result) -> Ints:
        """Positions in the scene's `all_rows`."""
        scene, rows = result.scene, self._of_kind(result)
        wanted, names = self.text.strip().casefold(), scene.data.names
        if not wanted:
            return rows
        found = scene.all_numbers[rows].astype(str) == wanted.removeprefix("#")
        if names is not None:
            found |= np.array([wanted in name.casefold() for name in names[scene.all_rows[rows]]], dtype=bool)
        return np.asarray(rows[found])

    def _of_kind(self, result: Result) -> Ints:
        scene, model, everything = result.scene, result.model, np.arange(len(result.scene.all_rows))
        if self.kind == "all":
            return everything
        if self.kind == "selected":
            return np.flatnonzero(np.isin(scene.indices if scene.parent else everything, self.selected))
        if self.kind == "filled":
            return rows_with_gaps(scene)
        if self.kind == "test":
            return everything[len(scene.rows) :]
        if model is None or (said := result.all_predictions) is None:
            return everything[:0]
        return model.support if self.kind == "support" else np.flatnonzero(said.predicted != said.targets)


def _columns_of(result: Result) -> dict[int, NDArray[Any]]:
    scene, model = result.scene, result.model
    plotted = scene.projection.plotted_columns or (0,)  # with none, neither column is shown
    values = scene.projection.slice.filled(scene.data.values) if scene.projection.has_slice else scene.data.values
    across, up = (values[scene.all_rows, plotted[end]] for end in (0, -1))
    columns: dict[int, NDArray[Any]] = {NUMBER: scene.all_numbers, ACROSS: across, UP: up, SIDE: scene.all_targets}
    if scene.data.names is not None:
        columns[NAME] = scene.data.names[scene.all_rows]
    if model and (said := result.all_predictions):
        columns |= {PREDICTED: said.predicted, ALPHA: model.alpha}
        if model.has(Capability.ONE_FUNCTION):
            columns |= {DECISION: said.decision, MARGIN: model.margins}
            columns |= {SLACK: model.slack, ROLE: model.roles}
    return columns


class PointModel(QAbstractTableModel):
    def __init__(self, state: WindowState, parent: QTableView) -> None:
        super().__init__(parent)
        self._state, self._table = state, parent
        self.result: Result | None = None
        self._ranks: Ints = np.arange(0)  # where each row is in the columns
        self.order: Ints = np.arange(0)  # the point on each row
        self.shaded: Bools = np.zeros(0, dtype=bool)  # the rows of the points that are selected or hovered
        self._columns: dict[int, NDArray[Any]] = {}  # those of the fit's weights end with the training points
        self.headings: list[ColumnHeading | None] = headings_for(state.document.scene)
        self.widths = widths_for(state.document.scene)
        self.filter = PointFilter()
        self._sorting = (ALPHA, Qt.SortOrder.DescendingOrder)

    def show_result(self, result: Result | None) -> None:
        self.result, self._columns = result, _columns_of(result) if result else {}
        self.resort()
        if result:
            self.widths = widths_for(result.scene)
        if result and (headings := headings_for(result.scene)) != self.headings:
            self.headings = headings
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, NUMBER, ROLE)

    def resort(self) -> None:
        self.sort(*self._sorting)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = column, order
        rows = points = self.filter.rows_of(self.result) if self.result else np.arange(0)
        if column in self._columns:
            keys = self._sort_keys(column)[rows]
            rows = rows[np.argsort(keys if order == Qt.SortOrder.AscendingOrder else -keys, kind="stable")]
        if self.result:
            points = self.result.scene.indices[rows] if self.result.scene.parent else rows
        if len(rows) == len(self.order):
            self._ranks, self.order = rows, points
            self.layoutChanged.emit()
        else:
            self.beginResetModel()
            self._ranks, self.order, self.shaded = rows, points, np.zeros(len(rows), dtype=bool)
            self.endResetModel()

    def _sort_keys(self, column: int) -> Floats:
        """NaN, which sorts last, where a test point has no value."""
        values, keys = self._columns[column], np.full(len(self._columns[NUMBER]), np.nan)
        if column == NAME:
            values = np.unique(np.char.lower(values.astype(str)), return_inverse=True)[1]
        elif column >= DECISION:  # values that differ only by rounding keep their points' order
            values = np.round(values / (np.abs(values).max(initial=0) or 1), 12)
        keys[: len(values)] = np.abs(values) if column == ALPHA else values
        return keys

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(WIDTHS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role == _ALIGNMENT:  # the sorted column's arrow is at its right
            return Qt.AlignmentFlag.AlignCenter if section == self._sorting[0] else _RIGHT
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
            return QColor(faded(self._state.theme.figure_style.highlight, 0.15))
        if role == _FOREGROUND and index.column() == PREDICTED and self.result and PREDICTED in self._columns:
            rank = self._ranks[index.row()]
            wrong = self._columns[PREDICTED][rank] != self._columns[SIDE][rank]
            return QColor(self._state.theme.figure_style.alarm) if wrong else None
        if role in (_FONT, _FOREGROUND, _TOOLTIP, _EDIT) and self._is_gap(index):
            return self._about_gap(index, role)
        if role == _EDIT and index.column() in (ACROSS, UP):
            return repr(float(self._columns[index.column()][self._ranks[index.row()]])).removesuffix(".0")
        if role == _TOOLTIP:
            return as_tooltip(self._text(index, 200))
        return self._text(index, 200) if role == _EDIT else None

    def _is_gap(self, index: Index) -> bool:
        if index.column() not in (ACROSS, UP) or self.result is None:
            return False
        scene = self.result.scene
        plotted = scene.projection.plotted_columns[index.column() - ACROSS :][:1]
        return bool(np.isnan(scene.data.values[scene.all_rows[self._ranks[index.row()]], plotted]).any())

    def _about_gap(self, index: Index, role: int) -> Any:
        if role == _FONT:
            font = QFont(self._table.font())
            font.setItalic(True)
            return font
        if role == _TOOLTIP:
            filling = self._text(index, 200).strip("()")
            return as_tooltip(f"A gap, filled with the training rows' median, {filling}" if filling else "A gap")
        return QColor(self._state.theme.figure_style.muted) if role == _FOREGROUND else ""

    def flags(self, index: Index) -> Qt.ItemFlag:
        editable = (ACROSS, UP, SIDE) if self._state.document.scene.has(Capability.TWO_SIDES) else (ACROSS, UP)
        return EDITABLE if index.column() in editable else _READ_ONLY

    def setData(self, index: Index, value: Any, role: int = _EDIT) -> bool:
        state, column, point = self._state, index.column(), self.order[index.row(), None]
        scene, typed = state.document.scene, typed_number(str(value).strip())
        if self.result is None or not state.document.shares_points(self.result.scene):
            return False
        if typed == "" and self._is_gap(index):
            return True
        if column == SIDE:
            sign = dict(zip(scene.labelling.side_names, (-1, 1), strict=True)).get(str(value).strip(), typed)
            if sign not in (-1, 1):
                state.messages.notify(f"y is +1 or −1, not {value!r}. The point is unchanged.")
            elif sign != scene.labelling.targets(scene.data.labels[scene.all_rows[point]])[0]:
                state.tools.edit_rows(edits.relabelled(scene, point, state.tools.brush))
        elif isinstance(typed, str) or not abs(typed) <= MAX_COORDINATE:
            state.messages.notify(f"A coordinate is a number such as 1.25, not {value!r}. The point is unchanged.")
        else:
            plotted = self.result.scene.projection.plotted_columns[column - ACROSS]
            if typed != scene.data.values[scene.all_rows[point[0]], plotted]:
                state.tools.edit_rows(edits.with_cell(scene, int(point[0]), plotted, typed))
        return True

    def _fitted(self, index: Index) -> str:
        """Cut off at the left, 0.83825 would read as 83825. So a narrow column has fewer decimals."""
        column, metrics = index.column(), self._table.fontMetrics()
        width = self._table.columnWidth(column) - CELL_MARGINS
        if column in (NAME, SIDE, PREDICTED):
            # Names tend to differ at their ends. Columns are sized by rounded advances, and Qt elides by exact ones.
            return metrics.elidedText(self._text(index, 200), Qt.TextElideMode.ElideMiddle, width + 1)
        for room in range(WIDTHS[column], 0, -1):
            text = self._text(index, room)
            if metrics.horizontalAdvance(text) <= width:
                return text
        return elided(text, metrics, width)

    def _text(self, index: Index, room: int) -> str:
        column, rank = index.column(), int(self._ranks[index.row()])
        if self.result is None or column not in self._columns:
            return ""
        scene = self.result.scene
        if rank >= len(self._columns[column]):
            return "test" if column == ALPHA else ""
        value, row = self._columns[column][rank], int(scene.all_rows[rank])
        if column == ROLE:
            return scene.machine.role_names[int(value)]
        if column == SIDE and not scene.has(Capability.CLASSIFIES):
            return scene.labelling.text(int(scene.data.labels[row]))
        if column in (SIDE, PREDICTED):
            return class_text(scene, float(value))
        if column == NUMBER:
            change = scene.data.change_of(row)
            return f"{value}, {change}" if change and room > WIDTHS[NUMBER] else f"{'*' * bool(change)}{value}"
        if column == NAME:
            return str(value)
        if self._is_gap(index):
            return "" if np.isnan(value) else f"({_within(float(value), room - 2)})"
        return _within(float(value), room)


@lru_cache(maxsize=4096)
def _within(value: float, room: int) -> str:
    """As many digits as the column has room for; the tooltip has them all."""
    texts = (number(value, digits) for digits in range(12, 1, -1))
    return next((text for text in texts if len(text) <= room), number(value, 1))
