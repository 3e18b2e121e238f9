"""What each panel draws. The places come from worked examples and the figure's own labels, never from its fields."""

from itertools import combinations, product

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor

from svmviz.figures.panels import PANELS
from svmviz.io.presets import preset
from svmviz.learning.kernels import Gaussian, Linear, Polynomial, Sigmoid
from svmviz.learning.machines.registry import MACHINES
from svmviz.learning.machines.structured import Structured
from svmviz.learning.machines.svm import SVM
from tests.ui.driver import scene_of
from tests.ui.recording import (
    FOUR_POINTS,
    MINUS,
    PAGE,
    PLUS,
    SOFT,
    SOFT_ALPHA,
    STYLE,
    Axes,
    Drawing,
    assert_at,
    record,
    show,
    soft_scene,
    value_of,
)


@pytest.mark.parametrize("name", PANELS)
def test_every_panel_has_a_drawing_test(name):
    prefix = f"test_{name.replace('-', '_')}_panel_"
    assert any(test.startswith(prefix) for test in globals()), f"add a {prefix}… to this file"


def test_programme_panel_writes_the_six_arrays_of_xor(app):
    drawing = record(show(app, "xor", "programme"))
    assert drawing.texts[0] == "cvxopt.solvers.qp(P, q, G, h, A, b)"
    written = [[value_of(text) for text in drawing.within(image).texts] for image in drawing.all("image")]
    signs = np.array([1, 1, -1, -1])
    arrays = np.outer(signs, signs) * (1 + 8 * np.eye(4)), -np.ones(4), signs, 0, -np.eye(4), np.zeros(4)
    assert written[:6] == [np.ravel(array).tolist() for array in arrays]


def test_by_hand_panel_draws_the_alpha_and_the_optimum_between_the_best_attempts(app):
    view = show(app, soft_scene(), "by-hand")
    app.click_on("Dual")
    app.state.attempt.set_alpha(app.scene, np.array([0.1, 0.05, 0, 0.15, 0]))
    drawing = record(view)
    heights = np.array([bar.height for bar in bars_of(drawing)])
    assert heights / heights[0] == pytest.approx([1, 0.5, 1.5], rel=1e-3)
    # w = (0.45, 0.15), so W = 0.3 − 0.1125. At the optimum w = (0.5, 0), and W = 0.55 − 0.125.
    assert ["W(α)", "0.1875", "0.425"] in drawing.rows
    (primal,) = (value_of(text.split()[-1]) for text in drawing.texts if text.startswith("best primal"))
    band = drawing.one("box", fill=STYLE.accents[1])
    (tick,) = (line for line in drawing.all("line", stroke=STYLE.ink) if line.top < band.y < line.bottom)
    assert (tick.x - band.left) / band.width == pytest.approx((0.425 - 0.1875) / (primal - 0.1875), abs=1e-3)


def test_tags_panel_counts_each_tag_s_mistakes_both_ways(app):
    scene = preset("tags")
    rows = record(show(app, scene, "tags")).rows
    models = [each.train().model for each in (scene, scene.but(machine=Structured(10)))]
    muggy = [str(np.count_nonzero((model.decision[:, 2] >= 0) != (scene.labels == 7))) for model in models]
    assert rows[0] == ["100 training points", "one per tag (shown)", "structured"]
    assert rows[3] == ["Wrong on muggy", *muggy]


def test_costs_panel_has_a_row_for_each_true_class(app):
    scene = preset("iris").but(machine=Structured(costs=[[0, 2, 3], [4, 0, 5], [0.5, 7, 0]]))
    rows = [row[-4:] for row in record(show(app, scene, "costs")).rows]
    assert rows[-3:] == [["setosa", "0", "2", "3"], ["versicolor", "4", "0", "5"], ["virginica", "0.5", "7", "0"]]


def line_scene():
    """The outer points join the margin at C = 1/24 and leave it at 1/6. The inner ones join it at 1/2."""
    return scene_of([(1, 0), (3, 0)], [(-1, 0), (-3, 0)])


def bars_of(drawing):
    return sorted(drawing.all("box", fill=PLUS) + drawing.all("box", fill=MINUS), key=lambda bar: (bar.x, bar.y))


