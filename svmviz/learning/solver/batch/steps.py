"""The exact finish for a batch: damped Newton steps on all the variables that are free, or would gain by being so.

Those that a step would take out of the box are held on their bounds, and the rest are solved for again. A step is
kept only if it lowers the objective. The damping shrinks with the violations, and is dropped once few are on a bound.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from svmviz.learning.arrays import EPS, Bools, Floats, Ints, clipped
from svmviz.learning.progress import checkpoint
from svmviz.learning.solver.batch.problem import Batch
from svmviz.learning.solver.certificate import bias_and_violation

MAX_ROUNDS = 25
# Along a flat direction, the worst violator's first step is the largest weight over this.
FIRST_DAMPING = 0.2
EASING, STIFFENING = 0.5, 4.0
# Shares of K's largest entry. The first lets more points be free than K has rank, and the next step undoes it.
# The second holds a variable still.
JITTER, RIGID = 1e-13, 1e30
FEW_ENTERING = 1
FAR = 1  # times the largest weight
# In f, beyond rounding error. The second is enough where another step would be too large to take.
EXACT, NEARLY_EXACT = 1e-12, 1e-10
# Smaller systems are solved in one call, and larger ones by a Cholesky factor each.
SMALL = 14
MAX_BLOCK_ENTRIES = 1_000_000


@dataclass
class Iterates:
    coefficients: Floats
    sums: Floats
    noise: Floats

    def only(self, rows: Ints | Bools) -> "Iterates":
        return Iterates(self.coefficients[rows], self.sums[rows], self.noise[rows])

    def put(self, rows: Ints, other: "Iterates") -> None:
        self.coefficients[rows], self.sums[rows], self.noise[rows] = other.coefficients, other.sums, other.noise


def residuals_of(batch: Batch, coefficients: Floats, sums: Floats) -> tuple[Floats, Floats]:
    """target − f, and the part of that which the bounds do not excuse."""
    residuals, can_rise, can_fall = batch.target - sums, coefficients < batch.upper, coefficients > batch.lower
    if batch.totals.size:
        movable = batch.groups & can_rise[:, None], batch.groups & can_fall[:, None]
        biases = bias_and_violation(residuals[:, None], *movable)[0]
        residuals -= biases if biases.shape[1] == 1 else (biases[:, None] @ batch.groups)[:, 0]
    return residuals, np.maximum(residuals * can_rise, -residuals * can_fall)


def optimised(batch: Batch, found: Iterates, most_free: float) -> Bools:
    """Improves feasible iterates in place, and says which are optimal. One with too many to solve for is left."""
    going, now = np.arange(len(batch.slots)), found
    optimal, refused = np.zeros(len(going), dtype=bool), np.zeros(len(going), dtype=bool)
    reach = np.abs(now.coefficients).max(axis=1)
    unit = np.minimum((batch.upper - batch.lower).max(axis=1), 2 / (batch.largest + batch.ridge))
    damping = FIRST_DAMPING / np.where(reach > 0, reach, unit)
    most_rounds = MAX_ROUNDS if batch.convex else 4 * MAX_ROUNDS  # which nothing else would finish
    for rounds in range(most_rounds + 1):
        checkpoint()
        residuals, violations = residuals_of(batch, now.coefficients, now.sums)
        is_free = (now.coefficients > batch.lower) & (now.coefficients < batch.upper)
        least, worst = EXACT + 16 * now.noise, violations.max(axis=1)
        chosen = is_free | (violations > least[:, None])
        counts = chosen.sum(axis=1)
        settled = worst <= least + NEARLY_EXACT * (counts > most_free)
        ended = settled | (counts > most_free) | ~np.isfinite(worst) | (rounds == most_rounds)
        if ended.any():
            found.put(going[ended], now.only(ended))
            optimal[going[ended]] = settled[ended]
            if ended.all():
                break
            batch, now = batch.only(~ended), now.only(~ended)
            going, residuals, is_free, chosen, counts, worst, damping, refused = (
                each[~ended] for each in (going, residuals, is_free, chosen, counts, worst, damping, refused)
            )
        damped = (refused | (counts > is_free.sum(axis=1) + FEW_ENTERING)) & (batch.ridge < damping * worst)
        goal, was_easy = _goals(batch, now.coefficients, residuals, chosen, damping * worst * damped)
        change = goal - now.coefficients
        sums = batch.times(change)
        imbalance = np.abs(batch.excess(goal)).sum(axis=1) / np.abs(goal).sum(axis=1)
        # Written so that NaN is refused too.
        refused = ~(np.vecdot(change, sums / 2 - residuals) <= 0) | (imbalance > 256 * EPS)
        if refused.any():
            goal[refused], sums[refused], change[refused] = now.coefficients[refused], 0, 0
        now = Iterates(goal, now.sums + sums, np.hypot(now.noise, batch.noise(change)))
        damping = damping * np.where(refused, np.where(damped, STIFFENING, 1), np.where(was_easy, EASING, 1))
    return optimal


def _goals(
    batch: Batch, coefficients: Floats, residuals: Floats, chosen: Bools, damping: Floats
) -> tuple[Floats, Bools]:
    """Where each problem's step leads, and whether it took two solves or fewer."""
    counts, shift, is_damped = chosen.sum(axis=1), np.maximum(damping, JITTER * batch.largest), damping > 0
    present = np.arange(counts.max()) < counts[:, None]
    places = np.zeros(present.shape, dtype=np.intp) + chosen.shape[1] * np.arange(len(counts))[:, None]
    places[present] = chosen.ravel().nonzero()[0]
    current, slots = coefficients.take(places), batch.slots.take(places)
    lower, upper = (np.where(present, wall.take(places), current) for wall in (batch.lower, batch.upper))
    sides = np.array([residuals.take(places), *(group.take(places) for group in batch.groups.swapaxes(0, 1))])
    sides, excess = (sides * present).swapaxes(0, 1), batch.excess(coefficients)
    steps, solves = np.zeros(present.shape), np.zeros(len(counts), dtype=np.intp)
    box, weights = np.array([lower - current, upper - current]), np.abs(coefficients)
    reach = np.maximum(weights.max(axis=1), 1 / batch.largest)
    scales = np.array([RIGID * (batch.largest + shift + batch.ridge), FAR * np.where(is_damped, np.inf, reach)])
    for some in _alike_in_size(counts):
        size = counts[some].max()
        blocks = batch.matrix.between(slots[some, :size], slots[some, :size])
        if not batch.convex:  # while Σc is fixed a constant changes nothing, but it may give a Cholesky factor
            blocks += 4 * batch.largest[some, None, None]
        diagonals = blocks.reshape(len(blocks), -1)[:, :: size + 1]
        diagonals += np.where(present[some, :size], shift[some, None] + batch.ridge, scales[0, some, None])
        own = sides[some, :, :size], excess[some], box[:, some, :size], scales[:, some]
        steps[some, :size], solves[some] = _steps(blocks, *own)
    # Rounding must not leave a variable a hair off its bound, where it would count as free and set the bias.
    hair = 8 * EPS * weights.sum(axis=1, keepdims=True)
    moved = np.where(steps <= box[0] + hair, lower, np.where(steps >= box[1] - hair, upper, current + steps))
    goal = coefficients.copy()
    goal.put(places[present], moved[present])
    return goal, solves <= 2


