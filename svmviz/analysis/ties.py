"""Whether α is the only optimum."""

import numpy as np

from svmviz.learning.capabilities import Capability
from svmviz.learning.machines.classifiers import NuSVM, SquaredLoss
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Model
from svmviz.learning.solver.problem import TOLERANCE


def alpha_may_vary(model: Model) -> bool:
    """True if the distinct points on the margin are affinely dependent, so that other α give the same f."""
    if model.members:
        return any(alpha_may_vary(member.model) for member in model.members)
    points = model.sample.scaled
    feature_map = model.sample.kernel.feature_map(points.shape[1])
    machine = model.machine
    if not model.certified or not model.has(Capability.SUPPORT_VECTORS) or isinstance(machine, SquaredLoss):
        return False
    if not (isinstance(machine, NuSVM) or (isinstance(machine, SVM) and not machine.no_bias)):
        # The rest of the family is fitted afresh wherever K may be singular.
        repeated = len(np.unique(points, axis=0)) < len(points)
        return repeated or not model.sample.kernel.separates_everything
    if feature_map is None:
        return False
    on_margin = np.unique(points[np.abs(model.margins - 1) <= TOLERANCE], axis=0)
    if len(on_margin) < 3:
        return False
    differences = feature_map(on_margin[1:], on_margin[0])
    extent = np.abs(differences).max(axis=0)
    return bool(np.linalg.matrix_rank(differences / np.where(extent > 0, extent, 1), 1e-9) < len(differences))
