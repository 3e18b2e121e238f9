"""The main plot as a figure."""

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from svmviz.analysis.margin_view import margin_surface
from svmviz.analysis.surface import Grid, Surface
from svmviz.figures.charts.axes import Axes, Axis, round_step
from svmviz.figures.charts.frame import Frame
from svmviz.figures.charts.labels import Label, draw_labels
from svmviz.figures.charts.layer import Batch, MarkerLayer
from svmviz.figures.charts.legend import Legend
from svmviz.figures.charts.lines import draw_line, draw_segments, unsmoothed
from svmviz.figures.charts.style import COLOURS, Style, faded
from svmviz.figures.charts.text import Writer, draw_placeholder, shortened
from svmviz.figures.plot.annotations import draw_neighbours, draw_normal, draw_number_line, draw_probe
from svmviz.figures.plot.banners import Banner, placed_banner
from svmviz.figures.plot.key import (
    Contents,
    boundary_pen,
    cluster_count,
    disorder_pen,
    legend_over,
    margin_pen,
    overlay_marker,
    overlay_pen,
    slack_pen,
    tag_pen,
)
from svmviz.figures.plot.overlays import Overlay
from svmviz.figures.plot.own_line import LineOnPlot
from svmviz.figures.plot.points import (
    FEW,
    PointStyles,
    crowding_of,
    draw_new_rows,
    firsts_among,
    marked_points,
    point_batches,
    point_labels,
    shows_numbers,
    stack_batches,
)
from svmviz.figures.plot.shading import draw_region_names, draw_shading, without_specks
from svmviz.figures.plot.toggles import UNLOCKED
from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.capabilities import Capability
from svmviz.learning.model import Model, Status
from svmviz.report.plot_words import about_point, axis_names
from svmviz.report.sentences import agreement_text
from svmviz.scene.picture import GOOD_AGREEMENT
from svmviz.scene.result import Result, can_show_slack
from svmviz.scene.scene import Scene
from svmviz.scene.view import View

HOW_TO_BEGIN = "Click to add a point. Right-click to add one of the other class.\nOr open an example from Presets."
MADE_OF_THE_ANSWER = "The margin view places the points by the answer, which is hidden. The slice shows them."
ONLY_THE_ANSWER = "These objects have no coordinates. Only the answer can place them, and it is hidden."
NO_OBJECTS = "No objects are left, and none can be added to a kernel matrix.\nUndo brings them back."
# More points than this would bury the margins, so they too are drawn over them.
CROWDED = 1000
# Up to this many points are stamped more quickly than a kept layer of them is mended and copied.
WORTH_A_LAYER = 5000
TALLEST_EXPLANATION = 0.35  # as a share of the plot; in one that is smaller, the sentence is left out
MAX_PAIRS_DRAWN = 400
AXIS_TYPE_SIZE = 12
TICK_GAP = 70
PIXELS_PER_CELL = 3
# While the hand moves, a coarser grid keeps the frame short.
FINENESS_IN_GESTURE = 0.5
MAX_NODES_ACROSS = 260
LONGEST_LANE_NAME = 16
MOST_SIDEWAYS_LANES = 6


def grid_over(frame: Frame, fineness: float = 1.0) -> Grid:
    cell = max(PIXELS_PER_CELL, frame.rect.width() / MAX_NODES_ACROSS) / fineness
    columns, rows = (max(round(side / cell), 2) + 1 for side in (frame.rect.width(), frame.rect.height()))
    view = frame.view
    return Grid(view.left, view.right, view.bottom, view.top, columns, rows)


def snap_steps(frame: Frame, style: Style) -> Floats:
    """Half the ticks' step, or a fifth if that is 5: either way a round number."""
    steps = [round_step(pixel * TICK_GAP * style.scale) for pixel in frame.pixel]
    return np.array([step / (5 if f"{step:.0e}"[0] == "5" else 2) for step in steps])


