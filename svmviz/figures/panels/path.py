"""The regularisation path: every α as a curve over a logarithmic C axis."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPixmap

from svmviz.analysis.obstacles import Unavailable
from svmviz.analysis.path import Path, path_of
from svmviz.figures.charts.axes import Axes, Axis, decade_ticks
from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.charts.frame import Frame, nearest
from svmviz.figures.charts.legend import Entry, Legend
from svmviz.figures.charts.lines import draw_cursor, draw_line, on_screen
from svmviz.figures.charts.markers import Marker
from svmviz.figures.charts.style import Style, faded
from svmviz.figures.charts.text import Writer
from svmviz.figures.options import option
from svmviz.figures.panels.panel import MISS, Computed, Hit, Panel, ViewState, needs_mercer
from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.capabilities import Capability
from svmviz.learning.machines.svm import PENALTY
from svmviz.learning.model import Role
from svmviz.report.sentences import event_sentence, why_unavailable
from svmviz.report.words import counted, number
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene
from svmviz.scene.sweep import setting_of
from svmviz.scene.view import View

# A straight piece bends on these axes, so it is drawn through this many values of C besides its events.
SAMPLES = 160
REACH = 5
MAX_HIGHLIGHTED = 40
MAX_BOLD = 8
CROWD = 24  # more curves than this are drawn faintly, but for those that matter at the present C


@dataclass(frozen=True, eq=False)
class PathCurves:
    """What stays the same while C changes. Across is log₁₀ C; up is α/C if `divided`, and otherwise log₁₀ α."""

    path: Path
    signs: Floats
    divided: bool

    @cached_property
    def view(self) -> View:
        events = self.path.events
        low, high = (events[0].C / 10, events[-1].C * 10) if events else (1e-3, 1e3)
        high = min(high, self.path.end, PENALTY.limits[1])
        left = math.log10(max(min(low, high / 100), PENALTY.limits[0]))
        right = max(math.log10(high), left + 1)
        if self.divided:
            return View(left, right, -0.06, 1.06)
        return View(left, right, left - 1, max(math.log10(self.path.at(np.array([high])).max()), left) + 0.3)

    def places(self, limits: Floats, alpha: Floats) -> Floats:
        up = alpha / limits if self.divided else np.log10(np.maximum(alpha, 10**self.view.bottom))
        return np.column_stack(np.broadcast_arrays(np.log10(limits), up))

    @cached_property
    def _event_keys(self) -> tuple[Ints, Ints]:
        """The knot and the point of each event."""
        stretches, indices = np.nonzero(self.path.roles[:-1] != self.path.roles[1:])
        return stretches + 1, indices

    @cached_property
    def event_places(self) -> Floats:
        knots, indices = self._event_keys
        return self.places(self.path.knots[knots], self.path.alpha[knots, indices])

    @cached_property
    def joins(self) -> np.ndarray:
        return np.array([event.after == Role.FREE for event in self.path.events], dtype=bool)

    @cached_property
    def lines(self) -> list[Floats]:
        """Each point's whole curve."""
        limits = np.logspace(self.view.left, self.view.right, SAMPLES)
        alpha, (_, indices) = self.path.at(limits), self._event_keys
        lines = []
        for index in range(len(self.signs)):
            places = np.concatenate([self.places(limits, alpha[:, index]), self.event_places[indices == index]])
            lines.append(places[np.argsort(places[:, 0])])
        return lines

    @cached_property
    def axes(self) -> Axes:
        up = Axis("α / C", gap=28) if self.divided else Axis("α", decade_ticks, gap=28)
        return Axes(self.view, Axis("C", decade_ticks), up, margins=(0, 34, 0, 0))

    def frame(self, rect: QRectF, style: Style) -> Frame:
        return self.axes.frame(rect, style)

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        frame = self.frame(rect, style)
        self.axes.draw(painter, frame, style)
        painter.save()
        painter.setClipRect(frame.rect.adjusted(0, 0, 0, 4))
        everyone = np.arange(len(self.signs))
        if self.crowded:
            self.draw_lines(painter, frame, style, everyone, 0.16, 1)
        else:
            self.draw_lines(painter, frame, style, everyone, 0.9, 1.5)
            self.draw_events(painter, frame, style, everyone)
        painter.restore()

    @property
    def crowded(self) -> bool:
        return len(self.signs) > CROWD

    def draw_lines(
        self, painter: QPainter, frame: Frame, style: Style, points: Ints, opacity: float, weight: float
    ) -> None:
        pens = [style.pen(faded(colour, opacity), weight) for colour in style.sides]
        for index in points.tolist():
            draw_line(painter, pens[int(self.signs[index] > 0)], frame.to_pixels(self.lines[index]))

    def draw_events(self, painter: QPainter, frame: Frame, style: Style, points: Ints) -> None:
        pixels, theirs = frame.to_pixels(self.event_places), np.isin(self._event_keys[1], points)
        for marker, kind in zip(_event_markers(style), (self.joins, ~self.joins), strict=True):
            marker.draw(painter, np.unique(pixels[theirs & kind].round(), axis=0))


