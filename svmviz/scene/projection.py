"""How a scene is seen: its picture and range, where a row is drawn, and which row a place on the plot stands for."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import astuple, dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from svmviz.analysis.lift import with_fixed_signs
from svmviz.analysis.model_plane import Aim
from svmviz.analysis.surface import Grid
from svmviz.learning.arrays import MAX_COORDINATE, Bools, Floats, Ints, frozen
from svmviz.learning.capabilities import Capability
from svmviz.learning.lattice import Lattice
from svmviz.learning.preparation import Preparation, Scaler, scaler_for
from svmviz.scene.dataset import Columns, Dataset, is_coordinate
from svmviz.scene.fields import Changes, Form, JsonObject, are_among, choice_of, entry, saved
from svmviz.scene.view import View

if TYPE_CHECKING:
    from svmviz.scene.scene import Scene

MODES = {"slice": "Slice", "margin": "Margin view"}
ALONG = {"columns": "Two columns", "components": "Principal components", "model": "The model's plane"}
# Whose choice the picture is: the user's, or svmviz's, which it makes once there is a fit.
PICTURES = OWN, WANTED, CHOSEN = "own", "wanted", "chosen"
COMPONENT_TITLES = "component 1", "component 2"  # where a column could be chosen instead

Axes = tuple[int, int | None]  # with no vertical column, each class has a lane
# Points that spread this many times as far along one axis as along the other are a sliver at equal scale.
SLIVER = 4
FEWEST_SQUASHED = 5  # fewer are a worked example, whose right angles matter more


@dataclass(frozen=True, eq=False)
class Components:
    """A place is ((values − centre)/unit)·directionsᵀ, over a model's columns of numbers."""

    centre: Floats
    unit: Floats
    directions: Floats  # shape (2, columns), orthonormal

    @staticmethod
    def of(values: Floats, scaling: str) -> Components:
        """The two directions in which the points vary most, in the units the model sees."""
        unit, centre = scaler_for(values, scaling).unit, values.sum(axis=0) / max(len(values), 1)
        offsets = np.vstack([(values - centre) / unit, np.zeros((2, len(unit)))])  # two rows give two directions
        return Components(centre, unit, with_fixed_signs(np.linalg.svd(offsets, full_matrices=False)[2][:2].T).T)


def _table(rows: list[Any], count: int) -> Floats | None:
    is_even = all(type(row) is list and len(row) == len(rows[0]) and all(map(is_coordinate, row)) for row in rows)
    return np.array(rows, dtype=float) if is_even and len(rows) == count else None


def _components(document: JsonObject, key: str, _: Dataset) -> Components | None:
    if not (rows := entry(document, key, list)):
        return None
    table = _table(rows, 4)
    if table is not None and (table[1] > 0).all() and np.allclose(table[2:] @ table[2:].T, np.eye(2)):
        return Components(table[0], table[1], table[2:])
    raise ValueError(f'"{key}" must be a centre, a unit and two orthonormal directions')


@dataclass(frozen=True, eq=False)
class AimedPlane:
    aim: Aim
    inputs: tuple[str, ...]  # the names of those that it is of
    titles: tuple[str, str]  # of its axes

    @staticmethod
    def from_json(document: JsonObject, key: str, _: Dataset) -> AimedPlane:
        own = entry(document, key, dict)
        inputs, titles = ([entry({name: text}, name, str) for text in entry(own, name, list)] for name in _AIM_TEXTS)
        table = _table(entry(own, "numbers", list), 5)
        if table is None or table.shape[1] != len(inputs) or len(titles) != 2:
            raise ValueError(f'"{key}" must have two titles, and five rows of numbers with one for each input')
        return AimedPlane(Aim(table[0], table[1:3], table[3:]), tuple(inputs), (titles[0], titles[1]))

    def to_json(self, _: Dataset) -> JsonObject:
        return {name: list(getattr(self, name)) for name in _AIM_TEXTS} | {
            "numbers": np.vstack(astuple(self.aim)).tolist()
        }


_AIM_TEXTS = "inputs", "titles"


