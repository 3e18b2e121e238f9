"""Tags and the structured SVM in the window."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QLabel

from svmviz.io.presets import preset
from svmviz.learning.machines.structured import Structured
from svmviz.scene.sampling import split
from tests.ui.driver import scene_of
from tests.ui.recording import STYLE, Axes, record
from tests.ui.test_columns import preview
from tests.ui.test_files import accept_import


def test_tags_are_painted_with_brushes_and_undone(app):
    app.open(scene_of([(1, 1)], [(-1, -1)]))
    app.click_on("More options")
    app.choose("Classes", "Tags (multi-label)")
    assert (app.scene.tags, app.scene.labels.tolist()) == (("A", "B"), [2, 1])
    assert app.window.workspace.layout_name == "Tags"
    app.press("2")
    app.click((0.5, -0.5))
    app.click((-0.5, 0.5), Qt.MouseButton.RightButton)
    app.press("3")
    app.click((0, 0))
    app.click((1, 1))
    app.press("1", "R")
    assert [app.scene.data.classes[label] for label in app.scene.labels] == ["A + C", "A", "A + B", "no tag", "C"]
    assert "Hamming loss" in app.result_line
    app.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert app.scene.tags == ("A", "B")
    before = app.scene.data
    app.choose("Classes", "Two classes")
    app.choose("Classes", "Tags (multi-label)")
    assert app.scene.data is before


def test_a_marker_has_a_sector_for_each_tag_and_each_tag_a_boundary(app):
    scene = preset("tags")
    app.open(scene.but(data=scene.data.only(np.arange(16))))
    drawing = record(app.canvas)
    axes = Axes(drawing)
    centres = axes.pixels(app.scene.projection.points)
    for tag, direction in enumerate([(1, -1), (0, 1), (-1, -1)]):
        colour = STYLE.class_colour(tag)
        sectors = np.array([(mark.x, mark.y) for mark in drawing.all(fill=colour)])
        offsets = sectors[:, None] - centres
        _, owners = np.nonzero((np.hypot(*offsets.T).T < 8) & (offsets @ direction > 2))
        assert set(owners) == set(np.flatnonzero(app.scene.labels >> tag & 1))
        line = max(drawing.all(stroke=colour), key=lambda mark: len(mark.points))
        assert app.model.decide(np.transpose(axes.read(line.points)))[:, tag] == pytest.approx(0, abs=0.05)


def test_one_tag_s_problem_opens_with_its_own_mistakes(app):
    app.open(split(preset("tags"), 0.3, 0))
    app.choose("One tag's problem", "the tag muggy")
    result = app.state.fitter.result
    assert result.focus.scene.signs.tolist() == np.where(app.scene.labels == 7, 1, -1).tolist()
    assert result.test_wrong.tolist() == ((result.test_decision[:, 2] >= 0) != (app.scene.test[1] == 7)).tolist()
    app.choose("Machine", "Structured SVM")
    assert (app.scene.opened, app.model.certified) == (None, True)


def test_a_cost_is_raised_in_its_cell_and_the_border_retreats(app):
    app.open(preset("iris-species"))
    app.choose("Machine", "Structured SVM")
    panel, before = app.panels["costs"], app.model.predicted
    grid = panel.view.figure.grid
    app.click_on(panel.view, QPointF(grid.cell(grid.box(panel.view.area, STYLE), 2, 1).center()).toPoint())
    assert app.control("Mistake").currentText() == "virginica taken for versicolor"
    app.type_into("Cost", "8")
    assert app.scene.machine.costs == ((0, 1, 1), (1, 0, 1), (1, 8, 0))
    assert np.count_nonzero(app.model.predicted == 1) < np.count_nonzero(before == 1)
    app.press("Ctrl+Z")
    assert (app.scene.machine.costs, app.control("Cost").text()) == ((), "1")


def test_a_selected_point_names_its_most_violated_output(app):
    # By symmetry b = 0, and both α are C: F = ±0.2 at each point.
    app.open(scene_of([(1, 0)], [(-1, 0)], machine=Structured(0.1)))
    app.click((1, 0))
    said = "Its most violated output is “-1”: its own F should lead by Δ = 1 and leads by 0.4, so ξ = 1 − 0.4 = 0.6."
    assert said in record(app.canvas).prose


def test_the_import_preview_takes_columns_of_0_and_1_as_tags(app):
    rows = "".join(f"{at / 7:.2f},{at * at % 5},{at % 2},{at // 2 % 2}\n" for at in range(12))
    preview(app.open(), "u,v,red,tall\n" + rows)
    app.choose("Predict", "Tags (columns of 0 and 1)")
    assert any("by tag: red (6), tall (6)." in each.text() for each in app.window.findChildren(QLabel))
    accept_import(app)
    assert (app.scene.tags, app.scene.input_names) == (("red", "tall"), ["u", "v"])
    assert app.scene.labels.tolist() == [0, 1, 2, 3] * 3


def test_a_wrong_point_keeps_its_sectors_in_sight_and_says_what_it_is_given(app):
    app.open(preset("tags"))
    wrong = np.flatnonzero((app.scene.labels == 7) & (app.model.predicted == 3))[0]
    assert STYLE.alarm not in app.colours_near(app.scene.projection.points[wrong], 2)
    app.click(app.scene.projection.points[wrong])
    said = " ".join(app.canvas.figure.explanation.split())
    assert "is “hot + humid + muggy”, but is given “hot + humid”" in said
    assert float(said.rpartition("= −")[2][:-1]) == pytest.approx(-app.model.decision[wrong, 2], rel=1e-3)
    app.choose("Rows to show", "Mistakes")
    assert set(app.panels["alpha"].table.points.order) == set(np.flatnonzero(app.model.wrong))


def test_the_structured_svm_keeps_its_column_and_claims_no_loss_on_y_f(app):
    scene = preset("tags")
    app.open(scene.but(data=scene.data.only(np.arange(16)), machine=Structured()))
    assert record(app.panels["tags"].view).rows[0][1:] == ["one per tag", "structured (shown)"]
    with pytest.raises(AssertionError, match="0 visible controls"):
        app.control("Plot of the loss")
