"""Explicit feature maps, and that of the linear and polynomial kernels."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import Protocol

import numpy as np

from svmviz.learning.arrays import Floats

# Past this many features the kernel matrix is the cheaper description.
MAX_FEATURES = 300
LOWERED, RAISED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"), str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class Features(Protocol):
    """Φ, without any constant feature that the bias stands in for."""

    @property
    def factors(self) -> Floats:
        """Not 0 for each feature."""

    @property
    def constant(self) -> float:
        """The feature that is left out."""

    @property
    def linear(self) -> bool: ...

    @property
    def names(self) -> list[str]: ...

    def __call__(self, points: Floats, origin: Floats) -> Floats:
        """Φ(x) − `offset(origin)`."""

    def offset(self, origin: Floats) -> Floats:
        """0 if the origin is, and otherwise near Φ(origin)."""


@dataclass(frozen=True, eq=False)
class Monomials:
    """Φ for (x·z + c)ᵈ, without its constant feature, which the bias stands in for."""

    terms: tuple[tuple[int, ...], ...]  # the axes multiplied in each monomial; every prefix comes earlier
    factors: Floats  # 0 for a monomial that only helps to build others
    constant: float = 0.0

    @property
    def linear(self) -> bool:
        return len(self.terms[-1]) == 1

    @property
    def names(self) -> list[str]:
        """Such as √2·x₁x₂: the factor is part of the feature."""
        names = []
        for term, factor in zip(self.terms, self.factors.tolist(), strict=True):
            if factor:
                lead = "" if factor == 1 else f"{factor:g}·" if factor.is_integer() else f"√{factor**2:.6g}·"
                powers = (
                    f"x{axis + 1}".translate(LOWERED) + (str(power).translate(RAISED) if power > 1 else "")
                    for axis, power in Counter(term).items()
                )
                names.append(lead + "".join(powers))
        return names

    def __call__(self, points: Floats, origin: Floats) -> Floats:
        """Φ(x) − Φ(origin), built from x − origin so that a large offset costs no digits."""
        if self.linear:
            return points - origin if origin.any() else points
        offsets = (points - origin).T
        at_origin: dict[tuple[int, ...], float] = {(): 1.0}
        change: dict[tuple[int, ...], Floats] = {}
        for term in self.terms:
            prefix, axis = term[:-1], term[-1]
            at_origin[term] = at_origin[prefix] * origin[axis]
            change[term] = at_origin[prefix] * offsets[axis]
            if prefix:
                change[term] += change[prefix] * points[:, axis]
        used = np.flatnonzero(self.factors)
        return np.array([change[self.terms[index]] for index in used]).T * self.factors[used]

    def offset(self, origin: Floats) -> Floats:
        return -self(np.zeros((1, len(origin))), origin)[0]


@lru_cache(maxsize=32)
def monomials(dimensions: int, degree: int, offset: float) -> Monomials | None:
    if degree > 1 and math.comb(dimensions + degree, degree) > MAX_FEATURES:
        return None
    constant = math.sqrt(np.float64(offset) ** degree)
    if degree == 1:
        return Monomials(tuple(zip(range(dimensions))), np.ones(dimensions), constant)
    terms = tuple(
        term for power in range(1, degree + 1) for term in combinations_with_replacement(range(dimensions), power)
    )
    squares = [multinomial(term, degree) * offset ** (degree - len(term)) for term in terms]
    return Monomials(terms, np.sqrt(squares), constant)


def multinomial(term: tuple[int, ...], degree: int) -> int:
    """How often this monomial arises when (x·z + c)ᵈ is multiplied out."""
    counts = (*Counter(term).values(), degree - len(term))
    return math.factorial(degree) // math.prod(map(math.factorial, counts))
