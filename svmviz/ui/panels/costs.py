"""The slider that sets the cost of the chosen mistake."""

from svmviz.figures.panels.costs import CostFigure, CostsPanel, Mistake, costs_of
from svmviz.learning.machines.structured import COST
from svmviz.ui.panels.widget import PanelWidget
from svmviz.ui.settings.parameter_control import ParameterControl
from svmviz.ui.state.window_state import WindowState


class CostsWidget(PanelWidget[CostsPanel]):
    def __init__(self, state: WindowState, kind: type[CostsPanel]) -> None:
        super().__init__(state, kind)
        self.cost = ParameterControl(state, COST, self._set_cost)
        self.add_row(self.cost)

    @property
    def _labels(self) -> tuple[int, int] | None:
        """Of the true and the predicted class in the document, which the fit may be behind."""
        scene = self.state.document.scene
        mistake = self.panel.suited_to(scene).mistake
        return mistake and (scene.data.classes.index(mistake[0]), scene.data.classes.index(mistake[1]))

    def clicked(self, cell: Mistake) -> None:
        self.change(mistake=cell)

    def _set_cost(self, cost: float) -> None:
        if labels := self._labels:
            self.state.document.change(machine=self.state.document.scene.machine.with_cost(*labels, cost))

    def refreshed(self) -> None:
        if labels := self._labels:
            self.cost.show_value(float(costs_of(self.state.document.scene)[labels]))
        if isinstance(figure := self.figure(), CostFigure):
            self.view.setMinimumHeight(40 + 13 * len(figure.grid.names))
