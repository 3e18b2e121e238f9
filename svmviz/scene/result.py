"""A scene with its fit, and with what the plot draws of that."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svmviz.analysis.clusters import can_cluster, clusters_of
from svmviz.analysis.explain import slack_ends
from svmviz.analysis.kept_sum import KeptSum
from svmviz.analysis.margin_view import margin_places
from svmviz.analysis.scored import Scored, Source
from svmviz.analysis.surface import Grid, Surface, curve_of, surface_of
from svmviz.analysis.ties import tie_in
from svmviz.learning.arrays import Bools, Floats, Ints
from svmviz.learning.capabilities import Capability
from svmviz.learning.model import REST, Model, Outcome, Status
from svmviz.learning.predictor import Predictor
from svmviz.learning.tasks.scores import Predictions
from svmviz.scene.scene import Scene
from svmviz.scene.view import View

# Each end of a segment on a curved margin costs thirty evaluations of f.
MAX_CURVED_SEGMENTS = 100
HIDDEN = Outcome(Status.HIDDEN, "The answer is hidden.")


def on_slice(scene: Scene, model: Predictor, grid: Grid, margin: float = 0.0, kept: KeptSum | None = None) -> Surface:
    """f on the scene's slice, with its level lines."""
    lattice = scene.projection.slice.lattice(grid)
    if scene.projection.plots_target:
        return curve_of(model, grid, lattice, margin)
    return surface_of(model, grid, lattice, margin, kept)


@dataclass(frozen=True, eq=False)
class Result:
    """It carries its own Scene, so that nothing is ever drawn from two that differ."""

    scene: Scene
    outcome: Outcome
    seconds: float = 0.0
    test_decision: Floats | None = None  # f at the test points, if there are any and there is a model
    part: "Result | None" = None  # the two-class problem that the scene has open
    spread: Floats | None = None  # where the margin view has the training points, and then the test points
    test_wrong: Bools | None = None  # the test points that the problem on show gets wrong
    surface: Surface | None = None
    slack_segments: Floats | None = None  # shape (2, n, 2): points, and where they would meet their margins
    clusters: Ints | None = None  # each training point's
    agreement: float | None = None  # of the picture with the model

    @staticmethod
    def unseen(scene: Scene, outcome: Outcome, seconds: float = 0.0) -> "Result":
        """The numbers alone."""
        tested = outcome.model.decide(scene.test[0]) if outcome.model and len(scene.test_rows) else None
        return Result(scene, outcome, seconds, tested)

    @staticmethod
    def of(scene: Scene, outcome: Outcome, seconds: float = 0.0) -> "Result":
        return Result.unseen(scene, outcome, seconds).seen_in(scene)

    @property
    def model(self) -> Model | None:
        return self.outcome.model

    @cached_property
    def is_tied(self) -> bool:
        """True of a drawing whose α is not unique, so that another optimum may have other support vectors."""
        models = [self.model, *(member.model for member in self.model.members)] if self.model else []
        return any(model.sample.is_drawing and tie_in(model) for model in models)

    @property
    def focus(self) -> "Result":
        return self.part or self

    def without_answer(self) -> "Result":
        """That no hard margin exists is an answer too. That there is nothing to fit is not."""
        if self.outcome.status in (Status.NEEDS_TWO_CLASSES, Status.TOO_LARGE, Status.BAD_KERNEL):
            return self
        return Result(self.scene, HIDDEN, part=self.part and self.part.without_answer())

    def seen_in(self, scene: Scene) -> "Result":
        """This fit, for a scene that poses the same problem."""
        members = self.model.members if self.model else ()
        part = next((Result(scene.sub_problem(one), one.outcome) for one in members if one.sides == scene.opened), None)
        model, spread = part.model if part else self.model, None
        if model and scene.projection.in_margin_view:
            known = self.spread is not None and self.scene.projection.framing == scene.projection.framing
            points = np.concatenate([scene.inputs, scene.test[0]])
            spread = self.spread if known else margin_places(model, points, scene.all_targets)
        seen = Result(scene, self.outcome, self.seconds, self.test_decision, part, spread, clusters=self.clusters)
        return replace(seen, test_wrong=seen._wrong_test_points()) if len(scene.test_rows) else seen

    def _wrong_test_points(self) -> Bools | None:
        inputs, targets = self.scene.test
        if self.part and self.part.model and self.scene.opened:
            involved = np.isin(targets, self.scene.opened) | (self.scene.opened[1] == REST)
            signs = self.part.scene.labelling.targets(targets.astype(np.intp))
            return involved & (self.part.model.predict(inputs) != signs)
        if self.model is None or self.test_decision is None:
            return None
        return self.scene.task.wrong(self.model, targets, self.test_decision - self.threshold)

    @property
    def threshold(self) -> float:
        return self.scene.threshold if self.scene.has(Capability.TWO_SIDES) and not self.scene.parent else 0.0

    @cached_property
    def wrong(self) -> Bools:
        """The training points that are misclassified at the threshold, or the outliers."""
        model = self.model
        assert model
        return (
            model.task.wrong(model, model.targets, model.decision - self.threshold) if self.threshold else model.wrong
        )

    def at_threshold(self, scored: Scored) -> Scored:
        return scored.at(self.threshold) if self.threshold else scored

    @cached_property
    def test_error(self) -> float | None:
        if self.model is None or self.test_decision is None:
            return None
        error = self.scene.task.error(self.model, self.scene.test[1], self.test_decision - self.threshold)
        return None if np.isnan(error) else error

    @cached_property
    def tested(self) -> Scored | None:
        if self.model is None or self.test_decision is None:
            return None
        return Scored(self.model, Source.TEST, self.model.predictions(self.scene.test[1], self.test_decision))

    @cached_property
    def all_predictions(self) -> Predictions | None:
        """For the training points, and then the test points."""
        if self.model is None:
            return None
        tested = [] if self.test_decision is None else [self.test_decision]
        decision = np.concatenate([self.model.decision, *tested])
        predicted = self.scene.predicted(self.model, decision)
        return Predictions(self.scene.all_targets, decision, predicted, self.model.resolution)

    @cached_property
    def places(self) -> Floats:
        """Where the training points are drawn."""
        return self.scene.projection.points if self.spread is None else self.spread[: len(self.scene.rows)]

    @property
    def test_places(self) -> Floats:
        return self.scene.projection.test_points if self.spread is None else self.spread[len(self.scene.rows) :]

    @cached_property
    def disordered(self) -> Ints:
        return self.scene.task.disordered(self.model) if self.model else np.zeros((0, 2), dtype=np.intp)

    @property
    def home_view(self) -> View:
        if self.spread is None or self.focus.model is None:
            return self.scene.projection.home_view
        if self.scene.has(Capability.TARGET):  # fitted against actual, on like scales
            return View.around(np.concatenate([self.spread, self.spread[:, ::-1]]), free=True)
        has_lanes = self.scene.projection.has_lanes
        lines = np.array([0.0 if has_lanes else -1.0, 1.0]) * self.scene.machine.margin
        with_lines = np.concatenate([self.spread, np.column_stack([lines, self.spread[[0, 0], 1]])])
        return View.around(with_lines if has_lanes or self.scene.task.key.boundary else self.spread, free=True)

    def with_surface(self, grid: Grid | None, kept: KeptSum | None = None) -> "Result":
        """The margin view needs none: its lines are where its axes say."""
        model = self.focus.model
        if model is None or grid is None or self.scene.projection.in_margin_view:
            return self
        return replace(self, surface=on_slice(self.scene, model, grid, self.scene.machine.margin, kept))

    def with_agreement(self) -> "Result":
        """How nearly the model says of each training point's place on the plot what it says of the point."""
        scene, model, projection = self.focus.scene, self.focus.model, self.scene.projection
        if model is None or self.agreement is not None:
            return self
        if projection.in_margin_view or not projection.hides_inputs:
            return replace(self, agreement=1.0)
        with np.errstate(all="ignore"):
            shown = model.predict(projection.slice.feet(scene.values))
        return replace(self, agreement=model.task.agreement(model.predicted, shown))

    @property
    def awaits_clusters(self) -> bool:
        wanted = self.scene.has(Capability.CLUSTERS) and self.clusters is None
        return wanted and self.model is not None and can_cluster(self.model.sample)

    def with_clusters(self) -> "Result":
        return replace(self, clusters=clusters_of(self.model)) if self.model and self.awaits_clusters else self

    def with_slack(self) -> "Result":
        model = self.focus.model
        if model is None or self.slack_segments is not None or not can_show_slack(self.scene):
            return self
        worst = np.argsort(-model.slack)[: np.count_nonzero(model.slack > 0)]
        places = self.places[self.focus.scene.indices]
        if self.spread is not None:
            ends = np.column_stack([model.sample.signs[worst], places[worst, 1]])
        else:
            worst, inputs = slack_ends(model, worst if model.w is not None else worst[:MAX_CURVED_SEGMENTS])
            ends = places[worst] + (inputs - model.sample.points[worst]) @ self.scene.projection.slice.input_steps.T
        return replace(self, slack_segments=np.array([places[worst], ends]))


