"""W over two α's, with the box, the equality's line and SMO's step."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from svmviz.analysis.pair_plane import PairMove, PairPlane
from svmviz.analysis.surface import Grid, level_lines
from svmviz.figures.charts.axes import Axes, Axis
from svmviz.figures.charts.frame import Frame
from svmviz.figures.charts.images import coloured, draw_image, gradient
from svmviz.figures.charts.legend import Entry, Key, Legend
from svmviz.figures.charts.lines import draw_line, polygon
from svmviz.figures.charts.markers import Marker
from svmviz.figures.charts.style import Style, faded
from svmviz.figures.charts.text import Writer
from svmviz.figures.panels.panel import MISS, Hit
from svmviz.learning.arrays import Floats
from svmviz.report.words import number, vector
from svmviz.scene.scene import Scene
from svmviz.scene.view import View

NODES, CONTOURS = 60, 9
BORDER = 0.12  # shown round the box, as a share of it
LEGEND_WIDTH, SENTENCE_HEIGHT = 150, 34
SENTENCES = {
    PairMove.TO_PEAK: "SMO steps to the top of W on the line.",
    PairMove.TO_EDGE: "SMO climbs the line until the box stops it.",
    PairMove.CONVEX: "W is not concave here, so SMO goes to the higher end.",
    PairMove.ENDLESS: "W rises along the line without end: it has no maximum.",
    PairMove.NONE: "Nowhere allowed on the line is higher, so SMO stays.",
    PairMove.CORNERED: "The line meets only a corner, so this pair cannot move.",
    PairMove.INFEASIBLE: "These α's break a constraint, so SMO has no step here.",
}


@dataclass(frozen=True, eq=False)
class PairFigure:
    scene: Scene
    plane: PairPlane
    held_at: str  # where the other α's come from

    @cached_property
    def _names(self) -> list[str]:
        """With the points' numbers as subscripts."""
        lowered = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
        return [f"α{self.scene.numbers[point]}".translate(lowered) for point in self.plane.pair]

    @cached_property
    def _axes(self) -> Axes:
        lowest, highest = min(float(self.plane.start.min()), 0.0), self.plane.extent
        low, high = lowest - BORDER * (highest - lowest), highest + BORDER * (highest - lowest)
        across, up = (Axis(name, gap=35) for name in self._names)
        return Axes(View(low, high, low, high), across, up, margins=(-8, 0, 0, 0))

    def _frame(self, rect: QRectF, style: Style) -> Frame:
        """A square, so that the line is at 45°."""
        room = self._axes.box(rect.adjusted(0, SENTENCE_HEIGHT * style.scale, -LEGEND_WIDTH * style.scale, 0), style)
        side = min(room.width(), room.height())
        square = QRectF(0, 0, side, side)
        square.moveCenter(room.center())
        return Frame(square, self._axes.view)

    def hit(self, position: QPointF, rect: QRectF, style: Style) -> Hit:
        frame = self._frame(rect, style)
        if not frame.rect.contains(position):
            return MISS
        place = frame.to_data(position)
        dual = number(float(self.plane.dual_at(place)), 6)
        return self.plane.pair, f"W = {dual} at ({', '.join(self._names)}) = {vector(place)}"

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        frame = self._frame(rect, style)
        painter.save()
        painter.setClipRect(frame.rect)
        self._draw_dual(painter, frame, style)
        self._draw_constraints(painter, frame, style)
        self._draw_step(painter, frame, style)
        painter.restore()
        self._axes.draw(painter, frame, style)
        beside = frame.rect.translated(frame.rect.width() + 10 * style.scale, 0)
        Legend.in_column(self._entries(style), beside, style, 11).draw(painter)
        lines = SENTENCES[self.plane.move], f"The other α's are held at {self.held_at}."
        for row, (text, colour) in enumerate(zip(lines, (style.ink, style.muted), strict=True)):
            y = rect.top() + (10 + 15 * row) * style.scale
            Writer(painter, style.font(11), colour).write(rect.center().x(), y, text, 0.5)

    def _draw_dual(self, painter: QPainter, frame: Frame, style: Style) -> None:
        view = frame.view
        grid = Grid(view.left, view.right, view.bottom, view.top, NODES, NODES)
        values = self.plane.dual_at(np.stack(np.meshgrid(grid.xs, grid.ys), axis=-1))
        # By the root of the drop from the top, which spaces a quadratic's contours evenly.
        top, drop = values.max(), np.ptp(values) or 1.0
        shares = 1 - np.sqrt((top - values) / drop)
        shades = coloured(0.5 * shares[::-1], gradient(style.paper, style.accents[0]))
        draw_image(painter, frame.rect, shades, smooth=True)
        levels = top - drop * ((np.arange(CONTOURS) + 0.5) / CONTOURS) ** 2
        for lines in level_lines(grid, values, tuple(levels)):
            for line in lines:
                draw_line(painter, _pens(style)["W"], frame.to_pixels(line))

    def _draw_constraints(self, painter: QPainter, frame: Frame, style: Style) -> None:
        plane, far = self.plane, 3 * frame.view.width
        right, top = np.minimum(plane.caps, far)
        corners = np.array([(0, 0), (right, 0), (right, top), (0, top), (0, 0)])
        draw_line(painter, _pens(style)["box"], frame.to_pixels(corners))
        ends = plane.on_line + np.outer((-far, far), plane.direction)
        draw_line(painter, _pens(style)["line"], frame.to_pixels(ends))

    def _draw_step(self, painter: QPainter, frame: Frame, style: Style) -> None:
        plane, end = self.plane, self.plane.end
        if plane.move == PairMove.ENDLESS:
            rising = np.isinf(end)
            end = plane.start + rising * (frame.view.right - plane.start[rising].max())
        tail, tip = frame.to_pixels(np.array([plane.start, end]))
        _start_marker(style).draw(painter, tail[None])
        if (length := float(np.hypot(*(tip - tail)))) > 1:
            back = (tail - tip) / length * min(10 * style.scale, length)
            aside = 0.45 * back[::-1] * (1, -1)
            draw_line(painter, _pens(style)["step"], np.array([tail, tip + back]))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(style.highlight))
            painter.drawPolygon(polygon(np.array([tip, tip + back + aside, tip + back - aside])))

    def _entries(self, style: Style) -> list[Entry]:
        plane, pens = self.plane, _pens(style)
        entries: list[Entry] = [
            (pens["W"], "W, greener if higher"),
            (pens["box"], self._box_name),
            (pens["line"], self._line_name),
        ]
        moves = plane.move in (PairMove.TO_PEAK, PairMove.TO_EDGE, PairMove.CONVEX)
        stops: list[tuple[Key, str, Floats]] = [(_start_marker(style), "from" if moves else "at", plane.start)]
        if moves:
            stops.append((pens["step"], "to", plane.end))
        duals = [float(plane.dual_at(place)) for _, _, place in stops]
        # A late step of SMO changes W only in its last digits.
        digits = next((count for count in range(4, 10) if len({number(w, count) for w in duals}) == len(duals)), 4)
        for (key, word, place), dual in zip(stops, duals, strict=True):
            entries += [(key, f"{word} {self._written(place)}"), (None, f"W = {number(dual, digits)}")]
        return entries

    def _written(self, place: Floats) -> str:
        return vector(np.where(np.abs(place) > 1e-9 * self.plane.extent, place, 0.0), 3)

    @property
    def _box_name(self) -> str:
        if self.plane.programme.hard:
            return "α ≥ 0, with no cap"
        first, second = self.plane.caps
        return f"0 ≤ α ≤ {number(first, 3) if first == second else vector(self.plane.caps, 3)}"

    @property
    def _line_name(self) -> str:
        plane, (first, second) = self.plane, self._names
        if not plane.programme.has_bias:
            return f"no bias: {first} alone"
        return f"{first} {'+' if plane.signs.prod() > 0 else '−'} {second} = {number(plane.total * plane.signs[0], 3)}"


def _pens(style: Style) -> dict[str, QPen]:
    return {
        "W": style.pen(faded(style.accents[0], 0.6)),
        "box": style.pen(style.ink, 1.5),
        "line": style.pen(style.ink, 1.2, (4, 3)),
        "step": style.pen(style.highlight, 2.5),
    }


def _start_marker(style: Style) -> Marker:
    return Marker("circle", 4 * style.scale, style.highlight, style.paper)
