"""Kernels. A new one is a frozen dataclass on Kernel, and an entry in KERNELS."""

from svmviz.learning.kernels.kernel import Kernel
from svmviz.learning.kernels.standard import Gaussian, Linear, Polynomial, Sigmoid

__all__ = ["KERNELS", "Gaussian", "Kernel", "Linear", "Polynomial", "Sigmoid"]

KERNELS: dict[str, type[Kernel]] = {kind.name: kind for kind in (Linear, Polynomial, Gaussian, Sigmoid)}
