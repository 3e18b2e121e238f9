"""What the plot and the loss curve draw, and that the screen shows what was recorded."""

import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage, QPainter
from scipy.ndimage import uniform_filter

from tests.ui.driver import scene_of
from tests.ui.recording import (
    FOUR_POINTS,
    MINUS,
    PLUS,
    SOFT,
    SOFT_ALPHA,
    STYLE,
    XOR,
    Axes,
    assert_at,
    record,
    show,
    soft_scene,
)


def plot_of(app):
    """At the widget's own size, which is what its lines were traced for."""
    drawing = record(app.canvas, app.canvas.viewport().rect())
    return drawing, Axes(drawing)


def like_key(drawing, axes, name):
    """The marks on the plot that look like this entry of the legend."""
    key = drawing.key(name)
    return axes.inside.all(key.kind, fill=key.fill, stroke=key.stroke, dashed=key.dashed)


def places_on(axes, lines):
    assert lines
    return axes.read(np.vstack([line.points for line in lines]))


def test_the_four_points_with_their_boundary_margins_and_shading(app):
    show(app, "four-points", None)
    drawing, axes = plot_of(app)
    assert axes.names == ("x₁", "x₂")
    assert (drawing.key("+1").fill, drawing.key("−1").fill) == (PLUS, MINUS)
    assert_at(like_key(drawing, axes, "+1"), axes.pixels(FOUR_POINTS[:2]))
    assert_at(like_key(drawing, axes, "−1"), axes.pixels(FOUR_POINTS[2:]))
    assert_at(like_key(drawing, axes, "free support vector"), axes.pixels(FOUR_POINTS[[1, 3]]))
    for name, heights in (("f = 0", [0.5]), ("f = ±1", [0.8, 0.2])):
        lines = like_key(drawing, axes, name)
        assert_at(lines, [(axes.box.x, y) for _, y in axes.pixels([(0, height) for height in heights])])
        assert all(line.height < 1 and line.width > axes.box.width - 1 for line in lines)
    tints = [drawing.one("image").colour_at(pixel) for pixel in axes.pixels([(0.5, y) for y in (1, 0.6, 0.4, 0)])]
    blueness = [blue - red for red, _, blue in tints]
    assert blueness[0] > blueness[1] > 0 > blueness[2] > blueness[3]


def test_curved_margins_and_the_probe_on_xor(app):
    show(app, "xor", None)
    drawing, axes = plot_of(app)
    across, up = places_on(axes, like_key(drawing, axes, "f = ±1"))
    assert np.abs(across * up) == pytest.approx(1, abs=0.02)
    assert len({*zip(across > 0, up > 0, strict=True)}) == 4
    assert np.prod(places_on(axes, like_key(drawing, axes, "f = 0")), axis=0) == pytest.approx(0, abs=0.02)
    tints = [drawing.one("image").colour_at(pixel) for pixel in axes.pixels(XOR)]
    assert [blue > red for red, _, blue in tints] == [True, True, False, False]

    app.press("G", "B")
    app.click((0.5, 1))
    drawing, axes = plot_of(app)
    assert_at(axes.inside.all("circle", stroke=STYLE.highlight), axes.pixels((0.5, 1)))
    for colour, points in ((PLUS, XOR[[0, 1]]), (MINUS, XOR[[3, 2]])):  # the smaller term first
        thin, thick = sorted(drawing.all("line", stroke=colour), key=lambda line: line.weight)
        assert thin.weight < thick.weight
        assert_at([thin], axes.pixels((points[0] + (0.5, 1)) / 2))
        assert_at([thick], axes.pixels((points[1] + (0.5, 1)) / 2))


def test_roles_slack_and_the_selected_point(app):
    show(app, soft_scene(), None)
    app.command("Explain", "Slack segments")
    app.click(SOFT[4])
    drawing, axes = plot_of(app)
    for name, indices in (
        ("free support vector", [0, 3, 4]),
        ("bound support vector (α = C)", [1]),
        ("misclassified", [1]),
    ):
        marks = [mark for mark in like_key(drawing, axes, name) if mark is not axes.box]
        assert_at(marks, axes.pixels(SOFT[indices]))
    (slack,) = like_key(drawing, axes, "slack")
    assert slack.points == pytest.approx(axes.pixels([(-1, 1), (2, 1)]), abs=1)
    assert_at(drawing.all(stroke=STYLE.highlight), axes.pixels(SOFT[4]))
    assert "Point 5 is a free support vector" in axes.inside.prose


def test_marker_areas_follow_alpha(app):
    show(app, soft_scene(), None)
    app.command("Explain", "Marker size by α")
    drawing, axes = plot_of(app)
    for name, (small, large) in (("+1", (0, 1)), ("−1", (4, 3))):
        markers = sorted(like_key(drawing, axes, name), key=lambda mark: mark.width)[-2:]
        assert np.array([marker.centre for marker in markers]) == pytest.approx(
            axes.pixels(SOFT[[small, large]]), abs=1
        )
        assert (markers[0].width / markers[1].width) ** 2 == pytest.approx(
            SOFT_ALPHA[small] / SOFT_ALPHA[large], rel=0.1
        )


