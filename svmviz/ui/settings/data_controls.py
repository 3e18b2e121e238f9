"""The settings that say which points there are: the table's columns and class, or the generator's."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QHBoxLayout, QListWidget, QVBoxLayout, QWidget

from svmviz.learning.capabilities import Capability
from svmviz.report.words import class_name, counted
from svmviz.scene import edits, sampling
from svmviz.scene.dataset import Dataset
from svmviz.scene.generators import NOISE, NOISE_COLUMNS, SIZE
from svmviz.scene.projection import COMPONENT_TITLES
from svmviz.scene.sampling import redrawn
from svmviz.scene.scene import Scene
from svmviz.scene.spec import GAPS
from svmviz.ui.settings.column_ticks import ColumnTicks, column_title
from svmviz.ui.settings.parameter_control import ParameterControl
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.stock import Chooser, button, column, label

FEWEST_GROUPS = 5  # one for each fold
UNGROUPED, COPIES = "none", "copies"


class GradesDialog(QDialog):
    def __init__(self, parent: QWidget, lowest_first: Sequence[str]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Order of the grades")
        self._list = QListWidget()
        self._list.setAccessibleName("Grades")
        self._list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self._list.addItems(list(reversed(lowest_first)))
        self._list.setCurrentRow(0)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        accept = buttons.addButton("Use this order", QDialogButtonBox.ButtonRole.AcceptRole)
        accept.setAccessibleName("Use this order")
        accept.setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        moves = QHBoxLayout()
        moves.addWidget(button("Higher", "Move the selected grade up", lambda: self._move(-1)))
        moves.addWidget(button("Lower", "Move the selected grade down", lambda: self._move(1)))
        layout = QVBoxLayout(self)
        layout.addWidget(label("Drag the grades into order, with the highest on top."))
        layout.addWidget(self._list)
        layout.addLayout(moves)
        layout.addWidget(buttons)

    @property
    def grades(self) -> tuple[str, ...]:
        """From the lowest."""
        return tuple(self._list.item(row).text() for row in reversed(range(self._list.count())))

    def _move(self, step: int) -> None:
        row = self._list.currentRow()
        if 0 <= row + step < self._list.count():
            self._list.insertItem(row + step, self._list.takeItem(row))
            self._list.setCurrentRow(row + step)


def _input_titles(scene: Scene) -> dict[int, str]:
    """Those that were passed over come last, and say why."""
    data = scene.data
    titles = {at: column_title(data.columns[at], at in data.levels) for at in data.usable}
    titles |= {at: f"{data.columns[at]} (passed over: {holds})" for at, holds in data.passed_over.items()}
    return {at: title for at, title in titles.items() if at != scene.target_column}


def _subject_columns(data: Dataset) -> list[int]:
    """Those whose values could each stand for a subject with several rows."""
    found = []
    for at in (*data.passed_over, *data.usable):
        cells = data.values[:, at][~np.isnan(data.values[:, at])]
        if not (cells % 1).any() and FEWEST_GROUPS <= len(np.unique(cells)) < len(cells):
            found.append(at)
    return found


class TableForm(QWidget):
    """Shown once there is something to choose: more than two columns, or classes with names."""

    def __init__(self, state: WindowState) -> None:
        super().__init__()
        self._state = state
        self._inputs = ColumnTicks(partial(self._edit, edits.trained_on), names_itself=True)
        self._target = Chooser("Target", "The column to predict", partial(self._edit, edits.with_target))
        self._positive = Chooser(
            "Positive class", "The class that is +1", lambda at: state.document.change(positive=at)
        )
        self._axes = (
            Chooser("Horizontal axis", "The column drawn across", partial(self._edit, edits.with_axis, 0)),
            Chooser("Vertical axis", "The column drawn upwards", partial(self._edit, edits.with_axis, 1)),
        )
        meaning = "A gap in a column of numbers gets the training rows' median. In text it is a value of its own"
        self._gaps = Chooser("Gaps", meaning, lambda gaps: self._edit(edits.with_settings, gaps=gaps))
        meaning = "Rows that agree in this column, and copied rows, stay on one side of every split and fold"
        self._groups = Chooser("Groups", meaning, self._choose_groups)
        self._grades = button("Order the grades…", "Say which class ranks above which", self._order_grades)
        self._subjects: list[int] = []
        self._searched: object = None  # the table that they are of
        self._lacking = label(style="muted", wrap=True)
        self._form = form = QFormLayout()
        form.setHorizontalSpacing(4)
        choosers = self._target, self._positive, *self._axes, self._groups
        for name, chooser in zip(("Target", "+1", "Across", "Up", "Groups"), choosers, strict=True):
            chooser.setMinimumWidth(60)
            form.addRow(name, chooser)
        layout = column(self, label("Data", "section"), self._inputs)
        layout.addLayout(form)
        layout.addWidget(self._grades)
        layout.addWidget(self._gaps)
        layout.addWidget(self._lacking)

    def refresh(self) -> None:
        scene = self._state.document.scene
        data, target = scene.data, scene.target_column
        named = data.classes != ("-1", "+1") and not scene.tags
        gaps = np.isnan(data.values[:, scene.input_columns])
        self.setVisible(len(data.columns) > 2 or named or scene.spec.train_on is not None or bool(gaps.any()))
        titles = _input_titles(scene)
        self._inputs.show_columns(titles, scene.input_columns, scene.spec.train_on is None, data.passed_over)
        self._inputs.setVisible(len(titles) > 1 and scene.has_coordinates)
        self._inputs.plotted.setVisible(scene.projection.has_slice)
        in_use = *scene.plane.axes, *scene.needed_columns
        numbers = {at: data.columns[at] for at in data.numeric if at not in data.passed_over or at in in_use}
        for chooser, axis, component in zip(self._axes, scene.plane.axes, COMPONENT_TITLES, strict=True):
            if not scene.projection.along_columns:
                component = component if scene.projection.along == "components" else "model's plane"
                chooser.show_options({component: component} | numbers, component)
            elif scene.projection.has_slice:
                chooser.show_options({None: "class", **numbers} if axis is None else numbers, axis)
            self._form.setRowVisible(chooser, len(numbers) > 1 and not scene.projection.in_margin_view)
        if target is not None:
            self._target.show_options(numbers, target)
        self._form.setRowVisible(self._target, target is not None and scene.has_coordinates)
        self._positive.show_options(dict(enumerate(map(class_name, data.classes))), scene.spec.positive)
        self._form.setRowVisible(self._positive, scene.has(Capability.TWO_SIDES) and (named or not scene.spec.positive))
        self._grades.setVisible(scene.has(Capability.GRADES) and named)
        self._show_groups(scene)
        self._gaps.show_options(GAPS, scene.spec.gaps)
        self._gaps.setVisible(bool(gaps.any()) and scene.has_coordinates)
        filled, lacking = int(gaps[scene.all_rows].sum()), len(data.labels) - len(scene.all_rows)
        news = [f"{counted(filled, 'gap')} filled"] if filled else []
        news += [f"{counted(lacking, 'row')} left out: missing values"] if lacking else []
        self._lacking.setText("\n".join(news))
        self._lacking.setVisible(bool(news))

    def _show_groups(self, scene: Scene) -> None:
        data, spec = scene.data, scene.spec
        if (table := (scene.origin, data.columns, len(data.labels))) != self._searched:  # a drag must not pay for it
            self._searched, self._subjects = table, _subject_columns(data) if data.is_table else []
        subjects = [at for at in self._subjects if at != scene.target_column and scene.has_coordinates]
        columns = {at: data.columns[at] for at in (*subjects, spec.groups) if at is not None}
        current = UNGROUPED if not spec.grouped else COPIES if spec.groups is None else spec.groups
        self._groups.show_options({UNGROUPED: "None", COPIES: "Copies only", **columns}, current)
        self._form.setRowVisible(self._groups, bool(columns))

    def _order_grades(self) -> None:
        document = self._state.document
        dialog = GradesDialog(self, document.scene.data.graded or document.scene.data.classes)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.accepted.connect(lambda: document.change(data=replace(document.scene.data, grades=dialog.grades)))
        dialog.open()

    def _edit(self, edit: Callable[..., Scene], *values: Any, **settings: Any) -> None:
        self._state.document.edit(edit(self._state.document.scene, *values, **settings))

    def _choose_groups(self, chosen: int | str) -> None:
        if chosen == UNGROUPED:
            self._state.document.change(grouped=False, groups=None)
        else:
            self._edit(sampling.with_groups, chosen if isinstance(chosen, int) else None)


class GeneratorForm(QWidget):
    def __init__(self, state: WindowState) -> None:
        super().__init__()
        self._state = state
        self._size = ParameterControl(state, SIZE, lambda size: self._redraw(size=size))
        self._noise = ParameterControl(state, NOISE, lambda noise: self._redraw(noise=noise))
        self._columns = ParameterControl(state, NOISE_COLUMNS, lambda count: self._redraw(noise_columns=count))
        again = button("Draw again", "Replace the points with a draw from the next seed", self._next_seed)
        column(self, label("Generated points", "section"), self._size, self._noise, self._columns, again)

    def refresh(self) -> None:
        recipe = self._state.document.scene.recipe
        self.setVisible(recipe is not None)
        if recipe:
            self._size.show_value(recipe.size)
            self._noise.show_value(recipe.noise)
            self._columns.show_value(recipe.noise_columns)

    def _next_seed(self) -> None:
        if recipe := self._state.document.scene.recipe:
            self._redraw(seed=(recipe.seed + 1) % 2**32)

    def _redraw(self, **changes: Any) -> None:
        scene = self._state.document.scene
        if scene.recipe:
            self._state.document.edit(redrawn(scene, **changes))
