"""What is worth telling someone about their data before they wonder why the fit looks wrong."""

import numpy as np

from svmviz.scene.scene import Scene

LOPSIDED = 20


def scale_advice(scene: Scene) -> str:
    """Empty unless one unscaled axis spans so much more than the other that the kernel sees it alone."""
    if scene.scaling != "none" or len(scene.rows) < 3:
        return ""
    spans = np.ptp(scene.points, axis=0)
    if not 0 < LOPSIDED * spans.min() < spans.max():
        return ""
    wide, narrow = scene.axis_names[:: 1 if spans[0] > spans[1] else -1]
    return f"{wide} spans {spans.max() / spans.min():,.0f} times as much as {narrow}, which the kernel will hardly see."
