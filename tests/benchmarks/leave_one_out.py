"""Exact leave-one-out, its first fit included, against `cross_val_score` with `LeaveOneOut`."""

from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.svm import SVC

from svmviz import SVM, Gaussian
from svmviz.analysis.leave_one_out import leave_one_out
from svmviz.learning.training import train
from tests.benchmarks.timing import SIGMA, C, heading, moons, report, seconds

COUNT = 500


def run(sizes):
    X, y = moons(COUNT)
    errors = {}

    def ours():
        model = train(X, 2.0 * y - 1, Gaussian(SIGMA), SVM(C)).model
        errors["svmviz"] = round(leave_one_out(model).sum())

    def theirs():
        scores = cross_val_score(SVC(C=C, gamma=1 / (2 * SIGMA**2)), X, y, cv=LeaveOneOut())
        errors["scikit-learn"] = (scores == 0).sum()

    ours()  # loads the solver
    heading("Leave-one-out")
    pairs = [(seconds(ours), seconds(theirs)) for _ in range(3)]
    report("exact", COUNT, *zip(*pairs, strict=True))
    print("\nErrors found:", ", ".join(f"{name} {count}" for name, count in errors.items()))
