"""The exact finish: a primal active-set method.

A basis holds variables whose points are affinely independent in feature space, so that one linear system
puts them all on the margin. Every other variable stays where it is, usually on a bound. Each step either
moves the basis to its optimum, drops the member that a bound stops first, or takes in the worst violator.
"""

from typing import Protocol

import numpy as np

from svmviz.learning.arrays import EPS, Bools, Floats, Ints, largest
from svmviz.learning.progress import checkpoint
from svmviz.learning.solver.problem import Unbounded

# A weight this near a bound, relative to the largest, is put on it once, and leaves only if it must.
SUSPECT = 1e-8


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
    lengths = (wall - current) / direction
    lengths[direction == 0] = np.inf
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
