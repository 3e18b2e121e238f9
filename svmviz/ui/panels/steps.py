"""The player that moves through a method's steps."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QSlider

from svmviz.figures.panels.steps import SolverStep, StepsPanel
from svmviz.report.steps import destination
from svmviz.ui.panels.widget import PanelWidget
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.stock import button, describe

# A short run plays at the slow pace. A longer one speeds up, to last about PLAY_MS.
SLOWEST_MS, FASTEST_MS, PLAY_MS = 600, 50, 20_000


class StepsWidget(PanelWidget[StepsPanel]):
    def __init__(self, state: WindowState, kind: type[StepsPanel]) -> None:
        super().__init__(state, kind)
        self._clock = QTimer(self)
        self._clock.timeout.connect(self._tick)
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

    def change(self, **options: Any) -> None:
        """Another method starts at its end."""
        super().change(**({"step": None, "seed": 0} if "method" in options else {}) | options)

    def _restart(self) -> None:
        self._pause()
        self.change(step=None, seed=self.panel.seed + 1)

    def _forget_other_data(self) -> None:
        if self.state.document.scene.origin is not self._origin:
            self._origin, self.scheduler.panel = self.state.document.scene.origin, StepsPanel(self.panel.method)
            self._pause()

    def _go_to(self, done: int) -> None:
        self.change(step=None if done == self.slider.maximum() else done)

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
        if self.panel.step is None:
            self.slider.setValue(0)
        self._clock.start(min(max(PLAY_MS // max(self.slider.maximum(), 1), FASTEST_MS), SLOWEST_MS))
        self.play.setText("Pause")

    def _tick(self) -> None:
        if not self.scheduler.worker.busy and not self.state.document.in_gesture:
            # A long run gathers pace, because most happens in its first steps.
            stride = min(4 * self.slider.maximum() * FASTEST_MS // PLAY_MS, self.slider.value() // 25)
            self.slider.setValue(self.slider.value() + max(stride, 1))
            if self.slider.value() == self.slider.maximum():
                self._pause()

    def start_afresh(self) -> None:
        self._pause()
        super().start_afresh()

    def refreshed(self) -> None:
        step, wanted = self.step, self.panel.step
        for widget in (self.slider, *self._buttons):
            widget.setEnabled(step is not None)
        self.restart.setVisible(self.result is not None and self.panel.restarts(self.result.scene))
        self.controls["method"].setToolTip(destination(step.run) if step else self.panel.specs["method"].meaning)
        if step is None or step.run.name != self.panel.method:
            self._pause()
        if step is None:
            return
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, step.run.total)
            self.slider.setValue(step.run.total if wanted is None else wanted)
        settled = self.on_show and self.on_show.panel == self.panel and not self.scheduler.worker.busy
        if settled and (wanted or 0) >= step.run.total:
            self.scheduler.panel = replace(self.panel, step=None)

    def publish(self) -> None:
        super().publish()
        shown = self.on_show if self.isVisible() else None
        self.state.stepping.show(shown.panel.step_on_show(shown.result, shown.value) if shown else None)

    def hideEvent(self, event: QEvent) -> None:
        self._pause()
        super().hideEvent(event)
