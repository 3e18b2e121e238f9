"""Both scripts take rows as they stand in the table, with text and gaps, and give the app's f."""

import csv
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from svmviz import SVM, SVR, Gaussian, Linear, Polynomial
from svmviz.io.presets import preset
from svmviz.io.reading import read
from svmviz.io.reading.choice import Choice
from svmviz.io.reading.first import first_model
from svmviz.io.reading.new_rows import new_rows
from svmviz.io.writing.script import as_cvxopt_script, as_script
from svmviz.scene.result import fitted
from svmviz.scene.sampling import split

COLUMNS = ["age", "town", 'it\'s "x" # Größe', "region", "dose"]
AWKWARD = ['"""; raise SystemExit', "Zoë  O'Neil\\", "None", "{0}"]
CELLS = [
    ["31", "town 1", AWKWARD[0], "EU", "0.5"],
    ["", "", "", "", "?"],
    ["40", "TOWN 2", "zoë  o'neil\\", "eu", "NA"],
    ["n/a", "nowhere", "unseen", "NA", "1"],
    ["25", "Town 0", "None", "n/a", "2"],  # a rare value, spelled like a common one
    ["25", "town 25", "?", "AS", "2"],
]
NEW = [dict(zip(COLUMNS, row, strict=True)) for row in CELLS]


def table(path, header, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return read(path)


@pytest.fixture
def scene(tmp_path):
    random = np.random.default_rng(0)
    towns = [f"town {row % 8}" for row in range(70)] + [f"town {row}" for row in range(10, 29)] + ["Town 0"]
    rows = []
    for row, town in enumerate(towns):
        label = row % 3
        cells = [f"{random.normal(30 + 4 * label, 5):.1f}", town, random.choice(AWKWARD)]
        cells += [random.choice(["EU", "AS", "NA"]), f"{random.normal(label):.2f}"]
        rows.append([*("" if row < 70 and random.random() < 0.1 else cell for cell in cells), "abc"[label]])
    return first_model(table(tmp_path / "a.csv", [*COLUMNS, "label"], rows), Choice()).scene


def ran(script):
    names = {}
    exec(script, names)
    return names


def inputs_of_new(scene, tmp_path):
    return scene.new_inputs(new_rows(scene, table(tmp_path / "new.csv", COLUMNS, CELLS)).values)


@pytest.mark.parametrize("scaling", ["none", "standard", "range"])
@pytest.mark.parametrize("multiclass", ["", "ovr"])
def test_the_scikit_learn_script(scene, tmp_path, scaling, multiclass):
    scene = split(scene, 0.2, 0).but(scaling=scaling, multiclass=multiclass, kernel=Gaussian(3), machine=SVM(2))
    assert {"town = (other)", "town = (missing)", "region = NA"} <= set(scene.input_names)
    result, new = fitted(scene), inputs_of_new(scene, tmp_path)
    script = ran(as_script(scene, result.model))
    listed = [[row[name] for name in script["columns"]] for row in NEW]
    assert script["prepared"](listed).tolist() == new.tolist()
    assert script["prepared"](NEW).tolist() == new.tolist()
    assert script["decision"] == pytest.approx(result.model.decision, abs=1e-4)
    assert script["test_decision"] == pytest.approx(result.test_decision, abs=1e-4)
    assert script["model"].decision_function(new) == pytest.approx(result.model.decide(new), abs=1e-4)
    assert script["predict"](NEW) == scene.labelling.names(result.model.predict(new))


@pytest.mark.parametrize("scaling", ["none", "standard"])
@pytest.mark.parametrize("kernel", [Linear(), Gaussian(3), Polynomial(1)], ids=str)
@pytest.mark.parametrize("opened", [None, (2, 0)])
def test_the_cvxopt_script(scene, tmp_path, scaling, kernel, opened):
    scene = scene.but(scaling=scaling, kernel=kernel, multiclass="ovo" if opened else "", opened=opened)
    result, new = fitted(scene).focus, inputs_of_new(scene, tmp_path)
    script = ran(as_cvxopt_script(result.scene, result.model))
    assert script["decision"] == pytest.approx(result.model.decision, abs=1e-4)
    assert script["decide"](NEW) == pytest.approx(result.model.decide(new), abs=1e-4)


def test_a_data_frame_is_taken_by_its_names_with_any_kind_of_gap(scene):
    scene = scene.but(machine=SVR(), target=scene.data.columns.index("dose"))
    script = ran(as_script(scene, scene.train().model))
    rows = [[31.0, "town 1", "None", "NA"], [None] * 4]
    frame = pd.DataFrame(rows, columns=COLUMNS[:4]).iloc[:, ::-1].assign(more=1)
    assert script["predict"](frame) == script["predict"](frame.convert_dtypes()) == script["predict"](rows)


def test_a_model_that_skips_gaps_refuses_them(scene):
    scene = scene.but(gaps="skip")
    script = ran(as_script(scene, scene.train().model))
    assert len(script["predict"](NEW[:1])) == 1
    with pytest.raises(ValueError, match="gap"):
        script["predict"](NEW[1:2])


def test_an_input_that_never_varies_is_scaled_as_in_the_app(scene):
    scene = scene.but(data=scene.data.only(scene.data.values[:, 3] == 0), multiclass="", scaling="range")
    scene = scene.but(kernel=Polynomial(2))
    model = scene.train().model
    assert ran(as_script(scene, model))["decision"] == pytest.approx(model.decision, abs=1e-4)


def test_it_runs_alone_and_plain_numbers_need_none_of_it(scene, tmp_path):
    scene = scene.but(multiclass="")
    (tmp_path / "dual.py").write_text(as_cvxopt_script(scene, scene.train().model), "ascii")
    printed = subprocess.run([sys.executable, "dual.py"], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert printed.stdout.startswith("status: optimal")
    plain = preset("moons")
    assert "prepared" not in as_script(plain, plain.train().model) + as_cvxopt_script(plain, plain.train().model)
