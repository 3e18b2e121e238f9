"""f on a lattice from one frame of a drag to the next, for a kernel that is slow to evaluate."""

import numpy as np

from svmviz.learning.arrays import Floats
from svmviz.learning.functions import KernelExpansion
from svmviz.learning.lattice import Lattice

MAX_KEPT_VALUES = 6_000_000


class KeptTerms:
    """Each centre's k at the nodes, for one kernel and one lattice. A drag changes many weights, and few centres."""

    def __init__(self) -> None:
        self._terms: dict[bytes, Floats] = {}

    @staticmethod
    def has_room(function: KernelExpansion, lattice: Lattice) -> bool:
        return len(function.centres) * len(lattice.xs) * len(lattice.ys) <= MAX_KEPT_VALUES

    def on(self, function: KernelExpansion, lattice: Lattice) -> Floats:
        total, terms = np.full((len(lattice.ys), len(lattice.xs)), function.bias), {}
        for centre, coefficient in zip(function.centres, function.coefficients, strict=True):
            key = centre.tobytes()
            if key not in self._terms:
                self._terms[key] = function.kernel.sum_on(lattice, centre[None], np.ones(1))
            terms[key] = self._terms[key]
            total += coefficient * terms[key]
        if len(self._terms) * total.size > MAX_KEPT_VALUES:  # till then, a centre that has left may come back
            self._terms = terms
        return total
