"""What the toggles and the probe draw on the plot, and the number line."""

import math

import numpy as np
from PySide6.QtGui import QColor, QPainter, QPen

from svmviz.analysis.explain import terms_at, votes_at
from svmviz.analysis.surface import Surface
from svmviz.figures.charts.frame import Frame
from svmviz.figures.charts.labels import Label
from svmviz.figures.charts.lines import draw_graph, draw_segments, polygon
from svmviz.figures.charts.markers import Marker
from svmviz.figures.charts.style import Style, faded
from svmviz.figures.plot.key import graph_pen
from svmviz.learning.arrays import Floats
from svmviz.learning.capabilities import Capability
from svmviz.learning.model import Model
from svmviz.report.words import number
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene

MOST_LINES = 12
MOST_VOTERS = 1000


def draw_number_line(painter: QPainter, frame: Frame, style: Style, scene: Scene, surface: Surface | None) -> None:
    """The line is the axis of f's graph, so the graph crosses it at the boundary."""

    def across(level: float, pen: QPen) -> None:
        draw_graph(painter, pen, frame, np.array([(frame.view.left, level), (frame.view.right, level)]))

    across(0, style.pen(style.ink, 1.5))
    if surface and scene.projection.graphs_f:
        for level in {-scene.machine.margin, scene.machine.margin} - {0}:
            across(level, style.pen(style.muted, 1, (1, 3)))
        draw_graph(painter, graph_pen(style), frame, np.column_stack([surface.grid.xs, surface.values[0]]))


def draw_probe(painter: QPainter, frame: Frame, style: Style, model: Model, scene: Scene, place: Floats) -> None:
    """A line to each of the points that contribute most: as wide as its term, in the colour it pulls towards."""
    terms = terms_at(model, scene.projection.slice.inputs_at(place[None])[0])
    on_curve = (scene.projection.plots_target or scene.projection.graphs_f) and np.isfinite(terms.total)
    origin = frame.to_pixels(np.array([(place[0], terms.total) if on_curve else place]))
    values = terms.values[: MOST_LINES if model.has(Capability.EXPANSION) else 0]
    if len(values) and 0 < abs(values[0]) < np.inf:
        for index, share in zip(terms.indices, (values / abs(values[0])).tolist(), strict=False):
            if abs(share) > 0.01 and not np.isnan(scene.projection.points[index]).any():
                pen = style.pen(faded(style.sides[share > 0], 0.75), 0.6 + 5 * abs(share))
                draw_segments(painter, pen, origin, frame.to_pixels(scene.projection.points[index, None]))
    Marker("circle", 5 * style.scale, style.paper, style.highlight, 2.5 * style.scale).draw(painter, origin)


def draw_neighbours(
    painter: QPainter, frame: Frame, style: Style, result: Result, place: Floats, inputs: Floats
) -> None:
    """A line to each point that votes there, in its class's colour, and dashed if it has only a share of a vote."""
    scene, model = result.focus.scene, result.focus.model
    assert model
    votes, ends = votes_at(model, inputs), frame.to_pixels(result.places[scene.indices])
    voters = np.flatnonzero((votes > 0) & ~np.isnan(ends + place).any(axis=1))[:MOST_VOTERS]
    for index in voters.tolist():
        pen = style.pen(style.class_colour(scene.styles[index]), 1.8, (2, 2) if votes[index] < 1 else ())
        draw_segments(painter, pen, frame.to_pixels(place[None]), ends[index, None])


def _arrow_factor(frame: Frame, unit: Floats) -> float:
    """The round multiple of w to draw. It hangs on the view alone, so that the arrow grows as ‖w‖ does."""
    side = float((np.array([frame.view.width, frame.view.height])[: len(unit)] / unit).min())
    wanted = side**2 / 40  # a margin a fifth of the view wide gets an arrow a quarter of it long
    decade = 10.0 ** math.floor(math.log10(wanted))
    return min((step * decade for step in (1, 2, 5, 10)), key=lambda factor: abs(math.log(factor / wanted)))


def _room_ahead(frame: Frame, start: Floats, direction: Floats) -> float:
    """The pixels from a place to the edge of the plot."""
    rect, moving = frame.rect, direction != 0
    edges = np.where(direction > 0, (rect.right(), rect.bottom()), (rect.left(), rect.top()))
    return float(((edges - start)[moving] / direction[moving]).min())


def draw_normal(
    painter: QPainter, frame: Frame, style: Style, model: Model, scene: Scene
) -> tuple[list[Label], Floats]:
    """A round multiple of w to the scale of the axes, and a bracket across any margin, either side of the middle.

    Gives their labels, and pixels along them for every label to keep off."""
    if model.w is None or model.flat or scene.projection.hides_inputs:
        return [], np.zeros((0, 2))
    unit = model.sample.scaler.unit
    plane, centre = scene.projection.slice, np.array(frame.view.centre)
    rise = plane.input_steps @ (model.w * unit**2) / model.norm**2  # the step along the normal that raises f by 1
    shortfalls = np.array([[0.0], [1.0]]) - model.decide(plane.inputs_at(centre[None]))
    foot, ahead = frame.to_pixels(centre + rise * shortfalls)
    reach = ahead - foot
    if not 0 < np.hypot(*reach) < 1e5:
        return [], np.zeros((0, 2))
    forward = reach / np.hypot(*reach)
    sideways = np.array([-forward[1], forward[0]]) * style.scale
    colour = style.ink  # the accents are the rivals'

    apart = 0.36 * min(frame.rect.width(), frame.rect.height()) / style.scale  # clear of the points in the middle
    factor = _arrow_factor(frame, unit[:1] if scene.projection.unit is None else scene.projection.unit)
    length = float(np.hypot(*reach)) * model.norm**2 * factor
    tail = foot - apart * sideways
    longest = max(_room_ahead(frame, tail, forward) - 30 * style.scale, 40 * style.scale)  # its name must fit too
    tip = tail + min(length, longest) * forward
    head = min(12 * style.scale, length)
    neck, barb = tip - head * forward, head / 3 * sideways / style.scale
    draw_segments(painter, style.pen(colour, 2.5, (2, 2) if length > longest else ()), tail[None], neck[None])
    painter.setPen(style.pen(colour))
    painter.setBrush(QColor(colour))
    painter.drawPolygon(polygon(np.array([tip, neck + barb, neck - barb])))
    name = "w" if factor == 1 else f"{number(factor)} w" if factor > 1 else f"w/{number(1 / factor)}"

    def label(text: str, place: Floats, way: Floats) -> Label:
        x, y = place.tolist()
        return Label(text, x, y, 8 * style.scale, 13, bold=True, needed=True, direction=math.atan2(way[1], way[0]))

    name += " (cut short)" * (length > longest)
    labels = [label(name, tip, forward), label(f"‖w‖ = {number(model.norm)}", tail, -forward)]
    shaft = np.linspace(tail, tip, 40)
    if not model.has(Capability.MARGIN):
        return labels, shaft
    middle = foot + apart * sideways
    ends = np.array([middle - reach, middle + reach])
    starts, stops = np.vstack([ends[:1], ends - 6 * sideways]), np.vstack([ends[1:], ends + 6 * sideways])
    draw_segments(painter, style.pen(colour, 2), starts, stops)
    labels.append(label(f"2/‖w‖ = {number(model.width)}", ends[1], forward))
    return labels, np.concatenate([shaft, np.linspace(ends[0], ends[1], 40)])