def _event_markers(style: Style) -> tuple[Marker, Marker]:
    radius = 3 * style.scale
    leaves = Marker("circle", radius, style.paper, style.ink, 0.9 * style.scale)
    return Marker("circle", radius, style.ink, None), leaves


@lru_cache(maxsize=1)
def _rendered(curves: PathCurves, width: float, height: float, density: float, style: Style) -> QPixmap:
    """Hundreds of curves are too slow to stroke on every move of the mouse."""
    pixmap = QPixmap(math.ceil(width * density), math.ceil(height * density))
    pixmap.setDevicePixelRatio(density)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        curves.paint(painter, QRectF(0, 0, width, height), style)
    return pixmap


@dataclass(frozen=True, eq=False)
class PathFigure:
    scene: Scene
    curves: PathCurves
    limit: float  # the present C
    highlighted: Ints

    def __str__(self) -> str:
        path, start = self.curves.path, f"C = {number(self.limit)}"
        if self.limit > path.end:
            return f"{start}: the path ends at {number(path.end, 3)}"
        unused, free, bound = np.bincount(self._roles, minlength=3)
        return f"{start}: {bound} bound, {free} free, {unused} with α = 0"

    @property
    def _roles(self) -> Ints:
        path = self.curves.path
        stretch = min(int(np.searchsorted(path.knots, self.limit, "right")), len(path.roles)) - 1
        roles = path.roles[stretch]
        if self.limit == path.knots[stretch]:  # a weight that is about to leave a bound is still on it
            roles = np.where(roles == Role.FREE, path.roles[stretch - 1], roles)
        return np.asarray(roles)

    @property
    def bold(self) -> Ints:
        """In a crowd, the points that are free at the present C; of many, an even choice from the least α up."""
        if not self.curves.crowded or self.limit > self.curves.path.end:
            return np.arange(0)
        free = np.flatnonzero(self._roles == Role.FREE)
        free = free[np.argsort(self.curves.path.at(np.array([self.limit]))[0, free])]
        return free[np.linspace(0, len(free) - 1, min(len(free), MAX_BOLD)).round().astype(int)]

    def limit_at(self, position: QPointF, rect: QRectF, style: Style) -> float:
        """The C under `position`, to three figures."""
        view = self.curves.view
        power = np.clip(self.curves.frame(rect, style).to_data(position)[0], view.left, view.right)
        return float(np.clip(float(f"{10**power:.3g}"), *PENALTY.limits))

    def hit(self, position: QPointF, rect: QRectF, style: Style) -> Hit:
        curves, frame = self.curves, self.curves.frame(rect, style)
        if not frame.rect.adjusted(0, -REACH, 0, REACH).contains(position):
            return MISS
        for found in nearest(frame.to_pixels(curves.event_places), position, REACH):
            event = curves.path.events[found]
            return (event.index,), event_sentence(event, self.scene.numbers[event.index])
        # Steep curves pass beside the mouse and not under it, so the columns nearby count too.
        limits = 10 ** (frame.to_data(position)[0] + frame.pixel[0] * np.arange(-REACH, REACH + 0.1, 0.5))
        alpha = curves.path.at(limits)
        places = curves.places(limits.repeat(alpha.shape[1]), alpha.ravel())
        for found in nearest(frame.to_pixels(places), position, REACH):
            index, limit = found % alpha.shape[1], self.limit_at(position, rect, style)
            weight = curves.path.at(np.array([limit]))[0, index]
            return (index,), f"α of #{self.scene.numbers[index]} = {number(weight, 6)} at C = {number(limit)}"
        return MISS

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        curves = self.curves
        if on_screen(painter):
            picture = _rendered(curves, rect.width(), rect.height(), painter.device().devicePixelRatioF(), style)
            painter.drawPixmap(rect.topLeft(), picture)
        else:
            curves.paint(painter, rect, style)
        frame = curves.frame(rect, style)
        painter.save()
        painter.setClipRect(frame.rect.adjusted(0, 0, 0, 2))
        bold, highlighted = self.bold, self.highlighted[:MAX_HIGHLIGHTED]
        curves.draw_lines(painter, frame, style, bold, 1, 1.8)
        for index in highlighted.tolist():
            draw_line(painter, style.pen(style.highlight, 2.2), frame.to_pixels(curves.lines[index]))
        if curves.crowded:
            curves.draw_events(painter, frame, style, np.concatenate([bold, highlighted]))
        painter.restore()
        x = draw_cursor(painter, style.pen(style.ink, 1.5), frame, math.log10(self.limit))
        Marker("diamond", 3.5 * style.scale, style.ink, None).draw(painter, np.array([[x, frame.rect.top()]]))
        self._paint_heading(painter, rect, style)

    def _paint_heading(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        writer, line = Writer(painter, style.font(12), style.ink), 16 * style.scale
        writer.write(rect.center().x(), rect.top() + 0.6 * line, writer.elided(str(self), rect.width() - 8), 0.5)
        writer, y, count = Writer(painter, style.font(11), style.muted), rect.top() + 1.6 * line, len(self.curves.joins)
        if self.curves.path.cut_short:
            writer.write(rect.center().x(), y, f"Too ill-conditioned past C = {number(self.curves.path.end, 3)}", 0.5)
            return
        if not count:
            writer.write(rect.center().x(), y, "No point ever joins or leaves the margin", 0.5)
            return
        joins, leaves = _event_markers(style)
        entries: list[Entry] = [(None, f"{counted(count, 'event')}:"), (joins, "joins"), (leaves, "leaves the margin")]
        if shown := len(self.bold):
            free = int(np.count_nonzero(self._roles == Role.FREE))
            some = counted(shown, "free point") if shown == free else f"{shown} of the {free} free points"
            entries[0] = None, f"Bold: {some}"
        Legend.in_rows(entries, rect.adjusted(0, line, 0, 0), style, 11, centred=True, muted=True).draw(painter)


# The curves of α and of α/C, or the reason why there are none.
BothCurves = tuple[PathCurves, PathCurves] | str


@dataclass(frozen=True)
class PathPanel(Panel[BothCurves]):
    name = "path"
    title = "Regularisation path"
    meaning = "Each point's α for every C. It changes linearly until some point joins or leaves the margin."
    height_share = 340
    needs = Capability.TWO_SIDES | Capability.TEXTBOOK
    fits_other_models = True
    follows = ("scene",)

    divided: bool = option(
        True, "Divide by C", "Show α/C, which runs from 0 to 1, or α itself", redraws=True, place="own"
    )

    def further_objection(self, scene: Scene) -> str:
        return needs_mercer(scene)

    def compute(self, result: Result, view: ViewState, earlier: Computed[BothCurves] | None) -> BothCurves:
        scene = result.scene
        try:
            path = path_of(scene.sample)
        except Unavailable as reason:
            return why_unavailable(reason)
        both = PathCurves(path, scene.signs, False), PathCurves(path, scene.signs, True)
        for curves in both:
            _ = curves.lines, curves.joins  # made here, to spare the GUI thread
        return both

    def serves(self, earlier: Computed[BothCurves], scene: Scene, view: ViewState) -> bool:
        """One path serves for every C."""
        return earlier.result.scene.same_sample(scene) and earlier.result.scene.kernel == scene.kernel

    def figure(self, result: Result, value: BothCurves, view: ViewState) -> Figure:
        if isinstance(value, str):
            return Placeholder(value)
        limit = setting_of(view.scene, "C") or math.inf
        return PathFigure(result.scene, value[self.divided], limit, view.highlighted(result.scene))
