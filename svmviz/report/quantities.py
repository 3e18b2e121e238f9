"""Every number that is told of a fit, under one name: in the result line, the JSON, lessons and panels."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from operator import attrgetter
from typing import Any

import numpy as np

from svmviz.analysis.bounds import Generalisation, margin_errors
from svmviz.analysis.methods import RESTARTS, SOLVERS, restarts
from svmviz.analysis.obstacles import Unavailable
from svmviz.learning.capabilities import Capability
from svmviz.learning.model import Model, Role
from svmviz.learning.parameters import Configurable
from svmviz.report.estimates import WORDINGS, share_text
from svmviz.report.words import counted, number, percent, settings_text, vector
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene

MISSING = "–"


def _whole(count: int) -> str:
    return f"{count:,}"


@dataclass(frozen=True)
class Quantity:
    name: str
    symbol: str  # its heading in a table
    meaning: str
    read: Callable[[Result], Any]  # None where it does not apply
    format: Callable[[Any], str] = number
    phrase: Callable[[Any, Result], str] | None = None  # in a sentence, where that is more than "symbol value"
    slow: bool = False  # it takes a solve of its own, so the window reads it on a worker

    def text(self, result: Result) -> str:
        value = self.read(result)
        return MISSING if value is None else self.format(value)

    def in_words(self, result: Result) -> str:
        """Empty where it does not apply."""
        if (value := self.read(result)) is None:
            return ""
        return self.phrase(value, result) if self.phrase else f"{self.symbol} {self.format(value)}"


def _of_model(read: Callable[[Model], Any], *either: Capability) -> Callable[[Result], Any]:
    """For a fit that has any one of these capabilities."""
    return lambda result: read(result.model) if result.model and any(map(result.scene.has, either)) else None


def _number_of(name: str, symbol: str, what: str, read: Callable[[Result], Any], *phrase: Any) -> Quantity:
    return Quantity(name, symbol, f"the number of {what}", read, _whole, *phrase)


def _with_role(role: Role) -> Callable[[Result], Any]:
    return _of_model(lambda model: int(np.count_nonzero(model.roles == role)), _SUPPORT | _ONE, Capability.TRACE)


def _errors(result: Result) -> int | None:
    return int(result.model.wrong.sum()) if result.model and result.scene.task.key.wrong else None


def _setting(name: str, symbol: str, owner: Callable[[Scene], Configurable]) -> Quantity:
    def reading(result: Result) -> float | None:
        settings = owner(result.scene)
        return getattr(settings, name) if name in settings.parameters() else None

    return Quantity(name, symbol, f"the setting {symbol}", reading)


def _score(name: str, symbol: str, meaning: str, read: Callable[[Model], Any], *words: Any) -> Quantity:
    """For the task that names it as its score."""

    def reading(result: Result) -> Any:
        return read(result.model) if result.model and result.scene.task.score == name else None

    return Quantity(name, symbol, meaning, reading, *words)


def _accuracy(result: Result) -> float | None:
    scene, model = result.scene, result.model
    if model is None or scene.task.score != "accuracy":
        return None
    return (
        float(np.mean(scene.predicted(model, model.decision) == model.targets)) if scene.threshold else model.accuracy
    )


def _test_score(
    name: str, symbol: str, of_error: Callable[[float, int], float], format: Callable[[Any], str]
) -> Quantity:
    def reading(result: Result) -> float | None:
        applies = result.test_error is not None and result.scene.task.score == name
        return of_error(result.test_error or 0.0, len(result.scene.test_rows)) if applies else None

    def phrase(value: float, _: Result) -> str:
        return f"{format(value)} on test points"

    return Quantity(f"test_{name}", symbol, f"the {symbol[0].lower()}{symbol[1:]}", reading, format, phrase)


def _lambda(result: Result) -> float | None:
    penalty = getattr(result.scene.machine, "C", None)
    return None if penalty is None else 1 / penalty


@lru_cache(maxsize=1)
def _generalisation(model: Model) -> Generalisation:
    return Generalisation(model)


def _of_theory(
    name: str,
    symbol: str,
    meaning: str,
    read: Callable[[Generalisation], Any],
    format: Callable[[Any], str] = number,
    also: tuple[Capability, ...] = (),
) -> Quantity:
    """For a certified fit of the plain SVM, and `also` for a fit with any of these."""

    def reading(result: Result) -> Any:
        applies = result.outcome.sound and any(map(result.scene.has, (Capability.TEXTBOOK, *also)))
        return read(_generalisation(result.model)) if result.model and applies else None

    return Quantity(name, symbol, meaning, reading, format, slow=True)


def _estimate(name: str, meaning: str, *also: Capability) -> Quantity:
    return _of_theory(name, WORDINGS[name].title, meaning, lambda found: getattr(found, name)().value, share_text, also)


@lru_cache(maxsize=1)
def _restarts(model: Model) -> list[float]:
    """Every start leads to the top of a concave dual."""
    return [model.dual.value or 0.0] if model.convex else restarts(model)


@lru_cache(maxsize=1)
def _newton_primal(model: Model) -> float | None:
    try:
        return float(SOLVERS["newton"].of(model.sample, model.machine).primal[-1])
    except Unavailable:
        return None


def _unused(model: Model) -> int | None:
    return None if model.has(Capability.NEIGHBOURS) else len(model.roles) - len(model.support)


def _weights_used(model: Model) -> int:
    return sum(map(bool, (model.feature_weights or {}).values()))


_SUPPORT, _SIDES, _ONE = Capability.SUPPORT_VECTORS, Capability.TWO_SIDES, Capability.ONE_FUNCTION
_SUM = Capability.ALPHA | _ONE  # f has a w and a b
_MARGINS, _SPARSE, _OUTPUTS = Capability.MARGIN | _SIDES, Capability.FEATURE_WEIGHTS, Capability.OUTPUTS

QUANTITIES: dict[str, Quantity] = {
    quantity.name: quantity
    for quantity in (
        _number_of("points", "n", "training points", lambda result: len(result.scene.rows)),
        _number_of("inputs", "Inputs", "inputs", lambda result: len(result.scene.input_names)),
        _number_of(
            "noise_columns",
            "Noise columns",
            "generated columns that are pure noise",
            lambda result: result.scene.recipe.noise_columns if result.scene.recipe else None,
        ),
        Quantity("kernel", "Kernel", "the kernel, with its settings", attrgetter("scene.kernel"), settings_text),
        Quantity("machine", "Machine", "the machine, with its settings", attrgetter("scene.machine"), settings_text),
        _setting("C", "C", lambda scene: scene.machine),
        Quantity("lambda", "λ", "1/C, the weight on the regulariser when the loss has weight 1", _lambda),
        Quantity(
            "no_bias",
            "No bias",
            "No bias",
            lambda result: getattr(result.scene.machine, "no_bias", None),
            lambda on: "on" if on else "off",
        ),
        _setting("nu", "ν", lambda scene: scene.machine),
        _setting("k", "k", lambda scene: scene.machine),
        _setting("epsilon", "ε", lambda scene: scene.machine),
        _setting("sigma", "σ", lambda scene: scene.kernel),
        _setting("degree", "degree", lambda scene: scene.kernel),
        _number_of(
            "problems",
            "Problems",
            "two-class problems",
            _of_model(lambda model: len(model.members), Capability.MEMBERS),
            lambda count, _: counted(count, "two-class problem"),
        ),
        _number_of(
            "support_vectors",
            "Support vectors",
            "points with α ≠ 0",
            _of_model(lambda model: len(model.support) if model.machine.singles_out_points else None, Capability.NONE),
            lambda count, result: (
                counted(count, "support vector") + " (α not unique)" * result.is_tied
                if result.scene.has(_SUPPORT)
                else f"{counted(count, 'point')} used"
            ),
        ),
        _number_of("unused", "Unused", "points with α = 0", _of_model(_unused, Capability.NONE)),
        _number_of("free", "Free", "support vectors below their cap", _with_role(Role.FREE)),
        _number_of("bound", "Bound", "support vectors at their cap", _with_role(Role.BOUND)),
        _number_of("errors", "Training errors", "training errors", _errors),
        _number_of("margin_errors", "Margin errors", "points with y·f < 1", _of_model(margin_errors, _MARGINS)),
        _of_theory("radius", "R", "the enclosing sphere's radius", lambda found: found.sphere.radius),
        _of_theory("vc_dimension", "h", "min(⌈R²‖w‖²⌉, dim) + 1", lambda found: found.vc_dimension),
        _estimate("vc_bound", "the VC bound (η = 0.05)"),
        _estimate("loo_error", "the leave-one-out error", Capability.NEIGHBOURS | _ONE),
        _estimate("sv_bound", "the support-vector bound"),
        Quantity(
            "accuracy",
            "Training accuracy",
            "the share of training points that are classed correctly",
            _accuracy,
            percent,
            lambda share, _: f"{percent(share)} correct on training points",
        ),
        _test_score("accuracy", "Test accuracy", lambda error, count: (count - round(error * count)) / count, percent),
        _score(
            "hamming_loss",
            "Hamming loss",
            "the share of the training points' tags that are wrong",
            lambda model: model.error,
            percent,
            lambda share, _: f"Hamming loss {percent(share)} on training points",
        ),
        _test_score("hamming_loss", "Test Hamming loss", lambda error, _: error, percent),
        Quantity(
            "exact_match",
            "exact match",
            "the share of training points whose tags are all right",
            _of_model(lambda model: model.accuracy, Capability.TAGS),
            percent,
        ),
        _score(
            "rms_error",
            "RMS error",
            "the root mean square of y − f",
            lambda model: model.error,
            number,
            lambda error, _: f"RMS error {number(error)} on training points",
        ),
        _test_score("rms_error", "Test RMS error", lambda error, _: error, number),
        _score(
            "pair_error",
            "Out of order",
            "the share of pairs that are out of order",
            lambda model: model.error,
            percent,
            lambda share, _: f"{percent(share)} of training pairs out of order",
        ),
        _score(
            "outliers",
            "Outliers",
            "the number of points with f < 0",
            lambda model: np.flatnonzero(model.wrong),
            lambda indices: _whole(len(indices)),
            lambda indices, result: (
                f"{counted(len(indices), 'outlier')} ({percent(len(indices) / len(result.scene.rows))})"
            ),
        ),
        Quantity("width", "margin width", "2/‖w‖", _of_model(lambda model: model.width, _MARGINS, Capability.TRACE)),
        Quantity(
            "margin",
            "Geometric margin",
            "min y·f/‖w‖",
            _of_model(lambda model: model.geometric_margin, _MARGINS, Capability.TRACE),
        ),
        Quantity("norm", "‖w‖", "‖w‖, in the units the model sees", _of_model(lambda model: model.norm, _SUM)),
        Quantity(
            "w",
            "w =",
            "the w of the linear kernel, or of a given Φ",
            _of_model(lambda model: model.stated_w, _ONE),
            vector,
        ),
        Quantity("b", "b =", "the bias", _of_model(lambda model: model.bias, _SUM)),
        Quantity("dual", "Dual value", "the dual objective", _of_model(lambda model: model.dual.value, _ONE, _OUTPUTS)),
        Quantity(
            "best_restart",
            "Best restart",
            f"the highest W of {RESTARTS} restarts",
            _of_model(lambda model: max(_restarts(model), default=None), Capability.TEXTBOOK),
            slow=True,
        ),
        Quantity(
            "worst_restart",
            "Worst restart",
            f"the lowest W of {RESTARTS} restarts",
            _of_model(lambda model: min(_restarts(model), default=None), Capability.TEXTBOOK),
            slow=True,
        ),
        Quantity(
            "newton_primal",
            "Primal value",
            "the primal value where Newton stops",
            _of_model(_newton_primal, _SIDES),
            slow=True,
        ),
        Quantity("slack", "Σξ", "Σξ", _of_model(lambda model: float(model.slack.sum()), _SUM)),
        Quantity("alpha_sum", "Σα", "Σα", _of_model(lambda model: float(model.alpha.sum()), _SUM | _SIDES)),
        Quantity(
            "weights",
            "Weights",
            "a sparse machine's number of weights",
            _of_model(lambda model: len(model.feature_weights or {}), _SPARSE),
            _whole,
        ),
        _number_of(
            "weights_used",
            "Weights used",
            "weights that are not 0",
            _of_model(_weights_used, _SPARSE),
            lambda count, result: f"{count} of {counted(QUANTITIES['weights'].read(result), 'weight')} used",
        ),
    )
}
