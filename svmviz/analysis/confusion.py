"""Who is taken for whom."""

import numpy as np

from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.model import Predictor


def confusion_of(model: Predictor) -> tuple[Floats, Ints]:
    """The training points' classes, and a count with a row for each true one and a column for each predicted one."""
    classes, true = np.unique(model.sample.targets, return_inverse=True)
    cells = true * len(classes) + np.searchsorted(classes, model.predicted)
    return classes, np.bincount(cells, minlength=len(classes) ** 2).reshape(len(classes), -1)
