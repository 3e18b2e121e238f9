"""What can be put on a page: the plot, two compared, a grid of plots, or a panel."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.charts.frame import NO_POINTS
from svmviz.figures.charts.legend import Entry
from svmviz.figures.charts.markers import Marker
from svmviz.figures.charts.style import COLOURS
from svmviz.figures.pages.captioned import STYLE, CaptionedFigure
from svmviz.figures.pages.plot_grid import PlotGrid
from svmviz.figures.panels.alpha import AlphaFigure
from svmviz.figures.panels.gram import GramFigure
from svmviz.figures.panels.panel import DrawnPanel
from svmviz.figures.plot.multiples import in_order, other_plot
from svmviz.figures.plot.overlays import Overlay, threshold_line
from svmviz.figures.plot.plot import PlotFigure
from svmviz.figures.plot.toggles import NO_NUMBERS, UNLOCKED
from svmviz.learning.arrays import Floats
from svmviz.learning.capabilities import Capability
from svmviz.report.captions import (
    caption_of,
    difference_text,
    grid_clauses,
    outcome_text,
    settings_clauses,
    title_of,
    varied_text,
)
from svmviz.scene.result import Result
from svmviz.scene.scene import InputError
from svmviz.scene.spec import SIDES
from svmviz.scene.view import View

NO_BANNER = frozenset({"warning"})  # it would cover the points of a small figure
SLENDEREST = 2.5  # the ratio of a plot's sides


def plot_as_shown(figure: PlotFigure, view: View, result: Result) -> PlotFigure:
    """The window's plot over the range that it has on the screen, without what is there only for the mouse."""
    figure = replace(figure, highlighted=NO_POINTS, explained=None, behind=False, notice="")
    return replace(figure, scene=result.scene, view=view, result=result, toggles=figure.toggles - {"snap", UNLOCKED})


def plot_as_opened(result: Result, others: Sequence[Result] = ()) -> PlotFigure:
    """Where there is no window. The range is that of `others`, if given: each has its own in the margin view."""
    scene = result.scene
    view = scene.view or View.of_all([each.home_view for each in others or [result]])
    if scene.projection.unit is not None and not scene.projection.opens_stretched:
        sides = np.array([view.width, view.height]) / scene.projection.unit
        across, up = (np.maximum(sides.max() / SLENDEREST - sides, 0) * scene.projection.unit / 2).tolist()
        view = View(view.left - across, view.right + across, view.bottom - up, view.top + up)
    line = threshold_line(result, result.threshold)
    overlays: tuple[tuple[Overlay, list[Floats]], ...] = ((line, []),) if line else ()
    return PlotFigure(scene, view, scene.projection.unit, result, overlays, stretched=scene.projection.opens_stretched)


def captioned_plot(plot: PlotFigure) -> CaptionedFigure:
    assert plot.result
    grid = PlotGrid((plot,), ((),), 1).without(NO_BANNER)
    return CaptionedFigure(grid, title_of(plot.scene), caption_of(plot.result), plot.sentence)


def captioned_pair(own: PlotFigure, other: Result) -> CaptionedFigure:
    """Each plot is headed by what sets it apart, and the caption has all its settings."""
    plots = in_order(own, other_plot(own, other))
    headings, caption, warnings = [], [], []
    for side, plot in zip(SIDES, plots, strict=True):
        assert plot.result
        headings.append((difference_text(plot.scene), outcome_text(plot.result, terse=True)))
        first, *rest = settings_clauses(plot.scene)
        caption.append([f"{side.title()}: {first}", *rest])
        if plot.sentence:
            warnings.append(f"{side.title()}: {plot.sentence}")
    grid = PlotGrid(plots, tuple(headings), 2).without(NO_BANNER)
    return CaptionedFigure(grid, "Two models compared", caption, " ".join(warnings), runs_on=False)


def pair_as_opened(own: Result, other: Result) -> CaptionedFigure:
    alike = [each for each in (own, other) if each.scene.projection.framing == own.scene.projection.framing]
    return captioned_pair(replace(plot_as_opened(own, alike), unit=own.scene.left.projection.unit), other)


def captioned_grid(fits: Sequence[Result], varied: Sequence[str], columns: int) -> CaptionedFigure:
    """A plot of each fit, under the settings in which they differ."""
    plot = replace(plot_as_opened(fits[0], fits), toggles=frozenset({NO_NUMBERS}), omitted=NO_BANNER)
    plots = tuple(replace(plot, scene=fit.scene, result=fit) for fit in fits)
    headings = tuple((varied_text(fit.scene, varied), outcome_text(fit, terse=True)) for fit in fits)
    scenes = [fit.scene for fit in fits]
    return CaptionedFigure(
        PlotGrid(plots, headings, columns), title_of(scenes[0], varied), [grid_clauses(scenes, varied)]
    )


def captioned_panel(drawn: DrawnPanel) -> CaptionedFigure:
    """Raises InputError."""
    figure = drawn.figure
    if drawn.result is None or isinstance(figure, Placeholder):
        raise InputError(f"the panel “{drawn.panel.title}” has no figure. {figure}")
    return CaptionedFigure(figure, drawn.subject, caption_of(drawn.result, of_the_plot=False), key=_class_key(figure))


def _class_key(figure: Figure) -> list[Entry]:
    if not isinstance(figure, GramFigure | AlphaFigure):
        return []
    scene = figure.scene
    legend = scene.labelling.legend if scene.has(Capability.CLASSES) and not scene.tags else ()
    if len(legend) > COLOURS:  # a colour then names no one class
        return []
    return [
        (Marker("square", 5, STYLE.class_colour(style), None), name) for style, name in legend if style in scene.styles
    ]
