"""Train, and print the errors beside the bounds on them."""

import argparse
import json
from dataclasses import replace
from typing import Any

from svmviz.analysis.bounds import ETA, QUANTITIES, Generalisation
from svmviz.analysis.words import number, settings_text
from svmviz.cli.arguments import Parser, add_scene_arguments, plain_svm, scene_from
from svmviz.learning.model import Status
from svmviz.learning.threads import use_one_blas_thread
from svmviz.scene.scene import Scene


def add_arguments(parser: Parser) -> None:
    add_scene_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print every number, as JSON")


def run(options: argparse.Namespace) -> int:
    scene = scene_from(options)
    machine = plain_svm(scene, "bounds")
    use_one_blas_thread()
    outcome = scene.train()
    if outcome.status is Status.TOO_LARGE:
        outcome = replace(outcome, message=f"{outcome.message} --subsample N trains on N of the points.")
    model = outcome.model
    found = Generalisation(model, machine, scene.test_accuracy(model)) if model and model.certified else None
    if options.json:
        report = {"status": outcome.status.value, "message": outcome.message, "points": len(scene.points)}
        print(json.dumps(report | _numbers(found), allow_nan=False))
    else:
        print(_summary(scene, found) if found else f"There are no bounds without a certified fit. {outcome.message}")
    return 0 if found else 1


def _numbers(found: Generalisation | None) -> dict[str, Any]:
    if found is None:
        return dict.fromkeys(["radius", "norm", "vc_dimension", *QUANTITIES]) | {"caveats": {}}
    quantities = found.quantities()
    return {
        "radius": found.sphere.radius,
        "norm": found.model.norm,
        "vc_dimension": found.vc_dimension,
        **{name: quantity.value for name, quantity in quantities.items()},
        "caveats": {name: quantity.caveat for name, quantity in quantities.items() if quantity.caveat},
    }


def _summary(scene: Scene, found: Generalisation) -> str:
    lines = [
        f"{settings_text(scene.kernel)}; {settings_text(scene.machine)}; n = {len(scene.points):,}; η = {ETA}",
        f"R = D/2 = {number(found.sphere.radius, 6)}, ‖w‖ = {number(found.model.norm, 6)}",
        found.vc_working,
        "",
    ]
    for name, quantity in found.quantities().items():
        caveat = f"  [{quantity.caveat}]" if quantity.caveat else ""
        lines.append(f"{QUANTITIES[name]:<21}{quantity.shown:>8}  {quantity.working}{caveat}")
    return "\n".join(lines)
