"""Hundreds of Gaussian SVMs on one kernel matrix, as the tuning map needs."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.linalg import lapack
from scipy.sparse import csr_array

from svmviz.learning.arrays import Bools, Floats, Ints, clipped, largest, smallest
from svmviz.learning.kernels import Gaussian
from svmviz.learning.progress import checkpoint
from svmviz.learning.solver.certificate import certify
from svmviz.learning.solver.exact.active_set import SUSPECT
from svmviz.learning.solver.gram.factors import Factor
from svmviz.learning.solver.gram.gram import Gram
from svmviz.learning.solver.problem import Problem, Solution, WarmStart, negligible, svm_dual
from svmviz.learning.solver.solve import solve
from svmviz.learning.solver.start.smo import BATCH, FINE, Smo

STRIP = 64
# Up to this many rows, copying them costs less than setting up a sparse product.
FEW_ROWS = 40
# A smaller block is factorised afresh as quickly as a kept factor is bordered.
MIN_KEPT = 170
# In units of σ. A banded factor leaves out k below 7e-10, which the next Newton step makes up for.
BAND_REACH = 6.5
# With this many free vectors the kernel is narrow, so its blocks are well conditioned and need no ridge.
MANY_FREE = 40
MAX_ROUNDS = 60
# Points with a larger kernel value can do each other's work, so only one of them is moved at a time.
ALIKE_ENTERING, ALIKE_LEAVING = 0.75, 0.55
# Added to a block's diagonal, so that more points can be free than K has rank. The next step undoes it.
JITTER = 1e-13
MAX_STEPS = 25
# The hinge's kink is rounded over about this range of f.
SMOOTHING = 0.03
STEP_LENGTHS = np.array([0, 1 / 64, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4, 1])
# Pivoting is the quicker once a step changes less than this share of the free set.
SETTLED = 0.15
# SMO repays its cost with this many free points, if on average the k of each with them all sums to CROWDED.
MIN_THINNED = 20
CROWDED = 10
SMO_STEPS_PER_FREE = 3
# Beyond this C, SMO converges too slowly to help.
MAX_THINNED_PENALTY = 100


class KernelMatrix:
    """Held whole, because the fits of every fold and every C share it.
    The points are sorted along their longest axis, which makes K banded where σ is small."""

    def __init__(self, kernel: Gaussian, points: Floats) -> None:
        axis = np.ptp(points, axis=0).argmax()
        self.order = np.argsort(points[:, axis], kind="stable")
        self.kernel, self.points = kernel, np.asfortranarray(points[self.order])
        along = self.points[:, axis]
        self.band_ends = along.searchsorted(along + BAND_REACH * kernel.sigma, "right")
        # Row i is 0 from column ends[i] on.
        ends = along.searchsorted(along + kernel.reach(), "right")
        self.values = np.zeros((len(points), len(points)))
        self._strips: list[tuple[slice, slice]] = []
        for first in range(0, len(points), STRIP):
            checkpoint()
            rows = slice(first, first + STRIP)
            start, end = int(ends.searchsorted(first, "right")), int(ends[rows][-1])
            self.values[rows, first:end] = kernel.near(self.points[rows], self.points[first:end])
            self.values[first + STRIP : end, rows] = self.values[rows, first + STRIP : end].T
            self._strips.append((rows, slice(start, end)))
        self._band_entries = sum(self.values[strip].size for strip in self._strips)

    def combined(self, rows: Ints, weights: Floats) -> Floats:
        """The weighted sum of some rows."""
        count = len(self.values)
        if len(rows) <= FEW_ROWS:
            return weights @ self.values.take(rows, 0)
        if 2 * len(rows) * count < self._band_entries:
            return np.asarray(csr_array((weights, rows, [0, len(rows)]), shape=(1, count)) @ self.values)[0]
        vector = np.zeros(count)
        vector[rows] = weights
        return np.concatenate([self.values[strip] @ vector[strip[1]] for strip in self._strips])


@dataclass(frozen=True, eq=False, kw_only=True)
class SharedGram(Gram):
    """K on some of the points of a KernelMatrix."""

    whole: KernelMatrix
    indices: Ints  # in rising order

    def rows_to_keep(self, free: Ints) -> None:
        return None

    def between(self, rows: Ints, columns: Ints) -> Floats:
        values = self.whole.values
        return values.take((len(values) * self.indices[rows])[:, None] + self.indices[columns])

    def block(self, members: Ints) -> Floats:
        return self.between(members, members)

    def times(self, vector: Floats) -> Floats:
        return self.times_everywhere(vector)[self.indices]

    def times_everywhere(self, vector: Floats) -> Floats:
        """The sums at all the points of the whole matrix."""
        used = (vector != 0).nonzero()[0]
        return self.whole.combined(self.indices[used], vector[used])


class BlockSolver:
    """Newton steps on one set of points after another, keeping a factorisation while it serves."""

    def __init__(self, gram: SharedGram, shift: float) -> None:
        self.gram, self._shift = gram, shift
        self._factor: Factor | None = None

    def onto_margin(self, members: Ints, shortfall: Floats, excess: float) -> tuple[Floats, float] | None:
        """The step and bias with (K + shift·I)·step + bias = shortfall and Σstep = −excess.

        `members` are in rising order. None if their block is singular.
        """
        sides = np.ones((2, len(members)))
        sides[0] = shortfall
        if (answers := self._solve(members, sides.T)) is None:
            return None
        step, response = answers.T
        bias = (step.sum() + excess) / response.sum()
        return step - bias * response, bias

    def _solve(self, members: Ints, sides: Floats) -> Floats | None:
        if len(members) < MIN_KEPT:
            _, answers, singular = lapack.dposv(self._block(members).T, sides, lower=1, overwrite_a=1)
            return None if singular else answers
        if self._factor and (answers := self._factor.solve(self.gram, members, sides)) is not None:
            return answers
        self._factor = self._factorised(members)
        return self._factor.solve(self.gram, members, sides) if self._factor else None

    def _block(self, members: Ints) -> Floats:
        block = self.gram.block(members)
        block.ravel()[:: len(members) + 1] += self._shift
        return block

    def _factorised(self, members: Ints) -> Factor | None:
        whole, rows, count = self.gram.whole, self.gram.indices[members], len(members)
        width = int((rows.searchsorted(whole.band_ends[rows]) - np.arange(count)).max())
        if 3 * width < 2 * count:
            columns = sliding_window_view(np.concatenate([rows, rows[:width]]), width)[:count]
            band = whole.values.take((len(whole.values) * rows)[:, None] + columns)  # LAPACK ignores what wraps round
            band[:, 0] += self._shift
            lower, singular = lapack.dpbtrf(band.T, lower=1, overwrite_ab=1)
            if not singular:
                return Factor(members, self._shift, lambda sides: lapack.dpbtrs(lower, sides, lower=1)[0], width // 6)
        lower, singular = lapack.dpotrf(self._block(members).T, lower=1, clean=0, overwrite_a=1)
        if singular:
            return None
        return Factor(members, self._shift, lambda sides: lapack.dpotrs(lower, sides, lower=1)[0], count // 8)


class WarmSequence:
    """Gaussian SVMs on the same points for one C after another, each going on from the last."""

    def __init__(self, matrix: KernelMatrix, signs: Floats, trained_on: Bools) -> None:
        """`signs` and `trained_on` are in the order that the matrix was given its points in."""
        indices = trained_on[matrix.order].nonzero()[0]
        self._gram = SharedGram(matrix.kernel, matrix.points[indices], whole=matrix, indices=indices)
        self._signs = signs[matrix.order[indices]]
        self._last: tuple[float, Solution] | None = None

    def solve(self, penalty: float) -> tuple[Solution, Floats]:
        """The fit at a finite C, with the same certificate as any other, and its f at every point, trained on or not.

        The solution's own points are in the matrix's order. It is quickest if C rises in small steps.
        """
        gram, limits = self._gram, self._signs * penalty
        problem = svm_dual(gram, self._signs, penalty)
        fit = None
        if self._last is None:
            # At a small C the smaller class is all bound, and the larger shares as much weight.
            class_sizes = len(limits) + self._signs * self._signs.sum()
            centre = limits * (class_sizes.min() / class_sizes)
            start, bias = WarmStart(centre, gram.times(centre)), 0.0
        else:
            before, last = self._last
            start, bias = WarmStart(last.coefficients, last.sums), last.bias
            bound, free = np.abs(last.coefficients) == before, last.problem.free(last.coefficients)
            # Scaling keeps Σc = 0. With no weight at C, a larger C changes nothing.
            scale = penalty / before if bound.any() or penalty < before else 1.0
            centre = np.where(bound, limits, problem.clipped(scale * last.coefficients))
            if not bound.any():
                fit = self._certified(problem, centre)
            if fit is None and (not bound.any() or len(free) > MANY_FREE):
                fit = self._certified(problem, pivoted(problem, gram, WarmStart(centre, scale * last.sums)))
        if fit is None:
            near = thinned(problem, gram, smoothed(problem, gram, centre, start, bias))
            fit = self._certified(problem, pivoted(problem, gram, near))
            if fit is None:
                solution = solve(problem, WarmStart(near.coefficients))
                fit = self._certified(problem, solution.coefficients)
                fit = fit or (solution, gram.times_everywhere(solution.coefficients))
        solution, sums = fit
        self._last = (penalty, solution) if solution.certificate.holds else None
        decision = np.empty(len(sums))
        decision[gram.whole.order] = sums + solution.bias
        return solution, decision

    def _certified(self, problem: Problem, coefficients: Floats | None) -> tuple[Solution, Floats] | None:
        """A certified fit and its sums everywhere, which are made afresh so that no start's errors are in them."""
        if coefficients is None:
            return None
        # With every weight on a bound the bias is the middle of a range, and rounding must not move it to one end.
        below, above = coefficients - problem.lower, problem.upper - coefficients
        if largest(np.minimum(below, above)) < SUSPECT * largest(np.abs(coefficients)):
            coefficients = np.where(below < above, problem.lower, problem.upper)
        sums = self._gram.times_everywhere(coefficients)
        solution = certify(problem, WarmStart(coefficients, sums[self._gram.indices], problem.noise(coefficients)))
        return (solution, sums) if solution.certificate.holds else None


