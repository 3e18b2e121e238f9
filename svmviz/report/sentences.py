"""What the analyses found, as sentences."""

import math

import numpy as np

from svmviz.analysis import path, rivals, runs
from svmviz.analysis.clusters import OUTLIER
from svmviz.analysis.explain import votes_at
from svmviz.analysis.gram import Spectrum
from svmviz.analysis.lift import Lift, LiftAxes
from svmviz.analysis.obstacles import Obstacle, Unavailable
from svmviz.analysis.rivals import Rival
from svmviz.analysis.shattering import Shattering
from svmviz.learning.arrays import Ints
from svmviz.learning.capabilities import Capability
from svmviz.learning.model import Model, Objective, Outcome, Role, Status
from svmviz.learning.solver.problem import TOLERANCE
from svmviz.learning.training import MAX_POINTS
from svmviz.report.words import counted, number, percent, spread
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene

MOST_HELD_NAMED = 2
SECOND_MAP_NAMES = "(x₁² − x₂²)/√2", "√2x₁x₂", "(x₁² + x₂²)/√2"

_OBSTACLES = {
    Obstacle.PATH_NEEDS_TWO_CLASSES: "Once there are points of both classes, each one's α is traced against C here.",
    Obstacle.PATH_TOO_LARGE: (
        f"The path is traced for up to {path.MAX_POINTS} points, and there are {{:,}}. Use a subsample."
    ),
    Obstacle.PATH_ROUNDING: "Rounding errors are too large to trace the path. Scale the axes.",
    Obstacle.OVERFLOW: "The kernel's values are too large to compute with. Scale the axes or lower the degree.",
    Obstacle.TOO_FEW_TO_TUNE: "Tuning needs at least two points of each class.",
    Obstacle.TOO_FEW_FOR_FOLDS: "Tuning needs at least two points.",
    Obstacle.ONE_GROUP: "All the rows are of one group, so none can be held out. Group them by another column.",
    Obstacle.NO_SCORE: "This score has no value at any setting for these points.",
    Obstacle.TOO_LARGE_TO_FIT: f"A fit can take at most {MAX_POINTS:,} points. Use a random subsample.",
    Obstacle.NO_TEST_POINTS: "There are no test points. Hold some out, or choose another score.",
    Obstacle.ONE_PLACE: "All the points are in one place, so no setting can tell them apart.",
    Obstacle.SPREAD_OUT_OF_RANGE: "The data's spread is outside the range that the settings can take. Scale the axes.",
    Obstacle.NOTHING_CERTIFIED: "No setting could be certified. Scale the axes.",
    Obstacle.NOT_MERCER: "the kernel fails Mercer's condition",
    Obstacle.NOT_SEPARABLE: "the classes are not separable",
    Obstacle.NO_CERTIFIED_HARD_MARGIN: "no hard margin could be certified",
    Obstacle.METHOD_NEEDS_SVM: "This method is for the two-class SVM. Newton's is for the squared-slack SVM too.",
    Obstacle.METHOD_NEEDS_FINITE_C: "This method prices the slack, so it needs a finite C, not a hard margin.",
    Obstacle.METHOD_NEEDS_TWO_CLASSES: "There is nothing to solve until there are points of both classes.",
    Obstacle.METHOD_NEEDS_MERCER: (
        "This method needs a convex problem, and here K has a negative eigenvalue. SMO can find a stationary point."
    ),
    Obstacle.METHOD_TOO_LARGE: (
        f"A method is followed for up to {runs.MAX_POINTS} points, and there are {{:,}}. Use a subsample."
    ),
    Obstacle.METHOD_NO_OPTIMUM: "With this kernel no hard margin exists, so there is no optimum. Use a finite C.",
    Obstacle.METHOD_ROUNDING: "Rounding errors are too large to follow this method. Scale the axes or lower C.",
    Obstacle.SMO_NEEDS_BIAS: "SMO moves pairs to keep Σαy = 0, a condition that only an SVM with a bias has.",
    Obstacle.NEWTON_NEEDS_PLAIN: "Newton's method ends at the squared-slack SVM, which has a bias and no class weight.",
}


def why_unavailable(reason: Unavailable) -> str:
    return _OBSTACLES[reason.obstacle].format(reason.count)


def point_name(scene: Scene, index: int) -> str:
    return f"Point {scene.data.title_of(int(scene.all_rows[index])).removeprefix('#')}"


