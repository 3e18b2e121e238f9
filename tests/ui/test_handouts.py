from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QInputDialog, QSpinBox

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
    app.command("Lessons", "Handouts and marking", "For students…")
    app.wait_until(lambda: news(app) == "Wrote A blesson.html.")
    source = (tmp_path / "A blesson.html").read_text("utf-8")
    assert ("It has 4 points." in source, 'alt="α values"' in source) == (True, True)
    assert (app.scene, len(scene.rows), app.shown_panels) == (scene, 5, panels)


def test_variants_show_progress_and_can_be_stopped(app, tmp_path, monkeypatch):
    app.open().command("Lessons", "Handouts and marking", "Open the example homework")
    monkeypatch.setattr(QInputDialog, "getInt", lambda *_: (500, True))
    monkeypatch.setattr(dialogs, "ask_save_path", lambda *_: tmp_path / "sheets.pdf")
    with app.hurried():
        app.command("Lessons", "Handouts and marking", "Variants…")
        app.wait_until(lambda: "0 of 500 variants" in news(app))
        stop = app.control("Stop")
        with app.holding(stop, stop.rect().center()):  # the count goes on under the finger
            app.wait_until(lambda: ": 0 of" not in news(app))
    assert (news(app), list(tmp_path.iterdir())) == ("Stopped. Nothing was written.", [])
    with app.hurried():
        app.command("Lessons", "Handouts and marking", "Variants…")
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


def test_the_window_makes_the_sheets_folder_a_bank_and_marks(app, tmp_path, monkeypatch):
    app.open().command("Lessons", "Handouts and marking", "Open the example homework")
    (answers := tmp_path / "class.csv").write_text("variant,2\n1,wide\n2,1000\n")
    monkeypatch.setattr(QInputDialog, "getInt", lambda *_: (1, True))
    monkeypatch.setattr(dialogs, "ask_open_path", lambda *_: answers)
    monkeypatch.setattr(dialogs, "ask_save_path", lambda parent, title, name, kinds: tmp_path / name)
    for command, said in (
        ("Variants…", "key.csv in"),
        ("Moodle question bank…", ".xml."),
        ("Mark answers…", "1 answer to"),
    ):
        app.command("Lessons", "Handouts and marking", command)
        app.wait_until(lambda said=said: said in news(app))
    assert len(list(tmp_path.glob("* sheets/variant-001.pdf"))) == len(list(tmp_path.glob("*.xml"))) == 1
    assert (tmp_path / "class marked.csv").read_text("utf-8").endswith("2,1000,0,0,\n")
