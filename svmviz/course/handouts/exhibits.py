"""What a sheet may show of each step. On paper all the steps are in sight at once, so one must not answer another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from svmviz.course.conditions import IsKind, Unreadable, clauses
from svmviz.course.handouts.variants import Fitted
from svmviz.course.lesson import Question, QuestionKind, Step
from svmviz.course.names import points_mentioned, quantity_named
from svmviz.course.view_state import StepView, ghosts_of
from svmviz.figures.charts.figure import Placeholder
from svmviz.figures.charts.frame import NO_POINTS
from svmviz.figures.pages.embedded import panel_picture, plot_picture
from svmviz.figures.panels.panel import DrawnPanel, ViewState, draw_panels
from svmviz.figures.plot.multiples import in_order, other_plot
from svmviz.figures.plot.overlays import Overlay, left_out
from svmviz.figures.plot.plot import PlotFigure
from svmviz.figures.plot.toggles import HIDE, NUMBERS, REFIT
from svmviz.learning.capabilities import Capability
from svmviz.report.captions import difference_text
from svmviz.report.documents.model import EmbeddedPicture
from svmviz.report.quantities import Quantity
from svmviz.report.words import counted
from svmviz.scene.result import Result, home_view
from svmviz.scene.scene import Scene
from svmviz.scene.view import View

MOST_LISTED = 20  # points, in a table and by number on the plot
MOST_COLUMNS = 8
BLANK = "____"
SETTINGS = frozenset(("kernel", "machine", "C", "nu", "k", "epsilon", "sigma", "degree"))


@dataclass(frozen=True, eq=False)
class Exhibit:
    step: Step  # with the layout that it opens in, and no `hide` toggle
    fit: Result  # for the key and the answers
    hidden: bool = False
    hidden_for: int | None = None  # the position of the step whose question hides it, if that is another
    withheld: frozenset[str] = frozenset()  # what a question asks for that takes no fit, such as "gram"
    guarded: bool = False  # a question asks about these points, so no other model's fit to them may be shown

    @property
    def shown(self) -> Result:
        """Everything on a student's sheet is made from this."""
        return self.fit.without_answer() if self.hidden else self.fit

    @property
    def secrets(self) -> object:
        """Equal steps with equal secrets have the same pictures."""
        return self.hidden, self.hidden_for, self.withheld, self.guarded

    def fill(self, quantity: Quantity) -> str:
        secret = _stem(quantity.name) in self.withheld or (self.hidden and quantity.read(self.shown) is None)
        secret |= quantity.name in ("kernel", "machine") and bool(self.withheld & SETTINGS)
        return BLANK if secret else quantity.text(self.shown)


def exhibits(fitted: Sequence[Fitted], answers: bool) -> list[Exhibit]:
    asking = [at for at, (step, _) in enumerate(fitted) if not answers and step.question and _hides(step)]
    found: list[Exhibit] = []
    for step, fit in fitted:
        own = not answers and _hides(step)
        on_points = [at for at in asking if same_points(fit.scene, fitted[at][1].scene)]
        answered = [at for at in on_points if _same_answer(fit, fitted[at][1])]
        withheld = {name for at in on_points for name in _asked_without_a_fit(*fitted[at])}
        layout = step.layout if step.layout != "" else found[-1].step.layout if found else ()
        step = replace(step, layout=layout, toggles=step.toggles - {HIDE})
        asking_step = answered[0] if answered and not own else None
        found.append(Exhibit(step, fit, own or bool(answered), asking_step, frozenset(withheld), bool(on_points)))
    return found


def _hides(step: Step) -> bool:
    return HIDE in step.toggles or bool(step.question and step.question.hides)


def _stem(name: str) -> str:
    return name.partition(":")[0]


def same_points(one: Scene, other: Scene) -> bool:
    """By value: each step has a table of its own."""
    return np.array_equal(one.inputs, other.inputs) and np.array_equal(one.sample.targets, other.sample.targets)


def same_model(one: Scene, other: Scene) -> bool:
    return (one.kernel, one.spec.learner, one.scaling) == (other.kernel, other.spec.learner, other.scaling)


def _same_answer(one: Result, other: Result) -> bool:
    """Of the same points. Other settings can give the very same f, as a large C does the hard margin's."""
    if same_model(one.scene, other.scene):
        return True
    if not (one.model and other.model) or one.model.decision.shape != other.model.decision.shape:
        return False
    return bool(np.allclose(one.model.decision, other.model.decision, rtol=1e-4, atol=1e-6))


def _asked_without_a_fit(step: Step, fit: Result) -> set[str]:
    """The names in the question, if reading them is all that it takes to answer."""
    names, unfitted = _names_in(step.question) if step.question else set(), fit.without_answer()
    readable = all((quantity := quantity_named(name)) and quantity.read(unfitted) is not None for name in names)
    return set(map(_stem, names)) if readable else set()