def test_w_points_to_the_positive_side_and_the_bracket_spans_the_margin(app):
    show(app, "four-points", None)
    app.command("Explain", "w and the margin width")
    drawing, axes = plot_of(app)
    upright = [line for line in axes.inside.all("line") if line.width < 1]
    arrow, bracket = (min(upright, key=lambda m: abs(m.x - drawing.one(text=t).x)) for t in ("w/20", "2/‖w‖ = 0.6"))
    assert sorted(axes.read(bracket.points)[1]) == pytest.approx([0.2, 0.8], abs=0.005)
    assert arrow.bottom == pytest.approx(axes.pixels((0, 0.5))[0, 1], abs=1)
    head = axes.inside.one(fill=STYLE.ink, stroke=STYLE.ink)
    assert (head.x, head.bottom) == pytest.approx((arrow.x, arrow.top), abs=1)


def test_overlaid_boundaries(app):
    show(app, "four-points", "perceptron")
    app.click_on("Show on plot")
    drawing, axes = plot_of(app)
    assert places_on(axes, like_key(drawing, axes, "perceptron"))[1] == pytest.approx(1 / 1.4, abs=0.005)


def test_overlaid_lines_and_marks(app):
    show(app, "four-points", "bounds")
    drawing, axes = plot_of(app)
    across, up = places_on(axes, like_key(drawing, axes, "enclosing circle"))
    assert np.hypot(across - 0.5, up - 0.6) == pytest.approx(0.41**0.5, abs=0.005)
    show(app, "xor", "bounds")
    drawing, axes = plot_of(app)
    assert_at(like_key(drawing, axes, "wrong when left out"), axes.pixels(XOR))


def test_coincident_points_are_counted(app):
    show(app, scene_of([(1, 1), (1, 1), (2, 0)], [(-1, 0)]), None)
    drawing, axes = plot_of(app)
    assert_at(like_key(drawing, axes, "points coincide"), axes.pixels((1, 1)))


def test_a_plot_with_no_boundary_says_why(app):
    show(app, None, None)
    assert plot_of(app)[1].inside.prose.startswith("Click to add a point.")
    show(app, "xor", None)
    app.choose("Kernel", "Linear")
    _, axes = plot_of(app)
    assert app.banner
    assert axes.inside.prose.startswith(app.banner)
    assert not axes.inside.all("line") + axes.inside.all("image")


@pytest.mark.parametrize(
    ("machine", "loss"),
    [("SVM", lambda margin: np.maximum(1 - margin, 0)), ("Least squares", lambda margin: (1 - margin) ** 2)],
)
def test_the_loss_curve_is_the_machines(app, machine, loss):
    show(app, soft_scene(), None)
    app.choose("Machine", machine)
    drawing = record(app.control("Plot of the loss"))
    curve, zero, one = drawing.one("line", stroke=PLUS), drawing.one(text="0").x, drawing.one(text="1").x
    upright, level = sorted(drawing.all("line", stroke=STYLE.rule), key=lambda line: line.width)
    assert upright.x == pytest.approx(zero, abs=1)
    assert curve.left < zero < one < curve.right
    margins, heights = (curve.points[:, 0] - zero) / (one - zero), level.y - curve.points[:, 1]
    unit = np.interp(0, margins, heights)  # the axis has no numbers, but both losses are 1 at 0
    assert unit > 0
    assert heights / unit == pytest.approx(loss(margins), abs=0.02)
    assert "loss on y·f" in drawing.texts


def blurred(image):
    """Sprites sit on whole pixels, so only an average over a few can be compared."""
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
    return uniform_filter(pixels.astype(float), (7, 7, 1))


@pytest.mark.parametrize("name", [None, "path", "gram", "feature-space"], ids=lambda name: name or "plot")
def test_the_screen_shows_the_same_marks(app, name):
    """A widget gets sprites, cached pixmaps, lines in pieces and unenlarged images, which no other device does."""
    view = show(app, soft_scene(), name)
    view.viewport().grab()  # fills the caches, which the edit must then renew
    app.drag(SOFT[0], (1.5, 0.5))
    screen, rect = view.viewport().grab().toImage(), view.viewport().rect().toRectF()
    outlines = QImage(screen.size(), QImage.Format.Format_RGB32)
    outlines.fill(QColor(STYLE.paper))
    with QPainter(outlines) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        view.figure.paint(painter, rect, view.figure_style)
    assert blurred(screen).min() < 100
    assert np.abs(blurred(screen) - blurred(outlines)).max() < 35
