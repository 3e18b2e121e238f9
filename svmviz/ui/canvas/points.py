"""The points on the plot, and the marks that say what each is to the model."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtGui import QPainter

from svmviz.learning.arrays import Bools, Floats, Ints
from svmviz.learning.model import Role
from svmviz.learning.training import MAX_POINTS
from svmviz.scene.scene import Scene
from svmviz.ui.charts.frame import Frame
from svmviz.ui.charts.look import Look, faded
from svmviz.ui.charts.markers import Marker, side_marker
from svmviz.ui.state.results import Result

MAX_COUNTS_WRITTEN = 60


@dataclass(frozen=True)
class PointStyles:
    radius: float
    sides: tuple[Marker, ...]
    free: Marker
    bound: Marker
    wrong: Marker
    halo: Marker
    count: Marker

    @staticmethod
    def hollow(marker: Marker) -> Marker:
        """A test point."""
        return Marker(marker.shape, marker.radius * 0.75, None, marker.fill, max(marker.radius / 4, 0.8))

    @staticmethod
    def of(look: Look, count: int) -> "PointStyles":
        """Markers shrink as the plot fills up. A `count` of 0 gives the legend's."""
        limits = ((0, 4.5), (30, 7.0), (300, 5.0), (1000, 4.0), (5000, 3.0))
        radius = look.scale * next((radius for most, radius in limits if count <= most), 2.0)
        line = max(radius / 3.2, 1.0)
        opacity = 1.0 if count <= 1000 else 0.7 if count <= 5000 else 0.35
        sides = tuple(side_marker(look, positive, radius) for positive in (False, True))
        return PointStyles(
            radius,
            sides,
            free=Marker("circle", max(radius * 1.8, 6), None, look.ink, max(line * 1.1, 1.5)),
            bound=Marker("square", radius * 1.7, None, faded(look.muted, opacity), line * 0.7),
            wrong=Marker("cross", radius * 0.95, None, faded(look.alarm, opacity), line * 1.1),
            halo=Marker("circle", radius * 2 + 4, faded(look.highlight, 0.18), look.highlight, 2 * look.scale),
            count=Marker("2", 11 * look.scale, look.ink, None),
        )


def _in_view(frame: Frame, pixels: Floats) -> Bools:
    box = frame.rect.adjusted(-20, -20, 20, 20)
    across, up = pixels.T
    return (across > box.left()) & (across < box.right()) & (up > box.top()) & (up < box.bottom())


def draw_points(
    painter: QPainter, frame: Frame, look: Look, scene: Scene, result: Result | None, highlighted: Ints, by_alpha: bool
) -> None:
    styles = PointStyles.of(look, max(len(scene.rows), 1))
    pixels = frame.to_pixels(scene.points)
    visible = _in_view(frame, pixels)
    if len(visible) > MAX_POINTS:  # too many to fit, and to draw without freezing
        visible &= np.arange(len(visible)) % (len(visible) // MAX_POINTS + 1) == 0
    if len(scene.test_rows):
        tests, kinds = frame.to_pixels(scene.test_points), scene.styles_of(scene.data.labels[scene.test_rows]) % 10
        for style in np.bincount(kinds).nonzero()[0].tolist():
            hollow = styles.hollow(side_marker(look, style, styles.radius))
            hollow.draw(painter, tests[(kinds == style) & _in_view(frame, tests)][:MAX_POINTS])
    styles.halo.draw(painter, pixels[highlighted[visible[highlighted]]])
    # Triangles go on top: their corners leave a circle in the same place visible.
    fitted = result.scene.indices if result and scene.has_points_of(result.scene) else None
    model = result.model if result and fitted is not None else None
    kinds = scene.styles_of(scene.labels) % 10
    for style in np.bincount(kinds).nonzero()[0][::-1].tolist():
        members = visible & (kinds == style)
        if not (by_alpha and model):
            side_marker(look, style, styles.radius).draw(painter, pixels[members])
            continue
        # Area in proportion to α, in steps of half a pixel so that there are few sprites.
        sizes = np.zeros(len(pixels))
        sizes[fitted] = np.abs(model.alpha)
        radii = np.maximum(np.rint(4.4 * styles.radius * np.sqrt(sizes / (sizes.max() or 1))) / 2, 2)
        for radius in np.unique(radii[members])[::-1].tolist():
            side_marker(look, style, radius).draw(painter, pixels[members & (radii == radius)])
    _draw_counts(painter, look, styles, scene.points[visible], pixels[visible])

    if result is None or result.model is None:
        return
    # Marks follow a dragged point, though its fit is a frame behind.
    if model is None or result.scene.in_whole is not None:
        pixels = frame.to_pixels(result.scene.points)
        visible = _in_view(frame, pixels)
    styles.bound.draw(painter, pixels[visible & (result.model.roles == Role.BOUND)])
    styles.wrong.draw(painter, pixels[visible & result.model.wrong])
    # Where nearly every point has weight, heavy rings would bury the plot.
    ring = (
        styles.free if len(result.scene.machine.role_names) > 2 else replace(styles.free, edge=look.muted, edge_width=1)
    )
    ring.draw(painter, pixels[visible & (result.model.roles == Role.FREE)])


def _draw_counts(painter: QPainter, look: Look, styles: PointStyles, points: Floats, pixels: Floats) -> None:
    """Write how many points coincide. Where that would bury the plot, a dot in the middle says it."""
    order = np.argsort(points[:, 0])
    tied = np.flatnonzero(np.diff(points[order, 0]) == 0)
    suspects = order[np.union1d(tied, tied + 1)]
    _, first, counts = np.unique(points[suspects, 0] + 1j * points[suspects, 1], return_index=True, return_counts=True)
    places, counts = pixels[suspects[first[counts > 1]]], counts[counts > 1]
    if len(counts) > MAX_COUNTS_WRITTEN:
        Marker("circle", styles.radius / 2.5, look.ink, None).draw(painter, places)
        return
    size = max(styles.radius * 2, 10 * look.scale)
    for count in np.unique(counts):
        Marker(str(count), size, look.ink, None).draw(painter, places[counts == count] + np.array([0.55, -0.75]) * size)
