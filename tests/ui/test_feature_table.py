from PySide6.QtCore import QPointF

from svmviz import SVM, Polynomial
from tests.ui.driver import scene_of
from tests.ui.recording import STYLE, record, show


def test_coincident_images_are_counted_and_either_map_gives_the_same_products(app):
    scene = scene_of([(1, -1), (-1, 1)], [(1, 2), (-1, -2)], kernel=Polynomial(2, 0), machine=SVM(10))
    view = show(app, scene, "feature-space")
    drawing = record(view)
    assert drawing.texts.count("×2") == 2
    assert drawing.all(stroke=STYLE.accents[0])
    place = view.figure.pixels(view.figure.box.places[0], view.area, view.figure_style)
    app.hover_over(view.viewport(), QPointF(*place).toPoint())
    assert app.readout == "#1 is at (1, −1); #2 is at (−1, 1)"

    app.choose("Feature space view", "Table of Φ")
    app.click((1, 2))
    products = [[name, "25", "1", "1", "25"] for name in ("Φ(x)·Φ(z)", "k(x, z)")]
    rows = record(view).rows
    assert rows[0] == ["Point", "z = #3", "#1", "#2", "#4"]
    assert [row[1] for row in rows[1:6]] == ["1", "2", "1", "2.828", "4"]
    assert rows[6:] == products
    app.choose("Feature map", "Φ = (x₁² − x₂², 2x₁x₂, x₁² + x₂²)/√2")
    rows = record(view).rows
    assert rows[3] == ["Φ₁ = (x₁² − x₂²)/√2", "−2.121", "0", "0", "−2.121"]
    assert rows[6:] == products

    switch = app.control("Feature map")
    app.choose("Kernel", "Gaussian")
    assert "no short list of features" in str(view.figure)
    assert not switch.isVisible()
