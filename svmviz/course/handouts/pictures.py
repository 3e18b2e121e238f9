"""A step's plot and panels, as pictures that are small enough for their type to be read on a phone."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QImage, QPainter

from svmviz.course.handouts.exhibits import Exhibit
from svmviz.course.handouts.sheet import Illustration, is_listed
from svmviz.course.names import points_mentioned
from svmviz.course.pins import ghosts_of
from svmviz.course.view_state import StepView
from svmviz.figures.charts.figure import Placeholder
from svmviz.figures.charts.frame import NO_POINTS
from svmviz.figures.charts.style import Style
from svmviz.figures.charts.text import Writer
from svmviz.figures.pages.formats import Paint, as_png, paint_on, svg_of
from svmviz.figures.pages.plot_grid import traced
from svmviz.figures.panels.panel import DrawnPanel, draw_panels
from svmviz.figures.panels.view_state import ViewState
from svmviz.figures.plot.multiples import in_order, other_plot
from svmviz.figures.plot.overlays import Overlay, left_out
from svmviz.figures.plot.plot import CROWDED, PlotFigure, grid_over
from svmviz.figures.plot.toggles import HIDE, NUMBERS, REFIT
from svmviz.learning.capabilities import Capability
from svmviz.learning.progress import checkpoint
from svmviz.report.captions import difference_text
from svmviz.report.documents.model import EmbeddedPicture
from svmviz.report.words import counted
from svmviz.scene.result import Result, home_view
from svmviz.scene.view import View

STYLE = Style(printed=True)
WIDTH = 400
PLOT = QSize(WIDTH, 400)
HEADING = 24
LOWEST_PANEL, HIGHEST_PANEL = 220, 400
PRINT_DENSITY, SCREEN_DENSITY = 3, 2
LARGEST_SVG = 60_000  # in bytes; beyond it, a PNG is taken if that is smaller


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
            pictures.append(_plot_picture(plot, description, heading, for_print))
    for drawn in panels:
        if drawn.panel.fits_a_slide and not isinstance(drawn.figure, Placeholder) and not _tells(drawn, exhibit):
            pictures.append(_panel_picture(drawn, for_print))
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


def _plot_picture(plot: PlotFigure, description: str, heading: str, for_print: bool) -> EmbeddedPicture:
    top = HEADING if heading else 4
    area = QRectF(0, top, PLOT.width(), PLOT.height() - top)
    plot = traced(plot, grid_over(plot.layout(area, STYLE)[1]))
    legend, frame = plot.layout(area, STYLE)

    def paint(painter: QPainter) -> None:
        plot.paint_inside(painter, frame=frame, style=STYLE)
        plot.axes.draw(painter, frame, STYLE)
        legend.draw(painter)
        if heading:
            _write_heading(painter, heading)

    description = f"{description}: {heading}" if heading else description
    return _picture(paint, PLOT, description, for_print, as_outlines=len(plot.scene.all_rows) <= CROWDED)


def _panel_picture(drawn: DrawnPanel, for_print: bool) -> EmbeddedPicture:
    height = min(max(drawn.panel.height_share, LOWEST_PANEL), HIGHEST_PANEL)

    def paint(painter: QPainter) -> None:
        _write_heading(painter, drawn.subject)
        drawn.figure.paint(painter, QRectF(0, HEADING, WIDTH, height), STYLE)

    return _picture(paint, QSize(WIDTH, HEADING + height), drawn.subject, for_print)


def _write_heading(painter: QPainter, heading: str) -> None:
    writer = Writer(painter, STYLE.font(13, bold=True), STYLE.ink)
    writer.write(WIDTH / 2, HEADING / 2, writer.elided(heading, WIDTH - 16), 0.5)


def _picture(paint: Paint, size: QSize, description: str, for_print: bool, as_outlines: bool = True) -> EmbeddedPicture:
    """Qt cannot put a clipped SVG into a PDF, so print gets a fine PNG."""
    checkpoint()
    box, choices = QRectF(0, 0, size.width(), size.height()), {}

    def on_paper(painter: QPainter) -> None:
        painter.fillRect(box, QColor(STYLE.paper))
        paint(painter)

    if as_outlines and not for_print:
        choices["image/svg+xml"] = svg_of(on_paper, box, size=size)
    if not choices or len(choices["image/svg+xml"]) > LARGEST_SVG:
        density = PRINT_DENSITY if for_print else SCREEN_DENSITY
        image = QImage(size * density, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(density)
        paint_on(image, on_paper)
        image.setDevicePixelRatio(1)
        choices["image/png"] = as_png(image)
    kind = min(choices, key=lambda kind: len(choices[kind]))
    return EmbeddedPicture(choices[kind], kind, size.width(), size.height(), description)
