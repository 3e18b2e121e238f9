import numpy as np
import pytest
from scipy.stats import sem
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.svm import SVC

from svmviz.analysis.cross_validation import folds_of
from svmviz.io.presets import preset

LINEAR = ("tune", "--preset", "overlap", "--kernel", "linear")


def test_the_best_and_the_simplest_have_their_printed_scores(run):
    answer, scene = run(*LINEAR, "--score", "f1", "--json").json, preset("overlap")
    folds, simplest = PredefinedSplit(folds_of(scene.signs)), answer["simplest"]
    for chosen in (answer, simplest):
        rival = SVC(C=chosen["C"], kernel="linear", tol=1e-9)
        f1, accuracy = (
            cross_val_score(rival, scene.projection.points, scene.signs, cv=folds, scoring=by) for by in ("f1", None)
        )
        assert chosen["fold_scores"] == pytest.approx(f1)
        assert (chosen["score_value"], chosen["standard_error"]) == pytest.approx((f1.mean(), sem(f1)))
        assert chosen["cv_error"] == pytest.approx(1 - np.mean(accuracy))
    assert simplest["C"] < answer["C"]

    best_lines, simplest_lines = (part.split() for part in run(*LINEAR, "--score", "f1").out.split("error of it:"))
    for printed, chosen in ((best_lines, answer), (simplest_lines, simplest)):
        assert printed[:4] == ["C", f"{chosen['C']:g}", "F1", f"{chosen['score_value']:.3f}"]


def test_tuning_on_the_test_points_is_warned_of_and_nothing_else_uses_them(run):
    result = run(*LINEAR, "--split", 0.3, "--score", "test_error", "--json")
    assert "Tuning on the test points" in result.err
    assert "Tuning on the test points" in result.json["message"]
    assert result.json["simplest"] is None
    assert run(*LINEAR, "--split", 0.3).err == ""
    assert run(*LINEAR, "--score", "test_error").status == 1


def test_a_machine_that_refuses_every_setting_says_why(run):
    result = run("tune", "--preset", "overlap", "--kernel", "sigmoid", "--machine", "least-squares", "--json")
    assert (result.status, result.json["slope"]) == (1, None)
    assert "eigenvalue" in result.json["message"]
