"""One machine fitted to many parts of a sample at once, on one K. It ends with all of them certified, or gives up."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from svmviz.learning.arrays import Bools, Floats, Ints, clipped, hashes
from svmviz.learning.kernels.mercer import Curvature, curvature
from svmviz.learning.machines.parts import PartRows, Parts
from svmviz.learning.machines.reduction import (
    Dual,
    DualMachine,
    correspondence,
    described,
    model_of,
    same_kernel_values,
)
from svmviz.learning.machines.svm import SVM, judged
from svmviz.learning.model import Model, Outcome
from svmviz.learning.progress import as_substep, checkpoint
from svmviz.learning.sample import Sample
from svmviz.learning.solver.batch.problem import Batch, Shared
from svmviz.learning.solver.batch.steps import Iterates
from svmviz.learning.solver.certificate import bias_and_violation, checked, resolution_of
from svmviz.learning.solver.gram.gram import FeatureGram, Gram
from svmviz.learning.solver.gram.matrix import MAX_HELD, FeatureMatrix, KernelMatrix
from svmviz.learning.solver.problem import TOLERANCE, Method, WarmStart, svm_dual
from svmviz.learning.solver.solve import carried_back, optima

# A batch has at most so many variables, so that its arrays stay in the processor's cache, and so many features.
MAX_VARIABLES, MAX_FEATURE_ENTRIES = 60_000, 600_000
MAX_ENTRIES = 10_000_000
# With so many points to a feature, and more than a few, K's rank is too low for SMO.
POINTS_PER_FEATURE, FEW_POINTS = 10, 60


@dataclass(frozen=True, eq=False)
class SharedGram:
    """K for all the parts. If it is too large to hold, each batch works out what it needs."""

    gram: Gram
    matrix: Shared | None
    slots: Ints  # of each point
    twins: Ints | None  # for each point, the first that coincides with it; None if no two do

    @staticmethod
    def of(grams: Sequence[Gram], parts: Parts, dual: Dual) -> "SharedGram | None":
        """Several `grams` have as many points each, and number them on from one to the next.

        None where the parts are better solved one by one."""
        count, size, problem = len(grams[0].points), int(parts.sizes.max()), dual.problem
        slots, centred = np.arange(len(grams) * count), problem.origin_is_free
        matrix: Shared | None = None
        if len(parts.points) > MAX_ENTRIES:
            return None
        per_feature = 2 if problem.ridge else POINTS_PER_FEATURE
        few = [each for each in grams if isinstance(each, FeatureGram) and each.has_few_features(size, per_feature)]
        if len(few) == len(grams) and size > FEW_POINTS and not problem.ridge:
            matrix = FeatureMatrix.of([gram.all_features(centred) for gram in few], count)
            return SharedGram(grams[0], matrix, slots, twins_among(grams))
        if few and size > FEW_POINTS:
            return None
        plain = [gram.to_hold(centred) for gram in grams]
        if count <= MAX_HELD and len(grams) * count**2 <= 2 * MAX_HELD**2:
            # With a class's points side by side, a pair reads little more of K than it needs.
            rivals = np.bincount(parts.points, parts.rivals, len(slots)).reshape(-1, count)
            orders = np.argsort(rivals, kind="stable")
            matrix = KernelMatrix.of([replace(g, points=g.points[at]) for g, at in zip(plain, orders, strict=True)])
            slots = (orders.argsort() + matrix.width * np.arange(len(grams))[:, None]).ravel()
        elif len(grams) > 1 or 2 * size > MAX_HELD:
            return None
        return SharedGram(plain[0], matrix, slots, twins_among(grams))

    def __getstate__(self) -> dict[str, Any]:
        """K is too large to travel with a model."""
        return vars(self) | ({"matrix": None} if self.is_held else {})

    @property
    def is_held(self) -> bool:
        return isinstance(self.matrix, KernelMatrix)

    @property
    def is_centred(self) -> bool:
        """True if K is that of the explicit features, about their own origin if it is free to move."""
        return isinstance(self.matrix, FeatureMatrix) or self.gram.kernel.is_linear

    def edited(self, gram: Gram, dual: Dual, source: Ints, unchanged: Bools) -> "SharedGram | None":
        """For `gram`'s points, of which the `unchanged` are these points at `source`."""
        if not isinstance(self.matrix, KernelMatrix):
            return None
        plain = gram.to_hold(dual.problem.origin_is_free)
        held = self.matrix.gram(self.slots).edited(plain, source, unchanged)
        return SharedGram(plain, held.matrix, held.slots, twins_among([gram])) if held else None

    def batches(self, parts: Parts, wanted: Ints) -> Iterator[tuple[PartRows, Shared, Ints]]:
        """The wanted parts in rows of about one length, with a matrix and each entry's slot in it."""
        if self.matrix:
            yield from self._by_size(parts, wanted, self.matrix, self.slots)
            return
        # The pairs between two sets of classes need only those classes' points.
        sets = np.unique(parts.sides, return_inverse=True)[1][wanted] // (MAX_HELD // int(parts.sizes.max()))
        tiles = sets @ (sets.max() + 1, 1)
        for tile in np.unique(tiles):
            rows, slots = parts.rows(wanted[tiles == tile]), np.zeros(len(self.slots), dtype=np.intp)
            points, firsts = np.unique(parts.points[rows.entries], return_index=True)
            points = points[np.argsort(firsts)]
            slots[points] = np.arange(len(points))
            matrix = KernelMatrix.of([replace(self.gram, points=self.gram.points[points])])
            yield from self._by_size(parts, rows.parts, matrix, slots)

    @staticmethod
    def _by_size(parts: Parts, wanted: Ints, matrix: Shared, slots: Ints) -> Iterator[tuple[PartRows, Shared, Ints]]:
        order = wanted[np.argsort(-parts.sizes[wanted], kind="stable")]
        most = MAX_VARIABLES if isinstance(matrix, KernelMatrix) else MAX_FEATURE_ENTRIES // matrix.values.shape[1]
        while len(order):
            size = int(parts.sizes[order[0]])
            many = min(most, MAX_VARIABLES) // size + 1
            if (shorter := 2 * parts.sizes[order[:many]] < size).sum() * size > MAX_VARIABLES // 10:
                many = int(shorter.argmax())
            rows, order = parts.rows(order[:many]), order[many:]
            yield rows, matrix, slots.take(parts.points.take(rows.entries))


