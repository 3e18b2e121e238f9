"""Every panel against every machine: it draws, or says why not, as its `needs` say."""

import threading

import numpy as np
import pytest
from PySide6.QtGui import QImage, QPainter

from svmviz.analysis import risk, tuning
from svmviz.figures.charts.figure import Placeholder
from svmviz.figures.charts.style import Style
from svmviz.figures.panels import PANELS
from svmviz.figures.panels.panel import OPEN_A_TAG, OPEN_ONE, WITHOUT, ViewState, draw_panel
from svmviz.learning.capabilities import Capability
from svmviz.learning.machines.registry import MACHINES
from svmviz.scene import edits
from svmviz.scene.dataset import Dataset
from svmviz.scene.edits import as_tags
from svmviz.scene.scene import Scene
from tests.ui.recording import record


def scene_with(inputs=2, classes=2, **settings):
    labels = np.arange(6) % classes
    values = np.random.default_rng(0).normal(size=(6, inputs)) + 3 * labels[:, None]
    data = Dataset(values, labels, np.zeros_like(labels), tuple("abcde"[:inputs]), tuple("PQR"[:classes]))
    return Scene(data).but(**settings)


FIVE = scene_with(5, train_on=(0, 1, 2, 3, 4))
SCENES = {name: scene_with(machine=kind()) for name, kind in MACHINES.items()} | {
    "many classes": scene_with(classes=3, multiclass="ovo"),
    "opened": scene_with(classes=3, multiclass="ovo", opened=(2, 0)),
    "tags": as_tags(scene_with(classes=3)),
    "one input": scene_with(1, axes=(0, None)),
    "slice": FIVE,
    "margin view": FIVE.but(mode="margin"),
}
# The objections that no capability accounts for.
FURTHER = {
    "alpha": lambda scene: scene.machine.name == "neighbours",
    "shattering": lambda scene: len(scene.input_names) != 2,
    "solution": lambda scene: scene.machine.name != "svm",
    "map": lambda scene: not {"C", "nu", "k"} & vars(scene.machine).keys(),
}


@pytest.fixture(autouse=True)
def few_settings(monkeypatch):
    """The map and the curves would take hundreds of fits for each machine."""
    stops = risk.stops
    monkeypatch.setattr(risk, "stops", lambda *both: stops(*both)[::9])
    monkeypatch.setattr(tuning, "COARSE", (7,))
    monkeypatch.setattr(tuning, "ROW_ORDER", ())


def show_alone(app, name):
    app.window.workspace.show_panels([name])
    app.settle()
    return app.panels[name]


def test_every_panel_draws_or_objects_for_every_machine(app):
    app.open()
    for case, scene in SCENES.items():
        app.window.workspace.show_panels([])
        app.state.document.load(scene)
        app.settle()
        result = app.state.fitter.result
        for name, kind in PANELS.items():
            # One point has terms to add up, and two have few labellings to draw.
            app.state.selection.select(np.arange(2 if name == "shattering" else 1))
            panel, where = show_alone(app, name), f"{name} for {case}"
            subject = (result.focus if kind.follows_sub_problem else result).scene
            figure, drawing = panel.view.figure, record(panel.view)
            assert drawing.texts, where
            if not subject.has(kind.needs):
                one_would_do = kind.follows_sub_problem and subject.machine.has(kind.needs)
                missing = [text for need, text in WITHOUT.items() if need in kind.needs and not subject.has(need)]
                assert str(figure) in ([OPEN_A_TAG if subject.tags else OPEN_ONE] if one_would_do else missing), where
            elif name == "risk" and panel.controls["against"].key == "n":  # no setting, and these are few points
                assert str(figure).startswith("A learning curve needs"), where
            elif name in FURTHER and FURTHER[name](subject):
                assert figure == Placeholder(kind().further_objection(subject)), where
            else:
                assert not isinstance(figure, Placeholder), f"{where}: {figure}"
                assert len(drawing.marks) >= 5, where
                check_claims(subject, f"{panel.heading.text()} {drawing.prose}", where)


@pytest.mark.parametrize("case", ["svm", "opened", "tags"])
def test_with_no_window_every_panel_draws_what_the_window_exports(app, case):
    app.open(SCENES[case])
    result = app.state.fitter.result
    for name, kind in PANELS.items():
        selected = np.arange(2 if name == "shattering" else 1)
        app.state.selection.select(selected)
        shown = show_alone(app, name).drawn()
        alone = draw_panel(kind(), result, ViewState(result.scene, selected).for_export())
        assert (alone.subject, alone.overlays.keys()) == (shown.subject, shown.overlays.keys()), name
        assert picture_of(alone.figure) == picture_of(shown.figure), name


def picture_of(figure):
    image = QImage(400, 300, QImage.Format.Format_RGB32)
    image.fill("white")
    with QPainter(image) as painter:
        figure.paint(painter, image.rect().toRectF(), Style(printed=True))
    return image


def check_claims(scene, words, where):
    assert "nan" not in words.split(), where
    if not scene.has(Capability.SUPPORT_VECTORS):
        assert "support" not in words.lower(), where
    if "SVM" not in scene.machine.title:
        assert "SVM" not in words.replace("only for the plain two-class SVM", ""), where


def test_another_view_of_a_fit_recomputes_no_panel(app, monkeypatch):
    document, asked = app.open(FIVE).state.document, []
    for name in PANELS:
        panel = show_alone(app, name)
        monkeypatch.setattr(panel.scheduler, "job", lambda _, name=name: asked.append(name) or (lambda: None))
        for scene in (FIVE.but(axes=(2, 4)), edits.held_at(FIVE, 3, 1.5), FIVE.but(mode="margin"), FIVE):
            document.edit(scene)
            app.settle()
            assert not asked
            assert panel.panel.objection(app.state.fitter.result, hidden=False) or panel.result.scene is scene


def test_an_objection_goes_once_it_no_longer_holds_though_the_job_is_slow(app, monkeypatch):
    app.open(SCENES["one-class"])
    panel, release = show_alone(app, "bounds"), threading.Event()
    monkeypatch.setattr(panel.scheduler, "job", lambda _: lambda: release.wait(30) and None)
    app.state.document.load(SCENES["svm"])
    app.wait_until(lambda: panel.view.figure == Placeholder(""))
    release.set()
