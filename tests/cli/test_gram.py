import numpy as np
import pytest


def test_the_gram_matrix_of_xor(run):
    report = run("gram", "--preset", "xor", "--json").json
    assert report == {
        "matrix": (1 + 8 * np.eye(4)).tolist(),
        "eigenvalues": pytest.approx([12, 8, 8, 8]),
        "rank": 4,
        "mercer": True,
    }
    assert "12, 8, 8, 8" in run("gram", "--preset", "xor").out


def test_the_sigmoid_fails_the_mercer_check(run):
    report = run("gram", "--preset", "moons", "--slope", 1, "--coef0", -1, "--json").json
    assert report["mercer"] is False
    assert report["eigenvalues"][-1] == pytest.approx(np.linalg.eigvalsh(report["matrix"])[0])


def test_too_many_points_are_refused(run, tmp_path):
    (tmp_path / "many.csv").write_text("a,b,y\n" + "".join(f"{i},{i * 7 % 999},{i % 2}\n" for i in range(2001)))
    result = run("gram", tmp_path / "many.csv")
    assert result.status == 2
    assert "--subsample" in result.err


def test_coef0_is_checked_against_the_chosen_kernel_and_not_inherited(run):
    assert run("fit", "--preset", "xor", "--coef0", -1).status == 2
    assert run("fit", "--preset", "xor", "--kernel", "sigmoid", "--coef0", -1, "--json").json["kernel"]["coef0"] == -1
    assert run("fit", "--preset", "xor", "--kernel", "sigmoid", "--json").json["kernel"]["coef0"] == 0
