"""The column of settings. Its forms derive from the kernels' and machines' own fields."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QWidget

from svmviz.learning.kernels import KERNELS, Kernel
from svmviz.learning.parameters import Configurable, parameters_of
from svmviz.learning.scaling import SCALINGS
from svmviz.ui.controller import Controller
from svmviz.ui.data_controls import GeneratorForm, TableForm
from svmviz.ui.parameter_control import ParameterControl
from svmviz.ui.widgets import Chooser, column, label

LONGEST_NOTE = 600


class SettingsForm(QWidget):
    """A control for each field of whichever kernel, or machine, the scene has."""

    def __init__(self, controller: Controller, attribute: str) -> None:
        super().__init__()
        self._controller, self._attribute = controller, attribute
        self._layout = column(self)
        self._controls: dict[tuple[type, str], ParameterControl] = {}

    def show_settings(self, settings: Configurable) -> None:
        kind = type(settings)
        for name, parameter in parameters_of(kind).items():
            if (kind, name) not in self._controls:
                self._controls[kind, name] = ParameterControl(self._controller, parameter, partial(self._set, name))
                self._layout.addWidget(self._controls[kind, name])
            self._controls[kind, name].show_value(getattr(settings, name))
        for (owner, _), control in self._controls.items():
            control.setVisible(owner is kind)

    def _set(self, name: str, value: float) -> None:
        scene = self._controller.scene
        settings = getattr(scene, self._attribute)
        if name in parameters_of(type(settings)):
            self._controller.edit(replace(scene, **{self._attribute: replace(settings, **{name: value})}))


class Controls(QScrollArea):
    def __init__(self, controller: Controller) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Settings")
        self._controller = controller
        # Coming back to a kernel brings back its settings.
        self._last_used: dict[str, Kernel] = {}
        self._kernel = Chooser("Kernel", "How the machine measures the likeness of two points", self._choose_kernel)
        self._formula = label(style="formula", wrap=True)
        self._remark = label(style="muted")
        self._kernel_form = SettingsForm(controller, "kernel")
        self._machine_form = SettingsForm(controller, "machine")
        self._scaling = Chooser("Axis scaling", "Rescale each axis before training", self._setter("scaling"))
        self._generator = GeneratorForm(controller)
        self._table = TableForm(controller)
        self._note = label(style="muted", wrap=True)

        inside = QWidget()
        layout = column(
            inside,
            *(label("Kernel", "section"), self._kernel, self._formula, self._kernel_form, self._remark),
            *(label("Margin", "section"), self._machine_form),
            *(label("Axis scaling", "section"), self._scaling),
            *(self._table, self._generator, self._note),
        )
        layout.setContentsMargins(10, 0, 8, 8)
        layout.addStretch()
        self.setWidget(inside)
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        controller.scene_changed.connect(self._refresh)
        self._refresh()

    def _setter(self, attribute: str) -> Callable[[Any], None]:
        return lambda value: self._controller.change(**{attribute: value})

    def _choose_kernel(self, name: str) -> None:
        self._setter("kernel")(self._last_used.get(name) or KERNELS[name]())

    def _refresh(self) -> None:
        scene = self._controller.scene
        self._last_used[scene.kernel.name] = scene.kernel
        self._kernel.show_options({name: kind.title for name, kind in KERNELS.items()}, scene.kernel.name)
        self._formula.setText("k(x, z) = " + scene.kernel.formula().replace(" ", "\N{NO-BREAK SPACE}"))
        self._remark.setText(scene.kernel.remark())
        self._remark.setVisible(bool(scene.kernel.remark()))
        self._kernel_form.show_settings(scene.kernel)
        self._machine_form.show_settings(scene.machine)
        self._scaling.show_options(SCALINGS, scene.scaling)
        self._generator.refresh()
        self._table.refresh()
        self._note.setText(scene.note and "\n" + scene.note[:LONGEST_NOTE])
