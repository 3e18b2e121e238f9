"""Exact leave-one-out for the SVM, with a warm refit only where the answer is in doubt."""

import numpy as np

from svmviz.learning.arrays import Bools
from svmviz.learning.model import Model, Role, Sample
from svmviz.learning.progress import as_substep, checkpoint
from svmviz.learning.svm import SVM


def rests_on_a_tie(model: Model) -> bool:
    """With w = 0 and no free vector, a point with α = 0 can be all that keeps f from being 0 everywhere."""
    return model.flat and Role.FREE not in model.roles and Role.NONE in model.roles


def leave_one_out(model: Model, machine: SVM) -> Bools | None:
    """Which points a fit to all the others gets wrong, with the scaling held. None if a refit is not certified."""
    sample = model.sample
    # Leaving a point out never lowers its loss, so a mistake stays one.
    wrong = model.wrong.copy()
    doubtful = np.flatnonzero(~wrong & ((model.roles != Role.NONE) | rests_on_a_tie(model)))
    for done, index in enumerate(doubtful):
        checkpoint(done / len(doubtful))
        signs = np.delete(sample.signs, index)
        if sample.signs[index] not in signs:  # the others are of one class, and predict it
            wrong[index] = True
            continue
        others = Sample(np.delete(sample.points, index, axis=0), signs, sample.kernel, sample.scaler)
        with as_substep(), np.errstate(all="ignore"):
            refit = machine.train(others, model).model
        if refit is None or not refit.certified:
            return None
        wrong[index] = (refit.decide(sample.points[index, None])[0] >= 0) != (sample.signs[index] > 0)
    return wrong
