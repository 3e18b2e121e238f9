"""Who is taken for whom, and with many classes the way into each two-class problem."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from svmviz.analysis.scored import Scored
from svmviz.figures.charts.figure import Figure
from svmviz.figures.charts.images import tint
from svmviz.figures.charts.style import Style
from svmviz.figures.charts.text import Writer
from svmviz.figures.panels.class_grid import ClassGrid
from svmviz.figures.panels.scoring import Scores, ScoringPanel, at_threshold, unscored
from svmviz.figures.panels.view_state import ViewState
from svmviz.learning.arrays import Ints
from svmviz.learning.capabilities import Capability
from svmviz.report.scores import counted_points
from svmviz.report.words import class_name, counted, number
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene

ROW_SHARE = 26
ROWS_GIVEN_ROOM = 10  # more than these share the same height
NOTE_HEIGHT = 18
_NOTE = "Most mistaken: {}"


@dataclass(frozen=True, eq=False)
class ConfusionFigure:
    """True classes go down and predicted ones across. A cell is as deep in colour as its share of its row."""

    scene: Scene
    scored: Scored
    highlighted: Ints

    @cached_property
    def names(self) -> list[str]:
        return list(map(class_name, self.scene.labelling.names(self.scored.classes) or []))

    def __str__(self) -> str:
        rows = zip(self.names, self.scored.confusion.tolist(), strict=True)
        return "\n".join(" | ".join(map(str, (name, *counts))) for name, counts in rows)

    def cell_at(self, position: QPointF, rect: QRectF, style: Style) -> tuple[int, int] | None:
        return ClassGrid(self.names).cell_at(position, self._above_note(rect, style), style)

    @cached_property
    def commonest_mistakes(self) -> list[str]:
        """In words, where the cells are too many to read."""
        if len(self.names) <= ROWS_GIVEN_ROOM:
            return []
        counts = self.scored.confusion * ~np.eye(len(self.names), dtype=bool)
        cells = zip(*np.unravel_index(np.argsort(-counts, axis=None, kind="stable")[:5], counts.shape), strict=True)
        names = self.names
        return [
            f"{names[row]} as {names[column]} ({counts[row, column]:,})" for row, column in cells if counts[row, column]
        ]

    def _above_note(self, rect: QRectF, style: Style) -> QRectF:
        return rect.adjusted(0, 0, 0, -NOTE_HEIGHT * style.scale * bool(self.commonest_mistakes))

    def about(self, row: int, column: int) -> str:
        count = counted(int(self.scored.confusion[row, column]), "point")
        return f"{count} of {self.names[row]} predicted as {self.names[column]}"

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        grid, counts = ClassGrid(self.names), self.scored.confusion
        if mistakes := self.commonest_mistakes:
            note = Writer(painter, style.font(11), style.ink)
            rect = self._above_note(rect, style)
            while len(mistakes) > 1 and note.width(_NOTE.format(",  ".join(mistakes))) > rect.width() - 12:
                mistakes = mistakes[:-1]
            text = note.elided(_NOTE.format(",  ".join(mistakes)), rect.width() - 12)
            note.write(rect.center().x(), rect.bottom() + NOTE_HEIGHT * style.scale / 2, text, 0.5)
        box = grid.box(rect, style)
        numbered = grid.has_room(box, style, len(str(counts.max())))
        inks = grid.inks(painter, box, style, len(str(counts.max())))
        if not numbered:
            painter.fillRect(box, QColor(style.chrome))
        # Without their numbers, the cells need all the depth of colour that there is.
        faintest, deepest = (0.14, 0.5) if numbered else (0.3, 1.0)
        chosen = None
        for row, column in np.argwhere((counts > 0) | numbered).tolist():
            cell, count = grid.cell(box, row, column), counts[row, column]
            colour = style.accents[0] if row == column else style.alarm
            depth = faintest + (deepest - faintest) * count / counts[row].sum() if count else 0
            painter.fillRect(cell, QColor(tint(style.paper, colour, depth)) if count else QColor(style.chrome))
            if numbered:
                inks[bool(count)].write(cell.center().x(), cell.center().y(), str(count), 0.5)
            if count and count == len(self.highlighted):
                chosen = cell if np.array_equal(self.highlighted, self.scored.points_in(row, column)) else chosen
        if chosen:
            grid.outline(painter, chosen, style)
        threshold = f", at f ≥ {number(self.scored.threshold, 12)}" if self.scored.threshold else ""
        grid.label(painter, rect, box, style, f"predicted, for {counted_points(self.scored)}{threshold}")


@dataclass(frozen=True)
class ConfusionPanel(ScoringPanel):
    name = "confusion"
    title = "Confusion matrix"
    meaning = "For each true class, how many of its points are given each class. Click a cell to select them."
    height_share = 200
    needs = Capability.CLASSIFIES
    view_name = "Cells of the confusion matrix"

    def share_for(self, scene: Scene) -> int:
        rows = min(len(scene.data.classes), ROWS_GIVEN_ROOM) if scene.has(Capability.EACH_CLASS) else 2
        return self.height_share + ROW_SHARE * max(rows - 3, 0)

    def figure(self, result: Result, value: Scores, view: ViewState) -> Figure:
        if value is None:
            return unscored(result, "Once there is a fit, its mistakes are counted here by class.")
        scene = result.scene
        selected = view.selected[: None if view.highlights and view.shares_points(scene) else 0]
        return ConfusionFigure(scene, at_threshold(value, scene, view), selected)
