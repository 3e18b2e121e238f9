"""f on a grid over the view, and its level lines."""

from dataclasses import dataclass
from typing import Any

import contourpy
import numpy as np

from svmviz.learning.arrays import Floats
from svmviz.learning.model import Model

_TRACING: dict[str, Any] = {
    "corner_mask": False,
    "line_type": contourpy.LineType.Separate,
    "fill_type": contourpy.FillType.OuterOffset,
    "quad_as_tri": False,
    "z_interp": contourpy.ZInterp.Linear,
}


@dataclass(frozen=True)
class Grid:
    """Evenly spaced nodes, the outermost on the edges. In the data's units."""

    left: float
    right: float
    bottom: float
    top: float
    columns: int
    rows: int

    @property
    def xs(self) -> Floats:
        return np.linspace(self.left, self.right, self.columns)

    @property
    def ys(self) -> Floats:
        return np.linspace(self.bottom, self.top, self.rows)


@dataclass(frozen=True, eq=False)
class Surface:
    grid: Grid
    values: Floats  # shape (rows, columns), bottom row first
    boundary: list[Floats]
    margins: list[Floats]


def surface_of(model: Model, grid: Grid, margins: bool = True) -> Surface:
    scaler = model.sample.scaler
    with np.errstate(all="ignore"):
        values = model.function.on_grid(
            (grid.xs - scaler.shift[0]) / scaler.unit[0], (grid.ys - scaler.shift[1]) / scaler.unit[1]
        )
    if not np.isfinite(values).all():
        values = np.nan_to_num(values, posinf=1e300, neginf=-1e300)
    if model.flat:
        return Surface(grid, values, [], [])
    traced = level_lines(grid, values, (0, -1, 1) if margins else (0,))
    return Surface(grid, values, traced[0], [line for lines in traced[1:] for line in lines])


def level_lines(grid: Grid, values: Floats, levels: tuple[float, ...]) -> list[list[Floats]]:
    """For each level, the polylines along which `values` crosses it, in the data's units."""
    nodes = np.meshgrid(grid.xs, grid.ys)
    whole = contourpy.SerialContourGenerator(*nodes, values, np.zeros(values.shape, bool), **_TRACING)
    traced = []
    for level in levels:
        # Far from every point a Gaussian f equals b to the last bit. If b is the level, that plateau is no line.
        plateau = values == level
        spread = np.count_nonzero(plateau) > 2 * (grid.rows + grid.columns)
        tracer = contourpy.SerialContourGenerator(*nodes, values, plateau, **_TRACING) if spread else whole
        traced.append([np.asarray(line) for line in tracer.lines(level)])
    return traced