def pivoted(problem: Problem, gram: SharedGram, start: WarmStart) -> Floats | None:
    """The method of `exact.block_steps` on a K that is held whole, where a step needs no kernel values worked out.
    Drop members that meet a bound and take in violators, several at a time. None if that does not settle."""
    assert start.sums is not None
    lower, upper, solver = problem.lower, problem.upper, BlockSolver(gram, JITTER)
    coefficients, residuals = start.coefficients, start.sums - problem.target
    free = problem.free(coefficients)
    for _ in range(MAX_ROUNDS):
        if not len(free):
            before, coefficients = coefficients, problem.balanced(coefficients, residuals + problem.target)
            residuals += gram.times(coefficients - before)
            free = problem.free(coefficients)
            if not len(free):  # any point will do to set a bias by
                free = np.abs(residuals).argmin(axis=0, keepdims=True)
        if not (optimum := _optimise(problem, solver, coefficients, free, residuals)):
            return None
        before, (coefficients, free, rise) = coefficients, optimum
        residuals += gram.times(coefficients - before) + rise
        sizes, noise = np.abs(residuals), negligible(problem.noise(coefficients))
        violates = (sizes > noise) & (coefficients != np.where(residuals > 0, lower, upper))
        if not violates.any():
            return coefficients
        if len(free):
            violates[free] = False
            violators = violates.nonzero()[0]
            entering = violators[_foremost(gram, violators, sizes[violators], ALIKE_ENTERING)]
            free = np.sort(np.concatenate([free, entering]))
    return None


