"""Choosing the columns to train on, in the Data section and in the import preview."""

import math

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QToolTip
from sklearn import datasets

from svmviz import SVM, SVR, Linear
from svmviz.io.presets import preset
from svmviz.ui.files.import_dialog import ImportDialog
from tests.scene.samples import BIRDS, bunch_as_csv, text
from tests.ui.test_controls import texts
from tests.ui.test_files import accept_import

LIST = "Columns to train on"


def click_rows(app, *titles):
    """Open the tick list, click these rows or buttons, and close it."""
    app.click_on("Train on")
    rows = app.control(LIST)
    for title in titles:
        if found := rows.findItems(title, Qt.MatchFlag.MatchExactly):
            rows.scrollToItem(found[0])
            app.click_on(rows.viewport(), rows.visualItemRect(found[0]).center())
        else:
            app.click_on(title)
    QTest.keyClick(rows, Qt.Key.Key_Escape)
    assert not rows.isVisible()
    app.window.activateWindow()
    app.settle()


def preview(app, content):
    QApplication.clipboard().setText(content)
    app.press("Ctrl+V")
    return app.window.findChild(ImportDialog)


def shown(app, *names):
    return [app.control(name).currentText() for name in names]


def all_of_iris(**changes):
    return preset("iris").but(train_on=(0, 1, 2, 3), **changes)


def test_the_first_screen_has_no_data_section(app):
    assert "Data" not in texts(app.open())


def test_each_tick_refits_and_is_one_undo_step(app):
    before = app.open("iris").scene
    assert shown(app, "Train on") == ["Train on: plotted"]
    click_rows(app, "sepal length (cm)", "sepal width (cm)")
    assert (shown(app, "Train on"), app.model.sample.points.shape) == (["Train on: 4 of 4"], (150, 4))
    app.press("Ctrl+Z")
    assert (shown(app, "Train on"), app.model.sample.points.shape) == (["Train on: 3 of 4"], (150, 3))
    app.press("Ctrl+Z")
    assert app.scene is before


def test_the_last_tick_stays_and_the_shortcuts_work(app):
    click_rows(app.open("iris"), "petal length (cm)", "petal width (cm)")
    assert app.scene.input_names == ["petal width (cm)"]
    click_rows(app, "All")
    assert app.scene.spec.train_on == (0, 1, 2, 3)
    click_rows(app, "Plotted")
    assert (app.scene.spec.train_on, app.model.sample.points.shape) == (None, (150, 2))


def test_the_list_works_from_the_keyboard(app):
    app.open(all_of_iris()).control("Train on").setFocus()
    app.press("Space")
    for key in (Qt.Key.Key_End, Qt.Key.Key_Space, Qt.Key.Key_Up, Qt.Key.Key_Space, Qt.Key.Key_Return):
        QTest.keyClick(QApplication.activePopupWidget().focusWidget(), key)
    assert (app.scene.spec.train_on, QApplication.activePopupWidget()) == ((0, 1), None)


def test_other_axes_do_not_refit_ticked_columns(app):
    model = app.open(all_of_iris()).model
    app.choose("Horizontal axis", "sepal length (cm)")
    assert (app.scene.plane.axes, app.model is model) == ((0, 3), True)


def test_the_target_outlasts_other_axes_and_inputs(app):
    app.open(all_of_iris(machine=SVR())).choose("Target", "sepal length (cm)")
    assert app.model.sample.targets[:2].tolist() == [5.1, 4.9]
    app.choose("Vertical axis", "sepal width (cm)")
    for clicked, count in (("petal width (cm)", 2), ("Plotted", 1), ("All", 3)):
        click_rows(app, clicked)
        assert (app.scene.target_column, app.model.sample.points.shape[1]) == (0, count)


def test_text_columns_are_inputs_but_no_axes_and_gaps_cost_no_rows(app):
    preview(app.open(), BIRDS)
    assert shown(app, "Train on", "Scaling") == ["5 of 5 columns", "None"]
    click_rows(app, "sex (text)", "bill")
    accept_import(app)
    assert app.scene.input_names == ["wing", "mass", "island = north", "island = south", "island = west"]
    assert (app.control("Horizontal axis").count(), "1 gap filled" in texts(app)) == (3, True)
    click_rows(app, "sex (text)")
    assert (len(app.model.decision), app.scene.input_names[-1]) == (9, "sex = (missing)")
    app.choose("Gaps", "Leave out rows with gaps")
    assert (len(app.model.decision), "2 rows left out" in texts(app)) == (7, True)


@pytest.mark.parametrize("start", ["four-points", "xor"])
def test_wine_starts_from_the_same_model_whatever_was_open(app, tmp_path, start):
    preview(app.open(start), bunch_as_csv(tmp_path / "wine.csv", datasets.load_wine()).read_text())
    accept_import(app)
    assert (app.scene.kernel, app.scene.machine, app.scene.scaling) == (Linear(), SVM(), "standard")
    assert (shown(app, "Train on"), app.model.accuracy > 0.98) == (["Train on: 13 of 13"], True)


