"""The eighteen experiments, each done as its step says, with its finding checked some other way."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from sklearn.neighbors import NearestNeighbors
from sklearn.svm import SVC

from svmviz.analysis.methods import SMO, SOLVERS
from svmviz.analysis.risk import curve_names
from svmviz.course.checking import answer_to, objection, verdict_on
from svmviz.course.conditions import Evidence
from svmviz.course.handouts.exhibits import Illustration, exhibits
from svmviz.course.handouts.sheet import sheet
from svmviz.course.lesson import QuestionKind
from svmviz.course.lesson_file import course_lesson
from svmviz.course.markup import blocks, filling, plain, slips
from svmviz.course.names import points_mentioned, quantity_named
from svmviz.learning.kernels import Formula, Gaussian
from svmviz.learning.machines.sparse import OneNorm, ZeroNorm
from svmviz.learning.machines.svm import SVM
from svmviz.report.documents.text import as_text
from svmviz.report.quantities import MISSING
from svmviz.scene import edits
from svmviz.scene.generators import generate
from svmviz.scene.result import Result

STEPS = dict(enumerate(course_lesson("experiments").steps, 1))


def fitted(scene):
    return Result.unseen(scene, scene.train())


@cache
def start(number):
    return fitted(STEPS[number].scene)


class Trial:
    """A step after some edits. `moved` is a point's number and its new place."""

    def __init__(self, number, moved=None, **changes):
        self.step, scene = STEPS[number], STEPS[number].scene
        if moved:
            scene = edits.moved(scene, np.array([moved[0] - 1]), np.array([moved[1]], dtype=float))
        now = fitted(scene.but(**changes)) if moved or changes else start(number)
        self.evidence, self.model = Evidence(now, start(number)), now.model
        self.points, self.signs = scene.sample.points, scene.sample.signs

    def verdict(self, reply=None):
        return verdict_on(self.step.question, reply, self.evidence)

    def sorts(self, right, wrong):
        return (self.verdict(right).right, self.verdict(wrong).right) == (True, False)

    def read(self, name):
        return quantity_named(name).read(self.evidence.now)

    def libsvm(self, **settings):
        """α, y·f and the fit itself."""
        fit = SVC(C=self.model.machine.C, tol=1e-9, **settings).fit(self.points, self.signs)
        alpha = np.zeros(len(self.signs))
        alpha[fit.support_] = np.abs(fit.dual_coef_[0])
        return alpha, self.signs * fit.decision_function(self.points), fit


def test_there_are_eighteen_of_all_four_kinds():
    assert (len(STEPS), {step.question.kind for step in STEPS.values()}) == (18, set(QuestionKind))


@pytest.mark.parametrize("number", STEPS)
def test_a_step_can_be_asked_and_read(number):
    step, question = STEPS[number], STEPS[number].question
    assert (objection(question, start(number)), slips("\n".join(step.texts))) == ("", [])
    assert all((step.title.endswith("?"), step.exercise, question.hint, question.reason))
    assert MISSING not in plain(blocks("\n".join(step.texts), filling(start(number))))
    assert points_mentioned(step.texts) <= set(step.scene.numbers.tolist())
    if question.kind is QuestionKind.GOAL:
        assert Trial(number).verdict().right is False
    assert all(option.when for option in question.options)


@pytest.mark.parametrize("place", [(4, -1), (0.5, 1.8)])
def test_1_the_points_beyond_their_margins_have_no_weight(place):
    trial = Trial(1, (1, place))
    beyond = set(np.flatnonzero(trial.libsvm(kernel="linear")[1] > 1.001) + 1)
    assert trial.sorts(beyond, beyond ^ {1})


def test_2_a_violator_has_the_cap():
    trial = Trial(2, (5, (-1.8, 0.6)), machine=SVM(0.7))
    assert trial.libsvm(kernel="linear")[0][4] == pytest.approx(0.7)
    assert trial.sorts("0.7", "2")
    assert trial.sorts("C", "2C")
    assert trial.verdict("alpha:5").right is None


def test_3_a_point_on_its_margin_is_free_and_one_off_it_is_sent_back():
    trial = Trial(3, (2, (2, 0.8)))
    alpha, margins, _ = trial.libsvm(kernel="linear")
    assert (0 < alpha[1] < 2, margins[1]) == (True, pytest.approx(1, abs=1e-4))
    assert trial.sorts(1, 2)
    verdict = Trial(3, (2, (4, 1))).verdict(0)
    assert (verdict.right, verdict.why.endswith("The question needs y·f of point 2 = 1.")) == (None, True)


