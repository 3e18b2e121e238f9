"""The quadratic programme that cvxopt is handed for these points: its arrays, or its objective over two α's."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from svmviz.analysis.pair_plane import Pair, PairPlane, freest_pair
from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.options import option
from svmviz.figures.panels.arrays_figure import ArraysFigure, Block, blocks_of
from svmviz.figures.panels.pair_figure import PairFigure
from svmviz.figures.panels.panel import Computed, Panel
from svmviz.figures.panels.view_state import StepOnShow, ViewState
from svmviz.figures.plot.overlays import Overlay
from svmviz.learning.capabilities import Capability
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Status
from svmviz.learning.textbook import Programme
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene

MAX_POINTS = 500
MODES = {"all": "All arrays", "P": "P and q", "G": "G and h", "A": "A and b", "pair": "W over two α's"}


@dataclass(frozen=True, eq=False)
class Stated:
    programme: Programme
    blocks: dict[str, Block]


@dataclass(frozen=True)
class ProgrammePanel(Panel[Stated | str]):
    name = "programme"
    title = "The programme"
    meaning = f"The SVM's dual as a textbook hands it to cvxopt, and SMO's step on it. For up to {MAX_POINTS} points."
    needs = Capability.TWO_SIDES | Capability.PROGRAMME
    height_share = 300
    follows = ("selection", "step")

    mode: str = option(
        "all",
        "Programme view",
        "The arrays of the call, or the dual objective W over the α's of two points",
        choices=MODES,
        redraws=True,
        letters=11,
    )

    def further_objection(self, scene: Scene) -> str:
        if len(scene.rows) <= MAX_POINTS:
            return ""
        return f"The programme is shown for up to {MAX_POINTS} points, and there are {len(scene.rows):,}."

    def compute(self, result: Result, view: ViewState, earlier: Computed[Stated | str] | None) -> Stated | str:
        """The programme, or why there is none."""
        scene = result.scene
        if result.outcome.status == Status.NEEDS_TWO_CLASSES:
            return "Once there are points of both classes, the arrays that cvxopt is handed are shown here."
        if scene.sample.overflows:
            return "The kernel's values are too large to show. Scale the axes."
        programme = Programme.of(scene.sample, cast(SVM, scene.machine))
        return Stated(programme, blocks_of(programme))

    def figure(self, result: Result, value: Stated | str, view: ViewState) -> Figure:
        if isinstance(value, str):
            return Placeholder(value)
        if self.mode == "pair":
            return _pair_figure(result, value.programme, view)
        if self.mode == "A" and not value.programme.has_bias:
            return Placeholder("With no bias there is no condition Σαy = 0, so the call has no A or b.")
        columns = ("PA", "G") if self.mode == "all" else (self.mode,)
        return ArraysFigure(result.scene, value.programme, value.blocks, columns, view.highlighted(result.scene))

    def overlays(self, result: Result, value: Stated | str, view: ViewState) -> dict[str, Overlay]:
        if self.mode != "pair" or isinstance(value, str):
            return {}
        pair, step = _pair(result, value.programme, view), _step(result, view)
        if pair is None or (step and set(pair) == set(step.pair)):  # the player marks its own
            return {}
        return {"pair": Overlay("the two α's", 0, result.scene, marked=result.scene.indices[list(pair)])}


def _step(result: Result, view: ViewState) -> StepOnShow | None:
    return view.step if view.step and view.step.scene.same_problem(result.scene) else None


def _pair(result: Result, programme: Programme, view: ViewState) -> Pair | None:
    """The two selected points; or else those that SMO moves next; or else two that have room to move."""
    step = _step(result, view)
    if (held := result.model or step) is None:
        return None
    selected = np.flatnonzero(np.isin(result.scene.indices, view.selected)).tolist()
    if len(selected) == 2 and view.shares_points(result.scene):
        return selected[0], selected[1]
    # With no bias SMO moves one α, which then needs a second to be drawn against.
    first, second, *_ = dict.fromkeys((*(step.pair if step else ()), *freest_pair(programme, held.alpha)))
    return first, second


def _pair_figure(result: Result, programme: Programme, view: ViewState) -> Figure:
    pair = _pair(result, programme, view)
    if pair and (step := _step(result, view)):
        return PairFigure(result.scene, PairPlane(programme, step.alpha, pair), "the step on show")
    if pair and result.model:
        held_at = "the optimum" if result.model.certified else "the fit, which is not certified"
        return PairFigure(result.scene, PairPlane.beside(programme, result.model.alpha, pair), held_at)
    return Placeholder("There is no fit to hold the other α's at.")