def _axes(document: JsonObject, key: str, data: Dataset) -> Axes:
    axes = entry(document, key, list)
    if len(axes) != 2 or not are_among(axes[:1] if axes[1] is None else axes, data.numeric or [0]):
        raise ValueError(f'"{key}" must be the positions of two columns')
    return axes[0], axes[1]


def _row(document: JsonObject, key: str, data: Dataset) -> Floats | None:
    try:
        return np.array(data.row_from_json(cells), dtype=float) if (cells := entry(document, key, list)) else None
    except (TypeError, LookupError):
        raise ValueError(f'"{key}" must have a value or null for each column') from None


@dataclass(frozen=True, eq=False)
class Plane:
    """The user's choices. What is None follows the points. The first edit fixes it, so that a drag cannot move it."""

    axes: Axes = saved((0, 1), Form(_axes, lambda axes, _: list(axes)), Changes.COLUMNS, required=True)
    mode: str = saved("slice", choice_of(MODES), Changes.PICTURE)
    along: str = saved("columns", choice_of(ALONG), Changes.PICTURE)
    # The row that the slice passes through; None or NaN is the medians.
    held: Floats | None = saved(None, Form(_row, lambda row, data: data.row_to_json(row.tolist())), Changes.PICTURE)
    components: Components | None = saved(
        None, Form(_components, lambda own, _: np.vstack(astuple(own)).tolist()), Changes.PICTURE
    )
    aim: AimedPlane | None = saved(None, Form(AimedPlane.from_json, AimedPlane.to_json), Changes.PICTURE)
    picture: str = saved(OWN, choice_of(PICTURES), Changes.PICTURE)


@dataclass(frozen=True, eq=False)
class Slice(ABC):
    """A plane in the table's space."""

    data: Dataset
    inputs: Columns
    preparation: Preparation  # of those
    anchor: Floats  # a row on it, with NaN in the columns that the model does not need

    @property
    @abstractmethod
    def names(self) -> tuple[str, str]: ...

    @property
    @abstractmethod
    def steps(self) -> Floats:
        """What one unit across, and one unit up, add to a row."""

    @abstractmethod
    def places(self, values: Floats, labels: Ints) -> Floats:
        """Where rows are drawn; NaN for one that lacks a plotted column that is no input."""

    def moved(self, values: Floats, places: Floats) -> Floats:
        """Rows moved parallel to the plane, so that they are drawn at `places`."""
        values = self.filled(values)
        shift = places - self.places(values, np.zeros(len(values), dtype=np.intp))
        return np.clip(values + shift @ self.steps, -MAX_COORDINATE, MAX_COORDINATE)

    @abstractmethod
    def unit(self, scaler: Scaler) -> Floats | None:
        """The lengths on the two axes that should look equal; None where there is no such thing."""

    def filled(self, values: Floats) -> Floats:
        """Rows with the numbers that the model puts in their gaps."""
        cells = values[:, self.inputs]
        if (filled := self.preparation.filled(cells)) is cells:
            return values
        values = values.copy()
        values[:, self.inputs] = filled
        return values

    def filled_columns(self, row: Floats) -> list[int]:
        """The inputs in which a row has a gap."""
        return [column for column in self.inputs if np.isnan(row[column])]

    def at_filled(self, values: Floats) -> Bools:
        """True for a row that is drawn where it is only because a gap in a plotted column was filled."""
        return np.zeros(len(values), dtype=bool)

    def encoded(self, values: Floats) -> Floats:
        return self.preparation.encoded(values[:, self.inputs])

    def rows_at(self, places: Floats) -> Floats:
        return self.moved(np.tile(self.anchor, (len(places), 1)), places)

    def inputs_at(self, places: Floats) -> Floats:
        return self.encoded(self.rows_at(places))

    @cached_property
    def input_steps(self) -> Floats:
        return self.steps[:, np.array(self.inputs)[self.preparation.sources]]

    def lattice(self, grid: Grid) -> Lattice:
        """Measured from the grid's middle, so that a large offset costs no digits."""
        x, y = (grid.left + grid.right) / 2, (grid.bottom + grid.top) / 2
        return Lattice(self.inputs_at(np.array([[x, y]]))[0], self.input_steps, grid.xs - x, grid.ys - y)

    def feet(self, values: Floats) -> Floats:
        """The inputs that the places of these rows stand for."""
        return self.inputs_at(np.nan_to_num(self.places(values, np.zeros(len(values), dtype=np.intp))))

    def distances(self, values: Floats, scaler: Scaler) -> Floats:
        """How far each row is from the plane, in the units the model sees."""
        return np.asarray(np.linalg.norm((self.encoded(values) - self.feet(values)) / scaler.unit, axis=1))


