"""A fit in full: as JSON, and as a summary to read."""

from itertools import compress
from typing import Any

import numpy as np

from svmviz.analysis.clusters import MAX_CLUSTERED, OUTLIER, clusters_of
from svmviz.analysis.scored import Scored, has_rare_class
from svmviz.analysis.ties import tie_in
from svmviz.io.reading.choice import listed
from svmviz.io.reading.importing import Imported
from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.capabilities import Capability
from svmviz.learning.model import REST, Model
from svmviz.learning.tasks.tags import carried
from svmviz.report.captions import result_line, why_no_margin
from svmviz.report.plot_words import tag_rows
from svmviz.report.quantities import QUANTITIES
from svmviz.report.scores import beside_baseline, every_recall, groups_sentence, recalls, subject_column
from svmviz.report.words import counted, number, percent, settings_text, spread, vector
from svmviz.report.worked.answer import tie_line
from svmviz.scene.dataset import Part
from svmviz.scene.fields import settings_to_json
from svmviz.scene.result import Result, is_real_table
from svmviz.scene.scene import Scene

LISTED_POINTS = 30
LISTED_CLASSES = 12


def as_json(result: Result, source: Imported, validated: Scored | str = "") -> dict[str, Any]:
    scene, outcome = result.scene, result.outcome
    report: dict[str, Any] = {
        "status": outcome.status.value,
        "message": outcome.message,
        "points": len(scene.rows),
        "classes": scene.class_counts,
        "features": scene.projection.axis_names,
        "trained_on": scene.input_names,
        "label": _predicted_column(scene) or None,
        "positive": scene.labelling.side_names[1] if scene.has(Capability.TWO_SIDES) else None,
        "multiclass": scene.spec.multiclass if scene.has(Capability.MEMBERS | Capability.EACH_CLASS) else None,
        **({"tags": scene.tags} if scene.tags else {}),
        "kernel": settings_to_json(scene.kernel),
        "machine": settings_to_json(scene.machine),
        "scale": scene.scaling,
        "gaps": scene.spec.gaps,
        "groups": subject_column(scene),
        "test_points": len(scene.test_rows),
        "skipped_lines": source.skipped_lines,
        "notes": source.notes,
    }
    if (names := scene.data.names) is not None:
        report["names"] = names[scene.rows].tolist()
        report |= {"test_names": names[scene.test_rows].tolist()} if len(scene.test_rows) else {}
    if outcome.model is None:
        return report
    report |= {"solver": outcome.model.method.value} | _numbers(scene, outcome.model)
    report["picture"] = {"kind": scene.projection.kind, "agreement": result.with_agreement().agreement}
    report |= {"threshold": scene.threshold} if scene.has(Capability.TWO_SIDES) else {}
    report |= _scores(result, outcome.model, validated)
    for name in (scene.task.score, f"test_{scene.task.score}", "exact_match"):
        if name in QUANTITIES and (value := QUANTITIES[name].read(result)) is not None:
            report[name] = value.tolist() if hasattr(value, "tolist") else value
    return report


def _predicted_column(scene: Scene) -> str:
    return scene.data.label_column if scene.target_column is None else scene.data.columns[scene.target_column]


def scores_json(scene: Scene, prefix: str, scored: Scored | None) -> dict[str, Any]:
    if scored is None:
        return {}
    report: dict[str, Any] = {f"{prefix}scores": scored.scores}
    if scene.has(Capability.CLASSIFIES):
        report[f"{prefix}class_recall"] = {name: found / size for name, (found, size) in recalls(scene, scored).items()}
    return report


def _scores(result: Result, model: Model, validated: Scored | str) -> dict[str, Any]:
    scene = result.scene
    report = scores_json(scene, "", result.at_threshold(Scored.on_training(model)))
    if isinstance(validated, Scored):
        report |= scores_json(scene, "cv_", validated) | {"cv_baseline": validated.baseline}
    elif validated:
        report |= {"cv_scores": None, "cv_message": validated}
    if result.tested is None:
        return report
    tested = result.at_threshold(result.tested)
    report |= scores_json(scene, "test_", tested) | {"test_decision": tested.predictions.decision.tolist()}
    predicted = _predicted(scene, tested.predictions.predicted)
    return report | {"test_predicted": predicted} if predicted else report


def _predicted(scene: Scene, predicted: Floats) -> list[Any] | None:
    if scene.tags:
        return [list(compress(scene.tags, flags)) for flags in carried(predicted, len(scene.tags))]
    return scene.labelling.names(predicted)