def _optimise(
    problem: Problem, solver: BlockSolver, coefficients: Floats, free: Ints, residuals: Floats
) -> tuple[Floats, Ints, float] | None:
    """The optimum of the free variables, those of them that no bound has stopped, and the rise in the bias."""
    gram, coefficients, shortfall, rise = solver.gram, coefficients.copy(), -residuals[free], 0.0
    while len(free):
        checkpoint()
        if not (answer := solver.onto_margin(free, shortfall, coefficients.sum())):
            return None
        step, rise = answer
        current, lower, upper = coefficients[free], problem.lower[free], problem.upper[free]
        goal = current + step
        allowed = clipped(goal, lower, upper)
        stopped = (allowed != goal).nonzero()[0]
        if not len(stopped):
            coefficients[free] = goal
            break
        lengths = (allowed - current)[stopped] / step[stopped]
        length, leaving = smallest(lengths), stopped[_foremost(gram, free[stopped], -lengths, ALIKE_LEAVING)]
        moved = clipped(current + length * step, lower, upper)
        jumps = (allowed - moved)[leaving]
        moved[leaving] = allowed[leaving]
        coefficients[free] = moved
        # Until the last step, the sums are needed only where the variables are free.
        stays = np.ones(len(free), dtype=bool)
        stays[leaving] = False
        gone, free = free[leaving], free[stays]
        shortfall = (1 - length) * shortfall[stays] + length * rise - jumps @ gram.between(gone, free)
    return coefficients, free, rise