def colour_bar(drawing):
    """A heat map, its bar's labels from the bottom up, and a function from a pixel to how far up the bar it is."""
    heat, bar = sorted(drawing.all("image"), key=lambda image: image.x)
    beside = [text for text in drawing.all("text") if text.left > bar.right and bar.top < text.y < bar.bottom]
    shares = np.linspace(0.001, 0.999, 256)
    colours = np.array([bar.colour_at((bar.x, bar.bottom - share * bar.height)) for share in shares])

    def share_at(pixel):
        return shares[np.abs(colours - heat.colour_at(pixel)).sum(axis=1).argmin()]

    return heat, [value_of(text.text) for text in sorted(beside, key=lambda text: -text.y)], share_at


def test_a_panel_with_nothing_to_show_says_why_in_its_middle(app):
    text = record(show(app, "sinc", "rivals")).one(text="This panel is for two classes.")
    assert_at([text], PAGE.center().toTuple(), reach=2)


@pytest.mark.parametrize(("mode", "signs"), [("K", [1, 1, 1, 1]), ("Signed", [1, 1, -1, -1])])
def test_gram_panel_colours_and_numbers_each_cell(app, mode, signs):
    view = show(app, "four-points", "gram")
    app.choose("Gram view", mode)
    app.click(FOUR_POINTS[1])
    drawing, matrix = record(view), FOUR_POINTS @ FOUR_POINTS.T * np.outer(signs, signs)
    heat, labels, share_at = colour_bar(drawing)
    assert labels == ([0, 1, 2] if mode == "K" else [-2, 0, 2])
    middles = (np.arange(4) + 0.5) / 4
    xs, ys, entries = heat.left + middles * heat.width, heat.top + middles * heat.height, drawing.within(heat)
    assert np.array([[*map(value_of, row)] for row in entries.rows]) == pytest.approx(matrix)
    assert_at(entries.all("text"), [*product(xs, ys)])
    shares = [[share_at((x, y)) for x in xs] for y in ys]
    assert np.interp(shares, (0, 0.5, 1), labels) == pytest.approx(matrix, abs=0.03)

    for axis, places, edge in ((0, xs, heat.top), (1, ys, heat.left)):
        outside = [mark for mark in drawing.marks if mark.centre[1 - axis] < edge]
        numbers = {mark.text: mark.centre[axis] for mark in outside if mark.text}
        assert numbers == pytest.approx(dict(zip("1234", places, strict=True)), abs=1)
        strips = {mark.fill: mark.centre[axis] for mark in outside if mark.kind == "box"}
        assert strips == pytest.approx({PLUS: places[:2].mean(), MINUS: places[2:].mean()}, abs=1)
    assert_at(drawing.all("box", stroke=STYLE.highlight), [(heat.x, ys[1]), (xs[1], heat.y)])


@pytest.mark.parametrize(
    ("scene", "values"),
    [("xor", [12, 8, 8, 8]), (scene_of([(1, 0)], [(3, 0)], kernel=Sigmoid(1, 0)), [1.8830, -0.1214])],
)
def test_gram_panel_spectrum_has_a_bar_for_each_eigenvalue(app, scene, values):
    view = show(app, scene, "gram")
    app.choose("Gram view", "Spectrum")
    drawing = record(view)
    axes = Axes(drawing, up=np.log10)
    bars = sorted(drawing.all("box", stroke=None), key=lambda bar: bar.x)
    tops = axes.pixels([*enumerate(np.abs(values), 1)])
    assert np.array([(bar.x, bar.top) for bar in bars]) == pytest.approx(tops, abs=1)
    assert [bar.bottom for bar in bars] == pytest.approx([axes.box.bottom] * len(values), abs=1)
    assert [bar.fill == STYLE.alarm for bar in bars] == [value < 0 for value in values]
    assert drawing.prose.startswith(f"Rank {len(values)} of {len(values)}.")


