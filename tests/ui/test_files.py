from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

import svmviz
from svmviz.learning.training import MAX_POINTS
from svmviz.scene.generators import Recipe, generate
from svmviz.scene.scene import Scene
from svmviz.ui.files.import_dialog import ImportDialog
from svmviz.ui.panels.point_model import UP
from svmviz.ui.shell.window import Window
from svmviz.ui.state.preferences import recent_files
from tests.ui.driver import LEFT, PLAIN, RIGHT

PEOPLE = (
    "id,age,salary,height,income\n1,20,9000,1.6,<=50K\n2,NA,1,1.7,<=50K\n3,30,20000,1.8,<=50K\n4,50,90000,1.7,>50K\n"
)


@pytest.fixture
def pick(monkeypatch):
    def pick(path, content=None):
        if content is not None:
            path.write_text(content)
        for name in ("getOpenFileName", "getSaveFileName"):
            monkeypatch.setattr(QFileDialog, name, lambda *_: (str(path), ""))
        return path

    return pick


def news(app, topic="news"):
    return app.window.notices.shown[topic].text


def accept_import(app):
    app.click_on("Import")
    app.window.activateWindow()
    app.settle()


def answer_next_question(answer):
    QTimer.singleShot(0, lambda: QTest.mouseClick(QApplication.activeModalWidget().button(answer), LEFT))


def test_a_table_is_previewed_changed_imported_scaled_and_undone(app, pick, tmp_path):
    pick(tmp_path / "people.csv", PEOPLE)
    app.open("xor").press("Ctrl+O")
    assert (app.control("Across").currentText(), app.control("Label").currentText()) == ("age", "income")
    assert "Filled 1 gap in 1 row" in app.window.findChild(ImportDialog).summary.text()
    app.choose("Class taken as +1", "<=50K")
    app.choose("Scaling", "None")
    accept_import(app)
    assert (app.scene.projection.axis_names, app.scene.signs.tolist()) == (("age", "salary"), [1, 1, 1, -1])
    app.click_on("Scale the axes")
    assert app.scene.scaling == "standard"
    app.choose("Horizontal axis", "height")
    assert app.scene.projection.points[:, 0].tolist() == [1.6, 1.7, 1.8, 1.7]
    app.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert app.model.alpha == pytest.approx([1 / 8] * 4)


@pytest.mark.filterwarnings("ignore:.*QDragEnterEvent")  # Qt 6.8 takes only the QPoint that later ones deprecate
def test_paste_and_drop_use_the_same_reader(app, tmp_path):
    app.open()
    QApplication.clipboard().setText("a\tb\tkind\r\n0\t0\tno\r\n2,5\t0\tyes\r\n")
    app.press("Ctrl+V")
    accept_import(app)
    assert (app.scene.projection.points.tolist(), app.window.scene_file.unsaved) == ([[0, 0], [2.5, 0]], True)

    (tmp_path / "people.csv").write_text(PEOPLE)
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(tmp_path / "people.csv")])
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(QPoint(600, 400), Qt.DropAction.CopyAction, data, LEFT, PLAIN)
        QApplication.sendEvent(app.window.windowHandle(), event)
    app.settle()
    accept_import(app)
    assert app.scene.labelling.side_names == ("<=50K", ">50K")


def test_iris_offers_all_four_measurements_and_each_species(app):
    app.open("iris").choose("Vertical axis", "sepal width (cm)")
    app.choose("Positive class", "setosa")
    assert (app.scene.projection.points[0].tolist(), app.model.accuracy) == ([1.4, 3.5], 1)


def test_a_saved_scene_reopens_to_the_same_picture_and_numbers(app, pick, tmp_path):
    path = pick(tmp_path / "mine.svmviz")
    app.open("moons").command("Data", "Hold out 30% for testing")
    app.click((0.5, 1.2), RIGHT)
    app.wheel((0, 0), 2)
    app.press("Ctrl+S")
    view, decision, tests = app.state.viewport.view, app.model.decision, app.scene.projection.test_points
    assert (app.window.scene_file.unsaved, recent_files()) == (False, [path])
    app.open().command("File", "Open recent", "mine.svmviz")
    assert (app.state.viewport.view, app.window.scene_file.path) == (view, path)
    np.testing.assert_allclose(app.model.decision, decision, atol=1e-9)
    np.testing.assert_array_equal(app.scene.projection.test_points, tests)
    app.press("Ctrl+Z")
    assert app.window.scene_file.path is None


