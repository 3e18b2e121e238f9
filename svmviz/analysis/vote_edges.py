"""The vote of one against one on a grid, and exactly where between two nodes a class stops winning it."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from svmviz.learning.arrays import Bools, Floats, Ints
from svmviz.learning.progress import checkpoint

TOGETHER = 1e-6  # crossings this close, as a share of the way between the nodes, count as one
MAX_ENTRIES = 4_000_000  # of votes recounted at once


@dataclass(frozen=True, eq=False)
class GridVote:
    """Of the members' f it keeps only where they cross 0, for there may be thousands of members.

    Nodes are numbered row by row. Link 2i joins node i to the next in its row, and link 2i + 1 to the one above it.
    """

    votes: Ints  # each class's wins less its losses, with shape (rows, columns, classes)
    # The crossings, in the order of their links.
    links: NDArray[np.int32]
    shares: Floats  # of the way from the link's lower node
    changes: Ints  # in the sign of f, going that way
    sides: NDArray[np.int16]  # the positions of the member's +1 and −1 class

    @staticmethod
    def of(sides: Ints, decisions: Iterable[Floats], shape: tuple[int, int]) -> "GridVote":
        columns = shape[1]
        votes = np.zeros((sides.max() + 1, shape[0] * columns), dtype=np.int16)
        found = []
        for member, decision in enumerate(decisions):
            checkpoint()
            f = decision.ravel()
            signs = (f > 0).astype(np.int8) - (f < 0)
            votes[sides[member, 0]] += signs
            votes[sides[member, 1]] -= signs
            across, up = (np.flatnonzero(signs[step:] != signs[:-step]) for step in (1, columns))
            across = across[(across + 1) % columns > 0]
            low, high = np.concatenate([across, up]), np.concatenate([across + 1, up + columns])
            links = np.concatenate([2 * across, 2 * up + 1]).astype(np.int32)
            members = np.full(len(links), member, dtype=np.int32)
            found.append((links, f[low] / (f[low] - f[high]), signs[high] - signs[low], members))
        links, shares, changes, members = map(np.concatenate, zip(*found, strict=True))
        order = np.argsort(links)
        by_node = np.moveaxis(votes.reshape(-1, *shape), 0, -1)
        return GridVote(by_node, links[order], shares[order], changes[order], sides.astype(np.int16)[members[order]])

    @property
    def winners(self) -> Ints:
        """At each node, a position among the classes, or −1 for a tied vote."""
        return _winners(self.votes)

    def edges(self, inside: Ints, outside: Ints) -> Floats:
        """For pairs of neighbouring nodes, each as (column, row), the share of the way from the first to the second
        at which the first's winner is one no more. Votes change only where some f crosses 0."""
        columns = self.votes.shape[1]
        starts, ends = inside @ (1, columns), outside @ (1, columns)
        links = 2 * np.minimum(starts, ends) + (inside[:, 1] != outside[:, 1])
        firsts = np.searchsorted(self.links, links)
        counts = (np.searchsorted(self.links, links, "right") - firsts) * (starts != ends)
        at_start = self.votes[inside[:, 1], inside[:, 0]]
        batches = np.array_split(np.arange(len(links)), 1 + counts.sum() * at_start.shape[1] // MAX_ENTRIES)
        return np.concatenate(
            [self._first_losses(at_start[some], firsts[some], counts[some], (ends < starts)[some]) for some in batches]
        )

    def _first_losses(self, at_start: Ints, firsts: Ints, counts: Ints, backwards: Bools) -> Floats:
        checkpoint()
        pairs, offsets = np.repeat(np.arange(len(counts)), counts), np.cumsum(counts) - counts
        met = np.arange(len(pairs)) + (firsts - offsets)[pairs]
        shares = np.where(backwards[pairs], 1 - self.shares[met], self.shares[met])
        order = np.lexsort((shares, pairs))
        met, shares = met[order], shares[order]
        changes = np.where(backwards[pairs], -self.changes[met], self.changes[met])
        steps = np.zeros((len(met) + 1, at_start.shape[1]), dtype=np.int32)
        steps[1 + np.arange(len(met))[:, None], self.sides[met]] = changes[:, None] * (1, -1)
        running = steps.cumsum(axis=0, dtype=np.int32)
        after = (at_start - running[offsets])[pairs] + running[1:]
        settled = (np.diff(shares, append=np.inf) > TOGETHER) | (np.diff(pairs, append=-1) != 0)
        lost = settled & (_winners(after) != _winners(at_start)[pairs])
        edges = np.ones(len(counts))
        np.minimum.at(edges, pairs[lost], shares[lost])
        return edges


def _winners(votes: Ints) -> Ints:
    leaders = votes == votes.max(axis=-1, keepdims=True)
    return np.where(np.count_nonzero(leaders, axis=-1) > 1, -1, leaders.argmax(axis=-1))
