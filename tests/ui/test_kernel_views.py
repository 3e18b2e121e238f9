import numpy as np
from PySide6.QtCore import QPoint, QPointF


def test_the_gram_panel_shows_the_signed_matrix_and_the_spectrum(app):
    gram = app.open("xor").panels["gram"]
    app.choose("Gram view", "Signed")
    signs = np.array([1, 1, -1, -1])
    assert (gram.value.excerpt.matrix == (1 + 8 * np.eye(4)) * np.outer(signs, signs)).all()
    app.choose("Gram view", "Spectrum")
    assert gram.view.figure.sentence.startswith("Rank 4 of 4. Mercer holds")


def test_the_sigmoid_is_drawn_as_not_certified(app):
    app.open("moons").choose("Kernel", "Sigmoid")
    app.choose("Gram view", "Spectrum")
    assert "negative eigenvalue" in app.banner
    assert "not certified" in app.result_line
    assert "Mercer fails" in app.panels["gram"].view.figure.sentence


def test_feature_space_selects_on_a_click_and_turns_on_a_drag(app):
    app.open("xor").panels["gram"].parent().show_layout("Kernels")
    app.settle()
    view = app.panels["feature-space"].view

    def first_point():
        return QPointF(*view.figure.pixels(view.figure.box.places[0], view.area, view.figure_style)).toPoint()

    before = first_point()
    app.click_on(view.viewport(), before)
    assert app.selection == [0]
    with app.holding(view.viewport(), QPoint(20, 20)) as move:
        move(QPoint(90, 40))
    assert first_point() != before
    assert app.selection == [0]
