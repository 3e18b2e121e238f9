import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score, recall_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.svm import SVC

from svmviz import Gaussian, Linear
from svmviz.analysis.cross_validation import folds_of
from svmviz.report.captions import BETWEEN
from svmviz.scene.dataset import Dataset
from svmviz.scene.sampling import split
from svmviz.scene.scene import Scene

X = np.random.default_rng(0).normal(size=(80, 2))
SIGNAL = X[:, 0] + np.random.default_rng(1).normal(size=80) / 2
RING = np.hypot(*X.T) > 1.15
OFFER = "Use the Gaussian kernel"


def table(flags, values=X):
    labels, none = flags.astype(int), np.zeros(len(flags), dtype=int)
    return Scene(Dataset(values, labels, none, ("a", "b", "who")[: values.shape[1]], ("bad", "ok"), changes=none))


def held_out(scene):
    peer, folds = SVC(C=scene.machine.C, kernel="linear", tol=1e-9), PredefinedSplit(folds_of(scene.signs))
    return cross_val_predict(peer, scene.inputs, scene.signs, cv=folds)


def parts(app):
    return app.result_line.split(BETWEEN)


def test_the_line_leads_with_the_cross_validated_score_which_waits_for_a_drag_to_end(app):
    def expected():
        right = np.mean(held_out(app.scene) == app.scene.signs)
        return f"Cross-validated: {right:.1%} correct (baseline {np.bincount(app.scene.labels).max() / 80:.1%})"

    app.open(table(SIGNAL > 0))
    assert parts(app)[:2] == [expected(), f"{app.model.accuracy:.1%} correct on training points"]
    app.click_on(app.window.row_bar.lock)
    with app.dragging(X[0]) as move:
        move((-1.5, 1.5))
        assert parts(app)[0] == "Cross-validating…"
    assert (app.scene.inputs[0, 0] < -1, parts(app)[0]) == (True, expected())


@pytest.mark.parametrize("scene", ["overlap", "sequences", table(SIGNAL[:12] > 0, X[:12])])
def test_presets_and_exercises_have_none(app, scene):
    assert "Cross-validat" not in app.open(scene).result_line


def test_it_names_the_subjects_and_says_when_there_are_too_few(app):
    scene = table(SIGNAL > 0, np.column_stack([X, np.arange(80) // 4])).but(grouped=True, groups=2)
    assert app.open(scene).result_line.startswith("Cross-validated by who: ")
    app.open(table(SIGNAL > 0, np.column_stack([X, np.ones(80)])).but(grouped=True, groups=2))
    assert (parts(app)[0], "one group" in app.window.status.line.toolTip()) == ("Not cross-validated", True)


def test_a_rare_class_leads_with_balanced_accuracy_and_each_recall(app):
    scene = table(SIGNAL > -1.1)
    said = held_out(scene)
    balanced, (bad, ok) = balanced_accuracy_score(scene.signs, said), recall_score(scene.signs, said, average=None)
    assert parts(app.open(scene))[:2] == [
        f"Cross-validated: balanced accuracy {balanced:.1%} (baseline 50.0%)",
        f"recall: {bad:.1%} of bad, {ok:.1%} of ok",
    ]
    app.window.workspace.show_panels(["scores"])
    app.settle()
    assert app.panels["scores"].view.figure.rows[1:4] == [
        ["Balanced accuracy", f"{balanced:.1%}", "50.0%"],
        ["Recall of bad", f"{bad:.1%}", "0.0%"],
        ["Recall of ok", f"{ok:.1%}", "100.0%"],
    ]
    scene = split(scene, 0.4, 0)
    tested = balanced_accuracy_score(scene.test[1], app.open(scene).model.predict(scene.test[0]))
    assert parts(app)[0] == f"On test points: balanced accuracy {tested:.1%} (baseline 50.0%)"


def offer(app):
    return app.window.notices.shown.get("kernel")


def test_one_click_takes_the_better_kernel_and_undo_does_not_bring_the_offer_back(app):
    text = offer(app.open(table(RING))).text
    before = parts(app)[0].split()[1]
    app.click_on(OFFER)
    assert isinstance(app.scene.kernel, Gaussian)
    assert text.endswith(f"{parts(app)[0].split()[1]} correct, against {before} for the linear one.")
    app.command("Edit", "Undo")
    assert (app.scene.kernel, offer(app)) == (Linear(), None)


def test_the_offer_follows_the_settings_until_it_is_closed(app):
    first = offer(app.open(table(RING))).text
    app.type_into("C", "100")
    assert offer(app).text != first
    app.click_on("Close")
    app.type_into("C", "10")
    assert offer(app) is None


def test_it_goes_with_the_user_s_own_choice_and_never_comes_where_a_line_will_do(app):
    app.open(table(RING)).choose("Kernel", "Polynomial")
    assert offer(app) is None
    app.choose("Kernel", "Linear")
    assert offer(app) is None
    assert offer(app.open(table(SIGNAL > 0))) is None
    assert offer(app.open("circles")) is None
