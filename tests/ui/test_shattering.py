import numpy as np
from PySide6.QtCore import QPoint

from tests.ui.driver import SHIFT, scene_of


def cells(panel):
    return panel.view.figure.cells(panel.view.area, panel.view.figure_style)


def test_a_click_loads_a_labelling_and_undo_takes_it_back(app):
    app.open("xor").choose("Layout", "Shattering")
    panel, before = app.panels["shattering"], app.scene
    assert str(panel.view.figure) == "16 of 16 separable: shattered"
    tried = panel.value
    app.click_on(panel.view.viewport(), cells(panel)[0b1101].center().toPoint())
    assert app.scene.signs.tolist() == [1, -1, 1, 1]
    assert panel.view.figure.current == 0b1101
    assert panel.value is tried
    app.press("Ctrl+Z")
    assert app.scene is before
    app.choose("Kernel", "Linear")
    assert str(panel.view.figure) == "14 of 16 separable: not shattered"


def test_among_many_points_the_selected_ones_are_tried(app):
    app.open(scene_of([(x, 2) for x in range(5)], [(x, 0) for x in range(5)])).choose("Layout", "Shattering")
    panel = app.panels["shattering"]
    assert str(panel.view.figure).startswith("Select 2 to 8 points")
    app.click((0, 2))
    for place in ((2, 2), (4, 2)):
        app.click(place, modifier=SHIFT)
    assert str(panel.view.figure).startswith("6 of 8")
    app.click_on(panel.view.viewport(), cells(panel)[0b101].center().toPoint())
    assert app.scene.signs.tolist() == [1, 1, -1, 1, 1] + [-1] * 5
    assert app.selection == [0, 2, 4]


def test_all_256_labellings_can_be_reached(app):
    ring = [(np.cos(turn), np.sin(turn)) for turn in np.arange(8) * np.pi / 4]
    app.open(scene_of(ring[:4], ring[4:])).choose("Layout", "Shattering")
    panel = app.panels["shattering"]
    assert str(panel.view.figure).startswith("58 of 256")
    assert cells(panel)[0].width() > 50
    with app.holding(panel.bar, QPoint(panel.bar.width() // 2, 25)) as move:
        move(QPoint(panel.bar.width() // 2, panel.bar.height()))
    assert panel.view.area.contains(cells(panel)[255])
    app.click_on(panel.view.viewport(), cells(panel)[254].center().toPoint())
    assert app.scene.signs.tolist() == [-1] + [1] * 7
