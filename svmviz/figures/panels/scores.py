"""The model's scores beside the baseline's."""

from dataclasses import dataclass

import numpy as np

from svmviz.analysis.scored import Scored, Source, has_rare_class
from svmviz.figures.charts.figure import Figure
from svmviz.figures.charts.table import TableFigure
from svmviz.figures.panels.scoring import Scores, ScoringPanel, at_threshold, unscored
from svmviz.figures.panels.view_state import ViewState
from svmviz.learning.capabilities import Capability
from svmviz.report.headline import LONGEST_NAME, groups_sentence, lowest_recalls, short_name
from svmviz.report.scores import TITLES, baseline_text, counted_points, score_text, verdict
from svmviz.report.tuning import ON_TEST_POINTS
from svmviz.report.words import number, percent
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene

OF_A_CLASS = ("precision", "recall", "f1")


def _title(scene: Scene, score: str) -> str:
    if score not in OF_A_CLASS:
        return TITLES[score]
    if not scene.has(Capability.TWO_SIDES):
        return f"{TITLES[score]}, mean of classes"
    name = scene.labelling.side_names[1]
    return f"{TITLES[score]} of {name if len(name) <= LONGEST_NAME else '+1'}"


def _recall_rows(scene: Scene, scored: Scored) -> list[list[str]]:
    """The baseline finds all of one class, and none of any other."""
    (common,) = scene.labelling.names(np.array([scored.constant])) or []
    lowest = lowest_recalls(scene, scored).items()
    return [[f"Recall of {short_name(name)}", percent(share), percent(name == common)] for name, share in lowest]


@dataclass(frozen=True)
class ScoresPanel(ScoringPanel):
    name = "scores"
    title = "Scores"
    meaning = "How good the predictions are, beside a baseline that says the same of every point."
    height_share = 235

    def figure(self, result: Result, value: Scores, view: ViewState) -> Figure:
        if value is None:
            return unscored(result, "Once there is a fit, it is scored here.")
        scene, scored = result.scene, at_threshold(value, result.scene, view)
        columns = {"model": scored.scores} | ({"baseline": scored.baseline} if scored.baseline else {})
        rows = {
            name: [_title(scene, name), *(score_text(name, scores[name]) for scores in columns.values())]
            for name in scored.scores
        }
        first = [rows.pop(scored.leading)]
        if has_rare_class(scene.sample):
            del rows["recall"]
            first += _recall_rows(scene, scored)
        notes = [f"At the threshold f ≥ {number(scored.threshold, 12)}."] if scored.threshold else []
        if said := verdict(scene, scored):
            notes.append(said)
        if scored.threshold and scored.source is Source.TEST:
            notes.append(ON_TEST_POINTS.headline)
        elif scored.baseline and not said:
            notes.append(f"The baseline is {baseline_text(scene, scored)}.")
        if scored.source is Source.FOLDS:
            notes.append(groups_sentence(scene))
        table = [[counted_points(scored), *columns], *first, *rows.values()]
        return TableFigure(table, " ".join(filter(None, notes)), alarmed=bool(said))
