"""What the window says of a table's columns, and the choice of a sheet."""

import json
import warnings

import numpy as np
import pandas as pd
import pytest
from PySide6.QtWidgets import QFileDialog

import svmviz
from svmviz import SVR
from svmviz.cli import main
from svmviz.ui.files.import_dialog import ImportDialog
from svmviz.ui.shell import application
from tests.scene.samples import AWKWARD, BIRDS, HEADER, ROWS, TABLES, text, workbook
from tests.ui.test_columns import preview, shown
from tests.ui.test_files import accept_import, news


@pytest.fixture
def open_file(app, monkeypatch):
    def open_file(path):
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
        app.open("xor").press("Ctrl+O")
        return app.window.findChild(ImportDialog)

    return open_file


def test_a_sheet_is_chosen_in_the_preview(app, open_file, tmp_path):
    (tmp_path / "book.xlsx").write_bytes(
        workbook([HEADER, *ROWS], [["Read me"]], [["dose", "crop"], [1.5, 3.5], [2.5, 7], [4, 9]])
    )
    dialog = open_file(tmp_path / "book.xlsx")
    assert shown(app, "Sheet", "Label") == ["Sheet", "class"]
    app.choose("Sheet", "sheet 2")
    assert ("holds no table" in dialog.summary.text(), app.control("Import").isEnabled()) == (True, False)
    app.choose("Sheet", "sheet 3")
    assert app.control("The first rows, by line").horizontalHeaderItem(1).text() == "crop"
    accept_import(app)
    assert app.scene.projection.points.tolist() == [[1.5, 3.5], [2.5, 7], [4, 9]]


def test_one_sheet_needs_no_chooser(app, open_file):
    open_file(AWKWARD / "sheet.ods")
    assert shown(app, "Label") == ["class"]
    with pytest.raises(AssertionError, match="0 visible controls"):
        app.control("Sheet")


def test_the_preview_asks_for_a_label_that_is_in_doubt(app, open_file):
    summary = open_file(AWKWARD / "label-middle.csv").summary
    assert summary.text() == "Choose the Label above: the column to predict could be 'status' or 'spread'."
    assert (shown(app, "Label"), app.control("Import").isEnabled()) == (["Choose a column"], False)
    app.choose("Label", "status")
    accept_import(app)
    assert (app.scene.data.label_column, app.model.accuracy > 0.95) == ("status", True)


def test_a_file_on_the_command_line_is_asked_about_too_unless_flags_come_with_it(monkeypatch, capsys):
    asked = []
    monkeypatch.setattr(
        application, "run_window", lambda scene, path, _, __, asks, ___: asked.append((path, asks)) or 0
    )
    path = AWKWARD / "label-middle.csv"
    assert (main([str(path)]), main([str(path), "--C", "2"]), asked) == (0, 2, [(path, True)])
    assert "could be 'status' or 'spread'. --label" in capsys.readouterr().err


def test_a_continuous_label_is_offered_as_the_target(app):
    summary = preview(app.open(), BIRDS).summary
    assert "Passed over 'id' (identifier)." in summary.text()
    app.choose("Label", "bill")
    assert shown(app, "Predict", "Target") == ["A number (regression)", "bill"]
    app.choose("Target", "sex")
    assert shown(app, "Predict", "Label") == ["A class", "sex"]


@pytest.mark.parametrize(
    ("name", "axes"), [("numeric-class.arff", ("dose", "class")), ("dates.csv", ("date", "price"))]
)
def test_a_continuous_target_starts_as_regression(app, open_file, name, axes):
    if open_file(AWKWARD / name):
        accept_import(app)
    assert (type(app.scene.machine), app.scene.projection.axis_names) == (SVR, axes)


def test_without_a_preview_a_notice_names_the_target_and_no_error_names_a_flag(app, open_file, tmp_path, monkeypatch):
    assert open_file(AWKWARD / "index-as-x.csv") is None
    assert news(app) == "The target is 'sales'."
    (tmp_path / "test.csv").write_text(text([f"a{at}", f"b{at}", f"c{at}"] for at in range(5)))
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(tmp_path / "test.csv"), ""))
    app.press("Ctrl+Z")
    app.command("Data", "Test points from a file…")
    assert ("no column looks like classes" in news(app), " --" in news(app)) == (True, False)


def test_the_notes_that_the_command_line_hands_to_the_window_name_no_flag(tmp_path, monkeypatch):
    handed = []
    monkeypatch.setattr(application, "run_window", lambda scene, path, notes, *_: handed.extend(notes) or 0)
    (tmp_path / "book.xlsx").write_bytes(workbook([line.split(",") for line in BIRDS.splitlines()], [["Read me"]]))
    assert main([str(tmp_path / "book.xlsx"), "--label", "mass"]) == 0
    words = " ".join(handed)
    assert all(part in words for part in ("'id'", "Read the sheet", "Filled 2 gaps"))
    assert "--" not in words


@pytest.mark.parametrize("name", ["gaps", "all-text", "mixed-codes", "many-classes", "target-last", "repeats"])
def test_the_window_the_command_line_and_python_give_the_same_f(app, open_file, capsys, name):
    path = TABLES / f"{name}.csv"
    app.open("xor")  # whose kernel and hard margin must not be carried over
    open_file(path)
    accept_import(app)
    main(["fit", str(path), "--json"])
    decisions = [json.loads(capsys.readouterr().out)["decision"]]
    for source in (path, pd.read_csv(path)):
        with warnings.catch_warnings(action="ignore"):
            decisions.append(svmviz.load(source).decision_function(pd.read_csv(path)))
    for decision in decisions:
        np.testing.assert_allclose(decision, app.model.decision, atol=1e-8)


def test_ranking_waits_for_the_order_of_words_that_tell_none(app):
    preview(app.open(), "a,b,kind\n0,0,oak\n1,0,oak\n2,1,ash\n3,1,ash\n4,2,elm\n5,3,elm\n")
    accept_import(app)
    app.choose("Machine", "Ranking SVM")
    assert "Order the grades" in app.banner
    app.click_on("Order the grades…")
    for _ in range(2):
        app.click_on("Lower")  # oak, from the top
    app.click_on("Use this order")
    app.settle()
    assert (app.scene.data.graded, app.model.error) == (("oak", "ash", "elm"), 0)
    assert [name for _, name in app.scene.labelling.legend] == ["oak", "ash", "elm"]
