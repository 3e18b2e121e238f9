"""Probabilities of the classes: Platt's sigmoid on cross-validated f, with pairs coupled as by Wu, Lin and Weng."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from svmviz.analysis.cross_validation import cross_validated, fit_without, held_out_by_fold
from svmviz.learning.arrays import Bools, Floats, Ints
from svmviz.learning.capabilities import Capability
from svmviz.learning.kernels.mercer import evenly_spaced
from svmviz.learning.machines.vote import Vote
from svmviz.learning.model import REST, Machine, Model, Sides
from svmviz.learning.parallel import in_parallel
from svmviz.learning.progress import checkpoint
from svmviz.learning.sample import Sample
from svmviz.learning.tasks.scores import Predictions

LEAST = 1e-7  # of a pair's probability, as in LIBSVM
MAX_ENTRIES = 1_000_000
MOST_CHECKED = 2000  # held-out rows of three or more classes that are kept, to check the probabilities on
BINS = 10

Sigmoids = dict[Sides, tuple[float, float]]  # each two-class problem's slope and intercept, in the log-odds of +1


def _logistic(odds: Floats) -> Floats:
    return np.asarray(np.exp(-np.logaddexp(0, -odds)))


def platt(decision: Floats, is_positive: Bools) -> tuple[float, float]:
    """By Newton's method. The targets are a little short of 0 and 1, so that separable classes have an answer.

    Where held-out f speaks against the classes, as by chance on a few rows, it is taken to say nothing."""
    positives, negatives = int(is_positive.sum()), int((~is_positive).sum())
    targets = np.where(is_positive, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    unit = float(np.abs(decision).max(initial=0)) or 1.0
    design = np.column_stack([decision / unit, np.ones(len(decision))])
    line = np.array([0.0, np.log((positives + 1) / (negatives + 1))])
    if not (targets - targets.mean()) @ decision > 0:
        return 0.0, float(line[1])

    def loss(line: Floats) -> float:
        return float(np.logaddexp(0, design @ line).sum() - targets @ design @ line)

    for _ in range(100):
        said = _logistic(design @ line)
        gradient = (said - targets) @ design
        step = np.linalg.solve(design.T * (said * (1 - said)) @ design + 1e-12 * np.eye(2), gradient)
        if not step @ gradient > 1e-12:
            break
        before = loss(line)
        while loss(line - step) > before:
            step /= 2
        line = line - step
    return float(line[0] / unit), float(line[1])


def _problems(model: Model) -> list[Sides]:
    """The structured SVM's score for a class stands for that class against the rest."""
    if isinstance(model.function, Vote):
        tally = model.function.tally
        return [(positive, negative) for positive, negative in tally.classes[tally.positions].tolist()]
    return [(int(label), REST) for label in np.unique(model.targets)]


def _values(model: Model, points: Floats) -> Floats:
    """A row for each of `_problems`."""
    if isinstance(model.function, Vote):
        return model.function.of_members(model.sample.scaler(points))
    scores = model.decide(points)
    runner_up, best = np.sort(scores, axis=1)[:, -2:].T
    return np.asarray(scores.T - np.where(best == scores.T, runner_up, best))


