"""What the plot calls its axes, and what it says of the selected point."""

import numpy as np

from svmviz.learning.capabilities import Capability
from svmviz.learning.model import Model
from svmviz.report.outputs import tags_sentence, violation_sentence
from svmviz.report.sentences import cluster_sentence, kkt_sentence, point_name, test_point_sentence, vote_sentence
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene


def axis_names(scene: Scene) -> tuple[str, str]:
    if not scene.projection.in_margin_view:
        return scene.projection.slice.names
    if scene.has(Capability.TARGET):
        target = "class" if scene.target_column is None else scene.data.columns[scene.target_column]
        return f"actual {target}, y", f"fitted {target}, f"
    if scene.projection.has_lanes and scene.tags:
        return "least y·f among the point's tags", "number of true tags"
    if scene.projection.has_lanes and not scene.has(Capability.MEMBERS):
        return "lead of the true class's F over the best other", "true class"
    if scene.projection.has_lanes:
        return "least y·f among the point's two-class problems", "true class"
    if scene.has(Capability.NEIGHBOURS):
        return "f(x)", "main direction in feature space"
    return "f(x)", "main direction at right angles to w"


def about_point(result: Result, model: Model, index: int) -> str:
    """Its KKT case, or what stands in for that. `model` is of the problem on show."""
    if index >= len(result.scene.rows):
        return test_point_sentence(result, index)
    scene, name = result.focus.scene, point_name(result.scene, index)
    if model.has(Capability.OUTPUTS):
        return violation_sentence(scene, model, index, name)
    if scene.tags:
        return tags_sentence(scene, model, index, name)
    votes = model.has(Capability.NEIGHBOURS | Capability.ONE_FUNCTION)
    if not (votes or model.has(Capability.ALPHA)):
        return ""
    found = np.flatnonzero(scene.indices == index)
    if not len(found):
        return f"{name} is no part of this two-class problem."
    if votes:
        return vote_sentence(model, int(found[0]), name)
    sentence = kkt_sentence(model, int(found[0]), name, scaled=scene.scaling != "none")
    clusters = result.clusters
    return sentence if clusters is None else f"{sentence} {cluster_sentence(clusters, index)}"
