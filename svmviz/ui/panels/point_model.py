"""What the table of points holds: the columns that apply to a scene, and the text of the rows on show."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QTableView

from svmviz.figures.charts.style import faded
from svmviz.figures.charts.text import elided, shortened
from svmviz.figures.panels.alpha import alpha_meaning, has_alpha, rows_with_gaps
from svmviz.learning.arrays import MAX_COORDINATE, Bools, Floats, Ints
from svmviz.learning.capabilities import Capability
from svmviz.report.words import class_name, number
from svmviz.scene import edits
from svmviz.scene.result import Result, gets_table_window
from svmviz.scene.scene import Scene
from svmviz.ui.settings.parameter_control import typed_number
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.stock import as_tooltip

WIDTHS = (5, 9, 7, 7, 2, 2, 6, 7, 6, 6, 5)  # in characters
NUMBER, NAME, ACROSS, UP, SIDE, PREDICTED, DECISION, ALPHA, MARGIN, SLACK, ROLE = range(len(WIDTHS))
LONGEST_CLASS = 10
LONGEST_TAGS = LONGEST_HEADING = LONGEST_NAME = 24
MOST_COLUMNS = 100  # of the data; the bar under the plot has them all
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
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


@dataclass(frozen=True)
class ColumnHeading:
    text: str
    meaning: str


def _coordinate(scene: Scene, column: int) -> ColumnHeading:
    """A drawing's input is x with its place among the inputs."""
    name, inputs = scene.data.columns[column], scene.input_columns
    if scene.data.is_table:
        return ColumnHeading(shortened(name, LONGEST_HEADING), name)
    if column == scene.target_column:
        return ColumnHeading("y", name)
    if column not in inputs:
        return ColumnHeading(name[: WIDTHS[ACROSS] - 1], name)
    return ColumnHeading("x" if len(inputs) == 1 else f"x{inputs.index(column) + 1}".translate(_LOWERED), name)


def table_columns(scene: Scene) -> dict[int, int]:
    """The data's column under each heading that has one. A table's come after the fit's, but for its target."""
    if not gets_table_window(scene):
        return dict(zip((ACROSS, UP), scene.projection.plotted_columns, strict=False))
    others = [column for column in scene.data.usable if column != scene.target_column][:MOST_COLUMNS]
    return ({} if scene.target_column is None else {UP: scene.target_column}) | dict(enumerate(others, len(WIDTHS)))


def in_detail(scene: Scene) -> bool:
    """A table's rows, and test points, are worth the columns that say what is predicted."""
    return scene.data.is_table or bool(len(scene.test_rows)) or not scene.has(Capability.ONE_FUNCTION)


def expendable(scene: Scene) -> tuple[int, ...]:
    """The columns that make way for those in a narrow table, in that order."""
    if gets_table_window(scene):  # it scrolls sideways
        return ()
    if scene.tags:  # sets of tags are long, and coordinates are on the plot
        return UP, ACROSS
    if not in_detail(scene):
        return ()
    # A table's coordinates are under the plot, in the selected point's row.
    return (ROLE, SLACK, MARGIN, UP, ACROSS) if scene.data.is_table else (ROLE, SLACK, MARGIN)


def class_text(scene: Scene, target: float) -> str:
    names = scene.labelling.names(np.array([target]))
    if names and (scene.data.is_table or not scene.has(Capability.TWO_SIDES)):
        return class_name(names[0])
    return "+1" if target > 0 else "−1"


def widths_for(scene: Scene) -> list[int]:
    widths = list(WIDTHS) + [WIDTHS[ACROSS] for at in table_columns(scene) if at >= len(WIDTHS)]
    for at, column in table_columns(scene).items():
        if levels := scene.data.levels.get(column):
            widths[at] = min(max(map(len, levels)), LONGEST_CLASS)
    if scene.data.names is not None and gets_table_window(scene):
        widths[NAME] = min(max(map(len, scene.data.names[:200]), default=0), LONGEST_NAME)
    if scene.data.is_table or not scene.has(Capability.TWO_SIDES):
        longest = LONGEST_TAGS if scene.tags else LONGEST_CLASS
        widths[SIDE] = widths[PREDICTED] = min(max(2, *map(len, scene.data.classes)), longest)
    return widths


