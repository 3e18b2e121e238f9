"""The plot's legend, marks, labels and banners: that they say what is there, and keep out of each other's way."""

from dataclasses import replace
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter, qGray
from scipy.ndimage import binary_erosion

from svmviz import SVM, Gaussian, Neighbours
from svmviz.course.lesson import Lesson, Step
from svmviz.course.lesson_file import course_lesson, lesson_from_text, lesson_to_text
from svmviz.figures.charts.frame import Frame
from svmviz.figures.charts.markers import side_marker
from svmviz.figures.plot.own_line import HANDLES
from svmviz.figures.plot.plot import PlotFigure, grid_over
from svmviz.figures.plot.shading import draw_shading, without_specks
from svmviz.io.presets import preset
from svmviz.learning.tasks.tags import TagSets, tag_sets
from svmviz.scene.dataset import Dataset
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene
from svmviz.scene.view import View
from svmviz.ui.course.view_state import as_shown
from tests.ui.driver import scene_of
from tests.ui.recording import PAGE, SOFT, STYLE, Axes, assert_at, record, show, soft_scene

pytestmark = pytest.mark.usefixtures("qapp")


def figure_of(scene, rect=PAGE, **fields):
    result = Result.of(scene, scene.train())
    figure = PlotFigure(scene, scene.view or scene.projection.home_view, scene.projection.unit, result, **fields)
    return replace(figure, result=result.with_surface(grid_over(figure.layout(rect, STYLE)[1])))


def drawn(figure, rect=PAGE):
    return record(SimpleNamespace(figure=figure, figure_style=STYLE), rect)


def listed(figure):
    return [entry.name for entry in figure.layout(PAGE, STYLE)[0].placed]


def test_the_legend_lists_what_is_drawn_and_no_more():
    lines = ["+1", "−1", "f = 0", "f = ±1", "free support vector"]
    assert listed(figure_of(preset("four-points"), toggles=frozenset({"slack"}))) == lines
    assert listed(figure_of(soft_scene())) == [*lines, "bound support vector (α = C)", "misclassified"]
    assert listed(figure_of(scene_of([(1, 1), (1, 1)]))) == ["+1", "points coincide"]
    assert listed(figure_of(scene_of())) == []


def test_only_the_window_keeps_room_for_entries_to_come():
    narrow = QRectF(0, 0, 420, 400)
    exported, live = (figure_of(preset("four-points"), narrow, keeps_room=keeps) for keeps in (False, True))
    legend, frame = exported.layout(narrow, STYLE)
    assert frame.rect.top() - legend.placed[-1].y < 20 < live.layout(narrow, STYLE)[1].rect.top() - legend.placed[-1].y


def test_entries_come_and_go_during_a_drag_and_the_plot_holds_still(app):
    show(app, soft_scene().but(machine=SVM(10)), None)
    rect = app.canvas.frame.rect
    with app.dragging(SOFT[1]) as move:
        move((-1.1, 1))
        before = record(app.canvas).texts
        move((-2.2, 1.2))
        assert app.canvas.frame.rect == rect
        assert "misclassified" in set(record(app.canvas).texts) - set(before)


def sepals(sigma):
    return preset("iris").but(axes=(0, 1), view=None, kernel=Gaussian(sigma))


def rings(drawing):
    return [mark for mark in Axes(drawing).inside.all("circle", fill=None) if mark.stroke == STYLE.ink]


def test_a_crowd_of_marks_is_lighter_and_the_boundary_is_over_it():
    sparse, packed = drawn(figure_of(preset("iris"))), drawn(figure_of(sepals(0.08)))
    bold, light = rings(sparse)[0], rings(packed)[0]
    assert len(rings(packed)) > 5 * len(rings(sparse))
    assert light.width < 0.85 * bold.width
    assert light.weight * light.opacity < 0.5 * bold.weight * bold.opacity
    inside = Axes(packed).inside
    boundary = inside.all("line", weight=packed.key("f = 0").weight)
    assert inside.marks.index(boundary[0]) > max(map(inside.marks.index, inside.all("triangle") + rings(packed)))


