"""Several plots of the same points as one figure, each under its heading, with one legend and shared axes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from svmviz.ui.canvas.key import Contents, legend_over
from svmviz.ui.canvas.plot import PlotFigure
from svmviz.ui.charts.axes import Axes, Axis
from svmviz.ui.charts.frame import Frame
from svmviz.ui.charts.layer import MarkerLayer
from svmviz.ui.charts.legend import Legend
from svmviz.ui.charts.look import Look
from svmviz.ui.charts.ranges import filling
from svmviz.ui.charts.text import Writer

GAP = 12
HEADING_SIZE, LINE_HEIGHT = 12, 17
UNMARKED = Axis(ticks=None)


@dataclass(frozen=True, eq=False)
class Multiples:
    plots: tuple[PlotFigure, ...]  # row by row
    headings: tuple[tuple[str, ...], ...]  # as many lines for each: what was fitted, and then what came of it
    columns: int

    def layout(self, rect: QRectF, look: Look) -> tuple[Legend, tuple[Frame, ...]]:
        axes, contents = tuple(plot.axes for plot in self.plots), tuple(plot.contents for plot in self.plots)
        rooms = tuple(plot.room for plot in self.plots)
        return _layout(rect.getRect(), look, axes, rooms, contents, self.columns, len(self.headings[0]))

    def heading_area(self, frame: Frame, look: Look) -> QRectF:
        height = heading_height(len(self.headings[0]), look)
        return QRectF(frame.rect.left(), frame.rect.top() - height, frame.rect.width(), height)

    def paint(self, painter: QPainter, rect: QRectF, look: Look, layers: Sequence[MarkerLayer] = ()) -> None:
        legend, frames = self.layout(rect, look)
        size = self.heading_size(frames[0], look)
        for position, (plot, frame) in enumerate(zip(self.plots, frames, strict=True)):
            self.paint_plot(painter, plot, frame, look, layers[position] if layers else None)
            self._marked_axes(position).draw(painter, frame, look)
            plot.paint_below(painter, frame, look)
            _draw_heading(painter, self.heading_area(frame, look), look, self.headings[position], size)
        legend.draw(painter)

    def heading_size(self, frame: Frame, look: Look) -> int:
        return HEADING_SIZE

    def paint_plot(
        self, painter: QPainter, plot: PlotFigure, frame: Frame, look: Look, layer: MarkerLayer | None
    ) -> None:
        plot.paint_inside(painter, frame, look, layer)

    def _marked_axes(self, position: int) -> Axes:
        """Where all have the same axes, only the outer plots have numbers and names."""
        axes = self.plots[position].axes
        if not _alike([plot.axes for plot in self.plots]):
            return axes
        lowest, leftmost = position + self.columns >= len(self.plots), position % self.columns == 0
        return replace(axes, across=axes.across if lowest else UNMARKED, up=axes.up if leftmost else UNMARKED)


def _alike(axes: Sequence[Axes]) -> bool:
    return all(each == axes[0] for each in axes)


def heading_height(lines: int, look: Look) -> int:
    return round((lines * LINE_HEIGHT + 6) * look.scale) if lines else 0


@lru_cache(maxsize=2)
def _layout(
    place: tuple[float, ...],
    look: Look,
    axes: Sequence[Axes],
    rooms: Sequence[Contents],
    contents: Sequence[Contents],
    columns: int,
    lines: int,
) -> tuple[Legend, tuple[Frame, ...]]:
    rect = QRectF(*place)
    legend = legend_over(axes[0].box(rect, look), look, rooms, contents)
    box, rows = axes[0].box(rect.adjusted(0, legend.height, 0, 0), look), -(-len(axes) // columns)
    gap, heading = round(GAP * look.scale), heading_height(lines, look)
    between = gap if _alike(axes) else gap + box.left() - rect.left()
    # In whole pixels, so that every frame is the same size.
    width = max((box.width() + between) // columns - between, 10)
    height = max((box.height() + gap // 2) // rows - gap // 2 - heading, 10)
    frames = []
    for position, each in enumerate(axes):
        row, column = divmod(position, columns)
        left, top = box.left() + column * (width + between), box.top() + heading + row * (height + heading + gap // 2)
        cell = QRectF(left, top, width, height)
        frames.append(Frame(cell, filling(each.view, cell.size(), each.unit)))
    return legend, tuple(frames)


def _draw_heading(painter: QPainter, area: QRectF, look: Look, lines: Sequence[str], size: int) -> None:
    for row, line in enumerate(lines):
        writer = Writer(painter, look.font(size), look.muted if row else look.ink)
        y = area.top() + ((row + 0.5) * LINE_HEIGHT + 3) * look.scale
        writer.write(area.center().x(), y, writer.elided(line, area.width()), 0.5)
