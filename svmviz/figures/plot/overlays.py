"""What a panel can ask the plot to draw on top. Each overlay has one legend entry."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmviz.analysis.attempts import Line
from svmviz.analysis.leave_one_out import refit_without
from svmviz.analysis.surface import Grid, lines_at
from svmviz.io.prediction import PlacedRows
from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.capabilities import Capability
from svmviz.learning.predictor import Predictor
from svmviz.report.sentences import point_name, refit_sentence
from svmviz.report.words import settings_text
from svmviz.scene.result import Result, on_slice
from svmviz.scene.scene import Scene

GHOST_COLOURS = (5, 1, 4, 3)
MAX_GHOSTS = 6
PERCEPTRON_COLOUR, THRESHOLD_COLOUR = 0, 1
OWN = -1  # in place of a colour: a ghost of the machine's own boundary gets the next of GHOST_COLOURS


@dataclass(frozen=True, eq=False)
class Pin:
    """Enough to fit a pinned boundary again."""

    scene: Scene
    details: Mapping[str, Any]  # an overlay's `recipe`


@dataclass(frozen=True, eq=False)
class Overlay:
    label: str
    colour: int  # a position in Style.accents
    scene: Scene | None  # what it was computed from, so that it fades when behind; None if it is meant to outlive that
    models: tuple[Predictor, ...] = ()  # their f = 0 lines are drawn; several make a fan of thin ones
    lines: tuple[Floats, ...] = ()  # polylines, in the space of a model's two inputs
    marked: Ints | None = None  # points that get a diamond
    level: float | None = None  # of the plot's own f, to draw in place of 0
    new_rows: PlacedRows | None = None
    own_line: Line | None = None  # the user's, with its margins and slacks, and on the screen its handles
    remark: str = ""  # about the selected point, in place of its KKT case
    recipe: Mapping[str, Any] | None = None  # how a step gets this boundary again
    pin: Pin | None = None  # of a ghost that has a recipe

    @property
    def suits_margin_view(self) -> bool:
        return self.marked is not None or self.level is not None or self.new_rows is not None

    @property
    def blank(self) -> bool:
        """True if it draws nothing, and only keeps its room in the legend."""
        marks = self.marked is not None and len(self.marked)
        return not (self.models or self.lines or marks or self.level is not None or self.new_rows or self.own_line)

    @property
    def style(self) -> str:
        if self.new_rows:
            return "new rows"
        if self.scene is None:
            return "ghost"
        return "marks" if self.marked is not None else "fan" if len(self.models) > 1 else "line"


def own_boundary(result: Result) -> Overlay | None:
    """The machine's, named by its settings."""
    parts = result.scene.kernel, result.scene.machine
    name = ", ".join(settings_text(part).partition(", ")[2] or part.title for part in parts)
    return Overlay(name, OWN, result.scene, (result.model,), recipe={}) if result.model else None


def threshold_line(result: Result | None, level: float) -> Overlay | None:
    """The legend names no number, or the plot would change size under the hand."""
    if not (result and result.focus.model and level and result.focus.scene.has(Capability.TWO_SIDES)):
        return None
    return Overlay("threshold", THRESHOLD_COLOUR, result.focus.scene, (result.focus.model,), level=level)


def ghost_of(overlay: Overlay, earlier: int, pin: Pin | None = None) -> Overlay:
    """The overlay pinned, after this many others."""
    colour = GHOST_COLOURS[earlier % len(GHOST_COLOURS)] if overlay.colour == OWN else overlay.colour
    return replace(overlay, label=f"pinned: {overlay.label}", colour=colour, scene=None, pin=pin)


def left_out(result: Result, index: int | None) -> Overlay:
    """The boundary refitted without the point at this position in the problem on show. With no point it is blank."""
    blank = Overlay("without the selected point", 0, result.scene)
    scene, model = result.focus.scene, result.focus.model
    if index is None or model is None:
        return blank
    refit = refit_without(model, index)
    return replace(
        blank,
        models=(refit.model,) if refit.model and refit.sound else (),
        remark=refit_sentence(model, refit, index, point_name(scene, index)),
        recipe={"without": int(scene.numbers[index])},
    )


Traced = dict[Overlay, list[Floats]]


def trace(overlays: tuple[Overlay, ...], scene: Scene, grid: Grid) -> Traced:
    """An overlay that is still of other inputs gets no lines."""

    def lines(overlay: Overlay) -> list[Floats]:
        if overlay.scene is not None and not overlay.scene.same_columns(scene):
            return []
        if overlay.level is not None:
            if scene.projection.in_margin_view:
                return [np.array([(overlay.level, grid.bottom), (overlay.level, grid.top)])]
            return lines_at(overlay.models[0], grid, scene.projection.slice.lattice(grid), overlay.level)
        models = () if scene.projection.in_margin_view else overlay.models
        return [line for model in models for line in on_slice(scene, model, grid).boundary]

    return {overlay: lines(overlay) for overlay in overlays}
