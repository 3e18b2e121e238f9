"""Exact leave-one-out for the SVM, with a warm refit only where the answer is in doubt."""

from dataclasses import replace

import numpy as np

from svmviz.learning.arrays import Bools
from svmviz.learning.model import Model, Role, Sample, without_noise
from svmviz.learning.progress import as_substep, checkpoint
from svmviz.learning.solver.certificate import certified
from svmviz.learning.solver.gram import KernelGram, gram_of
from svmviz.learning.solver.problem import Guess, Problem, Unbounded
from svmviz.learning.svm import SVM


def rests_on_a_tie(model: Model) -> bool:
    """With w = 0 and no free vector, a point with α = 0 can be all that keeps f from being 0 everywhere."""
    return model.flat and Role.FREE not in model.roles and Role.NONE in model.roles


def leave_one_out(model: Model, machine: SVM) -> Bools | None:
    """Which points a fit to all the others gets wrong, with the scaling held. None if a refit is not certified."""
    assert model.solution is not None
    signs, gram = model.sample.signs, gram_of(model.sample.kernel, model.sample.scaled)
    if isinstance(gram, KernelGram):
        gram = replace(gram, kept=model.solution.rows)
    problem = Problem(gram, signs, np.minimum(signs * machine.C, 0), np.maximum(signs * machine.C, 0))
    # Leaving a point out never lowers its loss, so a mistake stays one.
    wrong = model.wrong.copy()
    doubtful = np.flatnonzero(~wrong & ((model.roles != Role.NONE) | rests_on_a_tie(model)))
    for done, index in enumerate(doubtful.tolist()):
        checkpoint(done / len(doubtful))
        if np.count_nonzero(signs == signs[index]) == 1:  # the others are of one class, and predict it
            wrong[index] = True
            continue
        with as_substep(), np.errstate(all="ignore"):
            decision = _with_weight_held_at_zero(problem, model, index)
            if decision is None:
                decision = _refitted(model, machine, index)
        if decision is None:
            return None
        wrong[index] = (decision >= 0) != (signs[index] > 0)
    return wrong


def _with_weight_held_at_zero(problem: Problem, model: Model, index: int) -> float | None:
    """f at a left-out point, by active-set steps on the whole problem. None if they end without a certificate."""
    # Imported here because scipy would delay the first window.
    from svmviz.learning.solver.finish import finish

    start, gram = model.solution, problem.gram
    assert start is not None
    lower, upper, coefficients = problem.lower.copy(), problem.upper.copy(), start.coefficients.copy()
    weight = coefficients[index]
    lower[index] = upper[index] = coefficients[index] = 0
    guess = Guess(coefficients)
    if isinstance(gram, KernelGram):
        # Handing the weight to the one point that takes it most cheaply saves steps.
        row = gram.kernel(gram.points[index, None], gram.points)[0]
        cost = weight * (start.field - problem.target) + weight**2 * (gram.kernel.diagonal(gram.points) / 2 - row)
        cost[(coefficients + weight < lower) | (coefficients + weight > upper)] = np.inf
        heir, field = int(cost.argmin()), start.field - weight * row
        if cost[heir] < np.inf:
            coefficients[heir] += weight
            field += weight * gram.kernel(gram.points[heir, None], gram.points)[0]
        guess = Guess(coefficients, field, start.noise + gram.noise(coefficients - start.coefficients))
    without = Problem(gram, problem.target, lower, upper)
    try:
        solution = certified(without, finish(without, guess, 300 + len(lower) // 2))
    except Unbounded:  # a hard margin at the edge of what can be computed
        return None
    decision = without_noise(solution.field[index] + solution.level, solution.resolution)
    return float(decision) if solution.certificate.holds else None


def _refitted(model: Model, machine: SVM, index: int) -> float | None:
    sample = model.sample
    others = Sample(np.delete(sample.points, index, 0), np.delete(sample.signs, index), sample.kernel, sample.scaler)
    refit = machine.train(others, model).model
    return float(refit.decide(sample.points[index, None])[0]) if refit and refit.certified else None
