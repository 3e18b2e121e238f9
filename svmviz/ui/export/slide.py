"""A figure with its caption, as a picture for a slide."""

import sys
from dataclasses import dataclass, replace

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QColor, QImage, QImageWriter, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from svmviz.learning.arrays import Floats
from svmviz.report.result_line import result_line
from svmviz.report.sentences import held_text
from svmviz.report.words import counted, settings_text
from svmviz.scene.result import Result
from svmviz.scene.view import View
from svmviz.ui.canvas.plot import PlotFigure, grid_over
from svmviz.ui.canvas.tracing import trace
from svmviz.ui.charts.figure import Figure
from svmviz.ui.charts.look import Look
from svmviz.ui.charts.table import TableFigure
from svmviz.ui.charts.text import Writer
from svmviz.ui.export.svg import portable
from svmviz.ui.state.overlays import Overlay
from svmviz.ui.state.tools import UNLOCKED

PAGE = QSize(1120, 700)
BODY = QRectF(16, 72, 1088, 580)
LOOK = Look(scale=1.25)
PANEL_LOOK = Look(scale=2)  # a panel is laid out for a third of this width
PNG_DENSITY = 2

_headless: list[QApplication] = []


def start_without_display() -> None:
    """A ViewBox is a widget of sorts, so a QGuiApplication would not do."""
    if QApplication.instance() is None:
        # On Windows the offscreen platform has no fonts, and the native one needs no display.
        platform = "windows" if sys.platform == "win32" else "offscreen"
        # A desktop's theme, such as gtk3, would look for a display.
        _headless.append(QApplication(["svmviz", "-platform", platform, "-platformtheme", "none"]))


def plot_figure(
    result: Result,
    view: View,
    stretched: bool,
    overlays: tuple[Overlay, ...] = (),
    toggles: frozenset[str] = frozenset(),
) -> PlotFigure:
    """The result's own scene, with every line traced again: the page is not the window's shape."""
    result = result.with_clusters()
    scene, untraced = result.scene, tuple((overlay, list[Floats]()) for overlay in overlays)
    figure = PlotFigure(
        scene, view, scene.unit, result, untraced, toggles=toggles - {"snap", UNLOCKED}, stretched=stretched
    )
    grid = grid_over(figure.layout(BODY, LOOK)[1])
    return replace(figure, result=result.with_surface(grid), overlays=tuple(trace(overlays, scene, grid).items()))


@dataclass(frozen=True)
class Slide:
    figure: Figure
    result: Result
    subject: str = ""

    def paint(self, device: QPaintDevice) -> None:
        scene = self.result.scene
        settings = f"Kernel: {settings_text(scene.kernel)}  ·  {settings_text(scene.machine)}"
        inputs = f"trained on {counted(len(scene.input_columns), 'column')}" if scene.hides_inputs else ""
        inputs = "" if scene.precomputed else inputs
        if inputs and isinstance(self.figure, PlotFigure) and not scene.in_margin_view:
            inputs += f", {held_text(scene)}"
        caption = (
            (24, LOOK.font(18, bold=True), " · ".join(filter(None, (scene.title, self.subject, inputs)))),
            (54, LOOK.font(14), f"{settings}  ·  scaling: {scene.scaling}"),
            (674, LOOK.font(12), result_line(self.result)),
        )
        with QPainter(device) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(0, 0, PAGE.width(), PAGE.height(), QColor(LOOK.paper))
            for y, font, text in caption:
                writer = Writer(painter, font, LOOK.ink)
                writer.write(BODY.center().x(), y, writer.elided(text, BODY.width()), 0.5)
            figure = replace(self.figure, centred=True) if isinstance(self.figure, TableFigure) else self.figure
            figure.paint(painter, QRectF(BODY), LOOK if isinstance(figure, PlotFigure) else PANEL_LOOK)

    def image(self) -> QImage:
        image = QImage(PAGE * PNG_DENSITY, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(PNG_DENSITY)
        self.paint(image)
        image.setDevicePixelRatio(1)
        return image

    def encoded(self, suffix: str) -> bytes:
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        if suffix == ".svg":
            # The default, SVG Tiny, cannot clip.
            drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
            drawing.setOutputDevice(buffer)
            drawing.setSize(PAGE)
            drawing.setViewBox(QRectF(0, 0, PAGE.width(), PAGE.height()))
            drawing.setTitle(self.subject or "Plot")
            self.paint(drawing)
            return portable(bytes(buffer.data().data()))
        if suffix == ".pdf":
            document = QPdfWriter(buffer)
            document.setResolution(72)
            document.setPageSize(
                QPageSize(QSizeF(PAGE), QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
            )
            document.setPageMargins(QMarginsF())
            self.paint(document)
        else:
            QImageWriter(buffer, b"png").write(self.image())
        return bytes(buffer.data().data())


def plot_file(result: Result, suffix: str) -> bytes:
    """The plot as its scene opens, where there is no window."""
    start_without_display()
    scene = result.scene
    return Slide(plot_figure(result, scene.view or result.home_view, scene.opens_stretched), result).encoded(suffix)
