"""What the fit says about the place, or the point, under the mouse."""

import numpy as np

from svmviz.figures.charts.frame import Frame, rounded
from svmviz.learning.arrays import Floats
from svmviz.learning.capabilities import Capability
from svmviz.learning.model import Model
from svmviz.report.words import number, vector
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene

MOST_NAMED = 2


def readout(result: Result | None, frame: Frame, place: Floats, point: int | None = None) -> str:
    """f is taken at the place as it is printed, so that the two can be checked against each other."""
    printed = rounded(place[None], 10.0 ** np.floor(np.log10(frame.pixel)))
    text, model = vector(printed[0], 13), result.focus.model if result else None
    if result is None:
        return text
    scene = result.scene
    if point is not None and scene.data.is_table:
        title = scene.data.title_of(int(scene.all_rows[point]))
        said = _said(scene, model, f" of {title}", scene.inputs_of(point)).removeprefix(" of ") if model else title
        return said + _filled(scene, point)
    if model is None:
        return text
    if scene.projection.hides_inputs and point is not None:  # its own f, which is not the slice's
        return _said(scene, model, f"(#{scene.all_numbers[point]})", scene.inputs_of(point))
    if scene.projection.in_margin_view:
        return ""
    shown = (
        vector(printed[0, :1], 13)
        if scene.projection.plots_target or scene.projection.has_lanes or scene.projection.is_number_line
        else text
    )
    return _said(scene, model, shown, scene.projection.slice.inputs_at(printed))


def _filled(scene: Scene, point: int) -> str:
    columns = scene.projection.slice.filled_columns(scene.data.values[scene.all_rows[point]])
    if len(columns) > MOST_NAMED:
        return f", {len(columns):,} gaps filled"
    return f", {' and '.join(scene.data.columns[column] for column in columns)} filled" if columns else ""


def _said(scene: Scene, model: Model, place: str, inputs: Floats) -> str:
    with np.errstate(all="ignore"):
        if not model.has(Capability.ONE_FUNCTION):
            return f"{place}: {''.join(scene.labelling.names(model.predict(inputs)) or ())}"
        value = float(model.decide(inputs)[0])
    return place if np.isnan(value) else f"f{place} = {number(value)}"
