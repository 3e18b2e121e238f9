"""`svmviz.fit` on text and gaps, against a scikit-learn pipeline that prepares them."""

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import SVC

import svmviz
from svmviz.learning.capabilities import Capability
from svmviz.learning.machines.registry import MACHINES

RANDOM = np.random.default_rng(0)
FRAME = pd.DataFrame(
    {"town": RANDOM.choice(["Ayr", "Ely", "Rye"], 40), "age": RANDOM.normal(size=40), "owns": RANDOM.random(40) > 0.5}
)
Y = np.where(FRAME.age + (FRAME.town == "Ely") - 0.5 * FRAME.owns > 0, "yes", "no")
FRAME.loc[[3, 7], "age"] = np.nan
FRAME.loc[5, "town"] = None
FULL = FRAME.dropna()
FORMS = {
    "frame": lambda frame: frame,
    "categorical": lambda frame: frame.astype({"town": "category"}),
    "nullable": lambda frame: frame.convert_dtypes(),
    "objects": lambda frame: frame.to_numpy(dtype=object),
    "rows": lambda frame: frame.astype(object).where(frame.notna(), None).to_numpy().tolist(),
    "strings": lambda frame: frame.astype({"owns": int}).astype(object).fillna("").to_numpy().astype(str),
}


@pytest.fixture(scope="module")
def pipeline():
    steps = (OneHotEncoder(handle_unknown="ignore"), ["town"]), (SimpleImputer(strategy="median"), ["age"])
    columns = make_column_transformer(*steps, remainder="passthrough")
    return make_pipeline(columns, SVC(gamma=0.5, tol=1e-9)).fit(FRAME, Y)


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_text_and_gaps_give_the_pipeline_s_f(pipeline, form):
    fit = svmviz.fit(form(FRAME), Y, svmviz.Gaussian(1))
    with pytest.warns(UserWarning, match=r"Scored 3 rows with a gap.*X\[3\] \((age|x2)\), X\[5\] \((town|x1)\)"):
        assert fit.decision_function(form(FRAME)) == pytest.approx(pipeline.decision_function(FRAME), abs=1e-6)
    assert fit.predict(form(FULL)).tolist() == pipeline.predict(FULL).tolist()
    assert (fit.X.shape, fit.scale) == ((40, 6), "none")


def test_an_unseen_value_and_another_case_are_scored_with_a_warning(pipeline):
    fit, new = svmviz.fit(FRAME, Y, svmviz.Gaussian(1)), FULL[:2].assign(town=["Hull", "Ely"])
    with pytest.warns(UserWarning, match="Scored") as caught:
        decision = fit.decision_function(new.assign(town=["Hull", "ELY"]))
    assert decision == pytest.approx(pipeline.decision_function(new), abs=1e-6)
    assert [str(each.message) for each in caught] == [
        "Scored 1 row with a value that no training row has: X[0] ('Hull' in town).",
        "Scored 1 row with a value in another letter case, taken as the same: X[1] ('ELY' in town).",
    ]
    assert {each.filename for each in caught} == {__file__}


def test_skipping_gaps_is_fitting_the_other_rows():
    fit = svmviz.fit(FRAME, Y, gaps="skip")
    assert fit.w == pytest.approx(svmviz.fit(FULL, Y[FULL.index]).w)
    assert fit.names.tolist() == list(map(str, FULL.index))
    with pytest.raises(ValueError, match=r"X\[5\] has a gap in the column 'town'"):
        fit.predict(FRAME)