def headings_for(scene: Scene) -> list[ColumnHeading | None]:
    """None for a column that does not apply."""
    meanings = {
        "y": "Its class, +1 or −1. Type over a coordinate or a class to change it",
        "alpha": f"Its {alpha_meaning(scene) or 'weight in f'}",
        "margin": "Above 0 on its own side, below 0 on the wrong one",
        "slack": "Its slack: how far y·f falls short of the margin" if scene.has(Capability.MARGIN) else "Its loss",
        "role": "unused: α = 0, so it is no support vector.  free: α is between 0 and its cap.  bound: α is at its cap",
        **scene.task.meanings,
    }
    own = {at: _coordinate(scene, column) for at, column in table_columns(scene).items()}
    is_table = gets_table_window(scene)
    label = shortened(scene.data.label_column or "class", LONGEST_HEADING) if is_table else "y"
    naming = shortened(scene.data.name_column, LONGEST_HEADING) if is_table else ""
    weighted, detailed = scene.has(Capability.ALPHA | Capability.ONE_FUNCTION), in_detail(scene)
    predicts = scene.has(Capability.CLASSIFIES) or scene.has(Capability.TAGS)
    shows_f = detailed and scene.has(Capability.ONE_FUNCTION)
    shows_margin = weighted and not is_table and not (shows_f and scene.task.margin_name == "f")
    shows_slack = weighted and not is_table and scene.has(Capability.OBJECTIVE)
    return [
        ColumnHeading("#", "The point's number. A star marks a row that was added or edited"),
        None
        if scene.data.names is None
        else ColumnHeading(naming or "name", scene.data.name_column or "The row's name"),
        own.get(ACROSS),
        own.get(UP),
        ColumnHeading(label, meanings["y"]) if scene.has(Capability.CLASSES) else None,
        ColumnHeading("predicted" if is_table else "ŷ", "What is predicted for it, in red if wrong")
        if detailed and predicts
        else None,
        ColumnHeading("f", "The model's value at the point") if shows_f else None,
        ColumnHeading("α", meanings["alpha"]) if has_alpha(scene) else None,
        ColumnHeading(scene.task.margin_name, meanings["margin"]) if shows_margin else None,
        ColumnHeading(scene.machine.slack_name, meanings["slack"]) if shows_slack else None,
        # Without a cap, it would only say whether α is 0.
        ColumnHeading("role", meanings["role"]) if weighted and scene.has(Capability.CAP) and not is_table else None,
        *(heading for at, heading in own.items() if at >= len(WIDTHS)),
    ]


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
    values = scene.projection.slice.filled(scene.data.values) if scene.projection.has_slice else scene.data.values
    columns: dict[int, NDArray[Any]] = {NUMBER: scene.all_numbers, SIDE: scene.all_targets}
    columns |= {at: values[scene.all_rows, column] for at, column in table_columns(scene).items()}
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
        self._of_data: dict[int, int] = {}
        self.filter = PointFilter()
        self._sorting = (ALPHA, Qt.SortOrder.DescendingOrder)

    def show_result(self, result: Result | None) -> None:
        self.result, self._columns = result, _columns_of(result) if result else {}
        self._of_data = table_columns(result.scene) if result else {}
        self.resort()
        if result and len(headings := headings_for(result.scene)) != len(self.headings):
            self.beginResetModel()
            self.headings, self.widths = headings, widths_for(result.scene)
            self.endResetModel()
        elif result:
            is_new, self.headings, self.widths = headings != self.headings, headings, widths_for(result.scene)
            if is_new:
                self.headerDataChanged.emit(Qt.Orientation.Horizontal, NUMBER, len(headings) - 1)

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
        elif DECISION <= column <= ROLE:  # values that differ only by rounding keep their points' order
            values = np.round(values / (np.abs(values).max(initial=0) or 1), 12)
        keys[: len(values)] = np.abs(values) if column == ALPHA else values
        return keys

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.headings)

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
        if role == _EDIT and self._holds_numbers(index.column()):
            return repr(float(self._columns[index.column()][self._ranks[index.row()]])).removesuffix(".0")
        if role == _TOOLTIP:
            return as_tooltip(self._text(index, 200))
        return self._text(index, 200) if role == _EDIT else None

    def _is_gap(self, index: Index) -> bool:
        if index.column() not in self._of_data or self.result is None:
            return False
        scene = self.result.scene
        return bool(
            np.isnan(scene.data.values[scene.all_rows[self._ranks[index.row()]], self._of_data[index.column()]])
        )

    def _holds_numbers(self, column: int) -> bool:
        """Of the data's own."""
        levels = self.result.scene.data.levels if self.result else {}
        return column in self._of_data and self._of_data[column] not in levels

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
        is_side = index.column() == SIDE and self._state.document.scene.has(Capability.TWO_SIDES)
        return EDITABLE if is_side or self._holds_numbers(index.column()) else _READ_ONLY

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
            plotted = self._of_data[column]
            if typed != scene.data.values[scene.all_rows[point[0]], plotted]:
                state.tools.edit_rows(edits.with_cell(scene, int(point[0]), plotted, typed))
        return True

    def _fitted(self, index: Index) -> str:
        """Cut off at the left, 0.83825 would read as 83825. So a narrow column has fewer decimals."""
        column, metrics = index.column(), self._table.fontMetrics()
        width = self._table.columnWidth(column) - CELL_MARGINS
        if column in (NAME, SIDE, PREDICTED) or (column in self._of_data and not self._holds_numbers(column)):
            # Names tend to differ at their ends. Columns are sized by rounded advances, and Qt elides by exact ones.
            return metrics.elidedText(self._text(index, 200), Qt.TextElideMode.ElideMiddle, width + 1)
        for room in range(self.widths[column], 0, -1):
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
        if column in self._of_data and not self._holds_numbers(column):
            return str(scene.data.cell(self._of_data[column], value))
        if self._is_gap(index):
            filled = "" if np.isnan(value) else _within(float(value), room - 2)
            return f"({filled})" if filled and room > 1 else filled
        return _within(float(value), room)


@lru_cache(maxsize=4096)
def _within(value: float, room: int) -> str:
    """As many digits as the column has room for; the tooltip has them all."""
    texts = (number(value, digits) for digits in range(12, 1, -1))
    if found := next((text for text in texts if len(text) <= room), None):
        return found
    shortest = number(value, 1)
    if len(shortest) <= room or not 0 < abs(value) < 0.01:
        return shortest
    with_exponent = f"{value:.0e}".replace("e-0", "e-").replace("-", "−")
    return with_exponent if len(with_exponent) <= room else "≈0"