def _foremost(gram: SharedGram, members: Ints, urgency: Floats, alike: float) -> Bools:
    """Those with no more urgent point like them."""
    if len(members) < 2:
        return np.ones(len(members), dtype=bool)
    return np.asarray(~((gram.block(members) > alike) & (urgency > urgency[:, None])).any(axis=1))


def smoothed(problem: Problem, gram: SharedGram, centre: Floats, start: WarmStart, bias: float) -> WarmStart:
    """A start by Newton's method on the primal, which moves any number of variables on and off their bounds at once.
    Near the optimum once ½·ridge·‖c − centre‖² is added, which keeps every system solvable however smooth K is."""
    assert start.sums is not None
    ridge = SMOOTHING / largest(np.abs(centre))
    target, solver = problem.target + ridge * centre, BlockSolver(gram, ridge)
    goal, goal_sums = point, sums = start.coefficients, start.sums
    for _ in range(MAX_STEPS):
        checkpoint()
        wanted = (target - sums - bias) / ridge
        previous, goal = goal, problem.clipped(wanted)
        is_free = goal == wanted
        free = is_free.nonzero()[0]
        if not len(free):
            free = np.abs(goal - wanted).argmin(axis=0, keepdims=True)
        goal_sums = goal_sums + gram.times(goal - previous)
        if not (answer := solver.onto_margin(free, (target - goal_sums - ridge * goal)[free], goal.sum())):
            break
        step, goal_bias = answer
        goal[free] += step
        goal_sums += gram.whole.combined(gram.indices[free], step)[gram.indices]

        sums_change = goal_sums - sums
        change = sums_change + (goal_bias - bias)
        unclipped = wanted - np.multiply.outer(STEP_LENGTHS / ridge, change)
        along = problem.clipped(unclipped)
        # A point that crosses the margin from one bound to the other counts too.
        changed = np.where(is_free, along[-1] != unclipped[-1], along[-1] != along[0])
        if np.count_nonzero(changed) < SETTLED * len(free):
            break
        slopes = sums_change @ point + STEP_LENGTHS * (sums_change @ (goal - point)) - along @ change
        length = float(np.interp(0, slopes, STEP_LENGTHS)) or 1.0
        point, sums = point + length * (goal - point), sums + length * sums_change
        bias += length * (goal_bias - bias)
    near = problem.clipped(goal)
    return WarmStart(near, goal_sums + gram.times(near - goal))


def thinned(problem: Problem, gram: SharedGram, start: WarmStart) -> WarmStart:
    """After some steps of SMO near the margin, which gather the weight that the ridge has spread over alike points."""
    assert start.sums is not None
    is_free = (start.coefficients > problem.lower) & (start.coefficients < problem.upper)
    free_count = np.count_nonzero(is_free)
    if free_count < MIN_THINNED or largest(problem.upper) > MAX_THINNED_PENALTY:
        return start
    if gram.times(is_free.astype(float))[is_free].mean() < CROWDED:
        return start
    asked = problem.target - start.sums
    near = (is_free | (np.abs(asked - asked[is_free].mean()) < SMOOTHING)).nonzero()[0]
    current, lower, upper = start.coefficients[near], problem.lower[near], problem.upper[near]
    # SMO is given the change to find, because from 0 it needs no rows of K for its gradient.
    part = Problem(Gram(gram.kernel, gram.points[near]), asked[near], lower - current, upper - current)
    search = Smo(part, np.zeros(len(near)), np.float32)
    for _ in range(0, SMO_STEPS_PER_FREE * free_count, BATCH):
        if search.run(BATCH) <= FINE:
            break
    change, coefficients = search.coefficients, start.coefficients.copy()
    inside = np.clip(current + change, lower, upper)
    coefficients[near] = np.where(change == part.lower, lower, np.where(change == part.upper, upper, inside))
    return WarmStart(coefficients, start.sums + gram.times(coefficients - start.coefficients))
