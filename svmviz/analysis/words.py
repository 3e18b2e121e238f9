"""Numbers and results in words, the same in the window, in figures and on the command line."""

import math
from collections.abc import Iterable

from svmviz.learning.committee import Committee
from svmviz.learning.model import Model, Outcome, Status, Task
from svmviz.learning.parameters import Configurable, parameters_of


def number(value: float | None, digits: int = 4) -> str:
    """`digits` significant figures, but never an exponent where the plain number is as short."""
    if value is None:
        return "–"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    text = f"{value + 0.0:.{digits}g}"
    if "e+" in text and abs(value) < 10 ** (digits + 2):
        text = f"{value:.0f}"
    return text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-").replace("-", "−")


def percent(share: float | None) -> str:
    if share is None:
        return "–"
    # One mistake among thousands must not round to a perfect score.
    return f"{min(max(share, 0.001), 0.999) if 0 < share < 1 else share:.1%}"


def vector(values: Iterable[float], digits: int = 4) -> str:
    return f"({', '.join(number(value, digits) for value in values)})"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('s') else 's'}"


def settings_text(value: Configurable) -> str:
    """Such as "Gaussian, σ = 0.5"."""
    parts = [value.title]
    for name, parameter in parameters_of(type(value)).items():
        setting = getattr(value, name)
        if parameter.quiet and setting == getattr(type(value), name):
            continue
        if parameter.switch:
            parts.append(parameter.label.lower())
            continue
        label = parameter.label.lower() if len(parameter.label) > 1 else parameter.label
        parts.append(parameter.infinite if setting == math.inf else f"{label} = {number(setting, 6)}")
    return ", ".join(parts)


_VERDICTS = {
    Status.OPTIMAL: "certified optimal",
    Status.INEXACT: "not certified",
    Status.NOT_CONVEX: "not convex, not certified",
    Status.CONVERGED: "converged",
    Status.NOT_CONVERGED: "not converged",
}


def why_no_margin(model: Model) -> str:
    return "w = 0" if model.flat else "‖w‖² ≤ 0"


def rms_error(model: Model) -> float:
    return math.sqrt(float(model.margins @ model.margins) / len(model.margins))


def _findings(model: Model) -> list[str]:
    perceptron = model.dual is None and not model.verified
    used = counted(len(model.support), "mistaken point" if perceptron else "support vector")
    correct = f"{percent(model.accuracy)} correct"
    if isinstance(model, Committee):
        return [counted(len(model.members), "two-class problem"), used, correct]
    if model.task == Task.REGRESSION:
        return [used, f"RMS error {number(rms_error(model))}"]
    if model.task == Task.RANKING:
        return [used, f"{percent(model.pair_error)} of pairs out of order"]
    if model.task == Task.ONE_CLASS:
        return [used, f"{counted(int(model.wrong.sum()), 'outlier')} ({percent(1 - model.accuracy)})"]
    if model.weights is not None:
        return [f"{sum(map(bool, model.weights.values()))} of {counted(len(model.weights), 'weight')} not 0", correct]
    margin = f"margin width {number(model.width)}" if model.width else f"no margin ({why_no_margin(model)})"
    return [used, correct] if perceptron else [used, margin, correct]


def result_line(outcome: Outcome, test_accuracy: float | None = None, test_rms_error: float | None = None) -> str:
    model = outcome.model
    if model is None:
        return "No fit"
    parts = _findings(model)
    if test_accuracy is not None:
        parts.append(f"{percent(test_accuracy)} on test points")
    if test_rms_error is not None:
        parts.append(f"{number(test_rms_error)} on test points")
    if model.w is not None:
        parts.append(f"w = {vector(model.w)}, b = {number(model.bias)}")
    local = outcome.status == Status.CONVERGED and model.verified
    return "  ·  ".join([*parts, "local answer" if local else _VERDICTS[outcome.status]])
