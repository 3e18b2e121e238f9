from dataclasses import astuple
from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import QObject, QPointF, QRectF

from svmviz.figures.charts.axes import Axes, Axis, decade_ticks, round_step, round_ticks
from svmviz.figures.charts.bars import Bars, Slots
from svmviz.figures.charts.frame import Frame
from svmviz.figures.charts.images import HeatMap, gradient
from svmviz.figures.charts.table import TableFigure
from svmviz.figures.charts.text import shortened
from svmviz.scene.scene import Scene
from svmviz.scene.view import View
from svmviz.ui.state.document import SceneDocument
from svmviz.ui.state.viewport import Viewport
from tests.ui.recording import PAGE, STYLE, record

pytestmark = pytest.mark.usefixtures("qapp")
SQUARE = View(-1, 1, -1, 1)


def texts(ticks):
    return [text for _, text in ticks]


@pytest.mark.parametrize("size", [1e-40, 1, 1e40])
def test_a_view_widens_until_its_units_look_equal(size):
    view, pixels = View(-size, size, -1, 1), QRectF(0, 0, 400, 200)
    assert astuple(Frame.showing(pixels, view, (size, 1)).view) == pytest.approx((-2 * size, 2 * size, -1, 1), abs=0)
    assert astuple(Frame.showing(pixels, view, (size, 8)).view) == pytest.approx((-size, size, -4, 4), abs=0)
    assert Frame.showing(pixels, view, None).view == view


def test_pan_and_zoom_keep_the_shape_of_a_view():
    owner = QObject()
    viewport = Viewport(SceneDocument(Scene(), owner))
    viewport.pan(SQUARE, (1, 2))
    assert viewport.view == View(0, 2, 1, 3)
    viewport.zoom(2, (2, 3))
    assert viewport.view == View(1, 2, 2, 3)


def test_ticks_are_round_and_plainly_written():
    assert texts(round_ticks(-0.3, 0.3, 8)) == ["−0.3", "−0.2", "−0.1", "0", "0.1", "0.2", "0.3"]
    assert len(set(texts(round_ticks(1e6, 1e6 + 0.01, 6)))) == 6
    assert len(round_ticks(0.1, 0.9, 0.5)) >= 2
    assert texts(decade_ticks(-1.2, 1.2, 20)) == ["0.1", "1", "10"]
    assert [round_step(wanted) for wanted in (0.9, 1.5, 3, 7)] == [1, 2, 5, 10]


def test_an_axis_takes_its_own_ticks_or_none():
    axes = Axes(SQUARE, Axis("f", [(0.5, "margin"), (3, "out of sight")]), Axis(ticks=None))
    frame = axes.frame(PAGE, STYLE)
    figure = SimpleNamespace(paint=lambda painter, rect, style: axes.draw(painter, frame, style))
    drawing = record(SimpleNamespace(figure=figure, figure_style=STYLE))
    assert drawing.texts == ["margin", "f"]
    assert [drawing.one("line").x, drawing.one(text="margin").x] == pytest.approx([frame.x(0.5)] * 2, abs=1)


def test_with_more_items_than_pixels_the_tallest_is_drawn_and_hit():
    values, slots = np.zeros(1000), Slots(np.arange(1000), 100)
    values[503] = 1
    bars = Bars(QRectF(0, 0, 100, 50), len(slots), 0, 1)
    assert slots.tallest(values)[50] == slots.tallest_among(bars.slots_at(QPointF(52, 9)), values) == 503
    assert not len(bars.slots_at(QPointF(101, 9)))


def test_a_gradient_ends_on_its_own_colours():
    assert gradient("#ffffff", "#0072b2")[[0, -1]].tolist() == [0xFFFFFFFF, 0xFF0072B2]


def test_a_table_holds_still_while_lines_of_its_note_come_and_go(qapp):
    def cells(note):
        view = SimpleNamespace(
            figure=TableFigure([["", "SVM"], ["Errors", "0"]], note, note_lines=3), figure_style=STYLE
        )
        return [(mark.y, mark.height) for mark in record(view, QRectF(0, 0, 300, 90)).all(text="Errors")]

    assert cells("One.") == cells("One.\nTwo.\nThree.") != []


def test_a_long_name_keeps_its_end_and_never_part_of_a_number():
    assert shortened("patients treated in the northern ward", 24) == "patients treate…ern ward"
    assert shortened("a pinned boundary with C = 1234567890", 24) == "a pinned bounda…"


def test_a_cell_that_is_rounded_does_not_pass_for_a_whole_number(qapp):
    values = np.array([[1.04, 1.0], [-2.0 + 1e-15, 0.1234]])

    def paint(painter, rect, style):
        HeatMap(np.zeros((2, 2)), np.zeros(256, np.uint32), ()).write_values(painter, rect, style, values)

    view = SimpleNamespace(figure=SimpleNamespace(paint=paint), figure_style=STYLE)
    assert record(view, QRectF(0, 0, 46, 46)).texts == ["1.0", "1", "−2", "0.12"]
