"""How the perceptron depends on the order of its visits, and the bound that holds for every order."""

import math
from dataclasses import dataclass

import numpy as np

from svmviz.analysis.obstacles import Obstacle
from svmviz.analysis.rivals import Rival
from svmviz.learning.kernels.mercer import meets_mercer
from svmviz.learning.machines.perceptron import Perceptron, model_after
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Status
from svmviz.learning.progress import as_substep, checkpoint
from svmviz.learning.sample import Sample

ORDERS = 20
MAX_POINTS = 2000


@dataclass(frozen=True, eq=False)
class Fan(Rival):
    """Past MAX_POINTS it has no models."""

    mistakes: tuple[float, ...] = ()
    stopped: int = 0  # how many met the cap on passes
    bound: float | Obstacle = math.inf


def mistake_bound(sample: Sample) -> float | Obstacle:
    """(R₀² + 1)(‖w‖² + b²) of the hard-margin SVM, or the reason why there is no such bound."""
    if not sample.kernel.always_mercer and not meets_mercer(sample.kernel(sample.scaled, sample.scaled)):
        return Obstacle.NOT_MERCER
    with np.errstate(all="ignore"):
        outcome = SVM(C=math.inf).train(sample, None)
    if outcome.status == Status.NOT_SEPARABLE:
        return Obstacle.NOT_SEPARABLE
    if outcome.status != Status.OPTIMAL or outcome.model is None:
        return Obstacle.NO_CERTIFIED_HARD_MARGIN
    reach = float(sample.kernel.diagonal(sample.scaled).max())
    return (reach + 1) * (outcome.model.norm**2 + outcome.model.function.bias**2)


def fan(sample: Sample) -> Fan:
    """The perceptrons of shuffles 1 to ORDERS."""
    if len(sample.signs) > MAX_POINTS:
        return Fan(())
    models, stopped = [], 0
    for done in range(ORDERS):
        checkpoint(done / ORDERS)
        with as_substep():
            machine = Perceptron(done + 1)
            trace = machine.run(sample)
            models.append(model_after(machine, sample, trace))
        stopped += not trace.converged
    with as_substep():
        bound = mistake_bound(sample)
    return Fan(
        tuple(models), mistakes=tuple(float(model.alpha.sum()) for model in models), stopped=stopped, bound=bound
    )
