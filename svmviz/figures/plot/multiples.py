"""Plots of the same points as one figure, such as two models side by side: headings, one legend and shared axes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from svmviz.figures.charts.axes import Axes, Axis
from svmviz.figures.charts.frame import NO_POINTS, Frame
from svmviz.figures.charts.layer import MarkerLayer
from svmviz.figures.charts.legend import Legend
from svmviz.figures.charts.style import Style, faded
from svmviz.figures.charts.text import Writer
from svmviz.figures.plot.key import Contents, legend_over
from svmviz.figures.plot.plot import PlotFigure
from svmviz.report.captions import difference_text, outcome_text
from svmviz.scene.result import Result

GAP = 12
HEADING_SIZE, LINE_HEIGHT = 12, 17
UNMARKED = Axis(ticks=None)
NARROW = 760  # pixels for the two, below which their headings are abbreviated


@dataclass(frozen=True, eq=False)
class Multiples:
    plots: tuple[PlotFigure, ...]  # row by row
    headings: tuple[tuple[str, ...], ...]  # as many lines for each: what was fitted, and then what came of it
    columns: int

    def layout(self, rect: QRectF, style: Style) -> tuple[Legend, tuple[Frame, ...]]:
        axes, contents = tuple(plot.axes for plot in self.plots), tuple(plot.contents for plot in self.plots)
        rooms = tuple(plot.room for plot in self.plots)
        return _layout(rect.getRect(), style, axes, rooms, contents, self.columns, len(self.headings[0]))

    def heading_area(self, frame: Frame, style: Style) -> QRectF:
        height = heading_height(len(self.headings[0]), style)
        return QRectF(frame.rect.left(), frame.rect.top() - height, frame.rect.width(), height)

    def paint(self, painter: QPainter, rect: QRectF, style: Style, layers: Sequence[MarkerLayer] = ()) -> None:
        legend, frames = self.layout(rect, style)
        size = self.heading_size(frames[0], style)
        for position, (plot, frame) in enumerate(zip(self.plots, frames, strict=True)):
            self.paint_plot(painter, plot, frame, style, layers[position] if layers else None)
            self._marked_axes(position).draw(painter, frame, style)
            plot.paint_below(painter, frame, style)
            _draw_heading(painter, self.heading_area(frame, style), style, self.headings[position], size)
        legend.draw(painter)

    def heading_size(self, frame: Frame, style: Style) -> int:
        return HEADING_SIZE

    def paint_plot(
        self, painter: QPainter, plot: PlotFigure, frame: Frame, style: Style, layer: MarkerLayer | None
    ) -> None:
        plot.paint_inside(painter, frame, style, layer)

    def _marked_axes(self, position: int) -> Axes:
        """Where all have the same axes, only the outer plots have numbers and names."""
        axes = self.plots[position].axes
        if not _alike([plot.axes for plot in self.plots]):
            return axes
        lowest, leftmost = position + self.columns >= len(self.plots), position % self.columns == 0
        return replace(axes, across=axes.across if lowest else UNMARKED, up=axes.up if leftmost else UNMARKED)


def _alike(axes: Sequence[Axes]) -> bool:
    return all(each == axes[0] for each in axes)


def heading_height(lines: int, style: Style) -> int:
    return round((lines * LINE_HEIGHT + 6) * style.scale) if lines else 0


@lru_cache(maxsize=2)
def _layout(
    place: tuple[float, ...],
    style: Style,
    axes: Sequence[Axes],
    rooms: Sequence[Contents],
    contents: Sequence[Contents],
    columns: int,
    lines: int,
) -> tuple[Legend, tuple[Frame, ...]]:
    rect = QRectF(*place)
    legend = legend_over(axes[0].box(rect, style), style, rooms, contents)
    box, rows = axes[0].box(rect.adjusted(0, legend.height, 0, 0), style), -(-len(axes) // columns)
    gap, heading = round(GAP * style.scale), heading_height(lines, style)
    between = gap if _alike(axes) else gap + box.left() - rect.left()
    # In whole pixels, so that every frame is the same size.
    width = max((box.width() + between) // columns - between, 10)
    height = max((box.height() + gap // 2) // rows - gap // 2 - heading, 10)
    frames = []
    for position, each in enumerate(axes):
        row, column = divmod(position, columns)
        left, top = box.left() + column * (width + between), box.top() + heading + row * (height + heading + gap // 2)
        frames.append(Frame.showing(QRectF(left, top, width, height), each.view, each.unit))
    return legend, tuple(frames)


def _draw_heading(painter: QPainter, area: QRectF, style: Style, lines: Sequence[str], size: int) -> None:
    for row, line in enumerate(lines):
        writer = Writer(painter, style.font(size), style.muted if row else style.ink)
        y = area.top() + ((row + 0.5) * LINE_HEIGHT + 3) * style.scale
        writer.write(area.center().x(), y, writer.elided(line, area.width()), 0.5)


def other_plot(own: PlotFigure, result: Result | None) -> PlotFigure:
    """It has the view, the selection and the pinned boundaries of `own`. What the panels draw is about `own` alone."""
    scene = own.scene.other
    if result and result.scene.projection.framing != scene.projection.framing:
        result = None
    # The margin views of two tasks, such as classifying and regression, have no axis in common.
    own_view = result and scene.projection.in_margin_view and scene.projection.framing != own.scene.projection.framing
    same_points = result is not None and own.scene.has_points_of(result.scene)
    return replace(
        own,
        scene=scene,
        result=result,
        view=result.home_view if result and own_view else own.view,
        overlays=tuple(each for each in own.overlays if each[0].style == "ghost"),
        highlighted=own.highlighted if own.scene.has_points_of(scene) else NO_POINTS,
        explained=own.explained if same_points else None,
    )


def in_order(own: PlotFigure, other: PlotFigure) -> tuple[PlotFigure, PlotFigure]:
    return (other, own) if own.scene.side else (own, other)


def side_by_side(own: PlotFigure, other: PlotFigure, rect: QRectF, style: Style) -> Multiples:
    plots, terse = in_order(own, other), rect.width() < NARROW * style.scale
    return Multiples(plots, tuple((difference_text(plot.scene), _outcome(plot, terse)) for plot in plots), columns=2)


def _outcome(plot: PlotFigure, terse: bool) -> str:
    if plot.notice:
        return "Stopped"
    return "Fitting…" if plot.behind or plot.result is None else outcome_text(plot.result, terse)


def mark_as_chosen(painter: QPainter, heading: QRectF, style: Style) -> None:
    """As a tab that is in front, in the colour of a button that is on."""
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(faded(style.sides[1], 0.16)))
    painter.drawRect(heading)
    painter.setBrush(QColor(style.sides[1]))
    painter.drawRect(QRectF(heading.left(), heading.top(), heading.width(), 2 * style.scale))
