"""The loss over the plane of two linear weights, and the regulariser's ball that its contour touches."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from svmviz.analysis.surface import Grid, level_lines
from svmviz.learning.arrays import Bools, Floats
from svmviz.learning.capabilities import Capability
from svmviz.learning.model import Model
from svmviz.learning.progress import checkpoint

MAX_POINTS = 1000
NODES = 35
OTHER_CONTOURS = 6
HALVINGS = 8
GOLDEN_STEPS = 32
GOLDEN = (math.sqrt(5) - 1) / 2
BLOCK_ENTRIES = 30_000


@dataclass(frozen=True, eq=False)
class LossContours:
    """All in the units that the model sees."""

    weights: Floats
    order: int  # of the norm
    loss: float  # at the weights
    reach: float  # the picture runs this far each way from w = 0
    touching: list[Floats]  # the contour through the weights
    others: list[Floats]

    @property
    def radius(self) -> float:
        return float(np.linalg.norm(self.weights, self.order))

    @property
    def ball(self) -> Floats:
        """Its outline. Four steps round the circle make the 1-norm's diamond."""
        angles = np.linspace(0, 2 * math.pi, 5 if self.order == 1 else 121)
        return self.radius * np.column_stack([np.cos(angles), np.sin(angles)])


def has_contours(model: Model) -> bool:
    if model.w is None or len(model.w) != 2 or len(model.alpha) > MAX_POINTS or not model.certified:
        return False
    return model.has(Capability.TWO_SIDES | Capability.OBJECTIVE) and model.machine.norm_order > 0


def least_loss(model: Model, weights: Floats) -> Floats:
    """For each row of `weights`, the machine's total loss at the best b."""
    blocks = np.array_split(weights, math.ceil(len(weights) * len(model.alpha) / BLOCK_ENTRIES))
    return np.concatenate([_least_loss(model, block) for block in blocks])


def _least_loss(model: Model, weights: Floats) -> Floats:
    checkpoint()
    machine, signs, scores = model.machine, model.sample.signs, weights @ model.sample.scaled.T
    prices = machine.point_weights(model.sample)

    def total(bias: Floats) -> Floats:
        return machine.loss(signs * (scores + bias[:, None])) @ prices

    if getattr(machine, "no_bias", False):
        return total(np.zeros(len(weights)))
    kinks, positives = signs - scores, int(np.count_nonzero(signs > 0))
    if model.has(Capability.CAP) and not np.ptp(prices):
        # The hinge's slope in b starts at −n₊, and rises by 1 at each kink.
        return total(np.partition(kinks, positives, axis=1)[:, positives])
    beyond = math.log(len(signs))  # a logistic b can be that far outside the kinks
    return _golden_section(total, kinks.min(axis=1) - beyond, kinks.max(axis=1) + beyond)


def _golden_section(convex: Callable[[Floats], Floats], low: Floats, high: Floats) -> Floats:
    """The least values of many convex functions at once. `low` and `high` swap as the search turns round."""
    inner = low + GOLDEN * (high - low)
    least = convex(inner)
    for _ in range(GOLDEN_STEPS):
        trial = high + GOLDEN * (low - high)
        value = convex(trial)
        better = value < least
        low, high = np.where(better, low, high), np.where(better, inner, trial)
        inner, least = np.where(better, trial, inner), np.minimum(value, least)
    return least


def loss_contours(model: Model) -> LossContours:
    """For a model that `has_contours`."""
    assert model.w is not None
    weights, order = model.w * model.sample.scaler.unit, model.machine.norm_order
    # A small ball is shown small, beside the weight that would make f vary by about 1.
    spread = float(model.sample.scaled.std(axis=0).max()) or 1.0
    reach = max(1.7 * float(np.linalg.norm(weights, order)), 1 / spread)
    # The weights are a node, so that their contour has its corner there.
    step = 2 * reach / (NODES - 2)
    left, bottom = weights - step * np.ceil((weights + reach) / step)
    grid = Grid(left, left + (NODES - 1) * step, bottom, bottom + (NODES - 1) * step, NODES, NODES)
    nodes = np.stack(np.meshgrid(grid.xs, grid.ys), axis=-1).reshape(-1, 2)
    values = least_loss(model, nodes).reshape(NODES, NODES)
    loss = model.machine.objective_at(model).loss
    level = float(least_loss(model, weights[None])[0]) + 1e-7 * float(np.ptp(values))
    # Evenly in the square root, since the loss is nearly flat where it is low.
    roots = np.linspace(math.sqrt(values.min()), math.sqrt(values.max()), OTHER_CONTOURS + 2)
    levels = tuple(root**2 for root in roots[1:-1] if abs(root - math.sqrt(loss)) > (roots[1] - roots[0]) / 3)
    others = [line for lines in level_lines(grid, values, levels) for line in lines]
    return LossContours(weights, order, loss, reach, _exact_contour(model, grid, values <= level, level), others)


def _exact_contour(model: Model, grid: Grid, inside: Bools, level: float) -> list[Floats]:
    """Interpolation makes a staircase where the loss has a flat floor, so each crossing is found by halving."""
    numbered = Grid(0, NODES - 1, 0, NODES - 1, NODES, NODES)
    stairs = level_lines(numbered, inside.astype(float), (0.5,))[0]
    if not stairs:
        return []
    ends = [np.rint(np.concatenate(stairs) + nudge).astype(np.intp) for nudge in (-0.25, 0.25)]
    first, second = (np.column_stack([grid.xs[end[:, 0]], grid.ys[end[:, 1]]]) for end in ends)
    first_inside = inside[ends[0][:, 1], ends[0][:, 0], None]
    within, without = np.where(first_inside, first, second), np.where(first_inside, second, first)
    for _ in range(HALVINGS):
        middle = (within + without) / 2
        low = (least_loss(model, middle) <= level)[:, None]
        within, without = np.where(low, middle, within), np.where(low, without, middle)
    return np.split(within, np.cumsum([len(line) for line in stairs])[:-1])
