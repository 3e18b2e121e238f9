"""Exact leave-one-out, with a warm refit only where the answer is in doubt."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from svmviz.analysis.cross_validation import Fold, error_of
from svmviz.learning.arrays import Bools, Floats, without_noise
from svmviz.learning.capabilities import Capability
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Model, Outcome, Role
from svmviz.learning.progress import as_substep, checkpoint
from svmviz.learning.solver.problem import Problem, Solution, Unbounded, WarmStart
from svmviz.learning.training import train_on


def rests_on_a_tie(model: Model) -> bool:
    """With w = 0 and no free vector, a point with α = 0 can be all that keeps f from being 0 everywhere."""
    return model.flat and Role.FREE not in model.roles and Role.NONE in model.roles


def leave_one_out(model: Model) -> Floats | None:
    """Each point's error under a fit to all those outside its group, with the preparation held.

    None if a refit cannot be trusted."""
    count, groups = len(model.sample.targets), model.sample.groups
    groups = np.arange(count) if groups is None else groups
    single = np.bincount(groups)[groups] == 1
    if (errors := _left_out_singly(model, single)) is None:
        return None
    shared = np.unique(groups[~single])
    for done, group in enumerate(shared):
        checkpoint(done / len(shared))
        with as_substep():
            if (found := _refitted_errors(model, groups == group)) is None:
                return None
        errors[groups == group] = found
    return errors


def _refitted_errors(model: Model, left_out: Bools) -> Floats | None:
    sample = model.sample
    fold = Fold(sample.only(~left_out), sample.points[left_out], sample.targets[left_out], model)
    if (said := fold.predictions(model.machine)) is None:
        return None
    return np.array([error_of(model.task, said.only(np.array([index]))) for index in range(len(said.targets))])


def _left_out_singly(model: Model, wanted: Bools) -> Floats | None:
    """Only the errors of the `wanted` points are worked out in full."""
    sample = model.sample
    if isinstance(model.machine, SVM) and model.machine.balance:
        with suppress(ValueError):  # at the very limits of C, each point is refitted instead
            return _balanced_afresh(model, model.machine, wanted)

    def error(index: int, decision: Floats) -> float:
        return model.task.error(model, sample.targets[index, None], decision)

    if (known := model.machine.left_out(model)) is not None:
        return np.array([error(index, known[index, None]) for index in range(len(known))])
    errors, problem = np.zeros(len(sample.targets)), _problem_of(model)
    # Leaving a point out never lowers its loss, so a mistake stays one.
    errors[model.wrong] = 1
    idle = _idle(model) & ~model.wrong
    if not model.task.error_is_share:
        errors[idle] = np.abs(model.margins[idle])
    doubtful = np.flatnonzero(wanted & ~idle & ~(model.wrong & model.has(Capability.SUM_OF_LOSSES)))
    for done, index in enumerate(doubtful.tolist()):
        checkpoint(done / len(doubtful))
        alone = np.count_nonzero(sample.signs == sample.signs[index]) == 1
        with as_substep(), np.errstate(all="ignore"):
            if problem and not alone and (decision := _with_weight_held_at_zero(problem, model, index)) is not None:
                found: Floats | None = np.array([error(index, np.array([decision]))])
            else:
                found = _refitted_errors(model, np.arange(len(errors)) == index)
        if found is None:
            return None
        errors[index] = found[0]
    return errors


def _balanced_afresh(model: Model, machine: SVM, wanted: Bools) -> Floats | None:
    """Whichever point of a class is left out, the weights come to the same, so one SVM with those stands for all."""
    sample, errors = model.sample, np.zeros(len(wanted))
    for side in (sample.signs < 0, sample.signs > 0):
        negative, positive = machine.side_weights(sample.only(np.arange(len(side)) != side.argmax()))
        with as_substep():
            outcome = train_on(sample, SVM(machine.C * negative, positive / negative, machine.no_bias), model)
        if not outcome.model or not outcome.sound or (found := _left_out_singly(outcome.model, wanted & side)) is None:
            return None
        errors[side] = found[side]
    return errors


def refit_without(model: Model, index: int) -> Outcome:
    """A fit to all the other points, with the scaling held."""
    return train_on(model.sample.only(np.arange(len(model.alpha)) != index), model.machine, model)


def tips_the_balance(model: Model, errors: Floats) -> bool:
    """True if most points are wrong when left out, because the classes are equally large and the smaller one vanishes.

    That is tried on one of the mistakes of each class."""
    if not model.has(Capability.CLASSIFIES) or errors.mean() <= 0.5:
        return False
    targets = model.sample.targets
    classes, counts = np.unique(targets, return_counts=True)
    if np.ptp(counts):
        return False
    for target in classes:
        with as_substep():
            refit = refit_without(model, int(np.where(targets == target, errors, -1).argmax())).model
        if refit is None or target in refit.predicted:
            return False
    return True


def _idle(model: Model) -> Bools:
    """The points that are predicted the same when they are left out."""
    idle = np.ones(len(model.alpha), dtype=bool)
    for member in model.members:
        idle[member.indices] &= (member.model.roles == Role.NONE) & _is_pinned(member.model)
    if model.members:
        return idle
    # Without a free vector b can move, though for the textbook SVM not so far as to make a mistake.
    safe = _is_pinned(model) or (model.has(Capability.TEXTBOOK) and not rests_on_a_tie(model))
    return np.asarray((model.roles == Role.NONE) & safe)


def _is_pinned(model: Model) -> bool:
    """True if a free vector fixes b, so that leaving out a point with α = 0 changes nothing."""
    return model.has(Capability.SUM_OF_LOSSES) and Role.FREE in model.roles


def _problem_of(model: Model) -> Problem | None:
    """The SVM's own problem, on which a left-out point is one weight held at 0."""
    if not isinstance(model.machine, SVM) or model.machine.balance or not isinstance(model.restart, Solution):
        return None
    problem = model.restart.problem
    if model.restart.matrix:
        return replace(problem, gram=model.restart.matrix)
    return replace(problem, gram=replace(problem.gram, kept=model.restart.rows))


