"""The worked solution for the points on the plot."""

from dataclasses import dataclass, replace

from svmviz.figures.charts.figure import Figure
from svmviz.figures.charts.text_layout import DocumentFigure, typeset
from svmviz.figures.options import between, option
from svmviz.figures.panels.panel import Computed, Panel, ViewState
from svmviz.learning.capabilities import Capability
from svmviz.report.worked import misfit, worked_solution
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene


@dataclass(frozen=True)
class SolutionPanel(Panel[DocumentFigure]):
    name = "solution"
    title = "Worked solution"
    meaning = "From the primal to the KKT check, with these points' numbers. File ▸ Export saves it."
    needs = Capability.TWO_SIDES
    height_share = 600
    fits_a_slide = False
    view_name = "Worked solution's text"

    scrolled: float = option(0, accepts=between(0, 1), redraws=True)

    def further_objection(self, scene: Scene) -> str:
        return misfit(scene)

    def compute(self, result: Result, view: ViewState, earlier: Computed[DocumentFigure] | None) -> DocumentFigure:
        # The panel's heading is its title.
        return DocumentFigure(typeset(replace(worked_solution(result), title="")))

    def figure(self, result: Result, value: DocumentFigure, view: ViewState) -> Figure:
        return value