def _names_in(question: Question) -> set[str]:
    if question.kind is not QuestionKind.CHOICE:
        return {question.about} if question.kind is QuestionKind.NUMBER else set()
    try:
        found = [clause for option in question.options if option.when for clause in clauses(option.when)]
    except Unreadable:
        return set()
    kinds = {clause.name for clause in found if isinstance(clause, IsKind)}
    return kinds | {factor.quantity.name for clause in found for factor in clause.factors if factor.quantity}


@dataclass(frozen=True)
class Illustration:
    pictures: tuple[EmbeddedPicture, ...]
    worked: bool = False  # the worked solution is among the step's panels
    multipliers: bool = False  # and so is the table of each point's α


def is_listed(scene: Scene) -> bool:
    return 0 < len(scene.all_rows) <= MOST_LISTED and (
        not scene.has_coordinates or len(scene.needed_columns) <= MOST_COLUMNS
    )


def illustrate(exhibit: Exhibit, for_print: bool) -> Illustration:
    scene = exhibit.step.scene
    if exhibit.hidden and scene.projection.in_margin_view:  # it places the points by the answer
        scene = scene.but(mode="slice")
    result, wanted = exhibit.shown.seen_in(scene), StepView.of(exhibit.step, scene)
    view = wanted.window.view_state(scene)
    if exhibit.hidden:  # the selected points may be the very ones that are asked for
        view = replace(view, selected=NO_POINTS, hidden=True)
    panels = draw_panels([wanted.panels[name] for name in wanted.shown], result, view)
    pictures = []
    if len(scene.rows) and not (exhibit.hidden and scene.projection.in_margin_view):
        description = "Plot" if "points" in exhibit.withheld else f"Plot of {counted(len(scene.rows), 'point')}"
        for plot, heading in _plots(exhibit, result, view, _overlays(exhibit, result, view, wanted, panels)):
            pictures.append(plot_picture(plot, description, heading, for_print))
    for drawn in panels:
        if drawn.panel.fits_a_slide and not isinstance(drawn.figure, Placeholder) and not _reveals(drawn, exhibit):
            pictures.append(panel_picture(drawn, for_print))
    return Illustration(tuple(pictures), "solution" in wanted.shown, "alpha" in wanted.shown)


def _reveals(drawn: DrawnPanel, exhibit: Exhibit) -> bool:
    """True if it could show what is asked for. A panel knows only whether the fit of its own step is hidden."""
    if drawn.panel.name == "gram":
        return bool(exhibit.withheld - {"squared_distance"})  # that is to be worked out from it
    compares = exhibit.guarded and drawn.panel.fits_other_models
    return compares or bool(exhibit.withheld) or exhibit.hidden_for is not None


def _overlays(
    exhibit: Exhibit, result: Result, view: ViewState, wanted: StepView, panels: list[DrawnPanel]
) -> list[Overlay]:
    overlays = [overlay for drawn in panels for overlay in drawn.overlays.values()]
    if exhibit.hidden:  # what another fit has drawn may be the very answer, but a line to start from is none
        return [overlay for overlay in overlays if overlay.own_line and exhibit.hidden_for is None]
    if REFIT in exhibit.step.toggles and result.focus.scene.has(Capability.TWO_SIDES):
        found = np.flatnonzero(np.isin(result.focus.scene.indices, view.selected))
        overlays.insert(0, left_out(result, int(found[0]) if len(found) and len(view.selected) == 1 else None))
    overlays = [*ghosts_of(exhibit.step.scene, wanted.window.pins), *overlays]
    return [overlay for overlay in overlays if not (exhibit.guarded and overlay.models)]


def _plots(
    exhibit: Exhibit, result: Result, view: ViewState, overlays: list[Overlay]
) -> Iterator[tuple[PlotFigure, str]]:
    """With their headings. A second model is left out where its fit could give an answer away."""
    scene, projection, listed = result.scene, result.scene.projection, is_listed(result.scene)
    other = Result.of(scene.other, scene.other.train()) if scene.compared and not exhibit.hidden else None
    # Paper has no pointer to ask which point is which, and whole-number points are read off the grid.
    extras = {HIDE: exhibit.hidden, NUMBERS: listed, "snap": exhibit.step.fresh}
    free = projection.opens_stretched and projection.unit is not None
    home = View.around(projection.all_points, free=True) if free else home_view(scene, [result, other or result])
    own = PlotFigure(
        scene,
        scene.view or home,
        scene.left.projection.unit,
        result,
        tuple((overlay, []) for overlay in overlays),
        view.selected,
        exhibit.step.toggles | {name for name, on in extras.items() if on},
        probe=None if exhibit.hidden else view.probe,
        stretched=projection.opens_stretched,
        labelled=frozenset() if listed else points_mentioned(exhibit.step.texts),
    )
    if other and not exhibit.guarded:
        yield from ((plot, difference_text(plot.scene)) for plot in in_order(own, other_plot(own, other)))
    else:
        yield own, ""
