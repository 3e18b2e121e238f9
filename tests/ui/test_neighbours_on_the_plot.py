import numpy as np

from svmviz import Neighbours
from tests.ui.driver import scene_of
from tests.ui.recording import MINUS, PLUS, Axes, assert_at, record, show


def test_a_selected_point_and_the_probe_are_joined_to_their_voters(app):
    view = show(app, scene_of([(0, 0), (1, 0), (0, 2)], [(-2, 0), (4, 3)], machine=Neighbours(3)), None)
    assert app.result_line.startswith("60.0% correct on training points  ·  no training needed")
    app.click((0, 0))
    drawing = record(view)
    axes = Axes(drawing)
    assert_at(drawing.all("line", stroke=PLUS, dashed=True), axes.pixels([(0, 1)]))
    assert_at(drawing.all("line", stroke=MINUS, dashed=True), axes.pixels([(-1, 0)]))
    assert "vote 2.5 for +1 and 0.5 for −1, so f = 0.6667. 2 points are equally far" in view.figure.explanation

    app.press("Escape", "B")
    app.click((3, 2))
    ends = [line.points[-1] for line in record(view).all("line") if line.stroke in (PLUS, MINUS)]
    np.testing.assert_allclose(ends, axes.pixels([(1, 0), (0, 2), (4, 3)]), atol=1)
