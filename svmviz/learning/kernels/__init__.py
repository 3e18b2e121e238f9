"""Kernels. A new one is a frozen dataclass on Kernel, and an entry in KERNELS."""

from svmviz.learning.kernels.formula.feature_map import FeatureMap
from svmviz.learning.kernels.formula.kernel import Formula
from svmviz.learning.kernels.kernel import Kernel
from svmviz.learning.kernels.precomputed import Precomputed
from svmviz.learning.kernels.standard import Gaussian, Linear, Polynomial, Sigmoid

__all__ = [
    "ALL_KERNELS",
    "KERNELS",
    "FeatureMap",
    "Formula",
    "Gaussian",
    "Kernel",
    "Linear",
    "Polynomial",
    "Precomputed",
    "Sigmoid",
]

KERNELS: dict[str, type[Kernel]] = {
    kind.name: kind for kind in (Linear, Polynomial, Gaussian, Sigmoid, Formula, FeatureMap)
}

# Those take any points. This one takes only a table that is a matrix.
ALL_KERNELS = KERNELS | {Precomputed.name: Precomputed}