def kkt_sentence(model: Model, index: int, name: str, scaled: bool = False) -> str:
    """A point's KKT case; for a machine other than the textbook SVM, just its numbers."""
    alpha, margin, slack = (number(values[index]) for values in (model.alpha, model.margins, model.slack))
    role, limit = model.roles[index], model.dual.cap
    on_margin = abs(model.margins[index] - 1) <= TOLERANCE
    if not model.certified or not model.has(Capability.TEXTBOOK):
        return f"{name} has α = {alpha} and {model.task.margin_name} = {margin}."
    if role == Role.NONE:
        place = "y·f = 1 puts it on the margin, but" if on_margin else f"y·f = {margin} > 1 is outside the margin, so"
        effect = "changes f only through the scaling" if scaled else "changes nothing"
        return f"{name} is no support vector: {place} α = 0 and ξ = 0. Deleting it {effect}."
    if role == Role.FREE:
        cap = "" if limit == math.inf else f" < C = {number(limit)}"
        return (
            f"{name} is a free support vector: 0 < α = {alpha}{cap}, so it lies on the margin, with y·f = 1 and ξ = 0."
        )
    place = "on the wrong side" if model.wrong[index] else "on the margin" if on_margin else "inside the margin"
    role_text = f"{name} is a bound support vector: α = C = {alpha}."
    return f"{role_text} With y·f = {margin} it is {place}, and ξ = 1 − y·f = {slack}."


def margin_and_width(model: Model | None) -> str:
    """How the distance to the nearest point follows from the width that the result line gives."""
    if model is None or not model.has(Capability.MARGIN):
        return ""
    if not model.width or (margin := model.geometric_margin) is None or margin <= 0:
        return ""
    width = number(model.width)
    if np.isclose(2 * margin, model.width, rtol=1e-6, atol=0):
        return f"{number(margin)} on each side makes the margin width of {width}."
    if 2 * margin > model.width:
        return ""
    return f"A point is inside the margin, so {number(margin)} is under half its width of {width}."


def why_not_separated(model: Model, numbers: Ints) -> str:
    """For points that are known to be separable, why this fit has an error or a point inside its margin."""
    if not model.certified or not model.has(Capability.OBJECTIVE) or not model.norm:
        return ""
    worst = int(model.margins.argmin())
    if model.has(Capability.TEXTBOOK) and model.slack[worst] > 0:
        margin = model.margins[worst]
        place = "inside it" if margin > 0 else "on the boundary" if margin == 0 else "on the wrong side"
        trade = f"At C = {number(model.dual.cap)} the SVM pays slack for a wider margin"
        return f"{trade}. That leaves #{numbers[worst]} {place}, which sets the geometric margin."
    if not model.wrong.any():
        return ""
    if getattr(model.machine, "no_bias", False):
        return "This SVM has no bias, and the perceptron has one."
    return "The points are separable, but this machine minimises its objective, not its errors."


def vote_sentence(model: Model, index: int, name: str) -> str:
    votes, signs = votes_at(model, model.sample.points[index]), model.sample.signs
    above, below = (number(float(votes[signs == sign].sum())) for sign in (1, -1))
    tied = np.count_nonzero((votes > 0) & (votes < 1))
    shared = f" {tied:,} points are equally far, and share the last votes." if tied else ""
    tally = f"vote {above} for +1 and {below} for −1, so f = {number(model.decision[index])}"
    return f"{name}: its neighbours, itself among them, {tally}.{shared}"


def cluster_sentence(clusters: Ints, index: int) -> str:
    own = clusters[index]
    if own == OUTLIER:
        return "An outlier is in no cluster."
    return f"It is in cluster {own + 1}, which has {counted(int(np.count_nonzero(clusters == own)), 'point')}."


def test_point_sentence(result: Result, index: int) -> str:
    scene, model = result.scene, result.focus.model
    assert model
    inputs, name = scene.inputs_of(index), point_name(scene, index)
    findings = [f"f = {number(model.decide(inputs)[0])}"] if model.has(Capability.ONE_FUNCTION) else []
    if names := result.focus.scene.labelling.names(model.predict(inputs)):
        findings.append(f"it is classed as {names[0]}")
    if result.test_wrong is not None and result.test_wrong[index - len(scene.rows)]:
        findings[-1] += ", which is wrong" if names else f", so it is an {scene.task.key.wrong}"
    return f"{name} is a test point, which the fit never sees. There {' and '.join(findings)}."


def objective_working(objective: Objective) -> str:
    regulariser, loss = number(objective.regulariser, 6), number(objective.loss, 6)
    if objective.price == math.inf:
        return f"½‖w‖² = {regulariser}, with no slack allowed"
    reward = f" {'−' if objective.reward > 0 else '+'} {number(abs(objective.reward), 6)}" if objective.reward else ""
    price = f"{number(objective.price)} × " if "C" in objective.formula else ""
    return f"{objective.formula} = {regulariser}{reward} + {price}{loss}"


def event_sentence(event: path.Event, point: int) -> str:
    if event.after == Role.FREE:
        change = f"joins the margin from {'inside' if event.before == Role.BOUND else 'outside'}"
    else:
        change = f"leaves the margin for the {'inside' if event.after == Role.BOUND else 'outside'}"
    return f"#{point} {change} at C = {number(event.C, 6)}"


def mercer_verdict(spectrum: Spectrum) -> str:
    if spectrum.mercer:
        return "Mercer holds here: no eigenvalue is negative."
    return f"Mercer fails: eigenvalue {number(spectrum.eigenvalues[-1])}, so no feature space has these dot products."