def twins_among(grams: Sequence[Gram]) -> Ints | None:
    points = grams[0].points
    if len(grams) > 1 or np.diff(np.sort(keys := hashes(points))).all():
        return None
    _, firsts, kinds = np.unique(keys, return_index=True, return_inverse=True)
    return np.where((points == points[firsts[kinds]]).all(axis=1), firsts[kinds], np.arange(len(points)))


@dataclass(eq=False)
class Fits:
    """The optima, in the solver's units. The ν-SVM's are those of the SVM that it equals."""

    machine: DualMachine
    parts: Parts
    shared: SharedGram
    dual: Dual  # of the whole sample, for its units and its kind of variables
    variables: Floats  # c, its cap and its kernel sum: shape (3, variables to a point, entries)
    numbers: Floats  # for each part the bias, ‖w‖², the rounding error in the sums, and the size of f
    method: Method = Method.WARM
    sample: Sample | None = None  # if the parts are one model's
    outcomes: dict[int, Outcome] = field(default_factory=dict)

    @property
    def coefficients(self) -> Floats:
        """Of each entry's Φ, in the machine's units."""
        return np.asarray(self.variables[0].sum(axis=0) * self.dual.unit)

    @property
    def biases(self) -> Floats:
        return self.numbers[0] * self.dual.unit + self.dual.shift

    @property
    def resolutions(self) -> Floats:
        return np.asarray(resolution_of(*self.numbers[2:]) * self.dual.unit)

    def holds_for(self, machine: DualMachine) -> Bools:
        """The parts whose answers are `machine`'s too, because it only raises a C that none of their weights is at."""
        if self.dual.problem.ridge or self.dual.share or not getattr(machine, "C", 0) >= getattr(self.machine, "C", 1):
            return np.zeros(len(self.parts.sizes), dtype=bool)
        is_bound = np.logical_or.reduceat(
            (np.abs(self.variables[0]) == self.variables[1]).any(0), self.parts.starts[:-1]
        )
        return np.asarray(~is_bound & (self.machine.with_setting("C", getattr(machine, "C", 0)) == machine))

    def values_at(self, points: Ints, wanted: Bools | slice = slice(None)) -> Floats:
        """Each `wanted` part's f at a row of the points, or all the parts' at one row. K must be held."""
        values, coefficients = np.zeros((len(self.parts.sizes), points.shape[1])), self.coefficients
        at = np.broadcast_to(self.shared.slots.take(points), values.shape)
        for rows, matrix, slots in self.shared.batches(self.parts, np.arange(len(values))[wanted]):
            values[rows.parts] = matrix.times(slots, coefficients.take(rows.entries) * rows.present, at[rows.parts])
        return (values + self.biases[:, None])[wanted]

    def outcome(self, part: int, sample: Callable[[], Sample]) -> Outcome:
        """As if it had been fitted alone. `sample` gives the part's points, in their order."""
        if part not in self.outcomes:
            with np.errstate(all="ignore"):
                model = self._model(part, sample())
            is_convex = model.sample.kernel.always_mercer
            self.outcomes[part] = described(model) if is_convex else judged(model, self.curvature(part))
        return self.outcomes[part]

    def curvature(self, part: int | None) -> Curvature:
        """Of one part, or of all the points."""
        points = np.arange(len(self.shared.slots)) if part is None else self.parts.points[self.parts.entries(part)]
        gram, matrix = self.shared.gram, self.shared.matrix
        if matrix:
            held = matrix.gram(self.shared.slots[points])
            return curvature(held.kernel, held.points, quickly=True)
        return curvature(gram.kernel, gram.points[points], quickly=True)

    def sure_points(self) -> Bools:
        """Those on their own side in every part that has them."""
        parts = self.parts
        margins = parts.targets * (self.variables[2, 0] + self.numbers[0].repeat(parts.sizes))
        if self.dual.problem.ridge:
            margins -= parts.targets * self.dual.problem.ridge * self.variables[0, 0]
        return np.asarray(np.bincount(parts.points, margins <= TOLERANCE) == 0)

    def _model(self, part: int, sample: Sample) -> Model:
        entries = self.parts.entries(part)
        coefficients, caps, sums = self.variables[:, :, entries].reshape(3, -1)
        problem = self.machine.dual(sample.gram, sample).problem
        if self.dual.share:
            problem = svm_dual(sample.gram, sample.signs, caps)
        matrix, slots = self.shared.matrix, self.shared.slots[self.parts.points[entries]]
        # A part's own features have their own origin, and so another bias.
        is_same = len(entries) == len(self.shared.slots) or not isinstance(sample.gram, FeatureGram)
        held = matrix.gram(slots) if isinstance(matrix, KernelMatrix) and is_same else None
        answer = WarmStart(coefficients, sums, float(self.numbers[2, part]), matrix=held)
        solution = replace(carried_back(problem, answer, keeps_rows=False), method=self.method)
        return model_of(self.machine, sample, solution, self.dual.unit, self.dual.shift)


