"""The model's scores beside the baseline's."""

from functools import partial

import numpy as np

from svmviz.analysis.scored import Scored, Source, has_rare_class
from svmviz.figures.charts.figure import Figure
from svmviz.figures.charts.table import TableFigure
from svmviz.learning.capabilities import Capability
from svmviz.report.headline import LONGEST_NAME, groups_sentence, lowest_recalls, short_name
from svmviz.report.scores import TITLES, baseline_text, counted_points, score_text, verdict
from svmviz.report.tuning import ON_TEST_POINTS
from svmviz.report.words import number, percent
from svmviz.scene.advice import on_balance
from svmviz.scene.scene import Scene
from svmviz.ui.panels.scoring import ScoringPanel
from svmviz.ui.state.document import SceneDocument
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.stock import button

OF_A_CLASS = ("precision", "recall", "f1")


def balance_classes(document: SceneDocument) -> None:
    if advice := on_balance(document.scene):
        document.edit(advice.followed)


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


class ScoresPanel(ScoringPanel):
    name = "scores"
    title = "Scores"
    meaning = "How good the predictions are, beside a baseline that says the same of every point."
    height_share = 235
    without_fit = "Once there is a fit, it is scored here."

    def __init__(self, state: WindowState) -> None:
        super().__init__(state)
        meaning = "Weight the classes so that the rare one costs as much in all as the common one"
        self.balance = button("Balance the classes", meaning, partial(balance_classes, state.document))
        self.header.insertWidget(self.header.indexOf(self.source), self.balance)
        self.balance.hide()

    def refreshed(self) -> None:
        super().refreshed()
        advice = on_balance(self.result.scene) if self.result else None
        self.balance.setVisible(advice is not None)
        self.balance.setText(advice.remedy if advice else "")

    def figure_of(self, scene: Scene, scored: Scored) -> Figure:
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
