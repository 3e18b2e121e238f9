"""The structured SVM's table of costs, to edit."""

from dataclasses import dataclass
from itertools import permutations

import numpy as np
from PySide6.QtCore import QEvent, QRectF, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter

from svmviz.figures.charts.colours import tint
from svmviz.figures.charts.figure import Figure
from svmviz.figures.charts.style import Style
from svmviz.learning.arrays import Floats
from svmviz.learning.capabilities import Capability
from svmviz.learning.machines.structured import COST, MAX_STRUCTURED_CLASSES
from svmviz.report.words import class_name, number
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene
from svmviz.ui.panels.class_grid import ClassGrid
from svmviz.ui.panels.panel import Panel
from svmviz.ui.settings.parameter_control import ParameterControl
from svmviz.ui.state.knobs import Knob, Knobs, among
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.figure_view import FigureView
from svmviz.ui.widgets.stock import Chooser

Mistake = tuple[int, int]  # the true and the predicted label


def _labels(scene: Scene) -> list[int]:
    """Of the classes that have points."""
    return list(map(int, np.unique(scene.labels)[:MAX_STRUCTURED_CLASSES]))


def _costs(scene: Scene) -> Floats:
    return scene.machine.cost_table(len(scene.data.classes))


@dataclass(frozen=True, eq=False)
class CostFigure:
    scene: Scene
    chosen: Mistake | None

    @property
    def grid(self) -> ClassGrid:
        return ClassGrid([class_name(self.scene.data.classes[label]) for label in _labels(self.scene)])

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        labels, grid = _labels(self.scene), self.grid
        costs, box = _costs(self.scene)[np.ix_(labels, labels)], grid.box(rect, style)
        inks = grid.inks(painter, box, style, max(len(number(cost)) for cost in costs.ravel()))
        for (row, column), cost in np.ndenumerate(costs):
            cell, depth = grid.cell(box, row, column), 0.1 + 0.4 * cost / max(costs.max(), 4)
            painter.fillRect(cell, QColor(tint(style.paper, style.alarm, depth)) if cost else QColor(style.chrome))
            inks[row != column].write(cell.center().x(), cell.center().y(), number(cost), 0.5)
        if self.chosen and not style.printed and set(self.chosen) <= set(labels):
            grid.outline(painter, grid.cell(box, *map(labels.index, self.chosen)), style)
        grid.label(painter, rect, box, style, "cost Δ of predicting")


class CostView(FigureView):
    chose = Signal(int, int)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        figure = self.figure
        if isinstance(figure, CostFigure) and (
            cell := figure.grid.cell_at(event.position(), self.area, self.figure_style)
        ):
            self.chose.emit(*(_labels(figure.scene)[at] for at in cell))


class CostsPanel(Panel):
    name = "costs"
    title = "Costs"
    meaning = "What each mistake costs. Click one and raise it: the class that was wrongly predicted gives up ground."
    height_share = 300
    needs = Capability.OUTPUTS | Capability.EACH_CLASS
    gives_answer_away = False

    def __init__(self, state: WindowState) -> None:
        view = CostView("Table of costs")
        super().__init__(state, view)
        self._chosen: Mistake | None = None
        self.mistake = Chooser("Mistake", "The mistake whose cost the slider sets", lambda pair: self._choose(*pair))
        self.cost = ParameterControl(state, COST, self._set_cost)
        self.add_row(self.mistake)
        self.add_row(self.cost)
        view.chose.connect(self._choose)
        state.document.changed.connect(self.refreshed)

    def knobs(self) -> Knobs:
        scene = self.state.document.scene
        pairs = list(permutations(_labels(scene) if scene.has(self.needs) else [], 2))
        names = [[scene.data.classes[label] for label in pair] for pair in pairs]

        def write(mistake: list[str] | None) -> None:
            self._chosen = pairs[names.index(mistake)] if mistake else None

        def read() -> list[str] | None:
            return names[pairs.index(self._chosen)] if self._chosen in pairs[1:] else None

        return {"mistake": Knob(None, read, write, among(names))}

    def further_objection(self, scene: Scene) -> str:
        return "" if len(_labels(scene)) > 1 else "Once there are points of two classes, each mistake has a cost here."

    def _choose(self, true: int, predicted: int) -> None:
        if true != predicted:
            self._chosen = true, predicted
            self.refreshed()
            self.redraw()

    def _set_cost(self, cost: float) -> None:
        machine = self.state.document.scene.machine
        if self._chosen:
            self.state.document.change(machine=machine.with_cost(*self._chosen, cost))

    def refreshed(self) -> None:
        """The controls follow the document, which the fit may be behind."""
        scene = self.state.document.scene
        if not self.isVisible() or self.objection(scene):
            return
        names, labels = list(map(class_name, scene.data.classes)), _labels(scene)
        mistakes = {(true, said): f"{names[true]} taken for {names[said]}" for true, said in permutations(labels, 2)}
        self._chosen = self._chosen if self._chosen in mistakes else next(iter(mistakes))
        self.mistake.show_options(mistakes, self._chosen)
        self.cost.show_value(float(_costs(scene)[self._chosen]))
        self.view.setMinimumHeight(40 + 13 * len(labels))

    def showEvent(self, event: QEvent) -> None:
        super().showEvent(event)
        self.refreshed()

    def figure(self, result: Result) -> Figure:
        return CostFigure(result.scene, self._chosen)