def test_marks_keep_their_size_until_a_drag_ends(app):
    places = np.random.default_rng(0).uniform(-1, 1, (60, 2))
    show(app, scene_of(places[:30] * (0.3, 1) + (0.4, 0), [*places[30:] * (0.3, 1) - (0.4, 0)], machine=SVM(5)), None)

    def size():
        return rings(record(app.canvas))[0].width

    before = size()
    app.state.selection.select(np.arange(15))
    with app.dragging(app.scene.projection.points[0]) as move:
        move(app.scene.projection.points[0] - (0.8, 0))
        assert size() == pytest.approx(before, abs=0.01)
    assert size() < before - 1


def letters(mark):
    """A text's box, less the room that its font keeps above and below."""
    return QRectF(mark.left, mark.top + 0.2 * mark.height, mark.width, 0.6 * mark.height)


def assert_apart(labels, pixels, reach):
    assert not any(letters(one).intersects(letters(other)) for one, other in combinations(labels, 2))
    for label in labels:
        low, high = np.reshape(letters(label).getCoords(), (2, 2))
        assert np.linalg.norm(np.clip(pixels, low, high) - pixels, axis=1).min() > reach, label.text


@pytest.mark.parametrize("toggles", [(), ("numbers",)])
def test_counts_are_true_and_collide_with_nothing(toggles):
    scene = preset("iris")
    axes = Axes(drawn(figure_of(scene, toggles=frozenset(toggles))))
    labels = axes.inside.all("text")
    assert_apart(labels, axes.pixels(scene.projection.points), 4)
    places, counts = np.unique(scene.projection.points, axis=0, return_counts=True)
    assert_at(axes.inside.all("circle", fill=STYLE.ink), axes.pixels(places[counts > 1]))
    written = [label for label in labels if "×" in label.text]
    assert len(written) > 5
    assert all(label.text.startswith("#" if toggles else "×") for label in labels)
    for label in written:
        low, high = np.reshape(letters(label).getCoords(), (2, 2))
        named = axes.pixels(places[counts == int(label.text.partition("×")[2])])
        assert np.linalg.norm(np.clip(named, low, high) - named, axis=1).min() < 30


@pytest.mark.parametrize("rect", [PAGE, QRectF(0, 0, 400, 400)])
def test_four_points_have_numbers_and_an_arrow_that_can_be_read(rect):
    scene = preset("four-points")
    axes = Axes(drawn(figure_of(scene, rect, toggles=frozenset({"normal"})), rect))
    pixels = axes.pixels(scene.projection.points)
    assert len(axes.inside.texts) == 7
    assert_apart(axes.inside.all("text"), pixels, 12)
    nearest = [np.linalg.norm(pixels - axes.inside.one(text=f"#{n}").centre, axis=1).argmin() for n in range(1, 5)]
    assert nearest == [0, 1, 2, 3]
    tip = axes.inside.one("triangle", fill=STYLE.ink).top
    assert axes.pixels((0, 0.5))[0, 1] - tip > 0.07 * min(axes.box.width, axes.box.height)


def test_numbers_are_switched_in_the_menu_and_kept_by_a_step(app):
    def numbers():
        return sorted(text for text in record(app.canvas).texts if "#" in text)

    show(app, scene_of([(1, 1), (1, 1)], [(0, 0)]), None)
    assert numbers() == ["#1 #2", "#3"]
    app.command("Explain", "Point numbers")
    assert numbers() == []
    assert "×2" in record(app.canvas).texts
    steps = as_shown(Step(app.scene), app.state, app.window.workspace), Step(app.scene)
    app.window.player.open(lesson_from_text(lesson_to_text(Lesson("Numbers", steps))))
    app.settle()
    assert numbers() == []
    app.click_on("Next")
    assert numbers() == ["#1 #2", "#3"]


@pytest.mark.parametrize("lowest", [0.5, 0.03, None], ids=["room below", "room above", "no room"])
def test_a_banner_covers_no_point_and_moves_nothing(lowest):
    across, up = np.meshgrid(np.linspace(0.02, 0.98, 9), np.linspace(lowest or 0.02, 0.7 if lowest else 0.98, 6))
    points = np.column_stack([across.ravel(), up.ravel()])
    scene = scene_of(points[:27], points[27:], view=View(0, 1, 0, 1))
    plain = figure_of(scene, stretched=True, keeps_room=True)
    figure = replace(plain, explained=0, notice="The fit was stopped." * bool(lowest))
    frame = figure.layout(PAGE, STYLE)[1]
    assert frame.rect == plain.layout(PAGE, STYLE)[1].rect
    drawing = drawn(figure)
    assert " ".join(figure.explanation.split()) in " ".join(" ".join(drawing.texts).split())
    boxes = [QRectF(box.left, box.top, box.width, box.height) for box in drawing.all(stroke=STYLE.rule)]
    assert len(boxes) == 1 + bool(lowest)
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))
    assert not any(box.adjusted(-6, -6, 6, 6).contains(*pixel) for box in boxes for pixel in frame.to_pixels(points))


