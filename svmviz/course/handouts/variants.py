"""One student's steps: fresh points are drawn until they make a sound exercise for every step that uses them."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice

from svmviz.analysis.ties import tie_in
from svmviz.analysis.worked_solution import worked_solution_of
from svmviz.course.checking import objection
from svmviz.course.fresh import SAME, Fresh, draws, with_points
from svmviz.course.lesson import Lesson, Step
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Role
from svmviz.learning.progress import checkpoint
from svmviz.scene.dataset import Dataset
from svmviz.scene.result import Result
from svmviz.scene.scene import InputError, Scene

MOST_DRAWS = 1000
# Of the fractions in α, w and b.
LARGEST_NUMERATOR, LARGEST_DENOMINATOR = 200, 50
NO_FRACTIONS = "Fresh points need the standard SVM, with the linear or polynomial kernel, so that α is in fractions."

Fitted = tuple[Step, Result]


class _Unsound(Exception):
    """The message is a sentence that says what is wrong with a draw."""


def fresh_misfit(scene: Scene) -> str:
    """Why no points at all could make this scene's model an exercise for hand work, if that is so."""
    return "" if isinstance(scene.machine, SVM) and scene.kernel.is_rational else NO_FRACTIONS


def sharing_draws(lesson: Lesson) -> list[tuple[Fresh, range]]:
    """Each request, and the positions of the steps that get its points. Raises InputError."""
    runs: list[tuple[Fresh, range]] = []
    for position, step in enumerate(lesson.steps):
        if step.fresh and (reason := fresh_misfit(step.scene)):
            raise InputError(f"step {position + 1}: {reason}")
        if isinstance(step.fresh, Fresh):
            runs.append((step.fresh, range(position, position + 1)))
        elif step.fresh == SAME:
            if not runs or runs[-1][1].stop != position:
                raise InputError(f"step {position + 1} asks for the fresh points of the step before, which has none")
            runs[-1] = runs[-1][0], range(runs[-1][1].start, position + 1)
    return runs


def fresh_steps(lesson: Lesson, variant: int) -> dict[int, Fitted]:
    """By their positions. Raises InputError."""
    found: dict[int, Fitted] = {}
    for fresh, positions in sharing_draws(lesson):
        found |= zip(positions, _sound_draw(lesson, positions, fresh, variant), strict=True)
    return found


def _sound_draw(lesson: Lesson, positions: range, fresh: Fresh, variant: int) -> list[Fitted]:
    steps, faults = [lesson.steps[position] for position in positions], Counter[str]()
    separable = any(_needs_a_line(step.scene) for step in steps)
    for points in islice(draws(fresh, variant, positions.start + 1, separable), MOST_DRAWS):
        checkpoint()
        try:
            return list(_fitted(steps, positions.start + 1, points, fresh))
        except _Unsound as fault:
            faults[str(fault)] += 1
    commonest = " ".join(f"{count:,} failed {fault}" for fault, count in faults.most_common(3))
    raise InputError(
        f"step {positions.start + 1} has no sound points for variant {variant} in {MOST_DRAWS:,} draws. {commonest} "
        "Try fewer points, a smaller range or a rounder C, or change the question."
    )


def _needs_a_line(scene: Scene) -> bool:
    return scene.kernel.is_linear and getattr(scene.machine, "C", None) == math.inf


def _fitted(steps: Sequence[Step], first: int, points: Dataset, fresh: Fresh) -> Iterator[Fitted]:
    results: dict[object, Result] = {}
    for number, step in enumerate(steps, first):
        scene = with_points(step.scene, points, fresh)
        problem = scene.spec, scene.data.columns, scene.data.classes, scene.order_seed
        fault = ""
        if problem not in results:
            results[problem] = Result.of(scene, scene.train())
            fault = _unfit(results[problem])
        result = results[problem]
        if fault := fault or (objection(step.question, result) if step.question else ""):
            raise _Unsound(f"in step {number}: {fault}")
        yield replace(step, scene=result.scene), result


def _unfit(result: Result) -> str:
    """Why the fit is no exercise for hand work, if it is none."""
    scene, model = result.scene, result.model
    assert isinstance(scene.machine, SVM)
    if model is None or not model.certified or model.flat:
        return "The points have no certified boundary."
    worked = worked_solution_of(scene.sample, scene.machine, model)
    solution = worked.solution
    if not (solution and worked.statement.exact and all(map(_is_small, (*solution.alpha, solution.bias)))):
        return "The fractions are too long for hand work."
    free = solution.roles == Role.FREE
    # A free vector fixes b. Any other point on the margin would belong to two KKT cases at once.
    if not free.any() or (solution.margins[~free] == 1).any() or tie_in(model):
        return "α or b is not unique, or a point is on the margin by chance."
    return "" if all(map(_is_small, solution.moments)) else "The fractions are too long for hand work."


def _is_small(value: Fraction | float) -> bool:
    exact = Fraction(value)
    return abs(exact.numerator) <= LARGEST_NUMERATOR and exact.denominator <= LARGEST_DENOMINATOR
