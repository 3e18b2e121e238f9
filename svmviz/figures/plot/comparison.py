"""A scene's two models side by side."""

from dataclasses import replace

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from svmviz.figures.charts.frame import NO_POINTS
from svmviz.figures.charts.style import Style, faded
from svmviz.figures.plot.multiples import Multiples
from svmviz.figures.plot.plot import PlotFigure
from svmviz.report.captions import difference_text, outcome_text
from svmviz.scene.result import Result

NARROW = 760  # pixels for the two, below which their headings are abbreviated


def other_plot(own: PlotFigure, result: Result | None) -> PlotFigure:
    """It has the view, the selection and the pinned boundaries of `own`. What the panels draw is about `own` alone."""
    scene = own.scene.other
    if result and result.scene.projection.framing != scene.projection.framing:
        result = None
    # The margin views of two tasks, such as classifying and regression, have no axis in common.
    own_view = result and scene.projection.in_margin_view and scene.projection.framing != own.scene.projection.framing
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


def in_order(own: PlotFigure, other: PlotFigure) -> tuple[PlotFigure, PlotFigure]:
    return (other, own) if own.scene.side else (own, other)


def side_by_side(own: PlotFigure, other: PlotFigure, rect: QRectF, style: Style) -> Multiples:
    plots, terse = in_order(own, other), rect.width() < NARROW * style.scale
    return Multiples(plots, tuple((difference_text(plot.scene), _outcome(plot, terse)) for plot in plots), columns=2)


def _outcome(plot: PlotFigure, terse: bool) -> str:
    if plot.notice:
        return "Stopped"
    return "Fitting…" if plot.behind or plot.result is None else outcome_text(plot.result, terse)


def mark_as_chosen(painter: QPainter, heading: QRectF, style: Style) -> None:
    """As a tab that is in front, in the colour of a button that is on."""
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(faded(style.sides[1], 0.16)))
    painter.drawRect(heading)
    painter.setBrush(QColor(style.sides[1]))
    painter.drawRect(QRectF(heading.left(), heading.top(), heading.width(), 2 * style.scale))
