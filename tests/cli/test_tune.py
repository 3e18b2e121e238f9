import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.svm import SVC

from svmviz.analysis.cross_validation import folds_of
from svmviz.io.presets import preset


def test_the_printed_setting_has_the_printed_error(run):
    result, scene = run("tune", "--preset", "overlap", "--json"), preset("overlap")
    rival = SVC(C=result.json["C"], gamma=0.5 / result.json["sigma"] ** 2, tol=1e-9)
    guesses = cross_val_predict(rival, scene.projection.points, scene.signs, cv=PredefinedSplit(folds_of(scene.signs)))
    assert (result.status, result.err) == (0, "")
    assert result.json["cv_error"] == np.mean(guesses != scene.signs)


def test_four_points_get_four_folds(run):
    result = run("tune", "--preset", "xor", "--C", 3)
    assert "--C is ignored" in result.err
    assert "(4 of 4 points)" in result.out
    assert "4-fold" in result.out


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--machine", "perceptron", "--kernel", "linear"), "no setting to tune"),
        (("--score", "r2"), "not for two classes"),
    ],
)
def test_no_setting_and_another_task_s_score_are_refused(run, flags, cause):
    result = run("tune", "--preset", "xor", *flags)
    assert (result.status, result.out) == (2, "")
    assert cause in result.err


def test_a_class_of_one_has_no_answer(run, tmp_path):
    (tmp_path / "few.csv").write_text("x,y,class\n0.5,0.1,a\n1.5,0.2,a\n2.5,1.3,a\n3.5,2.4,b\n")
    result = run("tune", tmp_path / "few.csv", "--json")
    assert (result.status, result.json["C"], result.json["sigma"]) == (1, None, None)
    assert "two points of each class" in result.json["message"]
