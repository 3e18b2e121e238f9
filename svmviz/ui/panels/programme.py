"""Copying the programme as a script."""

from PySide6.QtGui import QGuiApplication

from svmviz.figures.panels.programme import ProgrammePanel
from svmviz.io.writing.script import as_cvxopt_script
from svmviz.scene.scene import InputError
from svmviz.ui.panels.widget import PanelWidget
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.stock import button, label


class ProgrammeWidget(PanelWidget[ProgrammePanel]):
    def __init__(self, state: WindowState, kind: type[ProgrammePanel]) -> None:
        super().__init__(state, kind)
        self._hint = label(style="muted")
        self._hint.setMinimumWidth(1)
        meaning = "Copy a Python script that builds these arrays from the points, solves, and recovers the bias"
        self._copy = button("Copy as cvxopt script", meaning, self._copy_script)
        self.add_row(self._hint, self._copy)

    def refreshed(self) -> None:
        self._copy.setEnabled(self.result is not None and self.result.model is not None)
        self._hint.setText("Select two points." if self.panel.mode == "pair" else "Point at a cell.")

    def _copy_script(self) -> None:
        try:
            if self.result is None or self.behind or not self.state.fitter.up_to_date:
                raise InputError("the fit is not finished")
            QGuiApplication.clipboard().setText(as_cvxopt_script(self.result.scene, self.result.model))
        except InputError as error:
            self.state.messages.notify(f"Not copied: {error}")
        else:
            self.state.messages.notify("Copied the script. It needs numpy and cvxopt.")
