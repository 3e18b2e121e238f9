"""What each score is called, how it is written, and the one that a model is judged by, beside its baseline."""

from dataclasses import replace

import numpy as np

from svmviz.analysis.kernel_trial import MOST_CLASSES, Trial
from svmviz.analysis.scored import Scored, Source, has_rare_class
from svmviz.learning.capabilities import Capability
from svmviz.learning.tasks.scores import class_recalls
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
MOST_RECALLS = 4
LONGEST_NAME = 14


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


def short_name(name: str) -> str:
    return class_name(name) if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"


def subject_column(scene: Scene) -> str | None:
    return scene.data.columns[scene.spec.groups] if scene.spec.grouped and scene.spec.groups is not None else None


def groups_sentence(scene: Scene) -> str:
    """Empty if no rows belong together."""
    if scene.sample.groups is None:
        return ""
    subject = subject_column(scene)
    return f"Rows with the same {subject[:40]} stay in one fold." if subject else "Copies of a row stay in one fold."


def why_not_validated(scene: Scene) -> str:
    groups = scene.sample.groups
    if groups is not None and not groups.any():
        return "All the rows are of one group, so none can be held out."
    return "One of the five folds has no certified fit."


def score_phrase(name: str, value: float | None) -> str:
    """Such as "83.2% correct"."""
    text, title = score_text(name, value), TITLES[name]
    if name == "accuracy":
        return f"{text} correct"
    return f"{title.lower() if name in ('balanced_accuracy', 'pair_error') else title} {text}"


def beside_baseline(scored: Scored) -> str:
    name, scores = scored.leading, scored.scores
    text = f"{score_phrase(name, scores[name])} (baseline {score_text(name, scored.baseline[name])})"
    return text if scores.get("r2") is None else f"{text}, {score_phrase('r2', scores['r2'])}"


def recalls(scene: Scene, scored: Scored) -> dict[str, tuple[int, int]]:
    """Class → how many of its points were found, and how many it has."""
    counts = class_recalls(scored.predictions)
    return dict(zip(scene.labelling.names(np.array(list(counts))) or [], counts.values(), strict=True))


def lowest_recalls(scene: Scene, scored: Scored) -> dict[str, float]:
    """As many as a line or a panel has room for."""
    shares = sorted((found / size, name) for name, (found, size) in recalls(scene, scored).items())
    return {name: share for share, name in shares[:MOST_RECALLS]}


def every_recall(scene: Scene, scored: Scored) -> str:
    counts = recalls(scene, scored).items()
    return ", ".join(f"{name[:40]}: {percent(found / size)} ({found:,} of {size:,})" for name, (found, size) in counts)


def headline(scene: Scene, scored: Scored) -> list[str]:
    """The first parts of the result line, for cross-validated or test predictions."""
    subject = subject_column(scene) if scored.source is Source.FOLDS and scene.sample.groups is not None else None
    source = "Cross-validated" if scored.source is Source.FOLDS else "On test points"
    parts = [f"{source}{f' by {short_name(subject)}' if subject else ''}: {beside_baseline(scored)}"]
    if has_rare_class(scene.sample):
        title = "recall" if len(recalls(scene, scored)) <= MOST_RECALLS else "lowest recall"
        shares = (f"{percent(share)} of {short_name(name)}" for name, share in lowest_recalls(scene, scored).items())
        parts.append(f"{title}: {', '.join(shares)}")
    return parts


def folds_explanation(scene: Scene, scored: Scored) -> str:
    said = f"Each row is predicted by a model that was trained without its fold. {groups_sentence(scene)}"
    return f"{said.strip()} The baseline is {baseline_text(scene, scored)}."


def trial_sentence(scene: Scene, trial: Trial) -> str:
    part = "of the rows" if trial.every_class else f"rows of the {MOST_CLASSES} commonest classes"
    rows = f" on {trial.points:,} {part}" if trial.points < len(scene.rows) else ""
    return (
        f"The {trial.kernel.title} kernel cross-validates better{rows}: {score_phrase(trial.score, trial.after)}, "
        f"against {score_text(trial.score, trial.before)} for the {scene.kernel.name} one."
    )
