"""f on a lattice from one frame of a drag to the next, in which most α stay at their bound."""

import numpy as np

from svmviz.learning.arrays import Bools, Floats
from svmviz.learning.functions import Function, KernelExpansion
from svmviz.learning.kernels import Kernel
from svmviz.learning.lattice import Lattice

MAX_KEPT_VALUES = 6_000_000
# Fewer terms than this are summed as quickly as they are compared.
FEW_TERMS = 256
# Once this share of the terms differs from those of the kept sum, a new sum is kept.
MAX_CHANGED_SHARE = 0.25
# What is left of a sum that has shrunk by this factor may be rounding noise, which must not be contoured.
CANCELLED = 1e-9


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


class KeptSum:
    """Amends the last full sum by the terms that differ. It never amends an amended sum, so errors do not pile up."""

    def __init__(self) -> None:
        self._kept: tuple[KernelExpansion, Lattice, Floats] | None = None
        self._terms: tuple[Kernel, Lattice, KeptTerms] | None = None

    def on(self, function: Function, lattice: Lattice) -> Floats:
        """The same as `function.on(lattice)`, but for rounding."""
        if not isinstance(function, KernelExpansion):
            return function.on(lattice)
        if function.kernel.is_slow and KeptTerms.has_room(function, lattice):
            return self._from_terms(function, lattice)
        if len(function.centres) < FEW_TERMS:
            return function.on(lattice)
        total = self._amended(function, lattice)
        if total is None:
            total = KernelExpansion(function.kernel, function.centres, function.coefficients, 0.0).on(lattice)
            self._kept = function, lattice, total
        return total + function.bias

    def _from_terms(self, function: KernelExpansion, lattice: Lattice) -> Floats:
        """Terms are kept from the second frame on, as a slider or a scaling that follows the drag would waste them."""
        if self._terms and self._terms[0] == function.kernel and _same_nodes(self._terms[1], lattice):
            return self._terms[2].on(function, lattice)
        self._terms = function.kernel, lattice, KeptTerms()
        return function.on(lattice)

    def _amended(self, new: KernelExpansion, lattice: Lattice) -> Floats | None:
        if self._kept is None:
            return None
        old, old_lattice, old_total = self._kept
        if old.kernel != new.kernel or not _same_nodes(old_lattice, lattice):
            return None
        went, came = _unshared(old, new)
        centres = np.concatenate([old.centres[went], new.centres[came]])
        if len(centres) > MAX_CHANGED_SHARE * len(new.centres):
            return None
        coefficients = np.concatenate([-old.coefficients[went], new.coefficients[came]])
        total = old_total + KernelExpansion(new.kernel, centres, coefficients, 0.0).on(lattice)
        return total if (np.abs(total) >= CANCELLED * np.abs(old_total)).all() else None


def _same_nodes(one: Lattice, other: Lattice) -> bool:
    return all(np.array_equal(getattr(one, part), getattr(other, part)) for part in ("origin", "steps", "xs", "ys"))


def _unshared(old: KernelExpansion, new: KernelExpansion) -> tuple[Bools, Bools]:
    """The terms of each that have no partner in the other. A partner that is missed costs only time."""
    mixture = np.cos(np.arange(old.centres.shape[1]) + 1)  # irrational, so that unlike terms seldom share a key
    old_keys, new_keys = (each.centres @ mixture + each.coefficients for each in (old, new))
    old_order, new_order = np.argsort(old_keys), np.argsort(new_keys)
    old_keys, new_keys = old_keys[old_order], new_keys[new_order]
    # Of several like terms, the second pairs with the second, and so on.
    repeat = np.arange(len(old_keys)) - np.searchsorted(old_keys, old_keys)
    found = np.searchsorted(new_keys, old_keys) + repeat
    keyed = (found < len(new_keys)) & (new_keys.take(found, mode="clip") == old_keys)
    in_old, in_new = old_order[keyed], new_order[found[keyed]]
    same = old.coefficients[in_old] == new.coefficients[in_new]
    for old_column, new_column in zip(old.centres.T, new.centres.T, strict=True):
        same &= old_column[in_old] == new_column[in_new]
    went, came = np.ones(len(old_keys), dtype=bool), np.ones(len(new_keys), dtype=bool)
    went[in_old[same]] = came[in_new[same]] = False
    return went, came
