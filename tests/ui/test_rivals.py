import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from tests.ui.driver import LEFT, PLAIN, scene_of


def show(app, scene, *names):
    app.open(scene)
    app.panels[names[0]].parent().show_panels(list(names))
    app.settle()
    return app.panels[names[0]]


def switch(app, *positions):
    menu = app.panels["rivals"].menu
    for position in positions:
        menu.popup(QPoint())
        QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(menu.actions()[position]).center())
        app.settle()


def test_the_kernel_table_of_iris_and_a_click_on_a_row(app):
    view = show(app, "iris", "kernel-table").view
    rows, gaussian = view.figure.rows, app.scene.kernel
    assert [row[2] for row in rows[1:4]] == ["66.7%", "97.3%", "98.0%"]
    assert [row[1] for row in rows[2:4]] == ["14*", "14*"]
    for row, name in ((2, "polynomial"), (3, "gaussian")):
        y = next(y for y in range(0, 300, 5) if view.figure.row_at(y, view.area, view.figure_style) == row)
        app.click_on(view.viewport(), QPoint(40, y))
        assert (app.scene.kernel.name, view.figure.marked, view.figure.rows) == (name, row, rows)
    assert app.scene.kernel == gaussian


def test_stepping_marks_each_mistake_and_ends_at_the_worked_answer(app):
    panel = show(app, "four-points", "steps")
    app.click_on("Step")
    for done in range(1, 5):
        app.click_on("Step")
        (index,) = panel.value.touched
        assert panel.value.alpha.sum() == done
        assert panel.value.run.model(done - 1).margins[index] <= 0
        assert app.state.overlays.shown["steps/point"].marked.tolist() == [index]
    app.click_on("Play")
    app.wait_until(lambda: panel.value.done == 5)
    assert panel.play.text() == "Play"
    assert panel.value.model.alpha.tolist() == [2, 0, 2, 1]
    assert app.state.overlays.shown["steps/boundary"].models[0].w == pytest.approx([0, 1.4])
    app.click_on("Back")
    assert panel.value.done == 4
    app.slide("Step", -400)
    assert panel.value.done == 0


def test_a_bar_of_mistakes_selects_its_point(app):
    view = show(app, "four-points", "steps").view
    app.click_on(view.viewport(), QPoint(view.width() - 20, 100))
    assert app.selection == [3]
    assert view.figure.highlighted.tolist() == [3]


def test_rivals_join_the_table_and_the_plot_and_leave_again(app):
    panel = show(app, "four-points", "rivals")
    assert not app.state.overlays.shown
    switch(app, 0, 1, 2, 3, 4)
    assert [len(overlay.models) for overlay in app.state.overlays.shown.values()] == [20, 1, 1, 1, 1]
    assert panel.view.figure.rows[1] == ["SVM", "0.3", "0"]
    assert "Novikoff's bound is 41.667" in panel.view.figure.footnote
    switch(app, 0)
    assert len(app.state.overlays.shown) == 4
    panel.parent().show_layout("Margins")
    assert not app.state.overlays.shown


def test_the_panels_wait_for_two_classes(app):
    show(app, scene_of([(0, 0)]), "rivals", "steps", "kernel-table")
    switch(app, 1)
    for name in ("rivals", "steps", "kernel-table"):
        assert str(app.panels[name].view.figure).startswith("Once there")


def test_other_data_open_at_their_last_update(app):
    panel = show(app, "four-points", "steps")
    app.click_on("Step")
    app.command("Presets", "XOR")
    assert panel.value.progress == "Converged after 4 updates."
