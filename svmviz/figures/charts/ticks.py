"""Where ticks go is pyqtgraph's choice. Their text is ours, because its SI prefixes show 0.5 as 500."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache

import pyqtgraph as pg

from svmviz.figures.charts.gui_thread import on_gui_thread
from svmviz.report.words import number

Ticks = Sequence[tuple[float, str]]

# An AxisItem of this length and a tick density of 1 has at least this many intervals.
_USUAL_PIXELS, _USUAL_INTERVALS = 300, 2.25


@lru_cache(maxsize=64)  # most paints have the axes of the last
@on_gui_thread
def round_ticks(low: float, high: float, room: float) -> Ticks:
    """Ticks at round numbers, on an axis with `room` for that many. There are always two."""
    slip = 1e-9 * (high - low)  # so that rounding loses no tick at an end
    ((step, values),) = _chooser(room).tickValues(low - slip, high + slip, _USUAL_PIXELS)
    digits = math.floor(math.log10(max(abs(low), abs(high), step))) - math.floor(math.log10(step) + 1e-9) + 1
    places = [round(value / step) * step for value in values]  # or 0 would show as 5.551e−17
    return tuple((place, number(place, max(digits, 4))) for place in places)


def whole_ticks(low: float, high: float, room: float) -> Ticks:
    return [(place, text) for place, text in round_ticks(low, high, room) if math.isclose(place, round(place))]


def decade_ticks(low: float, high: float, room: float) -> Ticks:
    """For an axis that holds log₁₀ of its values."""
    return [(power, number(10.0 ** round(power), 1)) for power, _ in whole_ticks(low, high, room)]


@on_gui_thread
def round_step(wanted: float) -> float:
    """The step between ticks that are to be about `wanted` apart, or more: 1, 2 or 5 times a power of ten."""
    ((step, _),) = _chooser(10).tickSpacing(0, 10 * wanted, _USUAL_PIXELS)
    return float(step)


@cache
def _axis_item() -> pg.AxisItem:
    item = pg.AxisItem("bottom")
    item.setStyle(maxTickLevel=0)
    return item


def _chooser(room: float) -> pg.AxisItem:
    """pyqtgraph rounds the step down, to about a half at worst, so it is asked for half as many ticks as fit."""
    item = _axis_item()
    item.setTickDensity(room / 2 / _USUAL_INTERVALS)
    return item
