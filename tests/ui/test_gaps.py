"""Tables with gaps, text and subjects in the window, and a σ that nobody gave."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableView

from svmviz import Gaussian
from svmviz.figures.charts.figure import Placeholder
from svmviz.figures.panels import PANELS
from svmviz.io.reading import read_text
from svmviz.io.reading.choice import Choice
from svmviz.io.reading.first import first_model
from svmviz.io.writing.tables import point_cells
from svmviz.ui.panels.point_model import ACROSS, NUMBER, UP
from tests.ui.driver import RIGHT, scene_of
from tests.ui.recording import STYLE, Axes, assert_at, record, show
from tests.ui.test_columns import LIST, click_rows
from tests.ui.test_controls import texts
from tests.ui.test_panel_contract import few_settings, show_alone  # noqa: F401

GAP = "a,b,label\n0,0,no\n1,1,no\n2,0,no\n,3,yes\n5,4,yes\n6,2,yes\n"  # the median of a is 2
WORDS = [("red", "big"), ("red", "small"), ("blue", "big"), ("", "small"), ("blue", "small"), ("green", "big")] * 3


def opened(text):
    return first_model(read_text(text), Choice()).scene


def visits():
    rows = (
        f"P{at // 3},{at * 7 % 11}.5,{at * 5 % 13}.5,{at % 4}.5,seen {at // 2 * 3 + at % 2} times,{'ny'[at // 3 % 2]}"
        for at in range(30)
    )
    return opened("patient,a,b,c,remark,label\n" + "\n".join(rows))


def marks_of_gaps(app):
    axes = Axes(record(app.canvas))
    return axes, axes.inside.all(stroke=STYLE.accents[0])


def test_a_filled_gap_is_marked_wherever_it_is_shown(app):
    show(app, opened(GAP), "alpha")
    axes, marks = marks_of_gaps(app)
    assert_at(marks, axes.pixels([(2, 3)]))
    assert "drawn at a filled gap" in record(app.canvas).texts
    app.hover((2, 3))
    assert app.readout.endswith(", a filled")
    app.click((2, 3))
    assert app.control("Selected row").item(0, 2).text() == "2 (filled)"
    table = app.panels["alpha"].findChild(QTableView)
    table.sortByColumn(NUMBER, Qt.SortOrder.AscendingOrder)
    assert [table.model().index(3, column).data() for column in (ACROSS, UP)] == ["(2)", "3"]
    headings, *rows = point_cells(app.state.fitter.result)
    assert [(row[1], row[headings.index("filled")]) for row in rows[2:4]] == [(2, ""), (2, "a")]


def test_a_gap_becomes_a_number_only_when_its_point_moves_along_that_column(app):
    app.open(opened(GAP)).click_on("Locked")
    app.click((2, 3))
    app.press("Up")
    a, b = app.scene.values[3]
    assert (np.isnan(a), b > 3) == (True, True)
    app.drag((2, b), (4, 3))
    assert app.scene.values[3] == pytest.approx([4, 3], abs=0.05)
    assert marks_of_gaps(app)[1] == []


def test_the_chooser_of_gaps_is_there_only_while_there_are_gaps(app):
    app.open(opened(GAP))
    assert "1 gap filled" in texts(app)
    app.choose("Gaps", "Leave out rows with gaps")
    assert (len(app.model.decision), "1 row left out" in texts(app)) == (5, True)
    with pytest.raises(AssertionError, match="0 visible"):
        app.open(opened(GAP.replace("\n,3", "\n4,3"))).control("Gaps")


def test_passed_over_columns_say_so_and_are_not_among_all(app):
    scene = app.open(visits()).scene
    click_rows(app, "a")
    click_rows(app, "All")
    assert (app.scene.input_names, app.control("Train on").currentText()) == (["a", "b", "c"], "Train on: 3 of 3")
    app.click_on("Train on")
    rows = app.control(LIST)
    listed = [rows.item(row).text() for row in range(rows.count())]
    assert listed[3] == "patient (passed over: identifier)"
    assert len(listed) == 3 + len(scene.data.passed_over)


def test_the_groups_can_be_changed(app):
    assert app.open(visits()).control("Groups").currentText() == "patient"
    app.choose("Groups", "None")
    assert app.scene.sample.groups is None
    app.choose("Groups", "patient")
    assert np.bincount(app.model.sample.groups).tolist() == [3] * 10


@pytest.mark.parametrize("label", [["no", "yes"] * 9, np.arange(18) ** 1.5], ids=["classes", "regression"])
def test_a_table_with_no_input_of_numbers_has_every_panel_and_no_place_to_add(app, label):
    rows = (f"{colour},{size},{cell}\n" for (colour, size), cell in zip(WORDS, label, strict=True))
    scene = app.open(opened("colour,size,target\n" + "".join(rows))).scene
    for name in PANELS:
        assert record(show_alone(app, name).view).texts, name
    assert not isinstance(app.panels["gram"].view.figure, Placeholder)
    app.click_on("Locked")
    app.click(app.canvas.frame.view.centre, button=RIGHT)
    assert app.scene is scene
    assert any("no input of numbers" in notice.text for notice in app.window.notices.shown.values())


def test_a_sigma_that_nobody_gave_follows_the_data_and_one_that_was_typed_stays(app):
    app.open(scene_of([(50, 50), (-50, -50)], [(50, -50), (-50, 50)])).choose("Kernel", "Gaussian")
    assert app.scene.kernel == Gaussian(50)
    app.choose("Axis scaling", "Standard (mean 0, sd 1)")
    assert app.scene.kernel == Gaussian(1)
    app.choose("Kernel", "Linear")
    app.choose("Axis scaling", "None")
    app.choose("Kernel", "Gaussian")
    assert app.scene.kernel == Gaussian(50)
    app.type_into("σ", "7")
    app.choose("Axis scaling", "Standard (mean 0, sd 1)")
    app.choose("Kernel", "Linear")
    app.choose("Kernel", "Gaussian")
    assert app.model.sample.kernel == Gaussian(7)


def test_a_sigma_that_nobody_gave_follows_the_inputs(app):
    app.open(visits()).choose("Kernel", "Gaussian")
    assert app.scene.kernel == Gaussian(1.22)  # σ² is half the number of standardised inputs
    click_rows(app, "a")
    assert app.model.sample.kernel == Gaussian(1)
