"""Which points are held out together: each class in its proportion, as far as whole groups allow."""

from collections.abc import Sequence

import numpy as np

from svmviz.learning.arrays import Floats, Ints

FOLDS = 5
# Targets of more kinds than this are measurements, and are kept in proportion by their deciles.
MOST_STRATA = 100


def folds_of(targets: Floats, groups: Ints | None = None) -> Ints:
    """Each point's fold. A class is shuffled and dealt out, so with two points it is in every training set."""
    if groups is not None:
        kinds, strata = np.unique(targets, return_inverse=True)
        return deal_groups(strata * 10 // len(kinds) if len(kinds) > MOST_STRATA else strata, groups, [1] * FOLDS, 0)
    shuffled = np.random.default_rng(0).permutation(len(targets))
    folds = np.empty(len(targets), dtype=np.intp)
    folds[shuffled[np.argsort(targets[shuffled], kind="stable")]] = np.arange(len(targets)) % FOLDS
    return folds


def deal_groups(strata: Ints, groups: Ints, shares: Sequence[float], seed: int) -> Ints:
    """Each point's part. The largest group goes first, and each to the part that most lacks its strata."""
    counts = np.zeros((groups.max() + 1, strata.max() + 1))
    np.add.at(counts, (groups, strata), 1)
    sizes, weighted = counts.sum(axis=1), counts / np.maximum(counts.sum(axis=0), 1)
    shuffled = np.random.default_rng(seed).permutation(len(counts))
    held, parts = np.zeros((len(shares), counts.shape[1])), np.empty(len(counts), dtype=np.intp)
    for group in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:
        # Σ held²/share is least when the parts are in proportion, and this is how much it would rise.
        rise = (2 * held + counts[group]) @ weighted[group] / shares
        fullness = (2 * held.sum(axis=1) + sizes[group]) / shares
        parts[group] = part = np.lexsort((fullness, rise))[0]
        held[part] += counts[group]
    return parts[groups]