@dataclass(frozen=True, eq=False)
class ColumnSlice(Slice):
    axes: Axes

    @property
    def _plotted(self) -> list[int]:
        return [axis for axis in self.axes if axis is not None]

    @property
    def names(self) -> tuple[str, str]:
        across, up = self.axes
        return self.data.columns[across], ("" if self.is_line else "class") if up is None else self.data.columns[up]

    @property
    def is_line(self) -> bool:
        return self.axes[1] is None and self.inputs == self.axes[:1]

    @property
    def steps(self) -> Floats:
        return np.array([np.arange(len(self.anchor)) == axis for axis in self.axes], dtype=float)

    def places(self, values: Floats, labels: Ints) -> Floats:
        (across, up), values = self.axes, self.filled(values)
        return np.array(
            [values[:, across], labels * (not self.is_line) if up is None else values[:, up]], dtype=float
        ).T

    def at_filled(self, values: Floats) -> Bools:
        return np.asarray(np.isnan(values[:, [axis for axis in self._plotted if axis in self.inputs]]).any(axis=1))

    def moved(self, values: Floats, places: Floats) -> Floats:
        values = values.copy()
        values[:, self._plotted] = np.clip(places[:, : len(self._plotted)], -MAX_COORDINATE, MAX_COORDINATE)
        return values

    def unit(self, scaler: Scaler) -> Floats | None:
        return self.input_steps @ scaler.unit if all(axis in self.inputs for axis in self.axes) else None


@dataclass(frozen=True, eq=False)
class ComponentSlice(Slice):
    columns: list[int]
    components: Components

    @property
    def names(self) -> tuple[str, str]:
        return "first principal component", "second principal component"

    @property
    def steps(self) -> Floats:
        steps = np.zeros((2, len(self.anchor)))
        steps[:, self.columns] = self.components.directions * self.components.unit
        return steps

    def places(self, values: Floats, labels: Ints | None = None) -> Floats:
        components, values = self.components, self.filled(values)
        return np.asarray((values[:, self.columns] - components.centre) / components.unit @ components.directions.T)

    def unit(self, scaler: Scaler) -> Floats:
        return np.ones(2)


