"""Array types and constants that every layer shares."""

import math
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]

EPS = float(np.finfo(float).eps)
# Squares of coordinates, and sums of them, must stay far from overflow.
MAX_COORDINATE = 1e100

_Array = TypeVar("_Array", bound=NDArray[Any])


def frozen(array: _Array) -> _Array:
    """Make `array` read-only, so that threads and undo steps can share it."""
    array.setflags(write=False)
    return array


def layout(columns: int) -> Literal["C", "F"]:
    """The kernels read few columns one at a time, and many by matrix products, for which rows are as good."""
    return "F" if columns < 8 else "C"


def laid_out(points: Floats) -> Floats:
    return np.asarray(points, order=layout(points.shape[1]))


def hashes(points: Floats) -> Floats:
    """Equal for equal points, and seldom for others."""
    return np.asarray(np.vecdot(laid_out(points), np.log(np.arange(points.shape[1]) + math.pi)))


# A warm fit is a few hundred calls on short arrays, where these cost a quarter of max() and min().
def largest(values: Floats) -> float:
    return float(values[values.argmax()])


def smallest(values: Floats) -> float:
    return float(values[values.argmin()])


def clipped(values: Floats, lower: Floats, upper: Floats) -> Floats:
    return np.minimum(np.maximum(values, lower), upper)  # np.clip takes longer to start than this takes to run


def without_noise(values: Floats, resolution: float) -> Floats:
    """Rounding must not decide the class of a point that lies on the boundary."""
    return np.where(np.abs(values) <= resolution, 0.0, values)


def unit_columns(matrix: Floats) -> Floats:
    extent = np.abs(matrix).max(axis=0)
    return matrix / np.where(extent > 0, extent, 1)
