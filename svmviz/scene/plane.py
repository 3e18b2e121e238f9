"""How a model is seen: where a row is drawn, and which row a place on the plot stands for."""

from abc import ABC, abstractmethod
from dataclasses import astuple, dataclass
from functools import cached_property

import numpy as np

from svmviz.analysis.lift import with_fixed_signs
from svmviz.analysis.surface import Grid
from svmviz.learning.arrays import MAX_COORDINATE, Bools, Floats, Ints
from svmviz.learning.lattice import Lattice
from svmviz.learning.preparation import Preparation
from svmviz.learning.scaling import Scaler, scaler_for
from svmviz.scene.dataset import Columns, Dataset, is_coordinate
from svmviz.scene.fields import Changes, Form, JsonObject, are_among, choice_of, entry, saved

MODES = {"slice": "Slice", "margin": "Margin view"}
ALONG = {"columns": "Two columns", "components": "Principal components"}
COMPONENT_TITLES = "component 1", "component 2"  # where a column could be chosen instead

Axes = tuple[int, int | None]  # with no vertical column, each class has a lane


@dataclass(frozen=True, eq=False)
class Components:
    """A place is ((values − centre)/unit)·directionsᵀ, over a model's columns of numbers."""

    centre: Floats
    unit: Floats
    directions: Floats  # shape (2, columns), orthonormal

    @staticmethod
    def of(values: Floats, scaling: str) -> "Components":
        """The two directions in which the points vary most, in the units the model sees."""
        unit, centre = scaler_for(values, scaling).unit, values.sum(axis=0) / max(len(values), 1)
        offsets = np.vstack([(values - centre) / unit, np.zeros((2, len(unit)))])  # two rows give two directions
        return Components(centre, unit, with_fixed_signs(np.linalg.svd(offsets, full_matrices=False)[2][:2].T).T)


def _components(document: JsonObject, key: str, _: Dataset) -> Components | None:
    if not (rows := entry(document, key, list)):
        return None
    if len(rows) == 4 and all(
        type(row) is list and len(row) == len(rows[0]) and all(map(is_coordinate, row)) for row in rows
    ):
        table: Floats = np.array(rows, dtype=float)
        if (table[1] > 0).all() and np.allclose(table[2:] @ table[2:].T, np.eye(2)):
            return Components(table[0], table[1], table[2:])
    raise ValueError(f'"{key}" must be a centre, a unit and two orthonormal directions')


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

    @abstractmethod
    def moved(self, values: Floats, places: Floats) -> Floats:
        """Rows moved parallel to the plane, so that they are drawn at `places`."""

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

    def distances(self, values: Floats, scaler: Scaler) -> Floats:
        """How far each row is from the plane, in the units the model sees."""
        feet = self.inputs_at(np.nan_to_num(self.places(values, np.zeros(len(values), dtype=np.intp))))
        return np.asarray(np.linalg.norm((self.encoded(values) - feet) / scaler.unit, axis=1))


@dataclass(frozen=True, eq=False)
class ColumnSlice(Slice):
    axes: Axes

    @property
    def _plotted(self) -> list[int]:
        return [axis for axis in self.axes if axis is not None]

    @property
    def names(self) -> tuple[str, str]:
        across, up = self.axes
        return self.data.columns[across], "class" if up is None else self.data.columns[up]

    @property
    def steps(self) -> Floats:
        return np.array([np.arange(len(self.anchor)) == axis for axis in self.axes], dtype=float)

    def places(self, values: Floats, labels: Ints) -> Floats:
        (across, up), values = self.axes, self.filled(values)
        return np.array([values[:, across], labels if up is None else values[:, up]], dtype=float).T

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

    def moved(self, values: Floats, places: Floats) -> Floats:
        values = self.filled(values)
        return np.clip(values + (places - self.places(values)) @ self.steps, -MAX_COORDINATE, MAX_COORDINATE)

    def unit(self, scaler: Scaler) -> Floats:
        return np.ones(2)
