"""What is said of the columns' importance, of a row's parts and of probabilities."""

from typing import Any

import numpy as np

from svmviz.analysis.importance import UNCHANGED, Importance
from svmviz.analysis.probabilities import Calibration
from svmviz.analysis.scored import Source
from svmviz.learning.arrays import Floats
from svmviz.learning.capabilities import Capability
from svmviz.report.scores import TITLES, score_text
from svmviz.report.words import class_name, counted, number, percent
from svmviz.scene.scene import Scene
from svmviz.scene.why import Contest, RowParts

MOST_LIKELY = 3
NO_COLUMNS = "A kernel matrix has no columns to ask about."
_ROWS = {Source.TRAINING: "training row", Source.FOLDS: "held-out row", Source.TEST: "test row"}


def score_name(importance: Importance) -> str:
    if importance.score == UNCHANGED:
        return "unchanged answers"
    return TITLES[importance.score] if importance.score == "r2" else TITLES[importance.score].lower()


def importance_sentence(importance: Importance) -> str:
    rows = counted(importance.rows, _ROWS[importance.source])
    score = score_text(importance.score, importance.unshuffled)
    return f"The fall in {score_name(importance)} ({score}) when a column is shuffled among {rows}."


def fall_text(importance: Importance, fall: float) -> str:
    """In points of a percentage, but for R²."""
    text = f"{fall:.3f}" if importance.score == "r2" else f"{100 * fall:.1f}"
    return text.lstrip("-") if not float(text) else text.replace("-", "−")


def cell_text(scene: Scene, column: int, value: float) -> str:
    cell = scene.data.cell(column, value)
    return cell or "(gap)" if isinstance(cell, str) else number(cell, 6)


def target_text(scene: Scene, target: float) -> str:
    if names := scene.labelling.names(np.array([target])):
        return class_name(names[0])
    if not scene.has(Capability.CROSS_VALIDATION):
        return "inside" if target > 0 else "an outlier"
    return number(target)


def truth_text(scene: Scene, index: int) -> str:
    """Empty where nothing is true or false."""
    if scene.has(Capability.GRADES):
        return scene.labelling.text(int(scene.data.labels[scene.all_rows[index]]))
    return target_text(scene, scene.all_targets[index]) if scene.has(Capability.CROSS_VALIDATION) else ""


def with_truth(scene: Scene, index: int) -> str:
    """Such as "#12: setosa"."""
    return ": ".join(filter(None, [f"#{scene.all_numbers[index]}", truth_text(scene, index)]))


def verdict_on_row(scene: Scene, parts: RowParts) -> str:
    name, said = scene.data.title_of(scene.all_rows[parts.index]), target_text(scene, parts.predicted)
    truth = truth_text(scene, parts.index)
    if scene.has(Capability.CLASSIFIES) or scene.tags:
        said, truth = f"“{said}”", f"“{truth}”"
    if scene.threshold and scene.has(Capability.TWO_SIDES):
        name = f"At the threshold f ≥ {number(scene.threshold, 12)}, {name}"
    if not truth or (truth == said and not scene.has(Capability.TARGET)):
        return f"{name} is predicted {said}{', rightly' * bool(truth)}."
    return f"{name} is predicted {said}, {'and' if not scene.task.key.wrong else 'but'} is {truth}."


def function_name(contest: Contest) -> str:
    if contest.sides is None:
        return "f"
    negative, positive = map(class_name, contest.sides)
    return f"f (+ for “{positive}”, − for “{negative}”)"


def probabilities_text(scene: Scene, calibration: Calibration, probabilities: Floats) -> str:
    """The likeliest classes of one row."""
    order = np.argsort(-probabilities, kind="stable")[:MOST_LIKELY]
    likely = (f"{percent(float(probabilities[at]))} “{target_text(scene, calibration.classes[at])}”" for at in order)
    return f"Probability: {', '.join(likely)}"


def why_json(scene: Scene, importance: Importance | None, parts: RowParts | None) -> dict[str, Any]:
    names = [scene.data.columns[column] for column in scene.input_columns]
    report: dict[str, Any] = dict.fromkeys(("importance", "importance_spread", "score", "score_value"))
    if importance:
        report["importance"] = dict(zip(names, importance.means.tolist(), strict=True))
        report["importance_spread"] = dict(zip(names, importance.spreads.tolist(), strict=True))
        report |= {"score": importance.score, "score_value": importance.unshuffled}
    if parts is None:
        return report
    negative, positive = parts.contest.sides or (None, None)
    nearest = zip(scene.numbers[parts.nearest].tolist(), parts.distances.tolist(), strict=True)
    return report | {
        "row": int(scene.all_numbers[parts.index]),
        "base": parts.base,
        "contributions": dict(zip(names, parts.parts.tolist(), strict=True)),
        "decision": parts.value,
        "positive": positive,
        "negative": negative,
        "nearest": [{"row": row, "distance": distance} for row, distance in nearest],
    }


def importance_rows(scene: Scene, importance: Importance) -> list[list[str]]:
    means, spreads = importance.means, importance.spreads
    return [["column", "fall" if importance.score == "r2" else "fall, in points", "± sd"]] + [
        [
            scene.data.columns[scene.input_columns[at]][:40],
            *(fall_text(importance, x) for x in (means[at], spreads[at])),
        ]
        for at in np.argsort(-means, kind="stable")
    ]


def parts_rows(scene: Scene, parts: RowParts, typical: Floats) -> list[list[str]]:
    row, rows = scene.data.values[scene.all_rows[parts.index]], [["column", "this row", "typical row", "part in f"]]
    for at in np.argsort(-np.abs(parts.parts), kind="stable"):
        column = scene.input_columns[at]
        cells = (cell_text(scene, column, each[column])[:40] for each in (row, typical))
        rows.append([scene.data.columns[column][:40], *cells, number(parts.parts[at], 6)])
    return [*rows, ["", "", "typical f", number(parts.base, 6)], ["", "", "sum, f", number(parts.value, 6)]]
