"""Dates, masks, sparse matrices and missing labels in Python."""

from datetime import timedelta, timezone

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import svmviz

DAYS = 18262 + np.arange(20.0)  # from 2020-01-01
DATES = np.datetime64("2020-01-01") + np.arange(20) * np.timedelta64(1, "D")
HEIGHT = np.sin(np.arange(20) / 6)
RANDOM = np.random.default_rng(0)
X = RANDOM.integers(0, 4, (20, 3)).astype(float)
Y = (X[:, 0] + X[:, 1] > 3).astype(int)
FAR_EAST = timezone(timedelta(hours=9))
TIMES = {
    **{unit: DATES.astype(f"M8[{unit}]")[:, None] for unit in ("D", "s", "us", "ns")},
    "flat": DATES.astype("M8[ns]"),
    "dates": [[day] for day in DATES.tolist()],
    "scalars": [[day] for day in DATES.astype("M8[ns]")],
    "rows": list(DATES.astype("M8[ns]")[:, None]),
    "series": pd.Series(DATES.astype("M8[ns]")),
    "frame": pd.DataFrame({"day": DATES.astype("M8[us]")}),
    "zone": pd.DataFrame({"day": pd.DatetimeIndex(DATES, tz="UTC").tz_convert(FAR_EAST)}),
    "zoned series": pd.Series(pd.DatetimeIndex(DATES, tz="UTC").tz_convert(FAR_EAST)),
    "hours": (DAYS * 24).astype("m8[h]"),
    "durations": pd.DataFrame({"day": pd.to_timedelta(DAYS, "D")}),
}


@pytest.mark.parametrize("times", TIMES.values(), ids=TIMES)
def test_times_count_in_days_whatever_their_unit(times):
    in_days, fit = (svmviz.fit(each, HEIGHT, machine=svmviz.Ridge()) for each in (DAYS, times))
    assert fit.X[:, 0].tolist() == DAYS.tolist()
    assert in_days.predict(times) == pytest.approx(in_days.predict(DAYS))
    assert fit.predict(TIMES["ns"]) == pytest.approx(in_days.predict(DAYS))


@pytest.mark.parametrize("name", ["flat", "hours", "zoned series"])
def test_times_as_targets_count_in_days(name):
    assert svmviz.fit(HEIGHT, TIMES[name], machine=svmviz.Ridge()).y.tolist() == DAYS.tolist()


def test_a_time_that_is_missing_or_masked_is_a_gap():
    for times in (np.append(np.datetime64("NaT", "ns"), DATES[1:]), np.ma.array(DATES, mask=np.arange(20) == 0)):
        assert svmviz.fit(times, HEIGHT, machine=svmviz.Ridge()).X[0, 0] == np.median(DAYS[1:])
    with pytest.raises(ValueError, match="months or years"):
        svmviz.fit(np.arange(20).astype("m8[M]"), HEIGHT, machine=svmviz.Ridge())


@pytest.mark.parametrize("form", [np.ma.copy, list, lambda rows: rows.astype(int), lambda rows: rows.astype(str)])
def test_masked_cells_are_gaps(form):
    hidden = np.arange(60).reshape(20, 3) % 13 == 0
    masked, gappy = form(np.ma.array(np.where(hidden, -999, X), mask=hidden)), np.where(hidden, np.nan, X)
    fit, expected = svmviz.fit(masked, Y), svmviz.fit(gappy, Y)
    assert np.array_equal(fit.X, expected.X)
    with pytest.warns(UserWarning, match="gap"):
        assert np.array_equal(fit.decision_function(masked), expected.decision_function(expected.X))
    assert len(svmviz.fit(masked, Y, gaps="skip").X) == 15


@pytest.mark.parametrize("kind", [sparse.csr_matrix, sparse.csc_array, sparse.coo_array, sparse.dok_array])
def test_a_sparse_matrix_is_its_dense_one(kind):
    assert np.array_equal(svmviz.fit(kind(X), Y).decision_function(kind(X)), svmviz.fit(X, Y).decision_function(X))


def test_a_vast_sparse_matrix_is_refused_before_it_is_written_out():
    with pytest.raises(ValueError, match=r"\(20000, 1000000\) is too large"):
        svmviz.fit(sparse.coo_array((20_000, 1_000_000)), np.arange(20_000) % 2)


def with_gap(gap, kinds=("no", "yes")):
    return [gap if at == 2 else kinds[label] for at, label in enumerate(Y)]


@pytest.mark.parametrize(
    "y",
    [
        *(with_gap(gap) for gap in (None, np.nan, pd.NA)),
        *(pd.Series(with_gap(None), dtype=kind) for kind in (object, "string", "category")),
        *(pd.Series(with_gap(None, (0, 1)), dtype=kind) for kind in (float, "Int64", "boolean")),
        np.ma.array(Y, mask=np.arange(20) == 2),
        pd.DataFrame({"a": with_gap(None, (0, 1)), "b": Y}, dtype="Int64"),
    ],
)
def test_a_missing_label_is_named(y):
    with pytest.raises(ValueError, match=r"y\[2\] is missing"):
        svmviz.fit(X, y)
    assert svmviz.fit(X, y, machine=svmviz.OneClass()).trained_on == ["x1", "x2", "x3"]


def test_labels_of_mixed_kinds_are_refused():
    with pytest.raises(ValueError, match="y mixes text"):
        svmviz.fit(X, pd.Series(with_gap(3)))
