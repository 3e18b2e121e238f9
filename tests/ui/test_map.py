import threading

import numpy as np
from PySide6.QtCore import QPointF

from svmviz.analysis import tuning
from svmviz.learning.kernels import Gaussian
from svmviz.learning.progress import checkpoint
from tests.ui.driver import scene_of

POSITIVES, NEGATIVES = [(0, 0), (0, 1), (1, 0), (1, 1), (0.5, 0.4)], [(3, 3), (3, 4), (4, 3), (4, 4), (3.5, 3.4)]


def pixel_of(view, cell):
    place = np.log10([*view.figure.map.setting(cell).values()])
    return QPointF(*view.figure.frame(view.area, view.figure_style).to_pixels(place)).toPoint()


def test_a_click_applies_a_setting_and_keeps_the_map(app):
    app.open(scene_of(POSITIVES, NEGATIVES, kernel=Gaussian(3))).choose("Layout", "Generalisation")
    view = app.panels["map"].view
    found = view.figure.map
    assert found.done.all()
    assert view.figure.current == {"C": app.scene.machine.C, "sigma": 3}

    app.hover_over(view, pixel_of(view, (9, 7)))
    assert app.readout.startswith("0.0% ± 0.0% at C = 10, σ = ")
    app.click_on(view, pixel_of(view, (9, 7)))
    assert (app.scene.machine.C, app.scene.kernel) == (10, Gaussian(found.grid[1].values[9]))
    assert view.figure.current == found.setting((9, 7))
    app.press("Ctrl+Z")
    assert app.scene.kernel == Gaussian(3)
    app.click_on(app.control("Use best"))
    assert view.figure.current == found.setting(found.best)
    assert view.figure.map is found

    app.choose("Tuning score", "Test error")
    assert "no test points" in str(view.figure)
    app.choose("Tuning score", "Support-vector bound")
    assert view.figure.map.values[found.best] == len(app.model.support) / 10


def test_the_map_follows_the_points_and_can_be_stopped(app, monkeypatch):
    released = threading.Event()

    def wait_part_way(search, *cell_and_score, note=tuning.Search._note):
        """So small a map could be done before it is first shown."""
        note(search, *cell_and_score)
        while len(search.map.scores) > 22 and not released.wait(0.005):
            checkpoint()

    monkeypatch.setattr(tuning.Search, "_note", wait_part_way)
    app.open(scene_of(POSITIVES[:1], NEGATIVES, kernel=Gaussian())).choose("Layout", "Generalisation")
    panel = app.panels["map"]
    assert "two points of each class" in str(panel.view.figure)
    with app.hurried():
        app.click((2, 1))
        app.wait_until(lambda: panel.stop.isVisible() and hasattr(panel.view.figure, "map"))
        app.click_on(panel.stop)
    assert not panel.scheduler.worker.busy
    assert 0 < panel.view.figure.map.done.mean() < 1
    released.set()
    app.click_on(panel.stop)
    assert panel.view.figure.map.done.all()
