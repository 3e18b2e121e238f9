"""A start for when w has too many entries for cvxopt: the alternating direction method of multipliers.

It alternates between the dual without α ≥ 0, which K's eigenvectors solve at once, and the nearest feasible α."""

from collections.abc import Iterator

import numpy as np

from svmviz.learning.arrays import Floats
from svmviz.learning.progress import checkpoint
from svmviz.learning.solver.structured.problem import OutputProblem, on_simplices

RELAXATION = 1.6
STEPS, BALANCINGS = 100, 10


def approximations(problem: OutputProblem) -> Iterator[Floats]:
    """Feasible α, ever nearer to the optimum."""
    values, vectors = problem.spectrum
    own = np.zeros_like(problem.costs)
    own[problem.points, problem.truth] = problem.C
    # The outputs' directions that move the functions are at right angles to those that move the constants.
    varying, constant = map(_axes, np.hsplit(problem.codes - problem.codes.mean(axis=0), [problem.functions]))
    curvatures, shared = np.maximum(values, 0)[:, None] * varying[1], len(own) * constant[1]
    change, pressure, penalty = np.zeros_like(own), np.zeros_like(own), 0.3 * float(np.sqrt(values.mean() / problem.C))
    while True:
        for _ in range(BALANCINGS):
            for _ in range(STEPS):
                checkpoint()
                free = problem.costs / penalty + change - pressure
                along = vectors @ (vectors.T @ (free @ varying[0]) * (curvatures / (curvatures + penalty)))
                free -= (
                    along @ varying[0].T
                    + (free.mean(axis=0) @ constant[0] * shared / (shared + penalty)) @ constant[0].T
                )
                before, free = change, RELAXATION * free + (1 - RELAXATION) * change
                change = on_simplices(free + pressure + own, problem.C) - own
                pressure += free - change
            # The penalty keeps the two residuals, each against its own variable's size, about equal.
            primal, size, dual, force = map(np.linalg.norm, (free - change, change, change - before, pressure))
            if primal * force and dual * size:
                ratio = float(np.clip(np.sqrt(primal * force / (dual * size)), 0.3, 3))
                penalty, pressure = penalty * ratio, pressure / ratio
        yield np.maximum(change + own, 0)


def _axes(codes: Floats) -> tuple[Floats, Floats]:
    """The eigenvectors and eigenvalues of codes·codesᵀ, but for those that are 0."""
    values, vectors = np.linalg.eigh(codes @ codes.T)
    return vectors[:, values > 1e-9], values[values > 1e-9]
