"""New rows on the plot: each has the marker of what is predicted for it, on cross-hairs."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from PySide6.QtGui import QPainter

from svmviz.figures.charts.frame import Frame
from svmviz.figures.charts.layer import Batch
from svmviz.figures.charts.markers import Marker, side_marker
from svmviz.figures.charts.style import Style
from svmviz.figures.plot.points import OPACITIES, PointStyles, coloured_by_target, fading_at, in_view, target_markers
from svmviz.io.prediction import NO_CLASS, PlacedRows
from svmviz.learning.arrays import Bools
from svmviz.learning.capabilities import Capability
from svmviz.scene.scene import GREY, Scene


def cross_hairs(style: Style, radius: float) -> Marker:
    return Marker("plus", 2.2 * radius, None, style.ink, max(radius / 3.6, 1.0))


def draw_new_rows(
    painter: QPainter, frame: Frame, style: Style, scene: Scene, rows: PlacedRows, opacity: float
) -> None:
    if rows.scene.projection.framing != scene.projection.framing:
        return  # their places mean something else
    styles = PointStyles.of(style, max(len(scene.rows), len(rows.places), 1))
    pixels, radius = frame.to_pixels(rows.places), styles.radius
    visible, steps = in_view(frame, pixels), fading_at(rows.scene, rows.distances)
    fading = np.zeros(len(pixels), dtype=np.intp) if steps is None else steps
    Batch(cross_hairs(style, radius), pixels, visible, opacity).draw(painter)
    for marker, chosen in _markers(style, rows, radius * 1.15):
        # Opaque, or the cross-hairs would show through a faded marker.
        blank = replace(marker, fill=style.paper, edge=style.ink, edge_width=max(radius / 5, 0.8))
        for step in np.unique(fading[chosen]).tolist():
            some = visible & chosen & (fading == step)
            Batch(blank, pixels, some, opacity).draw(painter)
            Batch(replace(blank, fill=marker.fill), pixels, some, opacity * OPACITIES[step]).draw(painter)
    Batch(styles.wrong, pixels, visible & rows.outliers, opacity).draw(painter)


def _markers(style: Style, rows: PlacedRows, radius: float) -> Iterator[tuple[Marker, Bools]]:
    scene = rows.scene
    if coloured_by_target(scene):
        yield from target_markers(style, scene, rows.predicted, radius)
        return
    styles = scene.labelling.styles(rows.labels)
    for class_style in np.unique(styles).tolist():
        marker = side_marker(style, class_style, radius)
        if scene.has(Capability.CLASSES) and NO_CLASS in rows.labels:  # a score is of no grade
            marker = Marker("circle", radius, style.class_colour(GREY), None)
        yield marker, styles == class_style