def test_alpha_panel_has_a_bar_over_each_support_vector_grouped_by_class(app):
    view = show(app, soft_scene(), "alpha")
    app.click((3, 0.5))  # a sixth point, of class +1 and outside the margin
    app.click(SOFT[3])
    drawing = record(view)
    assert drawing.rows == [["C = 0.2"], ["0.2"], ["α = 0"], list("123645")]
    zero, cap, bars = drawing.one(text="α = 0").y, drawing.one(text="0.2").y, bars_of(drawing)
    assert [bar.x for bar in bars] == pytest.approx([drawing.one(text=number).x for number in "1245"], abs=1)
    assert [bar.top for bar in bars] == pytest.approx(zero + (cap - zero) * SOFT_ALPHA[[0, 1, 3, 4]] / 0.2, abs=1)
    assert [bar.bottom for bar in bars] == pytest.approx([zero] * 4, abs=1)
    assert [bar.fill for bar in bars] == [PLUS, PLUS, MINUS, MINUS]
    assert drawing.one("line", dashed=True).y == pytest.approx(cap, abs=1)
    assert_at([drawing.one(fill=STYLE.highlight)], (bars[2].x, bars[2].top), reach=1.5)


def test_perceptron_panel_sets_its_numbers_in_columns(app):
    drawing = record(show(app, "four-points", "perceptron"))
    assert drawing.rows == [
        ["Perceptron", "SVM"],
        ["Training errors", "0", "0"],
        ["Geometric margin", "0.08571", "0.3"],  # 0.12/1.4 for w = (0, 1.4) and b = −1
        ["Points used", "3", "2"],
        ["Converged after 5 updates in 3 passes (listed order)."],
        ["0.3 on each side makes the margin width of 0.6."],
    ]
    for column in (("Perceptron", "0.08571", "3"), ("SVM", "0.3", "2")):
        assert np.ptp([drawing.one(text=text).right for text in column]) < 1


def test_kernel_table_panel_shades_the_kernel_in_use(app):
    drawing = record(show(app, "xor", "kernel-table"))
    assert drawing.rows[:2] == [["Kernel", "Support vectors", "Training accuracy"], ["Linear", "–", "–"]]
    assert drawing.within(drawing.one("box")).rows == [["Polynomial, degree = 2", "4", "100.0%"]]


def test_rivals_panel_lists_the_margin_and_the_errors(app):
    assert record(show(app, soft_scene(), "rivals")).rows[:2] == [["Geometric margin", "Errors"], ["SVM", "−1", "1"]]


def test_confusion_panel_has_true_classes_down_and_predicted_across(app):
    drawing = record(show(app, soft_scene(), "confusion"))
    title, across, first, true, second = drawing.rows
    assert (title, across, true) == (["predicted, for 5 training points"], ["−1", "+1"], ["true"])
    assert (first, second) == (["−1", "2", "0"], ["+1", "1", "2"])
    cells = sorted(drawing.all("box"), key=lambda cell: (cell.y, cell.x))
    assert [drawing.within(cell).texts for cell in cells] == [["2"], ["0"], ["1"], ["2"]]
    greens = [QColor(cell.fill).green() - QColor(cell.fill).red() for cell in cells]
    assert greens[0] > greens[3] > greens[1] > greens[2]  # all of a row, two thirds, none, and a mistake


def test_scores_panel_sets_the_model_beside_the_baseline(app):
    assert record(show(app, soft_scene(), "scores")).rows == [
        ["5 training points", "model", "baseline"],
        ["Accuracy", "80.0%", "60.0%"],
        ["Balanced accuracy", "83.3%", "50.0%"],
        ["Precision of +1", "100.0%", "60.0%"],
        ["Recall of +1", "66.7%", "100.0%"],
        ["F1 of +1", "0.800", "0.750"],
        ["AUC", "1.000", "0.500"],
        ["The baseline is calling every point +1."],
    ]


def test_curves_panel_draws_roc_and_precision_recall_with_the_threshold_on_both(app):
    # From the right the classes run +, −, +, −, and f = 0 is in the middle.
    drawing = record(show(app, scene_of([(3, 0), (-1, 0)], [(1, 0), (-3, 0)]), "curves"))
    middle = PAGE.center().x()
    roc, recall = (
        Axes(Drawing([m for m in drawing.marks if (m.x > middle) == right and m.y > 45])) for right in (0, 1)
    )
    assert (roc.names, recall.names) == (("false-positive rate", "recall"), ("recall", "precision"))
    corners = {
        roc: [(0, 0), (0, 0.5), (0.5, 0.5), (0.5, 1), (1, 1)],
        recall: [(0, 1), (0, 1), (0.5, 1), (0.5, 0.5), (0.5, 0.5), (0.5, 2 / 3), (1, 2 / 3), (1, 0.5), (1, 0.5)],
    }
    for axes, places in corners.items():
        assert axes.inside.one("line", stroke=STYLE.ink).points == pytest.approx(axes.pixels(places), abs=1)
        assert_at(axes.inside.all("circle"), axes.pixels((0.5, 0.5)))
    assert "AUC 0.750" in drawing.prose


