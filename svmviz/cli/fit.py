"""Train, and print the result."""

import argparse
import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from svmviz.analysis.words import counted, number, percent, settings_text, vector, why_no_margin
from svmviz.cli.arguments import Parser, add_scene_arguments, imported_from, reported
from svmviz.learning.model import Model, Outcome, Status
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
        outcome = replace(outcome, message=f"{outcome.message} --subsample N trains on N of the points.")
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
        "positive": scene.side_names[1],
        "kernel": settings_to_json(scene.kernel),
        "machine": settings_to_json(scene.machine),
        "scale": scene.scaling,
        "test_points": len(scene.test_rows),
        "skipped_lines": source.skipped_lines,
        "notes": source.notes,
    }
    if model := outcome.model:
        report |= {
            "alpha": model.alpha.tolist(),
            "decision": model.decision.tolist(),
            "support": model.support.tolist(),
            "bias": model.bias,
            "dual": model.dual,
            "accuracy": model.accuracy,
        }
        if len(scene.test_rows):
            report["test_accuracy"] = scene.test_accuracy(model)
        if model.w is not None:
            report["w"] = model.w.tolist()
    return report


def _summary(source: Imported, outcome: Outcome) -> str:
    scene = source.scene
    classes = ", ".join(f"{name}: {count:,}" for name, count in scene.class_counts.items())
    facts = {
        "Points": f"{len(scene.points):,} ({classes})",
        "Features": ", ".join(scene.axis_names) + ("" if scene.scaling == "none" else f"; scaled: {scene.scaling}"),
        "Positive class": scene.side_names[1],
        "Kernel": f"{settings_text(scene.kernel)}: k(x, z) = {scene.kernel.formula()}",
        "Machine": settings_text(scene.machine),
        "Status": outcome.status.value,
    }
    if source.skipped_lines:
        facts["Skipped rows"] = f"{len(source.skipped_lines):,}"
    model = outcome.model
    if model:
        facts["Correct"] = f"{percent(model.accuracy)} ({counted(int(model.wrong.sum()), 'mistake')})"
        if (test_accuracy := scene.test_accuracy(model)) is not None:
            facts["Test accuracy"] = f"{percent(test_accuracy)} of {counted(len(scene.test_rows), 'test point')}"
        facts["Support vectors" if model.solution else "Points used"] = f"{len(model.support):,}"
        if model.solution:
            facts["Margin width"] = number(model.width, 8) if model.width else f"none ({why_no_margin(model)})"
            facts["Dual value"] = number(model.dual, 8)
        if model.w is not None:
            facts["w"] = vector(model.w, 8)
        facts["b"] = number(model.bias, 8)
    lines = [f"{name:<16} {value}" for name, value in facts.items()]
    return "\n".join([*lines, "", outcome.message, *(_weights_table(scene, model) if model else [])])


def _weights_table(scene: Scene, model: Model) -> list[str]:
    listed = range(len(model.alpha)) if len(model.alpha) <= LISTED_POINTS else model.support[:LISTED_POINTS]
    rows = [["point", *scene.axis_names, "y", "α", "y·f", "role"]]
    for index in listed:
        numbers = (number(value, 6) for value in (model.alpha[index], model.margins[index]))
        place = (number(value, 10) for value in scene.points[index])
        side = "+1" if scene.signs[index] > 0 else "−1"
        rows.append([str(index + 1), *place, side, *numbers, scene.machine.role_names[model.roles[index]]])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["", *("  ".join(cell.rjust(width) for cell, width in zip(row, widths, strict=True)) for row in rows)]
    if len(listed) < len(model.support):
        lines.append(f"… and {len(model.support) - len(listed):,} more with α > 0; --json gives every point.")
    return lines
