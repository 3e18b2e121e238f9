"""A table from a file: its names, its lock, and the table of its rows."""

import csv
from unittest import mock

import numpy as np
import pytest
from PySide6.QtTest import QTest

from svmviz.scene.dataset import Change
from svmviz.scene.sampling import split
from svmviz.ui.export import commands
from svmviz.ui.panels.point_model import ALPHA, DECISION, NAME, NUMBER, PREDICTED
from tests.ui.driver import RIGHT
from tests.ui.recording import STYLE, Axes, assert_at, record
from tests.ui.tables import diagnoses

EMPTY = (24, 13)


@pytest.fixture
def scene(tmp_path):
    return split(diagnoses(tmp_path, columns=(0, 1)), 0.3, 0)


def column(app, which):
    model = app.panels["alpha"].table.points
    return [model.index(row, which).data() for row in range(model.rowCount())]


def exported(app, path, command):
    with mock.patch.object(commands, "ask_save_path", return_value=path):
        app.command("File", "Export", command)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_point_is_named_on_hover_and_shown_whole_when_selected(app, tmp_path):
    app.open(diagnoses(tmp_path).but(train_on=(0, 1)))
    frame = app.canvas.frame.rect
    app.hover((17.99, 10.38))
    assert app.readout.startswith("f of #1 (P-0001) = ")
    app.click((17.99, 10.38))
    cells = app.window.row_bar.cells
    shown = {cells.horizontalHeaderItem(at).text(): cells.item(0, at).text() for at in range(cells.columnCount())}
    assert shown == {
        "#": "1",
        "sample_id": "P-0001",
        "diagnosis": "malignant",
        "mean radius": "17.99",
        "mean texture": "10.38",
        "mean smoothness": "0.1184",
    }
    assert app.canvas.frame.rect == frame


def test_nothing_changes_a_locked_table(app, scene):
    app.open(scene)
    app.click(EMPTY)
    assert list(app.window.notices.shown["lock"].offers) == ["Unlock"]
    app.click(EMPTY, RIGHT)
    app.drag(scene.projection.points[0], EMPTY)
    app.press("Left", "R", "Del", "K", "Ctrl+Shift+Del", "Esc", "Return", "S")
    app.click(EMPTY)
    assert app.scene is scene
    app.type_into("C", "2")
    assert app.scene.machine.C == 2


def test_points_drawn_by_hand_have_no_lock_and_no_bar(app):
    app.open("moons")
    assert not app.state.tools.locked
    assert not app.window.row_bar.isVisible()


def test_rows_changed_after_unlocking_are_marked_everywhere(app, scene, tmp_path):
    app.open(scene).click_on("Close")  # the offer of another kernel, which these edits would withdraw
    app.click_on("Locked")
    frame = app.canvas.frame.rect
    app.click(EMPTY)
    app.drag(scene.projection.points[0], (26, 14))
    assert app.canvas.frame.rect == frame
    assert app.scene.data.changes[app.scene.data.changes > 0].tolist() == [Change.EDITED, Change.ADDED]
    drawing = record(app.canvas)
    axes = Axes(drawing)
    assert_at(axes.inside.all("shape", stroke=STYLE.accents[4]), axes.pixels(app.scene.projection.points[[0, -1]]))
    assert drawing.key("added or edited").stroke == STYLE.accents[4]
    assert {text for text in column(app, NUMBER) if "*" in text} == {f"*{scene.numbers[0]}", "*101"}
    rows = exported(app, tmp_path / "points.csv", "Point table…")
    assert {row["#"]: row["change"] for row in rows if row["change"]} == {
        str(scene.numbers[0]): "edited",
        "101": "added",
    }
    app.state.document.load(diagnoses(tmp_path))
    assert app.control("Locked").isChecked()


def test_the_table_has_the_test_rows_and_filters_them(app, scene):
    app.open(scene)
    names, decision = scene.data.names[scene.all_rows], app.model.decide(np.vstack([scene.inputs, scene.test[0]]))
    called = np.where(decision >= 0, "malignant", "benign")
    assert dict(zip(column(app, NAME), column(app, PREDICTED), strict=True)) == dict(zip(names, called, strict=True))
    assert column(app, ALPHA)[70:] == ["test"] * 30
    wrong = called != np.array(scene.data.classes)[scene.data.labels[scene.all_rows]]
    assert wrong[:70].any()
    assert wrong[70:].any()
    for kind, kept in {"Mistakes": wrong, "Support vectors": app.model.support, "Test rows": slice(70, None)}.items():
        app.choose("Rows to show", kind)
        assert sorted(column(app, NAME)) == sorted(names[kept])
    app.click_on("Find a row")
    QTest.keyClicks(app.control("Find a row"), names[-1].lower()[1:])
    assert column(app, NAME) == [names[-1]]
    assert float(column(app, DECISION)[0].replace("−", "-")) == pytest.approx(decision[-1], abs=0.01)
    table = app.panels["alpha"].table
    app.click_on(table.viewport(), table.visualRect(table.points.index(0, NAME)).center())
    assert app.selection == [99]


def test_picking_one_of_the_selected_rows_keeps_the_others_listed(app, scene):
    app.open(scene).choose("Rows to show", "Selected")
    app.state.selection.select(np.array([3, 5, 80]))
    table = app.panels["alpha"].table
    app.click_on(table.viewport(), table.visualRect(table.points.index(2, NAME)).center())
    assert (app.selection, table.points.rowCount()) == ([80], 3)


def test_exported_tables_carry_names_test_rows_and_predictions(app, scene, tmp_path):
    app.open(scene)
    rows = exported(app, tmp_path / "points.csv", "Point table…")
    assert [row["sample_id"] for row in rows] == scene.data.names[scene.all_rows].tolist()
    assert [float(row["f"]) for row in rows[70:]] == app.model.decide(scene.test[0]).tolist()
    assert {(row["set"], row["α"]) for row in rows[70:]} == {("test", "")}
    assert np.mean([row["predicted"] == row["diagnosis"] for row in rows[:70]]) == app.model.accuracy
    gram = exported(app, tmp_path / "gram.csv", "Gram matrix as a table…")
    assert [row["sample_id"] for row in gram] == scene.data.names[scene.rows].tolist()
