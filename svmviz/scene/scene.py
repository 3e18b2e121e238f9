"""The whole experiment as one frozen value: a table, what is learned from it, and how that is seen."""

from dataclasses import astuple, dataclass, fields, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from operator import attrgetter
from typing import Any

import numpy as np

from svmviz.learning.arrays import Bools, Floats, Ints, frozen
from svmviz.learning.capabilities import Capability
from svmviz.learning.groups import Grouping
from svmviz.learning.kernels import Kernel
from svmviz.learning.machines.perceptron import SEED
from svmviz.learning.model import REST, Machine, Member, Model, Outcome, Sides, Status
from svmviz.learning.parameters import Parameter
from svmviz.learning.predictor import Predictor
from svmviz.learning.preparation import Preparation, Scaler, scaler_for
from svmviz.learning.sample import Sample
from svmviz.learning.tasks import Task
from svmviz.learning.tasks.labels import Grades, TwoSides
from svmviz.learning.tasks.ranking import QUERY_STEP
from svmviz.learning.tasks.tags import OneTag, carried, tags_in
from svmviz.learning.training import train_on
from svmviz.scene.dataset import QUERY, Columns, Dataset, Part
from svmviz.scene.fields import FLAG, TEXT, TWO_SIDES, Changes, Form, fields_of, number_within, saved, unsaved
from svmviz.scene.generators import Recipe
from svmviz.scene.projection import OWN, WANTED, Plane, Projection, Slice
from svmviz.scene.spec import Compared, ModelSpec
from svmviz.scene.view import View

GREY = 8  # the style of "the rest"
THRESHOLD = Parameter("Threshold", "The least f at which a row is called +1", (-1e300, 1e300), (-1.0, 1.0))


class InputError(ValueError):
    """Bad input. The message is one line for the user, and names the cause."""


class Origin:
    """Shared by a scene and all edits of it, and by nothing else."""


@dataclass(frozen=True, eq=False)
class ParentProblem:
    """What one two-class problem keeps of the scene with all the classes."""

    indices: Ints  # of its points there
    slice: Slice
    side_styles: tuple[int, int]
    negative: int | None  # the class of the −1 side, unless that is the rest
    of_tags: bool
    inputs: Floats  # of all the points there
    size_ratio: Fraction  # see Sample


@lru_cache(maxsize=8)
def _part_of(data: Dataset, rows: tuple[int, ...]) -> Dataset:
    """The very same table each time, which is how `same_sample` knows a two-class problem after a refit."""
    return data.only(np.array(rows, dtype=np.intp))


