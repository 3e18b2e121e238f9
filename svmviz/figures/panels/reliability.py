"""Whether the probabilities come true as often as they say."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from svmviz.analysis.probabilities import Reliability
from svmviz.analysis.scored import Source
from svmviz.figures.charts.axes import Axes, Axis
from svmviz.figures.charts.lines import draw_line
from svmviz.figures.charts.markers import Marker
from svmviz.figures.charts.style import Style
from svmviz.figures.charts.text import Writer
from svmviz.learning.capabilities import Capability
from svmviz.report.scores import SOURCES, short_name
from svmviz.report.words import counted
from svmviz.scene.scene import Scene
from svmviz.scene.view import View

SQUARE = View(-0.04, 1.04, -0.06, 1.06)
TICKS = ((0.0, "0"), (0.5, "0.5"), (1.0, "1"))


@dataclass(frozen=True, eq=False)
class ReliabilityFigure:
    scene: Scene
    bins: Reliability
    source: Source

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        scene, bins = self.scene, self.bins
        of = short_name(scene.labelling.side_names[1]) if scene.has(Capability.TWO_SIDES) else "the likeliest class"
        across, up = Axis(f"probability of {of}", TICKS), Axis("came true", TICKS)
        axes = Axes(SQUARE, across, up, margins=(-10, 14, 0, 0), type_size=10)
        frame = axes.frame(rect, style)
        axes.draw(painter, frame, style)
        draw_line(painter, style.pen(style.muted, 1, (4, 3)), frame.to_pixels(np.array([(0, 0), (1, 1)])))
        pixels = frame.to_pixels(np.column_stack([bins.stated, bins.observed]))
        draw_line(painter, style.pen(style.ink, 1.4), pixels)
        for pixel, share in zip(pixels, np.sqrt(bins.counts / bins.counts.max()), strict=True):
            Marker("circle", (2 + 4 * share) * style.scale, style.accents[0], style.paper).draw(painter, pixel[None])
        writer = Writer(painter, style.font(11), style.muted)
        caption = (
            f"{counted(int(bins.counts.sum()), SOURCES[self.source].lower() + ' point')} in bins. Dashed: as stated"
        )
        writer.write(rect.center().x(), rect.top() + 9 * style.scale, writer.elided(caption, rect.width()), 0.5)
