"""A plot or a panel as a picture in a document, small enough for its type to be read on a phone."""

from dataclasses import replace

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QImage, QPainter

from svmviz.figures.charts.style import Style
from svmviz.figures.charts.text import Writer
from svmviz.figures.pages.formats import Paint, as_png, paint_on, svg_of
from svmviz.figures.pages.plot_grid import traced
from svmviz.figures.panels.panel import DrawnPanel
from svmviz.figures.plot.banners import warning_strip
from svmviz.figures.plot.plot import CROWDED, PlotFigure, grid_over
from svmviz.learning.progress import checkpoint
from svmviz.report.documents.model import EmbeddedPicture

STYLE = Style(printed=True)
WIDTH = 400
PLOT = QSize(WIDTH, 400)
HEADING = 24
LOWEST_PANEL, HIGHEST_PANEL = 220, 400
PRINT_DENSITY, SCREEN_DENSITY = 3, 2
LARGEST_SVG = 60_000  # in bytes; beyond it, a PNG is taken if that is smaller


def plot_picture(plot: PlotFigure, description: str, heading: str, for_print: bool) -> EmbeddedPicture:
    top = HEADING if heading else 4
    area = QRectF(0, top, PLOT.width(), PLOT.height() - top)
    strip = warning_strip(plot.sentence, PLOT.height(), WIDTH, STYLE) if plot.sentence else None
    plot = replace(plot, omitted=plot.omitted | {"warning"})
    plot = traced(plot, grid_over(plot.layout(area, STYLE)[1]))

    def paint(painter: QPainter) -> None:
        plot.paint(painter, area, STYLE)
        if heading:
            _write_heading(painter, heading)
        if strip:
            strip.draw(painter, STYLE)

    size = QSize(WIDTH, round(strip.box.bottom()) + 2) if strip else PLOT
    description = f"{description}: {heading}" if heading else description
    return _picture(paint, size, description, for_print, as_outlines=len(plot.scene.all_rows) <= CROWDED)


def panel_picture(drawn: DrawnPanel, for_print: bool) -> EmbeddedPicture:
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
