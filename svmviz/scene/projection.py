"""How a scene is seen: which picture it gets, where its rows are drawn, and the range that shows them."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from svmviz.learning.arrays import Floats, frozen
from svmviz.learning.capabilities import Capability
from svmviz.scene.dataset import Columns
from svmviz.scene.plane import ColumnSlice, Components, ComponentSlice, Slice
from svmviz.scene.view import View

if TYPE_CHECKING:
    from svmviz.scene.scene import Scene

# Points that spread this many times as far along one axis as along the other are a sliver at equal scale.
SLIVER = 4
FEWEST_SQUASHED = 5  # fewer are a worked example, whose right angles matter more


class Projection:
    __slots__ = ("__dict__", "scene")

    def __init__(self, scene: Scene, worked_out: dict[str, Any]) -> None:
        # The scene keeps the cached values and not this object, since a cycle would keep a drag's scenes alive.
        self.scene, self.__dict__ = scene, worked_out

    @cached_property
    def has_slice(self) -> bool:
        """False if there is no column of numbers to draw the rows along, so that only the margin view is left."""
        scene = self.scene
        return scene.has_coordinates and any(column != scene.target_column for column in scene.data.numeric[:2])

    @cached_property
    def hides_inputs(self) -> bool:
        """True if the two axes cannot show all that the model sees. Only then is there a choice of views."""
        return not self.has_slice or any(column not in self.scene.plane.axes for column in self.scene.input_columns)

    @property
    def has_lanes(self) -> bool:
        """True if the plot's vertical axis only keeps the classes apart."""
        scene = self.scene
        if self.in_margin_view:
            return not scene.has(Capability.ONE_FUNCTION) and scene.opened is None
        return scene.plane.axes[1] is None and not self.along_components

    @property
    def in_margin_view(self) -> bool:
        return not self.has_slice or (self.hides_inputs and self.scene.plane.mode == "margin")

    @property
    def along_components(self) -> bool:
        return self.hides_inputs and self.scene.plane.along == "components" and len(self.scene.numeric_inputs) > 1

    @property
    def held_columns(self) -> Columns:
        """The inputs whose value decides where the slice is."""
        return tuple(
            column
            for column in self.scene.input_columns
            if self.along_components or column not in self.scene.plane.axes
        )

    @property
    def plots_target(self) -> bool:
        """True if the slice's vertical axis is the target, so that f is a curve."""
        scene = self.scene
        return scene.has(Capability.TARGET) and not self.along_components and scene.plane.axes[1] == scene.target_column

    @property
    def framing(self) -> object:
        """What the plot's coordinates mean. A view, a probe or a drawn line holds only while this stays."""
        scene = self.scene
        if self.in_margin_view:
            return scene.origin, "margin", scene.task, scene.target_column, scene.opened
        return (
            (scene.origin, scene.input_columns, scene.scaling)
            if self.along_components
            else (scene.origin, scene.plane.axes)
        )

    @cached_property
    def slice(self) -> Slice:
        scene = self.scene
        if scene.parent:
            return scene.parent.slice
        anchor = np.full(len(scene.data.columns), np.nan)
        needed = list(scene.needed_columns)
        if scene.plane.held is not None:
            anchor[needed] = scene.plane.held[needed]
        unplotted = [column for column in needed if self.along_components or column not in scene.plane.axes]
        if lacking := [column for column in unplotted if np.isnan(anchor[column])]:
            anchor[lacking] = scene.data.middle(scene.rows, lacking)[lacking]
        if not self.along_components:
            return ColumnSlice(scene.data, scene.input_columns, scene.preparation, anchor, scene.plane.axes)
        preparation, components = scene.preparation, scene.plane.components
        if components is None:
            numbers = ~np.isin(preparation.sources, list(preparation.text))
            components = Components.of(preparation.inputs[:, numbers], scene.scaling)
        return ComponentSlice(scene.data, scene.input_columns, preparation, anchor, scene.numeric_inputs, components)

    def steadied(self) -> Scene:
        """The scene, with a slice that stays where it is when the points change."""
        scene = self.scene
        if not self.hides_inputs or not self.has_slice:
            return scene
        components = self.slice.components if isinstance(self.slice, ComponentSlice) else scene.plane.components
        held = self.slice.anchor
        held = held if scene.plane.held is None else np.where(np.isnan(held), scene.plane.held, held)
        return scene.but(held=held, components=components)

    @cached_property
    def points(self) -> Floats:
        """Where the training points are on the slice."""
        return frozen(self.slice.places(self.scene.values, self.scene.labels))

    @cached_property
    def test_points(self) -> Floats:
        scene = self.scene
        return frozen(self.slice.places(scene.data.values[scene.test_rows], scene.data.labels[scene.test_rows]))

    @cached_property
    def all_points(self) -> Floats:
        return frozen(np.concatenate([self.points, self.test_points])) if len(self.scene.test_rows) else self.points

    @cached_property
    def distances(self) -> Floats:
        """Of the training points from the slice, and then of the test points."""
        scene = self.scene
        return self.slice.distances(scene.data.values[scene.all_rows], scene.scaler)

    @property
    def unit(self) -> Floats | None:
        return None if self.in_margin_view else self.slice.unit(self.scene.scaler)

    @property
    def squashed(self) -> bool:
        """True if equal scale would leave the points a sliver of the plot."""
        points = self.all_points[~np.isnan(self.all_points).any(axis=1)]
        if self.unit is None or len(points) < FEWEST_SQUASHED:
            return False
        narrow, wide = np.sort(np.ptp(points, axis=0) / self.unit)
        return bool(0 < SLIVER * narrow < wide)

    @property
    def opens_stretched(self) -> bool:
        return self.scene.stretched if self.scene.view else self.squashed

    @property
    def plotted_columns(self) -> Columns:
        return tuple(axis for axis in self.scene.plane.axes if axis is not None) if self.has_slice else ()

    @property
    def axis_names(self) -> tuple[str, ...]:
        """Of the columns chosen for the plot."""
        return tuple(self.scene.data.columns[axis] for axis in self.plotted_columns)

    @property
    def home_view(self) -> View:
        view = View.around(self.all_points, free=self.unit is None)
        return replace(view, bottom=-1.5, top=len(self.scene.data.classes) + 0.5) if self.has_lanes else view
