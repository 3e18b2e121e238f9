import numpy as np
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from svmviz.learning.groups import Grouping, copies_among
from svmviz.learning.kernels import Gaussian
from svmviz.learning.preparation import GAP, POOLED, UNSEEN, Preparation

rng = np.random.default_rng(0)


def test_it_is_scikit_learn_s_pipeline_learned_from_the_training_rows_alone():
    cells = np.column_stack([rng.exponential(size=(60, 2)), rng.integers(0, 4, 60)])
    cells[rng.random(cells.shape) < 0.2] = np.nan
    cells[50:55, 2] = 4, UNSEEN, 4, 0, np.nan
    training = np.arange(60) < 50
    ours = Preparation(cells, "standard", {2: 5}).of_rows(training)
    steps = (SimpleImputer(strategy="median"), [0, 1]), (OneHotEncoder(handle_unknown="ignore"), [2])
    theirs = make_pipeline(make_column_transformer(*steps, sparse_threshold=0), StandardScaler()).fit(cells[training])
    np.testing.assert_allclose(ours.scaler(ours.encoded(cells)), theirs.transform(cells), atol=1e-12)


@pytest.mark.parametrize(("rare", "indicators"), [(18, tuple(range(20))), (19, (0, 1, POOLED))])
def test_rare_values_are_pooled_only_past_twenty(rare, indicators):
    cells = np.array([0, 0, 0, 1, 1, 1, *range(2, 2 + rare)], dtype=float)[:, None]
    preparation = Preparation(cells, text={0: 2 + rare})
    assert (preparation.indicators[0], preparation.inputs.sum(axis=1).tolist()) == (indicators, [1] * len(cells))


def test_a_column_that_is_all_gaps_is_a_constant():
    preparation = Preparation(np.full((3, 2), np.nan), "standard", {1: 2})
    assert (preparation.indicators[1], preparation.inputs.tolist()) == ((GAP,), [[0, 1]] * 3)


def test_equal_measurements_are_copies_but_equal_small_counts_are_chance():
    measured, counts = rng.normal(size=(50, 3)), rng.integers(0, 3, (200, 3)).astype(float)
    groups = copies_among(np.vstack([measured, measured[:5]]), [0, 1, 2])
    assert (groups[50:].tolist(), len(set(groups))) == (groups[:5].tolist(), 50)
    assert (copies_among(measured, [0, 1, 2]), copies_among(counts, [0, 1, 2])) == (None, None)


def test_a_copy_joins_two_subjects():
    table = np.column_stack([rng.normal(size=(40, 2)), np.arange(40) // 2])
    table[39, :2] = table[0, :2]
    groups = Grouping(table, 2, (0, 1), (0, 1), np.arange(40)).groups
    assert (np.flatnonzero(groups == groups[0]).tolist(), len(set(groups))) == ([0, 1, 38, 39], 19)


def test_a_sigma_from_the_data_is_scikit_learn_s_default_on_standardised_inputs():
    points = StandardScaler().fit_transform(rng.normal(size=(30, 8)))
    assert (Gaussian().suited_to(points).gamma, Gaussian(1).suited_to(points).sigma) == (pytest.approx(1 / 8), 1)