def _alike_in_size(counts: Ints) -> list[Ints]:
    """The problems in sets whose blocks fit the processor's cache, and need little padding."""
    order, sets = np.argsort(-counts, kind="stable"), []
    while len(order):
        size = int(counts[order[0]])
        small = counts[order] <= 0.7 * size
        is_worth_it = np.count_nonzero(small) * size**2 > MAX_BLOCK_ENTRIES // 20
        many = min(MAX_BLOCK_ENTRIES // size**2 + 1, int(small.argmax()) if is_worth_it else len(order))
        sets.append(order[:many])
        order = order[many:]
    return sets


def _steps(blocks: Floats, sides: Floats, excess: Floats, box: Floats, scales: Floats) -> tuple[Floats, Ints]:
    """Steps inside the box, and how many solves each took. `blocks` and `sides` are overwritten.

    `scales` has what holds a variable still, and how far past a bound only a flat direction would lead."""
    (count, size), (rigid, far) = blocks.shape[:2], scales
    steps, solves = np.zeros((count, size)), np.zeros(count, dtype=np.intp)
    going, diagonals = np.arange(count), blocks.reshape(count, -1)[:, :: size + 1]
    (lower, upper), groups, current = box, sides[:, 1:], steps.copy()
    held = lower == upper
    sizes = size - held.sum(axis=1)
    while True:
        answers = _solved(blocks, sides, sizes, going)
        step = answers[:, 0]
        if groups.size:
            products = groups @ answers.mT
            step = step - (_rises(products[..., 1:], products[..., 0] + excess) @ answers[:, 1:])[:, 0]
        step = np.where(held, current, step)
        allowed = clipped(step, lower, upper)
        beyond = np.abs(step - allowed)
        leaves, worst = beyond > 0, beyond.max(axis=1)
        if np.count_nonzero(is_flat := worst > far):  # then only the first to meet its bound is held
            lengths = np.where(leaves, (allowed - current) / (step - current), 1)
            shortest = np.where(is_flat, lengths.min(axis=1), 1)[:, None]
            leaves &= lengths <= shortest
            allowed = np.where(leaves, allowed, clipped(current + shortest * (step - current), lower, upper))
        steps[going], current, held = allowed, allowed, held | leaves
        solves[going] += 1
        stays = (worst > 0) & ~held.all(axis=1)
        if not (remaining := np.count_nonzero(stays)):
            return steps, solves
        rows, columns = leaves.nonzero()
        walls, rows = allowed[rows, columns], going[rows]
        diagonals[rows, columns], sides[rows, 0, columns] = rigid[rows], rigid[rows] * walls
        if remaining < len(going):
            going, lower, upper, groups, excess, far, current, held = (
                each[stays] for each in (going, lower, upper, groups, excess, far, current, held)
            )


def _rises(responses: Floats, excess: Floats) -> Floats:
    """The change in each group's bias that takes away its excess."""
    if excess.shape[1] == 1:
        return excess[:, None] / responses
    (first, shared), (_, second) = responses.transpose(1, 2, 0)
    first, second = first + 1 / RIGID, second + 1 / RIGID  # a group may have no variable in the step
    rises = np.array([second * excess[:, 0] - shared * excess[:, 1], first * excess[:, 1] - shared * excess[:, 0]])
    return np.asarray(rises / (first * second - shared**2)).T[:, None]


def _solved(blocks: Floats, sides: Floats, sizes: Ints, rows: Ints) -> Floats:
    """For some of the systems. One that is singular gets NaN."""
    if blocks.shape[1] <= SMALL and len(rows) > 2:
        try:
            return np.asarray(np.linalg.solve(blocks[rows], sides[rows].mT).mT)
        except np.linalg.LinAlgError:
            pass
    answers = np.zeros((len(rows), *sides.shape[1:]))
    for answer, row, size in zip(answers, rows.tolist(), sizes[rows].tolist(), strict=True):
        _, found, singular = lapack.dposv(blocks[row, :size, :size].T, sides[row, :, :size].T, 1)
        answer[:, :size] = np.nan if singular else found.T
    return answers
