import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from svmviz.ui.export.slide import PAGE, PNG_DENSITY


@pytest.fixture
def export(app, monkeypatch, tmp_path):
    def export(command, name):
        path = tmp_path / name
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
        next(action for action in app.window.findChildren(QAction) if action.text() == command).trigger()
        return path

    return export


def test_the_shortcut_copies_the_plot(app):
    app.open("xor")
    modifiers = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
    QTest.keyClick(app.window.windowHandle(), Qt.Key.Key_C, modifiers)
    assert QApplication.clipboard().image().size() == PAGE * PNG_DENSITY
    QApplication.clipboard().clear()


def test_each_file_is_of_the_kind_asked_for(app, export):
    app.open("four-points")
    assert export("&Plot…", "a.pdf").read_bytes().startswith(b"%PDF")
    assert len(export("Point &table…", "a.csv").read_bytes().splitlines()) == 5
    assert rb"\begin{longtable}" in export("&Gram matrix as a table…", "a.tex").read_bytes()
    assert len(export("Points as &LIBSVM…", "a.libsvm").read_bytes().splitlines()) == 4
    assert b"SVC(" in export("&scikit-learn script…", "a.py").read_bytes()


def test_a_panel_is_exported_only_while_open(app, export):
    app.open("iris")
    for panel in app.shown_panels:
        name = panel.name
        panel.hide()
        assert not export(f"{panel.title}…", f"{name}.svg").exists()
        panel.show()
        app.settle()
        assert b"certified optimal" in export(f"{panel.title}…", f"{name}.svg").read_bytes()


def test_the_selection_is_no_part_of_an_exported_panel(app, export):
    app.open("iris")
    commands = "Gram matrix…", "α values…"
    plain = [export(command, "plain.svg").read_bytes() for command in commands]
    app.press("N")
    assert [export(command, "selected.svg").read_bytes() for command in commands] == plain


def test_tables_are_of_the_opened_two_class_problem(app, export):
    app.open("iris-species").choose("Two-class problem", "virginica against versicolor")
    for command in ("Point &table…", "&Gram matrix as a table…"):
        rows = export(command, "a.csv").read_text("utf-8").splitlines()[1:]
        assert [int(row.split(",")[0]) for row in rows] == list(range(51, 151))


def test_a_regression_table_has_no_class(app, export):
    app.open("sinc")
    assert export("Point &table…", "a.csv").read_text("utf-8-sig").splitlines()[0] == "#,x₁,x₂,α,y − f,ξ,role"
