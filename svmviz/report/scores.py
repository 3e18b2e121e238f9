"""What each score is called, and how it is written."""

from dataclasses import replace

import numpy as np

from svmviz.analysis.scored import Scored, Source
from svmviz.learning.capabilities import Capability
from svmviz.report.words import class_name, counted, number, percent
from svmviz.scene.advice import Advice, on_balance
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene

FEWEST_ADVISED = 30
SOURCES = {Source.TRAINING: "Training", Source.FOLDS: "Cross-validated", Source.TEST: "Test"}
TITLES = {
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "auc": "AUC",
    "rms_error": "RMS error",
    "r2": "R²",
    "pair_error": "Pairs out of order",
    "outlier_share": "Outliers",
    "hamming_loss": "Hamming loss",
    "exact_match": "Exact match",
}


def score_text(name: str, value: float | None) -> str:
    if value is None or name == "rms_error":
        return number(value)
    if name in ("f1", "auc", "r2"):
        # A score short of perfect must not round to 1.
        return f"{min(value, 0.999) if value < 1 else value:.3f}".replace("-0.000", "0.000").replace("-", "−")
    return percent(value)


def counted_points(scored: Scored) -> str:
    """Such as "171 test points"."""
    count = len(scored.predictions.targets)
    if scored.source is Source.FOLDS:
        return f"{counted(count, 'point')}, cross-validated"
    return counted(count, f"{SOURCES[scored.source].lower()} point")


def baseline_text(scene: Scene, scored: Scored) -> str:
    """What the baseline does."""
    if scored.constant is None:
        return ""
    if names := scene.labelling.names(np.array([scored.constant])):
        return f"calling every point {class_name(names[0])}"
    return f"predicting the mean, {number(scored.constant)}" if scene.has(Capability.TARGET) else "a constant f"


def verdict(scene: Scene, scored: Scored) -> str:
    """Empty if the model beats the baseline. A rare class is worth some accuracy, so balanced accuracy counts too."""
    leading = [name for name in (next(iter(scored.scores)), "balanced_accuracy") if name in scored.scores]
    beaten = [scored.beats_baseline(name) for name in leading]
    if any(beaten) or None in beaten:
        return ""
    return f"The model does no better than {baseline_text(scene, scored)}."


def advice_on_fit(result: Result) -> Advice | None:
    """For a model that ignores a rare class. A few points are a worked example, and get none."""
    scene = result.scene
    if result.model is None or len(scene.rows) < FEWEST_ADVISED or not (advice := on_balance(scene)):
        return None
    said = verdict(scene, Scored.on_training(result.model))
    return replace(advice, text=f"{said} {advice.text}") if said else None
