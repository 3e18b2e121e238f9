"""The main plot as a figure."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from svmviz.analysis.explain import kkt_sentence
from svmviz.analysis.surface import Grid, Surface
from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.model import Model, Status, Task
from svmviz.scene.scene import Scene
from svmviz.scene.view import View
from svmviz.ui.canvas.annotations import draw_normal, draw_probe, draw_slack
from svmviz.ui.canvas.key import (
    Contents,
    boundary_pen,
    class_entries,
    disorder_pen,
    legend_entries,
    margin_pen,
    overlay_marker,
    overlay_pen,
    tie_colour,
)
from svmviz.ui.canvas.points import PointStyles, draw_points
from svmviz.ui.charts.axes import Axes, Axis
from svmviz.ui.charts.colours import coloured, gradient, tint
from svmviz.ui.charts.frame import Frame
from svmviz.ui.charts.images import draw_image
from svmviz.ui.charts.legend import Legend
from svmviz.ui.charts.lines import draw_line, draw_segments
from svmviz.ui.charts.look import Look, faded
from svmviz.ui.charts.text import draw_banner, draw_placeholder
from svmviz.ui.charts.ticks import round_step
from svmviz.ui.state.overlays import Overlay
from svmviz.ui.state.results import Result

HOW_TO_BEGIN = "Click to add a point. Right-click to add one of the other class.\nOr open an example from Presets."
# More points than this would bury the boundary, so it is drawn over them.
CROWDED = 1000
MAX_PAIRS_DRAWN = 400
AXIS_TYPE_SIZE = 12
TICK_GAP = 70
PIXELS_PER_CELL = 3
# While the hand moves, a coarser grid keeps the frame short.
FINENESS_IN_GESTURE = 0.5
MAX_NODES_ACROSS = 260


def grid_over(frame: Frame, fineness: float = 1.0) -> Grid:
    cell = max(PIXELS_PER_CELL, frame.rect.width() / MAX_NODES_ACROSS) / fineness
    columns, rows = (max(round(side / cell), 2) + 1 for side in (frame.rect.width(), frame.rect.height()))
    view = frame.view
    return Grid(view.left, view.right, view.bottom, view.top, columns, rows)


def snap_steps(frame: Frame, look: Look) -> Floats:
    """Half the ticks' step, or a fifth if that is 5: either way a round number."""
    steps = [round_step(pixel * TICK_GAP * look.scale) for pixel in frame.pixel]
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

    @cached_property
    def model(self) -> Model | None:
        return self.result.focus.model if self.result else None

    @cached_property
    def axes(self) -> Axes:
        across, up = (Axis(name, gap=TICK_GAP) for name in self.scene.axis_names)
        unit = None if self.unit is None else (float(self.unit[0]), float(self.unit[1]))
        return Axes(self.view, across, up, unit, type_size=AXIS_TYPE_SIZE)

    def layout(self, rect: QRectF, look: Look) -> tuple[Legend, Frame]:
        keys = tuple((overlay.label, overlay.colour, overlay.style) for overlay, _ in self.overlays)
        task = Task.CLASSES if self.scene.task == Task.MANY_CLASSES and self.scene.opened else self.scene.task
        contents = Contents(
            task,
            class_entries(self.scene),
            len(self.scene.machine.role_names) > 2,
            bool(len(self.scene.test_rows)),
            keys,
            "slack" in self.toggles,
        )
        return _layout(rect.getRect(), look, self.axes, contents)

    def paint(self, painter: QPainter, rect: QRectF, look: Look) -> None:
        legend, frame = self.layout(rect, look)
        self.paint_inside(painter, frame, look)
        self.axes.draw(painter, frame, look)
        legend.draw(painter)

    def paint_inside(self, painter: QPainter, frame: Frame, look: Look) -> None:
        surface = self.result.surface if self.result else None
        painter.save()
        painter.setClipRect(frame.rect)
        painter.setOpacity(0.35 if self.behind else 1.0)
        if surface and self.result:
            _draw_shading(painter, frame, look, surface, self.result.focus.scene.side_styles)
        if "snap" in self.toggles:
            _draw_snap_grid(painter, frame, look)
        crowded = len(self.scene.rows) > CROWDED
        if surface and not crowded:
            _draw_lines(painter, frame, look, surface)
        for overlay, lines in self.overlays:
            painter.setOpacity(1.0 if overlay.scene is None or overlay.scene.same_problem(self.scene) else 0.3)
            for line in (*lines, *overlay.lines):
                draw_line(painter, overlay_pen(look, overlay.colour, overlay.style), frame.to_pixels(line))
            if overlay.places is not None:
                radius = 2 * PointStyles.of(look, len(self.scene.rows)).radius / look.scale
                overlay_marker(look, overlay.colour, radius).draw(painter, frame.to_pixels(overlay.places))
        painter.setOpacity(1.0)
        result = None if self.behind or self.result is None else self.result.focus
        if result and result.model and result.model.task != Task.MANY_CLASSES:
            if result.model.disordered is not None:
                pairs = result.model.disordered[:: len(result.model.disordered) // MAX_PAIRS_DRAWN + 1]
                draw_segments(painter, disorder_pen(look), *frame.to_pixels(result.scene.points[pairs.T]))
            if "slack" in self.toggles and result.slack_segments is not None:
                draw_slack(painter, frame, look, result.slack_segments)
            if "normal" in self.toggles and result.model.task == Task.CLASSES:
                draw_normal(painter, frame, look, result.model)
            if self.probe is not None:
                draw_probe(painter, frame, look, result.model, result.scene.points, self.probe)
        draw_points(painter, frame, look, self.scene, result, self.highlighted, "sizes" in self.toggles)
        if surface and crowded:
            painter.setOpacity(0.35 if self.behind else 1.0)
            _draw_lines(painter, frame, look, surface)
        painter.restore()

        if not len(self.scene.rows):
            draw_placeholder(painter, frame.rect, look, HOW_TO_BEGIN, 17)
        elif sentence := self.sentence:
            draw_banner(painter, frame.rect, look, sentence)
        if explanation := self.explanation:
            draw_banner(painter, frame.rect, look, explanation, at_top=False)

    @property
    def explanation(self) -> str:
        """The KKT case of the one selected point."""
        if self.explained is None or self.result is None or self.model is None or self.behind:
            return ""
        if self.model.task == Task.MANY_CLASSES:
            return ""
        scene, name = self.result.focus.scene, f"Point {self.explained + 1}"
        found = np.flatnonzero(scene.indices == self.explained)
        if not len(found):
            return f"{name} is no part of this two-class problem."
        return kkt_sentence(self.model, int(found[0]), self.model.cap if scene.machine.plain else None, name)

    @property
    def sentence(self) -> str:
        """What the user must be told because the picture cannot show it."""
        if self.notice or self.result is None or self.behind or not len(self.result.scene.rows):
            return self.notice
        outcome = self.result.outcome
        ordinary = outcome.status in (Status.OPTIMAL, Status.CONVERGED) and self.model and not self.model.flat
        return "" if ordinary else outcome.message


@lru_cache(maxsize=4)
def _layout(place: tuple[float, ...], look: Look, axes: Axes, contents: Contents) -> tuple[Legend, Frame]:
    rect = QRectF(*place)
    above = axes.box(rect, look).adjusted(-56 * look.scale, -4 * look.scale, 0, 0)
    legend = Legend.in_rows(legend_entries(look, contents), above, look)
    return legend, axes.frame(rect.adjusted(0, legend.height, 0, 0), look)


def _draw_lines(painter: QPainter, frame: Frame, look: Look, surface: Surface) -> None:
    for pen, lines in ((margin_pen(look), surface.margins), (boundary_pen(look), surface.boundary)):
        for line in lines:
            draw_line(painter, pen, frame.to_pixels(line))


def _draw_shading(painter: QPainter, frame: Frame, look: Look, surface: Surface, styles: tuple[int, int]) -> None:
    grid, values = surface.grid, surface.values[::-1]
    negative, positive = (QColor(tint(look.paper, look.class_colour(style), 0.3)).name() for style in styles)
    colours = gradient(negative, look.paper, positive)
    # A pixel of the image is centred on its node.
    half = np.array([(grid.right - grid.left) / (grid.columns - 1), (grid.bottom - grid.top) / (grid.rows - 1)]) / 2
    corners = frame.to_pixels(np.array([(grid.left, grid.top), (grid.right, grid.bottom)]) + np.array([-half, half]))
    target = QRectF(QPointF(*corners[0]), QPointF(*corners[1]))
    if surface.regions is None:
        pixels = coloured(0.5 + values / (2 + 2 * np.abs(values)), colours)
    else:
        tints = [tint(look.paper, look.class_colour(style), 0.22) for style in range(10)]
        palette = np.array([*tints, QColor(tie_colour(look)).rgb()], dtype=np.uint32)
        pixels = palette[np.where(surface.regions < 0, -1, surface.regions % 10)[::-1]]
    draw_image(painter, target, pixels, smooth=True)


def _draw_snap_grid(painter: QPainter, frame: Frame, look: Look) -> None:
    view, steps = frame.view, snap_steps(frame, look)
    across, up = (
        np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step
        for low, high, step in zip((view.left, view.bottom), (view.right, view.top), steps, strict=True)
    )
    ends = [((x, view.bottom), (x, view.top)) for x in across] + [((view.left, y), (view.right, y)) for y in up]
    pixels = frame.to_pixels(np.array(ends).reshape(-1, 2))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    draw_segments(painter, look.pen(faded(look.ink, 0.12)), pixels[::2], pixels[1::2])
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
