"""f on a grid over the view, and its level lines."""

import math
from dataclasses import dataclass
from typing import Any

import contourpy
import numpy as np

from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.committee import REST, Committee
from svmviz.learning.model import Model, Task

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
    regions: Ints | None = None  # with many classes, the winner at each node, or −1 for a tied vote


def surface_of(model: Model, grid: Grid, margins: bool = True) -> Surface:
    with np.errstate(all="ignore"):
        if isinstance(model, Committee):
            return _regions(model, grid)
        if model.task == Task.REGRESSION:
            return _curve(model, grid)
        values = _on_grid(model, grid)
    if model.flat:
        return Surface(grid, values, [], [])
    if model.task == Task.RANKING:
        # Level lines a whole number of margins apart, over the points' range of scores.
        low, high = float(model.decision.min()), float(model.decision.max())
        step = 2.0 ** math.ceil(math.log2(max((high - low) / 10, 1e-300)))
        levels = tuple(step * count for count in range(math.floor(low / step), math.ceil(high / step) + 1))[:14]
        lines = [line for traced in level_lines(grid, values, levels) for line in traced]
        return Surface(grid, (2 * values - low - high) / (high - low or 1), [], lines)
    traced = level_lines(grid, values, (0, -1, 1) if margins and model.task == Task.CLASSES else (0,))
    return Surface(grid, values, traced[0], [line for lines in traced[1:] for line in lines])


def _on_grid(model: Model, grid: Grid) -> Floats:
    shift, unit = model.sample.scaler.shift, model.sample.scaler.unit
    values = model.function.on_grid((grid.xs - shift[0]) / unit[0], (grid.ys - shift[1]) / unit[1])
    return values if np.isfinite(values).all() else np.nan_to_num(values, posinf=1e300, neginf=-1e300)


def _curve(model: Model, grid: Grid) -> Surface:
    """The curve and the edges of its tube, which alone is shaded."""
    heights = np.nan_to_num(model.decide(grid.xs[:, None]))
    inside = np.clip((model.tube - np.abs(grid.ys[:, None] - heights)) / (grid.ys[1] - grid.ys[0]) + 0.5, 0, 1)
    edges = [np.column_stack([grid.xs, heights + side * model.tube]) for side in (-1, 1)] if model.tube else []
    return Surface(grid, 2 * inside * bool(model.tube), [np.column_stack([grid.xs, heights])], edges)


def _regions(model: Committee, grid: Grid) -> Surface:
    """Each class is outlined where it beats every other, which, unlike the count of votes, varies smoothly."""
    decisions = [_on_grid(member.model, grid) for member in model.members]
    scores, tied = model.tally(decisions)
    outlines = []
    for column, label in enumerate(model.classes.tolist()):
        if model.members[0].sides[1] == REST:
            lead = scores[..., column] - np.delete(scores, column, axis=-1).max(axis=-1)
        else:
            duels = zip((member.sides for member in model.members), decisions, strict=True)
            lead = np.min([f if sides[0] == label else -f for sides, f in duels if label in sides], axis=0)
        outlines += level_lines(grid, lead, (0,))[0]
    return Surface(grid, decisions[0], outlines, [], np.where(tied, -1, model.winners(scores)))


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