def test_terms_panel_adds_up_f_with_a_bar_for_each_term(app):
    view = show(app, "xor", "terms")
    app.press("G", "B")
    app.click((0.5, 1))
    drawing = record(view)
    assert drawing.rows[:3] == [
        ["point", "αᵢyᵢ", "k(x, xᵢ)", "term"],
        ["#3", "−0.125", "6.25", "−0.78125"],
        ["#2", "0.125", "2.25", "0.28125"],
    ]
    assert drawing.rows[-2:] == [["b", "0"], ["f(0.5, 1)", "−0.5"]]
    terms = {"#3": -6.25 / 8, "#2": 2.25 / 8, "#1": 0.25 / 8, "#4": -0.25 / 8, "f(0.5, 1)": -0.5}
    bars = [bar for bar in bars_of(drawing) if bar.width > 0.01]
    zero, unit = bars[0].right, bars[0].width / (6.25 / 8)
    for name, term in terms.items():
        (bar,) = [bar for bar in bars if abs(bar.y - drawing.one(text=name).y) < 1]
        assert [bar.left, bar.right] == pytest.approx(sorted([zero, zero + unit * term]), abs=0.5)
        assert bar.fill == (PLUS if term > 0 else MINUS)


def test_objective_panel_puts_each_point_on_the_hinge(app):
    view = show(app, soft_scene(), "objective")
    app.click(SOFT[1])
    drawing = record(view)
    axes = Axes(drawing)
    assert drawing.prose.startswith("½‖w‖² + C Σξᵢ = 0.125 + 0.2 × 1.5 primal 0.425 dual 0.425")
    assert axes.names == ("y·f", "hinge loss ξ")
    margins, losses = axes.read(drawing.one("line", stroke=STYLE.ink).points)
    along = np.linspace(-0.5, 2, 11)
    assert np.interp(along, margins, losses) == pytest.approx(np.maximum(1 - along, 0), abs=0.01)
    assert_at(drawing.all("circle", fill=PLUS), axes.pixels([(1, 0), (-0.5, 1.5), (2, 0)]))
    assert_at(drawing.all("triangle", fill=MINUS), axes.pixels((1, 0)))  # the two coincide, and are drawn once
    assert_at(drawing.all(stroke=STYLE.highlight), axes.pixels((-0.5, 1.5)))


def test_solution_panel_draws_a_formula_between_the_words_round_it(app):
    drawing = record(show(app, preset("four-points"), "solution"))
    before, after = drawing.one(text="matrix"), max(drawing.all(text="is"), key=lambda mark: mark.x)
    formula = [mark for mark in drawing.all("shape") if abs(mark.y - before.y) < 6]
    assert "The Gram matrix is" in drawing.prose
    assert len(formula) >= 3
    assert all(before.x < mark.left < mark.right < after.x for mark in formula)


def test_steps_panel_has_mistakes_going_up_and_alpha_going_down(app):
    view = show(app, "four-points", "steps")
    drawing = record(view)
    assert drawing.rows[0] == ["Converged after 5 updates."]
    assert drawing.rows[2:] == [["2"], ["mistakes"], ["fitted α"], ["5.556"]]
    upright, level = sorted(drawing.all("line"), key=lambda line: line.width)

    def bars(drawing):
        """Each one's point, and its height as a share of the label at its end."""
        return {
            (round(4 * (bar.x - level.left) / level.width + 0.5, 1), round(4 * (level.y - bar.y) / upright.height, 2))
            for bar in bars_of(drawing)
        }

    assert bars(drawing) == {(1, 1), (3, 1), (4, 0.5), (2, -1), (4, -1)}
    assert [bar.fill for bar in bars_of(drawing)] == [PLUS, PLUS, MINUS, MINUS, MINUS]
    app.click_on("Step")
    app.click_on("Step")
    drawing = record(view)
    assert drawing.rows[1] == ["#1 had y·f = 0 ≤ 0. Correcting it gives w = (1, 1), b = 1."]
    assert bars(drawing) == {(1, 0.5), (2, -1), (4, -1)}
    assert drawing.one(stroke=STYLE.accents[0]).x == pytest.approx(level.left + level.width * 0.5 / 4, abs=1)


