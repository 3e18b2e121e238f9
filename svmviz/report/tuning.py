"""A search for settings, in words."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from svmviz.analysis.cross_validation import CV_ERROR, FOLDS, Score
from svmviz.analysis.obstacles import Obstacle, Unavailable
from svmviz.analysis.scored import has_rare_class
from svmviz.analysis.tuning import TEST_ERROR, Map, Search, by_folds, tuned_settings
from svmviz.learning.capabilities import Capability
from svmviz.learning.model import Status
from svmviz.learning.tasks import Task
from svmviz.report.estimates import WORDINGS, error_text
from svmviz.report.scores import TITLES, groups_sentence, score_text
from svmviz.report.sentences import why_unavailable
from svmviz.report.words import number, setting_name
from svmviz.scene.scene import Scene


def nothing_to_tune(scene: Scene) -> str:
    """Empty if there is something."""
    if tuned_settings(scene.kernel, scene.machine):
        return ""
    return f"{scene.machine.title} with the {scene.kernel.name} kernel has no setting to tune. Choose another kernel."


def why_no_best(search: Search) -> str:
    outcome = search.witness
    if outcome and outcome.model is None and outcome.status != Status.INEXACT:
        return f"No setting has a fit. {outcome.message}"
    fitted = outcome and outcome.comparable and search.map.quantity != CV_ERROR
    return why_unavailable(Unavailable(Obstacle.NO_SCORE if fitted else Obstacle.NOTHING_CERTIFIED))


@dataclass(frozen=True)
class Caution:
    """A reason not to take the best setting at its word."""

    headline: str
    reason: str

    def __str__(self) -> str:
        return f"{self.headline} {self.reason}"


ON_TEST_POINTS = Caution(
    "Tuning on the test points spoils them as a test.",
    "Their error at the setting that they chose is too hopeful. Choose by cross-validation, and test once.",
)
NO_RIGHT_ANSWERS = Caution(
    "The fewest outliers is only the loosest region.",
    "One class has no right answers. Set ν to the share that you expect, and a kernel that keeps this score near it.",
)
NOT_CONVEX = Caution(
    "This kernel's fits may not be optimal.",
    "Where it breaks Mercer's condition they are scored as they stand, with no certificate.",
)
RARE_CLASS = Caution(
    "Some folds lack a class, so this score is rough.", f"That class has fewer than {FOLDS} training points."
)
IGNORES_RARE_CLASS = Caution(
    "This score rewards ignoring the rare class.", "Balanced accuracy gives that class its due."
)


def cautions(scene: Scene, quantity: str) -> list[Caution]:
    """The gravest first."""
    sizes = np.unique(scene.sample.targets, return_counts=True)[1]
    by_class = quantity in ("balanced_accuracy", "precision", "recall", "f1", "auc")
    applies = {
        ON_TEST_POINTS: quantity == TEST_ERROR,
        NO_RIGHT_ANSWERS: not scene.has(Capability.CROSS_VALIDATION),
        NOT_CONVEX: not scene.kernel.always_mercer,
        RARE_CLASS: by_class and bool((sizes < FOLDS).any()),
        IGNORES_RARE_CLASS: has_rare_class(scene.sample) and not by_class,
    }
    return [caution for caution, holds in applies.items() if holds]


def score_name(quantity: str) -> str:
    return WORDINGS[quantity].title if quantity in WORDINGS else TITLES[quantity]


def score_title(quantity: str) -> str:
    """Its name, with which points it counts."""
    return score_name(quantity) + (", cross-validated" if quantity in TITLES else "")


def value_text(quantity: str, value: float, task: Task) -> str:
    return error_text(value, task) if quantity in WORDINGS else score_text(quantity, value)


def with_spread(quantity: str, score: Score, task: Task) -> str:
    """Such as "8.0% ± 1.2%"."""
    value, error = value_text(quantity, score.value, task), score.standard_error
    if error is None:
        return value
    return f"{value} ± {value_text(quantity, error, task) if task.error_is_share else number(error, 2)}"


def folds_text(quantity: str, score: Score, task: Task) -> str:
    return ", ".join(value_text(quantity, value, task) for value in score.folds)


def setting_text(found: Map, setting: Mapping[str, float]) -> str:
    return ", ".join(f"{setting_name(steps.parameter)} = {number(setting[steps.name], 5)}" for steps in found.grid)


def grid_sentence(found: Map, scene: Scene) -> str:
    nouns = {CV_ERROR: "error", "pair_error": "share of pairs out of order", "outlier_share": "share of outliers"}
    name = nouns.get(found.quantity) or score_name(found.quantity)
    name = name.lower() if name[1].islower() else name
    groups = scene.sample.groups
    count = min(FOLDS, len(scene.rows) if groups is None else groups.max() + 1)
    folds = f"{count}-fold " if by_folds(found.quantity) else ""
    ranges = ", and ".join(
        f"{len(steps.values)} {'values ' * (steps is found.grid[0])}of {setting_name(steps.parameter)} "
        f"from {steps.values[0]:g} to {steps.values[-1]:g}"
        for steps in found.grid
    )
    together = groups_sentence(scene) if by_folds(found.quantity) else ""
    return f"The {'lowest' if found.sign > 0 else 'highest'} {folds}{name} among {ranges}. {together}".strip()


def edge_sentences(found: Map) -> list[str]:
    setting = found.setting(found.best) if found.best else {}
    return [
        f"The best {setting_name(steps.parameter)} is on the edge of the grid, so a "
        f"{'smaller' if setting[steps.name] == steps.values[0] else 'larger'} one may do better."
        for steps in found.on_edge
    ]