def suits(machine: Any, sample: Sample) -> Dual | None:
    """The machine's dual on the whole sample, if its parts can be fitted together."""
    if not isinstance(machine, DualMachine) or sample.only_cvxopt:
        return None
    # Without Mercer's condition only the SVM has an answer, which is a stationary point.
    if not sample.kernel.always_mercer and (
        type(machine) is not SVM or machine.no_bias or sample.kernel.optimal_needs_mercer
    ):
        return None
    dual = machine.dual(sample.gram, sample)
    return dual if dual.problem.ridge or np.isfinite(dual.problem.upper - dual.problem.lower).all() else None


def fitted_to(sample: Sample, machine: Any, parts: Parts, earlier: Fits | None) -> Fits | None:
    """The parts of one model. Those that an edit since the `earlier` fit has not touched are kept as they are."""
    if not (dual := suits(machine, sample)):
        return None
    shared, start, kept = None, None, np.zeros(len(parts.sizes), dtype=bool)
    if earlier and earlier.sample and type(earlier.machine) is type(machine):
        source, unchanged = correspondence(earlier.sample, sample)
        start = inherited(earlier, parts, source) if 2 * np.count_nonzero(source >= 0) >= len(source) else None
        start = start if sample.kernel.always_mercer else None  # or the stationary point would depend on it
        if same_kernel_values(earlier.sample, sample) and earlier.dual.problem.total == dual.problem.total:
            shared = earlier.shared.edited(sample.gram, dual, source, unchanged)
            old = earlier.parts
            if start is not None and machine == earlier.machine and np.array_equal(old.sides, parts.sides):
                kept = np.logical_and.reduceat(unchanged[parts.points], parts.starts[:-1]) & (old.sizes == parts.sizes)
                kept &= (old.mean_sizes == parts.mean_sizes).all(axis=1) | (not getattr(machine, "balance", False))
    if not (shared := shared or SharedGram.of([sample.gram], parts, dual)):
        return None
    fits = fit_together(machine, parts, shared, dual, start, (earlier, kept) if earlier and kept.any() else None)
    if fits:
        fits.sample = sample
    return fits