def shattering_verdict(shattering: Shattering, least_width: float = 0.0) -> str:
    managed, total, undecided = shattering.count_wide(least_width), len(shattering.labellings), shattering.count(None)
    verdict = "shattered" if managed == total else "not shattered"
    margin = f" with width ≥ {number(least_width)}" if least_width else ""
    return f"{managed} of {total} separable{margin}: {f'{undecided} undecided' if undecided else verdict}"


def shattering_limit(shattering: Shattering, least_width: float) -> str:
    most = counted(shattering.most_points(least_width), "point")
    return f"It shatters ≤ {most} within R = {number(shattering.radius, 3)}, in any dimension"


def refit_sentence(model: Model, refit: Outcome, index: int, name: str) -> str:
    """What leaving one point out of a two-class fit does to it."""
    if refit.model is None or not refit.sound:
        alone = refit.status == Status.NEEDS_TWO_CLASSES
        why = "its class is empty, so it is a leave-one-out error" if alone else "there is no certified fit"
        return f"{name} is left out, and then {why}."
    point = model.sample.points[index, None]
    before, after = model.sample.signs[index] * np.array([model.decide(point)[0], refit.model.decide(point)[0]])
    wrong = refit.model.error_on(point, model.sample.targets[index, None]) > 0
    verdict = "a leave-one-out error" if wrong else "no leave-one-out error"
    if np.allclose(refit.model.decide(model.sample.points), model.decision, rtol=TOLERANCE, atol=TOLERANCE):
        unused = " has α = 0, and" if model.roles[index] == Role.NONE else " is left out, and"
        return f"{name}{unused} the fit without it is the same: y·f stays {number(before)}, so it is {verdict}."
    change = f"y·f goes from {number(before)} to {number(after)}"
    whole = " That fit gives every point one class." if refit.model.one_sided and not model.one_sided else ""
    return f"{name} is left out: its {change}, so it is {verdict}.{whole}"


def lift_names(lift: Lift) -> tuple[str, ...]:
    if lift.names:
        return lift.names
    if lift.axes == LiftAxes.SECOND_MAP:
        return SECOND_MAP_NAMES
    if lift.axes in (LiftAxes.ALL_SQUARES, LiftAxes.SQUARES):
        return "x₁²", "√2x₁x₂", "x₂²"
    return ("PC1", "PC2", "w" if lift.axes == LiftAxes.KEEPING_W else "PC3")[: lift.dimensions]


def lift_caption(lift: Lift) -> str:
    if lift.axes == LiftAxes.COMPONENTS and lift.dimensions <= 3:
        return f"Kernel PCA, exact: these points span {counted(lift.dimensions, 'dimension')}"
    return {
        LiftAxes.FEATURES: "The whole feature space",
        LiftAxes.ALL_SQUARES: "The whole feature space of (x·z)²",
        LiftAxes.SECOND_MAP: "The whole feature space of (x·z)², rotated: the same K",
        LiftAxes.SQUARES: "Only a projection: 3 of the 5 features that vary",
        LiftAxes.KEEPING_W: "Only a projection of 5 dimensions, which keeps w",
        LiftAxes.COMPONENTS: f"Only a projection: kernel PCA keeps {percent(lift.variance)} of the variance",
        LiftAxes.INDEFINITE: "Only a projection: Mercer fails, so there is no true feature space",
    }[lift.axes]


def rival_remark(rival: Rival) -> str:
    if isinstance(rival, rivals.Fan):
        if not rival.models:
            return f"The {rivals.ORDERS} orders need at most {rivals.MAX_FAN_POINTS:,} points."
        made = spread(rival.mistakes, 7) + (f" ({rival.stopped} cut short)" if rival.stopped else "")
        if isinstance(rival.bound, Obstacle):
            return f"Perceptrons' updates: {made}; no bound, as {_OBSTACLES[rival.bound]}."
        return f"Perceptrons' updates: {made}; Novikoff's bound is {number(rival.bound, 5)}."
    if rival.diverged:
        return "Logistic: w grows without end, so it was stopped."
    return f"Neighbours: a random {rival.sampled:,} of the points." if rival.sampled else ""


def held_text(scene: Scene) -> str:
    """Where a slice is, in a few words."""
    if scene.projection.along == "model":
        return "on the model's plane"
    columns, anchor = list(scene.projection.held_columns), scene.projection.slice.anchor
    if np.array_equal(anchor[columns], scene.data.middle(scene.rows, columns)[columns]):
        return "sliced through the medians"
    if len(columns) > MOST_HELD_NAMED:
        return "sliced through chosen values"
    cells = ((scene.data.columns[column], scene.data.cell(column, anchor[column])) for column in columns)
    return "sliced at " + ", ".join(
        f"{name} = {cell if isinstance(cell, str) else number(cell)}" for name, cell in cells
    )


def agreement_text(result: Result) -> str:
    """Empty where the picture cannot disagree with the model, or that is not known yet."""
    scene, share = result.scene, result.agreement
    if share is None or not scene.projection.hides_inputs or scene.projection.in_margin_view:
        return ""
    if scene.has(Capability.TARGET) or scene.has(Capability.GRADES):
        return f"agrees with the model's f: R² {percent(share)}"
    return f"agrees with the model on {percent(share)} of the points"
