"""A step's plot and panels, with nothing in them that answers a question."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from svmviz.course.handouts.exhibits import Exhibit
from svmviz.course.handouts.sheet import Illustration, is_listed
from svmviz.course.names import points_mentioned
from svmviz.course.pins import ghosts_of
from svmviz.course.view_state import StepView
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
from svmviz.report.words import counted
from svmviz.scene.result import Result, home_view
from svmviz.scene.view import View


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
        if drawn.panel.fits_a_slide and not isinstance(drawn.figure, Placeholder) and not _tells(drawn, exhibit):
            pictures.append(panel_picture(drawn, for_print))
    return Illustration(tuple(pictures), "solution" in wanted.shown, "alpha" in wanted.shown)


def _tells(drawn: DrawnPanel, exhibit: Exhibit) -> bool:
    """True if it could show what is asked for. A panel knows only whether the fit of its own step is hidden."""
    if drawn.panel.name == "gram":
        return bool(exhibit.withheld)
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
