"""Who is taken for whom, and with many classes the way into each two-class problem."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QMouseEvent, QPainter

from svmviz.analysis.scored import Scored
from svmviz.learning.arrays import Ints
from svmviz.learning.capabilities import Capability
from svmviz.report.scores import counted_points
from svmviz.report.words import counted, number
from svmviz.scene.scene import Scene
from svmviz.ui.charts.colours import tint
from svmviz.ui.charts.figure import Figure, FigureView
from svmviz.ui.charts.heat_map import cell_at
from svmviz.ui.charts.look import Look
from svmviz.ui.charts.text import Writer
from svmviz.ui.panels.scoring import ScoringPanel
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.stock import Chooser

ALL = "All classes together"
LARGEST_CELL = 130, 70


@dataclass(frozen=True, eq=False)
class ConfusionFigure:
    """True classes go down and predicted ones across. A cell is as deep in colour as its share of its row."""

    scene: Scene
    scored: Scored
    highlighted: Ints

    @property
    def names(self) -> list[str]:
        return self.scene.labelling.names(self.scored.classes) or []

    def __str__(self) -> str:
        rows = zip(self.names, self.scored.confusion.tolist(), strict=True)
        return "\n".join(" | ".join(map(str, (name, *counts))) for name, counts in rows)

    def _labels(self, rect: QRectF, look: Look) -> tuple[list[str], list[str]]:
        """Down and across. Where the columns are too narrow for the names, letters stand for them."""
        names, metrics = self.names, QFontMetricsF(look.font(11))
        widest = max(map(metrics.horizontalAdvance, names))
        if len(names) * (widest + 4) + widest + 30 * look.scale <= rect.width():
            return names, names
        letters = [chr(ord("A") + position) for position in range(len(names))]
        return [f"{letter}: {name}" for letter, name in zip(letters, names, strict=True)], letters

    def _box(self, rect: QRectF, look: Look) -> QRectF:
        metrics, count = QFontMetricsF(look.font(11)), len(self.names)
        names = min(max(map(metrics.horizontalAdvance, self._labels(rect, look)[0])), 0.3 * rect.width())
        room = rect.adjusted(names + 2 * metrics.height(), 2.3 * metrics.height(), -6, -4)
        width, height = (
            max(min(side, count * most * look.scale), count)
            for side, most in zip((room.width(), room.height()), LARGEST_CELL, strict=True)
        )
        return QRectF(room.center().x() - width / 2, room.center().y() - height / 2, width, height)

    def cell_at(self, position: QPointF, rect: QRectF, look: Look) -> tuple[int, int] | None:
        return cell_at(self._box(rect, look), len(self.names), len(self.names), position)

    def about(self, row: int, column: int) -> str:
        count = counted(int(self.scored.confusion[row, column]), "point")
        return f"{count} of {self.names[row]} called {self.names[column]}"

    def paint(self, painter: QPainter, rect: QRectF, look: Look) -> None:
        box, counts = self._box(rect, look), self.scored.confusion
        width, height = box.width() / len(counts), box.height() / len(counts)
        size = min(18, 0.85 * height / look.scale, 1.45 * width / look.scale / len(str(counts.max())))
        inks = Writer(painter, look.font(size), look.muted), Writer(painter, look.font(size), look.ink)
        chosen = None
        for (row, column), count in np.ndenumerate(counts):
            cell = QRectF(box.left() + column * width, box.top() + row * height, width - 1, height - 1)
            colour = look.accents[0] if row == column else look.alarm
            depth = 0.14 + 0.36 * count / counts[row].sum() if count else 0
            painter.fillRect(cell, QColor(tint(look.paper, colour, depth)) if count else QColor(look.chrome))
            inks[bool(count)].write(cell.center().x(), cell.center().y(), str(count), 0.5)
            if count and count == len(self.highlighted):
                chosen = cell if np.array_equal(self.highlighted, self.scored.points_in(row, column)) else chosen
        if chosen:
            painter.setPen(look.pen(look.highlight, 2))
            painter.setBrush(QColor(0, 0, 0, 0))
            painter.drawRect(chosen)
        self._label(painter, rect, box, look)

    def _label(self, painter: QPainter, rect: QRectF, box: QRectF, look: Look) -> None:
        count, titles = len(self.names), Writer(painter, look.font(11), look.muted)
        writer = Writer(painter, look.font(min(11, 0.9 * box.height() / count / look.scale)), look.ink)
        down, across = self._labels(rect, look)
        down = [writer.elided(name, 0.3 * rect.width()) for name in down]
        for position in range(count):
            share = (position + 0.5) / count
            writer.write(box.left() - 5, box.top() + share * box.height(), down[position], 1)
            writer.write(box.left() + share * box.width(), box.top() - 0.6 * titles.height, across[position], 0.5)
        threshold = f", at f ≥ {number(self.scored.threshold, 12)}" if self.scored.threshold else ""
        title = titles.elided(f"predicted, for {counted_points(self.scored)}{threshold}", rect.width())
        middle = min(box.center().x(), rect.right() - titles.width(title) / 2 - 2)
        titles.write(middle, box.top() - 1.65 * titles.height, title, 0.5)
        beside = box.left() - 5 - max(map(writer.width, down)) - 0.8 * titles.height
        titles.write_upwards(beside, box.center().y(), "true")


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
        meaning = "Open one two-class problem, with its boundary, α and Gram matrix"
        self.opened = Chooser("Two-class problem", meaning, lambda sides: state.document.change(opened=sides))
        self.opened.show_options({None: ALL}, None)
        self.add_row(self.opened)

    def refreshed(self) -> None:
        super().refreshed()
        options: dict[object, str] = {None: ALL}
        current = None
        if self.result and self.result.model:
            scene = self.result.scene
            options |= {member.sides: scene.sides_name(member.sides) for member in self.result.model.members}
            current = scene.opened if scene.opened in options else None
        self.opened.show_options(options, current)
        self.opened.setVisible(len(options) > 1)
        # Ten rows need more height than a share of the column gives.
        rows = len(self.scored.classes) if self.scored else 0
        self.view.setMinimumHeight(40 + 13 * rows)

    def figure_of(self, scene: Scene, scored: Scored) -> Figure:
        shared = self.state.document.shares_points(scene)
        return ConfusionFigure(scene, scored, self.state.selection.selected[: None if shared else 0])
