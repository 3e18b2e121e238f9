"""Train, and print the errors beside the bounds on them."""

import argparse
import json
from typing import Any

from svmviz.analysis.bounds import ESTIMATES, ETA, Generalisation, estimates_for, margin_errors
from svmviz.analysis.risk import learning_names
from svmviz.cli.arguments import Parser, add_scene_arguments, scene_from, trained
from svmviz.learning.capabilities import Capability
from svmviz.report.estimates import CAVEATS, TOO_FEW, curve_json, curve_table, lines_of, source_text, vc_working
from svmviz.report.words import number, settings_text
from svmviz.scene.sampling import Draws
from svmviz.scene.scene import InputError, Scene


def add_arguments(parser: Parser) -> None:
    add_scene_arguments(parser)
    parser.add_argument("--learning-curve", action="store_true", help="add the errors and bounds against n")
    parser.add_argument("--json", action="store_true", help="print every number, as JSON")


def run(options: argparse.Namespace) -> int:
    scene = scene_from(options)
    if not estimates_for(scene.spec.learner):
        raise InputError(f"bounds is about errors, and {scene.machine.name} has no right answers to be held to")
    draws = Draws(scene)
    if options.learning_curve and not draws.possible:
        raise InputError(TOO_FEW[0].lower() + TOO_FEW[1:])
    outcome = trained(scene)
    model = outcome.model
    found = Generalisation(model, scene.test_error(model)) if model and outcome.sound else None
    curves = draws.curves(learning_names(scene.spec.learner)) if options.learning_curve else None
    if options.json:
        report: dict[str, Any] = {"status": outcome.status.value, "message": outcome.message, "points": len(scene.rows)}
        report |= _numbers(found) | ({"learning_curve": curve_json(curves)} if curves else {})
        print(json.dumps(report, allow_nan=False))
    else:
        print(_summary(scene, found) if found else f"There are no bounds without a certified fit. {outcome.message}")
        if curves:
            print("", f"{source_text(draws)}:", *curve_table(curves, scene.task), sep="\n")
    return 0 if found else 1


def _numbers(found: Generalisation | None) -> dict[str, Any]:
    names = ["radius", "norm", "vc_dimension", "margin_errors", "vc_bound_h", *ESTIMATES]
    report: dict[str, Any] = dict.fromkeys(names) | {"caveats": {}}
    if found is None:
        return report
    if found.model.has(Capability.TEXTBOOK):
        report |= {"radius": found.sphere.radius, "norm": found.model.norm, "vc_dimension": found.vc_dimension}
        report |= {"margin_errors": margin_errors(found.model), "vc_bound_h": found.capacity().h}
    for name, estimate in found.estimates().items():
        report[name] = estimate.value
        report["caveats"] |= {name: CAVEATS[estimate.caveat]} if estimate.caveat else {}
    return report


def _summary(scene: Scene, found: Generalisation) -> str:
    lines = [f"{settings_text(scene.kernel)}; {settings_text(scene.machine)}; n = {len(scene.rows):,}"]
    if scene.has(Capability.TEXTBOOK):
        lines[0] += f"; η = {ETA}"
        lines += [f"R = D/2 = {number(found.sphere.radius, 6)}, ‖w‖ = {number(found.model.norm, 6)}", vc_working(found)]
    lines.append("")
    for line in lines_of(found.estimates(estimates_for(found.model.machine)), scene.task).values():
        caveat = f"  [{line.caveat}]" if line.caveat else ""
        lines.append(f"{line.title:<22}{line.shown:>8}  {line.working}{caveat}")
    return "\n".join(lines)
