"""A score for each value of the model's settings: over two as a heat map, or over one as a curve with its spread."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from svmviz.analysis.obstacles import Unavailable
from svmviz.analysis.tuning import Cell, Map, Search, Steps, by_folds, mappable, tuned_settings
from svmviz.figures.charts.axes import Axes, Axis, Ticks, decade_ticks, round_ticks, whole_ticks
from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.charts.frame import Frame
from svmviz.figures.charts.images import HeatMap, cell_at, sequential
from svmviz.figures.charts.lines import draw_cursor, draw_curve, draw_segments
from svmviz.figures.charts.style import Style, faded
from svmviz.figures.charts.text import Writer
from svmviz.figures.options import option
from svmviz.figures.panels.panel import Computed, Panel, ViewState
from svmviz.learning.arrays import Floats
from svmviz.learning.tasks import Task
from svmviz.learning.tasks.scores import Predictions
from svmviz.report import tuning as words
from svmviz.report.sentences import why_unavailable
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene
from svmviz.scene.sweep import setting_of, with_setting
from svmviz.scene.view import View

LINE_HEIGHT = 16
USE_BEST, USE_SIMPLEST = "Use best", "Use simplest"  # on the screen, these end the captions
Mark = Callable[[QPainter, Style, QPointF], None]


@dataclass(frozen=True, eq=False)
class TuningFigure(ABC):
    """Under captions that name the best and the simplest setting."""

    map: Map
    current: Mapping[str, float] | None  # None once the model on show has other settings
    task: Task
    caution: words.Caution | None = None

    @abstractmethod
    def _axes(self, top: float) -> Axes:
        """With that many pixels free above them."""

    @abstractmethod
    def _place(self, cell: Cell) -> Floats: ...

    @abstractmethod
    def _paint_scores(self, painter: QPainter, frame: Frame, style: Style) -> None: ...

    @abstractmethod
    def _paint_current(self, painter: QPainter, frame: Frame, style: Style, place: Floats) -> None: ...

    @property
    def axes(self) -> Axes:
        return self._axes(LINE_HEIGHT * (1 + by_folds(self.map.quantity) + bool(self.caution)))

    def frame(self, rect: QRectF, style: Style) -> Frame:
        return self.axes.frame(rect, style)

    def cell_at(self, position: QPointF, rect: QRectF, style: Style) -> Cell | None:
        rows, columns = self.map.shape
        cell = cell_at(self.frame(rect, style).rect, rows, columns, position)
        return None if cell is None else (rows - 1 - cell[0], cell[1])  # rows run upwards

    def describe(self, cell: Cell) -> str:
        score, lacking = self.map.scores.get(cell), "no value" if cell in self.map.scores else "to come"
        shown = words.with_spread(self.map.quantity, score, self.task) if score else lacking
        return f"{shown} at {words.setting_text(self.map, self.map.setting(cell))}"

    def readout(self, cell: Cell) -> str:
        quantity, score = self.map.quantity, self.map.scores.get(cell)
        folds = f"; folds {words.folds_text(quantity, score, self.task)}" if score and score.folds else ""
        return f"{self.describe(cell)}{folds}"

    def _place_of(self, setting: Mapping[str, float]) -> Floats:
        return np.array([_along(steps, setting[steps.name]) for steps in self.map.grid])

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        frame, found = self.frame(rect, style), self.map
        self._paint_scores(painter, frame, style)
        self.axes.draw(painter, frame, style)
        writer, gap = Writer(painter, style.font(11), style.ink), 9 * style.scale
        first, second, third = (rect.top() + (9 + line * LINE_HEIGHT) * style.scale for line in range(3))
        room = rect.width() - 3 * gap
        best_room, simplest_room = (room - writer.width(style.hint(f"  {link}")) for link in (USE_BEST, USE_SIMPLEST))
        if self.current:
            place = self._place_of(self.current)
            shown = np.clip(place, *np.transpose([_edges(steps) for steps in found.grid]))
            self._paint_current(painter, frame, style, place)
            name = "now" if (place == shown).all() else "off the map"
            y = rect.bottom() - 11 * style.scale  # level with the name of the axis
            writer.write(rect.right() - gap, y, name, 1)
            self._paint_key(painter, style, QPointF(rect.right() - 2 * gap - writer.width(name), y))
        choices: list[tuple[str, Cell | None, Mark, float, float]] = [
            ("simplest", found.simplest, _draw_square, second, simplest_room),
            ("best" if found.done.all() else "best so far", found.best, _draw_cross, first, best_room),
        ]
        for name, cell, mark, y, width in choices:
            if cell:
                mark(painter, style, QPointF(*frame.to_pixels(self._place(cell))))
                mark(painter, style, QPointF(rect.left() + 1.5 * gap, y))
                writer.write(rect.left() + 2.5 * gap, y, writer.elided(f"{name}: {self.describe(cell)}", width))
        if self.caution:
            alarm = Writer(painter, style.font(11), style.alarm)
            y = third if by_folds(found.quantity) else second
            alarm.write(rect.left() + gap, y, alarm.elided(self.caution.headline, rect.width() - gap))

    def _paint_key(self, painter: QPainter, style: Style, centre: QPointF) -> None:
        _draw_ring(painter, style, centre)


class MapFigure(TuningFigure):
    """A dot marks each cell within one standard error of the best."""

    def _axes(self, top: float) -> Axes:
        across, up = self.map.grid
        bar_room = 52 if self.task.error_is_share else 68
        view = View(*_edges(across), *_edges(up))
        return Axes(view, _axis(across, 40), _axis(up, 14), margins=(-12, top, bar_room, 0))

    def _place(self, cell: Cell) -> Floats:
        return self._place_of(self.map.setting(cell))

    def _paint_scores(self, painter: QPainter, frame: Frame, style: Style) -> None:
        if heat := self._heat_map():
            heat.draw(painter, frame.rect, style)
        for cell in self.map.near_best:
            _draw_dot(painter, faded("#000000", 0.55), frame.to_pixels(self._place(cell)), 1.1 * style.scale)

    def _paint_current(self, painter: QPainter, frame: Frame, style: Style, place: Floats) -> None:
        view = frame.view
        on_map = np.clip(place, (view.left, view.bottom), (view.right, view.top))
        _draw_ring(painter, style, QPointF(*frame.to_pixels(on_map)))

    def _heat_map(self) -> HeatMap | None:
        sign = self.map.sign
        losses = sign * self.map.sketch()[::-1]
        if np.isnan(losses).all():
            return None
        high = float(np.nanmax(losses))
        # Past 100% a bound says nothing, and a few wild curves would take all the colours.
        ceiling = 1.0 if self.task.error_is_share else float(np.nanpercentile(losses, 80))
        low, top = min(float(np.nanmin(losses)), ceiling), min(high, ceiling)
        level = np.where(np.isnan(losses), np.nan, np.clip(top, 0, 1))
        shares = (np.minimum(losses, top) - low) / (top - low) if top > low else level
        ends = (sign * (low + share**2 * (top - low)) + 0.0 for share in (0, 0.5, 1))
        labels = [words.value_text(self.map.quantity, value, self.task) for value in ends]
        if high > top:
            labels[-1] = ("≥" if sign > 0 else "≤") + labels[-1].replace("100.0%", "100%")
        # The square root spends the colours near the best, where the choice is made.
        if sign > 0:
            return HeatMap(np.sqrt(shares), sequential()[::-1], labels)
        return HeatMap(1 - np.sqrt(shares), sequential(), labels[::-1])


class CurveFigure(TuningFigure):
    """A bar is one standard error either way, a faint dot one fold, and the dashes are the limit for the simplest."""

    def _axes(self, top: float) -> Axes:
        scores = [score for score in self.map.scores.values() if score]
        heights = [height for score in scores for height in (score.value, *score.folds)] or [0.0, 1.0]
        low, high = min(heights), max(heights)
        spare = 0.08 * (high - low or abs(high) or 1)
        view = View(*_edges(self.map.grid[0]), low - spare, high + spare)
        in_percent = words.value_text(self.map.quantity, 0.5, self.task).endswith("%")
        name = words.score_name(self.map.quantity).replace("Cross-validation error", "Error")
        up = Axis(name, _percent_ticks if in_percent else round_ticks, 22)
        return Axes(view, _axis(self.map.grid[0], 40), up, margins=(0, top, 0, 0))

    def _place(self, cell: Cell) -> Floats:
        return np.append(self._place_of(self.map.setting(cell)), self.map.values[cell])

    def _paint_scores(self, painter: QPainter, frame: Frame, style: Style) -> None:
        colour = style.accents[1]
        if (limit := self.map.limit) is not None:
            ends = frame.to_pixels(np.array([(frame.view.left, limit), (frame.view.right, limit)]))
            draw_curve(painter, style.pen(style.muted, 1, (4, 3)), ends)
        for cell, score in self.map.scores.items():
            if score is None:
                continue
            place = self._place(cell)
            for value in score.folds:
                _draw_dot(painter, faded(colour, 0.3), frame.to_pixels(np.array([place[0], value])), 1.8 * style.scale)
            if error := score.standard_error:
                bar = frame.to_pixels(place + np.array([(0, -error), (0, error)]))
                draw_segments(painter, style.pen(colour, 1.4), bar[:1], bar[1:])
            _draw_dot(painter, colour, frame.to_pixels(place), 2 * style.scale)
        places = np.array([self._place((0, column)) for column in range(self.map.shape[1])])
        draw_curve(painter, style.pen(colour, 2), frame.to_pixels(places))

    def _paint_current(self, painter: QPainter, frame: Frame, style: Style, place: Floats) -> None:
        draw_cursor(painter, style.pen(style.highlight, 1.5), frame, float(place[0]))

    def _paint_key(self, painter: QPainter, style: Style, centre: QPointF) -> None:
        painter.setPen(style.pen(style.highlight, 1.5))
        painter.drawLine(centre - QPointF(0, 5 * style.scale), centre + QPointF(0, 5 * style.scale))


def _along(steps: Steps, value: float) -> float:
    with np.errstate(divide="ignore"):  # ε may be 0, which is off the map
        return float(np.log10(value)) if steps.log else value


def _edges(steps: Steps) -> tuple[float, float]:
    low, high = (_along(steps, value) for value in steps.values[[0, -1]].tolist())
    half_cell = (high - low) / (len(steps.values) - 1) / 2
    return low - half_cell, high + half_cell


def _axis(steps: Steps, gap: float) -> Axis:
    ticks = decade_ticks if steps.log else whole_ticks if steps.parameter.whole else round_ticks
    return Axis(steps.parameter.label, ticks, gap)


def _percent_ticks(low: float, high: float, room: float) -> Ticks:
    return [(place / 100, f"{text}%") for place, text in round_ticks(100 * low, 100 * high, room) if place >= 0]


def _draw_dot(painter: QPainter, colour: str, pixel: Floats, radius: float) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawEllipse(QPointF(*pixel), radius, radius)
    painter.setBrush(Qt.BrushStyle.NoBrush)


def _draw_ring(painter: QPainter, style: Style, centre: QPointF) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for colour, width in ((style.paper, 4), (style.highlight, 2)):
        painter.setPen(style.pen(colour, width))
        painter.drawEllipse(centre, 5.5 * style.scale, 5.5 * style.scale)


def _draw_square(painter: QPainter, style: Style, centre: QPointF) -> None:
    corner = QPointF(4, 4) * style.scale
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for colour, width in ((style.paper, 3.2), (style.ink, 1.5)):
        painter.setPen(style.pen(colour, width))
        painter.drawRect(QRectF(centre - corner, centre + corner))


def _draw_cross(painter: QPainter, style: Style, centre: QPointF) -> None:
    for colour, width in ((style.paper, 3.5), (style.ink, 1.8)):
        painter.setPen(style.pen(colour, width))
        for arm in (QPointF(3.5, 3.5) * style.scale, QPointF(3.5, -3.5) * style.scale):
            painter.drawLine(centre - arm, centre + arm)


def setting_on(found: Map, scene: Scene) -> dict[str, float] | None:
    """None if the map is of other settings than the scene's."""
    names = [steps.name for steps in found.grid]
    if names != list(tuned_settings(scene.kernel, scene.machine)):
        return None
    return {name: setting_of(scene, name) or 0.0 for name in names}


