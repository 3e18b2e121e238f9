from dataclasses import replace

import numpy as np
import pytest

from svmviz import Gaussian
from svmviz.analysis.kept_sum import KeptSum
from svmviz.analysis.surface import Grid
from svmviz.learning.functions import KernelExpansion

LATTICE = Grid(-3, 3, -3, 3, 31, 25).lattice


@pytest.fixture
def function():
    """Rounded, so that many terms are alike."""
    random = np.random.default_rng(0)
    return KernelExpansion(Gaussian(0.5), random.normal(size=(600, 2)).round(), random.choice([-1.0, 1.0], 600), 0.3)


def test_only_the_terms_that_changed_are_summed(function, monkeypatch):
    kept, summed, whole = KeptSum(), [], KernelExpansion.on
    kept.on(function, LATTICE)
    centres, coefficients = function.centres.copy(), function.coefficients.copy()
    centres[5] += 0.1
    coefficients[9] = 0.4
    edited = KernelExpansion(function.kernel, centres[1:], coefficients[1:], -0.2)
    expected = edited.on(LATTICE)
    monkeypatch.setattr(KernelExpansion, "on", lambda self, on: summed.append(len(self.centres)) or whole(self, on))
    assert kept.on(edited, LATTICE) == pytest.approx(expected, abs=1e-11)
    assert summed == [5]  # two terms were replaced, and one went


def test_another_kernel_lattice_or_set_of_terms_is_summed_anew(function):
    kept, wider, shifted = KeptSum(), replace(function, kernel=Gaussian(2)), replace(LATTICE, origin=np.ones(2))
    other = replace(wider, centres=function.centres + 0.25)
    for each, lattice in ((function, LATTICE), (wider, LATTICE), (wider, shifted), (other, shifted)):
        assert kept.on(each, lattice) == pytest.approx(each.on(lattice), abs=1e-11)


def test_a_lone_term_that_goes_leaves_no_noise_to_contour(function):
    huddled = KernelExpansion(Gaussian(0.2), function.centres / 10, function.coefficients, 0.0)
    kept = KeptSum()
    kept.on(replace(huddled, centres=np.vstack([(2.5, 2.5), huddled.centres[1:]])), LATTICE)
    assert np.array_equal(np.sign(kept.on(huddled, LATTICE)), np.sign(huddled.on(LATTICE)))
