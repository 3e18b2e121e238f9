"""What the plot calls its axes, and what is said of the selected point and of tags."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

import numpy as np

from svmviz.analysis.scored import Scored
from svmviz.learning.capabilities import Capability
from svmviz.learning.machines.structured import Outputs, most_violated
from svmviz.learning.model import Model, Role
from svmviz.learning.predictor import Predictor
from svmviz.learning.tasks.tags import carried
from svmviz.report.scores import TITLES, score_text
from svmviz.report.sentences import cluster_sentence, kkt_sentence, point_name, test_point_sentence, vote_sentence
from svmviz.report.words import NO_BREAK, number
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene

MOST_PAIRS = 3


def axis_names(scene: Scene) -> tuple[str, str]:
    if scene.projection.graphs_f:
        return scene.projection.slice.names[0], "f(x)"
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


def tag_rows(tags: Sequence[str], corner: str, columns: Mapping[str, Scored]) -> list[list[str]]:
    """With a heading, the mistakes on each tag and then the scores."""
    said = [scored.predictions for scored in columns.values()]
    mistakes = [(carried(each.targets, len(tags)) != carried(each.predicted, len(tags))).sum(axis=0) for each in said]
    rows = [[f"Wrong on {tag[:20]}", *(f"{counts[at]:,}" for counts in mistakes)] for at, tag in enumerate(tags)]
    for name in ("hamming_loss", "exact_match"):
        rows.append([TITLES[name], *(score_text(name, scored.scores[name]) for scored in columns.values())])
    return [[corner, *columns], *rows]


def pair_terms(tags: Sequence[str], model: Predictor) -> str:
    """Empty where the model has none."""
    if not isinstance(model.function, Outputs) or len(tags) < 2:
        return ""
    terms = list(zip(combinations(tags, 2), model.function.pair_terms, strict=True))
    lead = ":"
    if len(terms) > MOST_PAIRS:
        terms, lead = sorted(terms, key=lambda term: -abs(term[1]))[:MOST_PAIRS], ". The strongest are"
    listed = _listed(f"v({s[:12]}, {t[:12]}) = {number(v * (abs(v) > model.resolution), 3)}" for (s, t), v in terms)
    return f"A pair term above 0 rewards two tags for agreeing{lead} {listed}."


def _listed(equations: Iterable[str]) -> str:
    """A line may break only between them."""
    return ", ".join(equation.replace(" ", NO_BREAK) for equation in equations)


def tags_sentence(scene: Scene, model: Model, index: int, name: str) -> str:
    """For one machine to a tag."""
    own, given = (scene.data.classes[int(label)] for label in (scene.labels[index], model.predicted[index]))
    values = _listed(f"f({tag[:12]}) = {number(f)}" for tag, f in zip(scene.tags, model.decision[index], strict=True))
    verdict = "and is given just that" if own == given else f"but is given “{given}”"
    return f"{name} is “{own}”, {verdict}: {values}."


def violation_sentence(scene: Scene, model: Model, index: int, name: str) -> str:
    worst, names = most_violated(model, index), scene.data.classes
    shortfall = worst.cost - worst.lead
    if shortfall > model.resolution:
        lead = f"({number(worst.lead)})" if worst.lead < 0 else number(worst.lead)
        verdict = f"so ξ = {number(worst.cost)} − {lead} = {number(shortfall)}"
    else:
        verdict = "so ξ = 0" + (", and it is no support vector" if model.roles[index] == Role.NONE else "")
    return (
        f"{name} is “{names[scene.labels[index]]}”. Its most violated output is “{names[worst.label]}”: "
        f"its own F should lead by Δ = {number(worst.cost)} and leads by {number(worst.lead)}, {verdict}."
    )
