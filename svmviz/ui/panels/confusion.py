"""Who is taken for whom, and with many classes the way into each two-class problem."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF
from PySide6.QtGui import QColor, QMouseEvent, QPainter

from svmviz.analysis.scored import Scored
from svmviz.learning.arrays import Ints
from svmviz.learning.capabilities import Capability
from svmviz.report.scores import counted_points
from svmviz.report.words import class_name, counted, number
from svmviz.scene.scene import Scene
from svmviz.ui.charts.colours import tint
from svmviz.ui.charts.figure import Figure, FigureView
from svmviz.ui.charts.look import Look
from svmviz.ui.panels.class_grid import ClassGrid
from svmviz.ui.panels.problem_chooser import ProblemChooser
from svmviz.ui.panels.scoring import ScoringPanel
from svmviz.ui.state.window_state import WindowState

ROW_SHARE = 26
ROWS_GIVEN_ROOM = 10  # more than these share the same height


@dataclass(frozen=True, eq=False)
class ConfusionFigure:
    """True classes go down and predicted ones across. A cell is as deep in colour as its share of its row."""

    scene: Scene
    scored: Scored
    highlighted: Ints

    @property
    def names(self) -> list[str]:
        return list(map(class_name, self.scene.labelling.names(self.scored.classes) or []))

    def __str__(self) -> str:
        rows = zip(self.names, self.scored.confusion.tolist(), strict=True)
        return "\n".join(" | ".join(map(str, (name, *counts))) for name, counts in rows)

    def cell_at(self, position: QPointF, rect: QRectF, look: Look) -> tuple[int, int] | None:
        return ClassGrid(self.names).cell_at(position, rect, look)

    def about(self, row: int, column: int) -> str:
        count = counted(int(self.scored.confusion[row, column]), "point")
        return f"{count} of {self.names[row]} predicted as {self.names[column]}"

    def paint(self, painter: QPainter, rect: QRectF, look: Look) -> None:
        grid, counts = ClassGrid(self.names), self.scored.confusion
        box = grid.box(rect, look)
        inks, chosen = grid.inks(painter, box, look, len(str(counts.max()))), None
        for (row, column), count in np.ndenumerate(counts):
            cell = grid.cell(box, row, column)
            colour = look.accents[0] if row == column else look.alarm
            depth = 0.14 + 0.36 * count / counts[row].sum() if count else 0
            painter.fillRect(cell, QColor(tint(look.paper, colour, depth)) if count else QColor(look.chrome))
            inks[bool(count)].write(cell.center().x(), cell.center().y(), str(count), 0.5)
            if count and count == len(self.highlighted):
                chosen = cell if np.array_equal(self.highlighted, self.scored.points_in(row, column)) else chosen
        if chosen:
            grid.outline(painter, chosen, look)
        threshold = f", at f ≥ {number(self.scored.threshold, 12)}" if self.scored.threshold else ""
        grid.label(painter, rect, box, look, f"predicted, for {counted_points(self.scored)}{threshold}")


class CellView(FigureView):
    """A click on a cell selects the rows that it counts."""

    def __init__(self, state: WindowState) -> None:
        super().__init__("Cells of the confusion matrix")
        self._state = state

    def _cell(self, event: QMouseEvent) -> tuple[ConfusionFigure, tuple[int, int]] | None:
        figure = self.figure
        if not isinstance(figure, ConfusionFigure) or not self._state.document.shares_points(figure.scene):
            return None
        cell = figure.cell_at(event.position(), self.area, self.look)
        return (figure, cell) if cell else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        found = self._cell(event)
        self._state.messages.read_out(f"{found[0].about(*found[1])}: click to select" if found else "")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if found := self._cell(event):
            self._state.selection.select(found[0].scored.points_in(*found[1]))

    def leaveEvent(self, event: QEvent) -> None:
        self._state.messages.read_out("")


class ConfusionPanel(ScoringPanel):
    name = "confusion"
    title = "Confusion matrix"
    meaning = "For each true class, how many of its points are given each class. Click a cell to select them."
    height_share = 200
    needs = Capability.CLASSIFIES
    without_fit = "Once there is a fit, its mistakes are counted here by class."

    def __init__(self, state: WindowState) -> None:
        super().__init__(state, CellView(state))
        self.opened = ProblemChooser(state, "All classes together")
        self.add_row(self.opened)

    def share_for(self, scene: Scene) -> int:
        rows = min(len(scene.data.classes), ROWS_GIVEN_ROOM) if scene.has(Capability.EACH_CLASS) else 2
        return self.height_share + ROW_SHARE * max(rows - 3, 0)

    def refreshed(self) -> None:
        super().refreshed()
        self.opened.show_problems(self.result)
        rows = len(self.scored.classes) if self.scored else 0
        self.view.setMinimumHeight(40 + 13 * rows)

    def figure_of(self, scene: Scene, scored: Scored) -> Figure:
        shared = self.state.document.shares_points(scene)
        return ConfusionFigure(scene, scored, self.state.selection.selected[: None if shared else 0])