def _scores(scene: Scene) -> dict[str, str]:
    return {name: words.score_title(name) for name in mappable(scene.machine if scene.opened else scene.spec.learner)}


def _apart_from_tuned(scene: Scene) -> Scene:
    for name, parameter in tuned_settings(scene.kernel, scene.machine).items():
        scene = with_setting(scene, name, parameter.slider[0])
    return scene


class TuningRun:
    """A search that outlives any change of the settings that it tries. It can be drawn while it is under way."""

    def __init__(self, scene: Scene, score: str, earlier: "TuningRun | None") -> None:
        """It shares the fits of an earlier one, if that differs only in its score."""
        self.scene, self.score = _apart_from_tuned(scene), score
        self.cautions = words.cautions(scene, score)
        self._held_out: dict[Cell, Predictions | None] = {}
        if earlier and earlier.is_of(scene, earlier.score):
            self._held_out = earlier._held_out
        self.search: Search | str  # or why there is none
        try:
            self.search = Search(scene.sample, scene.spec.learner, score, scene.test, self._held_out)
        except Unavailable as reason:
            self.search = why_unavailable(reason)

    def is_of(self, scene: Scene, score: str) -> bool:
        return self.score == score and self.scene.same_problem(_apart_from_tuned(scene))

    def finished(self) -> Self:
        """It goes on from where it was cancelled."""
        if isinstance(self.search, Search):
            self.search.run()
        return self


