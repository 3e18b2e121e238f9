"""How the perceptron depends on the order of its visits, and the bound that holds for every order."""

import math

import numpy as np

from svmviz.analysis.rivals import Rival
from svmviz.analysis.words import number
from svmviz.learning.model import Sample, Status
from svmviz.learning.perceptron import Perceptron, model_after
from svmviz.learning.progress import as_substep, checkpoint
from svmviz.learning.svm import SVM

ORDERS = 20
MAX_POINTS = 2000


def spread(values: list[float], digits: int = 3) -> str:
    """Such as "4 to 9"."""
    return " to ".join(dict.fromkeys(number(value, digits) for value in (min(values), max(values)))) if values else "–"


def _has_feature_space(sample: Sample) -> bool:
    kernel, points = sample.kernel, sample.scaled
    if kernel.always_mercer:
        return True
    eigenvalues = np.linalg.eigvalsh(kernel(points, points))
    return bool(eigenvalues[0] >= -1e-10 * eigenvalues[-1])


def mistake_bound(sample: Sample) -> float | str:
    """(R₀² + 1)(‖w‖² + b²) of the hard-margin SVM, or the reason why there is no such bound."""
    if not _has_feature_space(sample):
        return "the kernel fails Mercer's condition"
    with np.errstate(all="ignore"):
        outcome = SVM(C=math.inf).train(sample, None)
    if outcome.status == Status.NOT_SEPARABLE:
        return "the classes are not separable"
    if outcome.status != Status.OPTIMAL or outcome.model is None:
        return "no hard margin could be certified"
    reach = float(sample.kernel.diagonal(sample.scaled).max())
    return (reach + 1) * (outcome.model.norm**2 + outcome.model.function.bias**2)


def fan(sample: Sample) -> Rival:
    """The perceptrons of shuffles 1 to ORDERS."""
    if len(sample.signs) > MAX_POINTS:
        return Rival((), f"The {ORDERS} orders need at most {MAX_POINTS:,} points.")
    models, stopped = [], 0
    for done in range(ORDERS):
        checkpoint(done / ORDERS)
        with as_substep():
            updates, passes, converged = Perceptron(done + 1).run(sample)
            models.append(model_after(sample, updates, passes))
        stopped += not converged
    with as_substep():
        bound = mistake_bound(sample)
    made = spread([float(model.alpha.sum()) for model in models], 7) + (f" ({stopped} cut short)" if stopped else "")
    limit = f"no bound, as {bound}" if isinstance(bound, str) else f"the bound is {number(bound, 5)}"
    return Rival(tuple(models), f"Mistakes: {made}; {limit}.")