def test_feature_space_panel_lifts_the_points_and_cuts_the_box_with_the_plane(app):
    # The boundary is the circle x₁² + x₂² = 2.5.
    points = np.array([(1, 0), (0, 1), (0.5, 0.5), (2, 0), (0, 2), (-2.5, 1)])
    scene = scene_of(points[:3], points[3:], kernel=Polynomial(2, 0), machine=SVM(100))
    drawing = record(show(app, scene, "feature-space"))
    edges, directions = drawing.all("line", stroke=STYLE.rule), []
    for name, forwards in (("x₁²", (1, 0)), ("√2x₁x₂", (1, 0)), ("x₂²", (0, -1))):
        start, end = min(edges, key=lambda edge: np.hypot(*edge.centre - drawing.one(text=name).centre)).points
        directions.append((end - start) * np.sign((end - start) @ forwards))
    lifted = np.column_stack([points[:, 0] ** 2, 2**0.5 * points.prod(axis=1), points[:, 1] ** 2])
    middle, sides = (lifted.min(axis=0) + lifted.max(axis=0)) / 2, 1.1 * np.ptp(lifted, axis=0)

    def pixels(places):
        return np.mean([edge.centre for edge in edges], axis=0) + (places - middle) / sides @ directions

    assert_at(drawing.all("circle", fill=PLUS), pixels(lifted[:3]))
    assert_at(drawing.all("triangle", fill=MINUS), pixels(lifted[3:]))
    corners = middle + sides * [*product((-0.5, 0.5), repeat=3)]
    pairs = np.array([pair for pair in combinations(corners, 2) if np.count_nonzero(pair[0] - pair[1]) == 1])
    assert_at(edges, pixels(pairs.mean(axis=1)))
    heights = pairs @ (1, 0, 1) - 2.5
    cuts = [(b * p - a * q) / (b - a) for (p, q), (a, b) in zip(pairs, heights, strict=True) if a * b < 0]
    plane = np.unique(drawing.one(stroke=STYLE.ink).points, axis=0)
    assert plane == pytest.approx(np.unique(pixels(np.array(cuts)), axis=0), abs=1)
    assert "The whole feature space of (x·z)²" in drawing.prose


def test_weights_panel_has_a_bar_to_the_side_of_each_sign_and_a_dot_for_zero(app):
    view = show(app, scene_of([(1, 0), (0, -2)], [(0, 0)], machine=SVM(100)), "weights")
    app.choose("Machine", "1-norm SVM")
    short = PAGE.adjusted(0, 0, 0, -330)  # with no room for the plane of the weights
    drawing = record(view, short)
    assert drawing.rows == [["2 of 2 weights used"], ["x₁", "2"], ["x₂", "−1"]]
    zero, first, second = drawing.one("line").x, drawing.one("box", fill=PLUS), drawing.one("box", fill=MINUS)
    assert (first.left, second.right, first.width) == pytest.approx((zero, zero, 2 * second.width), abs=1)
    assert (first.y, second.y) == pytest.approx((drawing.one(text="x₁").y, drawing.one(text="x₂").y), abs=1)
    app.type_into("C", "0.01")
    drawing = record(view, short)
    assert not bars_of(drawing)
    assert_at(drawing.all("circle"), [(drawing.one("line").x, drawing.one(text=name).y) for name in ("x₁", "x₂")])


def test_bounds_panel_sets_each_bound_beside_its_name_and_over_its_working(app):
    rows = record(show(app, "xor", "bounds")).rows
    assert rows[:6] == [
        ["Training", "Test", "Leave-one-out", "Cross-validation"],
        ["0.0%", "–", "100.0%", "100.0%"],
        ["Support-vector bound", "vacuous", "100.0%"],
        ["#SV/n = 4/4"],
        ["Radius–margin bound", "vacuous", "300.0%"],
        ["D²‖w‖²/n = 24·0.5/4"],
    ]
    assert ["Span bound", "vacuous", "200.0%"] in rows
    assert ["Span estimate", "100.0%"] in rows
    assert ["VC bound", "needs h < n", "–"] in rows
    assert rows[-1] == ["h = ⌈R²‖w‖²⌉ + 1 = ⌈6·0.5⌉ + 1 = 4, from the margin"]