@pytest.mark.parametrize("name", ["target", "progression"])
def test_diabetes_starts_as_regression(app, tmp_path, name):
    diabetes = datasets.load_diabetes(scaled=False)
    content = bunch_as_csv(tmp_path / "diabetes.csv", diabetes).read_text()
    preview(app.open(), content.replace("target", name))
    assert shown(app, "Predict", "Target", "Train on") == ["A number (regression)", name, "10 of 10 columns"]
    accept_import(app)
    assert app.scene.machine == SVR(C=77, epsilon=7.7)
    assert math.dist(app.model.decision, diabetes.target) / math.sqrt(442) < 56
    app.window.resize(1366, 720)
    app.wait_until(lambda: not app.window.controls.verticalScrollBar().isVisible())
    app.slide("ε", 10)
    assert app.scene.machine.epsilon > 7.7


def test_two_features_open_unscaled_and_follow_the_axes(app):
    preview(app.open("xor"), "a,b,kind\n0,0,no\n1,0,no\n2,5,yes\n")
    accept_import(app)
    assert (app.scene.spec.train_on, app.scene.scaling, app.scene.kernel) == (None, "none", Linear())


def test_one_feature_opens(app):
    preview(app.open(), "signal,class\n1,0\n2,0\n3,0\n6,1\n7,1\n8,1\n")
    accept_import(app)
    assert -app.model.bias / app.model.w[0] == pytest.approx(4.5)


@pytest.mark.parametrize("plotted", [False, True])
def test_the_preview_can_turn_to_regression(app, plotted):
    preview(app.open(), BIRDS)
    app.choose("Predict", "A number (regression)")
    app.choose("Target", "wing")
    app.choose("Across", "mass")
    click_rows(app, *["Plotted"] if plotted else ["island (text)", "sex (text)"])
    accept_import(app)
    inputs = ["mass"] if plotted else ["bill", "mass", "species = adelie", "species = gentoo"]
    assert (app.scene.input_names, app.scene.projection.axis_names) == (inputs, ("mass", "wing"))
    assert app.model.sample.targets[:2].tolist() == [181, 186]


def test_the_preview_names_no_flag_and_recovers(app):
    rows = np.random.default_rng(0).normal(size=(12, 3)).round(3).tolist()
    dialog = preview(app.open(), text([["a", "b", "c"], *rows]))
    app.choose("Predict", "A class")
    words = " ".join(label.text() for label in dialog.findChildren(QLabel))
    assert ("gives no classes" in words, "--" in words, app.control("Import").isEnabled()) == (True, False, False)
    app.choose("Predict", "A number (regression)")
    assert app.control("Import").isEnabled()


def test_a_thousand_columns(app):
    rows = np.random.default_rng(0).normal(size=(6, 1000)).round(2).tolist()
    header = [*(f"gene {at}" for at in range(1000)), "class"]
    preview(app.open(), text([header, *([*row, "ab"[at % 2]] for at, row in enumerate(rows))]))
    accept_import(app)
    click_rows(app, "gene 999")
    assert (shown(app, "Train on"), app.model.sample.points.shape[1]) == (["Train on: 999 of 1,000"], 999)


@pytest.mark.parametrize("name", ["iris", "iris-species", "iris-all"])
def test_the_settings_fit_a_small_laptop(app, name):
    app.open(name).window.resize(1366, 749)
    app.wait_until(lambda: not app.window.controls.verticalScrollBar().isVisible())


def test_a_long_name_is_elided_and_whole_in_the_tooltip(app):
    chooser = app.open("iris-all").control("Horizontal axis")
    chooser.setFixedWidth(90)
    QApplication.sendEvent(chooser, QHelpEvent(QEvent.Type.ToolTip, QPoint(), QPoint()))
    assert (chooser.shown_text[-1], "petal length (cm)" in QToolTip.text()) == ("…", True)
    QToolTip.hideText()


def test_a_wide_table_leaves_its_picture_to_the_model_and_says_so(app, tmp_path):
    preview(app.open(), bunch_as_csv(tmp_path / "wine.csv", datasets.load_wine()).read_text())
    app.choose("Up", "hue")
    assert shown(app, "Across", "Up") == ["alcohol", "hue"]
    app.choose("Across", "from the model")
    assert shown(app, "Across", "Up") == ["from the model"] * 2
    accept_import(app)
    assert shown(app, "Slice along", "Horizontal axis") == ["The model's plane", "model's plane"]
    app.choose("Horizontal axis", "alcohol")
    assert shown(app, "Slice along", "Vertical axis") == ["Two columns", "malic_acid"]
