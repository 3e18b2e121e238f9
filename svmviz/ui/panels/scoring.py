"""What the panels that score predictions share: the choice of points, and the threshold."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import ClassVar

from svmviz.analysis.scored import Scored
from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.learning.capabilities import Capability
from svmviz.report.headline import why_not_validated
from svmviz.report.scores import SOURCES
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene
from svmviz.ui.panels.panel import Panel
from svmviz.ui.state.scoring import sources_of
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.figure_view import FigureView
from svmviz.ui.widgets.stock import Chooser

MEANING = (
    "Which predictions are counted. Those for the training points flatter the model. "
    "Cross-validated ones come from five fits, each without the points that it predicts"
)

_at_threshold = lru_cache(maxsize=4)(Scored.at)  # a panel is redrawn whenever the mouse meets a point


class ScoringPanel(Panel):
    follows_sub_problem = False
    without_fit: ClassVar[str]

    def __init__(self, state: WindowState, view: FigureView | None = None) -> None:
        super().__init__(state, view)
        self.source = Chooser(f"Points for {self.title}", MEANING, state.scoring.set_source)
        self.source.setSizeAdjustPolicy(Chooser.SizeAdjustPolicy.AdjustToContents)
        self.header.addWidget(self.source)
        self.source.hide()
        state.scoring.source_changed.connect(self.recompute)
        state.scoring.threshold_changed.connect(self._follow_threshold)

    def figure_of(self, scene: Scene, scored: Scored) -> Figure:
        raise NotImplementedError

    @property
    def scored(self) -> Scored | None:
        threshold = self.state.scoring.threshold
        if self.result is None or self.value is None:
            return None
        moved = threshold and self.result.scene.has(Capability.TWO_SIDES)
        scored: Scored = _at_threshold(self.value, threshold) if moved else self.value
        return scored

    def job(self, result: Result) -> Callable[[], Scored | None]:
        return partial(self.state.scoring.scored, result, self.state.scoring.source_for(result.scene))

    def shown_with(self, names: Sequence[str]) -> None:
        self._offer_source()

    def _offer_source(self) -> None:
        """The panels share one choice, so beside the scores theirs is enough."""
        self.source.setVisible(self.result is not None and (self.name == "scores" or "scores" not in self.beside))

    def refreshed(self) -> None:
        self._offer_source()
        if self.result:
            scene = self.result.scene
            options = {source: SOURCES[source] for source in sources_of(scene)}
            self.source.show_options(options, self.state.scoring.source_for(scene))

    def figure(self, result: Result) -> Figure:
        if scored := self.scored:
            return self.figure_of(result.scene, scored)
        return Placeholder(why_not_validated(result.scene) if result.model else self.without_fit)

    def _follow_threshold(self) -> None:
        self.refreshed()
        self.publish()
        self.redraw()
