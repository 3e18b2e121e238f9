"""The regularisation path: the SVM's α for every C, which is linear in C between events."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmviz.analysis.obstacles import Obstacle, Unavailable
from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.model import Role
from svmviz.learning.sample import Sample

MAX_POINTS = 500


@dataclass(frozen=True)
class Event:
    C: float
    index: int
    before: Role
    after: Role


@dataclass(frozen=True, eq=False)
class Path:
    knots: Floats  # rising values of C, from 0
    alpha: Floats  # a row for each knot
    hard: bool  # the last row is the hard margin's, and holds for every larger C
    cut_short: bool  # rounding errors ended the path early

    @property
    def end(self) -> float:
        """The largest C for which α is known."""
        return math.inf if self.hard else float(self.knots[-1])

    def at(self, caps: Floats) -> Floats:
        """A row of α for each C up to `end`."""
        caps = np.minimum(caps, self.knots[-1])
        after = np.searchsorted(self.knots, caps).clip(1)
        share = ((caps - self.knots[after - 1]) / (self.knots[after] - self.knots[after - 1]))[:, None]
        return (1 - share) * self.alpha[after - 1] + share * self.alpha[after]

    @cached_property
    def roles(self) -> Ints:
        """A row for each stretch between two knots."""
        unused, bound = self.alpha == 0, self.alpha == self.knots[:, None]
        return np.select([unused[:-1] & unused[1:], bound[:-1] & bound[1:]], [Role.NONE, Role.BOUND], Role.FREE)

    @cached_property
    def events(self) -> list[Event]:
        roles = self.roles
        return [
            Event(float(self.knots[at + 1]), index, Role(roles[at, index]), Role(roles[at + 1, index]))
            for at, index in np.argwhere(roles[:-1] != roles[1:]).tolist()
        ]


def path_of(sample: Sample) -> Path:
    """Raises Unavailable if there is none to show."""
    # Imported here because cvxopt and scipy would delay the first window.
    from svmviz.analysis.path_tracer import PathTracer

    count = len(sample.signs)
    if len(np.unique(sample.signs)) < 2:
        raise Unavailable(Obstacle.PATH_NEEDS_TWO_CLASSES)
    if count > MAX_POINTS:
        raise Unavailable(Obstacle.PATH_TOO_LARGE, count)
    if sample.overflows:
        raise Unavailable(Obstacle.OVERFLOW)
    # Coincident points of one class are traced as one, and share its weight equally.
    merged, group, copies = np.unique(
        np.column_stack([sample.scaled + 0.0, sample.signs]), axis=0, return_inverse=True, return_counts=True
    )
    with np.errstate(all="ignore"):
        tracer = PathTracer(sample.kernel, merged[:, :-1], merged[:, -1], copies)
        finished = tracer.run()
    if len(tracer.knots) < 2:
        raise Unavailable(Obstacle.PATH_ROUNDING)
    knots, weights = np.array(tracer.knots)[:, None], np.abs(tracer.rows)
    alpha = np.where(weights == knots * copies, knots, weights / copies)
    return Path(knots[:, 0], alpha[:, group], finished and tracer.hard, not finished)
