"""The worked solution for the points on the plot."""

from collections.abc import Callable
from dataclasses import replace

from svmviz.figures.charts.figure import Figure
from svmviz.figures.charts.reader import DocumentFigure
from svmviz.figures.charts.typeset import typeset
from svmviz.learning.capabilities import Capability
from svmviz.report.worked import misfit, worked_solution
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene
from svmviz.ui.panels.panel import Panel
from svmviz.ui.state.knobs import Knobs
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.figure_view import Reader
from svmviz.ui.widgets.knobs import Scrolling


class SolutionPanel(Panel):
    name = "solution"
    title = "Worked solution"
    meaning = "From the primal to the KKT check, with these points' numbers. File ▸ Export saves it."
    needs = Capability.TWO_SIDES
    height_share = 600
    fits_a_slide = False

    def __init__(self, state: WindowState) -> None:
        reader = Reader("Worked solution's text")
        super().__init__(state, reader)
        self._scrolling = Scrolling(reader.bar)

    def further_objection(self, scene: Scene) -> str:
        return misfit(scene)

    def knobs(self) -> Knobs:
        return {"scrolled": self._scrolling.knob}

    def job(self, result: Result) -> Callable[[], DocumentFigure]:
        # The panel's heading is its title.
        return lambda: DocumentFigure(typeset(replace(worked_solution(result), title="")))

    def figure(self, result: Result) -> Figure:
        figure: DocumentFigure = self.value
        return figure
