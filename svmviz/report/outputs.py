"""Words and tables for tags and for the structured SVM."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

from svmviz.analysis.scored import Scored
from svmviz.learning.machines.structured import Outputs, most_violated
from svmviz.learning.model import Model, Role
from svmviz.learning.predictor import Predictor
from svmviz.learning.tasks.tags import carried
from svmviz.report.scores import TITLES, score_text
from svmviz.report.words import number
from svmviz.scene.scene import Scene

MOST_PAIRS = 3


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
    return ", ".join(equation.replace(" ", "\N{NO-BREAK SPACE}") for equation in equations)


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
        verdict = f"so ξ = {number(worst.cost)} − {_bracketed(worst.lead)} = {number(shortfall)}"
    else:
        verdict = "so ξ = 0" + (", and it is no support vector" if model.roles[index] == Role.NONE else "")
    return (
        f"{name} is “{names[scene.labels[index]]}”. Its most violated output is “{names[worst.label]}”: "
        f"its own F should lead by Δ = {number(worst.cost)} and leads by {number(worst.lead)}, {verdict}."
    )


def _bracketed(value: float) -> str:
    return f"({number(value)})" if value < 0 else number(value)
