"""One plot or several, laid out for paper: each shows its view and no more, whatever the shape of the page."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QFontMetricsF, QPainter

from svmviz.analysis.surface import Grid
from svmviz.figures.charts.frame import Frame
from svmviz.figures.charts.layer import MarkerLayer
from svmviz.figures.charts.legend import ROW_HEIGHT, Entry, Legend
from svmviz.figures.charts.style import Style
from svmviz.figures.plot.key import Contents, merged_entries
from svmviz.figures.plot.multiples import GAP, HEADING_SIZE, Multiples, heading_height
from svmviz.figures.plot.overlays import trace
from svmviz.figures.plot.plot import AXIS_TYPE_SIZE, PlotFigure
from svmviz.figures.plot.points import shows_numbers
from svmviz.scene.scene import InputError

NO_ROOM = "the type is too large for this page. Choose smaller type or a larger page"
SMALLEST_FRAME = 30
# Markers and lines are made for a plot with sides about this long. In a smaller one they shrink, but only so far.
USUAL_SIDE, NEARLY_WHOLE, LEAST_SCALE = 360, 0.8, 0.5
NODES_PER_UNIT, MAX_NODES_ACROSS = 0.8, 480
LEGEND_GAP, COLUMN_GAP = 3, 18
SMALLEST_HEADING = 8


@dataclass(frozen=True, eq=False)
class PlotGrid(Multiples):
    key: Contents | None = None  # for the legend, in place of what is drawn

    def without(self, omitted: frozenset[str]) -> "PlotGrid":
        plots = tuple(replace(plot, omitted=plot.omitted | omitted) for plot in self.plots)
        return replace(self, plots=plots, key=self.key and self.key.without(omitted))

    def traced(self, rect: QRectF, style: Style) -> "PlotGrid":
        """With shading and lines as fine as a page needs."""
        cell = QSizeF(rect.width() / self.columns, rect.height() / self._rows) / style.scale
        return replace(self, plots=tuple(traced(plot, _grid_over(plot, cell)) for plot in self.plots))

    def abridged(self, rect: QRectF, style: Style) -> "PlotGrid":
        """Plots that are too narrow for their results keep only their settings, unless a result is a warning."""
        results = [line for heading in self.headings for line in heading[1:]]
        if not results or not all(
            plot.result and plot.result.model and plot.result.outcome.finished for plot in self.plots
        ):
            return self
        if _size_to_fit(results, self.layout(rect, style)[1][0], style) > SMALLEST_HEADING:
            return self
        return replace(self, headings=tuple(heading[:1] for heading in self.headings))

    @property
    def _rows(self) -> int:
        return math.ceil(len(self.plots) / self.columns)

    def _entries(self, style: Style) -> list[Entry]:
        if "legend" in self.plots[0].omitted:
            return []
        several = [self.key] if self.key else [plot.contents for plot in self.plots]
        if self.key or len(self.plots) > 1:  # each fit's count is in its heading
            several = [replace(contents, clusters="") for contents in several]
        return merged_entries(style, several)

    def layout(self, rect: QRectF, style: Style) -> tuple[Legend, tuple[Frame, ...]]:
        """The legend goes above or on the right, whichever leaves the plots larger. All is centred in `rect`."""
        entries, gap = self._entries(style), LEGEND_GAP * style.scale
        high = Legend.in_rows(entries, rect, style).height + gap if entries else 0
        frames = self._frames(rect.adjusted(0, high, 0, 0), style)
        column = QRectF(0, 0, 0, len(entries) * ROW_HEIGHT * AXIS_TYPE_SIZE * style.scale)
        if entries:
            wide = Legend.in_column(entries, column, style, AXIS_TYPE_SIZE).width + gap
            beside = self._frames(rect.adjusted(0, 0, -wide, 0), style)
            if column.height() <= rect.height() and _area(beside[0]) > _area(frames[0]) + 1:
                column.moveLeft(self._block(beside, style).right() + gap)
                column.moveTop(beside[0].rect.top())
                column.moveBottom(min(column.bottom(), rect.bottom()))
                return Legend.in_column(entries, column, style, AXIS_TYPE_SIZE), beside
        above = QRectF(rect.left(), self._block(frames, style).top() - high, rect.width(), high)
        return Legend.in_rows(entries, above, style, centred=True), frames

    def extent(self, rect: QRectF, style: Style) -> tuple[float, float]:
        """The top and the bottom of what is drawn. Raises InputError."""
        legend, frames = self.layout(rect, style)
        if max(frames[0].rect.width(), frames[0].rect.height()) < SMALLEST_FRAME * style.scale:
            raise InputError(NO_ROOM)
        block, half = self._block(frames, style), ROW_HEIGHT * AXIS_TYPE_SIZE * style.scale / 2
        rows = [entry.y for entry in legend.placed]
        return min([block.top(), *(y - half for y in rows)]), max([block.bottom(), *(y + half for y in rows)])

    def heading_size(self, frame: Frame, style: Style) -> int:
        return _size_to_fit([line for heading in self.headings for line in heading], frame, style)

    def paint_plot(
        self, painter: QPainter, plot: PlotFigure, frame: Frame, style: Style, layer: MarkerLayer | None
    ) -> None:
        """In a small frame the marks and lines shrink, unless there are labels among them that must stay legible."""
        labelled = shows_numbers(plot.scene, plot.toggles) or "normal" in plot.toggles or plot.labelled or plot.sentence
        share = math.sqrt(_area(frame)) / (USUAL_SIDE * style.scale)
        if labelled or share > NEARLY_WHOLE:
            plot.paint_inside(painter, frame, style)
            return
        share = max(share, LEAST_SCALE)
        enlarged = Frame(QRectF(frame.rect.topLeft() / share, frame.rect.size() / share), frame.view)
        painter.save()
        painter.scale(share, share)
        replace(plot, omitted=plot.omitted | {"counts"}).paint_inside(painter, enlarged, style)
        painter.restore()

    def _margins(self, height: float, style: Style) -> tuple[float, float, float, float]:
        """What the axes and the headings take: left, top, right and bottom."""
        rect = QRectF(0, 0, 1000 * style.scale, 1000 * style.scale)
        box, heading = self.plots[0].axes.box(rect, style), heading_height(len(self.headings[0]), style)
        left = max(plot.axes.width_beside(height / self._rows, style) for plot in self.plots)
        return left, heading or box.top(), rect.right() - box.right(), rect.bottom() - box.bottom()

    def _block(self, frames: tuple[Frame, ...], style: Style) -> QRectF:
        corners = frames[0].rect.united(frames[self.columns - 1].rect).united(frames[-1].rect)
        left, top, right, bottom = self._margins(corners.height(), style)
        return corners.adjusted(-left, -top, right, bottom)

    def _frames(self, rect: QRectF, style: Style) -> tuple[Frame, ...]:
        left, top, right, bottom = self._margins(rect.height(), style)
        box = rect.adjusted(left, top, -right, -bottom)
        shared = all(plot.axes == self.plots[0].axes for plot in self.plots)
        gaps = QSizeF(COLUMN_GAP * style.scale + (0 if shared else left), top + GAP * style.scale / 2)
        between = QSizeF(gaps.width() * (self.columns - 1), gaps.height() * (self._rows - 1))
        room = box.size() - between
        cell = _fitted(self.plots[0], QSizeF(max(room.width() / self.columns, 1), max(room.height() / self._rows, 1)))
        used = QRectF(
            0, 0, cell.width() * self.columns + between.width(), cell.height() * self._rows + between.height()
        )
        used.moveCenter(box.center())
        step, frames = cell + gaps, []
        for position, plot in enumerate(self.plots):
            row, column = divmod(position, self.columns)
            place = used.translated(column * step.width(), row * step.height())
            frames.append(Frame(QRectF(place.topLeft(), _fitted(plot, cell)), plot.view))
        return tuple(frames)


def traced(plot: PlotFigure, grid: Grid) -> PlotFigure:
    """Its overlays need not be traced, nor its result have a surface."""
    assert plot.result
    result = plot.result.with_clusters().with_surface(grid)
    overlays = trace(tuple(overlay for overlay, _ in plot.overlays), plot.scene, grid)
    result = result.with_slack() if "slack" in plot.toggles else result
    return replace(plot, result=result, overlays=tuple(overlays.items()))


def _size_to_fit(lines: Sequence[str], frame: Frame, style: Style) -> int:
    """Smaller type, sooner than a setting that is cut short."""
    for size in range(HEADING_SIZE, SMALLEST_HEADING, -1):
        metrics = QFontMetricsF(style.font(size))
        if all(metrics.horizontalAdvance(line) <= frame.rect.width() for line in lines):
            return size
    return SMALLEST_HEADING


def _area(frame: Frame) -> float:
    return frame.rect.width() * frame.rect.height()


def _fitted(plot: PlotFigure, room: QSizeF) -> QSizeF:
    """The largest frame that keeps the plot's equal scale, if it has that."""
    if (unit := plot.axes.unit) is None:
        return room
    shape = QSizeF(plot.view.width / unit[0], plot.view.height / unit[1])
    return shape * min(room.width() / shape.width(), room.height() / shape.height())


def _grid_over(plot: PlotFigure, room: QSizeF) -> Grid:
    size, view = _fitted(plot, room), plot.view
    density = min(NODES_PER_UNIT, MAX_NODES_ACROSS / max(size.width(), size.height()))
    columns, rows = (max(round(side * density), 2) + 1 for side in (size.width(), size.height()))
    return Grid(view.left, view.right, view.bottom, view.top, columns, rows)