@pytest.mark.parametrize("across", [2.5, 1.9, 1, -2.7])
def test_4_slack_comes_only_at_the_cap(across):
    trial = Trial(4, (4, (across, 0.2)))
    alpha, margins, _ = trial.libsvm(kernel="linear")
    assert (2 - alpha) * np.maximum(1 - margins, 0) == pytest.approx(0, abs=1e-4)
    assert trial.sorts(2, 0)


def test_5_newton_ends_at_the_dual_s_optimum():
    trial = Trial(5)
    primal = SOLVERS[trial.step.view_state["steps"]["method"]].of(trial.model.sample, trial.model.machine).primal
    assert primal[-1] == pytest.approx(trial.read("dual"))
    assert trial.sorts(1, 0)


def test_6_and_16_the_gram_matrix_gives_dot_products_and_distances():
    def features(x, c):
        return np.array([c, *np.sqrt(2 * c) * x, x[0] ** 2, np.sqrt(2) * x[0] * x[1], x[1] ** 2])

    trial = Trial(6)
    second, third = trial.points[:2]
    assert trial.sorts(str(features(second, 0) @ features(third, 0)), str(second @ third))
    trial = Trial(16)
    first, third = trial.points[[0, 2]]
    assert trial.sorts(str(np.sum((features(first, 1) - features(third, 1)) ** 2)), str(np.sum((first - third) ** 2)))
    assert Trial(16, kernel=replace(trial.step.scene.kernel, degree=3)).sorts(str(3**3 - 2 * 3**3 + 5**3), "16")


def test_7_a_sum_has_no_negative_eigenvalue_and_is_certified():
    trial = Trial(7, kernel=Formula("exp(-dist^2) + 0.5*dot"))
    dot = trial.points @ trial.points.T
    bump = np.exp(2 * dot - np.add.outer(dot.diagonal(), dot.diagonal()))
    assert np.linalg.eigvalsh(bump - dot / 2)[0] < -1 < -1e-9 < np.linalg.eigvalsh(bump + dot / 2)[0]
    assert trial.verdict().right
    assert not trial.step.live.follows(trial.evidence.now, trial.evidence.start)


def test_8_a_restart_finds_a_higher_peak_unless_the_dual_is_concave():
    trial = Trial(8)
    run = SMO.of(trial.model.sample, trial.model.machine, seed=3)
    signed = np.tanh(4 * trial.points @ trial.points.T - 2) * np.outer(trial.signs, trial.signs)
    first, other = (each.sum() - each @ signed @ each / 2 for each in (trial.model.alpha, run.alpha(run.total)))
    assert other > first + 0.5
    ends = [SMO.of(trial.model.sample, trial.model.machine, seed).dual[-1] for seed in range(1, 6)]
    assert len(set(np.round(ends, 1))) == 5
    assert trial.sorts(1, 0)
    assert Trial(8, kernel=Gaussian(1)).sorts(0, 1)


def test_9_both_norms_drop_a_weight_at_any_usual_c():
    assert np.count_nonzero(Trial(9, machine=ZeroNorm(1)).model.w) == 1
    assert Trial(9, machine=SVM(1)).libsvm(kernel="linear")[2].coef_.min() > 0.1
    assert all(Trial(9, machine=OneNorm(C)).sorts(1, 0) for C in (0.3, 1, 1000))


def test_10_squared_slack_makes_alpha_proportional_to_it():
    trial = Trial(10, (5, (-2, 0.6)))
    slack = np.maximum(1 - trial.signs * (trial.points @ trial.model.w + trial.model.bias), 0)
    assert trial.model.w == pytest.approx(2 * 3 * (slack * trial.signs) @ trial.points)  # the primal's gradient is 0
    assert [trial.verdict(option).right for option in range(4)] == [False, False, True, False]


