"""The plot and the panels as pictures that are small enough for their type to be read on a phone."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QImage, QPaintDevice, QPainter

from svmviz.course.handouts.sheet import is_listed
from svmviz.figures.charts.figure import Figure
from svmviz.figures.charts.style import Style
from svmviz.figures.charts.text import Writer
from svmviz.figures.pages.formats import Paint, as_png, svg_of
from svmviz.figures.pages.plot_grid import traced
from svmviz.figures.plot.plot import CROWDED, PlotFigure, grid_over
from svmviz.figures.plot.toggles import NUMBERS
from svmviz.report.documents.model import EmbeddedPicture
from svmviz.ui.export.task_runner import Task

STYLE = Style(printed=True)
WIDTH = 400
PLOT = QSize(WIDTH, 400)
HEADING = 24
LOWEST_PANEL, HIGHEST_PANEL = 220, 400
PRINT_DENSITY, SCREEN_DENSITY = 3, 2
LARGEST_SVG = 60_000  # in bytes; beyond it, a PNG is taken if that is smaller


def plot_picture(figure: PlotFigure, description: str, for_print: bool, heading: str = "") -> Task[EmbeddedPicture]:
    """The figure's overlays need not be traced, nor its result have a surface."""
    if is_listed(figure.scene):  # paper has no pointer to ask which point is which
        figure = replace(figure, toggles=figure.toggles | {NUMBERS})
    top = HEADING if heading else 4
    area = QRectF(0, top, PLOT.width(), PLOT.height() - top)
    figure = yield partial(traced, figure, grid_over(figure.layout(area, STYLE)[1]))
    legend, frame = figure.layout(area, STYLE)
    inside = partial(figure.paint_inside, frame=frame, style=STYLE)
    crowded = len(figure.scene.all_rows) > CROWDED
    # A crowd would hold up the window, and make a huge SVG.
    crowd = (yield partial(_image, inside, PLOT, for_print)) if crowded else None

    def paint(painter: QPainter) -> None:
        if crowd:
            painter.drawImage(QRectF(0, 0, PLOT.width(), PLOT.height()), crowd)
        else:
            inside(painter)
        figure.axes.draw(painter, frame, STYLE)
        legend.draw(painter)
        if heading:
            _write_heading(painter, heading)

    description = f"{description}: {heading}" if heading else description
    return (yield from _picture(paint, PLOT, description, for_print, as_outlines=not crowded))


def panel_picture(figure: Figure, heading: str, height: int, for_print: bool) -> Task[EmbeddedPicture]:
    size = QSize(WIDTH, HEADING + min(max(height, LOWEST_PANEL), HIGHEST_PANEL))

    def paint(painter: QPainter) -> None:
        _write_heading(painter, heading)
        figure.paint(painter, QRectF(0, HEADING, WIDTH, size.height() - HEADING), STYLE)

    return _picture(paint, size, heading, for_print)


def _write_heading(painter: QPainter, heading: str) -> None:
    writer = Writer(painter, STYLE.font(13, bold=True), STYLE.ink)
    writer.write(WIDTH / 2, HEADING / 2, writer.elided(heading, WIDTH - 16), 0.5)


def _picture(
    paint: Paint, size: QSize, description: str, for_print: bool, as_outlines: bool = True
) -> Task[EmbeddedPicture]:
    """Qt cannot put a clipped SVG into a PDF, so print gets a fine PNG."""
    choices = {"image/svg+xml": _svg(paint, size)} if as_outlines and not for_print else {}
    if not choices or len(choices["image/svg+xml"]) > LARGEST_SVG:
        yield lambda: None  # the window gets a turn between two paintings
        choices["image/png"] = yield partial(as_png, _image(paint, size, for_print))
    kind = min(choices, key=lambda kind: len(choices[kind]))
    return EmbeddedPicture(choices[kind], kind, size.width(), size.height(), description)


def _paint_on(device: QPaintDevice, paint: Paint, size: QSize) -> None:
    with QPainter(device) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(0, 0, size.width(), size.height(), QColor(STYLE.paper))
        paint(painter)


def _image(paint: Paint, size: QSize, for_print: bool) -> QImage:
    density = PRINT_DENSITY if for_print else SCREEN_DENSITY
    image = QImage(size * density, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(density)
    _paint_on(image, paint, size)
    image.setDevicePixelRatio(1)
    return image


def _svg(paint: Paint, size: QSize) -> bytes:
    def on_paper(painter: QPainter) -> None:
        painter.fillRect(0, 0, size.width(), size.height(), QColor(STYLE.paper))
        paint(painter)

    return svg_of(on_paper, QRectF(0, 0, size.width(), size.height()), size=size)