@pytest.mark.parametrize(
    ("content", "cause"),
    [('{"format": "svmviz-scene", "ver', "damaged"), ('{"format": "svmviz-scene", "version": 99}', "newer")],
)
def test_a_damaged_or_newer_file_changes_nothing(app, pick, tmp_path, content, cause):
    pick(tmp_path / "bad.svmviz", content)
    before = app.open("xor").scene
    app.press("Ctrl+O")
    assert (app.scene, cause in news(app)) == (before, True)


def test_closing_asks_and_a_failed_save_keeps_the_window_open(app, pick, tmp_path):
    app.open("xor").click((0, 0))
    pick(tmp_path / "no such folder" / "a.svmviz")
    for answer in (QMessageBox.StandardButton.Cancel, QMessageBox.StandardButton.Save):
        answer_next_question(answer)
        assert not app.window.close()
    assert "was not written" in news(app)
    path = pick(tmp_path / "a.svmviz")
    answer_next_question(QMessageBox.StandardButton.Save)
    assert app.window.close()
    assert path.exists()


def test_test_points_are_never_trained_on(app, pick, tmp_path):
    alpha = app.open("moons").model.alpha
    app.command("Data", "Draw fresh test points")
    assert app.model.alpha == pytest.approx(alpha)
    assert "on test points" in app.result_line
    assert "Test accuracy" in str(app.panels["perceptron"].view.figure)
    pick(tmp_path / "test.csv", "0,2,1\n0,-2,1\n1,-2,-1\n5,-3,-1\n")
    app.open("four-points").command("Data", "Test points from a file…")
    assert "75.0% on test points" in app.result_line


def test_exact_coordinates_can_be_typed(app):
    table = app.open("four-points").panels["alpha"].table
    for typed, width in (("1,2", 0.8), ("abc", 0.8)):
        row = table.points.order.tolist().index(1)
        app.click_on(table.viewport(), table.visualRect(table.points.index(row, UP)).center())
        app.press("F2")
        QTest.keyClicks(QApplication.focusWidget(), typed)
        app.press("Return")
        assert (app.scene.projection.points[1].tolist(), app.model.width) == ([0, 1.2], pytest.approx(width))
    assert "'abc'" in news(app)


def test_too_many_points_are_refused_with_the_offer_of_a_subsample(app):
    app.open(replace(Scene(), data=generate(Recipe("blobs", MAX_POINTS + 2, 0.1, 0))))
    assert app.model is None
    app.click_on("Use a random 20,000")
    assert (app.scene.class_counts, app.model.certified) == ({"-1": 10_000, "+1": 10_000}, True)


def test_the_layout_is_remembered(app):
    app.open().command("View", "Choose panels", "Gram matrix")
    assert not app.open().panels["gram"].isVisible()


def test_explore_opens_arrays_and_returns_when_the_window_closes(qapp):
    seen = []

    def look_and_close():
        (window,) = [widget for widget in qapp.topLevelWidgets() if isinstance(widget, Window) and widget.isVisible()]
        seen.append(window.state.document.scene)
        window.close()

    QTimer.singleShot(0, look_and_close)
    svmviz.explore([[0, 0, 5], [2, 1, 6]], ["b", "a"])
    assert (seen[0].projection.points.tolist(), seen[0].signs.tolist()) == ([[0, 0], [2, 1]], [1, -1])


def test_a_split_says_which_test_points_it_replaces(app):
    app.open("moons").command("Data", "Draw fresh test points")
    app.command("Data", "Hold out 30% for testing")
    assert "replaces 500 test points" in app.window.notices.shown["news"].text
