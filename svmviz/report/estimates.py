"""The errors and the bounds in words: titles, formulas with their numbers, and caveats."""

import math
from dataclasses import dataclass
from typing import Any

from svmviz.analysis.bounds import ETA, Caveat, Estimate, Generalisation
from svmviz.analysis.cross_validation import FOLDS
from svmviz.analysis.risk import DRAWS, RiskCurves
from svmviz.analysis.spans import MAX_FREE
from svmviz.learning.tasks import Task
from svmviz.report.words import number, percent
from svmviz.scene.sampling import FEWEST_POINTS, TEST_DRAWS, USUAL_SPLIT, Draws

TOO_FEW = f"A learning curve needs generated points, or at least {FEWEST_POINTS} training points to subsample"


@dataclass(frozen=True)
class Wording:
    title: str
    formula: str
    filled: str = "{}/{}"  # with a place for each of the estimate's terms


WORDINGS = {
    "training_error": Wording("Training error", "mistakes/n"),
    "test_error": Wording("Test error", "mistakes/test points"),
    "loo_error": Wording("Leave-one-out error", "mistakes when left out/n"),
    "cv_error": Wording("Cross-validation error", f"mistakes in {FOLDS} folds/n"),
    "sv_bound": Wording("Support-vector bound", "#SV/n"),
    "radius_margin_bound": Wording("Radius–margin bound", "D²‖w‖²/n", "{}·{}/{}"),
    "span_bound": Wording("Span bound", "(S·max(D, 1/√C)·Σα + #bound)/n", "({}·{}·{} + {})/{}"),
    "span_estimate": Wording("Span estimate", "#{SV with αS̃² ≥ y·f}/n"),
    "vc_bound": Wording(
        "VC bound", "training error + √((h(ln(2n/h) + 1) − ln(η/4))/n)", "{} + √(({}(ln({}/{}) + 1) − ln({}/4))/{})"
    ),
}
CAVEATS = {
    None: "",
    Caveat.VACUOUS: "vacuous",
    Caveat.OTHER_MACHINE: "does not hold for this machine",
    Caveat.NO_TEST_POINTS: "no test points",
    Caveat.UNCERTIFIED_REFIT: "a refit could not be certified",
    Caveat.TIE: "fails: w = 0 and no free vector",
    Caveat.SOFT_MARGIN: "needs a hard margin",
    Caveat.TOO_MANY_FREE: f"over {MAX_FREE:,} free vectors",
    Caveat.NO_FREE: "no free vector",
    Caveat.TOO_FEW_POINTS: "needs h < n",
    Caveat.GROUPED: "needs independent rows",
    Caveat.TIPPED: "the classes are equally large, so leaving a point out tips f to the other class",
}
WHY_TIPPED_CURVE = "Leave-one-out misleads at its peak, where f is nearly flat"
WHY_TIPPED = (
    "Leave-one-out misleads: f is nearly flat and the classes are",
    "equally large, so leaving a point out tips f to the other class.",
)


def error_text(value: float | None, task: Task) -> str:
    return share_text(value) if task.error_is_share else number(value)


def share_text(value: float | None) -> str:
    return f"{number(100 * value, 3)}%" if value is not None and value > 10 else percent(value)


@dataclass(frozen=True)
class EstimateLine:
    """One estimate, ready to print."""

    title: str
    value: float | None
    shown: str
    formula: str
    numbers: str  # the formula, filled in
    caveat: str

    @property
    def working(self) -> str:
        return f"{self.formula} = {self.numbers}" if self.numbers else self.formula


def lines_of(estimates: dict[str, Estimate], task: Task) -> dict[str, EstimateLine]:
    lines = {}
    for name, estimate in estimates.items():
        wording = WORDINGS[name]
        terms = [str(term) if isinstance(term, int) else number(term) for term in estimate.terms]
        numbers = wording.filled.format(*terms) if terms else ""
        formula = task.error_name or wording.formula
        if estimate.counts_margin:
            formula = formula.replace("training error", "#{y·f < 1}/n")
        if estimate.by_group:
            formula = formula.replace("left out", "left out with their group")
        shown = error_text(estimate.value, task)
        lines[name] = EstimateLine(wording.title, estimate.value, shown, formula, numbers, CAVEATS[estimate.caveat])
    return lines


def vc_working(found: Generalisation, eta: float = ETA) -> str:
    """Where the VC bound's h comes from."""
    capacity = found.capacity(eta)
    if not capacity.from_margin:
        return f"h = dim + 1 = {number(capacity.h)}, so only mistakes count"
    filled = f"⌈{number(found.sphere.radius**2)}·{number(found.model.norm**2)}⌉ + 1"
    return f"h = ⌈R²‖w‖²⌉ + 1 = {filled} = {number(capacity.h)}, from the margin"


def source_text(draws: Draws) -> str:
    if draws.generated:
        return f"Means of {DRAWS} fresh draws, each tested on {TEST_DRAWS:,} more points"
    tested = "the test points" if len(draws.scene.test_rows) else f"{USUAL_SPLIT:.0%} held out"
    return f"Means of {DRAWS} subsamples, each tested on {tested}"


def curve_json(curves: RiskCurves) -> dict[str, Any]:
    rows = {
        name: [None if math.isnan(value) else value for value in row.tolist()] for name, row in curves.values.items()
    }
    return {"points": curves.stops.astype(int).tolist(), **rows}


def curve_table(curves: RiskCurves, task: Task) -> list[str]:
    columns = [["n", *(f"{size:,.0f}" for size in curves.stops)]]
    for name, row in curves.values.items():
        cells = (error_text(None if math.isnan(value) else value, task) for value in row.tolist())
        columns.append([WORDINGS[name].title, *cells])
    aligned = ([cell.rjust(max(map(len, column))) for cell in column] for column in columns)
    return ["  ".join(cells) for cells in zip(*aligned, strict=True)]