def test_11_a_wider_margin_errs_less_on_new_points():
    trial = Trial(11, machine=SVM(1))
    h, errors = trial.read("vc_dimension"), np.mean(trial.libsvm(gamma=2)[1] < 0.999)
    assert trial.read("vc_bound") == pytest.approx(errors + np.sqrt((h * (np.log(160 / h) + 1) + np.log(80)) / 80))
    fresh = generate(trial.step.scene.recipe, stream=1)
    narrow, wide = (each.libsvm(gamma=2)[2].score(fresh.values, 2 * fresh.labels - 1) for each in (Trial(11), trial))
    assert wide > narrow
    assert [Trial(11, machine=SVM(C)).verdict().right for C in (100, 1, 0.1, 0.03)] == [False, True, True, False]


def test_12_f_has_a_term_for_each_support_vector():
    trial = Trial(12)
    assert len(trial.libsvm(gamma=2)[2].support_) < 120
    assert trial.sorts(2, 1)


def test_13_the_bound_chooses_a_good_sigma():
    trial = Trial(13, kernel=Gaussian(0.68))
    fresh = generate(trial.step.scene.recipe, stream=1)
    narrow, chosen = (trial.libsvm(gamma=0.5 / sigma**2)[2] for sigma in (0.05, 0.68))
    assert narrow.score(fresh.values, 2 * fresh.labels - 1) < 0.95 < chosen.score(fresh.values, 2 * fresh.labels - 1)
    assert (trial.verdict().right, Trial(13, kernel=Gaussian(0.2)).verdict().right) == (True, False)


def test_14_a_constant_in_the_kernel_stands_in_for_the_bias():
    assert Trial(14, kernel=Formula("dot + 1")).verdict().right
    assert Trial(14, (1, (3, 2.5)), kernel=Formula("dot + 1")).verdict().why.endswith("or press Reset.")
    assert not any(Trial(14, **other).verdict().right for other in ({"machine": SVM(10)}, {"scaling": "standard"}))
    trial = Trial(14, kernel=Formula("dot + 10000"))
    assert trial.model.margins == pytest.approx(trial.libsvm(kernel="linear")[1], abs=0.01)


def test_15_at_a_tiny_c_every_point_is_bound():
    trial = Trial(15)
    assert trial.libsvm(kernel="linear")[0] == pytest.approx(0.01)
    assert trial.sorts("10", "4")


def test_17_more_neighbours_err_less():
    trial = Trial(17, machine=replace(STEPS[17].scene.machine, k=5))
    _, others = NearestNeighbors(n_neighbors=5).fit(trial.points).kneighbors()  # no point votes on itself
    assert trial.read("loo_error") == pytest.approx(np.mean(trial.signs[others].sum(axis=1) * trial.signs < 0))
    assert trial.read("loo_error") < Trial(17).read("loo_error")
    assert Trial(17).sorts(2, 0)
    assert "loo_error" in curve_names(trial.model.machine, False)


def test_18_the_bound_counts_the_support_vectors():
    trial = Trial(18, kernel=Gaussian(0.25))
    count = len(trial.libsvm(gamma=8)[2].support_)
    assert count > Trial(18).read("support_vectors")
    assert trial.read("sv_bound") == count / 120
    assert trial.sorts(2, 0)


# What a student would type or set to reach each goal.
WAYS = {7: ("+", "plus", "sum"), 11: ("lower", "smaller"), 13: ("0.6",), 14: ("+ 1", "constant", "same for all")}


def test_no_answer_can_be_read_as_a_step_opens_or_from_a_student_s_sheet():
    shown = exhibits([(step, start(number)) for number, step in STEPS.items()], answers=False)
    page = " ".join(as_text(sheet("", shown, [Illustration(())] * len(shown), answers=False)).split())
    for (number, step), exhibit in zip(STEPS.items(), shown, strict=True):
        question = step.question
        opening = plain(blocks(f"{step.text} {step.exercise} {question.prompt}", exhibit.fill))
        assert plain(blocks(question.reason, filling(start(number))))[:40] not in page
        if question.kind is QuestionKind.GOAL:
            assert not any(way in opening.lower() for way in WAYS[number])
            assert question.hint[:30] not in page
            assert "risk" not in step.layout  # its dots mark the best settings
            continue
        assert (question.hides, exhibit.shown.model) == (True, None)
        if question.kind is QuestionKind.NUMBER:
            answer = answer_to(question, Evidence(start(number), start(number)))
            assert answer not in re.findall(r"\d+", f"{opening} {question.hint}")
            assert not (question.about.startswith("gram") and "gram" in step.layout)