def _numbers(scene: Scene, model: Model) -> dict[str, Any]:
    support = model.support.tolist() if model.machine.singles_out_points else None
    report: dict[str, Any] = {"decision": model.decision.tolist(), "support": support}
    if predicted := _predicted(scene, scene.predicted(model, model.decision)):
        report["predicted"] = predicted
    if model.has(Capability.CLUSTERS):
        report["clusters"] = None if (clusters := clusters_of(model)) is None else clusters.tolist()
    if model.has(Capability.ONE_FUNCTION):
        return report | _function(model)
    if model.has(Capability.EACH_CLASS):
        report["confusion"] = Scored.on_training(model).confusion.tolist()
    if not model.members:
        return report | {"alpha": model.alpha.tolist(), "dual": model.dual.value}
    names = scene.tags or scene.data.classes
    report["problems"] = [
        {
            "positive": names[member.sides[0]],
            "negative": None if member.sides[1] == REST else names[member.sides[1]],
            "indices": member.indices.tolist(),
        }
        | _function(member.model)
        for member in model.members
    ]
    return report


def _function(model: Model) -> dict[str, Any]:
    if not model.has(Capability.ALPHA):
        return dict.fromkeys(("alpha", "bias", "dual"))
    report = {"alpha": model.alpha.tolist(), "bias": model.bias, "dual": model.dual.value}
    extras = {"w": None if model.stated_w is None else model.stated_w.tolist(), "weights": model.feature_weights}
    return report | {key: value for key, value in extras.items() if value is not None}


def summary(result: Result, source: Imported, validated: Scored | str = "") -> str:
    """`validated` is the cross-validation, or else what to say in its place."""
    scene, model = result.scene, result.model
    classes = ", ".join(f"{name}: {count:,}" for name, count in scene.label_counts.items())
    if len(sizes := list(scene.label_counts.values())) > LISTED_CLASSES:
        classes = f"{len(sizes)} classes of {spread(sizes, 6)}"
    named = scene.spec.train_on is not None
    columns = listed(scene.input_names) if scene.has_coordinates else "the matrix of the kernel's values"
    facts = {
        "Points": f"{len(scene.rows):,}" + (f" ({classes})" if scene.has(Capability.CLASSES) else ""),
        "Trained on" if named else "Features": (columns if named else ", ".join(scene.projection.axis_names))
        + ("" if scene.scaling == "none" else f"; scaled: {scene.scaling}"),
        "Target" if scene.has(Capability.TARGET) else "Label": _predicted_column(scene),
        "Grades": listed(scene.data.graded or ()).replace(", ", " < ") if scene.has(Capability.GRADES) else "",
        "Tags": ", ".join(scene.tags),
        "Row names": scene.data.name_column[:40],
        "Passed over": listed([f"{name[:40]} ({kind})" for name, kind in source.passed_over.items()]),
        "Positive class": scene.labelling.side_names[1] if scene.has(Capability.TWO_SIDES) else "",
        "Kernel": f"{settings_text(scene.kernel, without=['k'])}: k(x, z) = {scene.kernel.formula()}",
        "Machine": settings_text(scene.machine),
        "Status": result.outcome.status.value,
        "Skipped rows": f"{len(source.skipped_lines):,}" if source.skipped_lines else "",
    }
    described, facts = [*facts.items(), *(_held_out_facts(result, model, validated) if model else [])], {}
    if not scene.has(Capability.TWO_SIDES):
        facts["Result"] = result_line(result, [])
    elif model:
        facts |= _two_sided_facts(result, model)
    if model and scene.task.score == "outliers" and len(scene.test_rows):
        facts["Test outliers"] = _test_outliers(scene, model, source)
    if model and model.has(Capability.CLUSTERS):
        facts["Clusters"] = _cluster_sizes(scene, model)
    lines = [f"{name:<16} {value}" for name, value in [*described, *facts.items()] if value]
    tie = tie_in(model) if model else None
    ties = [f"{tie_line(tie, scene)} Another program can rightly give other α and support vectors."] if tie else []
    return "\n".join([*lines, "", result.outcome.message, *ties, *(_table(scene, model) if model else [])])


def judged_facts(scene: Scene, title: str, scored: Scored) -> list[tuple[str, str]]:
    recall = every_recall(scene, scored) if has_rare_class(scene.sample) else ""
    return [(title, beside_baseline(scored)), ("  recall", recall)]


def _held_out_facts(result: Result, model: Model, validated: Scored | str) -> list[tuple[str, str]]:
    scene, tested = result.scene, result.tested
    if isinstance(validated, Scored):
        facts = [*judged_facts(scene, "Cross-validated", validated), ("  folds", groups_sentence(scene))]
    else:
        facts = [("Cross-validated", validated)]
    if scene.data.is_exercise or not has_rare_class(scene.sample):
        return facts
    if tested:
        return facts + judged_facts(scene, "On test points", result.at_threshold(tested))
    if is_real_table(scene) and not isinstance(validated, Scored):
        return facts + judged_facts(scene, "In training", result.at_threshold(Scored.on_training(model)))
    return facts


def _table(scene: Scene, model: Model) -> list[str]:
    if scene.tags:
        return aligned(tag_rows(scene.tags, "", {"training points": Scored.on_training(model)}))
    return _weights_table(scene, model) if model.has(Capability.ONE_FUNCTION) else _confusion_table(scene, model)


