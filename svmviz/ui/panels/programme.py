"""The quadratic programme that cvxopt is handed for these points: its arrays, or its objective over two α's."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import cast

import numpy as np
from PySide6.QtGui import QGuiApplication

from svmviz.analysis.pair_plane import Pair, PairPlane, freest_pair
from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.plot.overlays import Overlay
from svmviz.io.writing.cvxopt_script import as_cvxopt_script
from svmviz.learning.arrays import Floats
from svmviz.learning.capabilities import Capability
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Status
from svmviz.learning.textbook import Programme
from svmviz.scene.result import Result
from svmviz.scene.scene import InputError, Scene
from svmviz.ui.panels.arrays_figure import ArraysFigure, Block, blocks_of
from svmviz.ui.panels.pair_figure import PairFigure
from svmviz.ui.panels.panel import Panel
from svmviz.ui.panels.view import PanelView
from svmviz.ui.state.knobs import Knobs
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.knobs import choice
from svmviz.ui.widgets.stock import Chooser, button, label

MAX_POINTS = 500
MODES = {"all": "All arrays", "P": "P and q", "G": "G and h", "A": "A and b", "pair": "W over two α's"}


@dataclass(frozen=True, eq=False)
class Stated:
    programme: Programme
    blocks: dict[str, Block]


def _stated(result: Result) -> Stated | str:
    """The programme, or why there is none."""
    scene = result.scene
    if result.outcome.status == Status.NEEDS_TWO_CLASSES:
        return "Once there are points of both classes, the arrays that cvxopt is handed are shown here."
    if scene.sample.overflows:
        return "The kernel's values are too large to show. Scale the axes."
    programme = Programme.of(scene.sample, cast(SVM, scene.machine))
    return Stated(programme, blocks_of(programme))


class ProgrammePanel(Panel):
    name = "programme"
    title = "The programme"
    meaning = f"The SVM's dual as a textbook hands it to cvxopt, and SMO's step on it. For up to {MAX_POINTS} points."
    needs = Capability.TWO_SIDES | Capability.PROGRAMME
    height_share = 300

    def __init__(self, state: WindowState) -> None:
        super().__init__(state, PanelView(state, self.title))
        meaning = "The arrays of the call, or the dual objective W over the α's of two points"
        self.mode = Chooser("Programme view", meaning, lambda _: self._follow())
        self.mode.show_options(MODES, "all")
        self.mode.setMinimumContentsLength(11)
        self.header.addWidget(self.mode)
        self._hint = label(style="muted")
        self._hint.setMinimumWidth(1)
        meaning = "Copy a Python script that builds these arrays from the points, solves, and recovers the bias"
        self._copy = button("Copy as cvxopt script", meaning, self._copy_script)
        self.add_row(self._hint, self._copy)
        self._marked: Pair | None = None
        state.stepping.changed.connect(self._follow)
        state.selection.changed.connect(self._mark_pair)

    def further_objection(self, scene: Scene) -> str:
        if len(scene.rows) <= MAX_POINTS:
            return ""
        return f"The programme is shown for up to {MAX_POINTS} points, and there are {len(scene.rows):,}."

    def knobs(self) -> Knobs:
        return {"mode": choice(self.mode, MODES)}

    def job(self, result: Result) -> Callable[[], Stated | str]:
        return partial(_stated, result)

    def refreshed(self) -> None:
        self._copy.setEnabled(self.result is not None and self.result.model is not None)
        self._hint.setText("Select two points." if self.mode.key == "pair" else "Point at a cell.")

    def figure(self, result: Result) -> Figure:
        if isinstance(self.value, str):
            return Placeholder(self.value)
        if self.mode.key == "pair":
            return self._pair_figure(result)
        if self.mode.key == "A" and not self.value.programme.has_bias:
            return Placeholder("With no bias there is no condition Σαy = 0, so the call has no A or b.")
        columns = ("PA", "G") if self.mode.key == "all" else (self.mode.key,)
        highlighted = self.state.selection.highlighted(result.scene)
        return ArraysFigure(result.scene, self.value.programme, self.value.blocks, columns, highlighted)

    def overlays(self, result: Result) -> dict[str, Overlay]:
        pair = self._marked = self._pair(result)
        if pair is None or set(pair) == set(self._next_pair(result)):  # the player marks its own
            return {}
        return {"pair": Overlay("the two α's", 0, result.scene, marked=result.scene.indices[list(pair)])}

    def _pair_figure(self, result: Result) -> Figure:
        programme, pair = self.value.programme, self._pair(result)
        if pair and (alpha := self._step_alpha(result)) is not None:
            return PairFigure(result.scene, PairPlane(programme, alpha, pair), "the step on show")
        if pair and result.model:
            held_at = "the optimum" if result.model.certified else "the fit, which is not certified"
            return PairFigure(result.scene, PairPlane.beside(programme, result.model.alpha, pair), held_at)
        return Placeholder("There is no fit to hold the other α's at.")

    def _step_alpha(self, result: Result) -> Floats | None:
        return self.state.stepping.alpha if self.state.stepping.belongs_to(result.scene) else None

    def _next_pair(self, result: Result) -> tuple[int, ...]:
        return tuple(self.state.stepping.pair) if self.state.stepping.belongs_to(result.scene) else ()

    def _pair(self, result: Result) -> Pair | None:
        """The two selected points; or else those that SMO moves next; or else two that have room to move."""
        alpha = result.model.alpha if result.model else self._step_alpha(result)
        if self.mode.key != "pair" or not isinstance(self.value, Stated) or alpha is None:
            return None
        selected = np.flatnonzero(np.isin(result.scene.indices, self.state.selection.selected)).tolist()
        if len(selected) == 2 and self.state.document.shares_points(result.scene):
            return selected[0], selected[1]
        # With no bias SMO moves one α, which then needs a second to be drawn against.
        first, second, *_ = dict.fromkeys((*self._next_pair(result), *freest_pair(self.value.programme, alpha)))
        return first, second

    def _mark_pair(self) -> None:
        if self.result and self._pair(self.result) != self._marked:
            self.publish()

    def _follow(self) -> None:
        self.refreshed()
        self.publish()
        self.redraw()

    def _copy_script(self) -> None:
        try:
            if self.result is None or self.behind or not self.state.fitter.up_to_date:
                raise InputError("the fit is not finished")
            QGuiApplication.clipboard().setText(as_cvxopt_script(self.result.scene, self.result.model))
        except InputError as error:
            self.state.messages.notify(f"Not copied: {error}")
        else:
            self.state.messages.notify("Copied the script. It needs numpy and cvxopt.")
