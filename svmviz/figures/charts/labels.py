"""Short labels beside places on a chart, set where they cover no marker and no other label."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QRect, QRectF
from PySide6.QtGui import QPainter, QRegion

from svmviz.figures.charts.style import Style, faded
from svmviz.figures.charts.text import Writer
from svmviz.learning.arrays import Floats

UP_RIGHT = -np.pi / 4
# From the direction that a label prefers. Quarter turns come first: they keep a diagonal one off level lines.
TURNS = np.radians([0, -90, 90, 180, -45, 45, -135, 135])
# The lengths of the line that leads to a label, in pixels. Beside its place, a label needs none.
LEADERS = np.array([0, 6, 15])
# A label that is needed may go further.
LONG_LEADERS = np.array([0, 6, 15, 28, 45])
# With no line, a label must be this much further from other markers than from its own.
DOUBT = 4


@dataclass(frozen=True)
class Label:
    text: str
    x: float
    y: float
    gap: float  # the radius of what it names
    size: float = 11
    bold: bool = False
    needed: bool = False  # it is written even where there is no room
    direction: float = UP_RIGHT  # clockwise from the right
    colour: str = ""  # if not the ink's

    @property
    def style(self) -> tuple[float, bool, str]:
        return self.size, self.bold, self.colour


def draw_labels(
    painter: QPainter, rect: QRectF, style: Style, labels: Sequence[Label], discs: Floats, boxes: Sequence[QRectF] = ()
) -> None:
    """The first labels have first choice. `discs` (rows of x, y and radius) and `boxes` are kept clear."""
    if not labels:
        return
    styles = {label.style for label in labels}
    writers = {font: Writer(painter, style.font(*font[:2]), font[2] or style.ink) for font in styles}
    halves = np.array([(writers[it.style].width(it.text) + 2, it.size * style.scale) for it in labels]) / 2
    starts, ends, centres = _choices(labels, halves, rect, style)
    hits = _hits(discs, labels, starts, ends, centres, halves, style)
    # A label that is needed takes the choice that covers least, and any other only one that covers nothing.
    ranked, free = np.argsort(hits, axis=1, kind="stable").tolist(), (hits == 0).sum(axis=1).tolist()
    places = np.concatenate([centres - halves[:, None], centres + halves[:, None], starts, ends], axis=2)
    taken, leaders, space = QRegion(), [], math.ceil(style.scale)
    for box in boxes:
        taken += box.toAlignedRect()
    for row, label in enumerate(labels):
        for choice in ranked[row] if label.needed else ranked[row][: free[row]]:
            left, top, right, bottom, *line = places[row, choice].tolist()
            area = _whole_pixels(left, top, right, bottom)
            way = _whole_pixels(*line) if choice >= len(TURNS) else None
            if not taken.intersects(area) and not (way and taken.intersects(way)):
                writers[label.style].write(left + 1, (top + bottom) / 2, label.text)
                taken += area.adjusted(-2 * space, -space, 2 * space, space)
                if way:
                    taken += way
                    leaders.append(QLineF(*line))
                break
    painter.setPen(style.pen(faded(style.ink, 0.7)))
    if leaders:
        painter.drawLines(leaders)


def _whole_pixels(x: float, y: float, other_x: float, other_y: float) -> QRect:
    return QRect(
        round(min(x, other_x)), round(min(y, other_y)), round(abs(other_x - x)) or 1, round(abs(other_y - y)) or 1
    )


def _choices(labels: Sequence[Label], halves: Floats, rect: QRectF, style: Style) -> tuple[Floats, Floats, Floats]:
    """The ends of the leading line and the label's centre, each with shape (labels, choices, 2), the best first."""
    x, y, gaps, directions = np.array([(it.x, it.y, it.gap, it.direction) for it in labels]).T[..., None]
    lengths = LONG_LEADERS if all(label.needed for label in labels) else LEADERS
    angles = directions + np.tile(TURNS, len(lengths))
    ways = np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    starts = np.stack([x, y], axis=-1) + (gaps[..., None] + 0.5) * ways
    ends = starts + style.scale * lengths.repeat(len(TURNS))[:, None] * ways
    low, high = np.array(rect.getCoords()).reshape(2, 2)
    centres = ends + halves[:, None] * np.clip(4 * ways, -1, 1)
    return starts, ends, np.clip(centres, low + halves[:, None] + 1, high - halves[:, None] - 1)


def _hits(
    discs: Floats, labels: Sequence[Label], starts: Floats, ends: Floats, centres: Floats, halves: Floats, style: Style
) -> Floats:
    """For each label's choices, how much the label and its line cover: the sum of those discs' areas."""
    places = np.array([(label.x, label.y) for label in labels])
    reach = np.abs(centres - places[:, None]).max(axis=1) + halves + discs[:, 2].max(initial=0)
    across, up = (np.abs(discs[:, axis] - places[:, axis, None]) for axis in (0, 1))
    rows, near = np.nonzero((across < reach[:, :1]) & (up < reach[:, 1:]))
    x, y, radii = discs[near].T[..., None]
    beside = np.maximum(np.abs(centres[rows, :, 0] - x) - halves[rows, :1], 0)
    above = np.maximum(np.abs(centres[rows, :, 1] - y) - halves[rows, 1:], 0)
    led, others = np.arange(centres.shape[1]) >= len(TURNS), (across[rows, near] + up[rows, near])[:, None] > 0.5
    hit = beside**2 + above**2 < (radii + DOUBT * style.scale * (~led & others)) ** 2
    middles = ((starts + ends) / 2)[rows]
    hit |= led & others & ((middles[..., 0] - x) ** 2 + (middles[..., 1] - y) ** 2 < radii**2)
    pairs, choices = np.nonzero(hit)
    cells = rows[pairs] * hit.shape[1] + choices
    covered = np.bincount(cells, radii[pairs, 0] ** 2, minlength=len(labels) * hit.shape[1])
    return covered.reshape(len(labels), -1).astype(float)
