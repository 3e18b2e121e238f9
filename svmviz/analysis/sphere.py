"""The smallest sphere around the points in feature space."""

import math
from dataclasses import dataclass

import numpy as np

from svmviz.learning.arrays import Floats
from svmviz.learning.progress import as_substep
from svmviz.learning.sample import Sample
from svmviz.learning.solver.gram.gram import FeatureGram, gram_of
from svmviz.learning.solver.problem import Problem, WarmStart


@dataclass(frozen=True, eq=False)
class Sphere:
    radius: float
    weights: Floats  # the centre is Σβᵢ Φ(xᵢ)

    def circle(self, sample: Sample) -> Floats:
        """The linear kernel's sphere for two inputs, as a polyline in the data's units."""
        angles = np.linspace(0, 2 * math.pi, 181)
        offsets = self.radius * np.column_stack([np.cos(angles), np.sin(angles)])
        return np.asarray(self.weights @ sample.points + offsets * sample.scaler.unit)


def enclosing_sphere(sample: Sample) -> Sphere:
    """R² = max Σβᵢ Kᵢᵢ − βᵀKβ over β ≥ 0, Σβ = 1."""
    # Imported here because cvxopt and scipy would delay the first window.
    from svmviz.learning.solver.solve import solve

    points, kernel = sample.scaled, sample.kernel
    gram = gram_of(kernel, points)
    if isinstance(gram, FeatureGram):
        squares = ((gram.features - gram.features[0]) ** 2).sum(axis=1)
    else:
        diagonal = kernel.diagonal(points)
        squares = diagonal + diagonal[0] - 2 * kernel(points[:1], points)[0]
    first, scale = np.eye(1, len(points))[0], float(squares.max())
    if scale <= 0:
        return Sphere(0.0, first)
    # With β = first + scale·c the weights sum to 0, and the targets are at most ½ in any units.
    problem = Problem(gram, squares / (2 * scale), -first / scale, (2 - first) / scale)
    with as_substep(), np.errstate(all="ignore"):
        solution = solve(problem, WarmStart(np.zeros(len(points))))  # few points hold the sphere, so start from one
    # The furthest point sets R, so the sphere encloses them all even if the centre is a little off.
    from_centre = squares - 2 * scale * (solution.sums - solution.sums[0]) + scale * (scale * solution.norm_squared)
    return Sphere(math.sqrt(max(from_centre.max(), 0.0)), first + scale * solution.coefficients)
