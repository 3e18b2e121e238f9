import pytest


def test_four_points_by_hand(run):
    result = run("bounds", "--preset", "four-points", "--json")
    # The circle has (1, 1) and (0, 0.2) as a diameter.
    wanted = {"radius": 0.41**0.5, "norm": 10 / 3, "vc_dimension": 3, "training_error": 0, "sv_bound": 0.5}
    assert result.status == 0
    assert {name: result.json[name] for name in wanted} == pytest.approx(wanted)
    assert result.json["radius_margin_bound"] == pytest.approx(1.64 * 100 / 9 / 4)
    assert result.json["caveats"]["radius_margin_bound"] == "vacuous"


def test_the_summary_shows_the_working(run):
    out = run("bounds", "--preset", "xor").out
    assert "300.0%  D²‖w‖²/n = 24·0.5/4  [vacuous]" in out
    assert "[needs h < n]" in out


def test_no_fit_gives_nulls(run):
    result = run("bounds", "--preset", "xor", "--kernel", "linear", "--json")
    assert (result.status, result.json["status"], result.json["loo_error"]) == (1, "not-separable", None)


def test_other_machines_have_errors_and_no_bounds(run):
    report = run("bounds", "--preset", "xor", "--machine", "squared-svm", "--json").json
    assert [report[name] for name in ("training_error", "loo_error", "cv_error", "sv_bound")] == [0, 1, 1, None]
    assert "this machine" in report["caveats"]["sv_bound"]
    assert "root mean square" in run("bounds", "--preset", "sinc", "--machine", "ridge").out
    assert run("bounds", "--preset", "xor", "--machine", "one-class").status == 2


def test_a_tiny_c_gets_no_good_bound_and_leave_one_out_says_why(run):
    report = run("bounds", "--preset", "moons", "--C", "0.01", "--json").json
    assert (report["margin_errors"], report["vc_bound"] > 1, report["loo_error"]) == (120, True, 1)
    assert "equally large" in report["caveats"]["loo_error"]


def test_noise_columns_and_the_learning_curve(run, monkeypatch):
    monkeypatch.setattr("svmviz.scene.sampling.MOST_POINTS", 20)
    flags = "--preset", "blobs", "--noise-columns", "3", "--learning-curve"
    report = run("bounds", *flags, "--json").json
    assert (report["vc_bound_h"], report["learning_curve"]["points"]) == (6, [10, 20])
    assert run("bounds", *flags).out.splitlines()[-3].split()[:3] == ["n", "Training", "error"]
    for wrong in (["xor", "--learning-curve"], ["xor", "--noise-columns", "1"], ["blobs", "--noise-columns", "-1"]):
        assert run("bounds", "--preset", *wrong).status == 2
