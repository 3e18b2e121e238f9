import threading

from svmviz import SVM, Gaussian, OneClass
from svmviz.figures.pages.subjects import captioned_plot, plot_as_opened
from svmviz.io.writing.figures import Page
from svmviz.scene import result
from svmviz.ui.state import fitter
from tests.ui.driver import scene_of
from tests.ui.recording import Axes, assert_at, record, show

LEFT, RIGHT = [(0, 0), (0.5, 0), (0, 0.5)], [(5, 0), (5, 0.5)]


def test_clusters_differ_in_shape_and_are_counted_found_on_the_worker_exported_and_undone(app, monkeypatch):
    threads, find = set(), result.clusters_of
    monkeypatch.setattr(result, "clusters_of", lambda model: threads.add(threading.current_thread()) or find(model))
    monkeypatch.setattr(fitter, "QUICK_CLUSTERING", 0)  # so they come in a job of their own
    view = show(app, scene_of(LEFT + RIGHT, kernel=Gaussian(1), machine=OneClass()), None)
    switch = app.control("Show clusters")
    app.click_on(switch)
    drawing = record(view)
    axes = Axes(drawing)
    assert "clusters: 2" in drawing.texts
    assert_at([mark for mark in axes.inside.all("circle") if mark.fill], axes.pixels(LEFT))
    assert_at(axes.inside.all("triangle"), axes.pixels(RIGHT))
    assert b"clusters: 2" in captioned_plot(plot_as_opened(app.state.fitter.result)).encoded(Page(dpi=50), ".svg")
    assert threading.main_thread() not in threads

    app.press("Ctrl+Z")
    assert not record(view).all("triangle")
    app.state.document.change(machine=SVM())
    assert not switch.isVisible()
