"""Kernel nearest neighbours: f(x) is the mean label of the k points nearest to x in feature space.

Points as far away as the k-th share the places that are left equally, so the order of the rows decides nothing.
"""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from functools import partial

import numpy as np

from svmviz.learning.arrays import EPS, Bools, Floats, Ints, frozen, without_noise
from svmviz.learning.capabilities import Capability
from svmviz.learning.kernels import Kernel, Linear
from svmviz.learning.lattice import Lattice
from svmviz.learning.machines.reduction import MAX_DENSE_POINTS, Refused
from svmviz.learning.model import DualSolution, Machine, Model, Outcome, Status
from svmviz.learning.parameters import Parameter, Tuning, setting
from svmviz.learning.progress import checkpoint
from svmviz.learning.sample import Sample
from svmviz.learning.solver.problem import Method

# With more axes than this, a tree is no quicker than comparing every pair.
MAX_TREE_AXES = 10
# For comparing every pair by plain distance. With other kernels, each node of the plot is compared too.
MAX_WIDE_POINTS = 10_000
# So many distances are found between checkpoints.
BLOCK = 100_000
# Distances that differ by less than this share are equal but for rounding.
TIE = 1e-10
RESOLUTION = 1e-12
# Stands in for a feature that overflows. Its square does too, so f is NaN there.
FURTHEST = 1e300

K = Parameter(
    "k",
    "How many of the nearest points vote: a larger k smooths the boundary",
    (1, 1000),
    (1, 50),
    whole=True,
    tuning=Tuning((1, 29), smooths=True),  # the odd ones
)


@dataclass(frozen=True)
class Neighbours(Machine):
    """The k nearest training points vote. A training point is among its own neighbours."""

    name = "neighbours"
    title = "Nearest neighbours"
    objective = "f = the mean y of the k nearest points in feature space"
    offers = Capability.NEIGHBOURS
    suits_cvxopt = False

    k: int = setting(5, K)

    def heeds_settings_of(self, kernel: Kernel) -> bool:
        return not kernel.ranks_by_distance

    def precedence(self, sample: Sample) -> Floats:
        """Tied votes are common here. The larger class wins, or else the one with the leftmost point."""
        from_the_left = sample.targets[np.lexsort(sample.points.T[::-1])]
        classes, firsts, sizes = np.unique(from_the_left, return_index=True, return_counts=True)
        return np.asarray(classes[np.lexsort((firsts, -sizes))])

    def train(self, sample: Sample, start: Model | None) -> Outcome:
        poll, zeros = Poll(sample, self.k), frozen(np.zeros(len(sample.targets)))
        model = Model(
            sample,
            poll,
            frozen(poll(poll.places)[poll.place_of]),
            0.0,
            RESOLUTION,
            machine=self,
            dual=DualSolution(zeros, zeros, zeros.astype(np.intp)),
            method=Method.NONE,
        )
        if not sample.kernel.always_mercer and (least := poll.least_square()) < 0:
            cause = f"Two points have d² = −{-least:.4g}: no feature space has such a distance."
            return Outcome(Status.NOT_MERCER, f"{cause} Those with the least d² still vote, near or not.", model)
        return Outcome(Status.READY, self._message(model), model)

    def _message(self, model: Model) -> str:
        count = len(model.decision)
        if self.k >= count:
            return f"With k = {self.k:,}, all {count:,} points vote everywhere, so there is no boundary. Lower k."
        if model.one_sided:
            return f"With k = {self.k:,}, one class wins the vote at every point. Lower k."
        message = "There is nothing to train: the nearest points vote, and a training point is one of its own."
        kernel = model.sample.kernel
        if kernel.ranks_by_distance and (idle := " or ".join(each.label for each in kernel.parameters().values())):
            return f"{message} The {kernel.title_in_text} ranks them as plain distance does, whatever {idle} is."
        return message

    def left_out(self, model: Model) -> Floats:
        assert isinstance(model.function, Poll)
        return model.function.left_out()