def _in_pieces(count: int, width: int) -> list[np.ndarray]:
    return np.array_split(np.arange(count), max(min(count * width // MAX_ENTRIES + 1, count), 1))


@dataclass(frozen=True, eq=False)
class _HeldOut:
    """What a fold's model says of its held-out rows."""

    problems: list[Sides]
    concerned: list[tuple[Floats, Bools]]  # for each problem, f at the rows of its classes, and which are +1
    values: Floats  # every problem's f at some of the rows
    targets: Floats  # of those


def _in_fold(sample: Sample, machine: Machine, held_out: Bools) -> Iterator[_HeldOut | None]:
    model, points = fit_without(sample, machine, held_out)
    if model is None:
        yield None
        return
    problems, targets, pieces = _problems(model), sample.targets[held_out], []
    for rows in _in_pieces(len(points), len(sample.targets)):
        checkpoint()
        own = targets[rows]
        masks = ((own == positive) | (own == negative) | (negative == REST) for positive, negative in problems)
        values = _values(model, points[rows])
        pieces.append([(each[mask], own[mask]) for each, mask in zip(values, masks, strict=True)])
    joined = (np.concatenate(each, axis=1) for each in zip(*pieces, strict=True))
    concerned = [(values, own == positive) for (values, own), (positive, _) in zip(joined, problems, strict=True)]
    some = evenly_spaced(len(points), MOST_CHECKED // 5)
    yield _HeldOut(problems, concerned, _values(model, points[some]), targets[some])


@dataclass(frozen=True, eq=False)
class Calibration:
    model: Model
    classes: Floats  # the targets that the probabilities' columns are of
    sigmoids: Sigmoids
    folds: list[_HeldOut]

    @staticmethod
    def of(model: Model, validated: Predictions | None = None) -> "Calibration | None":
        """None if a fold has no fit. `validated` are the model's cross-validated predictions, if they are known."""
        sample, classes = model.sample, np.unique(model.targets)
        is_own = model.machine.base.has(Capability.LOG_ODDS)
        if model.has(Capability.TWO_SIDES):
            if not (said := validated or cross_validated(sample, model.machine, model)):
                return None
            sigmoid = (1.0, 0.0) if is_own else platt(said.decision, said.targets > 0)
            return Calibration(model, classes, {(1, -1): sigmoid}, [_HeldOut([], [], said.decision, said.targets)])
        tasks = [(sample, model.machine, mask) for mask in held_out_by_fold(sample)]
        folds = [fold for _, fold in sorted(in_parallel(_in_fold, tasks), key=lambda each: each[0]) if fold]
        if len(folds) < len(tasks):
            return None
        found = defaultdict(list)
        for fold in folds:
            for sides, pair in zip(fold.problems, fold.concerned, strict=True):
                found[sides].append(pair)
        sigmoids: Sigmoids = {}
        for sides, pairs in found.items():
            checkpoint()
            sigmoids[sides] = (1.0, 0.0) if is_own else platt(*map(np.concatenate, zip(*pairs, strict=True)))
        return Calibration(model, classes, sigmoids, folds)

    def probabilities(self, points: Floats) -> Floats:
        """A row for each point, which is in the data's units, and a column for each of `classes`."""
        model = self.model
        if model.has(Capability.TWO_SIDES):
            return self._from_values([], model.decide(points))
        problems, found = _problems(model), [np.zeros((0, len(self.classes)))]
        for rows in _in_pieces(len(points), len(self.classes) ** 2 + len(model.targets)) if len(points) else ():
            checkpoint()
            found.append(self._from_values(problems, _values(model, points[rows])))
        return np.concatenate(found)

    def held_out(self) -> tuple[Floats, Floats]:
        """The probabilities from cross-validated f, and those rows' targets."""
        said = [self._from_values(fold.problems, fold.values) for fold in self.folds]
        return np.concatenate(said), np.concatenate([fold.targets for fold in self.folds])

    def _from_values(self, problems: list[Sides], values: Floats) -> Floats:
        if not problems:
            slope, intercept = self.sigmoids[1, -1]
            return _logistic(np.outer(slope * values + intercept, (-1, 1)))
        slopes, intercepts = np.array([self.sigmoids.get(sides, (1.0, 0.0)) for sides in problems]).T
        wins = _logistic(values.T * slopes + intercepts).clip(LEAST, 1 - LEAST)
        positive, negative = np.searchsorted(self.classes, problems).T
        found = np.zeros((len(wins), len(self.classes)))
        if problems[0][1] == REST:
            found[:, positive] = wins / wins.sum(axis=1, keepdims=True)
        else:
            present, positions = np.unique([positive, negative], return_inverse=True)  # a fold may lack a class
            found[:, present] = coupled(wins, *positions.reshape(2, -1))
        return found


def coupled(wins: Floats, positive: np.ndarray, negative: np.ndarray) -> Floats:
    """The p that minimises Σ (rⱼᵢpᵢ − rᵢⱼpⱼ)², where rᵢⱼ is the probability of i given i or j."""
    count = max(positive.max(), negative.max()) + 1
    pairwise = np.zeros((len(wins), count, count))
    pairwise[:, positive, negative], pairwise[:, negative, positive] = wins, 1 - wins
    # The added 1 changes nothing while Σp = 1, and makes the matrix definite.
    matrix = 1 - pairwise * pairwise.mT
    matrix[:, range(count), range(count)] += (pairwise**2).sum(axis=1)
    found = np.linalg.solve(matrix, np.ones((len(wins), count, 1)))[..., 0].clip(0)
    return np.asarray(found / found.sum(axis=1, keepdims=True))


@dataclass(frozen=True, eq=False)
class Reliability:
    """Rows in bins by the probability of +1, or with more classes of the likeliest class."""

    stated: Floats  # each bin's mean probability
    observed: Floats  # the share of its rows of which that came true
    counts: Ints

    @staticmethod
    def of(probabilities: Floats, targets: Floats, classes: Floats) -> "Reliability":
        column = np.ones(len(targets), dtype=np.intp) if len(classes) == 2 else probabilities.argmax(axis=1)
        stated = probabilities[np.arange(len(targets)), column]
        bins = np.minimum(stated * BINS, BINS - 1).astype(np.intp)
        counts, total, true = (np.bincount(bins, each) for each in (None, stated, classes[column] == targets))
        used = counts > 0
        return Reliability(total[used] / counts[used], true[used] / counts[used], counts[used])
