"""A fit with no boundary names a class weight where, and only where, one class costs far less than the other."""

import numpy as np
import pytest

from svmviz.learning.kernels import Linear
from svmviz.learning.machines.classifiers import SquaredSVM
from svmviz.learning.machines.svm import SVM
from svmviz.learning.training import train

# The two of the +1 class lie among the others, towards one end.
POINTS = np.column_stack([np.arange(12.0), np.zeros(12)])
SIGNS = np.where(np.isin(np.arange(12), (7, 9)), 1.0, -1.0)


@pytest.mark.parametrize(("machine", "fault"), [(SVM(1), "w = 0"), (SquaredSVM(1), "one class")])
def test_a_rare_class_is_sent_to_the_class_weight(machine, fault):
    message = train(POINTS, SIGNS, Linear(), machine).message
    assert fault in message
    assert "balance" in message.lower()
    assert ("plain SVM" in message) == (not isinstance(machine, SVM))


def test_the_weight_is_a_cure():
    assert not train(POINTS, SIGNS, Linear(), SVM(1, positive_weight=5)).model.one_sided


@pytest.mark.parametrize(("signs", "weight"), [([-1, 1, 1, -1], 1), ([-1, 1, -1], 2)])
def test_classes_that_cost_the_same_are_sent_to_another_kernel(signs, weight):
    outcome = train(POINTS[: len(signs)], np.array(signs, float), Linear(), SVM(1, positive_weight=weight))
    assert outcome.message.endswith("no boundary. Try another kernel.")