class Poll:
    """f. Coincident points are kept as one place, with their count and the sum of their labels."""

    bias = 0.0

    def __init__(self, sample: Sample, k: int) -> None:
        self.places, place_of = np.unique(sample.scaled, axis=0, return_inverse=True)
        self.place_of: Ints = place_of.ravel()
        self.k = min(k, len(sample.targets))
        self._signs = sample.signs
        self._counts, self._sums = np.bincount(self.place_of), np.bincount(self.place_of, sample.signs)
        self._plain = sample.kernel.ranks_by_distance
        self._search = search_for(sample.kernel, self.places)

    def __call__(self, points: Floats) -> Floats:
        if self.k == len(self._signs):
            return np.full(len(points), self._signs.mean())
        return self._means(points, self.k, self.k + 1)

    def on(self, lattice: Lattice) -> Floats:
        if not self._plain or len(lattice.origin) <= 3:
            return lattice.evaluate(self)
        # Seen from a plane, a point has only a foot and a height, and a tree is far quicker on three axes than on many.
        basis, offsets = np.linalg.qr(lattice.steps.T)[0], self.places - lattice.origin
        feet = offsets @ basis
        reduced = copy(self)
        reduced._search = _Tree(np.asarray, np.column_stack([feet, np.linalg.norm(offsets - feet @ basis.T, axis=1)]))
        steps = np.column_stack([lattice.steps @ basis, np.zeros(2)])
        return Lattice(np.zeros(3), steps, lattice.xs, lattice.ys).evaluate(reduced)

    def least_square(self) -> float:
        """The least d² between the places. It is 0 unless the kernel breaks Mercer's condition."""
        with np.errstate(all="ignore"):
            least = float(self._search.nearest(self.places, 1)[0].min())
        return least if least < -self._search.rounding else 0.0

    def left_out(self) -> Floats:
        """f at each training point, when it has no vote itself."""
        everyone = np.arange(len(self._signs))
        return self._means(self.places[self.place_of], min(self.k, len(everyone) - 1), self.k + 2, everyone)

    def votes_at(self, point: Floats) -> Floats:
        """Each training point's vote there: 1, 0, or its share of the places that it ties for."""
        votes = np.zeros(len(self.places))
        with np.errstate(all="ignore"):
            distances, found = self._search.nearest(point[None], len(self.places))
            votes[found[0]] = self._votes(distances, self._counts[found], self.k)[0][0]
        return np.nan_to_num(votes[self.place_of])

    def _means(self, points: Floats, k: int, wanted: int, absent: Ints | None = None) -> Floats:
        """From the `wanted` nearest places, or more where a tie runs past them. `absent` has a non-voter for each."""
        means, wanted = np.empty(len(points)), min(wanted, len(self.places))
        unsettled = np.zeros(len(points), dtype=bool)
        step = max(BLOCK // self._search.cost(wanted), 1)
        for first in range(0, len(points), step):
            checkpoint()
            block = slice(first, first + step)
            with np.errstate(all="ignore"):  # f is NaN where the distances overflow
                distances, found = self._search.nearest(points[block], wanted)
                counts, sums = self._counts[found], self._sums[found]
                if absent is not None:
                    own = found == self.place_of[absent[block], None]
                    counts, sums = counts - own, sums - own * self._signs[absent[block], None]
                votes, unsettled[block] = self._votes(distances, counts, k)
                means[block] = np.einsum("ij,ij->i", votes, sums) / k
        if wanted < len(self.places) and unsettled.any():
            means[unsettled] = self._means(
                points[unsettled], k, 4 * wanted, None if absent is None else absent[unsettled]
            )
        return without_noise(means, RESOLUTION)

    def _votes(self, distances: Floats, counts: Ints, k: int) -> tuple[Floats, Bools]:
        """The vote of a point at each of these places, and the rows whose last place is tied with the k-th point."""
        kth = np.take_along_axis(distances, (counts.cumsum(axis=1) >= k).argmax(axis=1)[:, None], axis=1)
        tied = np.abs(distances - kth) <= TIE * np.abs(kth) + self._search.rounding
        nearer = (distances < kth) & ~tied
        share = (k - np.einsum("ij,ij->i", counts, nearer)) / np.einsum("ij,ij->i", counts, tied)
        return nearer + tied * share[:, None], tied[:, -1]


class _Tree:
    """A k-d tree of explicit features."""

    def __init__(self, lifted: Callable[[Floats], Floats], places: Floats) -> None:
        from scipy.spatial import KDTree  # it would delay the first window

        self._lifted, features = lifted, lifted(places)
        self._tree = KDTree(features)
        self.rounding = 8 * EPS * float(np.abs(features).max())  # of a distance

    def nearest(self, points: Floats, count: int) -> tuple[Floats, Ints]:
        """For each point, the nearest places in order: anything that rises with their distance, and their indices."""
        features = np.nan_to_num(self._lifted(points), nan=FURTHEST, posinf=FURTHEST, neginf=-FURTHEST)
        distances, found = (np.reshape(part, (-1, count)) for part in self._tree.query(features, count))
        return distances, np.minimum(found, self._tree.n - 1)  # a place infinitely far away has the index n

    def cost(self, count: int) -> int:
        """About how many distances `nearest` takes for each point."""
        return count


class _AllPairs:
    def __init__(self, kernel: Kernel, places: Floats, origin: Floats) -> None:
        self._kernel, self._origin, self._places = kernel, origin, places - origin
        self._own = kernel.diagonal(self._places)
        self.rounding = 64 * EPS * kernel.largest_value(self._places)

    def nearest(self, points: Floats, count: int) -> tuple[Floats, Ints]:
        points = points - self._origin
        # A new object's row of a precomputed matrix lacks k(x, x), which does not affect the order.
        own = self._kernel.diagonal(points)
        squares = np.where(np.isnan(own), 0, own)[:, None] - 2 * self._kernel(points, self._places) + self._own
        found = np.argpartition(squares, count - 1, axis=1)[:, :count]
        squares = np.take_along_axis(squares, found, axis=1)
        order = np.argsort(squares, axis=1)
        return np.take_along_axis(squares, order, axis=1), np.take_along_axis(found, order, axis=1)

    def cost(self, count: int) -> int:
        return len(self._places)


NeighbourSearch = _Tree | _AllPairs


def search_for(kernel: Kernel, places: Floats) -> NeighbourSearch:
    """Raises Refused."""
    # Far from the points a Gaussian's own values would all round to a tie, so plain distance is used where it can be.
    plain, axes = kernel.ranks_by_distance, places.shape[1]
    middle = (places.min(axis=0) + places.max(axis=0)) / 2
    if plain and axes <= MAX_TREE_AXES:
        return _Tree(np.asarray, places)
    if not plain and (features := kernel.feature_map(axes)) and np.count_nonzero(features.factors) <= MAX_TREE_AXES:
        return _Tree(partial(features, origin=middle), places)
    if len(places) > (most := MAX_WIDE_POINTS if plain else MAX_DENSE_POINTS):
        cause = f"With over {MAX_TREE_AXES} inputs" if plain else "With this kernel"
        message = f"{cause}, nearest neighbours takes up to {most:,} points. Use a random subsample."
        raise Refused(Status.TOO_LARGE, message)
    return _AllPairs(Linear(), places, middle) if plain else _AllPairs(kernel, places, np.zeros(axes))
