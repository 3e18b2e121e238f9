import math
import threading

import numpy as np
import pytest
from PySide6.QtWidgets import QFileDialog

from svmviz import SVM, SVR, OneClass, Ranking
from svmviz.cli import main
from svmviz.io.presets import preset
from svmviz.io.scene_file import scene_to_text
from svmviz.ui.files import predicting
from tests.ui.driver import RIGHT, scene_of
from tests.ui.recording import MINUS, PLUS, STYLE, Axes, assert_at, record, show

ROWS = "id,x₂,x₁\n007,0.5,1.25\n008,,1\n009,0.25,-3\n"


def line():
    """f = x₁ − 1."""
    return scene_of([(2, 0), (2, 1)], [(0, 0), (0, 1)], machine=SVM(math.inf), gaps="skip")


@pytest.fixture
def predict(app, monkeypatch, tmp_path):
    def predict(text):
        (tmp_path / "rows.csv").write_text(text, "utf-8")
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(tmp_path / "rows.csv"), ""))
        app.command("Data", "Predict rows…")

    return predict


def text_of(scene, rows):
    cells = scene.values[rows][:, scene.input_columns].tolist()
    return "\n".join(",".join(map(str, row)) for row in [scene.input_names, *cells])


def drawn(app):
    """The axes, the cross-hairs, and the colour on top of each."""
    axes = Axes(record(app.canvas))
    hairs = axes.inside.all("cross", stroke=STYLE.ink)
    outlined = [mark for mark in axes.inside.all(stroke=STYLE.ink) if mark.fill not in (None, STYLE.paper)]
    return axes, hairs, [min(outlined, key=lambda mark: np.hypot(*(mark.centre - at.centre))).fill for at in hairs]


def news(app):
    return " ".join(notice.text for notice in app.window.notices.shown.values())


def test_new_rows_are_drawn_in_their_class_follow_the_fit_and_can_be_cleared(app, predict):
    show(app, line(), None)
    predict(ROWS)
    axes, hairs, colours = drawn(app)
    assert_at(hairs, axes.pixels([(1.25, 0.5), (-3, 0.25)]))  # the view has widened to the second
    assert colours == [PLUS, MINUS]
    assert record(app.canvas).key("new row").kind == "cross"
    assert "1 of 3 rows could not be scored: line 3 (no x₂)" in news(app)
    app.click((1.6, 0.5), button=RIGHT)
    assert drawn(app)[2] == [MINUS, MINUS]
    app.command("Data", "Clear new rows")
    assert drawn(app)[1] == []
    assert "new row" not in record(app.canvas).texts


def test_a_new_row_with_a_gap_is_drawn_at_the_median_with_a_note(app, predict):
    show(app, line().but(gaps="fill"), None)
    predict(ROWS)
    axes, hairs, _ = drawn(app)
    assert_at(hairs, axes.pixels([(1.25, 0.5), (1, 0.5), (-3, 0.25)]))
    assert "Predicted 3 rows of rows.csv. Scored 1 row with a gap, filled as in training: line 3 (x₂)." in news(app)


def test_the_export_is_the_command_line_s_table_for_the_latest_fit(app, predict, monkeypatch, tmp_path):
    show(app, line(), None)
    predict(ROWS)
    app.click((1.6, 0.5), button=RIGHT)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "window.csv"), ""))
    app.click_on("Export…")
    (tmp_path / "s.svmviz").write_text(scene_to_text(app.scene), "utf-8")
    assert (
        main(["predict", *(str(tmp_path / name) for name in ("s.svmviz", "rows.csv")), "-o", f"{tmp_path}/c.csv"]) == 0
    )
    ours, theirs = (
        np.genfromtxt(tmp_path / name, str, delimiter=",", encoding="utf-8") for name in ("window.csv", "c.csv")
    )
    assert ours[:, :-1].tolist() == theirs[:, :-1].tolist()
    assert ours[1::2, -1].astype(float) == pytest.approx(theirs[1::2, -1].astype(float))
    assert ours[1:, 3].tolist() == ["-1", "", "-1"]


@pytest.mark.parametrize(
    "changes", [{"multiclass": ""}, {"machine": OneClass()}, {"machine": Ranking()}, {"opened": (1, 0)}]
)
def test_in_the_margin_view_a_copy_of_a_point_is_drawn_on_it(app, predict, changes):
    scene = preset("iris-all")
    scene = scene.but(data=scene.data.only(np.arange(0, 150, 5)), mode="margin", **({"multiclass": "ovo"} | changes))
    show(app, scene, None)
    predict(text_of(scene, [0, 12, 25]))
    axes, hairs, _ = drawn(app)
    assert_at(hairs, axes.pixels(app.state.fitter.result.places[[0, 12, 25]]))


def test_with_many_classes_a_row_is_in_the_lane_and_colour_of_its_prediction(app, predict):
    scene = preset("iris-all").but(multiclass="ovo", mode="margin")
    show(app, scene, None)
    predict(text_of(scene, [0, 60, 110]))
    rows = app.state.overlays.shown["new rows"].new_rows
    assert rows.places[:, 0] == pytest.approx(app.state.fitter.result.places[[0, 60, 110], 0])
    assert np.rint(rows.places[:, 1]).tolist() == [0, 1, 2]
    outlined = [mark.fill for mark in record(app.canvas).all(stroke=STYLE.ink) if mark.fill not in (None, STYLE.paper)]
    assert outlined == [STYLE.class_colour(style) for style in range(3)]


def test_for_regression_a_row_is_on_the_curve(app, predict):
    show(app, scene_of([(0, 1), (1, 3), (2, 5)], machine=SVR(100, 0)), None)
    predict("x₁\n0.5\n1.5\n")
    axes, hairs, _ = drawn(app)
    assert_at(hairs, axes.pixels([(0.5, 2), (1.5, 4)]))


def test_an_input_that_the_rows_lack_is_named_until_it_is_given_up(app, predict):
    scene = preset("iris-all").but(train_on=(0, 1), axes=(0, 1), mode="slice")
    show(app, scene, None)
    predict(text_of(scene, [0, 60]))
    app.state.document.change(train_on=(0, 1, 2))
    app.settle()
    assert f"lacks the model's column {scene.data.columns[2]!r}" in news(app)
    assert drawn(app)[1] == []
    app.press("Ctrl+Z")
    assert (len(drawn(app)[1]), news(app)) == (2, "")
    app.press("Ctrl+N")
    assert not app.state.overlays.shown


def test_the_window_goes_on_while_rows_are_read(app, predict, monkeypatch):
    show(app, line(), None)
    go_on, read = threading.Event(), predicting.read
    monkeypatch.setattr(predicting, "read", lambda path: go_on.wait(30) and read(path))
    with app.hurried():
        predict(ROWS)
        app.click((1.6, 0.5), button=RIGHT)
        app.wait_until(lambda: len(app.scene.rows) == 5 and app.state.fitter.up_to_date)
        assert "Reading rows.csv" in news(app)
    go_on.set()
    app.settle()
    assert drawn(app)[2] == [MINUS, MINUS]
