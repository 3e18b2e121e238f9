"""What the panels that score predictions share: the choice of points, and the threshold."""

from dataclasses import dataclass
from functools import lru_cache

from svmviz.analysis.scored import Scored, Source
from svmviz.figures.charts.figure import Placeholder
from svmviz.figures.panels.panel import Computed, Panel
from svmviz.figures.panels.view_state import ViewState
from svmviz.learning.capabilities import Capability
from svmviz.report.headline import why_not_validated
from svmviz.scene.result import Result, judged_by_folds
from svmviz.scene.scene import Scene

_at_threshold = lru_cache(maxsize=4)(Scored.at)  # a panel is redrawn whenever the mouse meets a point


def sources_of(scene: Scene) -> list[Source]:
    offered = {Source.FOLDS: scene.has(Capability.CROSS_VALIDATION), Source.TEST: bool(len(scene.test_rows))}
    return [source for source in Source if offered.get(source, True)]


def source_for(scene: Scene, chosen: Source | None) -> Source:
    """Until the user chooses, those that the result line leads with."""
    offered, last = sources_of(scene), Source.FOLDS if judged_by_folds(scene) else Source.TRAINING
    return next(source for source in (chosen, Source.TEST, last) if source and source in offered)


def scored_of(result: Result, view: ViewState) -> Scored | None:
    """None without a model, or if a fold's fit cannot be trusted."""
    if result.model is None:
        return None
    source = source_for(result.scene, view.source)
    if source is Source.FOLDS:
        return view.validator.scored(result.model)
    return result.tested if source is Source.TEST and result.tested else Scored.on_training(result.model)


def at_threshold(scored: Scored, scene: Scene, view: ViewState) -> Scored:
    return _at_threshold(scored, view.threshold) if view.threshold and scene.has(Capability.TWO_SIDES) else scored


Scores = Scored | None


@dataclass(frozen=True)
class ScoringPanel(Panel[Scores]):
    follows_sub_problem = False
    follows = ("scoring",)

    def reads(self, view: ViewState) -> object:
        return view.source

    def compute(self, result: Result, view: ViewState, earlier: Computed[Scores] | None) -> Scores:
        return scored_of(result, view)


def unscored(result: Result, without_fit: str) -> Placeholder:
    return Placeholder(why_not_validated(result.scene) if result.model else without_fit)
