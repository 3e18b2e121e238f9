"""Three or more classes: who is taken for whom, and the way into each two-class problem."""

from svmviz.analysis.confusion import confusion_of
from svmviz.learning.capabilities import Capability
from svmviz.scene.result import Result
from svmviz.ui.charts.figure import Figure, Placeholder
from svmviz.ui.charts.table import TableFigure
from svmviz.ui.panels.panel import Panel
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.stock import Chooser

ALL = "All classes together"
LONGEST_ROW_NAME = 16


def _shortened(name: str, room: int) -> str:
    return name if len(name) <= room else "…" + name[1 - room :]


class ConfusionPanel(Panel):
    name = "confusion"
    title = "Confusion matrix"
    meaning = "For each true class, how many of its points are given each class."
    height_share = 200
    follows_sub_problem = False
    needs = Capability.MEMBERS

    def __init__(self, state: WindowState) -> None:
        super().__init__(state)
        meaning = "Open one two-class problem, with its boundary, α and Gram matrix"
        self.opened = Chooser("Two-class problem", meaning, lambda sides: state.document.change(opened=sides))
        self.opened.show_options({None: ALL}, None)
        self.add_row(self.opened)

    def refreshed(self) -> None:
        options: dict[object, str] = {None: ALL}
        current = None
        if self.result and self.result.model:
            scene = self.result.scene
            options |= {member.sides: scene.sides_name(member.sides) for member in self.result.model.members}
            current = scene.opened if scene.opened in options else None
        self.opened.show_options(options, current)

    def figure(self, result: Result) -> Figure:
        if result.model is None:
            return Placeholder("Once there is a fit, its mistakes are counted here by class.")
        classes, confusion = confusion_of(result.model)
        room = max(36 // len(classes), 2)
        names = [result.scene.data.classes[int(label)] for label in classes]
        rows = zip(names, confusion, strict=True)
        counts = ([_shortened(name, LONGEST_ROW_NAME), *map(str, row)] for name, row in rows)
        heading = ["", *(_shortened(name, room) for name in names)]
        return TableFigure([heading, *counts], "Rows: true class. Columns: predicted.")