@pytest.mark.parametrize("columns", [["town"], ["town", "age"], ["town", "age", "owns"]], ids=len)
@pytest.mark.parametrize("name", MACHINES)
def test_every_machine_takes_raw_rows_and_is_saved_with_them(tmp_path, name, columns):
    machine = MACHINES[name]()
    y = np.arange(40.0) if machine.has(Capability.TARGET) else np.arange(40) % 3
    fit = svmviz.fit(FRAME[columns], y, svmviz.Gaussian(), machine, groups=np.arange(40) // 2)
    plain = svmviz.fit(fit.X, y, svmviz.Gaussian(), machine)
    fit.save(tmp_path / "fit.svmviz")
    loaded = svmviz.load(tmp_path / "fit.svmviz")
    assert repr(fit) == repr(loaded) == repr(plain)
    if fit.status == "optimal":
        assert loaded.decision_function(FULL) == pytest.approx(plain.decision_function(fit.X[FULL.index]))
        assert fit.predict(FULL).tolist() == loaded.predict(FULL).tolist()


def test_categories_that_are_numbers_get_indicators():
    zones = pd.DataFrame({"zone": pd.Categorical([1, 2, 3, 1, 2, 3])})
    fit = svmviz.fit(zones, [0, 1, 0, 0, 1, 0], machine=svmviz.SVM(100))
    assert fit.trained_on == ["zone = 1", "zone = 2", "zone = 3"]
    assert fit.predict([[2.0], [3]]).tolist() == [1, 0]


@pytest.mark.parametrize(("cell", "shown"), [("old", "'old'"), (pd.Timestamp("2020-01-02"), "'2020-01-02")])
def test_a_word_among_measurements_is_named(cell, shown):
    with pytest.raises(ValueError, match=rf"column 'age' of X must hold a number.*X\[39\] has {shown}"):
        svmviz.fit(FRAME.assign(age=[*FRAME.age[:39], cell]), Y)


def test_a_column_that_is_named_as_the_groups_is_no_input():
    fit = svmviz.fit(FRAME.assign(who=np.arange(40) // 4), Y, groups="who")
    assert fit.w == pytest.approx(svmviz.fit(FRAME, Y).w)
    assert np.bincount(fit._model.sample.groups).tolist() == [4] * 10


@pytest.mark.parametrize(("scale", "sigma"), [("none", 50), ("standard", 1)])
def test_a_sigma_that_nobody_gave_is_from_the_data(scale, sigma):
    X, y = [(50, 50), (-50, -50), (50, -50), (-50, 50)], [1, 1, 0, 0]
    fit = svmviz.fit(X, y, svmviz.Gaussian(), scale=scale)
    assert (fit.kernel.sigma, f"Gaussian(sigma={sigma}.0)" in repr(fit)) == (sigma, True)
    assert svmviz.fit(np.array(X) * 3, y, fit.kernel).kernel.sigma == sigma
    assert svmviz.fit(X, y, svmviz.Gaussian(1)).kernel.sigma == 1


def test_cross_validation_keeps_a_subject_s_rows_together():
    random, who = np.random.default_rng(1), np.repeat(np.arange(40), 3)
    X, y = random.normal(size=(40, 5))[who] + random.normal(size=(120, 5)) / 100, (np.arange(40) % 2)[who]
    leaky, honest = (svmviz.fit(X, y, svmviz.Gaussian(0.5), groups=groups).cv_scores for groups in (None, who))
    assert (leaky["accuracy"] > 0.9, honest["accuracy"] < 0.65) == (True, True)


@pytest.mark.parametrize(
    "form", [FORMS[name] for name in ("frame", "categorical", "nullable")] + [lambda frame: frame.astype({"age": "f4"})]
)
@pytest.mark.parametrize("label", [Y, np.arange(40) % 3, np.linspace(0, 9, 40) ** 2], ids=["two", "three", "number"])
def test_a_frame_loads_as_its_csv_does(tmp_path, form, label):
    frame = form(FRAME.assign(day=pd.date_range("2020-01-01", periods=40), id=np.arange(40) + 1, target=label))
    frame.to_csv(tmp_path / "table.csv", index=False)
    with pytest.warns(UserWarning, match=".") as notes:
        ours, theirs = svmviz.load(frame), svmviz.load(tmp_path / "table.csv")
    told = [str(note.message) for note in notes]
    assert told[: len(told) // 2] == told[len(told) // 2 :]
    assert (repr(ours), ours.trained_on, ours.scale) == (repr(theirs), theirs.trained_on, "standard")
    assert np.array_equal(ours.decision_function(FULL), theirs.decision_function(FULL))  # which lacks day and id


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_load_asks_for_an_unclear_label_and_keeps_the_index():
    frame = pd.DataFrame({"a": FRAME.age, "status": Y, "b": RANDOM.normal(size=40), "spread": RANDOM.normal(size=40)})
    with pytest.raises(ValueError, match=r"'status'.*label= names"):
        svmviz.load(frame)
    frame = frame.assign(status=[None, *Y[1:]]).rename(index="P{}".format)
    fit = svmviz.load(frame, label="status")
    assert (fit.y.tolist(), fit.names.tolist()) == (Y[1:].tolist(), frame.index[1:].tolist())
    with pytest.raises(TypeError, match="a path or a pandas DataFrame, not list"):
        svmviz.load([[1, 2]])


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "cells",
    [[f"${at},200.50" for at in range(1, 21)], pd.date_range("2020-01-01", periods=20)],
    ids=["prices", "dates"],
)
def test_a_loaded_frame_s_own_rows_are_read_as_they_were_for_training(cells):
    frame = pd.DataFrame({"x": cells, "target": np.arange(20) ** 1.5})
    fit = svmviz.load(frame)
    assert fit.X.shape == (20, 1)
    assert np.array_equal(fit.predict(frame), fit.predict(fit.X))


def test_like_finds_gamma_on_the_prepared_rows():
    fit = svmviz.fit(FRAME, Y, like=SVC())
    theirs = SVC(tol=1e-9).fit(fit.X, Y)
    assert fit.decision_function(FULL) == pytest.approx(theirs.decision_function(fit.X[FULL.index]), abs=1e-6)