def _with_weight_held_at_zero(problem: Problem, model: Model, index: int) -> float | None:
    """f at a left-out point, by active-set steps on the whole problem. None if they end without a certificate."""
    # Imported here because scipy would delay the first window.
    from svmviz.learning.solver.solve import finished

    start, gram = model.restart, problem.gram
    assert isinstance(start, Solution)
    lower, upper, coefficients = problem.lower.copy(), problem.upper.copy(), start.coefficients.copy()
    weight = coefficients[index]
    lower[index] = upper[index] = coefficients[index] = 0
    warm_start = WarmStart(coefficients)
    if problem.features is None:
        # Handing the weight to the one point that takes it most cheaply saves steps.
        row = gram.kernel(gram.points[index, None], gram.points)[0]
        cost = weight * (start.sums - problem.target) + weight**2 * (gram.kernel.diagonal(gram.points) / 2 - row)
        cost[(coefficients + weight < lower) | (coefficients + weight > upper)] = np.inf
        heir, sums = int(cost.argmin()), start.sums - weight * row
        if cost[heir] < np.inf:
            coefficients[heir] += weight
            sums += weight * gram.kernel(gram.points[heir, None], gram.points)[0]
        warm_start = WarmStart(coefficients, sums, start.noise + problem.noise(coefficients - start.coefficients))
        warm_start = replace(warm_start, held=start.held and start.held.after_moving(gram, np.arange(0)))
    without = replace(problem, lower=lower, upper=upper)
    try:
        solution = finished(without, warm_start, 300 + len(lower) // 2)
    except Unbounded:  # a hard margin at the edge of what can be computed
        return None
    decision = without_noise(solution.sums[index] + solution.bias, solution.resolution)
    return float(decision) if solution.certificate.holds else None
