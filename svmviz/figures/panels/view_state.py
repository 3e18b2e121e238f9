"""What a panel may know of the window, and what its figure tells the mouse."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from svmviz.analysis.primal_attempt import Line
from svmviz.analysis.scored import CrossValidator, Source
from svmviz.figures.charts.frame import NO_POINTS
from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.kernels import Kernel
from svmviz.scene.scene import Scene

# From a figure's `hit`: the points of its `scene` that are under the mouse, and a line about them.
Hit = tuple[tuple[int, ...], str]
MISS: Hit = ((), "")
# A point with more inputs than this is named, and not written out.
LONGEST_VECTOR = 3


@dataclass(frozen=True, eq=False)
class StepOnShow:
    """The step of a solver that one panel shows, for another to follow."""

    scene: Scene  # the two-class problem whose training points `alpha` and `pair` are of
    alpha: Floats
    pair: tuple[int, ...] = ()  # the points of the step that SMO takes next


@dataclass(frozen=True, eq=False)
class OwnAttempt:
    """How far the user has got with the SVM's problem by hand."""

    line: Line | None = None
    alpha: Mapping[int, float] = field(default_factory=dict)  # by the points' lasting numbers
    best_primal: float = math.inf
    best_dual: float = 0.0


@dataclass(frozen=True, eq=False)
class ViewState:
    scene: Scene  # the present one, which a fit may be behind
    selected: Ints = field(default_factory=lambda: NO_POINTS)
    hovered: tuple[int, ...] = ()
    probe: Floats | None = None
    source: Source | None = None  # of the predictions that are scored, if the user has chosen
    threshold: float = 0.0
    kernels: tuple[Kernel, ...] = ()  # with the settings that they last had
    step: StepOnShow | None = None
    attempt: OwnAttempt | None = None  # without one, the panel's options say where it starts
    hidden: bool = False  # the answer is
    highlights: bool = True
    validator: CrossValidator = field(default_factory=CrossValidator)  # so that panels share the folds' fits

    def shares_points(self, scene: Scene) -> bool:
        """True if the points of `scene`, which may be a moment old or a sub-problem, are still the present ones."""
        return self.scene.has_points_of(scene)

    def highlighted(self, scene: Scene) -> Ints:
        """The training points of `scene` that are selected or under the mouse."""
        if not self.highlights or not self.shares_points(scene):
            return NO_POINTS
        # The first `union1d` imports numpy.ma, which launch should not wait for.
        pointed = np.union1d(self.selected, self.hovered) if self.hovered else np.sort(self.selected)
        return np.flatnonzero(np.isin(scene.indices, pointed)) if scene.parent else pointed[pointed < len(scene.rows)]

    def for_export(self) -> Self:
        """The selection may still say what a figure is of, but nothing is highlighted."""
        return replace(self, hovered=(), highlights=False)
