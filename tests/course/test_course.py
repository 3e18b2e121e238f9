"""Each shipped step, after its own "try". A function named after the step's title walks it."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from svmviz.analysis.attempts import DualAttempt, Line, PrimalAttempt
from svmviz.analysis.gram import spectrum_of
from svmviz.analysis.leave_one_out import leave_one_out
from svmviz.analysis.methods import SMO, InteriorPoint
from svmviz.analysis.path import path_of
from svmviz.analysis.rivals import fan
from svmviz.analysis.scored import Scored
from svmviz.analysis.shattering import shattering_of
from svmviz.analysis.worked_solution import worked_solution_of
from svmviz.course.lesson import QuestionKind
from svmviz.course.lesson_file import COURSE, course_lesson
from svmviz.course.markup import slips
from svmviz.learning.kernels import Formula, Gaussian, Linear, Polynomial
from svmviz.learning.machines.neighbours import Neighbours
from svmviz.learning.machines.perceptron import Perceptron
from svmviz.learning.machines.regression import Ridge
from svmviz.learning.machines.sparse import OneNorm, ZeroNorm
from svmviz.learning.machines.structured import Structured
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Role, Status
from svmviz.learning.textbook import Programme
from svmviz.report.quantities import MISSING
from svmviz.scene import edits
from svmviz.scene.sampling import redrawn, split, with_fresh_draws
from tests.course.walk import Fit, Walk, filled, moved

approx = pytest.approx
LESSONS = {name: course_lesson(name) for name in COURSE if name != "experiments"}  # that one has tests of its own
STEPS = [step for lesson in LESSONS.values() for step in lesson.steps]
WALKS = {}


def name_of(step):
    return re.sub(r"\W+", "_", step.title.replace("'", "").replace("α", "alpha").replace("σ", "sigma").lower())


def walks(function):
    WALKS[function.__name__] = function
    return function


@pytest.mark.parametrize("step", STEPS, ids=name_of)
def test_a_step_stays_true_after_its_try(step):
    assert name_of(step) in WALKS, "every step needs a function that walks it"
    walk = Walk(step)
    WALKS[name_of(step)](walk)
    walk.finish()


def test_the_words_are_well_formed():
    assert sorted(map(name_of, STEPS)) == sorted(WALKS)
    for name, lesson in LESSONS.items():
        assert (lesson.title, 2 <= len(lesson.steps) <= 5) == (COURSE[name], True)
        assert 2 * sum(step.question is not None for step in lesson.steps) > len(lesson.steps)
    for step in STEPS:
        assert (bool(step.exercise), slips("\n".join(step.texts))) == (True, [])
        assert not step.question or step.question.reason
        if step.question and step.question.kind is QuestionKind.GOAL:  # one who gives up reads its reason with no fit
            assert MISSING not in filled(step.question.reason, None)


def test_the_course_begins_with_a_picture():
    assert (next(iter(COURSE)), STEPS[0].question.hides, "hide" in STEPS[0].toggles) == ("margin", False, False)


def setting(scene, **changes):
    return scene.but(machine=replace(scene.machine, **changes))


def with_point(scene, place):
    return edits.added(scene, np.array([place], dtype=float))


def separable(fit):
    return fit.status == Status.OPTIMAL and fit.slack == approx(0)


def least_eigenvalue(fit):
    return spectrum_of(fit.scene.kernel, fit.scene.sample.scaled, 600).eigenvalues[-1]


def only_support_vectors_fail(fit):
    return not leave_one_out(fit.model)[fit.model.alpha == 0].any()


def perceptrons(scene, orders):
    return [Fit(scene.but(machine=Perceptron(seed))) for seed in range(orders)]


# The maximum margin


@walks
def the_widest_street(step):
    step.says(lambda fit: separable(fit) and fit.width == approx(2 / fit.norm))
    assert step.tried(moved(step.scene, 2, (0, 0.6))).norm > step.start.norm
    assert step.is_marked(step.tried(moved(step.scene, 2, (0, 0.2))))
    step.reached(moved(step.scene, 2, (0, 0.45)))


@walks
def support_vectors(step):
    step.says(lambda fit: separable(fit) and fit.model.margins[fit.model.support] == approx(1))
    scene = moved(step.scene, 13, (-2, -1))
    bare = edits.keeping_boundary(scene, step.start.model.support)
    assert [*step.tried(scene).w, *step.tried(bare).w] == approx([*step.start.w] * 2)
    step.reached(moved(step.scene, 13, (-1.2, 0.2)))
    step.reached(with_point(bare, (1.3, -0.7)))


@walks
def find_them_yourself(step):
    step.says(separable)
    step.answers([1, 2, 5])
    assert step.tried(moved(step.scene, 5, (3, 1.5))).width > step.start.width


@walks
def the_lagrangian(step):
    step.says(lambda fit: fit.model.alpha[:2] == approx(1 / 4))
    step.answers("1/2")
    fit = step.tried(moved(step.scene, 1, (1.5, 0.6)))
    assert fit.model.alpha @ fit.scene.signs == approx(0)


@walks
def what_alpha_adds_up_to(step):
    step.says(lambda fit: fit.alpha_sum == approx(fit.norm**2))
    step.answers("100/9")
    step.tried(moved(step.scene, 2, (0.3, 0.6)))


# Slack, C and the KKT cases


@walks
def paying_for_slack(step):
    step.says(lambda fit: fit.slack == approx(np.maximum(0, 1 - fit.model.margins).sum()))
    step.answers(str(1 - step.start["yf:80"]))
    hard = step.tried(machine=SVM(np.inf))
    assert (hard.status, step.is_marked(hard)) == (Status.NOT_SEPARABLE, True)


@walks
def the_three_kkt_cases(step):
    def in_its_case(fit):
        unused, free, bound = (fit.model.margins[fit.model.roles == role] for role in Role)
        return unused.min() >= 1 and free == approx(1) and bound.max() <= 1

    step.says(in_its_case)
    step.answers("α = C")
    assert 0 < step.start["yf:48"] < 1
    assert (step.start["alpha:13"], step.tried(moved(step.scene, 13, (0.3, 0)))["alpha:13"]) == (0, 1)


@walks
def what_c_buys(step):
    step.says(lambda fit: (fit.model.alpha[fit.model.margins < 0.999] == fit.C).all())
    fits = [step.tried(machine=SVM(C)) for C in (0.1, 0.3, 1)]
    assert all(a.width > b.width and a.margin_errors > b.margin_errors for a, b in pairwise(fits))
    assert path_of(step.scene.sample).hard
    assert step.reached(machine=SVM(5)).w == approx(step.tried(machine=SVM(np.inf)).w)


# XOR and the kernel trick


@walks
def lifting_a_line(step):
    step.says(separable)
    assert Fit(step.scene.but(kernel=Linear())).status == Status.NOT_SEPARABLE
    step.answers("3")
    assert step.tried(moved(step.scene, 6, (1.5, 0))).width < 3


@walks
def no_line_will_do(step):
    step.says(lambda fit: fit.status == Status.NOT_SEPARABLE)
    past_the_centre = moved(step.scene, 3, (-0.2, -0.2))
    assert step.is_marked(step.tried(past_the_centre))
    step.reached(past_the_centre)


@walks
def only_dot_products_matter(step):
    corners = step.scene.inputs
    step.says(lambda fit: fit.scene.kernel(corners, corners) == approx(1 + 8 * np.eye(4)) and fit.b == approx(0))
    step.answers("1/8")
    assert step.start.model.decide(np.array([[2.0, 3.0]])) == approx(-6)
    assert step.is_marked(step.tried(moved(step.scene, 1, (1.5, -1))))


@walks
def the_trick(step):
    x, y = step.scene.inputs.T
    features = np.column_stack([x**2, 2**0.5 * x * y, y**2])
    step.says(
        lambda fit: separable(fit) and np.allclose(fit.scene.kernel(*[fit.scene.inputs] * 2), features @ features.T)
    )
    step.tried()
    step.reached(kernel=Polynomial(3, 0))


# Iris under three kernels


@walks
def a_line_then_a_curve(step):
    step.says(lambda fit: fit.accuracy > 0.95)
    (pin,) = step.step.view_state["pins"]
    assert separable(Fit(step.scene.but(kernel=Linear(), positive=step.scene.data.classes.index(pin["positive"]))))
    assert step.tried(kernel=Linear()).model.flat
    (remembered,) = step.step.view_state["kernels"]
    assert remembered["sigma"] ** 2 == approx(0.5)
    step.reached(kernel=Gaussian(remembered["sigma"]))


@walks
def the_gaussians_reach(step):
    step.says(lambda fit: fit.scene.kernel.name == "gaussian")
    step.answers("1")
    points = step.scene.sample.scaled
    narrow = step.tried(kernel=Gaussian(0.05)).scene.kernel
    assert narrow(points, points).mean() < 0.05 < 0.3 < step.scene.kernel(points, points).mean()


@walks
def overfitting(step):
    step.says(lambda fit: fit.loo_error > 1 - fit.accuracy)
    smoother = step.tried(kernel=Gaussian(0.3))
    assert (smoother.errors > step.start.errors, smoother.loo_error < step.start.loo_error) == (True, True)
    step.reached(kernel=Gaussian(0.7))


@walks
def mercers_condition(step):
    step.says(lambda fit: least_eigenvalue(fit) < 0 and fit.status == Status.NOT_CONVEX)
    assert least_eigenvalue(step.tried(kernel=Gaussian())) >= 0
    step.reached(kernel=Gaussian())


# Kernels of your own


@walks
def adding_a_feature(step):
    step.says(lambda fit: fit.errors > 0)
    assert step.tried(kernel=Formula("dot")).errors > step.start.errors
    step.reached(kernel=Formula("dot + x1^2*z1^2 + x2^2*z2^2"))


@walks
def a_difference_is_no_kernel(step):
    step.says(lambda fit: least_eigenvalue(fit) < 0 and fit.status == Status.NOT_CONVEX)
    text = step.scene.kernel.text
    assert least_eigenvalue(step.start) < least_eigenvalue(step.tried(kernel=Formula(text.replace("0.5", "0.1")))) < 0
    step.reached(kernel=Formula(text.replace(" - ", " + ")))


@walks
def no_coordinates_at_all(step):
    names = step.scene.data.names.tolist()
    step.says(lambda fit: (fit.model.decision > 0).tolist() == ["GATTA" in name for name in names])
    step.tried()
    first, second = ([name[at : at + 3] for at in range(6)] for name in names[:2])
    assert f"{names[0]} and {names[1]}" in step.step.question.prompt
    assert [piece for piece in first if piece in second] == ["TTA", "ATT"]
    step.answers("2")


# Perceptron against SVM


@walks
def learning_from_mistakes(step):
    step.says(separable)
    step.tried()
    (run,) = perceptrons(step.scene, 1)
    assert run.alpha_sum >= 5  # enough to watch
    assert 0 < run.margin < step.start.margin
    step.answers(str(step.start.width / 2))


@walks
def order_matters(step):
    step.says(lambda fit: len(fan(fit.scene.sample).models) == 20)
    assert len({run.margin for run in perceptrons(step.scene, 4)}) > 2
    assert step.tried(order_seed=1).width == step.start.width
    step.answers("It stays")


@walks
def the_kernel_perceptron(step):
    step.says(lambda fit: (fit.model.alpha == np.bincount(fit.model.trace.updates, minlength=4)).all())
    step.answers("0")
    assert not step.tried(kernel=Linear()).model.trace.converged


@walks
def when_no_line_works(step):
    step.says(lambda fit: fit.errors > 0 and fit.status == Status.OPTIMAL)
    runs = perceptrons(step.scene, 3)
    assert {run.status for run in runs} == {Status.NOT_CONVERGED}
    assert len({run.errors for run in runs}) > 1
    assert step.tried(order_seed=1).errors == step.start.errors


# Ways to the optimum


@walks
def the_primal_by_hand(step):
    step.says(separable)
    line = Line(np.array([2.0, 2.0]), -6.0, np.zeros(2)).normalised(step.scene.inputs)
    assert PrimalAttempt.of(step.scene.sample, np.inf, line).value == approx(step.tried().dual)
    step.answers(str(line.b))


@walks
def the_dual_by_hand(step):
    step.says(lambda fit: fit.dual == approx(fit.alpha_sum - fit.norm**2 / 2))
    alpha = [step.step.view_state["by-hand"]["alpha"].get(str(number), 0.0) for number in step.scene.numbers]
    attempt = DualAttempt(Programme.of(step.scene.sample, step.scene.machine), np.array(alpha))
    assert (attempt.imbalance, 0 < attempt.value < step.tried().dual / 2) == (0, True)
    for _ in range(30):
        attempt = attempt.stepped()
    step.answers(str(attempt.value))


@walks
def watching_it_solved(step):
    runs = [method.of(step.scene.sample, step.scene.machine) for method in (SMO, InteriorPoint)]
    step.says(lambda fit: all([run.primal[-1], run.dual[-1]] == approx([fit.dual] * 2, rel=1e-4) for run in runs))
    step.tried()
    step.answers("½‖w‖²")


@walks
def the_worked_solution(step):
    step.says(lambda fit: worked_solution_of(fit.scene.sample, fit.scene.machine, fit.model).solution.statement.exact)
    step.tried(moved(step.scene, 1, (1, 2)))
    assert step.reached(moved(step.scene, 4, (0, 0))).width == approx(2 * step.start.width)


# Shattering, bounds and tuning


@walks
def shattering(step):
    def failures(fit):
        return shattering_of(fit.scene.inputs, fit.scene.kernel).count(False)

    step.says(lambda fit: fit.scene.kernel != Linear() or (failures(fit) == 0) == (fit.points == 3))
    four = with_point(step.scene, (1.2, 0.8))
    step.tried(four)
    assert failures(step.tried(four, kernel=Gaussian())) == 0
    step.reached(edits.relabelled(four, np.array([0, 1])))


@walks
def bounds(step):
    step.says(lambda fit: only_support_vectors_fail(fit) and fit.support_vectors < fit.points / 4)
    assert step.tried(with_fresh_draws(step.scene)).test_accuracy > 0.9
    step.answers("Fewer than there are support vectors")


@walks
def choosing_c_and_sigma(step):
    step.says(lambda fit: fit.scene.kernel.name == "gaussian")
    assert (step.start.accuracy, step.start.loo_error > 0.3) == (1, True)
    best = step.tried(kernel=Gaussian(0.972), machine=SVM(10)).scene
    assert step.reached(best).errors > 0


# Why the margin generalises


@walks
def a_wide_margin_can_do_less(step):
    step.says(separable)
    labellings = shattering_of(step.tried().scene.inputs, Linear())
    assert [labellings.count_wide(width) for width in (0.59, 0.61, 1, 2)] == [8, 6, 4, 2]
    step.answers("0.6")


@walks
def the_price_of_a_wide_margin(step):
    step.says(lambda fit: fit.vc_bound > fit.margin_errors / fit.points)
    wide, best, narrow = step.start, step.reached(machine=SVM(2)), step.tried(machine=SVM(100))
    assert wide.vc_dimension < best.vc_dimension < narrow.vc_dimension
    assert wide.margin_errors > best.margin_errors > narrow.margin_errors
    assert best.vc_bound < 1 < min(wide.vc_bound, narrow.vc_bound)


@walks
def dimensions_of_pure_noise(step):
    step.says(lambda fit: fit.points < fit.inputs and fit.vc_dimension <= np.ceil((fit.radius * fit.norm) ** 2) + 1)
    assert step.start.loo_error == step.tried(redrawn(step.scene, noise_columns=200)).loo_error == 0
    noisy = step.reached(redrawn(step.scene, noise=2))
    assert noisy.width / noisy.radius < step.start.width / step.start.radius


@walks
def leaving_a_point_out(step):
    step.says(only_support_vectors_fail)
    model = step.tried().model
    diamonds = np.flatnonzero(leave_one_out(model))
    assert step.scene.numbers[diamonds].tolist() == step.step.view_state["selected"]
    step.reached(edits.deleted(step.scene, diamonds))


# Many columns, and scores


@walks
def a_slice(step):
    step.says(lambda fit: (fit.inputs, len(fit.scene.projection.held_columns)) == (4, 2))
    step.tried(edits.held_at(step.scene, 0, 7))
    assert step.tried(held=step.scene.data.values[117]).scene.projection.distances[117] == 0
    assert step.tried(train_on=(0, 1)).errors == 26
    step.reached(train_on=(2, 3))


@walks
def the_margin_view(step):
    step.says(
        lambda fit: not fit.scene.projection.in_margin_view or fit.result.places[:, 0] == approx(fit.model.decision)
    )
    step.tried(mode="slice")
    step.answers(step.scene.numbers[step.start.result.places[:, 0] * step.scene.signs < 0].tolist())


@walks
def a_fair_score(step):
    step.says(lambda fit: fit.accuracy == 1)
    step.reached(step.tried(split(step.scene, 0.3, 0)).scene)


@walks
def another_threshold(step):
    step.says(lambda fit: (fit.model.predict(fit.scene.inputs) > 0).tolist() == (fit.model.decision >= 0).tolist())
    scored = Scored.on_training(step.tried().model)
    assert (scored.at(-1.5).confusion[:, 1] > scored.confusion[:, 1]).all()


# Other losses and regularisers


@walks
def squaring_the_slack(step):
    step.says(lambda fit: fit.model.alpha == approx(2 * fit.C * fit.model.slack))
    step.answers(str(2 * step.start["slack:80"]))
    stray = moved(step.scene, 1, (2, 1))
    assert step.tried(stray)["alpha:1"] > 5 * step.tried(stray, machine=SVM())["alpha:1"] == 5


@walks
def least_squares(step):
    step.says(lambda fit: fit.support_vectors == fit.points)
    step.answers("Negative")
    assert step.scene.numbers[step.scene.projection.points[:, 1].argmin()] == 13
    further = moved(step.scene, 13, (-2.8, -1.8))
    assert step.tried(further).w != approx(step.start.w, rel=0.01)
    assert step.tried(further, machine=SVM()).w == approx(step.tried(machine=SVM()).w)


@walks
def sparse_weights(step):
    step.says(lambda fit: fit.weights_used < fit.weights)
    assert step.tried(machine=OneNorm(0.05)).weights_used < step.start.weights_used
    weights = step.reached(machine=ZeroNorm()).model.feature_weights
    assert [name[-3:] for name, weight in weights.items() if weight] == ["x₁²", "x₂²"]


@walks
def a_loss_for_regression(step):
    def free_of_charge(fit):
        inside = np.abs(fit.model.decision - fit.scene.sample.targets) < fit.epsilon - 1e-6
        return inside.any() and not fit.model.alpha[inside].any()

    step.says(free_of_charge)
    wider = step.reached(setting(step.scene, epsilon=0.2))
    assert (wider.support_vectors < step.start.support_vectors, wider.rms_error > step.start.rms_error) == (True, True)
    assert step.tried(machine=Ridge()).unused == 0


# Classes, costs and tags


@walks
def three_classes(step):
    step.says(lambda fit: fit.scene.spec.multiclass == "ovo")
    step.answers("3")
    assert step.tried(opened=(2, 1)).result.focus.scene.class_counts == {"versicolor": 50, "virginica": 50}


@walks
def mistakes_that_cost_more(step):
    def costing(cost):
        return step.scene.machine.with_cost(2, 1, cost)

    def versicolors(fit):
        return np.count_nonzero(fit.model.predict(fit.scene.inputs) == 1)

    step.says(lambda fit: fit.status == Status.OPTIMAL)
    dear = step.tried(machine=costing(10))
    assert versicolors(dear) < versicolors(step.reached(machine=costing(3))) < versicolors(step.start)
    assert dear.errors > step.start.errors


@walks
def tags_that_go_together(step):
    step.says(lambda fit: fit.problems == 3 and fit.exact_match < 0.9)
    step.tried()
    step.reached(machine=Structured(10))


# Outliers, clusters and neighbours


@walks
def one_class(step):
    step.says(lambda fit: len(fit.outliers) <= fit.nu * fit.points <= fit.support_vectors)
    assert step.tried(with_point(step.scene, (2, -1.5))).model.wrong[-1]
    step.reached(setting(step.scene, nu=0.5))


@walks
def clusters(step):
    def count(fit):
        return fit.result.with_clusters().clusters.max() + 1

    step.says(count)
    assert [count(step.tried(kernel=Gaussian(sigma))) for sigma in (0.3, 0.7, 2)] == [3, 2, 1]


@walks
def nearest_neighbours(step):
    step.says(lambda fit: (fit.errors == 0) == (fit.k == 1))
    step.tried(machine=Neighbours(15))
    step.reached(machine=Neighbours(3))
