"""Train, and print which columns the model uses, and why it gives one row its answer."""

import argparse
import json
from typing import Any

import numpy as np

from svmviz.analysis.probabilities import Calibration
from svmviz.cli.arguments import Parser, add_scene_arguments, scene_from, trained, warn
from svmviz.learning.capabilities import Capability
from svmviz.report import why
from svmviz.report.fit import aligned
from svmviz.report.scores import why_not_validated
from svmviz.scene.scene import InputError, Scene
from svmviz.scene.why import RowParts, importance_in, typical_row


def add_arguments(parser: Parser) -> None:
    add_scene_arguments(parser)
    parser.add_argument("--row", type=int, metavar="N", help="also give each column's part in this row's f, from 1")
    parser.add_argument("--json", action="store_true", help="print every number, as JSON")


def run(options: argparse.Namespace) -> int:
    scene = scene_from(options)
    if not scene.has_coordinates:
        raise InputError("a kernel matrix has no columns to ask about")
    found = np.flatnonzero(scene.all_numbers == options.row)
    if options.row is not None and not len(found):
        raise InputError(f"--row: there is no row #{options.row} among the training and test points")
    outcome = trained(scene)
    report: dict[str, Any] = {"status": outcome.status.value, "message": outcome.message}
    if (model := outcome.model) is None:
        print(json.dumps(report) if options.json else outcome.message)
        return 1
    if not outcome.sound or model.one_sided or model.flat:
        warn(outcome.message)
    importance, lines = importance_in(scene, model), []
    if importance:
        lines += [why.importance_sentence(importance), *aligned(why.importance_rows(scene, importance)), ""]
    else:
        warn(f"The columns' importance is not known. {why_not_validated(scene)}")
    parts = RowParts.of(scene, model, int(found[0])) if len(found) else None
    report |= why.why_json(scene, importance, parts)
    if parts:
        lines.append(why.verdict_on_row(scene, parts))
        if scene.has(Capability.CLASSIFIES) and (calibration := Calibration.of(model)):
            likely = calibration.probabilities(scene.inputs_of(parts.index))[0]
            names = scene.labelling.names(calibration.classes) or []
            report["probabilities"] = dict(zip(names, likely.tolist(), strict=True))
            lines.append(why.probabilities_text(scene, calibration, likely))
        lines += _about_row(scene, parts)
    print(json.dumps(report, allow_nan=False) if options.json else "\n".join(lines).strip())
    return 0 if importance or parts else 1


def _about_row(scene: Scene, parts: RowParts) -> list[str]:
    nearest = (why.with_truth(scene, at) for at in parts.nearest)
    return [
        f"The parts are of {why.function_name(parts.contest)}, measured from a row of medians and commonest values.",
        *aligned(why.parts_rows(scene, parts, typical_row(scene))),
        "",
        f"Nearest: {', '.join(nearest)}",
    ]
