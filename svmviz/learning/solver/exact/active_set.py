"""The exact finish: a primal active-set method.

A basis holds variables whose points are affinely independent in feature space, so that one linear system
puts them all on the margin. Every other variable stays where it is, usually on a bound. Each step either
moves the basis to its optimum, drops the member that a bound stops first, or takes in the worst violator.
"""

import math
from typing import Protocol

import numpy as np
from scipy.linalg import lapack

from svmviz.learning.arrays import EPS, Bools, Floats, Ints, largest
from svmviz.learning.progress import checkpoint
from svmviz.learning.solver.problem import Unbounded, negligible

# A weight this near a bound, relative to the largest, is put on it once, and leaves only if it must.
SUSPECT = 1e-8
# A point depends on others if this share of its squared length, or less, lies outside their span.
DEPENDENT_IN_KERNEL = 1e-14
DEPENDENT_IN_FEATURES = 1e-22
# Once rounding errors in f pass this, growing weights are taken to grow without end.
HOPELESS_NOISE = 1e-3


class Basis(Protocol):
    members: Ints
    total: float

    def optimum(self, coefficients: Floats) -> Floats:
        """The best values for the members that sum to `total` with the others, whatever the bounds."""

    def residuals(self, coefficients: Floats) -> tuple[Floats, float]:
        """f − target at that optimum, and the size below which a residual is noise."""

    def add(self, index: int) -> Floats | None:
        """Take a variable in. If it depends on the members, return instead how they combine to make it."""

    def remove(self, position: int) -> None: ...


def descend(basis: Basis, coefficients: Floats, lower: Floats, upper: Floats, max_steps: int) -> int:
    """Improve feasible `coefficients` in place. Returns the steps taken: `max_steps` if they ran out."""
    refused = np.zeros(len(coefficients), dtype=bool)
    tried_on_bound = refused.copy()
    newcomer = -1
    for step in range(max_steps):
        checkpoint()
        members = basis.members
        current, low, high = coefficients[members], lower[members], upper[members]
        goal = basis.optimum(coefficients)
        if len(members) == 1:
            if abs(goal[0] - current[0]) > 8 * EPS * np.abs(coefficients).sum():
                coefficients[members] = np.clip(goal, low, high)
        elif np.count_nonzero((goal < low) | (goal > high)):
            position, length = _advance(coefficients, members, goal - current, low, high)
            # In exact arithmetic a violator moves inwards. One that does not was noise, and would cycle.
            if length == 0 and members[position] == newcomer:
                refused[newcomer] = True
            basis.remove(position)
            continue
        else:
            coefficients[members] = goal

        residuals, noise = basis.residuals(coefficients)
        violation = np.abs(residuals)
        violation[(coefficients == np.where(residuals > 0, lower, upper)) | refused] = 0
        violation[members] = 0
        newcomer = int(violation.argmax())
        if violation[newcomer] > noise:
            combination = basis.add(newcomer)
            if combination is not None:
                direction = np.append(combination, -1.0) * np.sign(residuals[newcomer])
                _slide(basis, coefficients, newcomer, direction, lower, upper)
        elif not _settle_suspects(basis, coefficients, lower, upper, tried_on_bound):
            return step
    return max_steps


def _advance(coefficients: Floats, moving: Ints, direction: Floats, low: Floats, high: Floats) -> tuple[int, float]:
    """Go along `direction` until a variable meets its bound. Returns its position and the length gone."""
    current = coefficients[moving]
    wall = np.where(direction > 0, high, low)
    lengths = np.divide(wall - current, direction, out=np.full(len(current), np.inf), where=direction != 0)
    position = int(lengths.argmin())
    length = float(lengths[position])
    if length == np.inf:
        ray = np.zeros(len(coefficients))
        ray[moving] = direction
        raise Unbounded(ray)
    moved = np.minimum(np.maximum(current + length * direction, low), high)
    moved[position] = wall[position]
    coefficients[moving] = moved
    return position, length


