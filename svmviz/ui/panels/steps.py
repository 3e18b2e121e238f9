"""The perceptron one update at a time, with its mistake counts against the machine's α."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QSlider

from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.capabilities import Capability
from svmviz.learning.machines.perceptron import Perceptron, model_after
from svmviz.learning.model import Model, Status, Trace
from svmviz.report.words import counted, number
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene
from svmviz.ui.charts.bars import Bars, Slots
from svmviz.ui.charts.figure import Figure, Placeholder
from svmviz.ui.charts.look import Look
from svmviz.ui.charts.text import Writer
from svmviz.ui.panels.linked import MISS, Hit, LinkedView
from svmviz.ui.panels.panel import Panel
from svmviz.ui.state.overlays import Overlay
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.stock import button, describe

# A short run plays at the slow pace. A longer one speeds up, to last about PLAY_MS.
SLOWEST_MS, FASTEST_MS, PLAY_MS = 600, 50, 20_000
COLOUR = 1


@dataclass(frozen=True, eq=False)
class Step:
    numbers: Ints
    trace: Trace
    done: int
    model: Model

    @property
    def total(self) -> int:
        return len(self.trace.updates)

    @property
    def correcting(self) -> Ints:
        """The point of the next update, or none after the last."""
        return self.trace.updates[self.done : self.done + 1]

    def __str__(self) -> str:
        for index in self.correcting:
            margin = number(self.model.margins[index], 3)
            return f"{self.done:,} of {self.total:,} done. Correcting #{self.numbers[index]}: y·f = {margin} ≤ 0"
        verdict = "Converged" if self.trace.converged else "Not converged: stopped"
        return f"{verdict} after {counted(self.total, 'update')}"


def _step(scene: Scene, known: Trace | None, wanted: int | None) -> Step:
    perceptron = Perceptron(scene.order_seed)
    trace = known or perceptron.run(scene.sample)
    done = len(trace.updates) if wanted is None else min(wanted, len(trace.updates))
    return Step(scene.numbers, trace, done, model_after(perceptron, scene.sample, trace, done))


@dataclass(frozen=True, eq=False)
class StepsFigure:
    """Two bars per point, grouped by class: its mistakes so far go up, and the machine's α goes down."""

    scene: Scene
    step: Step
    alpha: Floats
    highlighted: Ints

    def _bars(self, rect: QRectF, look: Look) -> tuple[Bars, Slots]:
        box = rect.adjusted(*(look.scale * gap for gap in (68, 22, -8, -4)))
        slots = Slots(np.argsort(-self.scene.signs, kind="stable"), box.width())
        return Bars(box, len(slots), -1, 1), slots

    def hit(self, position: QPointF, rect: QRectF, look: Look) -> Hit:
        (bars, slots), mistakes = self._bars(rect, look), self.step.model.alpha
        if not len(near := bars.slots_at(position)):
            return MISS
        index = slots.tallest_among(near, mistakes if position.y() < bars.pixel(0) else np.abs(self.alpha))
        count = counted(int(mistakes[index]), "mistake")
        text = f"#{self.scene.numbers[index]}: {count}, {self.scene.machine.title} α = {number(self.alpha[index], 6)}"
        return (index,), text

    def paint(self, painter: QPainter, rect: QRectF, look: Look) -> None:
        bars, slots = self._bars(rect, look)
        box, middle = bars.box, bars.pixel(0)
        caption, writer = Writer(painter, look.font(12), look.ink), Writer(painter, look.font(11), look.muted)
        if caption.width(str(self.step)) > rect.width() - 8:
            caption = Writer(painter, look.font(12 * (rect.width() - 24) / caption.width(str(self.step))), look.ink)
        caption.write(rect.center().x(), rect.top() + 10 * look.scale, str(self.step), 0.5)
        bars.shade(painter, slots.holding(self.step.correcting), look.accents[COLOUR])
        bars.shade(painter, slots.holding(self.highlighted), look.highlight)
        mistakes_at_end = float(np.bincount(self.step.trace.updates).max())
        sizes, symbol = np.abs(self.alpha), "|α|" if self.alpha.min() < 0 else "α"
        lower = f"{self.scene.machine.title} {symbol}"
        if writer.width(lower) > box.left() - rect.left() - 6:
            lower = f"fitted {symbol}"
        halves = ("mistakes", self.step.model.alpha, mistakes_at_end, 1), (lower, sizes, sizes.max(), -1)
        for name, values, tallest, direction in halves:
            shown = slots.tallest(values)
            heights = direction * values[shown] / (tallest or 1)
            bars.draw(painter, look, heights, look.class_colours, self.scene.styles[shown] % len(look.class_colours))
            writer.write(box.left() - 5, middle - direction * writer.height * 0.55, name, 1)
            if box.height() > 3.6 * writer.height:
                end = middle - direction * (box.height() - writer.height * 0.7) / 2
                writer.write(box.left() - 5, end, number(tallest) if tallest else "no fit", 1)
        painter.setPen(look.pen(look.ink))
        painter.drawLines([QLineF(box.left(), middle, box.right(), middle), QLineF(box.topLeft(), box.bottomLeft())])


