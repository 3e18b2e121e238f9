"""Under the plot of a table: its lock, and the whole row of the selected point."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QSizePolicy, QTableWidget, QTableWidgetItem

from svmviz.learning.capabilities import Capability
from svmviz.report.words import number
from svmviz.scene.dataset import Part
from svmviz.scene.scene import Scene
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.stock import as_tooltip, check_box, describe, label

MOST_NAMED = 40
ROW_HEIGHT = 17
WIDEST_CELL = 28  # in characters


def whole_row(scene: Scene, row: int) -> list[tuple[str, str]]:
    """Each cell with its heading."""
    data = scene.data
    cells = [("#", str(data.numbers[row]))]
    if data.names is not None:
        cells.append((data.name_column or "name", data.names[row]))
    if scene.has(Capability.CLASSES) or data.label_column:
        cells.append((data.label_column or "class", data.classes[data.labels[row]]))
    if data.parts[row] != Part.TRAINING:
        cells.append(("set", "test"))
    if change := data.change_of(row):
        cells.append(("change", change))
    values = scene.projection.slice.filled(data.values[[row]])[0]
    filled_in = scene.projection.slice.filled_columns(data.values[row])
    for column in (*data.usable, *data.passed_over):
        cell = data.cell(column, values[column])
        text = cell if isinstance(cell, str) else number(cell, 12)
        if column in filled_in:
            text = f"{text} (filled)" if text else "(missing)"
        cells.append((data.columns[column] + " (passed over)" * (column in data.passed_over), text))
    return cells


class RowCells(QTableWidget):
    def __init__(self) -> None:
        super().__init__(1, 0)
        self.setObjectName("points")
        describe(self, "Selected row", "Every column of the selected point. The wheel scrolls it")
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(8)

    def show_cells(self, cells: list[tuple[str, str]]) -> None:
        self.setColumnCount(len(cells))
        self.setHorizontalHeaderLabels([heading for heading, _ in cells])
        for column, texts in enumerate(cells):
            item = QTableWidgetItem(texts[1])
            item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
            self.setItem(0, column, item)
            heading, cell, most = map(self.fontMetrics().horizontalAdvance, (*texts, "8" * WIDEST_CELL))
            item.setToolTip(as_tooltip(texts[1]) if cell > most else "")
            self.setColumnWidth(column, max(heading, min(cell, most)) + 16)

    def wheelEvent(self, event: QWheelEvent) -> None:
        bar = self.horizontalScrollBar()
        bar.setValue(bar.value() - event.angleDelta().x() - event.angleDelta().y())


class RowBar(QFrame):
    """It keeps one height, so that selecting a point does not move the plot."""

    def __init__(self, state: WindowState) -> None:
        super().__init__()
        self._state = state
        self._shown: object = None
        self.setObjectName("row")
        meaning = "While the table is locked, no row can be added, moved, relabelled or deleted"
        self.lock = check_box("Locked", meaning, lambda: state.tools.set_locked(self.lock.isChecked()))
        self.cells = RowCells()
        self.about = label(style="muted", wrap=True)
        self.about.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        row = QHBoxLayout(self)
        row.setContentsMargins(8, 1, 0, 0)
        row.setSpacing(12)
        row.addWidget(self.lock)
        row.addWidget(self.cells, 1)
        row.addWidget(self.about, 1)
        for signal in (state.document.changed, state.document.settled, state.selection.changed, state.tools.changed):
            signal.connect(self._refresh)
        state.theme.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        state, scene = self._state, self._state.document.scene
        self.setVisible(scene.data.is_table)
        table = scene.data, scene.task, scene.input_columns, scene.spec.gaps
        shown = table, state.selection.selected.tobytes(), state.tools.locked, state.theme.figure_style
        if self.isHidden() or shown == self._shown:
            return
        self._shown, rows = shown, scene.all_rows[state.selection.selected]
        height = round(ROW_HEIGHT * state.theme.figure_style.scale**0.5)
        self.setFixedHeight(2 * height + self.cells.horizontalScrollBar().sizeHint().height() + 2)
        self.lock.setVisible(scene.data.changes is not None)
        self.lock.setChecked(state.tools.locked)
        self.cells.setVisible(len(rows) == 1)
        self.about.setVisible(len(rows) != 1)
        if len(rows) == 1:
            self.cells.horizontalHeader().setFixedHeight(height)
            self.cells.setRowHeight(0, height)
            self.cells.show_cells(whole_row(scene, int(rows[0])))
        elif len(rows):
            names = scene.data.names
            listed = [(names is not None and names[row]) or f"#{scene.data.numbers[row]}" for row in rows[:MOST_NAMED]]
            self.about.setText(f"{len(rows):,} selected: {', '.join(listed)}{', …' * (len(rows) > MOST_NAMED)}")
        else:
            self.about.setText("Select a point to see its whole row.")
        self.about.setAlignment(Qt.AlignmentFlag.AlignTop if len(rows) > 8 else Qt.AlignmentFlag.AlignVCenter)
