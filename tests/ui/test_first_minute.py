"""Every way to an empty plot leads to the textbook's picture."""

import math

import numpy as np
import pytest

from svmviz import SVM, SVR
from svmviz.cli import main
from svmviz.io.presets import preset
from svmviz.io.scene_file import scene_to_text
from svmviz.learning.machines.perceptron import Perceptron
from svmviz.learning.model import Role
from svmviz.scene import edits
from svmviz.scene.scene import Scene
from tests.ui.driver import RIGHT, scene_of

SOFT = scene_of([(3, 3)], [(-3, -3)], machine=SVM(C=0.5))


@pytest.fixture
def started(monkeypatch):
    def started(*words):
        given = []
        monkeypatch.setattr("svmviz.ui.shell.application.run_window", lambda *values: given.extend(values) or 0)
        assert main(list(map(str, words))) == 0
        return given

    return started


def margin(scene):
    model = scene.train().model
    return (model.decision * scene.signs).min() / model.norm


def test_separable_clicks_get_the_widest_margin_and_the_perceptron_no_wider():
    random, judged = np.random.default_rng(0), 0
    while judged < 60:
        places, angle = random.uniform(-2.7, 2.7, (random.integers(4, 13), 2)), random.uniform(0, 2 * np.pi)
        side = places @ [np.cos(angle), np.sin(angle)] - random.uniform(-1, 1)
        above, below = places[side > 0.05], places[side < -0.05]
        if len(above) and len(below):
            scene, judged = edits.added(edits.added(edits.new_drawing(), above), below, other=True), judged + 1
            assert margin(scene) == pytest.approx(margin(scene.but(machine=SVM(C=math.inf))), abs=1e-9)
            assert margin(scene) >= margin(scene.but(machine=Perceptron())) - 1e-9


@pytest.mark.parametrize("way", ["start", ["Ctrl+N"], ["Ctrl+Shift+Del"], ["Ctrl+A", "Del"]], ids=str)
def test_each_way_to_an_empty_plot_puts_the_support_vectors_on_the_margins(app, started, way):
    if way == "start":
        app.open(started()[0])
    else:
        app.open(SOFT).press(*way)
    for place in ((0.25, 0), (2, 1)):
        app.click(place)
        app.click(-np.array(place), RIGHT)
    assert app.model.roles.tolist()[:2] == [Role.FREE] * 2
    assert app.model.decision[:2] == pytest.approx([1, -1])
    app.click((1.25, 0.5), RIGHT)  # among the other class: there is still a line, and a mistake is marked
    assert (app.model.certified, app.model.flat, app.model.wrong.any()) == (True, False, True)


def test_clearing_says_that_it_raised_c_and_one_undo_takes_back_both(app):
    app.open(SOFT).command("Edit", "Clear all points")
    assert "C is now 1000" in app.window.notices.shown["news"].text
    app.press("Ctrl+Z")
    assert app.scene is SOFT


@pytest.mark.parametrize(
    "scene", [SOFT, Scene().but(machine=SVM(C=math.inf)), Scene().but(machine=SVR()), Scene().comparing()]
)
def test_points_a_hard_margin_another_machine_and_a_comparison_keep_their_settings(scene):
    assert edits.ready_to_draw(scene) is scene


def test_a_flag_a_preset_a_table_and_a_saved_empty_scene_keep_their_c(started, tmp_path):
    (empty := tmp_path / "empty.svmviz").write_text(scene_to_text(Scene()), "utf-8")
    (table := tmp_path / "table.csv").write_text("a,b,class\n0,0,p\n1,0,p\n2,2,q\n3,2,q\n")
    ways = [("--C", 1), (empty,), (table,), ("--preset", "blobs"), ("--kernel", "gaussian")]
    assert [started(*words)[0].machine.C for words in ways] == [1, 1, 1, preset("blobs").machine.C, 1000]


def test_a_part_of_a_saved_scene_is_not_tied_to_its_file(started, tmp_path):
    (path := tmp_path / "all.svmviz").write_text(scene_to_text(preset("blobs")), "utf-8")
    assert [started(path, *flags)[1] for flags in ((), ("--C", 3), ("--subsample", 10))] == [path, path, None]