def test_risk_panel_draws_each_curve_in_the_style_of_its_key(app):
    view = show(app, line_scene(), "risk")
    assert list(view.figure.curves.values) == ["training_error", "vc_bound", "loo_error"]
    app.click_on("All curves")
    drawing = record(view)
    axes = Axes(drawing, np.log10, np.sqrt)
    assert axes.names == ("C (drag to set)", "error, %")
    for name, before, after in (("SV bound", 100, 50), ("training", 0, 0)):
        key = drawing.key(name)
        powers, roots = axes.read(axes.inside.one("line", stroke=key.stroke, dashed=key.dashed).points)
        assert powers[[0, -1]] == pytest.approx([-2, 4], abs=0.01)
        shares = np.where(10**powers < 1 / 6, before, after)
        assert roots**2 == pytest.approx(shares, abs=0.5)
        assert_at(drawing.all("circle", fill=key.stroke), axes.pixels((10 ** powers[shares.argmin()], after)))
    assert_at([drawing.one("line", stroke=STYLE.highlight)], (axes.pixels((1, 0))[0, 0], axes.box.y))


def test_map_panel_colours_each_setting_by_its_error(app):
    points = np.array([(1, 0), (-1, 0), *product((2, -2), repeat=2)])
    with app.hurried():  # or the first quantity would be mapped too
        view = show(app, scene_of(points[:2], points[2:], kernel=Gaussian(0.5), machine=SVM(100)), "map")
    app.choose("Tuning score", "Training error")
    drawing = record(view)
    axes, (heat, (low, middle, high), share_at) = Axes(drawing, np.log10, np.log10), colour_bar(drawing)
    assert axes.names == ("C", "σ")
    assert heat.points == pytest.approx(axes.box.points, abs=1)
    assert middle == pytest.approx(low + (high - low) / 4, abs=0.1)  # the colours follow a square root

    def error_at(pixel):
        """By symmetry each class has one α, so f = min(2Cd² − 1, 1) at +1 points, with d between the class means."""
        penalty, sigma = 10 ** np.ravel(axes.read(pixel))
        gram = np.exp(-((points[:, None] - points) ** 2).sum(axis=2) / (2 * sigma**2))
        difference = np.repeat([1 / 2, -1 / 4], [2, 4])
        return 100 / 3 if 2 * penalty * (difference @ gram @ difference) < 1 else 0

    cells = heat.points[0] + (np.array([*product(range(15), repeat=2)]) + 0.5) / 15 * (heat.width, heat.height)
    shown = [low + (high - low) * share_at(cell) ** 2 for cell in cells]
    assert shown == pytest.approx([error_at(cell) for cell in cells], abs=1)

    assert_at(axes.inside.all("circle", stroke=STYLE.highlight), axes.pixels((100, 0.5)))
    caption = drawing.rows[0][0]
    assert caption.startswith("best: 0.0% at C = ")
    best = axes.pixels([value_of(part.rpartition(" = ")[2]) for part in caption.split(", ")])
    assert_at(axes.inside.all("line", stroke=STYLE.ink), [best, best])
    assert error_at(best) == 0


@pytest.mark.parametrize("divided", [True, False])
def test_path_panel_draws_each_alpha_against_c(app, divided):
    view = show(app, line_scene(), "path")
    if not divided:
        app.click_on("Divide by C")
    app.click((3, 0))
    drawing = record(view)
    axes = Axes(drawing, np.log10, np.asarray if divided else np.log10)
    assert axes.names == ("C", "α / C" if divided else "α")
    assert drawing.rows[:2] == [["C = 1: 0 bound, 2 free, 2 with α = 0"], ["6 events:", "joins", "leaves the margin"]]

    def pixels(limits, outer):
        limits = np.array(limits)
        alpha = np.minimum(limits, (1 / 3 - 2 * limits) / 6 if outer else 1 / 2).clip(1e-12)
        places = axes.pixels(np.column_stack([limits, alpha / limits if divided else alpha]))
        return np.minimum(places, (np.inf, axes.box.bottom))

    def assert_follows(line, outer):
        assert (line.left, line.right) == pytest.approx((axes.box.left, axes.box.right), abs=1)
        limits = 10 ** axes.read(line.points)[0]
        clear = np.abs(limits * 6 - 1) > 0.05  # on a logarithmic axis, the last of the drop to 0 is sheer
        assert line.points[clear] == pytest.approx(pixels(limits[clear], outer), abs=1.5)

    for colour in (PLUS, MINUS):
        inner, outer = sorted(drawing.all("line", stroke=colour), key=lambda line: line.points[-1, 1])
        assert_follows(inner, False)
        assert_follows(outer, True)
    assert_follows(drawing.one("line", stroke=STYLE.highlight), True)
    assert_at(axes.inside.all("circle", fill=STYLE.ink), [pixels([1 / 24], True), pixels([1 / 2], False)])
    assert_at(axes.inside.all("circle", fill=STYLE.paper), pixels([1 / 6 + 1e-9], True))
    assert_at([drawing.one("line", stroke=STYLE.ink)], (axes.pixels((1, 1))[0, 0], axes.box.y))


