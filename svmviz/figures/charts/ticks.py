"""Where an axis has ticks, and what they say."""

import math
from collections.abc import Sequence
from functools import lru_cache

from svmviz.report.words import number

Ticks = Sequence[tuple[float, str]]

FEWEST_STEPS = 2.25  # so that two ticks always fit


@lru_cache(maxsize=64)  # most paints have the axes of the last
def round_ticks(low: float, high: float, room: float) -> Ticks:
    """Ticks at round numbers, on an axis with `room` for that many. There are always two."""
    slip = 1e-9 * (high - low)  # so that rounding loses no tick at an end
    low, high = low - slip, high + slip
    # Rounding down leaves about half of a step at worst, so half as many are asked for as fit.
    step = _rounded_down((high - low) / max(room / 2, FEWEST_STEPS))
    digits = math.floor(math.log10(max(abs(low), abs(high), step))) - math.floor(math.log10(step) + 1e-9) + 1
    places = [count * step for count in range(math.ceil(low / step), math.floor(high / step) + 1)]
    return tuple((place, number(place, max(digits, 4))) for place in places)


def whole_ticks(low: float, high: float, room: float) -> Ticks:
    return [(place, text) for place, text in round_ticks(low, high, room) if math.isclose(place, round(place))]


def decade_ticks(low: float, high: float, room: float) -> Ticks:
    """For an axis that holds log₁₀ of its values."""
    return [(power, number(10.0 ** round(power), 1)) for power, _ in whole_ticks(low, high, room)]


def round_step(wanted: float) -> float:
    """The step between ticks that are to be about `wanted` apart, or more."""
    return _rounded_down(2 * wanted)


def _rounded_down(length: float) -> float:
    """To 1, 2 or 5 times a power of ten."""
    unit = 10.0 ** (math.floor(math.log10(length)) - 1)
    return next(factor * unit for factor in (100, 50, 20, 10, 5) if factor * unit <= length)
