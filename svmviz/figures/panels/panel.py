"""A panel is declared options, a computation and a figure. It knows the window only as a view state."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Generic, Literal, Self, TypeVar, cast

import numpy as np

from svmviz.analysis.attempts import Line
from svmviz.analysis.scored import CrossValidator, Source
from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.charts.frame import NO_POINTS
from svmviz.figures.options import Options
from svmviz.figures.plot.overlays import Overlay
from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.capabilities import Capability
from svmviz.learning.kernels import Kernel
from svmviz.learning.model import Status
from svmviz.scene.result import HIDDEN, Result
from svmviz.scene.scene import Scene

# From a figure's `hit`: the points of its `scene` that are under the mouse, and a line about them.
Hit = tuple[tuple[int, ...], str]
MISS: Hit = ((), "")
# A point with more inputs than this is named, and not written out.
LONGEST_VECTOR = 3
TOO_LARGE = "The kernel's values are too large to show. Scale the axes."
OPEN_ONE = "This is for two classes. Choose a two-class problem under the confusion matrix, in the Classes layout."
OPEN_A_TAG = "This is for one tag. Choose its problem under the table in the Tags layout."
# Of several that are missing, the first is named.
WITHOUT = {
    Capability.TAGS: "This panel is for tags. Choose them under More options.",
    Capability.OUTPUTS: "This panel is for the structured SVM. Choose it as the machine.",
    Capability.EACH_CLASS: "This panel is for classes. With tags, the cost is the number that are wrong.",
    Capability.CLASSIFIES: "This panel is for machines that give each point a class.",
    Capability.TWO_SIDES: "This panel is for two classes.",
    Capability.ONE_FUNCTION: "This panel is for a single function f.",
    Capability.CROSS_VALIDATION: "This panel needs right answers to count errors against, and this machine uses none.",
    Capability.TEXTBOOK: "This panel is for the plain SVM.",
    Capability.PROGRAMME: "This panel is for the SVM. Choose it as the machine.",
    Capability.OBJECTIVE: "This machine minimises no objective.",
    Capability.EXPANSION: "This machine's f is not a sum over α.",
    Capability.ALPHA: "This machine gives the points no weights α.",
}

Value = TypeVar("Value")


@dataclass(frozen=True, eq=False)
class StepOnShow:
    """The step of a solver that one panel shows, for another to follow."""

    scene: Scene  # the two-class problem whose training points `alpha` and `pair` are of
    alpha: Floats
    pair: tuple[int, ...] = ()  # the points of the step that SMO takes next


@dataclass(frozen=True, eq=False)
class OwnAttempt:
    """How far the user has got with the SVM's problem by hand."""

    line: Line | None = None
    alpha: Mapping[int, float] = field(default_factory=dict)  # by the points' lasting numbers
    best_primal: float = math.inf
    best_dual: float = 0.0


@dataclass(frozen=True, eq=False)
class ViewState:
    scene: Scene  # the present one, which a fit may be behind
    selected: Ints = field(default_factory=lambda: NO_POINTS)
    hovered: tuple[int, ...] = ()
    probe: Floats | None = None
    source: Source | None = None  # of the predictions that are scored, if the user has chosen
    kernels: tuple[Kernel, ...] = ()  # with the settings that they last had
    step: StepOnShow | None = None
    attempt: OwnAttempt | None = None  # without one, the panel's options say where it starts
    hidden: bool = False  # the answer is
    highlights: bool = True
    waits: bool = True  # for what the window adds to a figure later, such as a row's probabilities
    validator: CrossValidator = field(default_factory=CrossValidator)  # so that panels share the folds' fits

    @property
    def only_selected(self) -> int | None:
        return int(self.selected[0]) if len(self.selected) == 1 else None

    def shares_points(self, scene: Scene) -> bool:
        """True if the points of `scene`, which may be a moment old or a sub-problem, are still the present ones."""
        return self.scene.has_points_of(scene)

    def highlighted(self, scene: Scene) -> Ints:
        """The training points of `scene` that are selected or under the mouse."""
        if not self.highlights or not self.shares_points(scene):
            return NO_POINTS
        # The first `union1d` imports numpy.ma, which launch should not wait for.
        pointed = np.union1d(self.selected, self.hovered) if self.hovered else np.sort(self.selected)
        return np.flatnonzero(np.isin(scene.indices, pointed)) if scene.parent else pointed[pointed < len(scene.rows)]

    def for_export(self) -> Self:
        """The selection may still say what a figure is of, but nothing is highlighted."""
        return replace(self, hovered=(), highlights=False)


def what_is_missing(scene: Scene, needs: Capability, can_open_one: bool) -> str:
    """`can_open_one` says that one of a many-class machine's two-class problems would do in its place."""
    if scene.has(needs):
        return ""
    machine = scene.machine if can_open_one and scene.has(Capability.MEMBERS) else scene.spec.learner
    if machine.has(needs):
        return OPEN_A_TAG if scene.tags else OPEN_ONE
    sentences = (sentence for needed, sentence in WITHOUT.items() if needed in needs and not machine.has(needed))
    return next(sentences, "This panel is not for this machine.")


def needs_mercer(scene: Scene) -> str:
    return "" if scene.kernel.always_mercer else "This panel needs a kernel that always meets Mercer's condition."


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
        figure, overlays = panel.figure(result, value, view), panel.overlays(result, value, view)
        return DrawnPanel(panel, result, figure, subject, overlays)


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
