"""The preview of a table, with the guess of its columns ready to be changed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from svmviz.figures.charts.style import Style, faded
from svmviz.io.reading.choice import Choice, UnclearLabel
from svmviz.io.reading.columns import holds_text, is_continuous, unusable_columns
from svmviz.io.reading.first import first_model
from svmviz.io.reading.importing import Imported
from svmviz.io.reading.matrix import is_square, with_matrix_header
from svmviz.io.reading.table import Sheets, Table
from svmviz.io.reading.tags import could_be_tag
from svmviz.learning.capabilities import Capability
from svmviz.learning.preparation import SCALINGS
from svmviz.learning.tasks import REGRESSION, TWO_CLASSES, Task
from svmviz.learning.tasks.labels import MAX_CLASSES
from svmviz.learning.tasks.tags import MAX_TAGS
from svmviz.report.words import counted
from svmviz.scene.picture import chooses_picture
from svmviz.scene.scene import InputError, Scene
from svmviz.ui.settings.column_ticks import ColumnTicks, column_title
from svmviz.ui.state.worker import Worker
from svmviz.ui.widgets.dialogs import resize_within_screen
from svmviz.ui.widgets.stock import Chooser, check_box, label

PREVIEW_ROWS, PREVIEW_COLUMNS, LISTED_CLASSES = 50, 100, 10
TASKS: dict[Task, str] = {TWO_CLASSES: "A class", REGRESSION: "A number (regression)"}
TAGS = {None: "Tags (columns of 0 and 1)"}  # which task that is depends on how many are ticked


@dataclass(frozen=True)
class Preview:
    table: Table
    choice: Choice
    outcome: Imported | InputError


def attempt(table: Table, choice: Choice, title: str) -> Preview:
    try:
        return Preview(table, choice, first_model(table, choice, title))
    except InputError as error:
        return Preview(table, choice, error)


def _sheet_attempt(sheets: Sheets, name: str, title: str) -> Preview:
    try:
        return attempt(with_matrix_header(sheets.read(name)), Choice(), title)
    except InputError as error:
        return Preview(Table((), ()), Choice(), error)


class ImportDialog(QDialog):
    def __init__(self, parent: QWidget, style: Style, title: str, first: Preview) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Import {title}")
        self._style, self._title, self._sheets = style, title, first.table.sheets
        self._choice = first.choice
        self._imported: Imported | None = None
        self._has_target = False
        self._worker = Worker(self)
        self._worker.finished.connect(self._show)
        self.finished.connect(lambda _: self._worker.close())

        self._task = Chooser("Predict", "What the machine is to learn", self._choose_task)
        self._label = Chooser("Label", "The column to predict", self._choose_label)
        self._tags = ColumnTicks(self._choose_tags, about=("Tags", f"Up to {MAX_TAGS} columns of 0 and 1, to predict"))
        self._positive = Chooser("Class taken as +1", "The class to tell from the rest", self._choose_positive)
        self._inputs = ColumnTicks(self._choose_inputs)
        self._scaling = Chooser("Scaling", "Rescale each column before training", self._choose_scaling)
        self._across = Chooser("Across", "The column on the horizontal axis", partial(self._choose_axis, 0))
        self._up = Chooser("Up", "The column on the vertical axis", partial(self._choose_axis, 1))
        self._axes: list[str] = []
        self._sheet = Chooser("Sheet", "The sheet of the workbook to read", self._choose_sheet)
        rows: list[list[QWidget]] = [
            [self._task, self._label, self._positive, self._sheet],
            [self._inputs, self._scaling, self._across, self._up],
        ]
        choices = QGridLayout()
        self._headings = {control: label(control.accessibleName(), "heading") for row in rows for control in row}
        for row, controls in enumerate(rows):
            for position, control in enumerate(controls):
                choices.addWidget(self._headings[control], 2 * row, position)
                choices.addWidget(control, 2 * row + 1, position)
                choices.setColumnStretch(position, 1)
        self._headings[self._tags] = label(self._tags.accessibleName(), "heading")
        choices.addWidget(self._headings[self._tags], 0, 1)  # in the label's place
        choices.addWidget(self._tags, 1, 1)
        meaning = "Each cell is the kernel's value for two objects: the one in its row and the one in its column"
        self._matrix = check_box("The numbers are a precomputed kernel matrix", meaning, self._choose_matrix)
        self._preview = QTableWidget()
        self._preview.setWordWrap(False)
        self._preview.setAccessibleName("The first rows, by line")
        self._preview.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self._preview.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._preview.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.summary = label(wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self._import = buttons.addButton("Import", QDialogButtonBox.ButtonRole.AcceptRole)
        self._import.setAccessibleName("Import")
        self._import.setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)

        layout = QVBoxLayout(self)
        layout.addLayout(choices)
        layout.addWidget(self._matrix)
        layout.addWidget(self._preview, 1)
        layout.addWidget(self.summary)
        layout.addWidget(buttons)
        resize_within_screen(self, QSize(820, 540) * style.scale)
        self._set_shown(self._sheet, self._sheets is not None)
        if self._sheets:
            self._sheet.show_options({name: name for name in self._sheets.names}, self._sheets.shown)
        self._show_table(first.table)
        self._show(first)

    def scene(self) -> Scene | None:
        """What is on show, ready to train."""
        return self._imported.scene if self._imported else None

    def _show_table(self, table: Table) -> None:
        self._table = table
        self._names = [column.name for column in table.columns]
        self._numbers = [column.name for column in table.columns if column.numeric]
        unusable = unusable_columns(table) if table.columns else {}
        self._usable = {
            at: column_title(column.name, holds_text(column))
            for at, column in enumerate(table.columns)
            if at not in unusable
        }
        self._flags = {at: self._names[at] for at in self._usable if could_be_tag(table.columns[at])}
        self._enable_choices(bool(table.columns))
        self._matrix.setVisible(is_square(table))
        columns, lines, preview = table.columns[:PREVIEW_COLUMNS], table.lines[:PREVIEW_ROWS], self._preview
        preview.setColumnCount(len(columns))
        preview.setRowCount(len(lines))
        preview.setHorizontalHeaderLabels([column.name[:40] for column in columns])
        preview.setVerticalHeaderLabels([str(line) for line in lines])
        for at, column in enumerate(columns):
            for row in range(len(lines)):
                preview.setItem(row, at, QTableWidgetItem(column.cells[row][:40]))
        preview.resizeColumnsToContents()
        preview.resizeRowsToContents()

    def _enable_choices(self, enabled: bool) -> None:
        for control in self._headings:
            control.setEnabled(enabled or control is self._sheet)
        self._matrix.setEnabled(enabled)

    @property
    def _predicted(self) -> tuple[str, ...]:
        return self._choice.tags or (self._label.key,)

    def _choose_sheet(self, name: str) -> None:
        assert self._sheets
        self._enable_choices(False)  # they are still about the last sheet
        self._import.setEnabled(False)
        self._worker.submit(partial(_sheet_attempt, self._sheets, name, self._title))

    def _try_afresh(self, task: Task | None, label: str | None = None, tags: tuple[str, ...] = ()) -> None:
        matrix = self._matrix.isChecked()
        self._try(Choice(label=label, task=task, tags=tags, matrix=matrix, scaling=self._choice.scaling))

    def _choose_matrix(self) -> None:
        self._try_afresh(REGRESSION if self._has_target and self._matrix.isChecked() else self._choice.task)

    def _choose_tags(self, columns: tuple[int, ...] | None) -> None:
        self._try_afresh(TWO_CLASSES, tags=tuple(self._names[at] for at in columns or ()))

    def _choose_task(self, task: Task | None) -> None:
        """A continuous label becomes the target. Tags are most often a table's last columns."""
        if not task:
            self._choose_tags(tuple(self._flags)[-MAX_TAGS:])
            return
        continuous = any(column.name == self._label.key and is_continuous(column) for column in self._table.columns)
        stays = continuous and Capability.TARGET in task.capabilities
        self._try_afresh(task, self._label.key if stays else None)

    def _choose_label(self, name: str | None) -> None:
        """Ticks and axes that the user chose are kept, as far as they can be."""
        before = self._choice
        ticked = tuple(other for other in before.train_on if other != name)
        features = None if self._has_target or name in (before.features or ()) else before.features
        all_inputs = not ticked and (before.takes_all or not features)
        task = before.task or (self._task.key if self._matrix.isChecked() else None)
        chosen = replace(before, label=name, task=task, positive=None, matrix=self._matrix.isChecked())
        self._try(replace(chosen, train_on=ticked, features=features, all_inputs=all_inputs))

    def _choose_positive(self, name: str | None) -> None:
        self._try(replace(self._choice, positive=name))

    def _choose_inputs(self, columns: tuple[int, ...] | None) -> None:
        numbers_first = sorted(columns or (), key=lambda at: not self._table.columns[at].numeric)  # as a scene has them
        ticked = tuple(self._names[at] for at in numbers_first)
        choice = replace(self._choice, label=self._label.key, train_on=ticked, all_inputs=False)
        if columns is None and self._has_target:
            across = [name for name in self._axes if name != choice.label]
            choice = replace(choice, features=(across[0], self._label.key) if across else None)
        elif columns is None and len(self._axes) == 2:
            choice = replace(choice, features=(self._axes[0], self._axes[1]))
        self._try(choice)

    def _choose_scaling(self, scaling: str) -> None:
        self._try(replace(self._choice, scaling=scaling))

    def _choose_axis(self, which: int, name: str | None) -> None:
        """Choosing the other axis's column swaps the two. None leaves the picture to the model."""
        if name is None:
            self._try(replace(self._choice, features=None))
            return
        axes = list(self._axes)
        if axes[1 - which] == name:
            axes[1 - which] = axes[which]
        axes[which] = name
        self._axes = axes
        scene = self.scene()
        all_inputs = self._choice.takes_all and not (scene and scene.spec.train_on is None)
        self._try(replace(self._choice, label=self._label.key, features=(axes[0], axes[1]), all_inputs=all_inputs))

    def _try(self, choice: Choice) -> None:
        if self._has_target and choice.features and not choice.names_inputs:
            choice = replace(choice, label=None, task=REGRESSION)  # the vertical axis is the target
        self._choice = choice
        if choice.train_on:  # at once, as the next tick may come before the answer
            self._show_inputs(choice.train_on)
        self._import.setEnabled(False)
        self._worker.submit(partial(attempt, self._table, choice, self._title))

    def _show(self, tried: Preview) -> None:
        if tried.table is not self._table:
            self._show_table(tried.table)
        choice, outcome = tried.choice, tried.outcome
        self._choice = choice
        self._imported = result = outcome if isinstance(outcome, Imported) else None
        self._import.setEnabled(result is not None)
        self._has_target = result.scene.has(Capability.TARGET) if result else choice.asks_for_target
        matrix = not result.scene.has_coordinates if result else bool(choice.matrix)
        task = None if choice.tags else REGRESSION if self._has_target else TWO_CLASSES
        self._task.show_options(TASKS | (TAGS if len(self._flags) > 1 and not matrix else {}), task)
        self._tags.show_columns(self._flags, [at for at, name in self._flags.items() if name in choice.tags], False)
        self._set_shown(self._tags, bool(choice.tags))
        self._set_shown(self._label, not choice.tags)
        self._matrix.setChecked(matrix)
        for control in (self._inputs, self._scaling):
            self._set_shown(control, not matrix)
        self._scaling.show_options(SCALINGS, result.scene.scaling if result else choice.scaling or "none")
        self._show_label(result.predicted if result else choice.label)
        self._show_axes(list(result.scene.projection.axis_names) if result else list(choice.features or ()))
        self._show_positive(result.scene if result and not self._has_target and not choice.tags else None)
        if result is None:
            self._show_inputs(choice.train_on)
            self._tint(choice.train_on)
            if isinstance(outcome, UnclearLabel):
                self._tint((), outcome.names)
                self._label.setFocus()
                self.summary.setText(f"Choose the Label above: {outcome}.")
            else:
                self.summary.setText(f"This cannot be imported yet: {outcome}.")
            return
        columns = result.scene.data.columns
        inputs = tuple(columns[at] for at in result.scene.input_columns if columns[at] != result.predicted)
        self._show_inputs(inputs)
        self._tint(inputs)
        self.summary.setText("\n".join([self._counts(result.scene), *result.notes]))

    def _set_shown(self, control: QWidget, shown: bool) -> None:
        control.setVisible(shown)
        self._headings[control].setVisible(shown)

    def _show_label(self, name: str | None) -> None:
        heading = "Target" if self._has_target else "Label"
        self._label.setAccessibleName(heading)
        self._headings[self._label].setText(heading)
        names = {each: each for each in (self._numbers if self._choice.asks_for_target else self._names)}
        self._label.show_options(names if name in names else {name: "Choose a column", **names}, name)

    def _show_axes(self, axes: list[str]) -> None:
        self._axes = axes
        names = {name: name for name in self._numbers if self._has_target or name not in self._predicted}
        can_choose = self._imported is not None and chooses_picture(self._imported.scene)
        for which, chooser in enumerate((self._across, self._up)):
            self._set_shown(chooser, len(axes) == 2)
            if len(axes) == 2:
                automatic = {None: "from the model"} if can_choose else {}
                options = automatic | names | {axes[which]: axes[which]}
                chooser.show_options(options, None if can_choose and self._choice.features is None else axes[which])

    def _show_positive(self, scene: Scene | None) -> None:
        self._set_shown(self._positive, scene is not None)
        if scene:
            together = {None: "None: tell all apart"} if 2 < len(scene.data.classes) <= MAX_CLASSES else {}
            options = together | {name: name for name in scene.data.classes}
            self._positive.show_options(options, None if scene.spec.multiclass else scene.labelling.side_names[1])

    def _show_inputs(self, inputs: tuple[str, ...]) -> None:
        titles = {at: title for at, title in self._usable.items() if self._names[at] not in self._predicted}
        wanted = set(inputs)
        ticked = [at for at in titles if self._names[at] in wanted]
        scene = self.scene()
        follows_plot = bool(scene and scene.spec.train_on is None) and not self._choice.train_on
        self._inputs.show_columns(titles, ticked, follows_plot)

    def _counts(self, scene: Scene) -> str:
        points = counted(len(scene.rows), "point")
        if self._has_target:
            targets = scene.values[:, scene.data.columns.index(self._label.key)]
            return f"{points}, with {self._label.key} from {targets.min():g} to {targets.max():g}."
        counts = [f"{name} ({count:,})" for name, count in scene.label_counts.items()]
        kind = "tag" if scene.tags else "class"
        return f"{points}, by {kind}: {', '.join(counts[:LISTED_CLASSES])}{', …' * (len(counts) > LISTED_CLASSES)}."

    def _tint(self, inputs: tuple[str, ...], candidates: Sequence[str] = ()) -> None:
        tints = dict.fromkeys(inputs, faded(self._style.sides[1], 0.08))
        tints |= dict.fromkeys(candidates or self._predicted, faded(self._style.sides[0], 0.16))
        for at, name in enumerate(self._names[:PREVIEW_COLUMNS]):
            for row in range(self._preview.rowCount()):
                if item := self._preview.item(row, at):
                    item.setBackground(QColor(tints.get(name, self._style.paper)))
