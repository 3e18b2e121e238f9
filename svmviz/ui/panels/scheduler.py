"""When a panel computes: off the GUI thread, only while it is visible, and never so as to hold up the plot."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from svmviz.figures.panels.panel import Computed, Panel
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.state.worker import Worker

# During a gesture a panel is refreshed this often, and only if it costs no more than LIVE_SECONDS.
THROTTLE_MS = 120
LIVE_SECONDS = 0.012
BEHIND_MS = 250


class Scheduler(QObject):
    changed = Signal()  # `computed` or `objection` is new, or gone
    staleness_changed = Signal(str, bool, bool)  # a word on its progress; it can be stopped; its figure is old

    def __init__(self, widget: QWidget, state: WindowState, panel: Panel[Any]) -> None:
        super().__init__(widget)
        self._widget, self.state, self.panel = widget, state, panel
        self.answered: Result | None = None  # the fit on show, even if the panel objects to it
        self.computed: Computed[Any] | None = None
        self.objection = ""
        self.stopped = False  # by the user; nothing is computed until they resume
        self._asked: Result | None = None
        self._asked_inputs = self._computed_inputs = self._inputs
        self._overdue = False
        self.worker = Worker(self)
        self.worker.finished.connect(lambda answer: self._take(*answer))
        self._throttle = QTimer(self, singleShot=True, interval=THROTTLE_MS)
        self._throttle.timeout.connect(self._compute)
        self._stale_timer = QTimer(self, interval=BEHIND_MS)
        self._stale_timer.timeout.connect(self._show_staleness)
        state.document.changed.connect(self._on_edit)
        state.fitter.resumed.connect(self._on_edit)
        state.fitter.hid.connect(self._forget_answer)
        state.fitter.changed.connect(self.schedule)
        state.document.gesture_ended.connect(self.schedule)

    def job(self, result: Result) -> Callable[[], Any]:
        """Called on the GUI thread. What it returns runs on the worker's."""
        if (earlier := self.computed) and self._serves(result.scene):
            return lambda: earlier.value
        return partial(self.panel.suited_to(result.scene).compute, result, self.state.view, earlier)

    @property
    def costly(self) -> bool:
        return self.worker.seconds > LIVE_SECONDS or (self.worker.busy and self._overdue)

    @property
    def behind(self) -> bool:
        resting = self.stopped or self.state.fitter.stopped or self._serves(self.state.document.scene)
        return not resting and (not self._current or self.worker.busy)

    @property
    def shows_old_figure(self) -> bool:
        return self.behind and not self._current

    def schedule(self) -> None:
        if not self._widget.isVisible():
            return
        # Other axes or another slice bring a new scene with the same fit, and the value holds for that too.
        result = self.state.fitter.result
        if result and self.answered and self.answered.scene is not result.scene and _same_fit(self.answered, result):
            self._show(result, self.computed)
        if not self.state.document.in_gesture:
            self._compute()
        elif not self._throttle.isActive() and not self.costly:
            self._throttle.start()

    def follow_inputs(self) -> None:
        """The options or the view state have changed, in a way that `compute` may or may not notice."""
        if self._inputs != self._asked_inputs:
            self.schedule()

    def abandon(self) -> None:
        if self.worker.busy:
            self.worker.cancel()
            self._asked = None

    def stop_or_resume(self) -> None:
        self.stopped = not self.stopped
        if self.stopped:
            self._forget()  # the old figure would pass for the present one
        else:
            self.schedule()
            self.changed.emit()
            self._show_staleness()

    def start_afresh(self) -> None:
        """Nothing of an earlier scene stays, and no fit of one is taken up, since it could undo the options."""
        self.abandon()
        self.stopped = False
        if self.computed and self._current:
            self._take(self.answered, self.computed, self._computed_inputs)
        elif self.answered or self._widget.isVisible():
            self._take(None)
        self._asked = None if self.state.fitter.up_to_date else self.state.fitter.result
        self._asked_inputs = self._inputs
        self.schedule()

    @property
    def _inputs(self) -> object:
        """All that a value depends on besides the fit."""
        panel = self.panel
        options = [getattr(panel, name) for name, spec in panel.specs.items() if not spec.redraws]
        return options, panel.reads(self.state.view)

    @property
    def _current(self) -> bool:
        return self.answered is not None and self.answered.scene.same_problem(self.state.document.scene)

    def _serves(self, scene: Scene) -> bool:
        if self.computed is None or self._computed_inputs != self._inputs:
            return False
        return self.panel.suited_to(scene).serves(self.computed, scene, self.state.view)

    def _compute(self) -> None:
        result, inputs = self.state.fitter.result, self._inputs
        if result is None:
            self._forget()
            return
        done = _same_fit(self._asked, result) and inputs == self._asked_inputs
        occupied = self.state.document.in_gesture and self.worker.busy
        if done or occupied or self.stopped or not self._widget.isVisible():
            return
        self._asked, self._asked_inputs = result, inputs
        if self._objection_to(result):
            self.worker.cancel()
            self._take(result)
            return
        problem = self.panel.problem_in(result)
        panel, job = self.panel.suited_to(problem.scene), self.job(problem)
        self.worker.submit(lambda: (result, Computed(panel, problem, job()), inputs))
        self._stale_timer.start()

    def _objection_to(self, result: Result) -> str:
        problem = self.panel.problem_in(result)
        return self.panel.suited_to(problem.scene).objection(problem, self.state.fitter.hidden)

    def _forget(self) -> None:
        self.abandon()
        self._asked = None
        self._take(None)

    def _forget_answer(self) -> None:
        """At once, and on show or not: the old figure must not outlast the toggle by a single paint."""
        self.abandon()
        self._asked = None
        self._take(self.answered and self.answered.without_answer(), self.computed, self._computed_inputs)

    def _on_edit(self) -> None:
        if self._asked and not self._asked.scene.same_problem(self.state.document.scene) and self.costly:
            self.abandon()
        if self._widget.isVisible() and not self._stale_timer.isActive():
            self._stale_timer.start()

    def _take(self, answered: Result | None, computed: Computed[Any] | None = None, inputs: object = None) -> None:
        latest, self._computed_inputs, self._overdue = self.state.fitter.result, inputs, False
        self._show(latest if latest and _same_fit(answered, latest) else answered, computed)
        self._stale_timer.start()
        self.staleness_changed.emit("", self.stopped, False)

    def _show(self, answered: Result | None, computed: Computed[Any] | None) -> None:
        self.answered, self.computed = answered, None
        self.objection = self._objection_to(answered) if answered else ""
        if answered and computed and not self.objection:
            self.computed = replace(computed, result=self.panel.problem_in(answered))
        self.changed.emit()

    def _drop_misleading_figure(self) -> None:
        """While a slow job runs, an old figure may stay, dimmed, but not an old objection or a figure of other data."""
        if self.answered:
            old, new = self.answered.scene, self.state.document.scene
            if (self.objection and self.worker.busy) or old.origin is not new.origin or old.task is not new.task:
                self._asked = self._asked if self.worker.busy else None
                self._show(None, None)

    def _show_staleness(self) -> None:
        self._drop_misleading_figure()
        busy, progress = self.worker.busy, self.worker.progress
        self._overdue = self.behind and self._widget.isVisible()
        if not self._overdue:
            self._stale_timer.stop()
        word = "waiting…" if not busy else "updating…" if progress is None else f"updating… {progress:.0%}"
        self.staleness_changed.emit(word * self._overdue, self.stopped or busy, self._overdue and self.shows_old_figure)


def _same_fit(known: Result | None, result: Result) -> bool:
    """True if they differ at most in how they are seen."""
    if known is None or known.outcome is not result.outcome or not known.scene.same_problem(result.scene):
        return False
    return (known.scene.opened, known.scene.order_seed) == (result.scene.opened, result.scene.order_seed)
