"""`like=` gives the f that scikit-learn's own estimator learns."""

from itertools import combinations

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC, SVR, LinearSVC, NuSVC, NuSVR, OneClassSVM

import svmviz

RANDOM = np.random.default_rng(3)
X, NEW = (RANDOM.normal(size=(count, 3)) * [1, 2, 0.5] + [0.5, -1, 1] for count in (60, 25))
HEIGHT = X[:, 0] + 0.2 * X[:, 1] ** 2 + RANDOM.normal(size=60) / 2
SIDES = np.where(HEIGHT > 2, "ill", "well")
THREE = np.digitize(HEIGHT, [0.7, 2])
KERNELS = [
    {"kernel": "linear"},
    {},
    {"gamma": "auto"},
    {"gamma": 0.7},
    {"kernel": "poly"},
    {"kernel": "poly", "degree": 2, "gamma": 0.3, "coef0": 1.5},
    {"kernel": "poly", "degree": 2, "gamma": 1, "coef0": 1},
]
ESTIMATORS = [
    *(kind(**own, **kernel) for kind, own in ((SVC, {"C": 3}), (NuSVC, {"nu": 0.55})) for kernel in KERNELS),
    *(SVR(C=2, epsilon=0.3, **kernel) for kernel in KERNELS),
    *(OneClassSVM(nu=0.3, **kernel) for kernel in (*KERNELS[1:4], KERNELS[-1])),
    OneClassSVM(),
    SVC(kernel="sigmoid", gamma=0.01, coef0=-0.5),
    SVC(class_weight="balanced"),
    SVC(class_weight={"ill": 4}),
    SVC(kernel="poly", coef0=1, class_weight={"ill": 2, "well": 0.5, "absent": 9}),
]


@pytest.mark.parametrize("scaled", [False, True], ids=["alone", "scaled"])
@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
def test_f_is_scikit_learn_s(estimator, scaled):
    regression, like = isinstance(estimator, SVR), clone(estimator).set_params(tol=1e-9)
    like, y = make_pipeline(StandardScaler(), like) if scaled else like, HEIGHT if regression else SIDES
    fit = svmviz.fit(X, y, like=like)
    expected = like.fit(X, y).predict(NEW) if regression else like.fit(X, y).decision_function(NEW)
    # scikit-learn keeps K in single precision.
    assert fit.decision_function(NEW) == pytest.approx(expected, abs=1e-4 * max(1, np.abs(expected).max()))
    fitted = svmviz.fit(X, y, like=like)
    assert (fitted.kernel, fitted.machine, fitted.scale) == (fit.kernel, fit.machine, fit.scale)


@pytest.mark.parametrize("like", [SVC(C=5, tol=1e-9), NuSVC(nu=0.3, tol=1e-9)], ids=repr)
def test_three_classes_have_the_same_problems_and_predictions(like):
    fit = svmviz.fit(X, THREE, like=like)
    pairs = clone(like).set_params(decision_function_shape="ovo").fit(X, THREE).decision_function(NEW)
    ours = {member.sides: member.model.decide(NEW) for member in fit._model.members}
    for (first, second), expected in zip(combinations(range(3), 2), pairs.T, strict=True):
        assert -ours[second, first] == pytest.approx(expected, abs=1e-4)
    assert fit.predict(NEW).tolist() == clone(like).set_params(break_ties=True).fit(X, THREE).predict(NEW).tolist()


def test_steps_that_do_nothing_are_passed_over():
    steps = [("a", "passthrough"), ("b", None), ("c", StandardScaler(with_mean=False, with_std=False))]
    fit = svmviz.fit(X, SIDES, like=Pipeline([*steps, ("svm", SVC(gamma=2))]))
    assert (fit.scale, fit.kernel) == ("none", svmviz.Gaussian(0.5))


class Mine(SVC):
    pass


