"""The whole public Python API, which `svmviz` exports."""

from svmviz.api.functions import explore, fit, load
from svmviz.api.picture import plot
from svmviz.api.result import Fit
from svmviz.learning.kernels import FeatureMap, Formula, Gaussian, Linear, Polynomial, Precomputed, Sigmoid
from svmviz.learning.machines.classifiers import LeastSquares, NuSVM, SquaredSVM
from svmviz.learning.machines.logistic import Logistic
from svmviz.learning.machines.neighbours import Neighbours
from svmviz.learning.machines.one_class import OneClass
from svmviz.learning.machines.perceptron import Perceptron
from svmviz.learning.machines.ranking import Ranking
from svmviz.learning.machines.regression import SVR, Ridge
from svmviz.learning.machines.sparse import OneNorm, ZeroNorm
from svmviz.learning.machines.structured import Structured
from svmviz.learning.machines.svm import SVM

__all__ = [
    "SVM",
    "SVR",
    "FeatureMap",
    "Fit",
    "Formula",
    "Gaussian",
    "LeastSquares",
    "Linear",
    "Logistic",
    "Neighbours",
    "NuSVM",
    "OneClass",
    "OneNorm",
    "Perceptron",
    "Polynomial",
    "Precomputed",
    "Ranking",
    "Ridge",
    "Sigmoid",
    "SquaredSVM",
    "Structured",
    "ZeroNorm",
    "explore",
    "fit",
    "load",
    "plot",
]
