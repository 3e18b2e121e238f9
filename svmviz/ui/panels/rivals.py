"""The menu of rivals."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from svmviz.figures.panels.rivals import KINDS, RivalsPanel
from svmviz.ui.panels.widget import PanelWidget
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.stock import button


class RivalsWidget(PanelWidget[RivalsPanel]):
    def __init__(self, state: WindowState, kind: type[RivalsPanel]) -> None:
        super().__init__(state, kind)
        self.menu = QMenu(self)
        self.checks = {rival: QAction(rival.title, self.menu, checkable=True) for rival in KINDS}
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
