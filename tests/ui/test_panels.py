import numpy as np
import pytest
from PySide6.QtCore import QPoint

from svmviz.figures.charts.text import Writer
from svmviz.ui.panels.point_model import UP
from tests.ui.driver import RIGHT


@pytest.fixture
def written(monkeypatch):
    """Gives the lines of text that a panel paints."""
    lines, write = [], Writer.write

    def record(writer, x, y, text, anchor=0.0):
        lines.append(text)
        write(writer, x, y, text, anchor)

    def painted_by(panel):
        lines.clear()
        panel.view.grab()
        return list(lines)

    monkeypatch.setattr(Writer, "write", record)
    return painted_by


def rows(table):
    model = table.model()
    shown = [column for column in range(model.columnCount()) if not table.isColumnHidden(column)]
    return [[model.index(row, column).data() for column in shown] for row in range(model.rowCount())]


def test_all_three_panels_are_visible_at_first(app):
    app.open()
    for name in ("gram", "alpha", "perceptron"):
        assert app.panels[name].visibleRegion().boundingRect().height() > 100
    assert (app.window.width(), app.window.height()) == (1366, 768)


def test_gram_entries_are_printed_when_they_fit_and_read_on_hover(app, written):
    gram = app.open("xor").panels["gram"]
    assert (gram.value.excerpt.matrix == 1 + 8 * np.eye(4)).all()
    assert written(gram).count("9") == 4 + 1  # the diagonal, and the top of the colour bar
    square = gram.view.figure._square(gram.view.area, gram.view.figure_style).toRect()
    app.hover_over(gram.view.viewport(), square.topRight() + QPoint(-5, 5))
    assert app.readout == "k(#1, #4) = 1"
    assert app.canvas.figure.highlighted.tolist() == [0, 3]
    app.command("Presets", "Blobs")
    assert len(written(gram)) < 20


def test_gram_rows_are_grouped_by_class(app):
    app.open().click((1, 0), RIGHT)
    app.click((0, 1))
    app.click((2, 0), RIGHT)
    excerpt = app.panels["gram"].value.excerpt
    assert excerpt.indices.tolist() == [1, 0, 2]
    points = app.scene.projection.points[[1, 0, 2]]
    assert excerpt.matrix == pytest.approx(points @ points.T)


def test_alpha_bars_name_c_and_select_their_point(app, written):
    alpha = app.open("four-points").panels["alpha"]
    assert "no cap on α" in written(alpha)
    app.type_into("C", "2")
    assert "C = 2" in written(alpha)
    app.click_on(alpha.view.viewport(), QPoint(alpha.view.width() - 30, alpha.view.height() // 2))
    assert app.selection == [3]


def test_the_table_sorts_and_shares_its_selection_with_the_plot(app):
    table = app.open("four-points").panels["alpha"].table
    assert ["2", "0", "0.8", "+1", "5.55556", "1", "0", "free"] in rows(table)[:2]
    assert ["1", "1", "1", "+1", "0", "1.6667", "0", "unused"] in rows(table)[2:]
    header = table.horizontalHeader()
    app.click_on(header.viewport(), QPoint(header.sectionViewportPosition(UP) + 15, 8))
    assert [row[2] for row in rows(table)] == ["0.2", "0.2", "0.8", "1"]
    app.click_on(table.viewport(), table.visualRect(table.model().index(3, UP)).center())
    assert app.selection == [0]
    app.click((0, 0.8))
    assert table.points.shaded.nonzero()[0].tolist() == [2]


def test_the_perceptron_is_compared_with_the_svm(app):
    assert str(app.open("four-points").panels["perceptron"].view.figure).splitlines()[1:4] == [
        "Training errors | 0 | 0",
        "Geometric margin | 0.08571 | 0.3",  # w = (0, 1.4) and b = −1, so (1.12 − 1)/1.4
        "Points used | 3 | 2",
    ]
    assert "Converged after 5 updates" in str(app.panels["perceptron"].view.figure)
    app.open("xor").choose("Kernel", "Linear")
    assert "Not converged" in str(app.panels["perceptron"].view.figure)


def test_reshuffling_moves_the_perceptron_and_not_the_svm(app):
    def overlaid():
        return [np.concatenate(lines).tolist() for _, lines in app.canvas.figure.overlays]

    svm = app.open("blobs").model
    assert not overlaid()
    app.click_on("Show on plot")
    listed = overlaid()
    app.click_on("Reshuffle")
    assert overlaid() != listed
    assert app.model is svm
    app.press("Ctrl+Z")
    assert overlaid() == listed
    app.click_on("Show on plot")
    assert not overlaid()


@pytest.mark.parametrize("name", ["gram", "alpha", "perceptron"])
def test_a_hidden_panel_computes_nothing_and_catches_up_when_shown(app, monkeypatch, name):
    panel, asked = app.open("four-points").panels[name], []
    job = panel.scheduler.job
    monkeypatch.setattr(panel.scheduler, "job", lambda result: asked.append(result.scene) or job(result))
    app.command("View", "Choose panels", panel.title)
    app.drag((1, 1), (0.8, 0.9))
    assert not asked
    app.command("View", "Choose panels", panel.title)
    assert asked == [app.scene]
    assert panel.result.scene is app.scene


def test_with_every_panel_hidden_the_plot_takes_their_room_and_gives_it_back(app):
    width = app.open("xor").canvas.width()
    for panel in app.shown_panels:
        app.command("View", "Choose panels", panel.title)
    app.wait_until(lambda: app.canvas.width() > width + 200)
    app.command("View", "Choose panels", "Gram matrix")
    app.wait_until(lambda: app.panels["gram"].visibleRegion().boundingRect().width() > 200)
