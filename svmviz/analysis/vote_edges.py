"""Exactly where, between two nodes of a grid, a class stops winning the vote of one against one."""

import numpy as np

from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.machines.committee import scores_of
from svmviz.learning.model import Member

JUST_PAST = 1e-6  # as a share of the way between the nodes


def vote_edges(members: tuple[Member, ...], inside: Floats, outside: Floats, winners: Ints) -> Floats:
    """For each pair of nodes, the share of the way from the first to the second at which its winner is one no more.

    `inside` and `outside` have each member's f at the nodes, with shape (members, pairs). `winners` are positions
    among the classes. Votes change only where some f crosses 0, so those places are the only ones to try.
    """
    member, pair = np.nonzero(np.sign(inside) != np.sign(outside))
    crossings = inside[member, pair] / (inside[member, pair] - outside[member, pair])
    past = np.minimum(crossings + JUST_PAST, 1)
    scores, tied = scores_of(members, list(inside[:, pair] * (1 - past) + outside[:, pair] * past))
    lost = tied | (scores.argmax(axis=-1) != winners[pair])
    shares = np.ones(len(winners))
    np.minimum.at(shares, pair[lost], crossings[lost])
    return shares
