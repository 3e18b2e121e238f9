import numpy as np
import pytest

from svmviz import SVM, Gaussian, Linear, Polynomial
from svmviz.analysis.explain import slack_ends, terms_at
from svmviz.io.presets import preset
from svmviz.report.sentences import kkt_sentence


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(3), Gaussian(0.5)], ids=repr)
@pytest.mark.parametrize("scaling", ["none", "range"])
def test_terms_add_up_the_primal_meets_the_dual_and_slack_ends_on_the_margin(kernel, scaling):
    model = preset("overlap").but(kernel=kernel, scaling=scaling, machine=SVM(3)).train().model
    terms = terms_at(model, np.array([0.3, -0.2]))
    assert terms.values.sum() + terms.bias == pytest.approx(terms.total)
    assert (np.diff(np.abs(terms.values)) <= 0).all()
    assert model.machine.objective_at(model).primal == pytest.approx(model.dual.value)
    slack = np.flatnonzero(model.slack)
    indices, ends = slack_ends(model, slack)
    assert len(indices) > 0.8 * len(slack)
    assert model.decide(ends) == pytest.approx(model.sample.signs[indices], abs=0.02)


def test_each_kkt_case_has_its_own_numbers():
    model = preset("four-points").train().model
    assert "y·f = 1.667 > 1" in kkt_sentence(model, 0, "It")
    assert "free support vector: 0 < α = 5.556" in kkt_sentence(model, 1, "It")
    assert "on the margin, but α = 0" in kkt_sentence(model, 2, "It")
    sentence = kkt_sentence(preset("iris").train().model, 70, "It")
    assert "α = C = 5000. With y·f = −1.344 it is on the wrong side, and ξ = 1 − y·f = 2.344" in sentence
