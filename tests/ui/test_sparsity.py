from svmviz.figures.panels.weights import WeightsFigure
from tests.ui.driver import scene_of


def test_a_sparse_machine_brings_its_weights_and_takes_them_away(app):
    app.open(scene_of([(2, 1)], [(-2, -1)])).choose("Machine", "1-norm SVM")
    assert app.window.workspace.shown == ["weights", "alpha"]
    assert app.window.workspace.to_remember == ["gram", "alpha", "perceptron"]
    assert app.panels["weights"].view.figure.weights == {"x₁": 0.5, "x₂": 0}
    assert app.result_line.startswith("1 of 2 weights used")
    app.type_into("C", "0.2")
    assert app.panels["weights"].view.figure.sentence == "0 of 2 weights used, 2 exactly 0"
    app.choose("Machine", "0-norm SVM")
    assert "local answer" in app.result_line
    app.choose("Machine", "Least squares")
    assert app.window.workspace.layout_name == "Margins"
    app.command("View", "Choose panels", "Weights")
    assert list(app.panels["weights"].view.figure.weights) == ["x₁", "x₂"]
    app.choose("Kernel", "Gaussian")
    assert app.panels["weights"].view.figure.text.startswith("This panel is for the linear kernel")


def test_weights_that_do_not_fit_are_counted():
    figure = WeightsFigure({"a": 1, "b": 0, "c": -3, "d": 2, "e": 0}, "")
    assert figure.rows(3) == ([("c", -3), ("d", 2)], "Not shown: 1 smaller and 2 at 0")
