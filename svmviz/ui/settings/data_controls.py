"""The settings that say which points there are: the table's axes and class, or the generator's."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QFormLayout, QWidget

from svmviz.learning.model import Task
from svmviz.scene.generators import NOISE, SIZE, generate
from svmviz.scene.sampling import with_fresh_draws
from svmviz.scene.scene import Part
from svmviz.ui.settings.parameter_control import ParameterControl
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.stock import Chooser, button, column, label


class TableForm(QWidget):
    """Shown once there is something to choose: more than two columns, or classes with names."""

    def __init__(self, state: WindowState) -> None:
        super().__init__()
        self._state = state
        self._axes = (
            Chooser("Horizontal axis", "The column drawn across", partial(self._choose_axis, 0)),
            Chooser("Vertical axis", "The column drawn upwards", partial(self._choose_axis, 1)),
        )
        self._positive = Chooser(
            "Positive class", "The class that is +1", lambda at: state.document.change(positive=at)
        )
        self._lacking = label(style="muted", wrap=True)
        self._form = form = QFormLayout()
        form.setHorizontalSpacing(4)
        for name, chooser in zip(("x₁", "x₂", "+1"), (*self._axes, self._positive), strict=True):
            chooser.setMinimumWidth(60)
            form.addRow(name, chooser)
        layout = column(self, label("Data", "section"))
        layout.addLayout(form)
        layout.addWidget(self._lacking)

    def refresh(self) -> None:
        scene = self._state.document.scene
        self.setVisible(len(scene.data.columns) > 2 or scene.data.classes != ("-1", "+1"))
        for chooser, axis in zip(self._axes, scene.axes, strict=True):
            chooser.show_options(dict(enumerate(scene.data.columns)), axis)
        self._positive.show_options(dict(enumerate(scene.data.classes)), scene.positive)
        self._form.setRowVisible(self._positive, scene.task == Task.CLASSES)
        lacking = len(scene.data.labels) - len(scene.rows) - len(scene.test_rows)
        self._lacking.setText(f"Rows with no value on these axes: {lacking:,}")
        self._lacking.setVisible(lacking > 0)

    def _choose_axis(self, which: int, chosen: int) -> None:
        axes = list(self._state.document.scene.axes)
        if axes[1 - which] == chosen:
            axes[1 - which] = axes[which]
        axes[which] = chosen
        self._state.document.change(axes=tuple(axes), view=None)


class GeneratorForm(QWidget):
    def __init__(self, state: WindowState) -> None:
        super().__init__()
        self._state = state
        self._size = ParameterControl(state, SIZE, lambda size: self._redraw(size=size))
        self._noise = ParameterControl(state, NOISE, lambda noise: self._redraw(noise=noise))
        again = button("Draw again", "Replace the points with a draw from the next seed", self._next_seed)
        column(self, label("Generated points", "section"), self._size, self._noise, again)

    def refresh(self) -> None:
        recipe = self._state.document.scene.recipe
        self.setVisible(recipe is not None)
        if recipe:
            self._size.show_value(recipe.size)
            self._noise.show_value(recipe.noise)

    def _next_seed(self) -> None:
        if recipe := self._state.document.scene.recipe:
            self._redraw(seed=(recipe.seed + 1) % 2**32)

    def _redraw(self, **changes: Any) -> None:
        scene = self._state.document.scene
        if scene.recipe:
            recipe = replace(scene.recipe, **changes)
            drawn = replace(scene, recipe=recipe, data=generate(recipe))
            self._state.document.edit(with_fresh_draws(drawn) if (scene.data.parts == Part.TEST).any() else drawn)
