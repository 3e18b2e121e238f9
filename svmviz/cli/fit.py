"""Train, and print the result."""

import argparse
import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from svmviz.analysis.words import counted, number, percent, result_line, rms_error, settings_text, vector, why_no_margin
from svmviz.cli.arguments import Parser, add_scene_arguments, imported_from, reported
from svmviz.learning.committee import REST, Committee
from svmviz.learning.model import Model, Outcome, Status, Task, margin_name
from svmviz.learning.threads import use_one_blas_thread
from svmviz.scene.reading import SCENE_SUFFIX
from svmviz.scene.reading.importing import Imported
from svmviz.scene.scene import InputError, Scene
from svmviz.scene.scene_file import scene_to_text, settings_to_json
from svmviz.scene.writing.atomic import write_file

LISTED_POINTS = 30


def add_arguments(parser: Parser) -> None:
    add_scene_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print every number, as JSON")
    parser.add_argument("--save", type=Path, metavar="OUT.svmviz", help="also write the scene to a file")


def run(options: argparse.Namespace) -> int:
    if options.save and options.save.suffix.lower() != SCENE_SUFFIX:  # or a slip would overwrite a data file
        raise InputError(f"--save needs a name that ends in {SCENE_SUFFIX}")
    source = reported(imported_from(options))
    scene = source.scene
    if options.save:
        write_file(options.save, scene_to_text(scene))
    use_one_blas_thread()
    outcome = scene.train()
    if outcome.status is Status.TOO_LARGE:
        outcome = replace(
            outcome, message=outcome.message.replace("random subsample", "random subsample (--subsample N)")
        )
    print(json.dumps(_as_json(source, outcome), allow_nan=False) if options.json else _summary(source, outcome))
    return 0 if outcome.model else 1


def _as_json(source: Imported, outcome: Outcome) -> dict[str, Any]:
    scene = source.scene
    report: dict[str, Any] = {
        "status": outcome.status.value,
        "message": outcome.message,
        "points": len(scene.points),
        "classes": scene.class_counts,
        "features": scene.axis_names,
        "positive": scene.side_names[1] if scene.task == Task.CLASSES else None,
        "multiclass": scene.multiclass if scene.task == Task.MANY_CLASSES else None,
        "kernel": settings_to_json(scene.kernel),
        "machine": settings_to_json(scene.machine),
        "scale": scene.scaling,
        "test_points": len(scene.test_rows),
        "skipped_lines": source.skipped_lines,
        "notes": source.notes,
    }
    return report | (_numbers(scene, outcome.model) if outcome.model else {})


def _numbers(scene: Scene, model: Model) -> dict[str, Any]:
    report: dict[str, Any] = {"decision": model.decision.tolist(), "support": model.support.tolist()}
    if isinstance(model, Committee):
        names = scene.data.classes
        report["predicted"] = [names[label] for label in model.predicted]
        report["confusion"] = model.confusion.tolist()
        report["problems"] = [
            {
                "positive": names[member.sides[0]],
                "negative": None if member.sides[1] == REST else names[member.sides[1]],
            }
            | {"indices": member.indices.tolist()}
            | _function(member.model)
            for member in model.members
        ]
    else:
        report |= _function(model)
    if model.task == Task.CLASSES:
        report["predicted"] = [scene.side_names[value >= 0] for value in report["decision"]]
    if model.task in (Task.CLASSES, Task.MANY_CLASSES):
        report["accuracy"] = model.accuracy
    elif model.task == Task.REGRESSION:
        report["rms_error"] = rms_error(model)
    elif model.task == Task.RANKING:
        report["pair_error"] = model.pair_error
    else:
        report["outliers"] = model.wrong.nonzero()[0].tolist()
    if (test_accuracy := scene.test_accuracy(model)) is not None:
        report["test_accuracy"] = test_accuracy
    if (test_rms_error := scene.test_rms_error(model)) is not None:
        report["test_rms_error"] = test_rms_error
    return report


def _function(model: Model) -> dict[str, Any]:
    report = {"alpha": model.alpha.tolist(), "bias": model.bias, "dual": model.dual}
    extras = {"w": None if model.w is None else model.w.tolist(), "weights": model.weights}
    return report | {key: value for key, value in extras.items() if value is not None}


def _summary(source: Imported, outcome: Outcome) -> str:
    scene = source.scene
    classes = ", ".join(f"{name}: {count:,}" for name, count in scene.class_counts.items())
    facts = {
        "Points": f"{len(scene.points):,}" + (f" ({classes})" if scene.uses_classes else ""),
        "Features": ", ".join(scene.axis_names) + ("" if scene.scaling == "none" else f"; scaled: {scene.scaling}"),
        "Positive class": scene.side_names[1],
        "Kernel": f"{settings_text(scene.kernel)}: k(x, z) = {scene.kernel.formula()}",
        "Machine": settings_text(scene.machine),
        "Status": outcome.status.value,
    }
    if source.skipped_lines:
        facts["Skipped rows"] = f"{len(source.skipped_lines):,}"
    model = outcome.model
    if scene.task != Task.CLASSES:
        del facts["Positive class"]
        facts["Result"] = result_line(outcome, scene.test_accuracy(model), scene.test_rms_error(model))
    elif model:
        facts["Correct"] = f"{percent(model.accuracy)} ({counted(int(model.wrong.sum()), 'mistake')})"
        if (test_accuracy := scene.test_accuracy(model)) is not None:
            facts["Test accuracy"] = f"{percent(test_accuracy)} of {counted(len(scene.test_rows), 'test point')}"
        facts["Support vectors" if model.dual is not None else "Points used"] = f"{len(model.support):,}"
        if model.weights is not None:
            facts["Weights"] = ", ".join(f"{name}: {number(w, 6)}" for name, w in model.weights.items() if w) or "all 0"
        elif model.dual is not None:
            facts["Margin width"] = number(model.width, 8) if model.width else f"none ({why_no_margin(model)})"
            facts["Dual value"] = number(model.dual, 8)
        if model.w is not None:
            facts["w"] = vector(model.w, 8)
        facts["b"] = number(model.bias, 8)
    lines = [f"{name:<16} {value}" for name, value in facts.items()]
    return "\n".join([*lines, "", outcome.message, *(_weights_table(scene, model) if model else [])])


def _weights_table(scene: Scene, model: Model) -> list[str]:
    if isinstance(model, Committee):
        names = [scene.data.classes[label] for label in model.classes]
        counts = ([name, *map(str, row)] for name, row in zip(names, model.confusion, strict=True))
        return _aligned([["true \\ predicted", *names], *counts])
    listed = range(len(model.alpha)) if len(model.alpha) <= LISTED_POINTS else model.support[:LISTED_POINTS]
    rows = [["point", *scene.axis_names, "y", "α", margin_name(model.task), "role"]]
    for index in listed:
        numbers = (number(value, 6) for value in (model.alpha[index], model.margins[index]))
        place = (number(value, 10) for value in scene.points[index])
        rows.append(
            [str(index + 1), *place, scene.side_text(index), *numbers, scene.machine.role_names[model.roles[index]]]
        )
    lines = _aligned(rows if scene.uses_classes else [row[:3] + row[4:] for row in rows])
    if len(listed) < len(model.support):
        lines.append(f"… and {len(model.support) - len(listed):,} more with α > 0; --json gives every point.")
    return lines


def _aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["", *("  ".join(cell.rjust(width) for cell, width in zip(row, widths, strict=True)) for row in rows)]