@dataclass(frozen=True, eq=False)
class ModelSlice(Slice):
    """On it, a text column's indicators take values between 0 and 1, so a row is moved by its numbers alone."""

    plane: AimedPlane

    @property
    def names(self) -> tuple[str, str]:
        return self.plane.titles

    @cached_property
    def input_steps(self) -> Floats:
        return self.plane.aim.steps

    @property
    def steps(self) -> Floats:
        aim, sources, steps = self.plane.aim, self.preparation.sources, np.zeros((2, len(self.anchor)))
        numeric = ~np.isin(sources, list(self.preparation.text))
        own = aim.steps[:, numeric]
        undone = np.linalg.pinv(own @ aim.directions[:, numeric].T, 1e-6)
        steps[:, np.array(self.inputs)[sources[numeric]]] = undone @ own
        return steps

    def places(self, values: Floats, labels: Ints | None = None) -> Floats:
        return self.plane.aim.places(self.encoded(values))

    def inputs_at(self, places: Floats) -> Floats:
        return np.asarray(self.plane.aim.centre + places @ self.input_steps)

    def unit(self, scaler: Scaler) -> None:
        return None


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
        return scene.plane.axes[1] is None and self.along_columns and self.hides_inputs

    @property
    def is_number_line(self) -> bool:
        """True if the only input runs across. The points are then at height 0, and the vertical axis is free for f."""
        return self.scene.plane.axes[1] is None and not self.hides_inputs

    @property
    def graphs_f(self) -> bool:
        return self.is_number_line and (self.scene.has(Capability.ONE_FUNCTION) or self.scene.opened is not None)

    @property
    def in_margin_view(self) -> bool:
        return not self.has_slice or (self.hides_inputs and self.scene.plane.mode == "margin")

    @cached_property
    def along(self) -> str:
        """Until the model's plane is aimed, the principal components stand in for it."""
        scene, plane = self.scene, self.scene.plane
        if plane.along == "columns" or not self.hides_inputs or not self.has_slice:
            return "columns"
        if plane.along == "model" and plane.aim and plane.aim.inputs == tuple(scene.input_names):
            return "model"
        return "components" if len(scene.numeric_inputs) > 1 else "columns"

    @property
    def along_columns(self) -> bool:
        return self.along == "columns"

    @property
    def awaits_choice(self) -> bool:
        return self.scene.plane.picture == WANTED and self.hides_inputs and self.has_slice

    @property
    def awaits_fit(self) -> bool:
        """True if the picture cannot be made without the model."""
        wants_plane = self.scene.plane.along == "model" and self.hides_inputs and self.has_slice
        return self.awaits_choice or (wants_plane and self.along != "model")

    @property
    def kind(self) -> str:
        return "margin" if self.in_margin_view else self.along

    @property
    def held_columns(self) -> Columns:
        """The inputs whose value decides where the slice is."""
        scene = self.scene
        if self.along == "model":
            return ()
        return tuple(at for at in scene.input_columns if not self.along_columns or at not in scene.plane.axes)

    @property
    def plots_target(self) -> bool:
        """True if the slice's vertical axis is the target, so that f is a curve."""
        scene = self.scene
        return scene.has(Capability.TARGET) and self.along_columns and scene.plane.axes[1] == scene.target_column

    @property
    def framing(self) -> object:
        """What the plot's coordinates mean. A view, a probe or a drawn line holds only while this stays."""
        scene = self.scene
        if self.in_margin_view:
            return scene.origin, "margin", scene.task, scene.target_column, scene.opened
        if self.along == "model":
            return scene.origin, scene.plane.aim
        if self.along == "components":
            return scene.origin, scene.input_columns, scene.scaling
        return scene.origin, scene.plane.axes

    @cached_property
    def slice(self) -> Slice:
        scene = self.scene
        if scene.parent:
            return scene.parent.slice
        anchor = np.full(len(scene.data.columns), np.nan)
        needed = list(scene.needed_columns)
        if scene.plane.held is not None:
            anchor[needed] = scene.plane.held[needed]
        unplotted = [column for column in needed if not self.along_columns or column not in scene.plane.axes]
        if lacking := [column for column in unplotted if np.isnan(anchor[column])]:
            anchor[lacking] = scene.data.middle(scene.rows, lacking)[lacking]
        if self.along_columns:
            return ColumnSlice(scene.data, scene.input_columns, scene.preparation, anchor, scene.plane.axes)
        if self.along == "model" and scene.plane.aim:
            return ModelSlice(scene.data, scene.input_columns, scene.preparation, anchor, scene.plane.aim)
        preparation, components = scene.preparation, scene.plane.components
        if components is None:
            numbers = ~np.isin(preparation.sources, list(preparation.text))
            components = Components.of(preparation.inputs[:, numbers], scene.scaling)
        return ComponentSlice(scene.data, scene.input_columns, preparation, anchor, scene.numeric_inputs, components)

    @property
    def components(self) -> Components | None:
        """Those on show, or else any that the scene has kept."""
        return self.slice.components if isinstance(self.slice, ComponentSlice) else self.scene.plane.components

    def steadied(self) -> Scene:
        """The scene, with a slice that stays where it is when the points change."""
        scene = self.scene
        if not self.hides_inputs or not self.has_slice:
            return scene
        held = self.slice.anchor
        held = held if scene.plane.held is None else np.where(np.isnan(held), scene.plane.held, held)
        return scene.but(held=held, components=self.components, picture=scene.plane.picture)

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
        if self.is_number_line:
            return replace(view, bottom=-3.0, top=5.0)
        return replace(view, bottom=-1.5, top=len(self.scene.data.classes) + 0.5) if self.has_lanes else view