def inherited(earlier: Fits, parts: Parts, source: Ints) -> Floats:
    """The variables of the entries that these stand for, given each point's `source` in the earlier sample, or −1."""
    old = earlier.parts
    if parts is old and np.array_equal(source, np.arange(len(source))):
        return earlier.variables
    entries = np.full((len(earlier.shared.slots) + 1, max(old.rivals.max(), parts.rivals.max()) + 1), -1)
    entries[old.points, old.rivals] = np.arange(len(old.points))
    found = entries[source[parts.points], parts.rivals]
    return earlier.variables.take(found, 2) * (found >= 0)


def fit_together(
    machine: DualMachine,
    parts: Parts,
    shared: SharedGram,
    dual: Dual,
    start: Floats | None = None,
    known: tuple[Fits, Bools] | None = None,
) -> Fits | None:
    """`start` is laid out as a Fits' variables. `known` says for which parts it is the answer, and whose."""
    copies, wanted = 1 if dual.problem.first is None else 2, np.arange(len(parts.sizes))
    start = start if start is not None and start.shape[1] == copies else None
    variables = np.zeros((3, copies, len(parts.points))) if start is None else start.copy()
    fits, done = Fits(machine, parts, shared, dual, variables, np.zeros((4, len(wanted)))), 0
    if known:
        fits.numbers[:], wanted = known[0].numbers, wanted[~known[1]]
        fits.outcomes.update((part, each) for part, each in list(known[0].outcomes.items()) if known[1][part])
    for rows, matrix, slots in shared.batches(parts, wanted):
        checkpoint(done / len(wanted))
        with as_substep(), np.errstate(all="ignore"):
            if not _solve_rows(fits, rows, matrix, slots, start is not None):
                return None
        done += len(slots)
    return fits


