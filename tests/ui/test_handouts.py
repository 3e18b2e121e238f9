from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QInputDialog, QSpinBox

from svmviz.course.fresh import SAME, Fresh
from svmviz.course.lesson import Lesson, Step
from svmviz.io.presets import preset
from svmviz.ui.course.step_dialog import FreshPoints
from svmviz.ui.widgets import dialogs
from svmviz.ui.widgets.stock import Chooser


def news(app):
    notice = app.window.notices.shown.get("handout")
    return notice.text if notice else ""


def test_a_handout_is_of_the_lessons_own_scenes_and_leaves_the_window_as_it_is(app, tmp_path, monkeypatch):
    app.open()
    steps = Step(preset("four-points"), text="It has {points} points."), Step(preset("xor"), layout=("alpha",))
    app.window.player.open(Lesson("../A <b>lesson", steps))
    app.settle()
    app.click((0.5, 1.1))
    scene, panels = app.scene, app.shown_panels
    monkeypatch.setattr(dialogs, "ask_save_path", lambda parent, title, name, kinds: tmp_path / name)
    app.command("Lessons", "Handout", "For students…")
    app.wait_until(lambda: news(app) == "Wrote A blesson.html.")
    source = (tmp_path / "A blesson.html").read_text("utf-8")
    assert ("It has 4 points." in source, 'alt="α values"' in source) == (True, True)
    assert (app.scene, len(scene.rows), app.shown_panels) == (scene, 5, panels)


def test_variants_show_progress_and_can_be_stopped(app, tmp_path, monkeypatch):
    app.open().command("Lessons", "Handout", "Open the example homework")
    monkeypatch.setattr(QInputDialog, "getInt", lambda *_: (500, True))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    with app.hurried():
        app.command("Lessons", "Handout", "Variants…")
        app.wait_until(lambda: "0 of 500 variants" in news(app))
        stop = app.control("Stop")
        with app.holding(stop, stop.rect().center()):  # the count goes on under the finger
            app.wait_until(lambda: ": 0 of" not in news(app))
    assert (news(app), list(tmp_path.iterdir())) == ("The handout was stopped.", [])
    with app.hurried():
        app.command("Lessons", "Handout", "Variants…")
        app.wait_until(lambda: "1 of 500 variants" in news(app))
    app.close()
    assert list(tmp_path.iterdir()) == []


def test_the_fresh_points_row_gives_back_what_it_is_shown_and_only_what_can_be_saved(qtbot):
    qtbot.addWidget(row := FreshPoints())
    row.show()
    count, _, high = row.findChildren(QSpinBox)
    for request in (Fresh(12, 0, 9), SAME, None):
        row.show_value(request)
        assert (row.value, count.isVisible()) == (request, isinstance(request, Fresh))
    QTest.keyClick(row.findChild(Chooser), Qt.Key.Key_Down)
    assert row.value == Fresh()
    high.selectAll()
    QTest.keyClicks(high, "-20\r")
    assert row.value == Fresh(5, -20, -18)
