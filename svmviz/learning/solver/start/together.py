"""SMO on many small problems at once. They share one K, and step together as the rows of one array."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.kernels.tiles import matrix_of
from svmviz.learning.progress import checkpoint
from svmviz.learning.solver.gram.gram import FeatureGram, Gram
from svmviz.learning.solver.start.smo import BARRED

# K is held in single precision for up to this many points, in 144 MB.
MAX_SHARED = 6000
FEWEST_PROBLEMS = 6
# SMO crawls where K's rank is low: with this many points to a feature, and more than a few.
POINTS_PER_FEATURE, FEW_POINTS = 10, 60
STEPS_PER_VARIABLE, BATCH = 3, 24
# Violations of the KKT conditions, in units of f.
FINE, USELESS = 2e-3, 0.5


def near_optima(gram: Gram, members: Sequence[Ints], limits: Sequence[Floats]) -> list[Floats | None]:
    """For each SVM's dual, on its `members` of the points and with each c between 0 and its limit.

    None for those that this does not suit, or that have not come near."""
    width, points = max(map(len, members), default=0), gram.points
    is_narrow = isinstance(gram, FeatureGram) and POINTS_PER_FEATURE * gram.features.shape[1] < width > FEW_POINTS
    if len(members) < FEWEST_PROBLEMS or len(points) > MAX_SHARED or is_narrow:
        return [None] * len(members)
    # The sum of c is 0, so the points may be centred, which keeps the digits of a linear K.
    matrix = matrix_of(gram.kernel, points - points.mean(axis=0) if gram.kernel.is_linear else points, np.float32)
    columns, caps = np.zeros((len(members), width), dtype=np.intp), np.zeros((len(members), width))
    for row, (own, limit) in enumerate(zip(members, limits, strict=True)):
        columns[row, : len(own)], caps[row, : len(own)] = own, limit
    coefficients, violations = _searched(matrix, columns, caps)
    pairs = zip(coefficients, violations.tolist(), members, strict=True)
    return [own[: len(some)] if violation < USELESS else None for own, violation, some in pairs]


def _searched(matrix: Any, columns: Ints, caps: Floats) -> tuple[Floats, Floats]:
    """A row is padded with variables whose cap is 0. It leaves the array once its violation is small."""
    found, downhill = np.zeros(caps.shape), np.sign(caps).astype(np.float32)
    violations, going = np.full(len(caps), np.inf), np.arange(len(caps))
    for _ in range(0, STEPS_PER_VARIABLE * caps.shape[1] + 2 * BATCH, BATCH):
        checkpoint()
        values = found[going]
        violations[going] = _step_together(matrix, columns[going], caps[going], values, downhill)
        found[going], stays = values, violations[going] > FINE
        going, downhill = going[stays], downhill[stays]
        if not len(going):
            break
    return np.clip(found, np.minimum(caps, 0), np.maximum(caps, 0)), violations


def _step_together(matrix: Any, columns: Ints, caps: Floats, values: Floats, downhill: Any) -> Floats:
    """Moves `values`, and with them minus the gradient, by a batch of steps. Returns each row's worst violation."""
    lower, upper = np.minimum(caps, 0), np.maximum(caps, 0)
    diagonal, entries = matrix.diagonal()[columns], matrix.ravel()
    cannot_rise, cannot_fall = np.float32(BARRED) * (values >= upper), np.float32(BARRED) * (values <= lower)
    least_curvature, starts = 16 * np.finfo(np.float32).eps * diagonal.max(), np.arange(len(caps)) * caps.shape[1]
    for _ in range(BATCH):
        rising = starts + (downhill - cannot_rise).argmax(axis=1)
        row = entries.take(columns + len(matrix) * columns.take(rising)[:, None])
        gains = np.maximum(downhill.take(rising)[:, None] - downhill - cannot_fall, 0)
        steps = gains / np.maximum(diagonal + diagonal.take(rising)[:, None] - 2 * row, least_curvature)
        falling = starts + (gains * steps).argmax(axis=1)
        above, below = upper.take(rising) - values.take(rising), values.take(falling) - lower.take(falling)
        step = np.minimum(np.minimum(above, below), steps.take(falling))
        values.put(rising, np.where(step == above, upper.take(rising), values.take(rising) + step))
        values.put(falling, np.where(step == below, lower.take(falling), values.take(falling) - step))
        moved = np.concatenate([rising, falling])
        cannot_rise.put(moved, BARRED * (values.take(moved) >= upper.take(moved)))
        cannot_fall.put(moved, BARRED * (values.take(moved) <= lower.take(moved)))
        row -= entries.take(columns + len(matrix) * columns.take(falling)[:, None])
        downhill -= step.astype(np.float32)[:, None] * row
    return np.asarray((downhill - cannot_rise).max(axis=1) - (downhill + cannot_fall).min(axis=1))
