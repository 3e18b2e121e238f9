"""The machines that users can choose, in the order that they are offered."""

from svmviz.learning.machines import (
    classifiers,
    logistic,
    neighbours,
    one_class,
    perceptron,
    ranking,
    regression,
    sparse,
    structured,
    svm,
)
from svmviz.learning.model import Machine

MACHINES: dict[str, type[Machine]] = {
    kind.name: kind
    for kind in (
        svm.SVM,
        classifiers.SquaredSVM,
        classifiers.NuSVM,
        classifiers.LeastSquares,
        logistic.Logistic,
        sparse.OneNorm,
        sparse.ZeroNorm,
        perceptron.Perceptron,
        neighbours.Neighbours,
        structured.Structured,
        regression.SVR,
        regression.Ridge,
        ranking.Ranking,
        one_class.OneClass,
    )
}