def _slide(basis: Basis, coefficients: Floats, newcomer: int, direction: Floats, lower: Floats, upper: Floats) -> None:
    """Trade weight between dependent points. That leaves w as it is, so only a bound can stop it."""
    moving = np.append(basis.members, newcomer)
    direction[np.abs(direction) < 1e-11 * np.abs(direction).max()] = 0
    position, _ = _advance(coefficients, moving, direction, lower[moving], upper[moving])
    if position == len(basis.members):
        return
    if len(basis.members) == 1:
        basis.members = moving[1:]  # the same point, so the same factorisation
    else:
        basis.remove(position)
        basis.add(newcomer)


def _settle_suspects(basis: Basis, coefficients: Floats, lower: Floats, upper: Floats, tried: Bools) -> bool:
    """A point can lie on the margin with no weight, which rounding turns into 1e-17. True if any was moved."""
    below, above = coefficients - lower, upper - coefficients
    distance = np.minimum(below, above)
    suspects = (distance > 0) & (distance < SUSPECT * largest(np.abs(coefficients))) & ~tried
    if not np.count_nonzero(suspects):
        return False
    tried |= suspects
    coefficients[suspects] = np.where(below < above, lower, upper)[suspects]
    for position in np.flatnonzero(suspects[basis.members])[::-1]:
        if len(basis.members) > 1:
            basis.remove(position)
    return True


class KernelBasis:
    """Keeps a Cholesky factor of the members' block of K, updated in size² steps as they come and go."""

    def __init__(self, block: Floats, gradient: Floats, coefficients: Floats, free: int, unlimited: bool) -> None:
        """The first `free` variables are those off their bounds. `block` is overwritten."""
        # While Σc is fixed, centring K and adding a constant change nothing but the bias. After both,
        # a block is positive definite exactly when its points are affinely independent.
        diagonal, average = block.diagonal(), np.full(len(block), 1 / len(block))
        self._scale = largest(diagonal)
        means = block.dot(average)
        centre = float(means.dot(average))
        spread = max(float(diagonal.dot(average)) - centre, 1e-8 * self._scale) or 1.0
        block -= means
        block -= (means - centre - spread)[:, None]
        self._block = block
        self._linear = gradient - block.dot(coefficients)
        self._unlimited = unlimited
        self._ones = np.ones(len(block))
        self.total = float(coefficients.dot(self._ones))

        factor, order, rank, _ = lapack.dpstrf(block[: free or 1, : free or 1], tol=DEPENDENT_IN_KERNEL * spread)
        self.members: Ints = order[:rank] - np.intp(1)
        # Only the upper triangle is ever read.
        self._factor = np.asfortranarray(factor[:rank, :rank])

    def optimum(self, coefficients: Floats) -> Floats:
        gradient = (self._block.dot(coefficients) + self._linear)[self.members]
        ones = self._ones[: len(gradient)]
        step = lapack.dpotrs(self._factor, gradient[0] - gradient)[0]
        response = lapack.dpotrs(self._factor, ones)[0]  # what a change of bias does to the members
        shortfall = self.total - coefficients.dot(self._ones) - step.dot(ones)
        return coefficients[self.members] + (step + response * (shortfall / response.dot(ones)))

    def residuals(self, coefficients: Floats) -> tuple[Floats, float]:
        gradient = self._block.dot(coefficients) + self._linear
        noise = 16 * EPS * (1 + self._scale * math.sqrt(coefficients.dot(coefficients)))
        if self._unlimited and noise > HOPELESS_NOISE:
            raise Unbounded
        return gradient - gradient[self.members[0]], noise

    def add(self, index: int) -> Floats | None:
        row, size = self._block[index], len(self.members)
        column = lapack.dtrtrs(self._factor, row[self.members], trans=1)[0]
        remainder = row[index] - column.dot(column)
        if remainder <= DEPENDENT_IN_KERNEL * row[index]:
            return np.asarray(lapack.dtrtrs(self._factor, column)[0])
        factor = np.zeros((size + 1, size + 1), order="F")
        factor[:size, :size] = self._factor
        factor[:size, size] = column
        factor[size, size] = math.sqrt(remainder)
        self._factor, self.members = factor, np.concatenate([self.members, [index]])
        return None

    def remove(self, position: int) -> None:
        old, size, after = self._factor, len(self.members) - 1, position + 1
        factor = np.zeros((size, size), order="F")
        factor[:position, :position] = old[:position, :position]
        if position < size:
            factor[:position, position:] = old[:position, after:]
            # Fold the member's row into the triangle below it.
            width = min(size - position, 16)
            factor[position:, position:] = lapack.dtpqrt(0, width, old[after:, after:], old[position:after, after:])[0]
        self._factor, self.members = factor, np.concatenate([self.members[:position], self.members[after:]])


