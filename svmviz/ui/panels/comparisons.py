"""The controls of the tables that compare the fit with others."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from svmviz.figures.panels.comparisons import RIVAL_KINDS, KernelTablePanel, PerceptronPanel, RivalsPanel
from svmviz.learning.machines.perceptron import SEED
from svmviz.report.words import settings_text
from svmviz.ui.panels.widget import PanelWidget
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.stock import button


class KernelTableWidget(PanelWidget[KernelTablePanel]):
    def hovered(self, cell: int | None) -> None:
        viewport = self.view.viewport()
        viewport.setCursor(Qt.CursorShape.ArrowCursor if cell is None else Qt.CursorShape.PointingHandCursor)
        viewport.setToolTip("" if cell is None else settings_text(list(self.value)[cell]))

    def clicked(self, cell: int) -> None:
        kernel = list(self.value)[cell]
        if kernel != self.state.document.scene.kernel:
            self.state.document.change(kernel=kernel)


class PerceptronWidget(PanelWidget[PerceptronPanel]):
    def __init__(self, state: WindowState, kind: type[PerceptronPanel]) -> None:
        super().__init__(state, kind)
        self.reshuffle = button("Reshuffle", "Visit the points in another seeded order", self._reshuffle)
        self.add_row(self.controls["on_plot"], self.reshuffle)

    def _reshuffle(self) -> None:
        document = self.state.document
        document.change(order_seed=document.scene.order_seed % int(SEED.limits[1]) + 1)

    def refreshed(self) -> None:
        for control in (self.controls["on_plot"], self.reshuffle):
            control.setVisible(self.result is not None and self.value.model is not None)


class RivalsWidget(PanelWidget[RivalsPanel]):
    def __init__(self, state: WindowState, kind: type[RivalsPanel]) -> None:
        super().__init__(state, kind)
        self.menu = QMenu(self)
        self.checks = {rival: QAction(rival.title, self.menu, checkable=True) for rival in RIVAL_KINDS}
        self.menu.addActions(list(self.checks.values()))
        self.menu.triggered.connect(self._tick)
        chooser = button("Choose rivals", "Choose the classifiers for the table and the plot", lambda: None)
        chooser.setMenu(self.menu)
        self.header.addWidget(chooser)

    def _tick(self) -> None:
        self.change(ticked=tuple(rival.name for rival, check in self.checks.items() if check.isChecked()))

    def refreshed(self) -> None:
        for rival, check in self.checks.items():
            check.setChecked(rival.name in self.panel.ticked)
            check.setEnabled(rival.suits(self.state.document.scene))
