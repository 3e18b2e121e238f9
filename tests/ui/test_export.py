import pytest
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFileDialog


@pytest.fixture
def export(app, monkeypatch, tmp_path):
    def export(command, name):
        path = tmp_path / name
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
        next(action for action in app.window.findChildren(QAction) if action.text() == command).trigger()
        return path

    return export


def test_each_file_is_of_the_kind_asked_for(app, export):
    app.open("four-points")
    assert len(export("Point &table…", "a.csv").read_bytes().splitlines()) == 5
    assert rb"\begin{longtable}" in export("&Gram matrix as a table…", "a.tex").read_bytes()
    assert len(export("Points as &LIBSVM…", "a.libsvm").read_bytes().splitlines()) == 4
    assert b"SVC(" in export("&scikit-learn script…", "a.py").read_bytes()


def test_tables_are_of_the_opened_two_class_problem(app, export):
    app.open("iris-species").choose("Two-class problem", "virginica against versicolor")
    for command in ("Point &table…", "&Gram matrix as a table…"):
        rows = export(command, "a.csv").read_text("utf-8").splitlines()[1:]
        assert [int(row.split(",")[0]) for row in rows] == list(range(51, 151))


def test_a_regression_table_has_no_class(app, export):
    app.open("sinc")
    assert export("Point &table…", "a.csv").read_text("utf-8-sig").splitlines()[0] == "#,x₁,x₂,α,y − f,ξ,role"
