"""The scale beside a heat map."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from svmviz.ui.charts.look import Look
from svmviz.ui.charts.shapes import Pixels, draw_image, gradient
from svmviz.ui.charts.text import Writer

# Stops along viridis, and along a purple–green scale that neither class's colour is part of.
SEQUENTIAL = gradient("#440154", "#46327e", "#365c8d", "#277f8e", "#1fa187", "#4ac16d", "#a0da39", "#fde725")
DIVERGING = gradient("#762a83", "#af8dc3", "#f7f7f7", "#7fbf7b", "#1b7837")


def draw_colour_bar(painter: QPainter, rect: QRectF, look: Look, colours: Pixels, labels: list[str]) -> None:
    """`labels` are spread evenly from the bottom to the top."""
    draw_image(painter, rect, colours[::-1, None], smooth=True)
    writer = Writer(painter, look.font(11), look.muted)
    heights = np.linspace(rect.bottom() - writer.height / 2, rect.top() + writer.height / 2, len(labels))
    for label, y in zip(labels, heights.tolist(), strict=True):
        writer.write(rect.right() + 4 * look.scale, y, label)
