"""Find the best C and σ by cross-validation."""

import argparse
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from svmviz.analysis.cross_validation import FOLDS
from svmviz.analysis.obstacles import Obstacle, Unavailable
from svmviz.analysis.tuning import SIDE, Search, can_tune
from svmviz.cli.arguments import Parser, add_scene_arguments, flag, scene_from, warn
from svmviz.learning.kernels import KERNELS, Gaussian
from svmviz.learning.parameters import parameters_of
from svmviz.learning.progress import watched_by
from svmviz.learning.threads import use_one_blas_thread
from svmviz.report.estimates import error_text
from svmviz.report.sentences import why_unavailable
from svmviz.scene.scene import InputError

BAR_WIDTH = 30


def add_arguments(parser: Parser) -> None:
    add_scene_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def run(options: argparse.Namespace) -> int:
    if options.kernel not in (None, Gaussian.name):
        raise InputError(f"tune chooses σ, which only the gaussian kernel has, not {options.kernel}")
    scene = scene_from(options)
    if not can_tune(scene.spec.learner):
        raise InputError(f"tune chooses C and σ, and {scene.machine.name} has no C")
    for name in dict.fromkeys(["C", *(name for kind in KERNELS.values() for name in parameters_of(kind))]):
        if getattr(options, name) is not None:
            warn(f"{flag(name)} is ignored: tune tries its own C and σ, with the gaussian kernel")
    use_one_blas_thread()
    try:
        with _progress_bar():
            found = Search(scene.sample, scene.spec.learner).run()
        if (best := found.best) is None:
            raise Unavailable(Obstacle.NOTHING_CERTIFIED)
    except Unavailable as unavailable:
        reason = why_unavailable(unavailable)
        nothing = {"C": None, "sigma": None, "cv_error": None, "message": reason}
        print(json.dumps(nothing) if options.json else reason)
        return 1

    (penalty, sigma), error = found.setting(best), float(found.values[best])
    if missing := int(np.isnan(found.values).sum()):
        warn(f"{missing} of the {found.values.size} settings could not be certified, and are left out")
    message = (
        f"The lowest {min(FOLDS, len(scene.rows))}-fold error among {SIDE} values of C from {found.penalties[0]:g} "
        f"to {found.penalties[-1]:g}, and {SIDE} of σ from {found.sigmas[0]:g} to {found.sigmas[-1]:g}."
    )
    if options.json:
        print(json.dumps({"C": penalty, "sigma": sigma, "cv_error": error, "message": message}))
    else:
        mistakes = f"wrong ({round(error * len(scene.rows)):,} of {len(scene.rows):,} points)"
        found_error = (
            f"{error_text(error, scene.task)} {f'({scene.task.error_name})' if scene.task.error_name else mistakes}"
        )
        facts = {"C": f"{penalty:g}", "σ": f"{sigma:g}", "Cross-validation": found_error}
        print(*(f"{name:<16} {value}" for name, value in facts.items()), "", message, sep="\n")
    return 0


@contextmanager
def _progress_bar() -> Iterator[None]:
    """On standard error, if that is a terminal. It is wiped at the end."""

    def draw(fraction: float | None) -> None:
        if fraction is not None:
            bar = "#" * round(fraction * BAR_WIDTH)
            print(f"\r[{bar:<{BAR_WIDTH}}] {fraction:4.0%}", end="", file=sys.stderr, flush=True)

    if not sys.stderr.isatty():
        yield
        return
    try:
        with watched_by(draw):
            yield
    finally:
        print("\r" + " " * (BAR_WIDTH + 7), end="\r", file=sys.stderr, flush=True)
