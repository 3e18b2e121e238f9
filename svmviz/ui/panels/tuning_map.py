"""The error for each C and σ, as a heat map to choose them from."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QPainter

from svmviz.analysis.obstacles import Unavailable
from svmviz.analysis.tuning import CV_ERROR, SIDE, Cell, Map, Search, can_tune, mappable
from svmviz.learning.arrays import Floats
from svmviz.learning.capabilities import Capability
from svmviz.learning.kernels import Gaussian
from svmviz.learning.machines.machine import Machine
from svmviz.learning.tasks import Task
from svmviz.report.estimates import WORDINGS, error_text
from svmviz.report.sentences import why_unavailable
from svmviz.report.words import number
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene
from svmviz.scene.view import View
from svmviz.ui.charts.axes import Axes, Axis
from svmviz.ui.charts.colours import sequential
from svmviz.ui.charts.figure import Figure, FigureView, Placeholder
from svmviz.ui.charts.frame import Frame
from svmviz.ui.charts.heat_map import HeatMap, cell_at
from svmviz.ui.charts.look import Look
from svmviz.ui.charts.text import Writer
from svmviz.ui.charts.ticks import decade_ticks
from svmviz.ui.panels.named_settings import setting_of
from svmviz.ui.panels.panel import Panel
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.stock import Chooser, button

FILL_IN_MS = 150


@dataclass(frozen=True, eq=False)
class MapFigure:
    map: Map
    current: tuple[float, float] | None  # C and σ; None for another kernel
    task: Task

    @property
    def axes(self) -> Axes:
        view = View(*_edges(self.map.penalties), *_edges(self.map.sigmas))
        bar_room = 52 if self.task.error_is_share else 68
        return Axes(view, Axis("C", decade_ticks), Axis("σ", decade_ticks, gap=14), margins=(-12, 14, bar_room, 0))

    def frame(self, rect: QRectF, look: Look) -> Frame:
        return self.axes.frame(rect, look)

    def cell_at(self, position: QPointF, rect: QRectF, look: Look) -> Cell | None:
        cell = cell_at(self.frame(rect, look).rect, SIDE, SIDE, position)
        return None if cell is None else (SIDE - 1 - cell[0], cell[1])  # σ runs upwards

    def describe(self, cell: Cell) -> str:
        penalty, sigma = self.map.setting(cell)
        value = float(self.map.values[cell])
        shown = (
            "to come" if not self.map.done[cell] else "no value" if np.isnan(value) else error_text(value, self.task)
        )
        return f"{shown} at C = {number(penalty, 5)}, σ = {number(sigma)}"

    def paint(self, painter: QPainter, rect: QRectF, look: Look) -> None:
        frame = self.frame(rect, look)
        view = frame.view
        if heat := self._heat_map():
            heat.draw(painter, frame.rect, look)
        self.axes.draw(painter, frame, look)

        writer = Writer(painter, look.font(11), look.ink)
        y, gap = rect.top() + 10 * look.scale, 9 * look.scale
        if self.current:
            place = np.log10(self.current)
            on_map = np.clip(place, (view.left, view.bottom), (view.right, view.top))
            _draw_ring(painter, look, QPointF(*frame.to_pixels(on_map)))
            name = "now" if (place == on_map).all() else "off the map"
            writer.write(rect.right() - gap, y, name, 1)
            room = rect.width() - writer.width(name) - 6 * gap
            _draw_ring(painter, look, QPointF(rect.right() - 2 * gap - writer.width(name), y))
        else:
            writer.write(rect.right() - gap, y, "Gaussian", 1)  # the map is not of the kernel on show
            room = rect.width() - writer.width("Gaussian") - 4.5 * gap
        if best := self.map.best:
            _draw_cross(painter, look, QPointF(*frame.to_pixels(np.log10(self.map.setting(best)))))
            _draw_cross(painter, look, QPointF(rect.left() + 1.5 * gap, y))
            caption = f"best{'' if self.map.done.all() else ' so far'}: {self.describe(best)}"
            writer.write(rect.left() + 2.5 * gap, y, writer.elided(caption, room))

    def _heat_map(self) -> HeatMap | None:
        values = self.map.sketch()[::-1]
        if np.isnan(values).all():
            return None
        high = float(np.nanmax(values))
        ceiling = 1.0 if self.task.error_is_share else high  # past 100% a bound says nothing
        low, top = min(float(np.nanmin(values)), ceiling), min(high, ceiling)
        level = np.where(np.isnan(values), np.nan, min(top, 1))
        shares = (np.minimum(values, top) - low) / (top - low) if top > low else level
        labels = [error_text(low + share**2 * (top - low), self.task) for share in (0, 0.5, 1)]
        if high > top:
            labels[-1] = "≥100%"
        # The square root spends the colours near the minimum, where the choice is made.
        return HeatMap(np.sqrt(shares), sequential()[::-1], labels)


def _edges(steps: Floats) -> tuple[float, float]:
    low, high = np.log10(steps[[0, -1]]).tolist()
    half_cell = (high - low) / (len(steps) - 1) / 2
    return low - half_cell, high + half_cell


def _draw_ring(painter: QPainter, look: Look, centre: QPointF) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for colour, width in ((look.paper, 4), (look.highlight, 2)):
        painter.setPen(look.pen(colour, width))
        painter.drawEllipse(centre, 5.5 * look.scale, 5.5 * look.scale)


def _draw_cross(painter: QPainter, look: Look, centre: QPointF) -> None:
    for colour, width in (("#ffffff", 3.5), ("#000000", 1.8)):
        painter.setPen(look.pen(colour, width))
        for arm in (QPointF(3.5, 3.5) * look.scale, QPointF(3.5, -3.5) * look.scale):
            painter.drawLine(centre - arm, centre + arm)


class MapView(FigureView):
    def __init__(self, state: WindowState, name: str) -> None:
        super().__init__(name)
        self._state = state

    def apply(self, cell: Cell | None) -> None:
        scene = self._state.document.scene
        if cell and isinstance(self.figure, MapFigure) and can_tune(scene.machine):
            penalty, sigma = self.figure.map.setting(cell)
            if (penalty, sigma) != _setting_of(scene):
                self._state.document.change(kernel=Gaussian(sigma), machine=scene.machine.with_setting("C", penalty))

    def apply_best(self) -> None:
        self.apply(self.figure.map.best if isinstance(self.figure, MapFigure) else None)

    def _cell(self, event: QMouseEvent) -> Cell | None:
        figure = self.figure
        return figure.cell_at(event.position(), self.area, self.look) if isinstance(figure, MapFigure) else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.apply(self._cell(event))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        cell, text = self._cell(event), ""
        if cell and isinstance(self.figure, MapFigure):
            text = f"{WORDINGS[self.figure.map.quantity].title}: {self.figure.describe(cell)}"
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if cell else Qt.CursorShape.ArrowCursor)
        self._state.messages.read_out(text)

    def leaveEvent(self, event: QEvent) -> None:
        self._state.messages.read_out("")


def _setting_of(scene: Scene) -> tuple[float, float] | None:
    penalty = setting_of(scene, "C")
    return (penalty, scene.kernel.sigma) if penalty and isinstance(scene.kernel, Gaussian) else None


def _apart_from_c(scene: Scene) -> Machine:
    return scene.spec.learner.with_setting("C", 1)


class MapPanel(Panel):
    """One Search outlives any change of C or kernel, and each job resumes it."""

    name = "map"
    title = "C–σ map"
    meaning = "The error of this machine with the Gaussian kernel, for each C and σ. Click a cell to use its setting."
    needs = Capability.CROSS_VALIDATION

    def __init__(self, state: WindowState) -> None:
        view = MapView(state, self.title)
        super().__init__(state, view)
        self._search: Search | str = ""  # or why there is none
        self._searched: tuple[Scene, str] | None = None
        self._quantity = Chooser("Mapped quantity", "What the colours show", lambda _: self.recompute())
        self._offer_quantities(state.document.scene)
        self._use_best = button("Use best", "Set C and σ to those of the lowest cell", view.apply_best)
        self.add_row(self._quantity, self._use_best)
        self._fill_in = QTimer(self, interval=FILL_IN_MS)
        self._fill_in.timeout.connect(self.redraw)
        state.document.changed.connect(self.redraw)

    def _offer_quantities(self, scene: Scene) -> None:
        options = {name: WORDINGS[name].title for name in mappable(scene.spec.learner)}
        self._quantity.show_options(options, self._quantity.key if self._quantity.key in options else CV_ERROR)

    def _is_of(self, scene: Scene) -> bool:
        if self._searched is None:
            return False
        searched, quantity = self._searched
        same_machine = _apart_from_c(searched) == _apart_from_c(scene)
        return same_machine and searched.same_sample(scene) and quantity == self._quantity.key

    def further_objection(self, scene: Scene) -> str:
        return "" if can_tune(scene.spec.learner) else "This machine has no C to choose."

    def job(self, result: Result) -> Callable[[], Map | None]:
        scene = result.scene
        self._offer_quantities(scene)
        if not self._is_of(scene):
            self._searched = scene, self._quantity.key
            try:
                self._search = Search(scene.sample, scene.spec.learner, self._quantity.key, scene.test)
            except Unavailable as reason:
                self._search = why_unavailable(reason)
        self._fill_in.start()
        return self._search.run if isinstance(self._search, Search) else lambda: None

    @property
    def subject(self) -> str:
        return f"{self.title}: {self._quantity.currentText()}"

    def figure(self, result: Result) -> Figure:
        if isinstance(self._search, str):
            return Placeholder(self._search)
        if self._search.map.done.all() and self._search.map.best is None:
            return Placeholder("This quantity has no value at any setting for these points.")
        return MapFigure(self._search.map, _setting_of(self.state.document.scene), result.scene.task)

    def redraw(self) -> None:
        """Unlike other panels, this one has something to show before its job ends, and after it is stopped."""
        if not self.worker.busy:
            self._fill_in.stop()
        result = self.state.fitter.result and self.state.fitter.result.focus
        if (
            self.isVisible()
            and result
            and not self.objection(result.scene)
            and (self._is_of(result.scene) or not self.stopped)
        ):
            self.view.show_figure(self.figure(result), self.state.theme.look)
        else:
            super().redraw()
        self._use_best.setEnabled(isinstance(self.view.figure, MapFigure) and self.view.figure.map.best is not None)

    @property
    def behind(self) -> bool:
        finished = isinstance(self._search, str) or self._search.map.done.all()
        return super().behind and not (finished and self._is_of(self.state.document.scene))

    @property
    def shows_old_figure(self) -> bool:
        result = self.state.fitter.result
        return self.behind and not self._is_of(
            result.focus.scene if result and self.state.fitter.up_to_date else self.state.document.scene
        )

    def _costly(self) -> bool:
        """Always, though a job that finds the map finished takes no time."""
        return True
