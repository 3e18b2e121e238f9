import json

import numpy as np
import pytest

from svmviz import Formula
from svmviz.io.presets import preset
from svmviz.io.scene_file import scene_to_json
from svmviz.io.writing.script import as_script

XOR = ("--preset", "xor")


def test_a_formula_is_fitted_saved_and_used_again(run, tmp_path):
    path, rows = tmp_path / "own.svmviz", tmp_path / "rows.csv"
    first = run("fit", *XOR, "--formula", "(dot + sigma)^2", "--json", "--save", path).json
    assert first["alpha"] == pytest.approx([1 / 8] * 4)
    again = run("fit", path, "--kernel", "formula", "--sigma", 2, "--json").json
    assert again["kernel"] == {"name": "formula", "text": "(dot + sigma)^2", "sigma": 2}
    rows.write_text("x₁,x₂\n2,3\n", encoding="utf-8")
    assert abs(float(run("predict", path, rows).out.splitlines()[1].split(",")[-1])) == pytest.approx(6)


def test_sigma_counts_only_where_it_is_used(run):
    assert "--sigma is ignored" in run("fit", *XOR, "--formula", "dot", "--sigma", 2).err
    assert "--formula is ignored" in run("fit", *XOR, "--formula", "dot", "--kernel", "linear").err
    assert not Formula("exp(-dist)").tunable()
    assert list(Formula("exp(-dist/sigma)").tunable()) == ["sigma"]


def test_a_formula_may_begin_with_a_minus(run):
    assert run("gram", *XOR, "--formula", "-dist", "--json").json["mercer"] is False


@pytest.mark.parametrize("command", ["fit", "gram", "tune", "bounds", "explain", "solve"])
@pytest.mark.parametrize(("text", "cause"), [("dot +", "character 5"), ("x3*z3", "only 2")])
def test_a_bad_formula_is_refused_in_one_line(run, command, text, cause):
    result = run(command, *XOR, "--formula", text)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err


@pytest.mark.parametrize("text", ["print('ran')", "9^9^9^9", "(" * 10**5, "dot\n\x1b[2J", "\ud800", "inf", 3, [], None])
def test_a_scene_with_a_bad_formula_is_refused_in_one_line(run, tmp_path, text):
    path = tmp_path / "bad.svmviz"
    path.write_text(json.dumps(scene_to_json(preset("xor")) | {"kernel": {"name": "formula", "text": text}}))
    result = run("fit", path)
    assert (result.status, result.out) == (2, "")
    assert result.err.removesuffix("\n").isprintable()
    assert len(result.err) < len(str(path)) + 150


def test_a_test_point_with_no_value_is_not_scored(run, tmp_path):
    (tmp_path / "a.csv").write_text("a,b,y\n1,2,p\n2,1,q\n3,3,p\n4,1,q\n")
    (tmp_path / "b.csv").write_text("a,b,y\n-1,2,p\n2,1,q\n")
    words = "fit", tmp_path / "a.csv", "--formula", "sqrt(x1)*sqrt(z1)"
    assert run(*words).status == 0
    assert "sqrt(x1) has no value where x1 is −1" in run(*words, "--test", tmp_path / "b.csv").err


def test_exports_are_written_from_the_tree(run, tmp_path):
    text = "EXP(−dist / σ) + x₁·z₁ + dot²"
    scene = preset("moons").but(kernel=Formula(text, 0.5), scaling="standard")
    model, names = scene.train().model, {}
    script = as_script(scene, model)
    exec(script, names)
    assert script.isascii()
    np.testing.assert_allclose(names["decision"], model.decision, atol=1e-3)
    assert run("explain", *XOR, "--formula", text, "--sigma", 0.5, "-o", tmp_path / "a.tex").status == 0
    tex = (tmp_path / "a.tex").read_text("utf-8").replace("\\allowbreak\n  ", "")
    assert r"\exp(-\|\mathbf{x}-\mathbf{z}\|/0.5) + x_{1}\cdot z_{1} + (\mathbf{x}\cdot\mathbf{z})^{2}" in tex
