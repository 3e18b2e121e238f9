"""A form that derives from the fields of whichever kernel, or machine, the scene has."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from svmviz.learning.parameters import Configurable, parameters_of
from svmviz.ui.controller import Controller
from svmviz.ui.parameter_control import ParameterControl
from svmviz.ui.widgets import check_box, column


class SettingsForm(QWidget):
    def __init__(self, controller: Controller, attribute: str) -> None:
        super().__init__()
        self._controller, self._attribute = controller, attribute
        self._layout = column(self)
        self._controls: dict[tuple[type, str], ParameterControl | QCheckBox] = {}

    def show_settings(self, settings: Configurable, quiet_ones: bool = False) -> None:
        """A quiet setting is shown on request, or when it is in use."""
        kind, wanted = type(settings), set()
        for name, parameter in parameters_of(kind).items():
            if (kind, name) not in self._controls:
                self._controls[kind, name] = (
                    check_box(parameter.label, parameter.meaning, partial(self._flip, name))
                    if parameter.switch
                    else ParameterControl(self._controller, parameter, partial(self._set, name))
                )
                self._layout.addWidget(self._controls[kind, name])
            control, value = self._controls[kind, name], getattr(settings, name)
            if isinstance(control, QCheckBox):
                control.setChecked(value)
            else:
                control.show_value(value)
            if quiet_ones or not parameter.quiet or value != getattr(kind, name):
                wanted.add(control)
        for control in self._controls.values():
            control.setVisible(control in wanted)

    def _flip(self, name: str) -> None:
        self._set(name, not getattr(getattr(self._controller.scene, self._attribute), name, False))

    def _set(self, name: str, value: float) -> None:
        settings = getattr(self._controller.scene, self._attribute)
        if name in parameters_of(type(settings)):
            self._controller.change(**{self._attribute: replace(settings, **{name: value})})
