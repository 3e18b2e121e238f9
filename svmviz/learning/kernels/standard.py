"""The four kernels that LIBSVM has too."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from svmviz.learning.arrays import EPS, Floats, largest
from svmviz.learning.kernels.features import RAISED
from svmviz.learning.kernels.kernel import Kernel
from svmviz.learning.lattice import Lattice
from svmviz.learning.numerals import X, Z, as_input, total
from svmviz.learning.parameters import FromData, Parameter, Tuning, Unit, Unset, rounded, setting

# With more axes than this, one matrix product finds squared distances faster than a loop over the axes.
FEW_AXES = 4
# For so few rows, taking differences is quicker still.
FEW_ROWS = 2
# An exponent up to this size can be added and taken away again at the cost of under two digits.
SAFE_EXPONENT = 64
# In units of σ. The Gaussian is 2e-17 there, which is lost in the rounding of its own diagonal.
REACH = 8.75
FAINTEST = -(REACH**2) / 2


@dataclass(frozen=True)
class Linear(Kernel):
    """k(x, z) = x·z"""

    name = "linear"
    title = "Linear"
    is_linear = True
    ranks_by_distance = True
    power_form = 1, 0.0

    def __call__(self, left: Floats, right: Floats) -> Floats:
        return left @ right.T

    def diagonal(self, points: Floats) -> Floats:
        return np.einsum("ij,ij->i", points, points)

    def formula(self) -> str:
        return "x·z"

    def latex(self, other: str = Z) -> str:
        return rf"{X}\cdot{other}"

    def code(self, left: str, right: str) -> str:
        return f"{left} @ {right}.T"

    def sklearn_arguments(self) -> str:
        return 'kernel="linear"'


@dataclass(frozen=True)
class Polynomial(Kernel):
    """k(x, z) = (x·z + coef0) ** degree"""

    name = "polynomial"
    title = "Polynomial"

    degree: int = setting(
        2,
        Parameter(
            "Degree",
            "The highest power: a higher one can bend more",
            (1, 10),
            (1, 10),
            whole=True,
            tuning=Tuning((1, 6)),
        ),
    )
    coef0: float = setting(
        1.0,
        Parameter(
            "Offset", "The weight of the lower powers: 0 leaves only the highest", (0, 1e30), (0, 5), tuning=None
        ),
    )

    def __call__(self, left: Floats, right: Floats) -> Floats:
        base = left @ right.T
        base += self.coef0
        power = base if self.degree == 1 else base * base
        for _ in range(self.degree - 2):  # np.power takes ten times as long
            power *= base
        return power

    def diagonal(self, points: Floats) -> Floats:
        return (np.einsum("ij,ij->i", points, points) + self.coef0) ** self.degree

    def formula(self) -> str:
        power = str(self.degree).translate(RAISED)
        return f"(x·z + {self.coef0:g}){power}" if self.coef0 else f"(x·z){power}"

    def latex(self, other: str = Z) -> str:
        inside = total([("1", rf"{X}\cdot{other}"), (as_input(self.coef0), "")])
        return inside if self.power_form == (1, 0) else f"({inside})^{{{self.degree}}}"

    def code(self, left: str, right: str) -> str:
        return f"({left} @ {right}.T + {self.coef0!r}) ** {self.degree}"

    def sklearn_arguments(self) -> str:
        return f'kernel="poly", degree={self.degree}, gamma=1, coef0={self.coef0!r}'

    @property
    def power_form(self) -> tuple[int, float]:
        return self.degree, self.coef0


@dataclass(frozen=True)
class Gaussian(Kernel):
    """k(x, z) = exp(−‖x − z‖² / 2σ²). Other tools take γ = 1/(2σ²). Without a σ, it comes from the data."""

    name = "gaussian"
    title = title_in_text = "Gaussian"
    ranks_by_distance = True
    separates_everything = True
    is_product = True

    sigma: float = setting(
        Unset(1.0),
        Parameter(
            "σ",
            "How far a point's influence reaches: a small σ hugs the points",
            (1e-12, 1e12),
            (0.02, 20),
            log=True,
            # From about the gap between neighbours among hundreds, to a nearly flat kernel.
            tuning=Tuning((1 / 20, 5), Unit.SPREAD, smooths=True),
        ),
    )

    def __repr__(self) -> str:
        return "Gaussian()" if self.unset else f"Gaussian(sigma={self.sigma!r})"

    @property
    def unset(self) -> bool:
        return isinstance(self.sigma, Unset)

    def suited_to(self, points: Floats) -> "Gaussian":
        """With σ² at half the total variance, k between two typical points is e⁻²."""
        if not isinstance(self.sigma, FromData):
            return self
        varies = len(points) > 1 and bool((points != points[0]).any())
        sigma = math.sqrt(points.var(axis=0).sum() / 2) if varies else self.sigma
        return Gaussian(FromData(rounded(sigma, self.parameters()["sigma"])))

    @property
    def gamma(self) -> float:
        return 0.5 / self.sigma**2

    def __call__(self, left: Floats, right: Floats) -> Floats:
        exponent = self._exponent(left, right)
        return np.exp(exponent, out=exponent)

    def near(self, left: Floats, right: Floats) -> Floats:
        exponent = self._exponent(left, right)
        some = exponent.ravel()[::17]
        if 10 * np.count_nonzero(some > FAINTEST) < len(some):
            values, within = np.zeros(exponent.shape), exponent > FAINTEST
            values[within] = np.exp(exponent[within])
            return values
        np.exp(np.maximum(exponent, FAINTEST, out=exponent), out=exponent)
        exponent -= np.exp(FAINTEST)
        return exponent

    def rows_of(self, points: Floats, precision: type[np.floating[Any]]) -> Callable[[int], Any]:
        """The exponent is one product, unless that would cancel away too many of the digits that there are."""
        offsets = (points - points.mean(axis=0)) * math.sqrt(self.gamma)
        squares, ones = np.einsum("ij,ij->i", offsets, offsets), np.ones(len(points))
        error = largest(squares) * float(np.finfo(precision).eps)
        left = np.column_stack([2 * offsets, -squares, ones])
        right = np.vstack([offsets.T, ones, -squares]).copy(order="C")
        if error < 1e-3:
            left, right = left.astype(precision), right.astype(precision)
        elif largest(squares) * EPS > 1e-6:
            return super().rows_of(points, precision)
        floor = np.full(len(points), FAINTEST, precision)  # subnormal numbers are slow

        def row(index: int) -> Any:
            exponent = left[index].dot(right).astype(precision, copy=False)
            exponent[index] = 0
            return np.exp(np.maximum(exponent, floor, out=exponent), out=exponent)

        return row

    def strips_of(self, points: Floats) -> Callable[[int, int], Floats]:
        offsets, halves = self._offsets(points, points.mean(axis=0))
        is_narrow = not 4 * largest(halves) < -2 * FAINTEST
        if points.shape[1] <= FEW_AXES and not largest(halves) <= SAFE_EXPONENT:
            return lambda first, last: self.near(points[first:last], points[first:])

        def strip(first: int, last: int) -> Floats:
            rows, columns = ((points[some], offsets[some], halves[some]) for some in (np.s_[first:last], np.s_[first:]))
            exponent = self._by_product(rows, columns)
            np.fill_diagonal(exponent, 0)
            if is_narrow:  # subnormal numbers would slow every later step
                np.maximum(exponent, 2 * FAINTEST, out=exponent)
            return np.exp(exponent, out=exponent)

        return strip

    def _exponent(self, left: Floats, right: Floats) -> Floats:
        if left.shape[1] > FEW_AXES and 0 < len(left) <= FEW_ROWS:
            differences = (right - point for point in left)
            return -self.gamma * np.array([np.vecdot(each, each) for each in differences])
        if left.shape[1] > FEW_AXES and len(left) and len(right):
            centre = left.mean(axis=0)
            exponent = self._by_product((left, *self._offsets(left, centre)), (right, *self._offsets(right, centre)))
            return np.minimum(exponent, 0, out=exponent)
        exponent = left[:, :1] - right[:, 0]
        exponent *= exponent
        for axis in range(1, left.shape[1]):
            difference = left[:, axis, None] - right[:, axis]
            difference *= difference
            exponent += difference
        exponent *= -self.gamma
        return exponent

    def _offsets(self, points: Floats, centre: Floats) -> tuple[Floats, Floats]:
        """In units of σ, with half their squared lengths."""
        offsets = points - centre
        offsets *= 1 / self.sigma
        return offsets, np.vecdot(offsets, offsets) / 2

    def _by_product(self, left: tuple[Floats, ...], right: tuple[Floats, ...]) -> Floats:
        """−γ(‖x‖² + ‖z‖² − 2x·z), from each side's points and `_offsets`.

        Far from the centre that cancels, so there the pairs whose k matters are worked out by differences."""
        (points, offsets, halves), (others, other_offsets, other_halves) = left, right
        exponent: Floats = offsets @ other_offsets.T
        exponent -= other_halves
        exponent -= halves[:, None]
        if len(far := np.flatnonzero(~(halves <= SAFE_EXPONENT))):
            doubt = 8 * EPS * points.shape[1] * halves[far, None]
            rows, columns = np.nonzero(~(exponent[far] < FAINTEST - doubt))
            for some in np.array_split(np.arange(len(rows)), len(rows) * points.shape[1] // 200_000 + 1):
                differences = points[far[rows[some]]] - others[columns[some]]
                exponent[far[rows[some]], columns[some]] = -self.gamma * np.vecdot(differences, differences)
        return exponent

    def diagonal(self, points: Floats) -> Floats:
        return np.ones(len(points))

    def largest_value(self, points: Floats) -> float:
        return 1.0

    def formula(self) -> str:
        return "exp(−‖x − z‖² / 2σ²)"

    def latex(self, other: str = Z) -> str:
        divisor = as_input(2 * self.sigma**2)
        over = "" if divisor == "1" else f"/({divisor})" if "times" in divisor else f"/{divisor}"
        return rf"\exp(-\|{X}-{other}\|^2{over})"

    def latex_remark(self) -> str:
        return rf"With $\sigma = {as_input(self.sigma)}$, the divisor $2\sigma^2$ is ${as_input(2 * self.sigma**2)}$."

    def code(self, left: str, right: str) -> str:
        return f"np.exp(-((({left}[:, None] - {right}) ** 2).sum(axis=2)) / (2 * {self.sigma!r}**2))"

    def sklearn_arguments(self) -> str:
        return f'kernel="rbf", gamma=1 / (2 * {self.sigma!r}**2)'

    def remark(self) -> str:
        return f"γ = 1/(2σ²) = {self.gamma:.4g}"

    def reach(self) -> float:
        return REACH * self.sigma

    def sum_on(self, lattice: Lattice, centres: Floats, coefficients: Floats) -> Floats:
        """k is a product of a factor for each direction and one for the distance from the plane."""
        steps, offsets = lattice.steps, centres - lattice.origin
        (first, skew), (_, second) = (steps @ steps.T).tolist()
        feet = offsets @ steps.T / (first or 1.0, second or 1.0)
        twist = 2 * self.gamma * skew  # 0 if the directions are at right angles
        corner = np.abs(lattice.xs).max() * np.abs(lattice.ys).max() if twist else 0.0
        if twist and abs(twist) * (corner + np.abs(feet.prod(axis=1)).max()) > SAFE_EXPONENT:
            return super().sum_on(lattice, centres, coefficients)
        away = offsets - feet @ steps
        weights = coefficients * np.exp(twist * feet.prod(axis=1) - self.gamma * np.einsum("ij,ij->i", away, away))
        across = np.exp(-self.gamma * first * (feet[:, :1] - lattice.xs) ** 2)
        up = np.exp(-self.gamma * second * (lattice.ys[:, None] - feet[:, 1]) ** 2)
        sums: Floats = (up * weights) @ across
        return sums * np.exp(-twist * np.outer(lattice.ys, lattice.xs)) if twist else sums


@dataclass(frozen=True)
class Sigmoid(Kernel):
    """k(x, z) = tanh(slope x·z + coef0). It can break Mercer's condition."""

    name = "sigmoid"
    title = "Sigmoid"
    always_mercer = False

    slope: float = setting(
        1.0,
        Parameter(
            "Slope",
            "How soon tanh levels off: a small slope is almost linear",
            (1e-12, 1e12),
            (1e-3, 10),
            log=True,
            tuning=Tuning((0.01, 10), Unit.PER_PRODUCT),
        ),
    )
    coef0: float = setting(
        0.0, Parameter("Offset", "What is added to x·z inside tanh", (-1e12, 1e12), (-5, 5), tuning=None)
    )

    def __call__(self, left: Floats, right: Floats) -> Floats:
        return np.tanh(self.slope * (left @ right.T) + self.coef0)

    def diagonal(self, points: Floats) -> Floats:
        return np.tanh(self.slope * np.einsum("ij,ij->i", points, points) + self.coef0)

    def largest_value(self, points: Floats) -> float:
        # The largest need not be on the diagonal.
        return math.tanh(self.slope * largest(np.einsum("ij,ij->i", points, points)) + abs(self.coef0))

    def formula(self) -> str:
        offset = f" {'−' if self.coef0 < 0 else '+'} {abs(self.coef0):g}" if self.coef0 else ""
        slope = "" if self.slope == 1 else f"{self.slope:g} "
        return f"tanh({slope}x·z{offset})"

    def latex(self, other: str = Z) -> str:
        inside = total([(as_input(self.slope), rf"{X}\cdot{other}"), (as_input(self.coef0), "")])
        return rf"\tanh({inside})"

    def code(self, left: str, right: str) -> str:
        return f"np.tanh({self.slope!r} * ({left} @ {right}.T) + {self.coef0!r})"

    def sklearn_arguments(self) -> str:
        return f'kernel="sigmoid", gamma={self.slope!r}, coef0={self.coef0!r}'
