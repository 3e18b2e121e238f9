import io
import struct
import zipfile

import numpy as np
import pytest
from scipy.sparse import csc_matrix

from svmviz.io.reading import read, table
from svmviz.io.reading.choice import Choice
from svmviz.io.reading.importing import imported
from svmviz.scene.scene import InputError
from tests.scene.samples import ARFF, CSV, FORMATS, HEADER, LABELS, POINTS, ROWS, VARIABLES, matlab, text, workbook


@pytest.fixture
def load(tmp_path):
    def load(content, name="data", **choice):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return imported(read(path), Choice(**choice))

    return load


def labelled(result):
    scene = result.scene
    return [
        [*point, scene.data.classes[at]]
        for point, at in zip(scene.projection.points.tolist(), scene.labels, strict=True)
    ]


def numbered(numbers):
    return [[number, *row] for number, row in zip(numbers, ROWS, strict=True)]


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_is_told_by_its_content(load, name):
    assert labelled(load(FORMATS[name])) == ROWS


FORMS = {
    "titles and blank rows": "My data, 2024\nFrom the lab\n\n" + CSV.replace("\n", "\n,,\n"),
    "stray spaces": CSV.replace(",", " , "),
    "minus signs": CSV.replace("-", "−"),
    "semicolons, no header": text(ROWS, ";").replace(".", ","),
    "spaces and decimal commas": text(ROWS, " ").replace(".", ","),
    "UTF-16, no mark": CSV.encode("utf-16-le"),
    "pandas index": text([["", *HEADER], *numbered(range(4))]),
    "pandas index, joined": text([["", *HEADER], *numbered([0, 1, 0, 1])]),
    "pandas index, default names": text([["", 0, 1, 2], *numbered(range(4))]),
    "pandas index and an id": text([["", "Id", *HEADER], *([row[0], *row] for row in numbered(range(4)))]),
    "R row names": text([HEADER, *numbered(['"1"', '"2"', '"3"', '"4"'])], " "),
    "index, no header": text(numbered(range(1, 5))),
    "ARFF integers with decimals": ARFF.replace("real", "integer"),
    "xlsx with a title and a margin": workbook([["Title"], [], *([None, *row] for row in [HEADER, *ROWS])]),
    "xlsx after a cover sheet": workbook([["Read me"]], [HEADER, *ROWS]),
    "MATLAB points in columns": matlab(VARIABLES | {"X": np.array(POINTS).T}),
    "MATLAB text matrix": matlab(VARIABLES | {"y": LABELS}),
    "MATLAB with other variables": matlab({"options": {"C": 1}, "z": 1j, "cube": np.ones((2, 2, 2))} | VARIABLES),
}


@pytest.mark.parametrize("form", FORMS)
def test_the_forms_people_save_give_the_same_points(load, form):
    assert labelled(load(FORMS[form])) == ROWS


@pytest.mark.parametrize(
    ("cell", "encoding", "label"),
    [
        ("café", "cp1252", "café"),
        ("cafe\u0301", "utf-8", "café"),
        ("番荒抗减", "utf-8", "番荒抗减"),
        ("Dufa 🔬 ✅", "utf-8", "Dufa 🔬 ✅"),
        ('"a""b"', "utf-8", 'a"b'),
        ('a"b', "utf-8", 'a"b'),
        ("=1+1", "utf-8", "=1+1"),
    ],
)
def test_labels_stay_as_written(load, cell, encoding, label):
    assert labelled(load(CSV.replace("yes", cell).encode(encoding)))[-1] == [5.5, 6.5, label]


def test_a_workbook_names_skipped_rows_as_the_sheet_numbers_them(load):
    result = load(workbook([["Title"], [], HEADER, *ROWS, [None, 1, "no"], ["#DIV/0!", 1, "no"]]), gaps="skip")
    assert (labelled(result), result.skipped_lines) == (ROWS, (8, 9))


def test_arff_names_a_row_with_a_missing_value(load):
    result = load(ARFF + "% more\n?,1,no\n", gaps="skip")
    assert (labelled(result), result.skipped_lines) == (ROWS, (12,))


def test_matlab_validation_points_are_test_points(load):
    scene = load(matlab({"Xval": [[7, 8], [9, 10]], "yval": [1, 0], "X": POINTS, "y": [0, 0, 1, 1]})).scene
    assert scene.projection.points.tolist() == POINTS
    assert (scene.projection.test_points.tolist(), scene.test[1].tolist()) == ([[7, 8], [9, 10]], [1, -1])


def test_a_version_4_matlab_file_opens(load):
    assert (
        load(matlab({"X": POINTS, "y": [0, 0, 1, 1]}, format="4"), "old.mat").scene.projection.points.tolist() == POINTS
    )


NUMBERS_TAG = struct.pack("=II", 9, 64)  # the eight doubles of X
REFUSALS = {
    "line 2: '1,234' in 'a' could be 1234 or 1.234": "a\tb\tclass\n1,234\t2\tno\n2,345\t3\tno\n3,456\t4\tyes\n",
    "if the commas are decimal marks": CSV.replace(".", ","),
    "line 2: a quote is opened": CSV.replace("no", '"no', 1),
    "no column looks like classes": "a,b\nu,p\nv,q\nw,r\nx,s\n",
    "no line is a label followed by": "1 1:0.5 2:x\n",
    "value 5% not found .* line 11": ARFF + "1,2,5%\n",
    "not a readable workbook": FORMATS["book.xlsx"][:900],
    "a variable is damaged": FORMATS["plain.mat"].replace(NUMBERS_TAG, struct.pack("=II", 200, 64)),
    "limit of 10,000,000 cells": matlab({"X": csc_matrix((10**9, 3))}),
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_a_refusal_names_its_cause(load, cause):
    with pytest.raises(InputError, match=cause):
        load(REFUSALS[cause])


def test_an_oversize_file_is_refused(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(table.MAX_BYTES + 1)
    with pytest.raises(InputError, match="limit of 100 MB"):
        read(tmp_path / "big.csv")


def test_a_small_file_that_expands_hugely_is_refused(load, monkeypatch):
    for module in ("table", "matlab"):
        monkeypatch.setattr(f"svmviz.io.reading.{module}.MAX_UNPACKED_BYTES", 10**6)
    book, cell = io.BytesIO(FORMATS["book.xlsx"]), np.empty(1, dtype=object)
    with zipfile.ZipFile(book, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding.xml", " " * 10**6)
    cell[0] = np.zeros(10**6)
    for content in (book.getvalue(), matlab(VARIABLES | {"cell": cell}, do_compression=True)):
        with pytest.raises(InputError, match="unpacks to more than the limit of 1 MB"):
            load(content)


def test_a_workbook_of_too_many_cells_is_refused_before_it_is_parsed(load, monkeypatch):
    monkeypatch.setattr("svmviz.io.reading.workbook.MAX_CELLS", 14)
    with pytest.raises(InputError, match="its sheets hold more than the limit of 14 cells"):
        load(FORMATS["book.xlsx"])
