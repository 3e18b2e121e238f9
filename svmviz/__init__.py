"""See why a support vector machine draws the boundary it does.

What this module exports is the whole public Python API. Importing it loads no Qt.
"""

from svmviz.api import Fit, explore, fit
from svmviz.learning.family.classifiers import LeastSquares, NuSVM, SquaredSVM
from svmviz.learning.family.one_class import OneClass
from svmviz.learning.family.ranking import Ranking
from svmviz.learning.family.regression import SVR, Ridge
from svmviz.learning.family.sparse import OneNorm, ZeroNorm
from svmviz.learning.kernels import Gaussian, Linear, Polynomial, Sigmoid
from svmviz.learning.perceptron import Perceptron
from svmviz.learning.svm import SVM

__all__ = [
    "SVM",
    "SVR",
    "Fit",
    "Gaussian",
    "LeastSquares",
    "Linear",
    "NuSVM",
    "OneClass",
    "OneNorm",
    "Perceptron",
    "Polynomial",
    "Ranking",
    "Ridge",
    "Sigmoid",
    "SquaredSVM",
    "ZeroNorm",
    "explore",
    "fit",
]
