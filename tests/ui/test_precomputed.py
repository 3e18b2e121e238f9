"""Objects that have no coordinates, in the window."""

import numpy as np
import pytest
from PySide6.QtWidgets import QFileDialog
from sklearn.svm import SVC

from svmviz.figures.charts.figure import Placeholder
from svmviz.io.presets import preset
from svmviz.scene import sampling
from svmviz.ui.canvas.gestures import NO_COORDINATES
from svmviz.ui.files.import_dialog import ImportDialog
from tests.ui.recording import record
from tests.ui.test_files import accept_import
from tests.ui.test_panel_contract import show_alone

SEQUENCES = preset("sequences")
FEW = sampling.subsample(SEQUENCES, 10, 0)
MATRIX_BOX = "The numbers are a precomputed kernel matrix"


def check_fit(app):
    rows = app.scene.numbers - 1
    matrix = SEQUENCES.data.values[np.ix_(rows, rows)]
    peer = SVC(kernel="precomputed", tol=1e-9).fit(matrix, app.scene.labels)
    assert app.canvas.figure.places[: len(rows), 0] == pytest.approx(peer.decision_function(matrix), abs=1e-5)


def test_objects_are_relabelled_deleted_and_held_out_but_not_added_or_moved(app):
    app.open(FEW).window.workspace.show_panels([])
    app.settle()
    place = app.canvas.figure.places[2]
    for gesture in (lambda: app.click((0, place[1])), lambda: app.drag(app.canvas.figure.places[2], (0, 0))):
        app.state.messages.notify("", topic="view")
        gesture()
        assert (app.scene, app.window.notices.shown["view"].text) == (FEW, NO_COORDINATES)
    for key in ("R", "Del"):
        app.press(key)
        check_fit(app)
    app.command("Data", "Hold out 30% for testing")
    assert (len(app.scene.rows), len(app.scene.test_rows)) == (6, 3)
    check_fit(app)
    app.choose("Kernel", "Gaussian")
    app.choose("Kernel", "Precomputed")
    check_fit(app)
    app.press(*["Ctrl+Z"] * 5)
    assert app.scene is FEW
    check_fit(app)


def test_panels_that_need_coordinates_say_so(app):
    app.open(sampling.split(FEW, 0.2, 0)).press("N")
    tried = ("terms", "feature-space", "path", "kernel-table", "shattering")
    declined = {name for name in tried if isinstance(show_alone(app, name).view.figure, Placeholder)}
    assert declined == {"kernel-table", "shattering"}
    app.panels["rivals"].menu.actions()[1].trigger()
    assert "Fisher" not in record(show_alone(app, "rivals").view).prose


def test_the_preview_and_the_chooser_offer_it_only_for_a_matrix(app, monkeypatch, tmp_path):
    (tmp_path / "k.csv").write_text("2,1,0,0,a\n1,2,0,0,a\n0,0,2,1,b\n0,0,1,2,b\n")
    (tmp_path / "points.csv").write_text("x,y,class\n0,1,a\n1,0,a\n3,3,b\n4,3,b\n5,5,b\n")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(tmp_path / "k.csv"), ""))
    app.open("xor").press("Ctrl+O")
    assert app.control(MATRIX_BOX).isChecked()
    app.click_on(MATRIX_BOX)
    assert app.control("Scaling").isVisible()
    app.click_on(MATRIX_BOX)
    accept_import(app)
    assert app.model.alpha == pytest.approx([1 / 3] * 4)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(tmp_path / "points.csv"), ""))
    app.press("Ctrl+O")
    assert not app.window.findChildren(ImportDialog)[-1]._matrix.isVisible()
    accept_import(app)
    assert (app.scene.kernel.name, app.control("Kernel").findText("Precomputed")) == ("linear", -1)
