"""Finding the points that are unlike the rest."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from svmviz.learning.arrays import Bools, Floats
from svmviz.learning.capabilities import Capability
from svmviz.learning.tasks.labels import Ignored
from svmviz.learning.tasks.scores import Predictions, Scores
from svmviz.learning.tasks.task import Key, Task, Trained


class Outliers(Task):
    """Every target is +1, and a point with f < 0 is an outlier. Their share stands for the error."""

    name = "one class"
    capabilities = Capability.ONE_FUNCTION
    labels = Ignored
    key = Key(boundary="f = 0", wrong="outlier", bound="bound support vector (α at its cap)")
    score = "outliers"
    loss_range = (-2, 2)
    order_name = "as listed"
    meanings: ClassVar[Mapping[str, str]] = {
        "margin": "Above 0 inside the region, below 0 for an outlier",
        "slack": "Its slack, max(0, −f)",
    }

    def encode(self, y: NDArray[Any]) -> tuple[Floats, NDArray[Any]]:
        return np.ones(len(y)), y[:0]

    def decode(self, predicted: Floats, kinds: NDArray[Any]) -> NDArray[Any]:
        return predicted.astype(int)

    def predict(self, model: Trained, decision: Floats) -> Floats:
        return np.where(decision >= 0, 1.0, -1.0)

    def wrong(self, model: Trained, targets: Floats, decision: Floats) -> Bools:
        return decision < 0

    def error(self, model: Trained, targets: Floats, decision: Floats) -> float:
        return float(np.mean(decision < 0))

    def scores(self, predictions: Predictions) -> Scores:
        return {"outlier_share": float(np.mean(predictions.decision < 0))}

    def baseline(self, training_targets: Floats) -> None:
        return None

    def constant_error(self, targets: Floats) -> float:
        """Outliers are asked for, so only a region with no point in it is worse."""
        return 1 - 1 / len(targets)
