import os
import subprocess
import sys

import numpy as np
import pytest

from svmviz.io.presets import PRESETS
from tests.learning.oracle import moons


def test_four_points(run):
    report = run("fit", "--preset", "four-points", "--json").json
    assert (report["status"], report["points"], report["support"]) == ("optimal", 4, [1, 3])
    assert (report["w"], report["bias"]) == ([0, pytest.approx(10 / 3)], pytest.approx(-5 / 3))
    assert report["alpha"] == [0, pytest.approx(50 / 9), 0, pytest.approx(50 / 9)]
    assert "Margin width     0.6\n" in run("fit", "--preset", "four-points").out


def test_xor(run):
    report = run("fit", "--preset", "xor", "--json").json
    assert (report["alpha"], report["bias"]) == (pytest.approx([1 / 8] * 4), 0)
    assert "w" not in report
    report = run("fit", "--preset", "xor", "--machine", "perceptron", "--json").json
    assert (report["status"], report["decision"]) == ("converged", [8, 8, -8, -8])


@pytest.mark.parametrize(
    ("kernel", "correct", "support", "dual"),
    [
        ("linear", 100, range(100, 151), 500000),
        ("polynomial", 146, [14], 39254.376),
        ("gaussian", 147, [14], 31427.449),
    ],
)
def test_iris(run, kernel, correct, support, dual):
    report = run("fit", "--preset", "iris", "--kernel", kernel, "--json").json
    assert report["classes"] == {"setosa": 50, "versicolor": 50, "virginica": 50}
    assert (report["accuracy"], report["dual"]) == (pytest.approx(correct / 150), pytest.approx(dual, abs=1e-3))
    assert len(report["support"]) in support


@pytest.mark.parametrize("name", PRESETS)
def test_every_preset_opens_with_a_certified_fit(run, name):
    assert run("fit", "--preset", name, "--json").json["status"] == "optimal"


def test_a_file_is_unscaled_and_its_larger_label_is_positive(run, tmp_path):
    (tmp_path / "a.csv").write_text("x1,x2,label\n0,0,2\n4,0,10\n")
    report = run("fit", tmp_path / "a.csv", "--C", "inf", "--json").json
    assert (report["w"], report["bias"], report["alpha"]) == ([0.5, 0], -1, [1 / 8, 1 / 8])


def test_no_fit_is_status_1_with_a_sentence(run):
    done = run("fit", "--preset", "xor", "--kernel", "linear", "--json")
    assert (done.status, done.json["status"], "alpha" in done.json) == (1, "not-separable", False)
    assert "finite C" in run("fit", "--preset", "iris", "--C", "inf").out


def test_a_setting_alone_chooses_its_kernel_and_an_unused_one_is_mentioned(run):
    assert run("fit", "--preset", "xor", "--sigma", 2, "--json").json["kernel"] == {"name": "gaussian", "sigma": 2}
    assert "--sigma is ignored" in run("fit", "--preset", "xor", "--kernel", "polynomial", "--sigma", 2).err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "FILE"),
        ("missing.csv", "missing.csv"),
        ("a.csv --preset xor", "not both"),
        ("--preset nope", "nope"),
        ("--preset xor --C 0", "--C"),
        ("--preset xor --C nan", "--C"),
        ("--preset xor --sigma -1", "--sigma"),
        ("--preset xor --degree 2.5", "--degree"),
        ("--preset xor --frobnicate", "--frobnicate"),
    ],
)
def test_a_bad_flag_is_status_2_with_one_line(run, words, cause):
    done = run("fit", *words.split())
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert cause in done.err


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there is always a display")
def test_without_a_display_it_points_to_the_commands_that_need_none():
    bare = {key: value for key, value in os.environ.items() if "DISPLAY" not in key and key != "QT_QPA_PLATFORM"}
    done = subprocess.run([sys.executable, "-m", "svmviz"], env=bare, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "no display" in done.stderr
    assert "svmviz fit" in done.stderr


def test_the_solver_can_be_chosen_and_is_named(run, tmp_path):
    def table(count):
        points, signs = moons(count)
        np.savetxt(tmp_path / "moons.csv", np.column_stack([points, signs]), delimiter=",")
        return "fit", tmp_path / "moons.csv", "--sigma", 0.05, "--json"

    quick, plain = (run(*table(600), "--solver", solver).json for solver in ("auto", "cvxopt"))
    assert (quick["solver"], plain["solver"]) == ("smo", "cvxopt")
    assert quick["alpha"] == pytest.approx(plain["alpha"], abs=1e-8)
    refused = run(*table(2002), "--solver", "cvxopt").json
    assert (refused["status"], "up to 2,000 points" in refused["message"]) == ("too-large", True)
    ignored = run("fit", "--preset", "xor", "--machine", "perceptron", "--solver", "cvxopt", "--json")
    assert (ignored.json["solver"], "--solver is ignored" in ignored.err) == ("perceptron", True)
