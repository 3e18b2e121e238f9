"""A panel is declared options, a computation and a figure. The window, an export and a handout all draw it alike."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Generic, Literal, Self, TypeVar, cast

from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.options import Options
from svmviz.figures.panels.objections import what_is_missing
from svmviz.figures.panels.view_state import StepOnShow, ViewState
from svmviz.figures.plot.overlays import Overlay
from svmviz.learning.capabilities import Capability
from svmviz.learning.model import Status
from svmviz.scene.result import HIDDEN, Result
from svmviz.scene.scene import Scene

Value = TypeVar("Value")


@dataclass(frozen=True, eq=False)
class Computed(Generic[Value]):
    panel: Any  # the options that it was computed with
    result: Result
    value: Value


@dataclass(frozen=True)
class Panel(Options, Generic[Value]):
    """A subclass says what it `needs`, makes its fields with `option`, and gives `figure` and perhaps `compute`."""

    name: ClassVar[str]
    title: ClassVar[str]
    meaning: ClassVar[str]
    view_name: ClassVar[str] = ""  # what a screen reader calls the figure, if not the title
    needs: ClassVar[Capability] = Capability.NONE
    height_share: ClassVar[int] = 240
    fits_a_slide: ClassVar[bool] = True  # it can be exported and copied as one picture
    follows_sub_problem: ClassVar[bool] = True  # it is given the opened two-class problem in place of its parent
    gives_answer_away: ClassVar[bool] = True  # even without the model, as by fits of its own
    fits_other_models: ClassVar[bool] = False
    # When one of these changes, its controls, overlays and figure are shown anew. Any figure follows the selection.
    follows: ClassVar[tuple[Literal["scene", "selection", "scoring", "step", "attempt"], ...]] = ()

    def compute(self, result: Result, view: ViewState, earlier: Computed[Value] | None) -> Value:
        """The slow part, for a worker. It must not hang on the plot's axes: another view of a fit is only redrawn."""
        return cast(Value, None)

    def figure(self, result: Result, value: Value, view: ViewState) -> Figure:
        raise NotImplementedError

    def overlays(self, result: Result, value: Value, view: ViewState) -> dict[str, Overlay]:
        """What it draws on the plot."""
        return {}

    def step_on_show(self, result: Result, value: Value) -> StepOnShow | None:
        return None

    def reads(self, view: ViewState) -> object:
        """What `compute` takes from the view state. It is called again when this changes."""
        return None

    def serves(self, earlier: Computed[Value], scene: Scene, view: ViewState) -> bool:
        """True if a value that was computed with these options holds for this scene too."""
        return False

    def heading(self, result: Result | None) -> str:
        return self.title

    def subject(self, result: Result) -> str:
        """The heading of an exported figure, which must say what the controls say on the screen."""
        return self.heading(result)

    def beside(self, names: Sequence[str]) -> Self:
        """With the options that it must have in a layout of these panels."""
        return self

    def share_for(self, scene: Scene) -> int:
        """Of the column's height."""
        return self.height_share

    def further_objection(self, scene: Scene) -> str:
        """For what no capability says, such as the kind of kernel."""
        return ""

    def objection(self, result: Result, hidden: bool) -> str:
        """Why the panel has nothing to show of this problem, in one line."""
        if self.gives_answer_away and hidden:
            return HIDDEN.message
        missing = what_is_missing(result.scene, self.needs, self.follows_sub_problem)
        no_kernel = "The kernel does not suit these points." * (result.outcome.status == Status.BAD_KERNEL)
        return missing or self.further_objection(result.scene) or no_kernel

    def problem_in(self, result: Result) -> Result:
        return result.focus if self.follows_sub_problem else result


@dataclass(frozen=True, eq=False)
class DrawnPanel:
    panel: Panel[Any]
    result: Result | None  # None if the panel objects, and the figure then says why
    figure: Figure
    subject: str
    overlays: dict[str, Overlay] = field(default_factory=dict)

    @staticmethod
    def of(computed: Computed[Any], view: ViewState) -> "DrawnPanel":
        panel, result, value = computed.panel, computed.result, computed.value
        subject = panel.subject(result)
        if view.scene.opened and result.scene.parent:
            subject += f" · {view.scene.sides_name(view.scene.opened)}"
        return DrawnPanel(
            panel, result, panel.figure(result, value, view), subject, panel.overlays(result, value, view)
        )


def draw_panels(panels: Sequence[Panel[Any]], result: Result, view: ViewState | None = None) -> list[DrawnPanel]:
    """As a window would show them together, once it had come to rest. It needs no widget, and any thread will do."""
    view = view or ViewState(result.scene)
    outcomes: list[Computed[Any] | DrawnPanel] = []
    for panel in panels:
        problem = panel.problem_in(result.without_answer() if view.hidden else result)
        panel = panel.suited_to(problem.scene)
        if objection := panel.objection(problem, view.hidden):
            outcomes.append(DrawnPanel(panel, None, Placeholder(objection), panel.title))
        else:
            outcomes.append(computed := Computed(panel, problem, panel.compute(problem, view, None)))
            view = replace(view, step=panel.step_on_show(problem, computed.value) or view.step)
    return [DrawnPanel.of(each, view) if isinstance(each, Computed) else each for each in outcomes]


def draw_panel(panel: Panel[Any], result: Result, view: ViewState | None = None) -> DrawnPanel:
    return draw_panels([panel], result, view)[0]