def _two_sided_facts(result: Result, model: Model) -> dict[str, str]:
    wrong = result.scene.predicted(model, model.decision) != model.targets
    facts = {
        "Threshold": f"+1 where f ≥ {number(result.scene.threshold, 12)}" if result.scene.threshold else "",
        "Correct": f"{percent(float(np.mean(~wrong)))} of the training points ({counted(int(wrong.sum()), 'mistake')})",
    }
    if (tested := QUANTITIES["test_accuracy"]).read(result) is not None:
        facts[tested.symbol] = f"{tested.text(result)} of {counted(len(result.scene.test_rows), 'test point')}"
    if model.machine.singles_out_points:
        facts["Support vectors" if model.has(Capability.SUPPORT_VECTORS) else "Points used"] = f"{len(model.support):,}"
    if model.feature_weights is not None:
        facts["Weights"] = (
            ", ".join(f"{name}: {number(w, 6)}" for name, w in model.feature_weights.items() if w) or "all 0"
        )
    elif model.dual.value is not None:
        if model.has(Capability.MARGIN):
            facts["Margin width"] = number(model.width, 8) if model.width else f"none ({why_no_margin(model)})"
        facts["Dual value"] = number(model.dual.value, 8)
    if model.stated_w is not None:
        facts["w"] = vector(model.stated_w, 8)
    return facts | {"b": number(model.bias, 8)} if model.has(Capability.ALPHA) else facts


def _cluster_sizes(scene: Scene, model: Model) -> str:
    if not scene.has_coordinates:
        return "not found: objects with no coordinates have no segment between them."
    if (clusters := clusters_of(model)) is None:
        return f"not found for over {MAX_CLUSTERED:,} points. Use a random subsample."
    sizes = np.bincount(clusters[clusters != OUTLIER]).tolist()
    return f"{len(sizes):,} (points in each: {listed(sizes)})" if sizes else "0"


def _test_outliers(scene: Scene, model: Model, source: Imported) -> str:
    """Points that a split held out keep their numbers, and the others are counted in their own table."""
    inputs, targets = scene.test
    if scene.data.parts[scene.test_rows[0]] == Part.HELD_OUT:
        numbers = scene.data.numbers[scene.test_rows]
    else:
        numbers = np.array(source.test_numbers or range(1, len(inputs) + 1))
    outliers = numbers[model.task.wrong(model, targets, model.decide(inputs))].tolist()
    total = counted(len(inputs), "test point")
    return f"{listed(outliers)} ({len(outliers):,} of {total})" if outliers else f"none of {total}"


def _confusion_table(scene: Scene, model: Model) -> list[str]:
    scored = Scored.on_training(model)
    names = scene.labelling.names(scored.classes) or []
    if len(names) > LISTED_CLASSES:
        return _class_table(names, scored.confusion)
    rows = ([name, *map(str, row)] for name, row in zip(names, scored.confusion, strict=True))
    return aligned([["true \\ predicted", *names], *rows])


def _class_table(names: list[str], confusion: Ints) -> list[str]:
    """A row for each class, where a column for each too would be wider than a terminal."""
    mistakes = confusion - np.diag(confusion.diagonal())
    rows = [["class", "points", "training recall", "most often taken for"]]
    for name, size, wrong in zip(names, confusion.sum(axis=1).tolist(), mistakes, strict=True):
        other = f"{names[wrong.argmax()][:40]} ({wrong.max():,})" if wrong.any() else "–"
        rows.append([name[:40], f"{size:,}", percent((size - wrong.sum()) / size), other])
    return aligned(rows)


def _weights_table(scene: Scene, model: Model) -> list[str]:
    if not model.has(Capability.ALPHA):
        return []
    shown = range(len(model.alpha)) if len(model.alpha) <= LISTED_POINTS else model.support[:LISTED_POINTS]
    labelled = scene.has(Capability.CLASSES)
    names = scene.data.names
    naming = [] if names is None else [scene.data.name_column or "name"]
    rows = [["point", *naming, *scene.projection.axis_names, *["y"] * labelled, "α", model.task.margin_name, "role"]]
    for index in shown:
        place = (number(scene.values[index, column], 10) for column in scene.projection.plotted_columns)
        label = [scene.labelling.text(scene.labels[index])] * labelled
        numbers = (number(value, 6) for value in (model.alpha[index], model.margins[index]))
        name = [] if names is None else [names[scene.rows[index]][:40]]
        role = scene.machine.role_names[model.roles[index]]
        rows.append([str(scene.numbers[index]), *name, *place, *label, *numbers, role])
    lines = aligned(rows)
    if len(shown) < len(model.support):
        lines.append(f"… and {len(model.support) - len(shown):,} more with α > 0; --json gives every point.")
    return lines


def aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["", *("  ".join(cell.rjust(width) for cell, width in zip(row, widths, strict=True)) for row in rows)]
