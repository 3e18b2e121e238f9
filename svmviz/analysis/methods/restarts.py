"""Where SMO ends from other starts. Only a dual that is not concave can tell them apart."""

from svmviz.analysis.methods.smo import SMO
from svmviz.analysis.obstacles import Unavailable
from svmviz.learning.model import Model

RESTARTS = 5


def best_restart(model: Model) -> float | None:
    """The highest W that SMO reaches from its first random starts, or None if it cannot run."""
    try:
        return max(float(SMO.of(model.sample, model.machine, seed).dual[-1]) for seed in range(1, RESTARTS + 1))
    except Unavailable:
        return None