@dataclass(frozen=True, eq=False)
class Scene:
    data: Dataset = unsaved(Dataset)
    spec: ModelSpec = unsaved(ModelSpec)
    plane: Plane = unsaved(Plane)
    title: str = saved("", TEXT, Changes.NOTHING)
    note: str = saved("", TEXT, Changes.NOTHING)
    # The order in which the perceptron beside the machine visits the points.
    order_seed: int = saved(0, number_within(SEED), Changes.BOUNDARY)
    recipe: Recipe | None = saved(None, Form(Recipe.from_json, Recipe.to_json), Changes.NOTHING, key="generator")
    # Where the plot opens, and whether that gives up equal scale. None fits it to the points.
    view: View | None = saved(None, Form(View.from_json, lambda view, _: list(astuple(view))), Changes.PICTURE)
    stretched: bool = saved(False, FLAG, Changes.PICTURE)
    # With two classes, a row is predicted to be +1 where f is at least this.
    threshold: float = saved(0.0, number_within(THRESHOLD), Changes.PICTURE)
    # The one of a scheme's two-class problems that is on show.
    opened: Sides | None = saved(None, TWO_SIDES, Changes.BOUNDARY)
    compared: Compared | None = saved(None, Form(Compared.from_json, Compared.to_json), Changes.PICTURE)
    parent: ParentProblem | None = unsaved()  # if this is such a problem
    origin: Origin = unsaved(Origin)

    def __post_init__(self) -> None:
        # A machine that takes the sets of tags for classes, or ignores them, lets a click add a class that is no set.
        if self.spec.tags and len(self.data.classes) != 1 << self.spec.tags:
            object.__setattr__(self, "spec", replace(self.spec, tags=0))

    def but(self, **changes: Any) -> "Scene":
        """A copy with some fields changed: its own, its spec's or its plane's."""
        spec, plane = ({name: changes.pop(name) for name in owned & changes.keys()} for owned in (_SPEC, _PLANE))
        parts: dict[str, Any] = {"spec": replace(self.spec, **spec), "plane": replace(self.plane, **plane)}
        scene = replace(self, **(parts | changes))
        if scene.spec.train_on is not None and scene.spec.target is None:
            # From here on, the axes must have no say in what is learned.
            scene = replace(scene, spec=replace(scene.spec, target=scene.plane.axes[1]))
        if "kernel" in spec and scene.kernel.unset:
            scene = replace(scene, spec=replace(scene.spec, kernel=scene.kernel.suited_to(scene.sample.scaled)))
        if scene.opened and not scene.has(Capability.MEMBERS):
            scene = replace(scene, opened=None)
        if (scene.input_columns, scene.scaling) != (self.input_columns, self.scaling) and "components" not in plane:
            scene = replace(scene, plane=replace(scene.plane, components=None))
        if self.plane.picture != OWN and "picture" not in plane:
            picture = OWN if plane.keys() & _CHOICES else WANTED if scene._kind != self._kind else self.plane.picture
            scene = replace(scene, plane=replace(scene.plane, picture=picture))
        if self.threshold and "threshold" not in changes and scene._sides != self._sides:
            scene = replace(scene, threshold=0.0)
        keeps_view = "view" in changes or scene.projection.framing == self.projection.framing
        return scene if keeps_view else replace(scene, view=None)

    @property
    def _kind(self) -> object:
        """A picture that was chosen for one kind of model says little of another."""
        return self.needed_columns, self.task, self.spec.positive, type(self.kernel), type(self.machine), self.scaling

    @property
    def _sides(self) -> object:
        """A threshold is on an f between these classes."""
        return self.origin, self.task, self.spec.positive

    def in_place_of(self, awaiting: "Scene") -> "Scene":
        """Itself, as the picture that the other was waiting for. That is no change of the user's."""
        object.__setattr__(self, "_replaces", awaiting)
        return self

    def replaces(self, awaiting: "Scene | None") -> bool:
        return self.__dict__.get("_replaces", self) is awaiting

    # What is learned

    @property
    def kernel(self) -> Kernel:
        return self.spec.kernel

    @property
    def machine(self) -> Machine:
        return self.spec.machine

    @property
    def has_coordinates(self) -> bool:
        """False if the columns that it trains on are the kernel's own values. `scene/matrix.py` makes it so."""
        return self.kernel.has_coordinates

    @property
    def fills_gaps(self) -> bool:
        return self.spec.gaps == "fill" and self.has_coordinates

    @property
    def scaling(self) -> str:
        return self.spec.scaling if self.has_coordinates else "none"

    @property
    def task(self) -> Task:
        return self.spec.learner.task

    def has(self, capability: Capability) -> bool:
        return self.spec.learner.has(capability)

    @cached_property
    def target_column(self) -> int | None:
        if not self.has(Capability.TARGET):
            return None
        if not self.has_coordinates:
            return None if self.spec.target in (self.spec.train_on or ()) else self.spec.target
        return self.plane.axes[1] if self.spec.target is None or self.spec.train_on is None else self.spec.target

    @cached_property
    def input_columns(self) -> Columns:
        if not self.has_coordinates:
            return self.parent.slice.inputs if self.parent else self._training_objects_columns
        chosen = self.plane.axes if self.spec.train_on is None else self.spec.train_on
        inputs = tuple(c for c in chosen if c is not None and c != self.target_column)
        return inputs or tuple(c for c in (*self.data.numeric, *self.data.levels) if c != self.target_column)[:1]

    @property
    def _training_objects_columns(self) -> Columns:
        """The model never sees the column of a row that is held out, or gone."""
        data, columns = self.data, self.spec.train_on or self.data.numeric
        trains = data.parts == Part.TRAINING
        if self.target_column is not None:
            trains &= ~np.isnan(data.values[:, self.target_column])
        return tuple(columns[number - 1] for number in data.numbers[trains].tolist()) or columns[:1]

    @cached_property
    def numeric_inputs(self) -> list[int]:
        return [column for column in self.input_columns if column not in self.data.levels]

    @property
    def input_names(self) -> list[str]:
        return self.data.input_names(self.input_columns, self.preparation)

    @property
    def needed_columns(self) -> Columns:
        return self.input_columns if self.target_column is None else (*self.input_columns, self.target_column)

    @cached_property
    def labelling(self) -> TwoSides:
        if self.has(Capability.GRADES):
            rank = {name: at for at, name in enumerate(self.data.graded or ())}
            ranks = tuple(rank.get(name, 0) for name in self.data.classes)
            return Grades(self.data.classes, self.spec.positive, ranks=ranks)
        if not self.parent:
            return self.task.labels(self.data.classes, self.spec.positive)
        kind = OneTag if self.parent.of_tags else self.task.labels
        return kind(self.data.classes, self.spec.positive, self.parent.side_styles, self.parent.negative)

    @property
    def tags(self) -> tuple[str, ...]:
        """Their names, where tags are being learned."""
        return tags_in(self.data.classes) if self.has(Capability.TAGS) else ()

    # Two models side by side. The scene's own is the chosen one, which the settings and the panels are about.

    def comparing(self, on_left: bool = True) -> "Scene":
        """With a copy of its model beside it."""
        picture = WANTED if self.projection.awaits_choice else OWN  # the two share it, so it follows neither
        return self.but(compared=Compared(self.kernel, self.machine, self.spec.scaling, on_left), picture=picture)

    @property
    def other(self) -> "Scene":
        """The same two models with the other one chosen. A scene that compares none is its own other."""
        return self._swapped or self

    @cached_property
    def _swapped(self) -> "Scene | None":
        if (theirs := self.compared) is None:
            return None
        # A precomputed kernel says what the table is, so both models have it or neither does.
        kernel = theirs.kernel if self.has_coordinates and theirs.kernel.has_coordinates else self.kernel
        other = self.comparing(not theirs.on_left).but(
            kernel=kernel, machine=theirs.machine, scaling=theirs.scaling, components=self.projection.components
        )
        object.__setattr__(other, "_swapped", self)  # choosing one and then the other leaves the very same scene
        return other

    def is_unchanged(self, earlier: "Scene | None") -> bool:
        """Choosing the other model is no change."""
        return self is earlier or self.other is earlier or self.replaces(earlier)

    @property
    def side(self) -> int:
        """Where its own model is drawn: 0 on the left or alone, and 1 on the right."""
        return int(self.compared is not None and self.compared.on_left)

    @property
    def left(self) -> "Scene":
        """Its units set the scale of both plots, so that choosing the other moves nothing."""
        return self.other if self.side else self

    # The rows. Everywhere else, a point's index is its position in `all_rows`, which begins with `rows`.

    @cached_property
    def _complete(self) -> Bools:
        required = self.needed_columns[len(self.input_columns) :] if self.fills_gaps else self.needed_columns
        return np.asarray(~np.isnan(self.data.values[:, required]).any(axis=1))

    @cached_property
    def rows(self) -> Ints:
        """The table row of each training point."""
        return np.flatnonzero(self._complete & (self.data.parts == Part.TRAINING))

    @cached_property
    def test_rows(self) -> Ints:
        return np.flatnonzero(self._complete & (self.data.parts != Part.TRAINING))

    @cached_property
    def all_rows(self) -> Ints:
        return np.concatenate([self.rows, self.test_rows])

    @cached_property
    def all_numbers(self) -> Ints:
        return self.data.numbers[self.all_rows]

    @cached_property
    def values(self) -> Floats:
        """The training points' rows of the table."""
        return self.data.values if len(self.rows) == len(self.data.labels) else frozen(self.data.values[self.rows])

    @cached_property
    def labels(self) -> Ints:
        return self.data.labels[self.rows]

    @cached_property
    def numbers(self) -> Ints:
        """What the user knows each point by."""
        return self.data.numbers[self.rows]

    @cached_property
    def indices(self) -> Ints:
        """Each point's index on the plot and in the selection, which in a two-class problem is not its position."""
        return self.parent.indices if self.parent else np.arange(len(self.rows))

    @property
    def class_counts(self) -> dict[str, int]:
        counts = np.bincount(self.labels, minlength=len(self.data.classes))
        return {name: int(count) for name, count in zip(self.data.classes, counts, strict=True) if count}

    @property
    def label_counts(self) -> dict[str, int]:
        """Of each tag where there are tags, whose sets are too many to list, and otherwise of each class."""
        if not self.tags:
            return self.class_counts
        return dict(zip(self.tags, carried(self.labels, len(self.tags)).sum(axis=0).tolist(), strict=True))

    @cached_property
    def styles(self) -> Ints:
        return self.labelling.styles(self.labels)

    # The fit

    @property
    def query_column(self) -> int | None:
        """In ranking, only rows that agree in it are compared."""
        if not self.has(Capability.GRADES):
            return None
        return next((column for column, holds in self.data.passed_over.items() if holds == QUERY), None)

    @property
    def lacks_grades(self) -> bool:
        return self.has(Capability.GRADES) and self.data.graded is None

    def _targets_at(self, rows: Ints) -> Floats:
        if self.target_column is not None:
            return self.data.values[rows, self.target_column]
        labels = self.data.labels[rows]
        if self.query_column is not None:
            queries = np.nan_to_num(self.data.values[rows, self.query_column] + 1)
            return self.labelling.targets(labels) + QUERY_STEP * queries
        # A table of one column has only its classes' lanes to predict.
        return labels.astype(float) if self.has(Capability.TARGET) else self.labelling.targets(labels)

    @cached_property
    def preparation(self) -> Preparation:
        if self.parent:
            return self.parent.slice.preparation
        columns, levels = self.input_columns, self.data.levels
        text = {at: len(levels[column]) for at, column in enumerate(columns) if column in levels} if levels else {}
        return Preparation(self.values[:, columns], self.scaling, text, self.spec.every_value)

    @cached_property
    def inputs(self) -> Floats:
        if self.parent:
            return frozen(np.asfortranarray(self.parent.inputs[self.parent.indices]))
        return self.kernel.training_inputs(self.preparation.inputs)

    def new_inputs(self, values: Floats) -> Floats:
        """Of rows that it does not train on."""
        return self.kernel.new_inputs(self.preparation.encoded(values[:, self.input_columns]))

    @cached_property
    def scaler(self) -> Scaler:
        return self.preparation.scaler if self.has_coordinates else scaler_for(self.inputs, "none")

    @cached_property
    def grouping(self) -> Grouping | None:
        """Of all the table's rows."""
        if not self.spec.grouped:
            return None
        data = self.data
        compared = data.usable if self.has_coordinates else ()
        measured = tuple(column for column in compared if column not in data.levels)
        return Grouping(data.values, self.spec.groups, compared, measured, np.arange(len(data.labels)))

    @cached_property
    def sample(self) -> Sample:
        only_cvxopt = self.spec.solver == "cvxopt" and self.machine.suits_cvxopt
        own = self.preparation if self.has_coordinates and not self.parent else None
        targets, grouping = self._targets_at(self.rows), self.grouping and self.grouping.only(self.rows)
        ratio = self.parent.size_ratio if self.parent else Fraction(1)
        drawn = None if self.data.is_table else True
        return Sample(
            self.inputs, targets, self.kernel, self.scaler, self.task, only_cvxopt, own, grouping, ratio, drawn
        )

    @property
    def signs(self) -> Floats:
        return self.sample.signs

    @cached_property
    def test(self) -> tuple[Floats, Floats]:
        """The test points' inputs and targets."""
        return self.new_inputs(self.data.values[self.test_rows]), self._targets_at(self.test_rows)

    @cached_property
    def all_targets(self) -> Floats:
        return self._targets_at(self.all_rows)

    def train(self, start: Model | None = None) -> Outcome:
        if self.lacks_grades:
            return Outcome(
                Status.NEEDS_TWO_CLASSES, "The names of the classes do not tell their order. Order the grades."
            )
        return train_on(self.sample, self.spec.learner, start, self.test[0] if len(self.test_rows) else None)

    def predicted(self, model: Predictor, decision: Floats) -> Floats:
        """The targets that it gives to these values of f, at its threshold."""
        return model.task.predict(model, decision - self.threshold if self.has(Capability.TWO_SIDES) else decision)

    def test_error(self, model: Predictor | None) -> float | None:
        error = model.error_on(*self.test) if model and len(self.test_rows) else np.nan
        return None if np.isnan(error) else error

    def inputs_of(self, index: int) -> Floats:
        """Of one training or test point, with shape (1, inputs)."""
        return self.new_inputs(self.data.values[self.all_rows[[index]]])

    def same_columns(self, other: "Scene") -> bool:
        """True if a model of the one could be asked about the other's points."""
        mine, theirs = ((one.input_columns, one.target_column, one.has_coordinates) for one in (self, other))
        if mine != theirs or not (self.data.levels or other.data.levels):
            return mine == theirs
        return self.preparation.indicators == other.preparation.indicators

    def same_sample(self, other: "Scene") -> bool:
        """True if both have the very same points, targets and scaling."""
        return self.data is other.data and self._sampling == other._sampling

    @cached_property
    def _sampling(self) -> object:
        return self.needed_columns, self.task, self.has_coordinates, _SAMPLE_SETTINGS(self)

    def same_problem(self, other: "Scene") -> bool:
        return self.same_sample(other) and _MODEL_SETTINGS(self) == _MODEL_SETTINGS(other)

    def has_points_of(self, other: "Scene") -> bool:
        """True if `other.indices` mean the same points here, though they may have moved."""
        if other.parent and other.indices.max(initial=-1) >= len(self.rows):
            return False
        if not other.parent and not self.has_test_points_of(other):
            return False
        shared = other.indices if other.parent else slice(None)
        return np.array_equal(self.numbers[shared], other.numbers) and np.array_equal(self.labels[shared], other.labels)

    def has_test_points_of(self, other: "Scene") -> bool:
        return np.array_equal(self.data.numbers[self.test_rows], other.data.numbers[other.test_rows])

    def sides_name(self, sides: Sides) -> str:
        if self.tags:
            return f"the tag {self.tags[sides[0]]}"
        positive, negative = ("the rest" if label == REST else self.data.classes[label] for label in sides)
        return f"{positive} against {negative}"

    def sub_problem(self, member: Member) -> "Scene":
        """One of a committee's two-class problems, as a scene of its own."""
        positive, negative = member.sides
        styles = GREY if negative == REST else negative, positive
        other, ratio = None if negative == REST else negative, member.model.sample.size_ratio
        parent = ParentProblem(
            member.indices, self.projection.slice, styles, other, bool(self.tags), self.inputs, ratio
        )
        data = _part_of(self.data, tuple(self.rows[member.indices].tolist()))
        return self.but(data=data, positive=positive, multiclass="", tags=0, opened=None, parent=parent, picture=OWN)

    @property
    def projection(self) -> Projection:
        return Projection(self, self.__dict__.setdefault("_projected", {}))


# Every saved field, by the way to it from a scene.
FIELDS = {
    f"{part}{own.name}": own
    for part, kind in (("", Scene), ("spec.", ModelSpec), ("plane.", Plane))
    for own in fields_of(kind)
}
_SAMPLE_SETTINGS, _MODEL_SETTINGS = (
    attrgetter(*(path for path, own in FIELDS.items() if own.changes is changes))
    for changes in (Changes.SAMPLE, Changes.MODEL)
)
_CHOICES = {"axes", "mode", "along", "held"}
_SPEC, _PLANE = ({own.name for own in fields(kind)} for kind in (ModelSpec, Plane))
