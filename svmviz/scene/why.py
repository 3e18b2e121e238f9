"""Why a row gets its answer: each column's part in its f, f along a column, and the rows that are nearest to it."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from svmviz.analysis.importance import Importance, importance_of
from svmviz.analysis.shapley import shapley_parts
from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.capabilities import Capability
from svmviz.learning.kernels.mercer import evenly_spaced
from svmviz.learning.machines.vote import Vote
from svmviz.learning.model import REST, Model
from svmviz.learning.tasks.tags import carried
from svmviz.scene.dataset import Columns
from svmviz.scene.scene import Scene

NEAREST = 4
STOPS, MOST_CURVES = 41, 20
SMALLEST_IMAGE = 5  # pixels on a side


def importance_in(scene: Scene, model: Model) -> Importance | None:
    return importance_of(model, scene.test, scene.threshold if scene.has(Capability.TWO_SIDES) else 0.0)


def typical_row(scene: Scene) -> Floats:
    """The training rows' medians, and their commonest text."""
    return scene.data.middle(scene.rows, scene.input_columns)


@dataclass(frozen=True, eq=False)
class Contest:
    """The one function that decides a row's answer. With many classes, it sets that against its nearest rival."""

    function: Callable[[Floats], Floats]  # of scaled points
    sides: tuple[str, str] | None  # what f below and above 0 speak for
    styles: tuple[int, int] = (0, 1)  # their colours

    @staticmethod
    def of(scene: Scene, model: Model, inputs: Floats, truth: float | None) -> "Contest":
        """The rival is the true class if the answer is wrong, and otherwise the runner-up."""
        if scene.has(Capability.ONE_FUNCTION):
            outlier = ("outlier", "inside") if not scene.has(Capability.CROSS_VALIDATION) else None
            return Contest(model.function, scene.labelling.side_names if scene.has(Capability.TWO_SIDES) else outlier)
        scores = model.decide(inputs)[0]
        predicted = model.task.predict(model, scores[None])[0]
        if scene.tags:
            return _for_a_tag(scene, model, scores, predicted, predicted if truth is None else truth)
        classes = np.unique(model.targets)
        first = int(np.searchsorted(classes, predicted))
        others = np.where(classes == predicted, -np.inf, scores)
        second = int((classes == truth).argmax() if truth in classes and truth != predicted else others.argmax())
        winner, rival = int(classes[first]), int(classes[second])
        if isinstance(vote := model.function, Vote):
            problems = vote.tally.classes[vote.tally.positions]
            if len(found := np.flatnonzero(np.isin(problems, (winner, rival, REST)).all(axis=1))) == 1:
                member = model.members[int(found[0])]
                positive, negative = member.sides
                names = scene.data.classes[negative], scene.data.classes[positive]
                return Contest(member.model.function, names, (negative, positive))
        names = scene.data.classes[rival], scene.data.classes[winner]
        return Contest(lambda points: np.diff(model.function(points)[:, [second, first]])[:, 0], names, (rival, winner))


def _for_a_tag(scene: Scene, model: Model, scores: Floats, predicted: float, truth: float) -> Contest:
    """The tag that is most in doubt, of the wrong ones if there are any."""
    given, true = carried(np.array([predicted, truth]), len(scene.tags))
    tag = int(np.lexsort((np.abs(scores), given == true))[0])
    return Contest(lambda points: model.function(points)[:, tag], (f"not {scene.tags[tag]}", scene.tags[tag]))


@dataclass(frozen=True, eq=False)
class RowParts:
    index: int  # in the scene's `all_rows`
    predicted: float
    contest: Contest
    base: float  # f at the typical row
    parts: Floats  # one for each input column
    value: float  # f at the row
    nearest: Ints  # training points: the nearest of each of the nearest classes
    distances: Floats

    @staticmethod
    def of(scene: Scene, model: Model, index: int) -> "RowParts":
        inputs, truth = scene.inputs_of(index), float(scene.all_targets[index])
        contest = Contest.of(scene, model, inputs, truth)
        ends = scene.scaler(np.vstack([inputs, scene.new_inputs(typical_row(scene)[None])]))
        value, base = contest.function(ends).tolist()
        parts = shapley_parts(contest.function, ends[0], ends[1], scene.preparation.sources)
        predicted = float(scene.predicted(model, model.decide(inputs))[0])
        distances = np.linalg.norm(model.sample.scaled - ends[0], axis=1)
        order = np.argsort(distances, kind="stable")
        order = order[order != index]
        if scene.has(Capability.CLASSES):
            order = order[np.sort(np.unique(model.targets[order], return_index=True)[1])]
            order = order[np.argsort(~np.isin(model.targets[order], (truth, predicted)), kind="stable")]
        nearest = order[:NEAREST][np.argsort(distances[order[:NEAREST]], kind="stable")]
        return RowParts(index, predicted, contest, base, parts, value, nearest, distances[nearest])


@dataclass(frozen=True, eq=False)
class AlongColumn:
    """f as one column changes and the rest of a row stays."""

    column: int
    contest: Contest
    stops: Floats  # the column's values
    own: Floats  # f there for the chosen row, or for the typical one
    others: Floats  # the same for some training rows
    at: float  # that row's own value

    @staticmethod
    def of(scene: Scene, model: Model, column: int, index: int | None) -> "AlongColumn":
        row = typical_row(scene) if index is None else scene.data.values[scene.all_rows[index]]
        truth = None if index is None else float(scene.all_targets[index])
        contest = Contest.of(scene, model, scene.new_inputs(row[None]), truth)
        cells = np.append(scene.values[:, column], row[column])
        stops, counts = np.unique(cells[~np.isnan(cells)], return_counts=True)
        if column in scene.data.levels:
            stops = np.sort(stops[np.argsort(-counts, kind="stable")[:STOPS]])
        elif len(stops):
            stops = np.linspace(stops[0], stops[-1], STOPS)
        rows = np.vstack([row, scene.values[evenly_spaced(len(scene.rows), MOST_CURVES)]])
        changed = rows.repeat(len(stops), axis=0)
        changed[:, column] = np.tile(stops, len(rows))
        values = contest.function(scene.scaler(scene.new_inputs(changed))).reshape(len(rows), len(stops))
        return AlongColumn(column, contest, stops, values[0], values[1:], float(row[column]))


def pixel_columns(scene: Scene) -> Columns:
    """The columns of a square image, row by row, if that is what they are. Pixels go with those beside and below."""
    columns = tuple(at for at in scene.data.numeric if at != scene.target_column and at not in scene.data.passed_over)
    side = math.isqrt(len(columns))
    if side < SMALLEST_IMAGE or side**2 != len(columns) or not len(scene.rows):
        return ()
    cells = np.nan_to_num(scene.values[evenly_spaced(len(scene.rows), 300)][:, columns])
    cells = cells - cells.mean(axis=0)
    beside, below, far = (np.mean(cells[:, lag:] * cells[:, :-lag]) for lag in (1, side, side // 2))
    return columns if min(beside, below) - far > 0.1 * np.mean(cells**2) else ()
