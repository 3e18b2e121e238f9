"""Numbers, sums and vectors in LaTeX. A Fraction is written exactly, and a float to six figures."""

import math
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction

from svmviz.learning.rational import Number, as_decimal, is_short, split_root

DIGITS = 6
X, Z = r"\mathbf{x}", r"\mathbf{z}"
Term = tuple[str, str]  # a signed number, and what it multiplies
Speller = Callable[[Number], str]


def as_result(value: Number) -> str:
    """A result: a fraction where that is short, unless it is in hundredths or finer powers of ten."""
    if not isinstance(value, Fraction):
        return _rounded(value)
    decimal, tens = as_decimal(value), str(value.denominator).rstrip("0") == "1" and value.denominator != 10
    if decimal is not None and (tens or not is_short(value)):
        return _decimal(decimal)
    return rf"{'-' * (value < 0)}\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"


def as_input(value: Number) -> str:
    """An input, or a product of inputs: as it would be typed."""
    if isinstance(value, Fraction):
        return as_result(value) if (decimal := as_decimal(value)) is None else _decimal(decimal)
    short = Decimal(f"{value:.15g}").normalize()
    return _decimal(short) if value and len(short.as_tuple().digits) <= 10 else _rounded(value)


def _rounded(value: float) -> str:
    return _decimal(Decimal(f"{value + 0.0:.{DIGITS}g}").normalize())


def _decimal(value: Decimal) -> str:
    power = value.adjusted()
    if -5 < power < max(len(value.as_tuple().digits) + 3, 10):
        return f"{value:f}"
    return rf"{value.scaleb(-power):f}{{\times}}10^{{{power}}}"


def root(square: Number, times: Number = 1, spell: Speller = as_result) -> str:
    """times·√square"""
    if not isinstance(square, Fraction):
        return spell(times * math.sqrt(square))
    outside, inside = split_root(square)
    outside *= Fraction(times)
    if inside == 1 or not outside:
        return spell(outside)
    surd, sign, above = rf"\sqrt{{{inside}}}", "-" * (outside < 0), abs(outside.numerator)
    if outside.denominator == 1 or spell is as_input:
        return total([(spell(outside), surd)]).replace(r"\,", "")
    return rf"{sign}\frac{{{above if above > 1 else ''}{surd}}}{{{outside.denominator}}}"


def with_decimal(exact: str, value: float) -> str:
    """Such as "50/9 ≈ 5.55556", where the exact form does not show its size at a glance."""
    if "frac" not in exact and "sqrt" not in exact:
        return exact
    sign = "=" if math.isclose(float(f"{value:.{DIGITS}g}"), value, rel_tol=1e-14) else r"\approx"
    return f"{exact} {sign} {_rounded(value)}"


def total(terms: Iterable[Term]) -> str:
    """A sum as it is written by hand: with no term of 0, no factor of 1, and no "+ −"."""
    text = ""
    for factor, symbol in terms:
        if factor == "0":
            continue
        negative, size = factor.startswith("-"), factor.removeprefix("-")
        term = symbol if size == "1" and symbol else rf"{size}\,{symbol}" if symbol else size
        text += f" {'-' if negative else '+'} {term}" if text else "-" * negative + term
    return text or "0"


def vector(entries: Iterable[str]) -> str:
    """Brackets that grow round a fraction cannot be broken, so only a short vector has them."""
    listed = list(entries)
    inside = ", ".join(listed)
    return rf"\left({inside}\right)" if "frac" in inside and len(listed) <= 3 else f"({inside})"
