"""Kernel matrices in files, against the same points under the Gaussian kernel."""

import csv
import json

import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

import svmviz
from svmviz.io.presets import preset, shared_pieces
from svmviz.io.scene_file import scene_from_text, scene_to_json, scene_to_text
from svmviz.io.writing.script import as_cvxopt_script, as_script
from svmviz.io.writing.tables import as_libsvm
from svmviz.scene import edits, sampling

COUNT = 16
RANDOM = np.random.default_rng(1)
X, NEW = RANDOM.normal(size=(COUNT, 2)), RANDOM.normal(size=(3, 2))
Y = (X[:, 0] + RANDOM.normal(size=COUNT) > 0).astype(int)
K, NEW_ROWS = rbf_kernel(X, gamma=0.5), rbf_kernel(NEW, X, gamma=0.5)
NAMES = [f"s{at}" for at in range(COUNT)]
GIVEN, MADE = ("--kernel", "precomputed"), ("--kernel", "gaussian", "--sigma", 1)


@pytest.fixture
def write(tmp_path):
    def write(header, *columns, name="k.csv"):
        rows = np.column_stack([np.array(column, dtype=object) for column in columns]).tolist()
        with (tmp_path / name).open("w", newline="") as file:
            csv.writer(file).writerows([header, *rows] if header else rows)
        return tmp_path / name

    return write


def peer_decision(matrix, labels, rows):
    return pytest.approx(SVC(kernel="precomputed", tol=1e-9).fit(matrix, labels).decision_function(rows), abs=1e-5)


