"""See why a support vector machine draws the boundary it does.

What this module exports is the whole public Python API. Importing it loads no Qt.
"""

from svmviz.api import Fit, explore, fit
from svmviz.learning.kernels import Gaussian, Linear, Polynomial, Sigmoid
from svmviz.learning.perceptron import Perceptron
from svmviz.learning.svm import SVM

__all__ = ["SVM", "Fit", "Gaussian", "Linear", "Perceptron", "Polynomial", "Sigmoid", "explore", "fit"]
