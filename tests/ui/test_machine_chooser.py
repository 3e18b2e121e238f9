from dataclasses import dataclass

from PySide6.QtCore import QPoint

from svmviz import SVM, SVR
from svmviz.learning.machines.registry import MACHINES
from svmviz.learning.tasks import MANY_CLASSES
from svmviz.ui.widgets.grouped_chooser import heading_over


def test_machines_stand_under_their_tasks_wherever_they_are_registered(app, monkeypatch):
    @dataclass(frozen=True)
    class Newcomer(SVM):
        name, title, task = "newcomer", "Newcomer", MANY_CLASSES

    monkeypatch.setitem(MACHINES, "newcomer", Newcomer)
    chooser = app.open().control("Machine")
    rows = [chooser.model().index(row, 0) for row in range(chooser.count())]
    headings = [heading_over(row) for row in rows if heading_over(row)]
    assert headings[:4] == ["Classification", "Regression", "Ranking", "One class"]
    regression = chooser.findText(SVR.title)
    assert (rows[regression - 1].data(), heading_over(rows[regression])) == ("Newcomer", "Regression")

    app.choose("Machine", "Ranking SVM")
    chooser.setFocus()
    app.press("Down")
    assert app.scene.machine.name == "one-class"
    app.click_on(chooser)
    view = chooser.view()
    place = view.visualRect(rows[regression]).bottomLeft() + QPoint(40, -6)
    app.hover_over(view.viewport(), place)
    app.click_on(view.viewport(), place)
    assert app.scene.machine.name == "svr"
