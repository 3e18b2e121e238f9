"""A scene's two models side by side."""

from dataclasses import replace

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from svmviz.report.result_line import brief_line
from svmviz.report.words import settings_text
from svmviz.scene.result import Result
from svmviz.ui.canvas.multiples import Multiples
from svmviz.ui.canvas.plot import PlotFigure
from svmviz.ui.charts.look import Look, faded
from svmviz.ui.state.selection import NO_POINTS


def other_plot(own: PlotFigure, result: Result | None) -> PlotFigure:
    """It has the view, the selection and the pinned boundaries of `own`. What the panels draw is about `own` alone."""
    scene = own.scene.other
    if result and result.scene.framing != scene.framing:
        result = None
    # The margin views of two tasks, such as classifying and regression, have no axis in common.
    own_view = result and scene.in_margin_view and scene.framing != own.scene.framing
    same_points = result is not None and own.scene.has_points_of(result.scene)
    return replace(
        own,
        scene=scene,
        result=result,
        view=result.home_view if result and own_view else own.view,
        overlays=tuple(each for each in own.overlays if each[0].style == "ghost"),
        highlighted=own.highlighted if own.scene.has_points_of(scene) else NO_POINTS,
        explained=own.explained if same_points else None,
    )


def side_by_side(own: PlotFigure, other: PlotFigure) -> Multiples:
    plots = (other, own) if own.scene.side else (own, other)
    return Multiples(plots, tuple(map(_heading, plots)), columns=2)


def _heading(plot: PlotFigure) -> tuple[str, str]:
    scene = plot.scene
    settings = [settings_text(scene.kernel), settings_text(scene.machine)]
    if scene.scaling != scene.other.scaling:
        settings.append(f"scaling: {scene.scaling}")
    outcome = "Stopped" if plot.notice else "Fitting…" if plot.behind or not plot.result else brief_line(plot.result)
    return " · ".join(settings), outcome


def mark_as_chosen(painter: QPainter, heading: QRectF, look: Look) -> None:
    """As a tab that is in front, in the colour of a button that is on."""
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(faded(look.sides[1], 0.16)))
    painter.drawRect(heading)
    painter.setBrush(QColor(look.sides[1]))
    painter.drawRect(QRectF(heading.left(), heading.top(), heading.width(), 2 * look.scale))
