"""The SVM's dual as textbooks hand it to cvxopt: minimise ½αᵀPα + qᵀα subject to Gα ≤ h and Aα = b."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmviz.learning.arrays import Floats
from svmviz.learning.machines.svm import SVM
from svmviz.learning.sample import Sample


@dataclass(frozen=True, eq=False)
class Programme:
    gram: Floats
    signs: Floats
    caps: Floats  # the most that each α can be; all ∞ for the hard margin
    has_bias: bool

    @staticmethod
    def of(sample: Sample, machine: SVM) -> "Programme":
        """It holds all of K, so it is for few points. Values that overflow are left as they come."""
        with np.errstate(all="ignore"):
            gram = sample.kernel(sample.scaled, sample.scaled)
        return Programme(gram, sample.signs, machine.caps(sample), not machine.no_bias)

    @property
    def hard(self) -> bool:
        return bool(np.isinf(self.caps).all())

    @cached_property
    def arrays(self) -> dict[str, Floats]:
        """P, q, G, h, A and b. The hard margin has no rows for α ≤ C, and with no bias A and b have none at all."""
        count, rows = len(self.signs), int(self.has_bias)
        bounds = count if self.hard else 2 * count
        return {
            "P": np.outer(self.signs, self.signs) * self.gram + 0.0,
            "q": -np.ones(count),
            "G": np.vstack([-np.eye(count), np.eye(count)])[:bounds] + 0.0,
            "h": np.concatenate([np.zeros(count), self.caps])[:bounds],
            "A": self.signs[None][:rows],
            "b": np.zeros(rows),
        }

    def sums(self, alpha: Floats) -> Floats:
        """f − b at each point."""
        return self.gram @ (alpha * self.signs)

    def dual(self, alpha: Floats) -> float:
        """W(α), which is the programme's objective with its sign changed."""
        return float(alpha.sum() - (alpha * self.signs) @ self.sums(alpha) / 2)

    def rooms(self, alpha: Floats, points: list[int], direction: Floats) -> Floats:
        """How far each of these α's can go, up or down as `direction` says, before it leaves the box."""
        return np.where(direction > 0, self.caps[points] - alpha[points], alpha[points])

    def pair_step(self, alpha: Floats, first: int, second: int) -> Floats:
        """SMO's step: α with these two moved along Σαy = 0 to the highest W in the box."""
        pair, signs = [first, second], self.signs
        direction = signs[pair] * (1, -1)
        slope = float(direction @ (1 - signs[pair] * (self.gram[pair] @ (alpha * signs))))
        bend = float(self.gram[first, first] + self.gram[second, second] - 2 * self.gram[first, second])
        if slope < 0:
            direction, slope = -direction, -slope
        rooms, behind = (self.rooms(alpha, pair, way) for way in (direction, -direction))
        if bend < 0 and behind.min() > rooms.min() - 2 * slope / bend:
            # W bends up, and the end beyond its lowest point is the higher.
            direction, slope, rooms = -direction, -slope, behind
        # Where W does not bend down, it rises all the way to the box, which a hard margin may not have.
        length = min(slope / bend if bend > 0 else np.inf if slope or bend else 0.0, float(rooms.min()))
        moved = alpha.copy()
        ends = np.where(direction > 0, self.caps[pair], 0.0)
        dust = 1e-14 * alpha[pair].max()  # two that reach the box together may differ by rounding
        moved[pair] = np.where(rooms <= length + dust, ends, alpha[pair] + length * direction)
        return moved

    def single_step(self, alpha: Floats, point: int) -> Floats:
        """SMO's step where there is no bias, and so no equality: α with this one moved to the highest W in the box."""
        slope = float(1 - self.signs[point] * (self.gram[point] @ (alpha * self.signs)))
        bend, now, cap = float(self.gram[point, point]), float(alpha[point]), float(self.caps[point])
        moved = alpha.copy()
        if bend > 0:
            moved[point] = min(max(now + slope / bend, 0.0), cap)
        elif slope or bend:
            # W is a parabola or a line, so its slope at the middle of the box tells which end is higher.
            moved[point] = cap if (slope - bend * (cap / 2 - now) if bend else slope) > 0 else 0.0
        return moved