COUNTING = np.outer(np.arange(1, COUNT + 1), np.arange(1, COUNT + 1))  # its first column is 1, 2, 3…
LAYOUTS = {
    "bare": lambda cells: (None, cells, Y),
    "label first": lambda cells: (None, Y, cells),
    "label and serial number first": lambda cells: (None, Y, range(1, COUNT + 1), cells),
    "words": lambda cells: (None, NAMES, np.array(["no", "yes"])[Y], cells),
    "pandas": lambda cells: (["", *range(COUNT), "y"], range(COUNT), cells, Y),
    "numbers for names": lambda cells: (["family", *range(101, 101 + COUNT)], Y, cells),
    "columns in another order": lambda cells: (["name", *NAMES[::-1], "label"], NAMES, cells[:, ::-1], Y),
    "a column called id": lambda cells: (["id", "class", *NAMES[2:], "kind"], cells, Y),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_matrix_and_its_label_are_found(run, write, layout):
    report = run("fit", write(*LAYOUTS[layout](K)), *GIVEN, "--json").json
    assert report["decision"] == peer_decision(K, Y, K)


@pytest.mark.parametrize("layout", ["bare", "pandas"])
def test_no_column_of_it_is_taken_for_an_identifier(run, write, layout):
    for matrix in (np.eye(COUNT, dtype=int), np.ones((COUNT, COUNT), dtype=int), COUNTING):
        assert run("gram", write(*LAYOUTS[layout](matrix)), *GIVEN, "--json").json["matrix"] == matrix.tolist()


@pytest.mark.parametrize(
    ("labels", "flags"),
    [(Y, ("--subsample", 9)), (np.arange(COUNT) % 3, ()), (X[:, 1] ** 2, ("--machine", "svr", "--train-on", "all"))],
)
def test_subsets_keep_their_own_cells(run, write, labels, flags):
    files = (write([*NAMES, "label"], K, labels), *GIVEN), (write(["a", "b", "label"], X, labels, name="x.csv"), *MADE)
    given, made = (run("fit", *source, *flags, "--split", 0.25, "--json").json for source in files)
    for key in ("decision", "test_decision"):
        assert np.array(given[key]) == pytest.approx(np.array(made[key]), abs=1e-7)


def test_the_other_commands_say_what_they_do_of_the_points(run, write):
    files = (write(None, K, Y), *GIVEN), (write(None, X, Y, name="x.csv"), *MADE)
    given, made = (run("bounds", *source).out.splitlines()[1:] for source in files)
    assert given == made
    given, made = (run("solve", *source, "--method", "smo", "--json").json for source in files)
    assert given["alpha"] == pytest.approx(made["alpha"], abs=1e-5)
    assert "no coordinates" in run("explain", *files[0]).out
    assert "Kernel: Precomputed" in run("tune", "--preset", "sequences", "--subsample", 10).out


@pytest.mark.parametrize("header", [NAMES, list(range(COUNT)), None])
def test_new_objects_are_scored_from_their_rows(run, write, tmp_path, header):
    training, saved = write(header and [*header, "label"], K, Y), tmp_path / "k.svmviz"
    test = write(header and [*header, "label"], NEW_ROWS, [0, 1, 1], name="test.csv")
    report = run("fit", training, *GIVEN, "--test", test, "--save", saved, "--json").json
    assert report["test_decision"] == peer_decision(K, Y, NEW_ROWS)
    lines = run("predict", saved, write(header, NEW_ROWS, name="new.csv")).out.splitlines()[1:]
    assert [float(line.rpartition(",")[2]) for line in lines] == peer_decision(K, Y, NEW_ROWS)


def test_a_row_with_no_label_takes_its_column_with_it(run, write):
    kept = np.arange(COUNT) != 2
    report = run("fit", write([*NAMES, "label"], K, np.where(kept, Y.astype(str), "")), *GIVEN, "--json").json
    assert report["decision"] == peer_decision(K[kept][:, kept], Y[kept], K[kept][:, kept])


def with_cell(value):
    cells = K.astype(object)
    cells[1, 3] = value
    return cells


@pytest.mark.parametrize(
    ("columns", "flags", "message"),
    [
        ((K[:-1], Y[:-1]), (), "15 rows and 16 columns of numbers"),
        ((K[:, :-2], Y), (), "16 rows and 15 columns of numbers"),
        ((with_cell(7), Y), (), "symmetric, but 'column 4' in row #2 is 7 and 'column 2' in row #4 is 0."),
        ((with_cell(""), Y), (), "line 2 has no number in 'column 4'"),
        ((K,), (), "no column of classes beside the matrix"),
        ((K, X[:, 0]), (), "For regression use --machine svr"),
        ((K, Y), ("--features", 1, 2), "no columns to choose"),
    ],
)
def test_a_table_that_is_no_matrix_is_refused_with_its_cause(run, write, columns, flags, message):
    result = run("fit", write(None, *columns), *GIVEN, *flags)
    assert (result.status, message in result.err) == (2, True), result.err


def test_points_are_no_matrix_and_a_matrix_is_not_scaled(run):
    assert "symmetric n × n matrix" in run("fit", "--preset", "iris", *GIVEN).err
    plain, scaled = (run("fit", "--preset", "sequences", "--json", *more) for more in ((), ("--scale", "standard")))
    assert (scaled.json, "--scale is ignored" in scaled.err) == (plain.json, True)


def test_the_preset_counts_shared_pieces():
    assert (shared_pieces("GATTA", "ATTAT"), shared_pieces("AAAA", "AAAAA")) == (2, 6)
    data = preset("sequences").data
    assert data.values[3, 8] == shared_pieces(data.names[3], data.names[8])
    assert ["GATTA" in name for name in data.names] == (data.labels == 1).tolist()


def test_an_edited_scene_is_saved_and_exported_with_the_right_cells(tmp_path):
    whole = preset("sequences")
    scene = scene_from_text(scene_to_text(sampling.split(edits.deleted(whole, np.array([0, 7, 39])), 0.25, 0)))
    rows, tests = scene.numbers - 1, scene.data.numbers[scene.test_rows] - 1
    matrix, new = whole.data.values[np.ix_(rows, rows)], whole.data.values[np.ix_(tests, rows)]
    model, script, cvxopt = scene.train().model, {}, {}
    exec(as_script(scene, model), script)
    exec(as_cvxopt_script(scene, model), cvxopt)
    (tmp_path / "s.svmviz").write_text(scene_to_text(scene), "utf-8")
    loaded = svmviz.load(tmp_path / "s.svmviz")
    for found in (model.decide(scene.test[0]), script["test_decision"], loaded.decision_function(new)):
        assert found == peer_decision(matrix, scene.labels, new)
    assert cvxopt["decision"] == pytest.approx(model.decision, abs=1e-5)
    assert as_libsvm(scene).splitlines()[1].split()[1:3] == ["0:2", f"1:{matrix[1, 0]}"]


def test_a_scene_file_is_checked_and_not_believed(run, tmp_path):
    document, path = scene_to_json(preset("sequences")), tmp_path / "s.svmviz"
    document["rows"][0][0] = -5
    path.write_text(json.dumps(document))
    assert run("fit", path, "--json").json["status"] == "not-convex"
    path.write_text(json.dumps(document | {"train_on": [0, 1]}))
    assert "a column of numbers for each row" in run("fit", path).err


def test_the_preset_reads_back_as_it_was_saved():
    text = scene_to_text(preset("sequences"))
    assert scene_to_text(scene_from_text(text)) == text
