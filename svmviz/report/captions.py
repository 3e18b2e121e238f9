"""A fit in one line, and the words around an exported figure."""

from collections.abc import Sequence
from functools import partial

from svmviz.analysis.scored import has_rare_class
from svmviz.learning.capabilities import Capability
from svmviz.learning.model import Model, Status
from svmviz.learning.solver.problem import Method
from svmviz.report.quantities import QUANTITIES
from svmviz.report.scores import headline
from svmviz.report.sentences import agreement_text, held_text
from svmviz.report.words import LONGEST_W, counted, number, setting_name, settings_text
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene
from svmviz.scene.sweep import setting_of, sweepable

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
    Method.ADMM: "the alternating direction method of multipliers (ADMM)",
    Method.NEWTON: "Newton's method",
    Method.ACTIVE_SET: "exact steps from α = 0",
    Method.WARM: "exact steps from the previous fit",
    Method.PERCEPTRON: "the perceptron's updates",
    Method.NONE: "none",
}
KERNEL = "kernel"  # among the names of settings, the choice of kernel itself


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
        lead = headline(scene, result.at_threshold(result.tested))
    if scene.threshold and scene.has(Capability.TWO_SIDES):
        scores.append(f"at the threshold f ≥ {number(scene.threshold, 12)}")
    parts = [*lead, *scores, *parts] if lead else [*parts, *scores]
    if model.stated_w is not None and len(model.stated_w) <= LONGEST_W:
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


def title_of(scene: Scene, varied: Sequence[str] = ()) -> str:
    """What was fitted. The scene's own title is most often the name of a file."""
    if KERNEL in varied:
        return f"{scene.machine.title}, kernel by kernel"
    return f"{scene.machine.title}, {scene.kernel.title_in_text} kernel"


def settings_clauses(scene: Scene, varied: Sequence[str] = (), of_the_plot: bool = True) -> list[str]:
    """Without the settings that differ from one picture to the next."""
    clauses = [settings_text(scene.machine, varied)]
    if KERNEL not in varied:
        clauses.append(f"kernel: {settings_text(scene.kernel, varied)}")
    if scene.scaling != "none":
        clauses.append(f"scaling: {scene.scaling}")
    if scene.projection.hides_inputs and scene.has_coordinates:
        clauses.append(f"trained on {counted(len(scene.input_columns), 'column')}")
        clauses += [held_text(scene)] if of_the_plot and not scene.projection.in_margin_view else []
    if varied and scene.opened:
        clauses.append(scene.sides_name(scene.opened))
    return clauses


def grid_clauses(scenes: Sequence[Scene], varied: Sequence[str]) -> list[str]:
    """The settings that the plots' headings do not give."""
    machine, *rest = settings_clauses(scenes[0], varied)
    named_only = [scene.kernel for scene in scenes] if KERNEL in varied and len(varied) > 1 else []
    return [machine, *dict.fromkeys(settings_text(kernel) for kernel in named_only if kernel.parameters()), *rest]


def caption_of(result: Result, of_the_plot: bool = True) -> tuple[list[str], list[str]]:
    """The settings and then the result, each as clauses, between which a line may break."""
    settings = settings_clauses(result.scene, (), of_the_plot)
    if of_the_plot and (agreement := agreement_text(result.with_agreement())):
        settings.append(agreement)
    return settings, result_line(result).split(BETWEEN)


def varied_text(scene: Scene, varied: Sequence[str]) -> str:
    """Such as "C = 10, σ = 0.5". A kernel that shares the line with a setting has only its name."""
    kernel = settings_text(scene.kernel) if len(varied) == 1 else scene.kernel.title
    parts = [kernel] if KERNEL in varied else []
    for name, parameter in sweepable(scene).items():
        if name in varied:
            parts.append(f"{setting_name(parameter)} = {number(setting_of(scene, name), 6)}")
    return ", ".join(parts)


def outcome_text(result: Result, terse: bool) -> str:
    """For a plot's heading. Clusters, or a doubtful fit's verdict, take the place of the support vectors."""
    parts = brief_line(result).split(" · ")
    if result.clusters is not None:
        parts[0] = counted(int(result.clusters.max()) + 1, "cluster")
    if result.model and not result.outcome.finished:
        parts = [result_line(result).rpartition(BETWEEN)[2].rpartition(", ")[2], parts[-1]]
    text = " · ".join(parts)
    return text.replace("support vector", "SV").replace(" on training points", "") if terse else text


def difference_text(scene: Scene) -> str:
    """What sets one of two compared models apart, such as "C = 10" or "Linear". If nothing does, its settings."""
    other, parts = scene.other, []
    for mine, theirs in ((scene.kernel, other.kernel), (scene.machine, other.machine)):
        if type(mine) is not type(theirs):
            parts.append(settings_text(mine))
        elif mine != theirs:
            same = [name for name in mine.parameters() if getattr(mine, name) == getattr(theirs, name)]
            parts.append(settings_text(mine, same).partition(", ")[2] or mine.title)
    if scene.scaling != other.scaling:
        parts.append(f"scaling: {scene.scaling}")
    return " · ".join(parts or (settings_text(scene.kernel), settings_text(scene.machine)))