def fitted(scene: Scene) -> Result:
    return Result.of(scene, scene.train())


def is_real_table(scene: Scene) -> bool:
    """True of the user's own rows, if they have right answers and are more than an exercise."""
    data = scene.data
    return data.changes is not None and not data.is_exercise and scene.has(Capability.CROSS_VALIDATION)


def gets_table_window(scene: Scene) -> bool:
    """True of the user's own rows, if they have columns to ask about and are more than an exercise."""
    return scene.data.changes is not None and not scene.data.is_exercise and scene.has_coordinates


def judged_by_folds(scene: Scene) -> bool:
    """True if its cross-validated score comes first."""
    return is_real_table(scene) and not len(scene.test_rows)


def shows_margins(scene: Scene) -> bool:
    """True if the plot is of one two-class problem, whose machine has margins."""
    one_problem = scene.has(Capability.TWO_SIDES) or (scene.has(Capability.MEMBERS) and scene.opened is not None)
    return one_problem and scene.machine.has(Capability.MARGIN)


def can_show_slack(scene: Scene) -> bool:
    """On a slice, the way from a point to its margin leaves the plane."""
    return shows_margins(scene) and (scene.projection.in_margin_view or not scene.projection.hides_inputs)


def home_view(scene: Scene, results: Sequence[Result]) -> View:
    """In the margin view, it holds the points of each fit whose axes mean what the scene's do."""
    views = [
        result.home_view
        for result in results
        if scene.projection.in_margin_view and result.scene.projection.framing == scene.projection.framing
    ]
    return View.of_all(views) if views else scene.projection.home_view
