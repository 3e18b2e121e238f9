import numpy as np
import pytest

THREE = "x,y,tree\n0,0,oak\n0,1,oak\n4,0,ash\n4,1,ash\n2,5,elm\n2,6,elm\n"
TREES = ["oak", "oak", "ash", "ash", "elm", "elm"]


@pytest.fixture
def fitted(run, tmp_path):
    def fitted(text, *flags):
        (tmp_path / "data.csv").write_text(text)
        return run("fit", tmp_path / "data.csv", "--json", *flags)

    return fitted


@pytest.mark.parametrize(("flags", "scheme"), [((), "ovo"), (("--multiclass", "ovr"), "ovr")])
def test_three_classes_are_told_apart(fitted, flags, scheme):
    report = fitted(THREE, *flags).json
    assert (report["multiclass"], report["positive"], report["predicted"]) == (scheme, None, TREES)
    assert report["confusion"] == (2 * np.eye(3)).tolist()
    assert [len(problem["alpha"]) for problem in report["problems"]] == [4 if scheme == "ovo" else 6] * 3
    assert [list(report["classes"])[best] for best in np.argmax(report["decision"], axis=1)] == TREES


def test_a_positive_class_stands_against_the_rest(fitted, run):
    report = fitted(THREE, "--positive", "ash").json
    assert (report["multiclass"], report["positive"]) == (None, "ash")
    assert report["predicted"] == [name if name == "ash" else "the rest" for name in TREES]
    assert fitted(THREE, "--positive", "ash", "--multiclass", "ovr").status == 2
    assert run("fit", "--preset", "iris-species", "--positive", "setosa", "--json").json["multiclass"] is None


@pytest.mark.parametrize("heading", ["", "dose,effect\n"])
@pytest.mark.parametrize("xs", [[0.5, 1.25, 2, 4.5, 7], [1, 2, 3, 4, 5], [0, 0, 1, 1, 1]])
def test_two_columns_are_x_and_the_target(fitted, heading, xs):
    text = heading + "".join(f"{x},{3 * x - 1}\n" for x in xs)
    for flags in (("--machine", "ridge"), ("--epsilon", 0)):
        report = fitted(text, *flags, "--C", 1e6).json
        assert report["decision"] == pytest.approx([3 * x - 1 for x in xs], abs=1e-4)
        assert (*report["w"], report["bias"]) == pytest.approx((3, -1), abs=1e-4)
        assert "predicted" not in report


def test_the_label_is_the_target(fitted):
    report = fitted("y,x,note\n1,0.5,a\n3,1.5,b\n7,3.5,c\n", "--machine", "ridge", "--label", "y", "--C", 1e6).json
    assert report["features"] == ["x", "y"]
    assert report["decision"] == pytest.approx([1, 3, 7], abs=1e-4)


def test_regression_takes_a_test_file(fitted, tmp_path):
    (tmp_path / "test.csv").write_text("x,y\n0.7,1\n2.2,5\n")
    result = fitted("x,y\n0.5,1\n1.5,3\n3.5,7\n", "--machine", "ridge", "--test", tmp_path / "test.csv")
    assert result.json["test_points"] == 2, result.err


def test_one_class_needs_no_labels(fitted):
    report = fitted(
        "0,0\n0.1,0\n0,0.1\n0.1,0.1\n0.05,0.05\n9,9\n", "--machine", "one-class", "--nu", 0.7, "--sigma", 1
    ).json
    assert 5 in report["outliers"]
    assert sum(report["alpha"]) == pytest.approx(0.7 * 6)


def test_grades_go_in_the_order_of_their_numbers(fitted):
    report = fitted("x,y,class\n0,0,2\n1,1,9\n2,0,10\n0,1,2\n", "--machine", "ranking", "--C", 100).json
    assert (report["pair_error"], report["w"]) == (0, pytest.approx([1, 0]))


def test_a_flag_about_classes_is_not_dropped_in_silence(fitted):
    assert "--positive is ignored" in fitted(THREE, "--positive", "ash", "--grades", "ash", "elm", "oak").err


def test_an_impossible_nu_has_no_result(fitted):
    result = fitted(THREE, "--positive", "ash", "--nu", 0.9)
    assert (result.status, result.json["status"]) == (1, "infeasible")
