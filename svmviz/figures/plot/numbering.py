"""What is written beside points: a point's number, as #3, and how many share a place, as ×3."""

import numpy as np

from svmviz.figures.charts.frame import Frame
from svmviz.figures.charts.labels import Label
from svmviz.figures.plot.toggles import NO_NUMBERS, NUMBERS
from svmviz.learning.arrays import Bools, Floats, Ints
from svmviz.scene.scene import Scene

FEW = 10
# With more in view than these, few labels would find room, and seeking it would slow a drag.
MOST_NUMBERED, MOST_COUNTS, MOST_AMONG_COUNTS = 300, 60, 2000
LONGEST_LIST = 4


def shows_numbers(scene: Scene, toggles: frozenset[str]) -> bool:
    """Until the user says otherwise, a few points have numbers and many have none."""
    return NUMBERS in toggles or (NO_NUMBERS not in toggles and len(scene.all_rows) <= FEW)


def firsts_among(places: Floats) -> Ints:
    """For each point, the position of the first that is in the same place."""
    firsts = np.arange(len(places))
    if np.diff(np.sort(places[:, 0])).all():  # the usual case, and sorting the values alone is much quicker
        return firsts
    order = np.argsort(places[:, 0])
    tied = np.flatnonzero(np.diff(places[order, 0]) == 0)
    suspects = np.sort(order[np.union1d(tied, tied + 1)])
    spots = places[suspects, 0] + 1j * places[suspects, 1]
    _, first, spot = np.unique(spots, return_index=True, return_inverse=True, equal_nan=False)
    firsts[suspects] = suspects[first[spot]]
    return firsts


def within(frame: Frame, pixels: Floats) -> Bools:
    (left, top, right, bottom), (x, y) = np.array(frame.rect.getCoords()), pixels.T
    return np.asarray((x >= left) & (x <= right) & (y >= top) & (y <= bottom))


def point_labels(frame: Frame, discs: Floats, firsts: Ints, numbers: Ints, spoken_of: Bools, all_: bool) -> list[Label]:
    """One for each place that has something to say: first where a lesson speaks of a point, then the fullest."""
    visible, counts = within(frame, discs[:, :2]), np.bincount(firsts, minlength=len(firsts))
    in_view = int(visible.sum())
    numbered = spoken_of | (all_ and in_view <= MOST_NUMBERED)
    counted = visible & (counts > 1)
    counted &= np.count_nonzero(counted) <= MOST_COUNTS and in_view <= MOST_AMONG_COUNTS
    named: dict[int, list[int]] = {first: [] for first in np.flatnonzero(counted).tolist()}
    for index in sorted(np.flatnonzero(numbered & visible).tolist(), key=lambda index: not spoken_of[index]):
        named.setdefault(int(firsts[index]), []).append(int(numbers[index]))
    stressed, few = set(firsts[spoken_of].tolist()), in_view <= 2 * FEW
    labels = []
    for first in sorted(named, key=lambda first: (first not in stressed, -counts[first])):
        words = [f"#{number}" for number in named[first][: LONGEST_LIST if few else 1]]
        words += [f"×{counts[first]}"] * int(counts[first] > len(words))
        x, y, radius = discs[first].tolist()
        bold = first in stressed
        labels.append(Label(" ".join(words), x, y, radius, 13 if bold else 12 if few else 10, bold, bold or few))
    return labels
