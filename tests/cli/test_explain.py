import re
import shutil
import subprocess

import numpy as np
import pytest


@pytest.fixture
def explain(run, tmp_path):
    def explain(source, *flags):
        if not isinstance(source, str):
            (tmp_path / "a.csv").write_text("a,b,y\n" + "".join(f"{a},{b},{y}\n" for a, b, y in source))
        done = run("explain", *(["--preset", source] if isinstance(source, str) else [tmp_path / "a.csv"]), *flags)
        done.out = " ".join(done.out.split())
        return done

    return explain


LINE = [(0, 0, -1), (1, 0, -1), (2, 0, -1), (3, 0, 1), (4, 0, 1), (11, 0, 1)]
PAIR = [(1, 0, -1), (5, 0, 1)]
EXPECTED = {
    "four points": (
        ["four-points"],
        ["0.64 α₂ − 0.16 α₄ + b = 1", "α₂ = 50/9", "= (0, 10/3)", "= −5/3", "2/‖w‖ = 3/5", "unique? ---"],
    ),
    "xor": (["xor"], ["(1, √2 x₁, √2 x₂, x₁², √2 x₁x₂, x₂²)", "α₃ = 1/8", "f(x) = −x₁x₂ ", "1/‖w‖ = √2"]),
    "no free vector": ([LINE, "--C", 0.01], ["−1 ≤ b ≤ −13/20", "b = −33/40"]),
    "class weight": ([PAIR, "--C", 0.01, "--positive-weight", 3], ["Cᵢ = 0.03 where yᵢ = +1", "α₂ = 0.01", "21/25"]),
    "no bias": ([[(-1, 0, -1), (2, 0, 1)], "--C", "inf", "--no-bias"], ["−α₁ = −1", "f(x) = x₁ "]),
    "scaling": ([PAIR, "--C", "inf", "--scale", "standard"], ["x₁ = (u₁ − 3)/2", "f = 1/2 u₁ − 3/2"]),
    "gaussian": ([[(0, 0, -1), (2, 0, 1)], "--sigma", 3, "--C", 100], ["rounded", "5.0185 exp(−‖x − (2, 0)‖²/18)"]),
    "iris": (["iris", "--kernel", "linear"], ["summary", "3 independent equations in 100 unknowns", "f(x) = −1 "]),
    "twins": (["iris", "--kernel", "polynomial"], ["coincide", "14 support vectors", "just as good has 13"]),
}


@pytest.mark.parametrize("case", EXPECTED)
def test_the_text_has_the_working(explain, case):
    arguments, expected = EXPECTED[case]
    done = explain(*arguments)
    assert (done.status, [text for text in expected if text not in done.out]) == (0, [])
    assert "\\" not in done.out


def test_twelve_points_are_in_full_and_thirteen_in_summary(explain):
    rows = [(place, 0, 1 if place > 5 else -1) for place in range(13)]
    assert "α₁₁α₁₂" in explain(rows[:12]).out
    assert ["α₁₁α₁₂" in explain(rows).out, "f(x) = x₁ − 11/2" in explain(rows).out] == [False, True]


def test_with_no_optimum_the_problem_is_stated_and_the_status_is_1(explain):
    done = explain("xor", "--kernel", "linear")
    assert (done.status, "The dual" in done.out, "KKT" in done.out) == (1, True, False)
    assert "no hard margin exists" in done.out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["xor", "--machine", "logistic"], "not logistic"),
        (["iris-species"], "--positive"),
        (["xor", "-o", "a.x"], ".tex"),
    ],
)
def test_a_refusal_is_one_sentence(explain, arguments, cause):
    done = explain(*arguments)
    assert (done.status, done.out, done.err.count("\n"), cause in done.err) == (2, "", 1, True)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX")
def test_the_latex_compiles(explain, tmp_path):
    assert explain("xor", "--C", 0.1, "--scale", "range", "-o", tmp_path / "a.tex").status == 0
    done = subprocess.run(["pdflatex", "-interaction=nonstopmode", "a.tex"], cwd=tmp_path, capture_output=True)
    assert (done.returncode, b"Overfull" in done.stdout) == (0, False)


def test_a_summary_lists_enough_to_work_out_f(explain):
    text = explain("iris").out
    rows = re.findall(r"(\d+) (\S+) (\S+) ([+−]1) (\S+)", text.partition("vectors are")[2].partition("7. The")[0])
    _, across, up, signs, alpha = np.char.replace(rows, "−", "-").astype(float).T
    assert (len(rows), text.count("exp(−‖x − x"), "⋯" in text, "‖²/1)" in text) == (14, 14, False, False)
    # The first of them is free, and of the +1 class.
    total = alpha * signs @ np.exp(-((across - across[0]) ** 2) - (up - up[0]) ** 2)
    assert total - 35.6813 == pytest.approx(1, abs=0.05)


def test_fit_says_so_too_when_alpha_is_not_unique(run):
    assert "α is not unique: 100 points" in run("fit", "--preset", "iris", "--kernel", "linear").out
    assert "unique" not in run("fit", "--preset", "xor").out
