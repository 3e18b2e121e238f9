"""The user's own attempts at the primal and the dual, in words and rows."""

import math

import numpy as np

from svmviz.analysis.attempts import KKT_TOLERANCE, DualAttempt, PrimalAttempt
from svmviz.learning.arrays import Ints
from svmviz.report.words import number

MOST_NAMED = 6
VALUE_DIGITS = 6


def primal_column(attempt: PrimalAttempt, scaled: bool) -> dict[str, str]:
    terms = dict(zip(("w₁", "w₂", "b"), (*attempt.line.w, attempt.line.b), strict=True))
    if scaled:
        terms |= zip([f"{name}, scaled" for name in terms], (*attempt.scaled_w, attempt.scaled_b), strict=True)
    return {
        **{name: number(value) for name, value in terms.items()},
        "Width 2/‖w‖": number(attempt.width),
        "min y·f/‖w‖": number(attempt.nearest),
        "Origin to f = +1": number(attempt.from_origin(1)),
        "Origin to f = 0": number(attempt.from_origin(0)),
        "Origin to f = −1": number(attempt.from_origin(-1)),
        "Violated, y·f < 1": f"{np.count_nonzero(attempt.violated):,}",
        "Errors, y·f ≤ 0": f"{attempt.errors:,}",
        "Σξ": number(float(attempt.slack.sum())),
        "½‖w‖²": number(attempt.norm**2 / 2),
        "½‖w‖² + CΣξ": number(attempt.value, VALUE_DIGITS),
    }


def slack_sentence(attempt: PrimalAttempt, numbers: Ints) -> str:
    count = int(np.count_nonzero(attempt.violated))
    if not count:
        return "Every constraint y·f ≥ 1 holds."
    worst = np.argsort(-attempt.slack, kind="stable")[: min(count, MOST_NAMED)]
    listed = ", ".join(f"{number(attempt.slack[index], 3)} at #{numbers[index]}" for index in worst)
    more = f" (the largest of {count:,})" if count > len(worst) else ""
    return f"ξ = {listed}{more}." + (" A hard margin allows none." if attempt.price == math.inf else "")


def dual_column(attempt: DualAttempt, with_primal: bool) -> dict[str, str]:
    name = "½‖w‖², f normalised" if attempt.programme.hard else "½‖w‖² + CΣξ of this f"
    return {
        "Σαᵢyᵢ": number(attempt.imbalance),
        "b": number(attempt.bias),
        **({name: number(attempt.primal, VALUE_DIGITS)} if with_primal else {}),
        "W(α)": number(attempt.value, VALUE_DIGITS),
    }


def first_failure_sentence(attempt: DualAttempt, numbers: Ints) -> str:
    if attempt.imbalance:
        return f"Σαᵢyᵢ must be 0, and is {number(attempt.imbalance)}. This α is not feasible, so its W bounds nothing."
    if (index := attempt.first_failure) is None:
        return f"Every KKT condition holds, to within {KKT_TOLERANCE:g}."
    alpha, margin = attempt.alpha[index], attempt.margins[index]
    if alpha == 0:
        rule = "α = 0 needs y·f ≥ 1"
    elif alpha == attempt.cap:
        rule = "α = C needs y·f ≤ 1"
    else:
        rule = f"{'α > 0' if attempt.programme.hard else '0 < α < C'} needs y·f = 1"
    advice = "Raise" if margin < 1 else "Lower"
    return f"KKT fails first at #{numbers[index]}: {rule}, but y·f = {number(margin)}. {advice} its α."
