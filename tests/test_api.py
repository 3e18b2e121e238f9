import math
import subprocess
import sys

import numpy as np
import pytest

import svmviz


def test_importing_loads_no_qt():
    check = "import sys, svmviz; svmviz.fit([[0, 0], [1, 1]], [0, 1]); assert 'PySide6' not in sys.modules"
    subprocess.run([sys.executable, "-c", check], check=True)


def test_every_public_name_can_be_listed_and_imported():
    names = {}
    exec("from svmviz import *", names)
    assert {"fit", "explore", "Fit", "SVM", "Gaussian"} <= set(svmviz.__all__) <= set(names) & set(dir(svmviz))
    assert not hasattr(svmviz, "SVC")


@pytest.mark.parametrize("labels", [[0, 1], [-1, 1], [2, 10], ["no", "yes"], [False, True], [[0], [1]]])
def test_the_larger_label_is_positive(labels):
    result = svmviz.fit([[0, 0], [2, 0]], labels)
    assert result.decision_function([[0, 5], [3, 0]]).tolist() == [-1, 2]
    assert result.support.tolist() == [0, 1]


def test_a_fit_is_frozen():
    result = svmviz.fit([[0, 0], [2, 0]], [0, 1])
    with pytest.raises(AttributeError):
        result.bias = 3
    with pytest.raises(ValueError, match="read-only"):
        result.alpha[0] = 3


@pytest.mark.parametrize(("X", "y"), [([], []), ([[0, 0]], [1])])
def test_without_two_classes_there_is_a_status_and_no_numbers(X, y):
    result = svmviz.fit(X, y)
    assert result.status == "needs-two-classes"
    with pytest.raises(ValueError, match="Add"):
        _ = result.alpha


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: svmviz.fit([[0, 0], [1, math.inf]], [0, 1]), r"X\[1\]"),
        (lambda: svmviz.fit([[0, 0], [1]], [0, 1]), "all of one length"),
        (lambda: svmviz.fit(np.eye(2), ["a", None]), r"y\[1\]"),
        (lambda: svmviz.fit(np.eye(101), range(101)), "101 different values, too many for classes: 100 is the most"),
        (lambda: svmviz.fit(np.eye(2), [0, 1], gaps="drop"), "gaps must be one of fill, skip"),
        (lambda: svmviz.fit([[0, None], [None, 1]], [0, 1], gaps="skip"), "every row of X has a gap"),
        (lambda: svmviz.fit(np.eye(2), [0, 1], groups=[1]), "one value for each of the 2 rows"),
        (lambda: svmviz.fit(np.eye(2), [0, 1], groups="who"), "groups must name a column"),
        (lambda: svmviz.fit([[1, None], [0, 1]], [0, 1], svmviz.Precomputed()), "a number in every cell"),
        (lambda: svmviz.fit([0, 1], [0, 1]), "one row per point"),
        (lambda: svmviz.fit(np.eye(2), [0, 1, 1]), "one label for each"),
        (lambda: svmviz.fit(np.eye(2), [0, math.nan]), r"y\[1\]"),
        (lambda: svmviz.fit(np.eye(3), [0, 1, 2], multiclass="all"), "multiclass must be"),
        (lambda: svmviz.fit(np.eye(2), [0, 1], "rbf"), "kernel must be"),
        (lambda: svmviz.fit(np.eye(2), [0, 1], scale="z"), "scale must be"),
        (lambda: svmviz.fit(np.eye(2), [0, 1]).decision_function(np.eye(3)), "3 columns"),
        (lambda: svmviz.Gaussian(sigma=0), "sigma must be"),
        (lambda: svmviz.Polynomial(degree=2.5), "whole number"),
        (lambda: svmviz.SVM(C=math.nan), "C must be"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        call()
