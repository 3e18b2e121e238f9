"""The loss's contours have a worker of their own, so that the bars keep up with a drag however slow they are."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QWidget

from svmviz.analysis.loss_contours import has_contours
from svmviz.figures.panels.panel import Computed
from svmviz.figures.panels.weights import BallFigure, WeightsPanel
from svmviz.scene.result import Result
from svmviz.ui.panels.scheduler import Scheduler
from svmviz.ui.panels.widget import PanelWidget
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.state.worker import Worker


class ContourScheduler(Scheduler):
    """Each new fit is shown at once, with the last contours until its own come."""

    def __init__(self, widget: QWidget, state: WindowState, panel: WeightsPanel) -> None:
        super().__init__(widget, state, panel)
        self._ball: BallFigure | None = None
        self._contour_worker = Worker(self)
        self._contour_worker.finished.connect(self._take_ball)

    def job(self, result: Result) -> Callable[[], None]:
        has_ball = result.model is not None and has_contours(result.model)
        if not (has_ball and self.computed and self.computed.result.scene.origin is result.scene.origin):
            self._contour_worker.cancel()
            self._ball = None
        if has_ball:
            self._contour_worker.submit(super().job(result), not self.state.document.in_gesture)
        return lambda: None

    @property
    def behind(self) -> bool:
        return self._contour_worker.busy or super().behind

    def _take_ball(self, ball: BallFigure) -> None:
        self._ball = ball
        self._show(self.answered, self.computed)

    def _show(self, answered: Result | None, computed: Computed[Any] | None) -> None:
        super()._show(answered, computed and replace(computed, value=self._ball))


class WeightsWidget(PanelWidget[WeightsPanel]):
    scheduler_kind = ContourScheduler
