"""Arithmetic in fractions. An array of them has dtype object, so that one formula serves floats and fractions."""

import math
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmviz.learning.progress import checkpoint

Number = Fraction | float
Numbers = NDArray[Any]

# What is still fit to read, in digits.
NUMERATOR_DIGITS, DENOMINATOR_DIGITS, DECIMAL_DIGITS, WHOLE_DIGITS = 7, 5, 16, 20


def as_typed(value: float) -> Fraction:
    """0.8 is 4/5, and not the nearest binary number."""
    return Fraction(repr(float(value)))


def recognised(value: float, size: float) -> Fraction | None:
    """The short fraction that a computed value is, but for the rounding of numbers of this size."""
    for fraction in (as_typed(float(f"{value:.8g}")), Fraction(value).limit_denominator(10_000)):
        if abs(fraction - value) <= 1e-14 * size:
            return fraction
    return None


def as_decimal(value: Fraction) -> Decimal | None:
    """The very same number, if it ends within a few digits."""
    decimal = (Decimal(value.numerator) / value.denominator).normalize()
    most = WHOLE_DIGITS if value.denominator == 1 else DECIMAL_DIGITS
    return decimal if len(decimal.as_tuple().digits) <= most and Fraction(decimal) == value else None


def is_short(value: Fraction) -> bool:
    return abs(value.numerator) < 10**NUMERATOR_DIGITS and value.denominator < 10**DENOMINATOR_DIGITS


def is_readable(value: Fraction) -> bool:
    return is_short(value) or as_decimal(value) is not None


def split_root(value: Fraction) -> tuple[Fraction, int]:
    """√value as a·√r, with the small square factors of r moved into a."""
    outside, inside = Fraction(1, value.denominator), value.numerator * value.denominator
    for factor in range(2, min(math.isqrt(inside), 1000) + 1):
        while inside % factor**2 == 0:
            outside, inside = outside * factor, inside // factor**2
    root = math.isqrt(inside)
    return (outside * root, 1) if root**2 == inside else (outside, inside)


def solve(equations: Numbers, spare: Sequence[Fraction]) -> list[Fraction] | None:
    """Gauss–Jordan on [A | b]. An unknown that is left open takes its `spare` value. None if there is no solution."""
    rows, unknowns = equations + Fraction(0), len(spare)
    pivots: list[int] = []
    for column in range(unknowns):
        checkpoint()
        rank = len(pivots)
        if len(usable := np.flatnonzero(rows[rank:, column])):
            pivot = rows[rank + usable[0]] / rows[rank + usable[0], column]
            rows[rank + usable[0]] = rows[rank]
            rows = rows - np.outer(rows[:, column], pivot)
            rows[rank] = pivot
            pivots.append(column)
    if rows[len(pivots) :, -1].any():
        return None
    values = list(spare)
    left_open = [column for column in range(unknowns) if column not in pivots]
    for row, column in zip(rows, pivots, strict=False):
        values[column] = row[-1] - sum(row[other] * spare[other] for other in left_open)
    return values
