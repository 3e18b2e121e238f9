"""A column's importance: the fall in score when it is shuffled among rows that the model was not trained on."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from svmviz.analysis.cross_validation import fit_without, held_out_by_fold
from svmviz.analysis.scored import Source, leading_score
from svmviz.learning.arrays import Bools, Floats, Ints
from svmviz.learning.capabilities import Capability
from svmviz.learning.kernels.mercer import evenly_spaced
from svmviz.learning.model import Machine, Model
from svmviz.learning.parallel import in_parallel
from svmviz.learning.progress import checkpoint
from svmviz.learning.sample import Sample
from svmviz.learning.tasks.scores import LOWER_IS_BETTER, Predictions

MOST_ROWS = 2000
SHUFFLES, SHUFFLES_IF_WIDE, WIDE = 5, 2, 500
# With no right answers, the score is the share of rows whose answer stays.
UNCHANGED = "agreement"


@dataclass(frozen=True, eq=False)
class Importance:
    score: str
    source: Source
    rows: int
    unshuffled: float
    falls: Floats  # a row for each of the model's columns, and an entry for each shuffle

    @property
    def means(self) -> Floats:
        return np.asarray(self.falls.mean(axis=1))

    @property
    def spreads(self) -> Floats:
        return np.asarray(self.falls.std(axis=1))


def importance_of(model: Model, test: tuple[Floats, Floats], threshold: float = 0.0) -> Importance | None:
    """On the `test` points if there are any, and otherwise on the folds. None if a fold has no fit."""
    sample = model.sample
    if not model.has(Capability.CROSS_VALIDATION):
        rows = evenly_spaced(len(sample.targets), MOST_ROWS)
        said = _shuffled(model, sample.points[rows], threshold)
        return _scored(model, UNCHANGED, Source.TRAINING, said[0], said)
    score = "r2" if model.has(Capability.TARGET) else leading_score(sample)
    if len(test[1]):
        rows = evenly_spaced(len(test[1]), MOST_ROWS)
        return _scored(model, score, Source.TEST, test[1][rows], _shuffled(model, test[0][rows], threshold))
    masks = held_out_by_fold(sample)
    # One fold of a long table has rows enough.
    masks = masks[: 1 + int(np.count_nonzero(np.cumsum([mask.sum() for mask in masks]) < MOST_ROWS))]
    found = dict(in_parallel(_in_fold, [(sample, model.machine, mask, threshold) for mask in masks]))
    parts = [part for _, part in sorted(found.items()) if part]
    if len(parts) < len(masks):
        return None
    targets, said = (np.concatenate(each, axis=-1) for each in zip(*parts, strict=True))
    return _scored(model, score, Source.FOLDS, targets, said)


def _in_fold(
    sample: Sample, machine: Machine, held_out: Bools, threshold: float
) -> Iterator[tuple[Floats, Floats] | None]:
    model, points = fit_without(sample, machine, held_out)
    rows = evenly_spaced(len(points), MOST_ROWS)
    yield (sample.targets[held_out][rows], _shuffled(model, points[rows], threshold)) if model else None


def _sources(model: Model) -> Ints:
    preparation = model.sample.preparation
    return preparation.sources if preparation else np.arange(model.sample.points.shape[1])


def _shuffled(model: Model, points: Floats, threshold: float) -> Floats:
    """The predictions for the points as they are, and then for each shuffle of each column in turn."""
    sources, random, decision = _sources(model), np.random.default_rng(0), model.decide(points)
    count, columns = len(points), int(sources[-1]) + 1
    shuffles = SHUFFLES if columns < WIDE else SHUFFLES_IF_WIDE
    said = [model.task.predict(model, decision - threshold)]
    tiled = np.tile(points, (shuffles, 1)) if model.w is None else points[:0]
    for column in range(columns):
        checkpoint()
        own = np.flatnonzero(sources == column)  # a text column's indicators move together
        cells = points[:, own]
        moved = cells[np.concatenate([random.permutation(count) for _ in range(shuffles)])]
        before = np.tile(cells, (shuffles, 1))
        if np.array_equal(moved, before):
            said.append(np.tile(said[0], shuffles))
            continue
        if model.w is not None:
            changed = np.tile(decision, shuffles) + (moved - before) @ model.w[own]
        else:
            tiled[:, own] = moved
            changed = model.decide(tiled)
            tiled[:, own] = before
        said.append(model.task.predict(model, changed - threshold))
    return np.concatenate(said).reshape(-1, count)


def _scored(model: Model, score: str, source: Source, targets: Floats, said: Floats) -> Importance | None:
    def value(predicted: Floats) -> float | None:
        checkpoint()
        if score == UNCHANGED:
            return model.task.agreement(targets, predicted)
        return model.task.scores(Predictions(targets, predicted, predicted))[score]

    if (unshuffled := value(said[0])) is None:
        return None
    values = np.array([unshuffled if np.array_equal(each, said[0]) else value(each) for each in said[1:]], dtype=float)
    falls = values - unshuffled if score in LOWER_IS_BETTER else unshuffled - values
    return Importance(score, source, len(targets), unshuffled, falls.reshape(int(_sources(model)[-1]) + 1, -1))