class StepsPanel(Panel):
    name = "steps"
    title = "Perceptron, step by step"
    meaning = "Each update adds 1 to the α of a point with y·f ≤ 0, so the perceptron's α counts mistakes."
    needs = Capability.TWO_SIDES | Capability.ALPHA

    def __init__(self, state: WindowState) -> None:
        super().__init__(state, LinkedView(state, "Bars of mistakes"))
        self._wanted: int | None = None  # None stays with the last update, however many there are
        self._clock = QTimer(self)
        self._clock.timeout.connect(self._tick)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        describe(self.slider, "Update slider", "Drag through the perceptron's updates")
        self.slider.valueChanged.connect(self._go_to)
        self.slider.sliderPressed.connect(self._pause)
        self.play = button("Play", "Play or pause the updates", self._play_or_pause)
        self._buttons = (
            button("Back", "Take back one update", lambda: self._move(-1)),
            self.play,
            button("Step", "Make one update, or after the last start again", lambda: self._move(1)),
        )
        for widget in self._buttons:
            widget.setStyleSheet("min-width: 3em; padding-left: 4px; padding-right: 4px")
        self.add_row(self.slider, *self._buttons)
        self._origin = state.document.scene.origin
        state.document.changed.connect(self._forget_other_data)

    def _forget_other_data(self) -> None:
        if self.state.document.scene.origin is not self._origin:
            self._origin, self._wanted = self.state.document.scene.origin, None
            self._pause()

    def _go_to(self, done: int) -> None:
        self._wanted = None if done == self.slider.maximum() else done
        self.recompute()

    def _move(self, by: int) -> None:
        self._pause()
        done = self.slider.value() + by
        self.slider.setValue(0 if done > self.slider.maximum() else done)

    def _pause(self) -> None:
        self._clock.stop()
        self.play.setText("Play")

    def _play_or_pause(self) -> None:
        if self._clock.isActive():
            self._pause()
            return
        if self._wanted is None:
            self.slider.setValue(0)
        self._clock.start(min(max(PLAY_MS // max(self.slider.maximum(), 1), FASTEST_MS), SLOWEST_MS))
        self.play.setText("Pause")

    def _tick(self) -> None:
        if not self.worker.busy and not self.state.document.in_gesture:
            self.slider.setValue(self.slider.value() + max(self.slider.maximum() * FASTEST_MS // PLAY_MS, 1))
            if self.slider.value() == self.slider.maximum():
                self._pause()

    def job(self, result: Result) -> Callable[[], Step | None]:
        scene, wanted, before = result.scene, self._wanted, self.result.scene if self.result else None
        if result.model is None and result.outcome.status != Status.NOT_SEPARABLE:
            return lambda: None
        same = before and before.same_problem(scene) and before.order_seed == scene.order_seed
        known = self.value.trace if same and self.value else None
        return lambda: _step(scene, known, wanted)

    def refreshed(self) -> None:
        step = self.value
        for widget in (self.slider, *self._buttons):
            widget.setEnabled(step is not None)
        if step is None:
            self._pause()
            return
        self.slider.blockSignals(True)
        self.slider.setRange(0, step.total)
        self.slider.setValue(step.total if self._wanted is None else self._wanted)
        self.slider.blockSignals(False)
        if step.done == step.total and not self.worker.busy:
            self._wanted = None

    def overlays(self, result: Result) -> dict[str, Overlay]:
        if self.value is None:
            return {}
        scene = result.scene
        return {
            "boundary": Overlay("perceptron at this step", COLOUR, scene, (self.value.model,)),
            "point": Overlay("being corrected", COLOUR, scene, marked=scene.indices[self.value.correcting]),
        }

    def figure(self, result: Result) -> Figure:
        if self.value is None:
            return Placeholder("Once there is a fit, the perceptron's updates can be played here.")
        alpha = result.model.alpha if result.model else np.zeros(len(result.scene.rows))
        return StepsFigure(result.scene, self.value, alpha, self.state.selection.highlighted(result.scene))

    def hideEvent(self, event: QEvent) -> None:
        self._pause()
        super().hideEvent(event)
