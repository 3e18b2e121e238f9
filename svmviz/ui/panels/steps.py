"""One player for the perceptron and for every way to the optimum."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtWidgets import QSlider

from svmviz.analysis.methods import SMO, SOLVERS, InteriorPoint, Pegasos
from svmviz.analysis.methods.perceptron import Updates
from svmviz.analysis.methods.run import Run, Solver, made_feasible
from svmviz.analysis.obstacles import Unavailable
from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.plot.overlays import Overlay
from svmviz.learning.capabilities import Capability
from svmviz.learning.model import Status
from svmviz.report.sentences import why_unavailable
from svmviz.report.steps import destination
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene
from svmviz.ui.panels.panel import Panel
from svmviz.ui.panels.steps_figure import COLOUR, SolverStep, StepsFigure
from svmviz.ui.panels.view import PanelView
from svmviz.ui.state.knobs import Knobs, attribute, whole
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.knobs import choice
from svmviz.ui.widgets.stock import Chooser, button, describe

# A short run plays at the slow pace. A longer one speeds up, to last about PLAY_MS.
SLOWEST_MS, FASTEST_MS, PLAY_MS = 600, 50, 20_000
MAX_STEP = MAX_SEED = 10**9
METHODS = {Updates.name: Updates.title} | {name: kind.title for name, kind in SOLVERS.items()}


def step_of(scene: Scene, method: str, seed: int, known: Run | None, wanted: int | None) -> SolverStep | str:
    """Or why the method cannot run."""
    try:
        if known is None and method == Updates.name:
            known = Updates.of(scene.sample, scene.order_seed)
        return SolverStep.of(
            known or SOLVERS[method].of(scene.sample, scene.machine, seed), seed, wanted, scene.numbers
        )
    except Unavailable as reason:
        return why_unavailable(reason)


def _boundary(step: SolverStep, scene: Scene) -> Overlay:
    recipe = {"method": step.run.name, "step": step.done} | ({"seed": step.seed} if step.seed else {})
    return Overlay(f"{step.run.title}, this step", COLOUR, scene, (step.model,), recipe=recipe)


def overlays_of(step: SolverStep, scene: Scene) -> dict[str, Overlay]:
    overlays = {"boundary": _boundary(step, scene)}
    if len(step.run.touched(1)):
        overlays["point"] = Overlay("touched by the step", COLOUR, scene, marked=scene.indices[step.touched])
    return overlays


def boundary_of(scene: Scene, method: str, seed: int, wanted: int | None) -> Overlay | None:
    step = step_of(scene, method, seed, None, wanted)
    return _boundary(step, scene) if isinstance(step, SolverStep) else None


class StepsPanel(Panel):
    name = "steps"
    title = "Step by step"
    meaning = "Watch a method find its boundary: the perceptron, or one of four ways to the SVM's optimum."
    needs = Capability.TWO_SIDES | Capability.ALPHA
    height_share = 330

    def __init__(self, state: WindowState) -> None:
        super().__init__(state, PanelView(state, "Bars of this step's α"))
        self._wanted: int | None = None  # None stays with the last step, however many there are
        self._seed = 0
        self._clock = QTimer(self)
        self._clock.timeout.connect(self._tick)
        self.method = Chooser("Method", "The method to follow", self.set_method)
        self.method.setSizeAdjustPolicy(Chooser.SizeAdjustPolicy.AdjustToContents)
        self.method.show_options(METHODS, Updates.name)
        self.header.addWidget(self.method)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        describe(self.slider, "Step slider", "Drag through the steps")
        self.slider.valueChanged.connect(self._go_to)
        self.slider.sliderPressed.connect(self._pause)
        self.play = button("Play", "Play or pause the steps", self._play_or_pause)
        self.restart = button("Restart", "Run again from another random start", self._restart)
        self._buttons = (
            button("Back", "Take back one step", lambda: self._move(-1)),
            self.play,
            button("Step", "Take one step, or after the last start again", lambda: self._move(1)),
            self.restart,
        )
        for widget in self._buttons:
            widget.setStyleSheet("min-width: 2.6em; padding-left: 4px; padding-right: 4px")
        self.add_row(self.slider, *self._buttons)
        self.restart.hide()
        self._origin = state.document.scene.origin
        state.document.changed.connect(self._forget_other_data)

    @property
    def step(self) -> SolverStep | None:
        return self.value if isinstance(self.value, SolverStep) else None

    @property
    def subject(self) -> str:
        return f"{METHODS[self.method.key]}, step by step"

    def set_method(self, name: str) -> None:
        self.method.show_options(METHODS, name)
        self._wanted, self._seed = None, 0
        self._pause()
        self.recompute()

    def shown_with(self, names: Sequence[str]) -> None:
        if "perceptron" in names and self.method.key != Updates.name:
            self.set_method(Updates.name)
        elif "programme" in names and self.method.key == Updates.name:
            self.set_method(InteriorPoint.name)

    def _restart(self) -> None:
        self._wanted, self._seed = None, self._seed + 1
        self._pause()
        self.recompute()

    def _forget_other_data(self) -> None:
        if self.state.document.scene.origin is not self._origin:
            self._origin, self._wanted, self._seed = self.state.document.scene.origin, None, 0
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
            # A long run gathers pace, because most happens in its first steps.
            stride = min(4 * self.slider.maximum() * FASTEST_MS // PLAY_MS, self.slider.value() // 25)
            self.slider.setValue(self.slider.value() + max(stride, 1))
            if self.slider.value() == self.slider.maximum():
                self._pause()

    def knobs(self) -> Knobs:
        usual = InteriorPoint.name if "programme" in self.beside and "perceptron" not in self.beside else Updates.name
        return {
            "method": choice(self.method, METHODS, usual),
            "step": attribute(self, "_wanted", None, whole(0, MAX_STEP)),
            "seed": attribute(self, "_seed", 0, whole(0, MAX_SEED)),
        }

    def start_afresh(self) -> None:
        self._pause()
        super().start_afresh()

    def job(self, result: Result) -> Callable[[], SolverStep | str]:
        scene, before, method = result.scene, self.result.scene if self.result else None, self.method.key
        if result.model is None and result.outcome.status != Status.NOT_SEPARABLE and method == Updates.name:
            return lambda: "Once there is a fit, the perceptron's updates can be played here."
        seed = self._seed if self._restarts(scene) else 0
        same = before and before.same_problem(scene) and before.order_seed == scene.order_seed
        known = self.step.run if same and self.step and (self.step.run.name, self.step.seed) == (method, seed) else None
        return partial(step_of, scene, method, seed, known, self._wanted)

    def _restarts(self, scene: Scene) -> bool:
        """True where another start can end somewhere else."""
        return bool(self.method.key == Pegasos.name or (self.method.key == SMO.name and not scene.kernel.always_mercer))

    def refreshed(self) -> None:
        step = self.step
        for widget in (self.slider, *self._buttons):
            widget.setEnabled(step is not None)
        self.restart.setVisible(self.result is not None and self._restarts(self.result.scene))
        self.method.setToolTip(destination(step.run) if step else "The method to follow")
        if step is None:
            self._pause()
            return
        self.slider.blockSignals(True)
        self.slider.setRange(0, step.run.total)
        self.slider.setValue(step.run.total if self._wanted is None else self._wanted)
        self.slider.blockSignals(False)
        if (self._wanted or 0) >= step.run.total and not self.worker.busy and step.run.name == self.method.key:
            self._wanted = None

    def publish(self) -> None:
        """The programme panel draws SMO's step, from the α that it began at."""
        super().publish()
        step, stepping = self.step if self.isVisible() else None, self.state.stepping
        if step and self.result and isinstance(step.run, SMO):
            taken = max(step.done, 1)
            stepping.show(self.result.scene, step.run.alpha(taken - 1), tuple(step.run.touched(taken).tolist()))
        elif step and self.result and isinstance(step.run, InteriorPoint) and step.done < step.run.total:
            stepping.show(self.result.scene, made_feasible(step.run.programme, step.alpha))
        else:
            stepping.clear()

    def overlays(self, result: Result) -> dict[str, Overlay]:
        return overlays_of(self.step, result.scene) if self.step else {}

    def figure(self, result: Result) -> Figure:
        if (step := self.step) is None:
            return Placeholder(self.value or "")
        fit = step.run.goal if isinstance(step.run, Solver) else result.model
        fitted = fit.alpha if fit else np.zeros(len(result.scene.rows))
        return StepsFigure(result.scene, step, fitted, self.state.selection.highlighted(result.scene))

    def hideEvent(self, event: QEvent) -> None:
        self._pause()
        super().hideEvent(event)
