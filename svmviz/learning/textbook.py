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
        low, high = machine.box(sample.signs)
        return Programme(gram, sample.signs, high - low, not machine.no_bias)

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

    def pair_step(self, alpha: Floats, first: int, second: int) -> Floats:
        """SMO's step: α with these two moved along Σαy = 0 to the highest W in the box."""
        pair, signs = [first, second], self.signs
        direction = signs[pair] * (1, -1)
        slope = float(direction @ (1 - signs[pair] * (self.gram[pair] @ (alpha * signs))))
        bend = float(self.gram[first, first] + self.gram[second, second] - 2 * self.gram[first, second])
        if slope < 0:
            direction, slope = -direction, -slope
        rooms = np.where(direction > 0, self.caps[pair] - alpha[pair], alpha[pair])
        # Where W does not bend down, it rises all the way to the box, which a hard margin may not have.
        length = min(slope / bend if bend > 0 else np.inf if slope else 0.0, float(rooms.min()))
        moved = alpha.copy()
        ends = np.where(direction > 0, self.caps[pair], 0.0)
        moved[pair] = np.where(rooms <= length, ends, alpha[pair] + length * direction)
        return moved
