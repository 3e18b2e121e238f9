"""More classes than there are colours are still told apart, on the plot and in the panels."""

from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import QRectF

from svmviz.analysis.scored import Scored
from svmviz.figures.charts.markers import side_marker
from svmviz.figures.panels.scoring import ConfusionFigure
from svmviz.learning.machines.neighbours import Neighbours
from svmviz.learning.tasks.labels import MAX_CLASSES
from svmviz.scene.dataset import Dataset
from svmviz.scene.scene import Scene
from tests.ui.recording import STYLE, Axes, record, show


def lattice_of(count, name="kind {}", each=2):
    """Each class is a few points in a cell of its own."""
    labels, side = np.repeat(np.arange(count), each), int(np.ceil(count**0.5))
    points = 3.0 * np.column_stack([labels % side, labels // side])
    points += np.random.default_rng(0).uniform(-0.4, 0.4, points.shape)
    names = tuple(name.format(label) for label in range(count))
    return Scene(Dataset(points, labels, np.zeros_like(labels), classes=names)).but(multiclass="ovo")


def overlap(texts):
    boxes = [QRectF(text.left, text.top + 0.2 * text.height, text.width, 0.6 * text.height) for text in texts]
    return any(one.adjusted(1, 0, -1, 0).intersects(other) for one, other in combinations(boxes, 2))


def test_no_two_classes_have_both_one_colour_and_one_shape():
    assert len({side_marker(STYLE, style, 5) for style in range(MAX_CLASSES)}) == MAX_CLASSES


def test_the_legend_has_each_class_s_own_marker_and_each_region_its_name(app):
    scene = lattice_of(12)
    drawing = record(show(app, scene, None))
    axes = Axes(drawing)
    for label, name in enumerate(scene.data.classes):
        key, place = drawing.key(name), axes.pixels(scene.projection.points[2 * label])[0]
        point = min(axes.inside.all(fill=key.fill), key=lambda mark: np.linalg.norm(mark.centre - place))
        assert np.linalg.norm(point.centre - place) < 3
        assert (point.kind, len(point.points)) == (key.kind, len(key.points))
        assert app.model.predict(np.column_stack(axes.read(axes.inside.one(text=name).centre))) == label


def test_a_legend_too_long_counts_the_classes_and_lists_those_of_an_open_problem(app):
    view = show(app, lattice_of(16, "a long name {}"), "confusion")
    drawing = record(app.canvas)
    assert "16 classes" in drawing.texts
    assert len([text for text in Axes(drawing).inside.texts if "long name" in text]) == 16
    assert not overlap(record(view, QRectF(0, 0, 360, 220)).all("text"))

    app.choose("Two-class problem", "a long name 5")
    assert 5 in app.scene.opened
    app.choose("Other class", "against a long name 15")
    assert app.scene.opened == (15, 5)
    assert app.control("Two-class problem").currentText() == "a long name 5"
    drawing = record(app.canvas)
    assert {"a long name 5", "a long name 15", "14 other classes"} <= set(drawing.texts)
    app.choose("Two-class problem", "All classes together")
    assert app.scene.opened is None


def test_any_class_can_be_painted_and_a_new_one_begun(app):
    show(app, lattice_of(12), None)
    for option, place, name in (("kind 11", (1.5, 1.5), "kind 11"), ("New class", (4.5, 1.5), "13")):
        app.choose("Brush", option)
        app.click(place)
        assert app.scene.data.classes[app.scene.labels[-1]] == name
    app.press("3")
    assert app.control("Brush").currentText() == "kind 2"


def test_lanes_have_level_names(app):
    scene = lattice_of(12, "a long name {}").but(axes=(0, None), train_on=(0, 1))
    drawing = record(show(app, scene, None))
    box = max(drawing.all("box", fill=None), key=lambda mark: mark.width * mark.height)
    beside = [mark for mark in drawing.all("text") if mark.right < box.left and box.top < mark.y < box.bottom]
    assert set(scene.data.classes) <= {mark.text for mark in beside if mark.left >= 30}
    assert not overlap(beside)


@pytest.mark.parametrize("count", [26, 100])
def test_a_crowded_confusion_matrix_keeps_its_words_apart_and_names_the_commonest_mistake(qapp, count):
    scene = lattice_of(count, each=5).but(machine=Neighbours(3), multiclass="ovr")
    values = scene.data.values.copy()
    values[15] = values[100]
    scene = scene.but(data=Dataset(values, scene.data.labels, scene.data.parts, classes=scene.data.classes))
    figure = ConfusionFigure(scene, Scored.on_training(scene.train().model), np.arange(0))
    drawing = record(SimpleNamespace(figure=figure, figure_style=STYLE), QRectF(0, 0, 370, 240))
    assert "Most mistaken: kind 3 as kind 20 (1)" in drawing.texts
    assert not overlap(drawing.all("text"))
    assert min(mark.height for mark in drawing.all("text") if mark.text != "true") >= 9