@dataclass(frozen=True, eq=False)
class PlotFigure:
    scene: Scene
    view: View
    unit: Floats | None  # the lengths on the two axes that look equal
    result: Result | None = None
    overlays: tuple[tuple[Overlay, list[Floats]], ...] = ()
    highlighted: Ints = field(default_factory=lambda: np.arange(0))
    toggles: frozenset[str] = frozenset()
    behind: bool = False  # the fit on show is of an earlier scene, and has been for long enough to say so
    notice: str = ""
    probe: Floats | None = None
    explained: int | None = None
    stretched: bool = False  # equal scale is given up
    labelled: frozenset[int] = frozenset()  # the numbers of the points to write beside them
    omitted: frozenset[str] = frozenset()  # by an export: any of a Page's LAYERS, "warning" and "counts"
    keeps_room: bool = False  # for legend entries that may come, so that the plot holds still from one fit to the next
    held_crowding: float | None = None  # as it was when a drag began, so that the marks keep their size

    @cached_property
    def model(self) -> Model | None:
        return self.result.focus.model if self.result else None

    @cached_property
    def places(self) -> Floats:
        """Where the scene's points can be picked: the training points, and then the test points."""
        if not self.scene.projection.in_margin_view:
            return self.scene.projection.all_points
        spread = self.result.spread if self.result and self.scene.has_points_of(self.result.scene) else None
        return np.zeros((0, 2)) if spread is None else spread

    @cached_property
    def _firsts(self) -> Ints:
        return firsts_among(self.places)

    @cached_property
    def _stacked(self) -> Ints:
        """One point of each place that holds several."""
        return np.flatnonzero(np.bincount(self._firsts) > 1)

    def crowding(self, frame: Frame, style: Style) -> float:
        if self.held_crowding is not None:
            return self.held_crowding
        return crowding_of(frame, style, self.result) if self.result and self.model else 0.0

    def surface(self, frame: Frame) -> Surface | None:
        if self.model and self.scene.projection.in_margin_view and self.result:
            return margin_surface(self.model, grid_over(frame, FINENESS_IN_GESTURE), self.result.scene.machine.margin)
        return self.result.surface if self.result else None

    @cached_property
    def axes(self) -> Axes:
        scene = self.scene
        across, up = (Axis(name, gap=TICK_GAP) for name in axis_names(scene))
        if scene.projection.has_lanes:
            counted = scene.tags and scene.projection.in_margin_view
            names = tuple(map(str, range(len(scene.tags) + 1))) if counted else scene.data.classes
            lanes = tuple((float(lane), shortened(name, LONGEST_LANE_NAME)) for lane, name in enumerate(names))
            up = Axis(up.name, lanes, level=len(lanes) > MOST_SIDEWAYS_LANES)
        elif scene.projection.is_number_line and not scene.projection.graphs_f:
            up = Axis(ticks=None)
        unit = None if self.unit is None or self.stretched else (float(self.unit[0]), float(self.unit[1]))
        return Axes(self.view, across, up, unit, type_size=AXIS_TYPE_SIZE)

    @cached_property
    def _possible(self) -> Contents:
        slack = "slack" in self.toggles and can_show_slack(self.scene)
        # Unlocking makes room for the entry, or the first edit would move the plot under the hand.
        changes = self.scene.data.changes
        changed = changes is not None and (UNLOCKED in self.toggles or bool(changes.any()))
        keys = tuple(_key_of(overlay) for overlay, _ in self._drawable_overlays)
        contents = Contents.of(self.scene, keys, slack, self.stretched and self.unit is not None, changed)
        if clusters := cluster_count(self.scene, None if self.behind else self.result):
            contents = replace(contents, classes=(), clusters=clusters)
        return contents.without(self.omitted)

    @cached_property
    def _before_tracing(self) -> Contents:
        """What is drawn, as far as that is known before there is a frame to trace the lines in."""
        contents = self._possible.of_points(self.scene, self.places).of_fit(self._marking)
        keys = tuple(_key_of(overlay) for overlay, _ in self._drawable_overlays if not overlay.blank)
        contents = replace(contents, overlays=keys, coincident=bool(len(self._stacked)))
        return contents if self.model else contents.of_surface(None)

    @property
    def room(self) -> Contents:
        """The entries that the legend has room for."""
        return self._possible if self.keeps_room else self._before_tracing

    @cached_property
    def contents(self) -> Contents:
        """The entries that the legend lists: one for each kind of thing that is drawn."""
        if self.scene.projection.in_margin_view:
            return self._before_tracing
        return self._before_tracing.of_surface(self.result.surface if self.result else None)

    @property
    def _marking(self) -> Result | None:
        """A fit that is behind lends no marks, but the margin view would have no points without it."""
        return None if self.behind and not self.scene.projection.in_margin_view else self.result

    def layout(self, rect: QRectF, style: Style) -> tuple[Legend, Frame]:
        """The frame is the same object for as long as nothing outside it changes."""
        return _layout(rect.getRect(), style, self.axes, self.room, self.contents)

    def paint(self, painter: QPainter, rect: QRectF, style: Style, layer: MarkerLayer | None = None) -> None:
        legend, frame = self.layout(rect, style)
        self.paint_inside(painter, frame, style, layer)
        self.axes.draw(painter, frame, style)
        self.paint_below(painter, frame, style)
        legend.draw(painter)

    def paint_below(self, painter: QPainter, frame: Frame, style: Style) -> None:
        """Over the axis goes a banner that has no room in the plot."""
        for banner in _banners(self, frame, style):
            if banner.below:
                banner.draw(painter, style)

    def stays_inside(self, frame: Frame, style: Style) -> bool:
        return not any(banner.below for banner in _banners(self, frame, style))

    def paint_inside(self, painter: QPainter, frame: Frame, style: Style, layer: MarkerLayer | None = None) -> None:
        """A `layer` keeps a crowd of points from one paint to the next. Exports have none."""
        surface, opacity = self.surface(frame), 0.35 if self.behind else 1.0
        if surface and "boundary" in self.omitted:
            surface = replace(surface, boundary=[], tag_boundaries=tuple([] for _ in surface.tag_boundaries))
        if surface and "margins" in self.omitted:
            surface = replace(surface, margins=[])
        painter.save()
        painter.setClipRect(frame.rect)
        painter.setOpacity(opacity)
        if surface and self.result and "shading" not in self.omitted:
            draw_shading(painter, frame, style, surface, self.result.focus.scene.labelling.side_styles)
        if "snap" in self.toggles:
            _draw_snap_grid(painter, frame, style)
        if self.scene.projection.is_number_line:
            draw_number_line(painter, frame, style, self.scene, surface)
        crowded = len(self.scene.rows) > CROWDED
        if surface and not crowded:
            _draw_margins(painter, frame, style, surface)
        self._paint_overlays(painter, frame, style)
        if self._marking and self.model:
            self._paint_annotations(painter, frame, style, self._marking, self.model)
        styles = PointStyles.on_plot(style, self.scene, self.crowding(frame, style))
        batches = self._batches(frame, style, styles)
        if layer and len(self.scene.rows) > WORTH_A_LAYER:
            layer.draw(painter, batches)
        else:
            for batch in batches:
                batch.draw(painter)
        for rows in filter(None, (overlay.new_rows for overlay, _ in self.overlays)):
            draw_new_rows(painter, frame, style, self.scene, rows, opacity)
        painter.setOpacity(opacity)
        if surface and crowded:
            _draw_margins(painter, frame, style, surface)
        if surface:
            _draw_boundaries(painter, frame, style, surface)
        if surface and surface.areas and self.result and len(self.result.scene.data.classes) > COLOURS:
            draw_region_names(painter, frame, style, surface, self.result.scene)
        painter.setOpacity(1.0)
        self._paint_labels(painter, frame, style, styles, surface)
        if self._marking and not style.printed:  # on paper it is in the caption
            _draw_agreement(painter, frame, style, self._marking)
        for banner in _banners(self, frame, style):
            _draw_inside(painter, style, banner, batches)
        painter.restore()
        if not len(self.scene.rows):
            advice = HOW_TO_BEGIN if self.scene.has_coordinates else NO_OBJECTS
            room = frame.rect.adjusted(0, 0, 0, -frame.rect.height() / 3 * self.scene.projection.is_number_line)
            draw_placeholder(painter, room, style, style.hint(advice), 17)

    def _batches(self, frame: Frame, style: Style, styles: PointStyles) -> list[Batch]:
        by_alpha, marked = "sizes" in self.toggles, "marks" not in self.omitted
        return [
            *point_batches(frame, style, styles, self.scene, self._marking, self.highlighted, by_alpha, marked),
            *stack_batches(frame, styles, self.scene, self.places, self._stacked),
        ]

    def _paint_labels(
        self, painter: QPainter, frame: Frame, style: Style, styles: PointStyles, surface: Surface | None
    ) -> None:
        """All at once, so that none is written over another. w is drawn here, because its labels are among them."""
        scene, result = self.scene, self._marking
        labels: list[Label] = []
        lines = []
        if "normal" in self.toggles and result and self.model and self.model.has(Capability.TWO_SIDES):
            labels, strokes = draw_normal(painter, frame, style, self.model, result.focus.scene)
            lines.append(strokes)
        own = None if style.printed else self.own_line(frame, style)
        handles = own.handle_labels(style) if own else []
        labels += handles
        lines += [own.along_lines] if own else []
        numbered = shows_numbers(scene, self.toggles)
        if not (labels or numbered or self.labelled or (len(self._stacked) and "counts" not in self.omitted)):
            return
        discs = np.column_stack([frame.to_pixels(self.places), np.full(len(self.places), 1.1 * styles.body)])
        if few := len(discs) <= 2 * FEW:  # a number stays put as its point's marks come and go
            discs[:, 2] = styles.reach
        elif result and scene.has_points_of(result.scene):
            discs[marked_points(result), 2] = styles.reach
        numbers = scene.all_numbers[: len(discs)]
        labels += point_labels(frame, discs, self._firsts, numbers, np.isin(numbers, list(self.labelled)), numbered)
        discs = np.concatenate([discs, np.reshape([(each.x, each.y, each.gap - 1) for each in handles], (-1, 3))])
        if surface:
            kinds = surface.boundary, *surface.tag_boundaries, surface.margins if few else []
            lines.append(frame.to_pixels(np.concatenate([np.zeros((0, 2)), *chain(*kinds)])))
        if lines:
            along = np.concatenate(lines)
            discs = np.concatenate([discs, np.column_stack([along, np.full(len(along), 1.5 * style.scale)])])
        draw_labels(painter, frame.rect, style, labels, discs, [banner.box for banner in _banners(self, frame, style)])

    @property
    def _drawable_overlays(self) -> list[tuple[Overlay, list[Floats]]]:
        """Another model's boundary has no place in the margin view, nor a line in input space on a slice."""
        return [
            (overlay, lines)
            for overlay, lines in self.overlays
            if (overlay.suits_margin_view or not self.scene.projection.in_margin_view)
            and not (overlay.lines and self.scene.projection.hides_inputs)
        ]

    def _poses(self, problem: Scene) -> bool:
        """True of the scene's own problem, and of the two-class problem that it has open."""
        scene, result = self.scene, self.result
        if result and result.part and result.scene.opened == scene.opened and result.scene.same_problem(scene):
            return problem.same_problem(result.part.scene) or problem.same_problem(scene)
        return problem.same_problem(scene)

    def _paint_overlays(self, painter: QPainter, frame: Frame, style: Style) -> None:
        scene = self.scene
        for overlay, traced in self._drawable_overlays:
            if overlay.scene and overlay.scene.input_columns != scene.input_columns:
                continue
            painter.setOpacity(1.0 if overlay.scene is None or self._poses(overlay.scene) else 0.3)
            for line in (*traced, *(line @ scene.projection.slice.input_steps.T for line in overlay.lines)):
                draw_line(painter, overlay_pen(style, overlay.colour, overlay.style), frame.to_pixels(line))
            if overlay.marked is not None and overlay.scene and scene.has_points_of(overlay.scene) and len(self.places):
                radius = 2 * PointStyles.of(style, len(scene.rows)).radius / style.scale
                pixels = frame.to_pixels(self.places[overlay.marked])
                overlay_marker(style, overlay.colour, radius).draw(painter, pixels[~np.isnan(pixels).any(axis=1)])
        painter.setOpacity(1.0)
        if (own := self.own_line(frame, style)) and self.result and self.result.scene.same_columns(scene):
            own.draw(painter, style, self.result.focus.scene)

    def own_line(self, frame: Frame, style: Style) -> LineOnPlot | None:
        """A line holds for as long as the plot shows the inputs that it is of, however the points change."""
        for overlay, _ in self.overlays:
            line, scene = overlay.own_line, self.scene
            if line and line.w.any() and overlay.scene and overlay.scene.projection.framing == scene.projection.framing:
                in_the_plane = overlay.scene.same_columns(scene) and not scene.projection.hides_inputs
                return LineOnPlot(line, scene, frame, style.accents[overlay.colour]) if in_the_plane else None
        return None

    def _paint_annotations(self, painter: QPainter, frame: Frame, style: Style, result: Result, model: Model) -> None:
        if len(pairs := result.disordered):
            ends = result.places[pairs[:: len(pairs) // MAX_PAIRS_DRAWN + 1].T]
            draw_segments(painter, disorder_pen(style), *frame.to_pixels(ends[:, ~np.isnan(ends).any(axis=(0, 2))]))
        if "slack" in self.toggles and result.slack_segments is not None:
            draw_segments(painter, slack_pen(style), *frame.to_pixels(result.slack_segments))
        if model.has(Capability.NEIGHBOURS | Capability.ONE_FUNCTION):
            if self.explained is not None:
                place = np.concatenate([result.places, result.test_places])[self.explained]
                draw_neighbours(painter, frame, style, result, place, result.scene.inputs_of(self.explained)[0])
            if self.probe is not None and not self.scene.projection.in_margin_view:
                inputs = result.scene.projection.slice.inputs_at(self.probe[None])[0]
                draw_neighbours(painter, frame, style, result, self.probe, inputs)
        if self.probe is not None and model.has(Capability.ONE_FUNCTION):
            draw_probe(painter, frame, style, model, result.focus.scene, self.probe)

    @property
    def explanation(self) -> str:
        """The KKT case of the one selected point."""
        if self.explained is None or self.result is None or self.model is None or self.behind:
            return ""
        for overlay, _ in self.overlays:
            if overlay.remark and overlay.scene and overlay.scene.same_problem(self.scene):
                return overlay.remark
        return about_point(self.result, self.model, self.explained)

    @property
    def sentence(self) -> str:
        """What the user must be told because the picture cannot show it."""
        if self.notice or self.result is None or self.behind or not len(self.result.scene.rows):
            return self.notice
        if "warning" in self.omitted:
            return ""
        outcome = self.result.outcome
        if outcome.status == Status.HIDDEN:  # the result line says so, and leaves the plot clear for a guess
            if not self.scene.has_coordinates:
                return ONLY_THE_ANSWER
            return MADE_OF_THE_ANSWER if self.scene.projection.in_margin_view else ""
        ordinary = outcome.finished and self.model and not self.model.flat
        return "" if ordinary and not (outcome.model and outcome.model.one_sided) else outcome.message


@lru_cache(maxsize=4)
def _layout(
    place: tuple[float, ...], style: Style, axes: Axes, room: Contents, shown: Contents
) -> tuple[Legend, Frame]:
    rect = QRectF(*place)
    legend = legend_over(axes.box(rect, style), style, [room], [shown])
    return legend, axes.frame(rect.adjusted(0, legend.height, 0, 0), style)


def _key_of(overlay: Overlay) -> tuple[str, int, str]:
    return overlay.label, overlay.colour, overlay.style


@lru_cache(maxsize=4)
def _banners(figure: PlotFigure, frame: Frame, style: Style) -> list[Banner]:
    """Only the window may borrow the axis's room: on paper the axis could not be got back."""
    sentences = (figure.sentence if len(figure.scene.rows) else "", True), (figure.explanation, False)
    banners: list[Banner] = []
    for text, warning in sentences:
        if text:
            new_rows = [overlay.new_rows.places for overlay, _ in figure.overlays if overlay.new_rows]
            points = frame.to_pixels(np.concatenate([figure.places, *new_rows]))
            reach = PointStyles.on_plot(style, figure.scene).reach
            axis = 0 if style.printed else figure.axes.height_below(style)
            banner = placed_banner(text, warning, frame.rect, style, points, reach, banners, axis)
            if warning or banner.box.height() <= TALLEST_EXPLANATION * frame.rect.height():
                banners.append(banner)
    return banners


def _draw_inside(painter: QPainter, style: Style, banner: Banner, batches: list[Batch]) -> None:
    if not banner.below:
        banner.draw(painter, style)
    if banner.covers_points:
        painter.save()
        painter.setClipRect(banner.box, Qt.ClipOperation.IntersectClip)
        for batch in batches:
            batch.draw(painter)
        painter.restore()


def _draw_agreement(painter: QPainter, frame: Frame, style: Style, result: Result) -> None:
    if text := agreement_text(result):
        is_poor, text = (result.agreement or 0) < GOOD_AGREEMENT, f"This slice {text}"
        writer = Writer(painter, style.font(11), style.alarm if is_poor else style.muted)
        width = writer.width(text) + 10
        box = QRectF(frame.rect.right() - width, frame.rect.top(), width, writer.height + 4)
        painter.fillRect(box, QColor(faded(style.paper, 0.85)))
        writer.write(box.center().x(), box.center().y(), text, 0.5)


def _draw_margins(painter: QPainter, frame: Frame, style: Style, surface: Surface) -> None:
    for line in surface.margins:
        draw_line(painter, margin_pen(style), frame.to_pixels(line))


def _draw_boundaries(painter: QPainter, frame: Frame, style: Style, surface: Surface) -> None:
    edges, pen = surface.boundary, boundary_pen(style, len(surface.areas or ()))
    for pixels in without_specks(frame, style, edges) if surface.areas else map(frame.to_pixels, edges):
        draw_line(painter, pen, pixels)
    for tag, lines in enumerate(surface.tag_boundaries):
        for line in lines:
            draw_line(painter, tag_pen(style, tag), frame.to_pixels(line))


def _draw_snap_grid(painter: QPainter, frame: Frame, style: Style) -> None:
    view, steps = frame.view, snap_steps(frame, style)
    across, up = (
        np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step
        for low, high, step in zip((view.left, view.bottom), (view.right, view.top), steps, strict=True)
    )
    ends = [((x, view.bottom), (x, view.top)) for x in across] + [((view.left, y), (view.right, y)) for y in up]
    pixels = frame.to_pixels(np.array(ends).reshape(-1, 2))
    with unsmoothed(painter):
        draw_segments(painter, style.pen(faded(style.ink, 0.12)), pixels[::2], pixels[1::2])
