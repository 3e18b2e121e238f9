"""What the window advises, and warns of, on the way from a table to its scores."""

import numpy as np
from PySide6.QtWidgets import QPushButton

from svmviz.io.presets import preset
from svmviz.learning.machines.svm import SVM
from svmviz.report.tuning import IGNORES_RARE_CLASS, ON_TEST_POINTS, cautions
from svmviz.scene.sampling import split
from svmviz.ui.panels.point_model import SIDE
from tests.ui.recording import STYLE, Axes, record, show
from tests.ui.tables import diagnoses
from tests.ui.test_columns import preview
from tests.ui.test_files import accept_import


def rare(folder):
    return diagnoses(folder, columns=(1, 8), benign=100, malignant=6)


def test_advice_comes_one_piece_at_a_time(app, tmp_path):
    scene = rare(tmp_path).but(scaling="none")
    for answer in ("Scale the axes", "Close"):
        notices = app.open(scene).window.notices
        assert list(notices.shown) == ["advice"]
        app.click_on(next(each for each in notices.findChildren(QPushButton) if each.text() == answer))
        assert list(notices.shown) == ["fit"]


def test_a_class_weight_is_not_carried_to_the_next_table(app):
    preview(
        app.open(preset("moons").but(machine=SVM(C=3, positive_weight=18))), "a,b,class\n0,1,x\n1,3,x\n4,2,y\n5,5,y"
    )
    accept_import(app)
    assert app.scene.machine == SVM()


def test_the_risk_curves_warn_against_choosing_by_the_test_points(app):
    view = show(app, split(preset("moons"), 0.7, 0).but(machine=SVM(C=1.234)), "risk")
    assert record(view).one(text=ON_TEST_POINTS.headline).fill == STYLE.muted
    curves = view.figure.curves
    app.type_into("C", repr(float(curves.stops[curves.lowest("test_error")])))
    assert record(view).one(text=ON_TEST_POINTS.headline).fill == STYLE.alarm
    assert ON_TEST_POINTS.headline not in record(show(app, preset("xor"), "risk")).prose


def test_a_threshold_tried_on_the_test_points_brings_the_warning(app, tmp_path):
    app.open(split(diagnoses(tmp_path), 0.3, 0)).choose("Layout", "Scores")
    view = app.panels["scores"].view
    assert ON_TEST_POINTS.headline not in record(view).prose
    app.click_on(app.panels["curves"].view.viewport())
    assert ON_TEST_POINTS.headline in record(view).prose
    app.choose("Points for Scores", "Cross-validated")
    assert ON_TEST_POINTS.headline not in record(view).prose


def test_tuning_by_the_error_is_questioned_where_a_class_is_rare(tmp_path):
    assert cautions(rare(tmp_path), "cv_error") == [IGNORES_RARE_CLASS]
    assert cautions(rare(tmp_path), "balanced_accuracy") == cautions(preset("moons"), "cv_error") == []


def test_a_selected_point_is_ringed_above_the_crowd(app, tmp_path):
    show(app, split(diagnoses(tmp_path), 0.3, 0), "")
    for index in (3, 80):  # a training point and a test point
        app.state.selection.select(np.array([index]))
        app.settle()
        drawing = Axes(record(app.canvas, app.canvas.area)).inside
        halo = drawing.one("circle", stroke=STYLE.highlight)
        assert [mark for mark in drawing.marks if mark.kind in ("circle", "triangle", "cross")][-1] is halo


def test_a_narrow_table_still_tells_the_classes_apart(app, tmp_path):
    show(app, diagnoses(tmp_path), "alpha")
    table = app.panels["alpha"].table
    table.setFixedWidth(265)
    app.settle()
    column = SIDE
    assert {table.points.index(row, column).data()[0] for row in range(100)} == {"b", "m"}