@pytest.mark.parametrize(
    ("like", "cause"),
    [
        (LinearSVC(), "not LinearSVC"),
        (NuSVR(), "not NuSVR"),
        (Mine(), r"not \S+\.Mine"),
        (SVC, "the class SVC itself"),
        ("SVC", "not str"),
        (GridSearchCV(SVC(), {}), "GridSearchCV has no best estimator yet"),
        (make_pipeline(MinMaxScaler(), SVC()), "after MinMaxScaler"),
        (make_pipeline(StandardScaler(), PCA(), SVC()), "StandardScaler and PCA"),
        (make_pipeline(StandardScaler(with_mean=False), SVC()), "with_mean=False"),
        (SVC(kernel="precomputed"), "a kernel matrix is square"),
        (SVC(kernel=np.dot), "kernel=.*dot"),
        (SVC(gamma=0), "gamma=0"),
        (SVC(kernel="poly", coef0=-1), "coef0=-1"),
        (SVC(kernel="poly", degree=11), "degree=11"),
        (SVC(kernel="poly", gamma=1e-60), r"gamma=1e-60.*Scale the columns"),
        (OneClassSVM(kernel="poly"), "gamma='scale'"),
        (SVC(class_weight={"il": 2}), "no class 'il'"),
        (SVC(class_weight={"ill": 0}), "class_weight"),
        (SVC(class_weight={"well": 0}), "class_weight"),
        (NuSVC(class_weight="balanced"), "class_weight='balanced'"),
    ],
)
def test_what_cannot_be_reproduced_is_refused_by_name(like, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        svmviz.fit(X, SIDES, like=like)


def test_three_classes_cannot_be_given_weights_of_their_own():
    with pytest.raises(ValueError, match=r"class_weight.*more than two only as 'balanced'"):
        svmviz.fit(X, THREE, like=SVC(class_weight={0: 2}))


@pytest.mark.parametrize(
    "other", [{"kernel": svmviz.Linear()}, {"machine": svmviz.SVM()}, {"scale": "range"}, {"multiclass": "ovr"}]
)
def test_no_other_setting_is_silently_overridden(other):
    with pytest.raises(ValueError, match=f"leave out {next(iter(other))}"):
        svmviz.fit(X, SIDES, like=SVC(), **other)


@pytest.mark.parametrize("units", [(1e3, 1e3, 1e3), (10, 3e4, 1), (1e9, 1e9, 1e8), (1e-4, 1e-4, 1e-4)], ids=str)
@pytest.mark.parametrize("kind", [SVC, SVR])
@pytest.mark.parametrize("coef0", [0, 1])
def test_a_polynomial_on_raw_units_is_reproduced_and_can_be_saved(tmp_path, kind, units, coef0):
    like, y = kind(kernel="poly", coef0=coef0, tol=1e-9), HEIGHT if kind is SVR else SIDES
    fit, new = svmviz.fit(X * units, y, like=like), NEW * units
    expected = getattr(like.fit(X * units, y), "predict" if kind is SVR else "decision_function")(new)
    assert fit.status == "optimal"
    assert fit.decision_function(new) == pytest.approx(expected, abs=1e-4 * max(1, np.abs(expected).max()))
    fit.save(tmp_path / "raw.svmviz")
    assert svmviz.load(tmp_path / "raw.svmviz").machine == fit.machine


@pytest.mark.parametrize(
    "search",
    [
        GridSearchCV(make_pipeline(StandardScaler(), SVC(tol=1e-9)), {"svc__C": [0.01, 7]}, cv=2),
        make_pipeline(StandardScaler(), GridSearchCV(SVC(tol=1e-9), {"C": [0.01, 7]}, cv=2)),
    ],
    ids=["of a pipeline", "in a pipeline"],
)
def test_a_fitted_search_gives_its_best_estimator(search):
    fit = svmviz.fit(X, SIDES, like=search.fit(X, SIDES))
    assert (fit.machine.C, fit.scale) == (7, "standard")
    assert fit.decision_function(NEW) == pytest.approx(search.decision_function(NEW), abs=1e-4)