def four_classes(**settings):
    """Numbered with a gap, so that a class's position among those present is not its style."""
    points = np.random.default_rng(2).uniform(-1, 1, (16, 2))
    labels = np.tile([0, 1, 2, 8], 4)
    data = Dataset(points, labels, np.zeros_like(labels), classes=tuple("abcdefghi"))
    return Scene(data).but(**{"multiclass": "ovo", "machine": SVM(10), "kernel": Gaussian(0.7)} | settings)


@pytest.mark.parametrize(
    "settings", [{}, {"multiclass": "ovr"}, {"machine": Neighbours(4)}], ids=["ovo", "ovr", "neighbours"]
)
def test_each_region_is_one_shade_of_its_own_and_ties_are_hatched(settings):
    figure = figure_of(four_classes(**settings))
    frame, surface = figure.layout(PAGE, STYLE)[1], figure.result.surface
    image = QImage(700, 520, QImage.Format.Format_RGB32)
    image.fill(QColor(STYLE.paper))
    with QPainter(image) as painter:
        draw_shading(painter, frame, STYLE, surface, (0, 1))
    colours = np.frombuffer(image.constBits(), np.uint32).reshape(520, 700)
    x, y = frame.to_pixels(np.stack(np.meshgrid(surface.grid.xs, surface.grid.ys), axis=-1)).astype(int).T
    shades = {
        region: set(colours[y, x].T[binary_erosion(surface.regions == region, iterations=2)].tolist())
        for region in np.unique(surface.regions).tolist()
    }
    tied = shades.pop(-1, set())
    assert (len(tied) > 1) == ("tied vote" in listed(figure)) == (settings != {"multiclass": "ovr"})
    assert list(map(len, shades.values())) == [1, 1, 1, 1]
    assert not tied & set.union(*shades.values())
    for style in (0, 1, 2):
        assert QColor(*shades[style]).hue() == pytest.approx(QColor(STYLE.class_colour(style)).hue(), abs=5)
    assert np.diff(sorted(qGray(*shades[style]) for style in (0, 1, 2))).min() >= 10


def test_a_speck_of_a_region_is_not_outlined():
    square, frame = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]), Frame(PAGE, View(0, 640, 0, 480))
    speck, island, edge = square * (20, 1), square * 8, square[:2]
    kept = without_specks(frame, STYLE, [speck, island, edge])
    assert [line.tolist() for line in kept] == [frame.to_pixels(line).tolist() for line in (island, edge)]


def test_five_tags_have_sectors_of_unlike_hues_parted_by_spokes():
    (style,) = TagSets(tag_sets(tuple("abcde")), 1).styles(np.array([0b11111])).tolist()
    marker = side_marker(STYLE, style, 5)
    drawing = drawn(SimpleNamespace(paint=lambda painter, *_: marker.draw(painter, np.zeros((1, 2)))))
    disc, *sectors, spokes = drawing.marks
    assert disc.width > 16
    hues = [QColor(sector.fill).hue() for sector in sectors]
    assert len(hues) == 5
    assert np.diff(sorted(hues)).min() > 30
    assert np.hypot(*spokes.points.T) == pytest.approx([0, disc.width / 2] * 5, abs=0.01)


def test_the_handles_of_one_s_own_line_are_named_clear_of_the_points_numbers(app):
    app.open().window.player.open(course_lesson("solving"))
    app.settle()
    drawing = record(app.canvas, app.canvas.area)
    marks = [drawing.one(text=text) for text in (*HANDLES, *(f"#{number}" for number in range(1, 6)))]
    boxes = [QRectF(mark.left, mark.top + 2, mark.width, mark.height - 4) for mark in marks]
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))
    assert not any(box.contains(app.pixel(point)) for box in boxes for point in app.scene.projection.points)
