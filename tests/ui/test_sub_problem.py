"""One two-class problem of several is linked to the plot like any other, though it has only some of the points."""

import numpy as np
import pytest

from svmviz.ui.panels.point_model import ACROSS, NUMBER


@pytest.fixture
def opened(app):
    app.open("iris-species").choose("Two-class problem", "virginica against versicolor")
    return app


def test_a_row_selects_its_own_point_under_its_own_number(opened):
    table = opened.panels["alpha"].table
    opened.click_on(table.viewport(), table.visualRect(table.points.index(0, NUMBER)).center())
    (index,) = opened.selection
    assert index >= 50
    assert table.points.index(0, NUMBER).data() == str(index + 1)
    assert float(table.points.index(0, ACROSS).data()) == opened.scene.projection.points[index, 0]
    assert opened.canvas.figure.explanation.startswith(f"Point {index + 1} is a bound support vector")
    assert opened.panels["gram"].view.figure.highlighted.tolist() == [index - 50]


def test_a_gram_cell_names_the_points_that_it_marks(opened):
    opened.choose("Kernel", "Linear")
    opened.choose("Axis scaling", "None")
    opened.hover_over(opened.panels["gram"].view.viewport())
    row, column = opened.state.selection.hovered
    pair, value = opened.readout.split(" = ")
    assert pair == f"k(#{row + 1}, #{column + 1})"
    assert float(value) == pytest.approx(opened.scene.projection.points[row] @ opened.scene.projection.points[column])


def test_a_point_of_a_third_class_is_no_part_of_it(opened):
    opened.press("N")
    assert opened.canvas.figure.explanation == "Point 1 is no part of this two-class problem."
    assert not len(opened.panels["alpha"].view.figure.highlighted)


def test_the_result_line_and_the_slack_segments_are_its_own(opened):
    opened.command("Explain", "Slack segments")
    assert opened.result_line.startswith(f"virginica against versicolor:  {len(opened.model.support)} support vectors")
    assert opened.state.fitter.result.slack_segments.shape[1] == np.count_nonzero(opened.model.slack) > 0


def test_kernel_weights_are_named_for_the_points_on_the_plot(opened):
    opened.choose("Machine", "1-norm SVM")
    opened.choose("Layout", "Sparsity")
    assert list(opened.panels["weights"].view.figure.weights) == [f"k(x, #{number})" for number in range(51, 151)]


def test_a_refit_in_a_panel_keeps_the_scaling_of_all_the_classes(opened):
    opened.choose("Layout", "Kernels")
    refit = opened.panels["kernel-table"].value[opened.scene.kernel]
    np.testing.assert_allclose(refit.model.decision, opened.model.decision, atol=1e-6)


def test_another_c_keeps_the_path_and_another_problem_does_not(opened):
    opened.press("Ctrl+7")
    traced = opened.panels["path"].value
    opened.slide("C", -10)
    assert opened.panels["path"].value is traced is not None
    before = opened.state.fitter.result.focus.scene
    opened.choose("Layout", "Classes")
    opened.choose("Two-class problem", "virginica against setosa")
    assert not opened.state.fitter.result.focus.scene.same_sample(before)
