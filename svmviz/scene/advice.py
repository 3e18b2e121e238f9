"""What is worth telling someone about their data before they wonder why the fit looks wrong."""

import numpy as np

from svmviz.scene.scene import Scene

LOPSIDED = 20


def scale_advice(scene: Scene) -> str:
    """Empty unless one unscaled input spans so much more than another that the kernel hardly sees that one."""
    if scene.scaling != "none" or len(scene.rows) < 3:
        return ""
    spans = np.ptp(scene.inputs, axis=0)
    wide, narrow = spans.argmax(), np.where(spans > 0, spans, np.inf).argmin()
    if not 0 < LOPSIDED * spans[narrow] < spans[wide]:
        return ""
    names, ratio = scene.input_names, spans[wide] / spans[narrow]
    return f"{names[wide]} spans {ratio:,.0f} times as much as {names[narrow]}, which the kernel will hardly see."
