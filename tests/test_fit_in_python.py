"""What a Fit holds, how it finds a DataFrame's columns, and how it is saved, loaded and drawn."""

import json
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import svmviz
from svmviz.cli import main
from svmviz.learning.capabilities import Capability
from svmviz.learning.machines.registry import MACHINES

X = np.random.default_rng(0).normal(size=(24, 3)) * [1, 10, 0.1]
Y = np.where(X[:, 0] + X[:, 1] / 10 > 0, "yes", "no")
FRAME = pd.DataFrame(X, columns=["age", "pay  rate", 7], index=pd.Index([f"P{row}" for row in range(24)], name="id"))


@pytest.fixture
def reloaded(tmp_path):
    def reloaded(fit):
        fit.save(tmp_path / "fit.svmviz")
        return svmviz.load(str(tmp_path / "fit.svmviz"))

    return reloaded


def test_a_fit_keeps_its_own_copy_of_what_it_was_given():
    points, labels = X.copy(), Y.copy()
    fit = svmviz.fit(points, labels, svmviz.Gaussian(2), svmviz.NuSVM(0.3), scale="range")
    points[0], labels[:] = 0, "no"
    assert (fit.X.tolist(), fit.y.tolist(), fit.names) == (X.tolist(), Y.tolist(), None)
    assert "Gaussian(sigma=2.0), NuSVM(nu=0.3), scale='range', 24 points × 3 columns" in repr(fit)


@pytest.mark.parametrize("kinds", [2, 3])
@pytest.mark.parametrize("name", MACHINES)
def test_a_saved_fit_loads_to_the_last_bit(reloaded, name, kinds):
    machine = MACHINES[name]()
    y = X.sum(axis=1) if machine.has(Capability.TARGET) else np.resize([10, 9, 2][:kinds], len(X))
    fit = svmviz.fit(FRAME, y, svmviz.Gaussian(1 / 3), machine, scale="standard", multiclass="ovr")
    loaded = reloaded(fit)
    assert repr(loaded) == repr(fit)
    for member in ("X", "y", "names", "trained_on", "support"):
        assert np.array_equal(getattr(loaded, member), getattr(fit, member))
    assert np.array_equal(loaded.decision_function(X + 0.1), fit.decision_function(X + 0.1))
    assert np.array_equal(loaded.predict(FRAME), fit.predict(X))


@pytest.mark.parametrize(
    "kinds", [[0, 1], ["0", "1"], [False, True], [1.0, 2.0], [0.1, 1e-9], ["1", "1.0"], [" a  b", ""], [5, 5]], ids=repr
)
def test_labels_load_as_they_were_given(reloaded, kinds):
    assert repr(reloaded(svmviz.fit(X[:2], kinds)).y.tolist()) == repr(kinds)


@pytest.mark.parametrize("y", [[], [1] * 24], ids=["empty", "one class"])
def test_a_fit_without_a_model_is_saved_too(reloaded, y):
    fit = svmviz.fit(X[: len(y)], y)
    assert reloaded(fit).message == fit.message


def test_only_scenes_are_saved(tmp_path):
    table = tmp_path / "table.csv"
    FRAME.to_csv(table)
    with pytest.raises(ValueError, match=r"must end in \.svmviz"):
        svmviz.fit(X, Y).save(table)
    with pytest.raises(FileNotFoundError):
        svmviz.load(tmp_path / "none.svmviz")