def test_shattering_panel_separates_every_labelling_but_the_crossed_ones(app):
    drawing = record(show(app, "four-points", "shattering"))
    assert drawing.texts == ["14 of 16 separable: not shattered"]
    seen = []
    for cell in drawing.all("box"):
        inside = drawing.within(cell)
        markers = sorted(inside.all(fill=PLUS) + inside.all(fill=MINUS), key=lambda mark: (round(mark.y), -mark.x))
        offsets = np.array([marker.centre for marker in markers]) - markers[3].centre
        assert offsets / offsets[0] == pytest.approx((FOUR_POINTS - FOUR_POINTS[3]) / (1, 0.8), abs=0.02)
        labelling = "".join("+" if marker.fill == PLUS else "-" for marker in markers)
        seen.append(labelling)
        assert (cell.stroke == STYLE.highlight) == (labelling == "++--")
        crossed = labelling in ("+--+", "-++-")  # a diagonal for each class
        assert len(inside.all("line", stroke=STYLE.alarm)) == 2 * crossed
        assert bool(inside.all("line", stroke=STYLE.ink)) == (not crossed and len(set(labelling)) == 2)
        if not crossed:
            tints = [inside.one("image").colour_at(marker.centre) for marker in markers]
            assert "".join("+" if blue > red else "-" for red, _, blue in tints) == labelling
    assert sorted(seen) == ["".join(signs) for signs in product("+-", repeat=4)]


# A line through these by least squares, which a ridge with a large C all but is, has slope 130.
RISING = np.array([(0, 0), (1, 300), (2, 100), (3, 500)], dtype=float)


def rising_scene():
    return scene_of(RISING, machine=MACHINES["ridge"](C=1e4))


def line_errors():
    """The root mean square error of that line, in training and with each point left out."""
    x, y = RISING.T
    left_out = [np.polyval(np.polyfit(np.delete(x, at), np.delete(y, at), 1), x[at]) for at in range(4)]
    return [np.sqrt(np.mean((y - fitted) ** 2)) for fitted in (np.polyval(np.polyfit(x, y, 1), x), left_out)]


def test_objective_panel_draws_the_logistic_loss(app):
    drawing = record(show(app, scene_of([(1, 0)], [(-1, 0)], machine=MACHINES["logistic"](C=1)), "objective"))
    axes, w = Axes(drawing), 0.674832  # the root of w = 2/(1 + exp(w))
    assert axes.names == ("y·f", "loss")
    margins, losses = axes.read(drawing.one("line", stroke=STYLE.ink).points)
    assert losses == pytest.approx(np.log1p(np.exp(-margins)), abs=0.01)
    assert_at(drawing.all("circle", fill=PLUS), axes.pixels((w, np.log1p(np.exp(-w)))))
    assert f"primal {w**2 / 2 + 2 * np.log1p(np.exp(-w)):.4f}"[:-1] in drawing.prose


def test_objective_panel_has_a_dot_for_each_pair_and_fits_a_long_formula(app):
    # Both pairs are inside the margin, so w = C(1 + 3).
    view = show(app, scene_of([(1, 0), (3, 0)], [(0, 0)], machine=MACHINES["ranking"](C=0.05)), "objective")
    narrow = PAGE.adjusted(0, 0, -320, 0)
    drawing = record(view, narrow)
    assert_at(drawing.all("circle"), Axes(drawing).pixels([(0.2, 0.8), (0.6, 0.4)]))
    assert "= 0.02 + 0.05 × 1.2" in drawing.prose
    assert all(narrow.left() <= text.left and text.right <= narrow.right() for text in drawing.all("text"))


