"""The structured SVM's table of costs, to edit."""

from dataclasses import dataclass
from itertools import permutations

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from svmviz.figures.charts.figure import Figure
from svmviz.figures.charts.images import tint
from svmviz.figures.charts.style import Style
from svmviz.figures.options import option
from svmviz.figures.panels.class_grid import ClassGrid
from svmviz.figures.panels.panel import Panel, ViewState
from svmviz.learning.arrays import Floats
from svmviz.learning.capabilities import Capability
from svmviz.learning.machines.structured import MAX_STRUCTURED_CLASSES
from svmviz.report.words import class_name, number
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene

Mistake = tuple[str, str]  # the true and the predicted class
NEEDS = Capability.OUTPUTS | Capability.EACH_CLASS


def _labels(scene: Scene) -> list[int]:
    """Of the classes that have points."""
    return list(map(int, np.unique(scene.labels)[:MAX_STRUCTURED_CLASSES]))


def _classes(scene: Scene) -> list[str]:
    return [scene.data.classes[label] for label in _labels(scene)]


def _mistakes(scene: Scene) -> dict[Mistake, str]:
    pairs = permutations(_classes(scene) if scene.has(NEEDS) else [], 2)
    return {(true, said): f"{class_name(true)} taken for {class_name(said)}" for true, said in pairs}


def costs_of(scene: Scene) -> Floats:
    return scene.machine.cost_table(len(scene.data.classes))


@dataclass(frozen=True, eq=False)
class CostFigure:
    scene: Scene
    chosen: Mistake | None

    @property
    def grid(self) -> ClassGrid:
        return ClassGrid(list(map(class_name, _classes(self.scene))))

    def cell_at(self, position: QPointF, rect: QRectF, style: Style) -> Mistake | None:
        cell, classes = self.grid.cell_at(position, rect, style), _classes(self.scene)
        return (classes[cell[0]], classes[cell[1]]) if cell and cell[0] != cell[1] else None

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        labels, grid = _labels(self.scene), self.grid
        costs, box = costs_of(self.scene)[np.ix_(labels, labels)], grid.box(rect, style)
        inks = grid.inks(painter, box, style, max(len(number(cost)) for cost in costs.ravel()))
        for (row, column), cost in np.ndenumerate(costs):
            cell, depth = grid.cell(box, row, column), 0.1 + 0.4 * cost / max(costs.max(), 4)
            painter.fillRect(cell, QColor(tint(style.paper, style.alarm, depth)) if cost else QColor(style.chrome))
            inks[row != column].write(cell.center().x(), cell.center().y(), number(cost), 0.5)
        if self.chosen and not style.printed:
            grid.outline(painter, grid.cell(box, *map(_classes(self.scene).index, self.chosen)), style)
        grid.label(painter, rect, box, style, "cost Δ of predicting")


@dataclass(frozen=True)
class CostsPanel(Panel[None]):
    name = "costs"
    title = "Costs"
    meaning = "What each mistake costs. Click one and raise it: the class that was wrongly predicted gives up ground."
    height_share = 300
    view_name = "Table of costs"
    needs = NEEDS
    gives_answer_away = False
    follows = ("scene",)

    mistake: Mistake | None = option(
        None, "Mistake", "The mistake whose cost the slider sets", choices=_mistakes, redraws=True, place="below"
    )

    def further_objection(self, scene: Scene) -> str:
        return "" if len(_labels(scene)) > 1 else "Once there are points of two classes, each mistake has a cost here."

    def figure(self, result: Result, value: None, view: ViewState) -> Figure:
        return CostFigure(result.scene, self.mistake)