@pytest.mark.parametrize("flags", [[], ["--positive", "0"]], ids=["each class", "against the rest"])
def test_a_table_s_scene_loads_as_the_command_line_fits_it(tmp_path, capsys, flags):
    table = FRAME.rename(columns=str).assign(town=np.resize(["Ayr", "Ely"], 24), label=np.arange(24) % 3)
    table.to_csv(tmp_path / "in.csv")
    words = ["fit", str(tmp_path / "in.csv"), "--train-on", "age", "town", "--split", "0.25", "--sigma", "1", *flags]
    assert main([*words, "--json", "--save", str(tmp_path / "in.svmviz")]) == 0
    printed, fit = json.loads(capsys.readouterr().out), svmviz.load(tmp_path / "in.svmviz")
    assert (fit.trained_on, fit.names.tolist()) == (printed["trained_on"], printed["names"])
    assert fit.decision_function(table.loc[printed["test_names"]]) == pytest.approx(np.array(printed["test_decision"]))
    assert list(map(str, fit.predict(fit.X))) == printed["predicted"]
    labels = table.label[fit.names]
    assert fit.y.tolist() == (np.where(labels == 0, "0", "the rest") if flags else labels).tolist()


def test_a_frame_s_columns_are_found_by_name(reloaded):
    made = svmviz.fit(FRAME, Y)
    for fit in (made, reloaded(made)):
        assert np.array_equal(fit.decision_function(FRAME.iloc[:, ::-1].assign(note="a")), fit.decision_function(X))
        with pytest.raises(ValueError, match="no column 'age'"):
            fit.predict(FRAME.rename(columns={"age": "Age"}))
        with pytest.raises(ValueError, match="more than one column 'age'"):
            fit.predict(pd.concat([FRAME[["age"]] + 1, FRAME], axis=1))
        with pytest.raises(ValueError, match="column 'age' of X must hold a number"):
            fit.predict(FRAME.assign(age="old"))


def test_a_fit_of_arrays_takes_a_frame_by_position(reloaded):
    made = svmviz.fit(X, Y)
    for fit in (made, reloaded(made)):
        assert np.array_equal(fit.decision_function(FRAME), made.decision_function(X))


@pytest.mark.parametrize(
    ("index", "names"),
    [(None, None), (["a", "b"], ["a", "b"]), (range(4, 6), ["4", "5"]), ([["a", "a"], [1, 2]], ["a, 1", "a, 2"])],
)
def test_the_index_names_the_rows(index, names):
    assert np.array_equal(svmviz.fit(pd.DataFrame(X[:2], index=index), [0, 1]).names, names)


def test_the_plot_is_the_command_line_s(tmp_path, qapp):
    fit = svmviz.fit(FRAME, np.arange(24) % 3, svmviz.Gaussian(), scale="standard")
    fit.save(tmp_path / "fit.svmviz")
    assert svmviz.plot(fit, tmp_path / "ours.svg", view="margin", size=(90, 80), title="Mine") is None
    flags = "--view", "margin", "--size", "90x80", "--title", "Mine"
    main(["plot", str(tmp_path / "fit.svmviz"), *flags, "-o", str(tmp_path / "theirs.svg")])
    # Which letters share a run depends on the platform's fonts, so the runs are joined.
    ours, theirs = (
        "".join(ElementTree.parse(tmp_path / name).getroot().itertext()).replace("\n", "")
        for name in ("ours.svg", "theirs.svg")
    )
    assert ours == theirs
    assert "Mine" in ours
    assert "kernel: Gaussian" in ours
    with pytest.raises(ValueError, match="a width and a height"):
        svmviz.plot(fit, size=85)


def test_an_inline_plot_needs_no_display_and_loads_nothing_into_the_caller():
    script = """
import sys, svmviz
assert svmviz.plot(svmviz.fit([[0, 0], [1, 1]], [0, 1]))._repr_png_().startswith(b"\\x89PNG")
assert not {"PySide6", "sklearn", "pandas"} & set(sys.modules)
"""
    env = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "QT_QPA_PLATFORM")}
    subprocess.run([sys.executable, "-c", script], env=env, cwd=Path(__file__).parent.parent, check=True)


@pytest.mark.parametrize(("options", "cause"), [({"path": "a.gif"}, "must end in"), ({"view": "3d"}, "view must be")])
def test_a_bad_plot_names_its_cause(options, cause):
    with pytest.raises(ValueError, match=cause):
        svmviz.plot(svmviz.fit(X, Y), **options)