@dataclass(frozen=True)
class MapPanel(Panel[TuningRun]):
    name = "map"
    title = "Tuning"
    meaning = (
        "A score for each setting of this machine and kernel, ± its standard error over the folds. "
        "Those dotted on the map, or inside the dashes of the curve, are within one standard error of the best. "
        "Click a setting to use it."
    )
    height_share = 255
    fits_other_models = True
    follows = ("scene",)

    score: str = option(None, "Tuning score", "What the settings are chosen by", choices=_scores, letters=13)

    def further_objection(self, scene: Scene) -> str:
        return words.nothing_to_tune(scene)

    def subject(self, result: Result) -> str:
        return f"{self.title}: {words.score_title(self.score)}"

    def compute(self, result: Result, view: ViewState, earlier: Computed[TuningRun] | None) -> TuningRun:
        return TuningRun(result.scene, self.score, earlier.value if earlier else None).finished()

    def serves(self, earlier: Computed[TuningRun], scene: Scene, view: ViewState) -> bool:
        return earlier.value.is_of(scene, self.score)

    def figure(self, result: Result, value: TuningRun, view: ViewState) -> Figure:
        if isinstance(value.search, str):
            return Placeholder(value.search)
        found = value.search.map
        if found.done.all() and value.search.witness:
            return Placeholder(words.why_no_best(value.search))
        kind = MapFigure if len(found.grid) > 1 else CurveFigure
        return kind(found, setting_on(found, view.scene), value.scene.task, next(iter(value.cautions), None))
