"""Every labelling of a few points as a thumbnail, and whether the kernel can separate it."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from svmviz.analysis.shattering import MAX_POINTS, Labelling, Shattering, shattering_of
from svmviz.analysis.surface import level_lines
from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.charts.frame import NO_POINTS, Frame
from svmviz.figures.charts.images import draw_image, tint
from svmviz.figures.charts.lines import draw_line, on_screen
from svmviz.figures.charts.markers import side_marker
from svmviz.figures.charts.style import Style
from svmviz.figures.charts.text import Writer
from svmviz.figures.options import between, option
from svmviz.figures.panels.panel import Computed, Panel, ViewState, needs_mercer
from svmviz.learning.arrays import Ints
from svmviz.learning.capabilities import Capability
from svmviz.learning.kernels import Kernel
from svmviz.report.sentences import shattering_limit, shattering_verdict
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene
from svmviz.scene.view import View

SMALLEST, LARGEST = 56, 150
LINE_HEIGHT = 17
HEADING = 2 * LINE_HEIGHT + 6  # with room for the second line, so that the slider moves no thumbnail
TINT = 0.2


@dataclass(frozen=True)
class LabellingGrid:
    box: QRectF
    columns: int
    side: float

    @staticmethod
    def of(count: int, rect: QRectF, style: Style, scrolls: bool = True) -> "LabellingGrid":
        """The largest thumbnails that all fit. One that `scrolls` never makes them too small to read."""
        box = rect.adjusted(4, HEADING * style.scale, -4, -2)
        sides = {
            columns: min(box.width() / columns, box.height() / math.ceil(count / columns), LARGEST * style.scale)
            for columns in (count >> shift for shift in range(count.bit_length()))
        }
        columns = max(sides, key=sides.__getitem__)
        if scrolls and sides[columns] < SMALLEST * style.scale:
            columns = min(max(int(box.width() / (SMALLEST * style.scale)), 1), count)
            return LabellingGrid(box, columns, min(box.width() / columns, 1.2 * SMALLEST * style.scale))
        return LabellingGrid(box, columns, sides[columns])

    def hidden_rows(self, count: int) -> int:
        return max(math.ceil(count / self.columns) - max(int(self.box.height() / self.side + 1e-6), 1), 0)

    def cell(self, position: int, first_row: int) -> QRectF:
        row, column = divmod(position, self.columns)
        left = self.box.center().x() + (column - self.columns / 2) * self.side
        cell = QRectF(left, self.box.top() + (row - first_row) * self.side, self.side, self.side)
        return cell.adjusted(2, 2, -2, -2)


@dataclass(frozen=True)
class ShatteringFigure:
    shattering: Shattering
    current: int | None  # the labelling that the points have now
    first_row: int = 0
    least_width: float = 0.0

    def __str__(self) -> str:
        return shattering_verdict(self.shattering, self.least_width)

    def cells(self, rect: QRectF, style: Style, scrolls: bool = True) -> dict[int, QRectF]:
        """The thumbnails in sight."""
        count = len(self.shattering.labellings)
        grid, first_row = LabellingGrid.of(count, rect, style, scrolls), self.first_row if scrolls else 0
        cells = {position: grid.cell(position, first_row) for position in range(first_row * grid.columns, count)}
        return {position: cell for position, cell in cells.items() if cell.top() < rect.bottom()}

    def cell_at(self, position: QPointF, rect: QRectF, style: Style) -> Labelling | None:
        under = (at for at, cell in self.cells(rect, style).items() if cell.contains(position))
        return next((self.shattering.labellings[at] for at in under), None)

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        limit = shattering_limit(self.shattering, self.least_width) if self.least_width else ""
        for row, (text, colour) in enumerate(((str(self), style.ink), (limit, style.muted))):
            writer, y = Writer(painter, style.font(12), colour), rect.top() + (row + 0.7) * LINE_HEIGHT * style.scale
            writer.write(rect.center().x(), y, writer.elided(text, rect.width()), 0.5)
        # An export cannot scroll, so it holds them all.
        for position, cell in self.cells(rect, style, on_screen(painter)).items():
            self._paint_thumbnail(painter, cell, style, self.shattering.labellings[position])
            painter.setPen(style.pen(style.highlight, 2.5) if position == self.current else style.pen(style.rule))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(cell)

    def _paint_thumbnail(self, painter: QPainter, cell: QRectF, style: Style, labelling: Labelling) -> None:
        grid = self.shattering.grid
        frame = Frame(cell, View(grid.left, grid.right, grid.bottom, grid.top))
        dropped = labelling.too_narrow(self.least_width)
        if labelling.positive is not None and not dropped:
            tints = [np.uint32(tint(style.paper, colour, TINT)) for colour in style.sides]
            draw_image(painter, cell, np.where(labelling.positive[::-1], tints[1], tints[0]), smooth=True)
        elif labelling.separable is False or dropped:
            inner = cell.adjusted(3, 3, -3, -3)
            painter.setPen(style.pen(style.alarm, 1.2))
            painter.drawLines(
                [QLineF(inner.topLeft(), inner.bottomRight()), QLineF(inner.bottomLeft(), inner.topRight())]
            )
        else:
            mark = "✓" if labelling.separable else "?"
            Writer(painter, style.font(12), style.muted).write(cell.left() + 3, cell.top() + 9 * style.scale, mark)
        colour = style.muted if dropped else style.ink
        for line in labelling.boundary:
            draw_line(painter, style.pen(colour, 1.2), frame.to_pixels(line))
        if self.least_width and labelling.distances is not None:
            for edge in level_lines(grid, labelling.distances, (-self.least_width / 2, self.least_width / 2)):
                for line in edge:
                    draw_line(painter, style.pen(colour, 1, (4, 3)), frame.to_pixels(line))
        pixels, radius = frame.to_pixels(self.shattering.points), min(cell.width() / 15, 5 * style.scale)
        for positive in (True, False):
            side_marker(style, positive, radius).draw(painter, pixels[(labelling.signs > 0) == positive])


@dataclass(frozen=True, eq=False)
class Tried:
    kernel: Kernel
    indices: Ints
    shattering: Shattering

    def serves(self, scene: Scene, indices: Ints) -> bool:
        """The labels, C and the other points make no difference."""
        same_points = np.array_equal(scene.sample.scaled[indices], self.shattering.points)
        return same_points and np.array_equal(indices, self.indices) and scene.kernel == self.kernel

    @property
    def widest(self) -> float:
        """No margin between two classes is wider than the sphere that holds them."""
        return 2 * self.shattering.radius if self.shattering.radius > 0 else 0.0


def points_to_try(scene: Scene, selected: Ints) -> Ints:
    """A single point is selected whenever it is dragged, so that counts as no choice."""
    selected = np.sort(selected[selected < len(scene.rows)])
    chosen = selected if len(selected) > 1 else np.arange(len(scene.rows))
    return chosen if len(chosen) <= MAX_POINTS else NO_POINTS


@dataclass(frozen=True)
class ShatteringPanel(Panel[Tried | None]):
    name = "shattering"
    title = "Shattering"
    meaning = "A kernel shatters points if it separates every labelling. The most it can shatter is its VC dimension."
    height_share = 340
    follows_sub_problem = False  # a labelling is loaded into the whole scene
    needs = Capability.TWO_SIDES
    follows = ("selection",)

    least_width: float = option(0.0, accepts=between(0), redraws=True)
    scrolled: float = option(0, accepts=between(0, 1), redraws=True)

    def further_objection(self, scene: Scene) -> str:
        in_a_plane = len(scene.input_names) == 2 and scene.has_coordinates
        return needs_mercer(scene) if in_a_plane else "This panel is for a model of two inputs."

    def reads(self, view: ViewState) -> object:
        return points_to_try(view.scene, view.selected).tolist()

    def compute(self, result: Result, view: ViewState, earlier: Computed[Tried | None] | None) -> Tried | None:
        scene, indices = result.scene, points_to_try(result.scene, view.selected)
        if not len(indices):
            return None
        if earlier and earlier.value and earlier.value.serves(scene, indices):
            return earlier.value
        return Tried(scene.kernel, indices, shattering_of(scene.sample.scaled[indices], scene.kernel))

    def figure(self, result: Result, value: Tried | None, view: ViewState) -> Figure:
        if value is None:
            return Placeholder(
                f"Select 2 to {MAX_POINTS} points on the plot, by dragging a band around them or Shift-clicking. "
                "Every labelling of them is then tried here."
            )
        current = int((result.scene.signs[value.indices] > 0) @ 2 ** np.arange(len(value.indices)))
        return ShatteringFigure(value.shattering, current, least_width=self.least_width if value.widest else 0.0)
