"""What is to be learned. Whatever differs between tasks is a method or an attribute of Task."""

from svmviz.learning.tasks.classes import ManyClasses, TwoClasses
from svmviz.learning.tasks.one_class import Outliers
from svmviz.learning.tasks.ranking import Order
from svmviz.learning.tasks.regression import Regression
from svmviz.learning.tasks.task import Task

__all__ = ["MANY_CLASSES", "ONE_CLASS", "RANKING", "REGRESSION", "TWO_CLASSES", "Task"]

TWO_CLASSES, MANY_CLASSES = TwoClasses(), ManyClasses()
REGRESSION, RANKING, ONE_CLASS = Regression(), Order(), Outliers()
