"""What the fit says about the place under the mouse."""

import numpy as np

from svmviz.analysis.words import number, vector
from svmviz.learning.arrays import Floats
from svmviz.learning.committee import Committee
from svmviz.learning.model import Task
from svmviz.ui.canvas.gestures import rounded
from svmviz.ui.charts.frame import Frame
from svmviz.ui.state.results import Result


def readout(result: Result | None, frame: Frame, place: Floats) -> str:
    """f is taken at the place as it is printed, so that the two can be checked against each other."""
    printed = rounded(place[None], 10.0 ** np.floor(np.log10(frame.pixel)))
    text, model = vector(printed[0], 13), result.focus.model if result else None
    if result is None or model is None:
        return text
    with np.errstate(all="ignore"):
        if isinstance(model, Committee):
            return f"{text}: {result.scene.data.classes[model.predict(printed)[0]]}"
        value = float(model.decide(printed)[0])
    if np.isnan(value):
        return text
    return f"f{vector(printed[0, :1], 13) if model.task == Task.REGRESSION else text} = {number(value)}"
