import json
from fractions import Fraction

import numpy as np
import pytest
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel, sigmoid_kernel
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

import svmviz
from svmviz import Gaussian, Linear, Neighbours, Polynomial, Sigmoid
from svmviz.analysis.cross_validation import folds_of
from svmviz.analysis.surface import Grid, surface_of
from svmviz.cli import main
from svmviz.io.presets import preset
from svmviz.learning.training import train

RANDOM = np.random.default_rng(0)
POINTS, PROBES = RANDOM.normal(size=(60, 12)), RANDOM.normal(size=(80, 12))
SIGNS = np.where(POINTS[:, 0] * POINTS[:, 1] + 0.3 * POINTS[:, 2] > 0, 1.0, -1.0)
# Tenths are not exact in binary, so distances that tie by hand differ in their last bits.
TENTHS = RANDOM.integers(0, 5, size=(40, 2))
KERNELS = {
    Linear(): lambda points: points @ points.T,
    Gaussian(2): lambda points: rbf_kernel(points, gamma=1 / 8),
    Polynomial(3): lambda points: polynomial_kernel(points, degree=3, gamma=1),
    Sigmoid(0.02): lambda points: sigmoid_kernel(points, gamma=0.02, coef0=0),
}


@pytest.mark.parametrize("kernel", KERNELS, ids=str)
@pytest.mark.parametrize(("columns", "k"), [(2, 1), (2, 6), (12, 7)])
def test_f_is_scikit_learns_vote_at_the_kernels_distances(kernel, columns, k):
    gram = KERNELS[kernel](np.vstack([POINTS, PROBES])[:, :columns])
    squares = (gram.diagonal()[:, None] - 2 * gram + gram.diagonal())[:, :60]
    squares -= squares.min()  # the sigmoid's can be negative, which scikit-learn refuses
    oracle = KNeighborsClassifier(k, metric="precomputed").fit(squares[:60], SIGNS)
    fit = svmviz.fit(POINTS[:, :columns], SIGNS, kernel, Neighbours(k))
    found = fit.decision_function(np.vstack([POINTS, PROBES])[:, :columns])
    assert found == pytest.approx(oracle.predict_proba(squares) @ (-1, 1), abs=1e-12)


def test_a_narrow_gaussian_still_finds_the_nearest():
    fit = svmviz.fit(POINTS[:, :2], SIGNS, Gaussian(1e-4), Neighbours(3))
    assert (
        fit.predict(PROBES[:, :2]) == KNeighborsClassifier(3).fit(POINTS[:, :2], SIGNS).predict(PROBES[:, :2])
    ).all()


def exact_vote(squares, signs, k):
    kth = np.sort(squares)[k - 1]
    nearer, tied = signs[squares < kth], signs[squares == kth]
    return float((nearer.sum() + Fraction(int(tied.sum()), len(tied)) * (k - len(nearer))) / k)


@pytest.mark.parametrize("k", [1, 4, 9, 39])
@pytest.mark.parametrize("padding", [0, 10], ids=["tree", "all pairs"])
def test_points_that_tie_share_the_last_votes_also_when_one_is_left_out(k, padding):
    signs, squares = SIGNS[:40].astype(int), ((TENTHS[:, None] - TENTHS) ** 2).sum(axis=2)
    points = np.pad(100 + TENTHS / 10, ((0, 0), (0, padding)))
    model = train(points, SIGNS[:40], Linear(), Neighbours(k)).model
    assert model.decision == pytest.approx([exact_vote(row, signs, k) for row in squares], abs=1e-12)
    others = [exact_vote(np.delete(row, own), np.delete(signs, own), k) for own, row in enumerate(squares)]
    assert model.machine.left_out(model) == pytest.approx(others, abs=1e-12)


@pytest.mark.parametrize("scheme", ["ovo", "ovr"])
def test_neither_the_order_of_the_rows_nor_the_names_of_the_classes_decide_a_tie(scheme):
    points, labels, random = TENTHS[:39] / 10, np.arange(39) % 3, np.random.default_rng(1)
    places = np.vstack([points, PROBES[:, :2] / 4])

    def predicted(order, names):
        fit = svmviz.fit(points[order], names[labels[order]], machine=Neighbours(2), multiclass=scheme)
        return np.argsort(names)[fit.predict(places)].tolist()

    expected = predicted(np.arange(39), np.arange(3))
    assert all(predicted(random.permutation(39), random.permutation(3)) == expected for _ in range(4))


def test_one_against_the_rest_is_the_vote_among_all_classes():
    labels = np.arange(60) % 4
    fit = svmviz.fit(POINTS[:, :3], labels, machine=Neighbours(7), multiclass="ovr")
    shares = KNeighborsClassifier(7).fit(POINTS[:, :3], labels).predict_proba(PROBES[:, :3])
    assert fit.decision_function(PROBES[:, :3]) == pytest.approx(2 * shares - 1)


def test_with_more_neighbours_than_points_all_vote():
    fit = svmviz.fit([[0], [1], [2]], [1, 1, -1], machine=Neighbours(10))
    assert fit.decision_function([[-5], [2]]).tolist() == [1 / 3, 1 / 3]
    assert "all 3 points vote" in fit.message
    assert (fit.status, fit.support, fit.w, fit.dual) == ("ready", None, None, None)
    with pytest.raises(ValueError, match="no α"):
        fit.alpha  # noqa: B018


def test_only_comparing_all_pairs_has_a_limit():
    points = np.random.default_rng(0).normal(size=(2001, 2))
    assert svmviz.fit(points, points[:, 0] > 0, Polynomial(), Neighbours()).status == "ready"
    assert "up to 2,000 points" in svmviz.fit(points, points[:, 0] > 0, Sigmoid(), Neighbours()).message


def test_the_boundary_runs_along_the_edge_of_a_tied_vote():
    """The two nearest are both −1 left of x = 1.5, and tie from there to 2.5."""
    points = np.array([(0.0, 0), (1, 0), (3, 0), (4, 0)])
    model, grid = train(points, np.array([-1.0, -1, 1, 1]), Linear(), Neighbours(2)).model, Grid(0, 4, -1, 1, 60, 30)
    (line,) = surface_of(model, grid, grid.lattice).boundary
    assert line[:, 0] == pytest.approx(1.5, abs=2 / 59)
    assert np.ptp(line[:, 1]) == 2


def test_the_command_claims_no_weights_and_tunes_k_alone(capsys):
    assert main(["fit", "--preset", "moons", "--k", "3", "--kernel", "linear", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["machine"], report["kernel"]) == ({"name": "neighbours", "k": 3}, {"name": "linear"})
    assert [report[key] for key in ("alpha", "bias", "dual", "support")] == [None] * 4
    main(["fit", "--preset", "xor", "--k", "1"])
    assert not {"α", "b", "Margin", "Support", "optimal"} & set(capsys.readouterr().out.split())

    assert main(["tune", "--preset", "overlap", "--machine", "neighbours", "--json"]) == 0
    report, sample = json.loads(capsys.readouterr().out), preset("overlap").sample
    folds = PredefinedSplit(folds_of(sample.targets))
    predicted = cross_val_predict(KNeighborsClassifier(report["k"]), sample.scaled, sample.targets, cv=folds)
    assert report["cv_error"] == pytest.approx(np.mean(predicted != sample.targets))
    assert "sigma" not in report
