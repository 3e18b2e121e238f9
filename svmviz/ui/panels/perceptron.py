"""The button that gives the perceptron its points in another order."""

from svmviz.figures.panels.perceptron import PerceptronPanel
from svmviz.learning.machines.perceptron import SEED
from svmviz.ui.panels.widget import PanelWidget
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.stock import button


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