def _solve_rows(fits: Fits, rows: PartRows, matrix: Shared, slots: Ints, is_warm: bool) -> bool:
    dual, (_, copies, count) = fits.dual, fits.variables.shape
    problem = fits.machine.dual(dual.problem.gram, rows, dual).problem
    batch, variables = Batch.of(matrix, slots, problem, rows.present), fits.variables.reshape(3, -1)
    places = np.hstack([rows.entries + count * copy for copy in range(copies)])
    present, start = np.tile(rows.present, copies), None
    if is_warm:
        start = _in_new_box(batch, variables[0].take(places), variables[1].take(places), always=bool(dual.share))
    if dual.share:
        solved = _with_share(batch, dual.share, start)
        if solved is None:
            return False
        batch, found, method = solved
    elif answer := optima(replace(batch, convex=dual.problem.gram.kernel.always_mercer), start):
        found, method = answer
    else:
        return False
    coefficients, sums, noise = found.coefficients, found.sums, found.noise
    if fits.shared.twins is not None and not batch.ridge:
        coefficients = _shared_equally(batch, coefficients, fits.shared.twins[fits.parts.points[places % count]])
    bias, certificate, _ = checked((batch.lower, batch.upper), batch.target, problem.total, coefficients, sums, noise)
    norm_squared = np.vecdot(coefficients, sums - batch.ridge * coefficients)
    # A w that is only rounding noise is exactly 0.
    norm_squared *= norm_squared > 16 * noise * np.abs(coefficients).sum(axis=1)
    variables[:, places[present]] = coefficients[present], (batch.upper - batch.lower)[present], sums[present]
    fits.numbers[:, rows.parts] = bias, norm_squared, noise, np.abs(sums + bias[:, None]).max(axis=1)
    fits.method = method if fits.method == Method.WARM else fits.method
    return bool(np.all(certificate.holds))


def _in_new_box(batch: Batch, coefficients: Floats, caps: Floats, always: bool) -> Floats:
    """Growing with C keeps the bound ones bound, and Σc at 0. With none bound, C plays no part unless `always`."""
    new_caps = batch.upper - batch.lower
    has_weight = (coefficients != 0) & (new_caps > 0)
    bound = has_weight & (np.abs(coefficients) == caps)
    telling = has_weight if always else bound
    rows, first = np.arange(len(caps)), telling.argmax(axis=1)
    ratio = np.where(telling[rows, first], new_caps[rows, first] / caps[rows, first], 1.0)
    moved = np.where(bound, np.copysign(new_caps, coefficients), coefficients * ratio[:, None])
    return clipped(moved, batch.lower, batch.upper)


def _with_share(batch: Batch, share: float, start: Floats | None) -> tuple[Batch, Iterates, Method] | None:
    """The ν-SVM, in which each class's α sum to half of νn. Over its margin, that is the answer of an SVM."""
    classes = np.stack([batch.upper > 0, batch.lower < 0], axis=1)
    sizes = classes.sum(axis=2)
    half = share * sizes.sum(axis=1, keepdims=True) / 2
    if (half >= sizes).any():
        return None
    if not (answer := optima(replace(batch, target=0 * batch.target, groups=classes, totals=half * (1, -1)), start)):
        return None
    found, method = answer
    # As in LIBSVM, a class with no free vector has its margin in the middle of its room.
    can_rise, can_fall = (found.coefficients < batch.upper)[:, None], (found.coefficients > batch.lower)[:, None]
    biases = bias_and_violation(-found.sums[:, None], classes & can_rise, classes & can_fall)[0]
    margin = (biases[:, 1:] - biases[:, :1]) / 2
    if not (margin[:, 0] > 1e8 * found.noise + 1e-5).all():
        return None
    scaled = Iterates(found.coefficients / margin, found.sums / margin, found.noise / margin[:, 0])
    return replace(batch, lower=batch.lower / margin, upper=batch.upper / margin), scaled, method


def _shared_equally(batch: Batch, coefficients: Floats, twins: Ints) -> Floats:
    """Coincident points of one class can split their weight in any way; the even split is the one shown."""
    kind = 3 * (twins + (twins.max() + 1) * np.arange(len(twins))[:, None]) + np.sign(batch.upper + batch.lower) + 1
    _, firsts, group = np.unique(kind.ravel(), return_index=True, return_inverse=True)
    # Averaging differences from the first keeps a group that is all on one bound exactly there.
    reference = coefficients.take(firsts)[group]
    shared = reference + (np.bincount(group, coefficients.ravel() - reference) / np.bincount(group))[group]
    return np.asarray(shared.reshape(coefficients.shape))
