"""The mistakes on each tag, with the tags learned together and apart."""

from collections.abc import Callable
from dataclasses import dataclass

from svmviz.analysis.scored import Scored
from svmviz.figures.charts.figure import Figure
from svmviz.figures.charts.table import TableFigure
from svmviz.learning.capabilities import Capability
from svmviz.learning.machines.structured import Structured
from svmviz.learning.machines.svm import SVM
from svmviz.learning.parameters import switched
from svmviz.report.outputs import pair_terms, tag_rows
from svmviz.report.scores import counted_points
from svmviz.report.words import settings_text
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene
from svmviz.ui.panels.problem_chooser import ProblemChooser
from svmviz.ui.panels.scoring import ScoringPanel
from svmviz.ui.state.window_state import WindowState

APART, TOGETHER = "one per tag", "structured"


def _the_other_way(scene: Scene) -> Scene:
    """With the same kernel, and the same C where there is one."""
    kind = SVM if scene.has(Capability.OUTPUTS) else Structured
    return scene.but(machine=switched(scene.machine, kind))


@dataclass(frozen=True)
class TagScores:
    own: Scored | None
    other: Scored | None
    remark: str


class TagsPanel(ScoringPanel):
    name = "tags"
    title = "Tags"
    meaning = (
        "The mistakes of one machine for each tag, beside those of the structured SVM, which learns them together."
    )
    height_share = 200
    needs = Capability.TAGS
    without_fit = "Once there is a fit, its mistakes are counted here by tag."

    def __init__(self, state: WindowState) -> None:
        super().__init__(state)
        self.opened = ProblemChooser(state, "All tags together", "One tag's problem")
        self.add_row(self.opened)

    def job(self, result: Result) -> Callable[[], TagScores]:  # type: ignore[override]
        scoring, rival = self.state.scoring, _the_other_way(result.scene)
        source = scoring.source_for(result.scene)

        def compared() -> TagScores:
            if (own := scoring.scored(result, source)) is None:
                return TagScores(None, None, "")
            outcome = rival.train()
            other = scoring.scored(Result.unseen(rival, outcome), source) if outcome.sound else None
            fitted = f"The other column is the {settings_text(rival.machine)}."
            return TagScores(
                own, other, fitted if outcome.sound else f"There is nothing to compare with. {outcome.message}"
            )

        return compared

    @property
    def scored(self) -> Scored | None:
        return self.value.own if self.result and self.value else None

    def refreshed(self) -> None:
        super().refreshed()
        self.opened.show_problems(self.result)

    def figure_of(self, scene: Scene, scored: Scored) -> Figure:
        """Each way keeps its side of the table, whichever is on the plot."""
        if scene.has(Capability.OUTPUTS):
            both = {APART: self.value.other, f"{TOGETHER} (shown)": scored}
        else:
            both = {f"{APART} (shown)": scored, TOGETHER: self.value.other}
        columns = {heading: column for heading, column in both.items() if column}
        terms = [pair_terms(scene.tags, each.model) for each in columns.values()]
        note = " ".join(filter(None, [self.value.remark, *terms]))
        return TableFigure(tag_rows(scene.tags, counted_points(scored), columns), note)
