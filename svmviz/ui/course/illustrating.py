"""A step of a lesson, set up in a studio and then drawn."""

from dataclasses import replace

from svmviz.course.handouts.exhibits import Exhibit
from svmviz.course.handouts.sheet import Illustration, is_listed
from svmviz.course.lesson import TOGGLES
from svmviz.course.names import points_mentioned
from svmviz.figures.charts.figure import Placeholder
from svmviz.figures.charts.frame import NO_POINTS
from svmviz.figures.panels.gram import GramPanel
from svmviz.figures.plot.multiples import in_order, other_plot
from svmviz.figures.plot.plot import PlotFigure
from svmviz.report.captions import difference_text
from svmviz.report.words import counted
from svmviz.scene.scene import Origin
from svmviz.ui.course.pictures import panel_picture, plot_picture
from svmviz.ui.course.stage import set_stage
from svmviz.ui.export.studio import Studio
from svmviz.ui.export.task_runner import Task, Until
from svmviz.ui.panels.panel import Panel
from svmviz.ui.state.window_state import WindowState

FIT_OTHER_MODELS = ("kernel-table", "map", "path", "perceptron", "risk", "rivals", "tags")


def illustrate(studio: Studio, exhibit: Exhibit, for_print: bool) -> Task[Illustration]:
    scene = replace(exhibit.step.scene, origin=Origin())
    if exhibit.hidden and scene.projection.in_margin_view:  # it places the points by the answer
        scene = scene.but(mode="slice")
    studio.workspace.show_panels([])
    studio.state.document.load(scene)
    set_stage(replace(exhibit.step, scene=scene), studio.state, studio.workspace, exhibit.hidden)
    if exhibit.hidden:  # the selected points may be the very ones that are asked for
        studio.state.selection.select(NO_POINTS)
    yield Until(studio.at_rest)
    pictures = []
    if len(scene.rows) and not (exhibit.hidden and scene.projection.in_margin_view):
        description = "Plot" if "points" in exhibit.withheld else f"Plot of {counted(len(scene.rows), 'point')}"
        for plot, heading in _plots(studio.state, exhibit):
            pictures.append((yield from plot_picture(plot, description, for_print, heading)))
    for panel in (studio.workspace.panels[name] for name in studio.workspace.shown):
        if panel.result and panel.fits_a_slide and not _tells(panel, exhibit):
            figure = panel.view.figure
            if not isinstance(figure, Placeholder):
                picture = panel_picture(figure, panel.drawn().subject, panel.height_share, for_print)
                pictures.append((yield from picture))
                yield Until(lambda: True)  # the window gets a turn
    shown = studio.workspace.shown
    return Illustration(tuple(pictures), "solution" in shown, "alpha" in shown)


def _plots(state: WindowState, exhibit: Exhibit) -> list[tuple[PlotFigure, str]]:
    """With their headings. A second model is left out where its fit could give an answer away."""
    own, beside = _plot(state, exhibit), state.other_fitter.result
    if beside is None or exhibit.hidden or exhibit.guarded:
        return [(own, "")]
    return [(plot, difference_text(plot.scene)) for plot in in_order(own, other_plot(own, beside))]


def _plot(state: WindowState, exhibit: Exhibit) -> PlotFigure:
    scene = state.document.scene
    overlays = list(state.overlays.shown.values())
    if exhibit.hidden:  # what another fit has drawn may be the very answer, but a line to start from is none
        overlays = [overlay for overlay in overlays if overlay.own_line and exhibit.hidden_for is None]
    elif exhibit.guarded:
        overlays = [overlay for overlay in overlays if not overlay.models]
    # Whole-number points are read off the grid.
    toggles = state.tools.toggles.intersection(TOGGLES) | ({"snap"} if exhibit.step.fresh else set())
    return PlotFigure(
        scene,
        state.viewport.view,
        scene.left.projection.unit,
        exhibit.shown.seen_in(scene),
        tuple((overlay, []) for overlay in overlays),
        state.selection.selected,
        toggles,
        probe=None if exhibit.hidden else state.selection.probe,
        stretched=state.viewport.stretched,
        labelled=frozenset() if is_listed(scene) else points_mentioned(exhibit.step.texts),  # a few all get numbers
    )


def _tells(panel: Panel, exhibit: Exhibit) -> bool:
    """True if it could show what is asked for. The state keeps only the fit from a panel, and only for this step."""
    if panel.name == GramPanel.name:
        return bool(exhibit.withheld)
    compares = exhibit.guarded and panel.name in FIT_OTHER_MODELS
    return compares or bool(exhibit.withheld) or exhibit.hidden_for is not None
