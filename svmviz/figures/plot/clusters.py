"""How a one-class fit's clusters are marked and counted on the plot."""

from dataclasses import replace

import numpy as np

from svmviz.analysis.clusters import MAX_CLUSTERED, OUTLIER
from svmviz.figures.charts.markers import Marker, side_marker
from svmviz.figures.charts.style import Style
from svmviz.learning.arrays import Bools, Ints
from svmviz.learning.capabilities import Capability
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene

# The classes' colours and shapes, but for the grey one, which would pass for an outlier. Then they come round again.
STYLES = (1, 0, 2, 3, 4, 5, 6, 7, 9)


def cluster_marker(style: Style, cluster: int, radius: float) -> Marker:
    if cluster == OUTLIER:
        return replace(side_marker(style, 1, radius), fill=style.rule)
    return side_marker(style, STYLES[cluster % len(STYLES)], radius)


def cluster_markers(style: Style, clusters: Ints, radius: float) -> list[tuple[Marker, Bools]]:
    kinds = np.where(clusters == OUTLIER, OUTLIER, clusters % len(STYLES))
    return [(cluster_marker(style, kind, radius), kinds == kind) for kind in np.unique(kinds).tolist()]


def cluster_count(scene: Scene, result: Result | None) -> str:
    """For the legend; empty if no clusters are wanted. Its width is the same for any fit, so the plot stays put."""
    if not scene.has(Capability.CLUSTERS):
        return ""
    if not scene.has_coordinates:
        return "no clusters without coordinates"
    if len(scene.rows) > MAX_CLUSTERED:
        return f"no clusters past {MAX_CLUSTERED:,} points"
    count = "\N{FIGURE DASH}" if result is None or result.clusters is None else str(result.clusters.max() + 1)
    return "clusters: " + count.ljust(len(str(len(scene.rows))), "\N{FIGURE SPACE}")
