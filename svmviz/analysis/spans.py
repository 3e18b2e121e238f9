"""Spans: how far each support vector lies from the combinations of the other free vectors."""

import math
from dataclasses import dataclass

import numpy as np

from svmviz.learning.arrays import EPS, Floats
from svmviz.learning.model import Model, Role
from svmviz.learning.progress import as_substep, checkpoint
from svmviz.learning.solver.gram.gram import FeatureGram, gram_of
from svmviz.learning.solver.problem import Problem, WarmStart

# The free vectors' block of K is held and diagonalised.
MAX_FREE = 2000
CHUNK = 500


@dataclass(frozen=True)
class SpanTerms:
    span: float  # S
    alpha: float  # Σα over the vectors that count as free
    bound: int  # how many count as bound


class Spans:
    """Needs a model with at least one free vector."""

    def __init__(self, model: Model) -> None:
        self._model, self._cap = model, model.dual.cap
        self._free, self._bound = (np.flatnonzero(model.roles == role) for role in (Role.FREE, Role.BOUND))
        self._gram = gram_of(model.sample.kernel, model.sample.scaled[self._free])
        # The free vectors' principal axes about their mean, and how far they extend along each.
        if isinstance(self._gram, FeatureGram):
            self._centred = self._gram.features - self._gram.features.mean(axis=0)
            axes, extents, _ = np.linalg.svd(self._centred, full_matrices=False)
            kept = extents > 1e-12 * extents.max()
        else:
            block = self._gram.block(np.arange(len(self._free)))
            self._means = block.mean(axis=0)
            self._centred = block - self._means - self._means[:, None] + self._means.mean()
            values, axes = np.linalg.eigh(self._centred)
            extents, kept = np.sqrt(np.abs(values)), values > 8 * EPS * len(block) * self._gram.largest
        self._axes, self._extents = axes[:, kept], extents[kept]

        # Row p: the nearest combination of the others with no limits on λ, and −1 for p itself.
        inverse = (self._axes / self._extents**2) @ self._axes.T
        dependence = np.eye(len(axes)) - 1 / len(axes) - self._axes @ self._axes.T
        dependent = dependence.diagonal() > 1e-6
        rows = np.where(dependent[:, None], dependence, inverse)
        with np.errstate(divide="ignore", invalid="ignore"):  # a lone free vector has no others
            self._nearest = -rows / rows.diagonal()[:, None]
            self._free_squares = np.where(dependent, 0.0, 1 / inverse.diagonal())

    def estimated_errors(self) -> int:
        """The count of support vectors with αS̃² ≥ y·f."""
        model, order = self._model, np.concatenate([self._free, self._bound])
        points = model.sample.scaled[self._bound]
        squares = [self._squares_to_hull(points[first : first + CHUNK]) for first in range(0, len(points), CHUNK)]
        drops = model.alpha[order] * np.concatenate([self._free_squares, *squares])
        return int(np.count_nonzero(drops >= model.margins[order] - 1e-9))

    def _squares_to_hull(self, points: Floats) -> Floats:
        checkpoint()
        gram = self._gram
        if isinstance(gram, FeatureGram):
            offsets = gram.feature_map(points, gram.origin) - gram.features.mean(axis=0)
            directions = (self._axes / self._extents).T @ self._centred
            return np.asarray(((offsets - offsets @ directions.T @ directions) ** 2).sum(axis=1))
        across = gram.kernel(points, gram.points)
        means = across.mean(axis=1)
        along = (across - means[:, None] - self._means + self._means.mean()) @ (self._axes / self._extents)
        return np.maximum(gram.kernel.diagonal(points) - 2 * means + self._means.mean() - (along**2).sum(axis=1), 0)

    def terms(self, reach: float) -> SpanTerms:
        """The parts of the span bound, in which `reach` is max(D, 1/√C)."""
        alpha = self._model.alpha[self._free]
        if self._cap == math.inf:
            return SpanTerms(self._largest_span(list(range(len(alpha)))), float(alpha.sum()), 0)
        # The weight that the others could take up beyond αₚ, which Σαy = 0 makes a whole multiple of C.
        spare = np.array([self._box(p)[1].sum() for p in range(len(alpha))]) * alpha / self._cap
        spanned = (spare > -0.5) & (len(alpha) > 1)
        span = self._largest_span(np.flatnonzero(spanned).tolist())
        # With none to spare, the others all end on a bound. The refit's b is then a midpoint, which the theorem does
        # not cover, so the vector must count for a whole error: as a bound one, unless its own term is that large.
        spanned &= (spare > 0.5) | (span * reach * alpha >= 1)
        return SpanTerms(span, float(alpha[spanned].sum()), len(self._bound) + int(np.count_nonzero(~spanned)))

    def _box(self, p: int) -> tuple[Floats, Floats]:
        """The limits on λ that keep 0 ≤ αᵢ + yᵢyₚαₚλᵢ ≤ C, with λₚ held at −1."""
        alpha, signs = self._model.alpha[self._free], self._model.sample.signs[self._free]
        ends = np.array([-alpha, self._cap - alpha]) * (signs * signs[p] / alpha[p])
        ends[:, p] = -1
        return ends.min(axis=0), ends.max(axis=0)

    def _length(self, combination: Floats) -> float:
        image = combination @ self._centred
        return math.sqrt(max(image @ (image if isinstance(self._gram, FeatureGram) else combination), 0.0))

    def _allowed(self, p: int) -> Floats:
        """An allowed combination, as far towards the nearest one as the limits let it go."""
        low, high = self._box(p)
        start = np.clip(high, 0, 1)
        start /= start.sum()
        start[p] = -1
        step = self._nearest[p] - start
        room = np.where(step > 0, high, low) - start
        return np.asarray(start + step * np.clip((room[step != 0] / step[step != 0]).min(initial=1), 0, 1))

    def _largest_span(self, candidates: list[int]) -> float:
        """Only the largest matters, so a vector is solved for only while its cheap upper limit could be that."""
        # Imported here because scipy would delay the first window.
        from svmviz.learning.solver.exact.finish import finish

        ceilings, span = {}, 0.0
        for p in candidates:
            checkpoint()
            ceilings[p] = self._length(self._allowed(p))
        for p in sorted(ceilings, key=ceilings.__getitem__, reverse=True):
            if ceilings[p] <= span:
                break
            low, high = self._box(p)
            problem = Problem(self._gram, np.zeros(len(low)), low, high)
            start = WarmStart(np.clip(self._nearest[p], low, high))
            with as_substep(), np.errstate(all="ignore"):
                span = max(span, self._length(finish(problem, start, 1000 + 20 * len(low)).coefficients))
        return span
