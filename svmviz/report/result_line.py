"""A fit in one line."""

from functools import partial

from svmviz.analysis.scored import has_rare_class
from svmviz.learning.capabilities import Capability
from svmviz.learning.model import Model, Status
from svmviz.learning.solver.problem import Method
from svmviz.report.quantities import QUANTITIES
from svmviz.report.scores import headline
from svmviz.scene.result import Result

# A longer w would push the verdict off the screen. The Weights panel has it.
LONGEST_W = 4
BETWEEN = "  ·  "

_VERDICTS = {
    Status.OPTIMAL: "certified optimal",
    Status.INEXACT: "not certified",
    Status.NOT_CONVEX: "not convex, not certified",
    Status.NOT_MERCER: "solved, but Mercer fails",
    Status.CONVERGED: "converged",
    Status.NOT_CONVERGED: "not converged",
    Status.READY: "no training needed",
}

_METHODS = {
    Method.CVXOPT: "cvxopt's interior-point method, then exact steps",
    Method.SMO: "sequential minimal optimisation (SMO)",
    Method.NEWTON: "Newton's method",
    Method.ACTIVE_SET: "exact steps from α = 0",
    Method.WARM: "exact steps from the previous fit",
    Method.PERCEPTRON: "the perceptron's updates",
    Method.NONE: "none",
}


def why_no_margin(model: Model) -> str:
    return "w = 0" if model.flat else "‖w‖² ≤ 0"


def result_line(result: Result, lead: list[str] | None = None) -> str:
    """After a `lead`, the other scores come before all else. With a rare class, the test points' is the default."""
    scene, model = result.scene, result.model
    if result.part and scene.opened:
        return f"{scene.sides_name(scene.opened)}:  {result_line(result.part)}"
    if model is None:
        return "The answer is hidden" if result.outcome.status == Status.HIDDEN else "No fit"

    words = partial(_words, result)
    parts = [words("problems"), words("weights_used") or words("support_vectors")]
    if model.has(Capability.MARGIN | Capability.TWO_SIDES | Capability.EXPANSION):
        parts.append(words("width") or f"no margin ({why_no_margin(model)})")
    scores = [words("exact_match"), words(scene.task.score), words(f"test_{scene.task.score}")]
    if lead is None and result.tested and not scene.data.is_exercise and has_rare_class(scene.sample):
        lead = headline(scene, result.tested)
    parts = [*lead, *scores, *parts] if lead else [*parts, *scores]
    if model.w is not None and len(model.w) <= LONGEST_W:
        parts.append(f"{words('w')}, {words('b')}")
    local = result.outcome.status == Status.CONVERGED and model.certified
    return BETWEEN.join(filter(None, [*parts, "local answer" if local else _VERDICTS[result.outcome.status]]))


def brief_line(result: Result) -> str:
    """For a plot that is one of several: how many points it rests on, and how well it does."""
    focus = result.focus
    if focus.model is None:
        return result_line(focus)
    score = focus.scene.task.score
    parts = [
        _words(focus, "weights_used") or _words(focus, "support_vectors"),
        _words(focus, f"test_{score}") or _words(focus, score),
    ]
    return " · ".join(filter(None, parts))


def _words(result: Result, name: str) -> str:
    return QUANTITIES[name].in_words(result) if name in QUANTITIES else ""


def explanation(result: Result) -> str:
    """The verdict, and what was used to reach it."""
    return result.outcome.message + (f"\nSolver: {_METHODS[result.model.method]}." if result.model else "")
