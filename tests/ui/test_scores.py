"""The Scores layout, against scikit-learn."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from sklearn import metrics
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.svm import SVC

from svmviz.analysis.cross_validation import folds_of
from svmviz.io.presets import preset
from svmviz.learning.kernels import Gaussian
from svmviz.learning.machines.one_class import OneClass
from svmviz.learning.machines.ranking import Ranking
from svmviz.scene.dataset import Dataset
from svmviz.scene.sampling import split
from svmviz.scene.scene import Scene
from tests.ui.recording import STYLE, Axes, record, show, value_of
from tests.ui.tables import diagnoses


def open_scores(app, scene):
    app.open(scene).choose("Layout", "Scores")


def shown_scores(app, column=1):
    rows = app.panels["scores"].view.figure.rows[1:]
    return [value_of(row[column]) / (100 if "%" in row[column] else 1) for row in rows]


def expected(targets, decision, threshold=0):
    called = np.where(decision >= threshold, 1, -1)
    kinds = ("accuracy", "balanced_accuracy", "precision", "recall", "f1")
    scores = [getattr(metrics, f"{kind}_score")(targets, called) for kind in kinds]
    return pytest.approx([*scores, metrics.roc_auc_score(targets, decision)], abs=6e-4)


def click_text(app, view, text):
    app.click_on(view.viewport(), QPointF(*record(view, view.area).one(text=text).centre).toPoint())


def test_all_three_panels_count_the_chosen_points_and_say_which(app, tmp_path):
    scene = split(diagnoses(tmp_path), 0.3, 0)
    open_scores(app, scene)
    points, signs, svc = scene.sample.scaled, scene.signs, SVC(kernel="linear", tol=1e-9)
    folds = PredefinedSplit(folds_of(signs))
    cases = {
        "Test": (
            "30 test points",
            scene.test[1],
            svc.fit(points, signs).decision_function(scene.scaler(scene.test[0])),
        ),
        "Training": ("70 training points", signs, svc.decision_function(points)),
        "Cross-validated": (
            "70 points, cross-validated",
            signs,
            cross_val_predict(svc, points, signs, cv=folds, method="decision_function"),
        ),
    }
    assert app.control("Points for Scores").currentText() == "Test"
    for source, (words, targets, decision) in cases.items():
        app.choose("Points for Scores", source)
        assert shown_scores(app) == expected(targets, decision)
        counts = metrics.confusion_matrix(targets, np.sign(decision)).tolist()
        assert app.panels["confusion"].view.figure.scored.confusion.tolist() == counts
        assert all(words in record(panel.view).prose for panel in app.shown_panels)


def test_a_cell_selects_its_rows_and_the_bar_names_them(app, tmp_path):
    scene = split(diagnoses(tmp_path, columns=(1, 8)), 0.3, 0)
    open_scores(app, scene)
    missed = np.flatnonzero((scene.test[1] > 0) & (app.model.decide(scene.test[0]) < 0))
    click_text(app, app.panels["confusion"].view, str(len(missed)))
    assert app.selection == (missed + 70).tolist()
    assert app.window.row_bar.about.text().endswith(", ".join(scene.data.names[scene.test_rows[missed]]))
    assert record(app.panels["confusion"].view).one("box", stroke=STYLE.highlight)


@pytest.mark.parametrize("mode", ["slice", "margin"])
def test_a_dragged_threshold_moves_the_scores_and_draws_its_level_line(app, tmp_path, mode):
    scene = diagnoses(tmp_path).but(mode=mode)
    open_scores(app, scene)
    assert app.control("Points for Scores").currentText() == "Cross-validated"
    app.choose("Points for Scores", "Training")
    view = app.panels["curves"].view
    start = QPointF(*min(record(view, view.area).all("circle"), key=lambda dot: dot.x).centre)
    with app.holding(view.viewport(), start.toPoint()) as move:
        move((start + QPointF(25, -20)).toPoint())
    threshold = value_of(app.panels["curves"].threshold.text().split()[-1])
    assert threshold < 0
    assert shown_scores(app) == expected(scene.signs, app.model.decision, threshold)
    app.settle()
    axes = Axes(record(app.canvas, app.canvas.area))
    places = np.column_stack(axes.read(axes.inside.one("line", stroke=STYLE.accents[1]).points))
    levels = places[:, 0] if mode == "margin" else app.model.decide(scene.projection.slice.inputs_at(places))
    assert levels == pytest.approx(threshold, abs=0.03)
    assert app.scene.threshold == threshold
    assert app.state.fitter.result.scene.same_problem(scene)
    app.window.workspace.show_panels(["scores"])
    assert "at the threshold" in app.result_line
    assert "threshold" in app.state.overlays.shown
    app.press("Ctrl+Z")
    assert app.scene is scene
    app.press("Ctrl+Y")
    app.window.workspace.show_layout("Scores")
    app.settle()
    app.click_on("Back to 0")
    assert shown_scores(app) == expected(scene.signs, app.model.decision)
    assert not app.state.overlays.shown


def test_a_model_that_ignores_the_rare_class_is_told_and_balanced_as_scikit_learn_does(app, tmp_path):
    scene = diagnoses(tmp_path, columns=(1, 8), benign=357, malignant=20)
    open_scores(app, scene)
    app.choose("Points for Scores", "Training")
    said = "The model does no better than calling every point benign."
    assert app.window.notices.shown["fit"].text == f"{said} Only 20 of 377 points are malignant."
    assert said in record(app.panels["scores"].view).prose
    app.click_on(app.panels["scores"].balance)
    svc = SVC(kernel="linear", class_weight="balanced", tol=1e-9).fit(scene.sample.scaled, scene.signs)
    assert app.model.decision == pytest.approx(svc.decision_function(scene.sample.scaled), abs=1e-4)
    balanced, _, _, accuracy = shown_scores(app)[:4]
    assert accuracy < shown_scores(app, 2)[3]
    assert balanced > 0.7
    assert "no better" not in record(app.panels["scores"].view).prose
    assert "fit" not in app.window.notices.shown
    app.press("Ctrl+Z")
    assert "fit" in app.window.notices.shown


def test_regression_ranking_and_one_class_have_their_own_scores(app):
    scene = split(preset("sinc"), 0.3, 0)
    show(app, scene, "scores")
    targets, fitted = scene.test[1], app.model.decide(scene.test[0])
    for column, said in enumerate((fitted, np.full(len(targets), scene.sample.targets.mean())), 1):
        wanted = metrics.root_mean_squared_error(targets, said), metrics.r2_score(targets, said)
        assert shown_scores(app, column) == pytest.approx(wanted, abs=6e-4)
    scene = split(preset("moons"), 0.3, 0).but(machine=Ranking())
    show(app, scene, "scores")
    auc = metrics.roc_auc_score(scene.test[1], app.model.decide(scene.test[0]))
    assert (shown_scores(app), shown_scores(app, 2)) == (pytest.approx([1 - auc], abs=6e-4), [0.5])
    show(app, scene.but(machine=OneClass(), kernel=Gaussian(0.5)), "scores")
    assert shown_scores(app) == pytest.approx([np.mean(app.model.decide(scene.test[0]) < 0)], abs=6e-4)


def test_ten_classes_with_long_names_stay_legible(app):
    labels = np.arange(40) % 10
    values = np.column_stack([np.cos(labels * 0.63), np.sin(labels * 0.63)]) * 9
    data = Dataset(values, labels, np.zeros_like(labels), classes=tuple(f"variety {each}" for each in range(10)))
    open_scores(app, Scene(data).but(multiclass="ovo"))
    view = app.panels["confusion"].view
    drawing = record(view, view.area)
    assert ["C: variety 2", *"0040000000"] in drawing.rows
    assert list("ABCDEFGHIJ") in drawing.rows
    texts = drawing.all("text")
    assert min(text.height for text in texts if text.text != "true") >= 11
    assert all(view.area.contains(QPointF(text.left, text.y)) for text in texts)
