"""SMO on a batch, in single precision. It is a start that leaves few variables for Newton steps to move."""

import numpy as np

from svmviz.learning.arrays import Floats
from svmviz.learning.progress import checkpoint
from svmviz.learning.solver.batch.problem import Batch
from svmviz.learning.solver.gram.matrix import KernelMatrix
from svmviz.learning.solver.start.smo import BARRED, LEAST_RIDGE


def stepped(batch: Batch, coefficients: Floats, sums: Floats, steps: int) -> tuple[Floats, Floats]:
    """The coefficients after so many steps in each group, and roughly their sums."""
    matrix, lower, upper = batch.matrix, batch.lower, batch.upper
    assert isinstance(matrix, KernelMatrix)
    checkpoint()
    values, downhill = coefficients.copy(), (batch.target - sums).astype(np.float32)
    entries, offsets, columns = matrix.values.ravel(), matrix.width * batch.slots, matrix.columns(batch.slots)
    # With these, half the curvature along a pair is halves[i] + halves[j] − K[i, j], and is never 0.
    least_curvature = (LEAST_RIDGE if batch.ridge else 2e-6) * batch.largest[:, None]
    halves = ((matrix.diagonal(batch.slots) + np.maximum(batch.ridge, least_curvature)) / 2).astype(np.float32)
    starts, barred, zero = np.arange(len(values)) * values.shape[1], np.float32(BARRED), np.zeros_like(downhill)
    for group in batch.groups.swapaxes(0, 1):
        cannot_rise, cannot_fall = barred * ((values >= upper) | ~group), barred * ((values <= lower) | ~group)
        for _ in range(steps):
            heights = downhill - cannot_rise
            rising = starts + heights.argmax(axis=1)
            row = entries.take(columns + offsets.take(rising)[:, None]).astype(np.float32)
            gains = heights.take(rising)[:, None] - downhill
            gains -= cannot_fall
            lengths = halves - row
            lengths += halves.take(rising)[:, None]
            np.divide(np.maximum(gains, zero, out=gains), np.abs(lengths, out=lengths), out=lengths)
            gains *= lengths
            falling = starts + gains.argmax(axis=1)
            high, low, top, bottom = values.take(rising), values.take(falling), upper.take(rising), lower.take(falling)
            above, below = top - high, low - bottom
            step = np.fmin(np.minimum(above, below), lengths.take(falling) / 2)
            moves, at_top, at_bottom = step > 0, step == above, step == below
            values.put(falling, np.where(at_bottom, bottom, low - step))
            values.put(rising, np.where(at_top, top, high + step))
            cannot_fall.put(rising[moves], 0)
            cannot_rise.put(falling[moves], 0)
            cannot_rise.put(rising[at_top], barred)
            cannot_fall.put(falling[at_bottom], barred)
            row -= entries.take(columns + offsets.take(falling)[:, None]).astype(np.float32)
            row *= step.astype(np.float32)[:, None]
            downhill -= row
            if batch.ridge:
                downhill.put(rising, downhill.take(rising) - batch.ridge * step)
                downhill.put(falling, downhill.take(falling) + batch.ridge * step)
    return values, batch.target - downhill
