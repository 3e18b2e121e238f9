"""A form that derives from the fields of whichever kernel, or machine, the scene has."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from svmviz.learning.parameters import Configurable, parameters_of
from svmviz.ui.settings.parameter_control import ParameterControl
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.stock import check_box, column


class SettingsForm(QWidget):
    def __init__(self, state: WindowState, attribute: str, quiet: bool = False) -> None:
        """It holds either the quiet settings or the others."""
        super().__init__()
        self._state, self._attribute, self._quiet = state, attribute, quiet
        self._layout = column(self)
        self._controls: dict[tuple[type, str], ParameterControl | QCheckBox] = {}

    def show_settings(self, settings: Configurable, asked: bool = False) -> None:
        """A quiet setting is shown on request, or when it is in use."""
        kind, wanted = type(settings), set()
        for name, parameter in settings.parameters().items():
            if parameter.quiet != self._quiet:
                continue
            if (kind, name) not in self._controls:
                self._controls[kind, name] = (
                    check_box(parameter.label, parameter.meaning, partial(self._flip, name))
                    if parameter.switch
                    else ParameterControl(self._state, parameter, partial(self._set, name))
                )
                self._layout.addWidget(self._controls[kind, name])
            control, value = self._controls[kind, name], getattr(settings, name)
            if isinstance(control, QCheckBox):
                control.setChecked(value)
            else:
                control.show_value(value)
            if asked or not parameter.quiet or value != getattr(kind, name):
                wanted.add(control)
        for control in self._controls.values():
            control.setVisible(control in wanted)
        self.setVisible(bool(wanted))

    def _flip(self, name: str) -> None:
        self._set(name, not getattr(getattr(self._state.document.scene, self._attribute), name, False))

    def _set(self, name: str, value: float) -> None:
        settings = getattr(self._state.document.scene, self._attribute)
        if name in parameters_of(type(settings)):
            self._state.document.change(**{self._attribute: replace(settings, **{name: value})})
