"""Print the steps that one method takes to the optimum."""

import argparse
import json
import math
from typing import Any

from svmviz.analysis.methods import SOLVERS, InteriorPoint
from svmviz.analysis.obstacles import Obstacle, Unavailable
from svmviz.analysis.runs import Solver
from svmviz.cli.arguments import Parser, add_scene_arguments, scene_from, warn, way_to_two_classes
from svmviz.learning.capabilities import Capability
from svmviz.learning.threads import use_one_blas_thread
from svmviz.report.sentences import why_unavailable
from svmviz.report.steps import destination, ending, step_sentence
from svmviz.report.words import number
from svmviz.scene.scene import InputError

MAX_STEPS = 1_000_000
NO_ANSWER = (Obstacle.METHOD_NEEDS_TWO_CLASSES, Obstacle.METHOD_NO_OPTIMUM, Obstacle.METHOD_ROUNDING)


def add_arguments(parser: Parser) -> None:
    add_scene_arguments(parser)
    parser.add_argument("--method", choices=list(SOLVERS), default="cvxopt", help="the method to follow")
    parser.add_argument("--steps", type=int, metavar="N", help="the most steps to take (Pegasos takes them all: 2,000)")
    parser.add_argument(
        "--restart", type=int, default=0, metavar="N", help="a seed for SMO's first α, or for Pegasos's draws"
    )
    parser.add_argument("--json", action="store_true", help="print every number, as JSON")


def run(options: argparse.Namespace) -> int:
    if options.steps is not None and not 1 <= options.steps <= MAX_STEPS:
        raise InputError(f"--steps must be from 1 to {MAX_STEPS:,}, not {options.steps}")
    if options.restart < 0:
        raise InputError(f"--restart must be 0 or more, not {options.restart}")
    scene = scene_from(options)
    if scene.has(Capability.MEMBERS):
        raise InputError(f"solve follows one two-class problem: {way_to_two_classes(scene)}")
    use_one_blas_thread()
    try:
        solved = SOLVERS[options.method].of(scene.sample, scene.spec.learner, options.restart, options.steps)
    except Unavailable as reason:
        if reason.obstacle not in NO_ANSWER:
            raise InputError(why_unavailable(reason)) from reason
        warn(why_unavailable(reason))
        return 1
    if options.json:
        print(json.dumps(_as_json(solved), allow_nan=False))
        return 0
    print(f"{solved.title}. {destination(solved)}\n\n{'step':>6} {'primal':>12} {'dual':>12} {'b':>12}")
    for step, values in enumerate(zip(solved.primal, solved.dual, solved.bias, strict=True)):
        cells = (f"{number(value, 6):>12}" for value in values)
        print(f"{step:>6}", *cells, "", step_sentence(solved, step, scene.numbers))
    print(f"\n{ending(solved)}")
    return 0


def _as_json(solved: Solver) -> dict[str, Any]:
    columns = {"primal": solved.primal, "dual": solved.dual, "bias": solved.bias}
    steps = [
        {name: float(values[step]) if math.isfinite(values[step]) else None for name, values in columns.items()}
        for step in range(1, solved.total + 1)
    ]
    report = {
        "method": solved.name,
        "message": f"{destination(solved)} {ending(solved)}",
        "steps": steps,
        "alpha": solved.alpha(solved.total).tolist(),
        "decision": solved.model(solved.total).decision.tolist(),
    }
    if isinstance(solved, InteriorPoint):
        return report | {"qp": {name: array.tolist() for name, array in solved.programme.arrays.items()}}
    return report
