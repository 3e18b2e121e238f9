"""The score that a model is judged by, beside its baseline."""

import numpy as np

from svmviz.analysis.kernel_trial import MOST_CLASSES, Trial
from svmviz.analysis.scored import Scored, Source, has_rare_class
from svmviz.learning.tasks.scores import class_recalls
from svmviz.report.scores import TITLES, baseline_text, score_text
from svmviz.report.words import class_name, percent
from svmviz.scene.scene import Scene

MOST_RECALLS = 4
LONGEST_NAME = 14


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
