"""The mistakes on each tag, with the tags learned together and apart."""

from dataclasses import dataclass, replace

from svmviz.analysis.scored import Scored
from svmviz.figures.charts.figure import Figure
from svmviz.figures.charts.table import TableFigure
from svmviz.figures.panels.panel import Computed, Panel
from svmviz.figures.panels.scoring import scored_of, unscored
from svmviz.figures.panels.view_state import ViewState
from svmviz.learning.capabilities import Capability
from svmviz.learning.machines.structured import Structured
from svmviz.learning.machines.svm import SVM
from svmviz.learning.parameters import switched
from svmviz.report.outputs import pair_terms, tag_rows
from svmviz.report.scores import counted_points
from svmviz.report.words import settings_text
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene

APART, TOGETHER = "one per tag", "structured"


def _the_other_way(scene: Scene) -> Scene:
    """With the same kernel, and the same C where there is one."""
    kind = SVM if scene.has(Capability.OUTPUTS) else Structured
    return scene.but(machine=switched(scene.machine, kind))


@dataclass(frozen=True)
class TagScores:
    own: Scored
    other: Scored | None
    remark: str


@dataclass(frozen=True)
class TagsPanel(Panel[TagScores | None]):
    name = "tags"
    title = "Tags"
    meaning = (
        "The mistakes of one machine for each tag, beside those of the structured SVM, which learns them together."
    )
    height_share = 200
    needs = Capability.TAGS
    follows_sub_problem = False
    fits_other_models = True
    follows = ("scoring",)

    def reads(self, view: ViewState) -> object:
        return view.source

    def compute(self, result: Result, view: ViewState, earlier: Computed[TagScores | None] | None) -> TagScores | None:
        if (own := scored_of(result, view)) is None:
            return None
        rival = _the_other_way(result.scene)
        if not (outcome := rival.train()).sound:
            return TagScores(own, None, f"There is nothing to compare with. {outcome.message}")
        other = scored_of(Result.unseen(rival, outcome), replace(view, source=own.source))
        return TagScores(own, other, f"The other column is the {settings_text(rival.machine)}.")

    def figure(self, result: Result, value: TagScores | None, view: ViewState) -> Figure:
        """Each way keeps its side of the table, whichever is on the plot."""
        if value is None:
            return unscored(result, "Once there is a fit, its mistakes are counted here by tag.")
        scene, scored = result.scene, value.own
        if scene.has(Capability.OUTPUTS):
            both = {APART: value.other, f"{TOGETHER} (shown)": scored}
        else:
            both = {f"{APART} (shown)": scored, TOGETHER: value.other}
        columns = {heading: column for heading, column in both.items() if column}
        terms = [pair_terms(scene.tags, each.model) for each in columns.values()]
        note = " ".join(filter(None, [value.remark, *terms]))
        return TableFigure(tag_rows(scene.tags, counted_points(scored), columns), note)
