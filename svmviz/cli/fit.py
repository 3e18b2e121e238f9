"""Train, and print the result."""

import argparse
import json
from typing import Any

from svmviz.analysis.words import counted, number, percent, settings_text, vector
from svmviz.cli.arguments import Parser, add_scene_arguments, scene_from
from svmviz.learning.model import Model, Outcome
from svmviz.learning.threads import use_one_blas_thread
from svmviz.scene.scene import Scene
from svmviz.scene.scene_file import settings_to_json

LISTED_POINTS = 30


def add_arguments(parser: Parser) -> None:
    add_scene_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print every number, as JSON")


def run(options: argparse.Namespace) -> int:
    scene = scene_from(options)
    use_one_blas_thread()
    outcome = scene.train()
    print(json.dumps(_as_json(scene, outcome), allow_nan=False) if options.json else _summary(scene, outcome))
    return 0 if outcome.model else 1


def _as_json(scene: Scene, outcome: Outcome) -> dict[str, Any]:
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
        if model.w is not None:
            report["w"] = model.w.tolist()
    return report


def _summary(scene: Scene, outcome: Outcome) -> str:
    classes = ", ".join(f"{name}: {count:,}" for name, count in scene.class_counts.items())
    facts = {
        "Points": f"{len(scene.points):,} ({classes})",
        "Features": ", ".join(scene.axis_names) + ("" if scene.scaling == "none" else f"; scaled: {scene.scaling}"),
        "Positive class": scene.side_names[1],
        "Kernel": f"{settings_text(scene.kernel)}: k(x, z) = {scene.kernel.formula()}",
        "Machine": settings_text(scene.machine),
        "Status": outcome.status.value,
    }
    model = outcome.model
    if model:
        facts["Correct"] = f"{percent(model.accuracy)} ({counted(int(model.wrong.sum()), 'mistake')})"
        facts["Support vectors" if model.solution else "Points used"] = f"{len(model.support):,}"
        if model.solution:
            facts["Margin width"] = "none (w = 0)" if model.flat else number(model.width, 8)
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