class FeatureBasis:
    """Finds w from the margin equations themselves, so it is accurate where Σαᵢyᵢxᵢ would cancel."""

    def __init__(self, features: Floats, target: Floats, free: Ints) -> None:
        # Householder QR is accurate for features of any scale if the largest come first.
        extent = np.abs(features).max(axis=0)
        self._order = np.argsort(-extent)
        self._features, self._extent = features[:, self._order], extent[self._order]
        self._unit = np.where(self._extent > 0, self._extent, 1.0)
        self._target = target
        self._weights = np.zeros(len(self._order))
        self.total = 0.0
        self.members: Ints = free[:1] if len(free) else np.zeros(1, dtype=np.intp)
        for index in free[1 : 2 * len(self._order) + 2]:
            self.add(index)

    @property
    def weights(self) -> Floats:
        """w at the last optimum."""
        return self._weights[np.argsort(self._order)]

    @property
    def noise(self) -> float:
        """The size of the rounding error in Z·w."""
        return 4 * EPS * float(self._extent @ np.abs(self._weights))

    def optimum(self, coefficients: Floats) -> Floats:
        first, rest = self.members[0], self.members[1:]
        others = coefficients.copy()
        others[self.members] = 0
        share = self.total - others.sum()
        pull = others @ self._features + share * self._features[first]
        if not len(rest):
            self._weights = pull
            return np.array([share])
        # Along the members' differences the margin equations fix w; across them it equals the others' pull.
        size, width = len(rest), len(pull)
        factored, order, reflectors, _, _ = lapack.dgeqp3((self._features[rest] - self._features[first]).T)
        square = np.zeros((width, width), order="F")
        square[:, :size] = factored
        rotation, triangle = lapack.dorgqr(square, reflectors)[0], factored[:size]
        rise = (self._target[rest] - self._target[first])[order - 1]
        along, rotated = lapack.dtrtrs(triangle, rise, trans=1)[0], pull @ rotation
        self._weights = rotation @ np.concatenate([along, rotated[size:]])
        goal = np.empty(size + 1)
        goal[order] = lapack.dtrtrs(triangle, along - rotated[:size])[0]
        goal[0] = share - goal[1:].sum()
        return goal

    def residuals(self, coefficients: Floats) -> tuple[Floats, float]:
        gradient = self._features @ self._weights - self._target
        return gradient - gradient[self.members[0]], negligible(self.noise)

    def add(self, index: int) -> Floats | None:
        # Dependence does not depend on the features' units, so it is tested with each of size 1.
        moving = np.concatenate([self.members, [index]])
        differences = ((self._features[moving[1:]] - self._features[moving[0]]) / self._unit).T
        size = len(moving) - 2
        triangle = lapack.dgeqrf(differences)[0]
        length = differences[:, size] @ differences[:, size]
        if size < len(self._unit) and triangle[size, size] ** 2 > DEPENDENT_IN_FEATURES * length:
            self.members = moving
            return None
        parts = lapack.dtrtrs(triangle[:size, :size], triangle[:size, size])[0] if size else np.zeros(0)
        return np.concatenate([[1 - parts.sum()], parts])

    def remove(self, position: int) -> None:
        self.members = np.concatenate([self.members[:position], self.members[position + 1 :]])