def test_bounds_panel_lists_the_errors_of_a_regression_in_its_units(app):
    drawing = record(show(app, rising_scene(), "bounds"))
    shown = {row[0]: value_of(row[-1]) for row in drawing.rows}
    training, left_out = line_errors()
    wanted = {"Training error": training, "Leave-one-out error": left_out, "Cross-validation error": left_out}
    assert {name: shown[name] for name in wanted} == pytest.approx(wanted, rel=1e-3)
    assert drawing.rows[-1] == ["The bounds hold only for the plain two-class SVM."]


def test_risk_panel_draws_a_regression_in_its_units(app):
    drawing = record(show(app, rising_scene(), "risk"))
    axes = Axes(drawing, np.log10)
    assert axes.names == ("C (drag to set)", "RMS error")
    for name, error in zip(("training", "leave-one-out"), line_errors(), strict=True):
        errors = axes.read(axes.inside.one("line", stroke=drawing.key(name).stroke).points)[1]
        assert errors[-1] == pytest.approx(error, abs=1)


def test_risk_panel_sweeps_nu_and_a_click_sets_it(app):
    view = show(app, line_scene().but(machine=MACHINES["nu-svm"]()), "risk")
    axes = Axes(record(view, view.area), up=np.sqrt)
    assert axes.names[0] == "ν (drag to set)"
    app.click_on(view.viewport(), QPointF(*axes.pixels((0.725, 20))[0]).toPoint())
    assert app.scene.machine.nu == pytest.approx(0.725, abs=0.01)


def test_weights_panel_names_the_linear_w_by_its_columns(app):
    scene = preset("iris-all").but(kernel=Linear(), machine=MACHINES["least-squares"](C=1e6))
    rows = record(show(app, scene, "weights")).rows
    *w, _ = np.linalg.lstsq(np.column_stack([scene.values, np.ones(150)]), scene.signs, rcond=None)[0]
    assert rows[0][0] == "w, on scaled axes"
    assert [row[0] for row in rows[1:]] == list(scene.data.columns)
    assert [value_of(row[1]) for row in rows[1:]] == pytest.approx(w * scene.values.std(axis=0), rel=1e-3)
    app.choose("Machine", "1-norm SVM")
    assert list(app.panels["weights"].view.figure.weights) == list(scene.data.columns)


def test_terms_panel_uses_all_of_a_points_inputs_and_the_held_values_at_the_probe(app):
    view = show(app, "iris-all", "terms")
    values = app.scene.values

    def check(name, inputs):
        _, (point, _, likeness, _), *_, total = record(view).rows
        apart = (values[int(point[1:]) - 1] - inputs) / values.std(axis=0)
        assert value_of(likeness) == pytest.approx(np.exp(-apart @ apart / (2 * 1.5**2)), rel=1e-3)
        assert total[0] == name

    app.state.selection.select(np.array([70]))
    check("f at #71", values[70])
    probed = np.median(values, axis=0)
    probed[list(app.scene.plane.axes)] = 4, 2
    app.state.selection.set_probe(np.array([4.0, 2.0]))
    check("f at the probe", probed)


def test_columns_panel_draws_each_fall_to_scale_and_the_largest_first(app):
    view = show(app, "iris-all", "columns")
    drawing, means = record(view), app.panels["columns"].value.importance.means
    names = [app.scene.data.columns[at] for at in np.argsort(-means)]
    assert [text for text in drawing.texts if text in names] == names
    bars = sorted(drawing.all("box", fill=STYLE.accents[0]), key=lambda bar: bar.y)
    widths, positive = np.array([bar.width for bar in bars]), np.sort(means[means > 0])[::-1]
    assert widths / widths[0] == pytest.approx(positive / positive[0], abs=0.02)


def test_row_panel_writes_parts_that_add_up_to_f(app):
    view = show(app, preset("iris-all").but(multiclass=""), "row")
    app.press("N")
    *parts, total = (value_of(text) for text in record(view).texts if text[0] in "+−")
    assert len(parts) == 5
    assert total == pytest.approx(app.model.decision[0], abs=0.006)
    assert sum(parts) == pytest.approx(total, abs=0.03)
