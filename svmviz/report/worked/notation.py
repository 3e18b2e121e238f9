"""The symbols that the sections of a worked solution share, and how much is set out in full."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from svmviz.analysis.worked_solution import Feature, Statement
from svmviz.learning.arrays import Ints
from svmviz.learning.kernels.formula.spelling import as_latex
from svmviz.learning.numerals import Term, as_input, as_result, root, total
from svmviz.learning.rational import Number, Numbers
from svmviz.report.documents.model import Line, Math, Paragraph, TextTable, line
from svmviz.scene.scene import Scene

MOST_POINTS = 12
MOST_VECTORS = 20  # in a summary's table of support vectors, and in f
MOST_FEATURES = 15  # in Φ, w and f
MOST_WEIGHTS = 6  # in each of the primal's constraints

W, XI = r"\mathbf{w}", r"\mathbf{x}_i"
NORM = rf"\|{W}\|"
HALF_NORM = rf"\frac{{1}}{{2}}\,{NORM}^2"


def say(marked: str) -> Paragraph:
    return Paragraph(line(marked))


def table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> TextTable:
    """The header is text with dollar signs, and every other cell is a formula."""
    cells: tuple[tuple[Line, ...], ...] = tuple(tuple((Math(cell),) for cell in row) for row in rows)
    return TextTable(tuple(map(line, header)), cells)


def monomial(feature: Feature) -> str:
    if formula := feature.formula:
        text = as_latex(formula, 1.0)
        is_loose = formula.kind in ("+", "-", "/") or text[0] in "-0123456789"
        return f"({text})" if is_loose else text
    powers = Counter(feature.axes).items()
    return "".join(f"x_{{{axis + 1}}}" + (f"^{{{power}}}" if power > 1 else "") for axis, power in powers)


@dataclass(frozen=True, eq=False)
class Notation:
    scene: Scene
    statement: Statement

    @property
    def everyone(self) -> Ints:
        return np.arange(len(self.statement.points))

    @property
    def in_full(self) -> bool:
        return len(self.statement.points) <= MOST_POINTS

    @property
    def linear(self) -> bool:
        return self.scene.kernel.is_linear

    @property
    def weighted(self) -> bool:
        return self.statement.machine.weighs_classes and not self.statement.hard

    @property
    def cap(self) -> str:
        return "C_i" if self.weighted else "C"

    @property
    def penalty(self) -> str:
        return r"\sum_i C_i\xi_i" if self.weighted else r"C\sum_i \xi_i"

    @property
    def plus_bias(self) -> str:
        return " + b" if self.statement.has_bias else ""

    @property
    def lists_features(self) -> bool:
        return 0 < len(self.statement.features) <= MOST_FEATURES

    def product(self, value: Number) -> str:
        """Such as an entry of K."""
        return as_input(value) if self.statement.exact else as_result(value)

    def name(self, point: int) -> str:
        return str(self.scene.numbers[point])

    def alpha(self, point: int) -> str:
        return rf"\alpha_{{{self.name(point)}}}"

    def names(self, points: Ints) -> str:
        """Such as "points 2 and 4", or "37 points"."""
        if len(points) > MOST_POINTS:
            return f"{len(points):,} points"
        *others, last = map(self.name, points)
        return f"points {', '.join(others)} and {last}" if others else f"point {last}"

    def point_table(self, points: Ints, axes: int, alpha: Numbers | None = None) -> TextTable:
        """With the first `axes` of their inputs."""
        header = ["$i$", *(f"$x_{{{axis + 1}}}$" for axis in range(axes)), "$y_i$"]
        inputs, signs = self.statement.points[:, :axes], self.scene.signs
        rows = [[self.name(i), *map(as_input, inputs[i]), f"{signs[i]:+.0f}"] for i in points]
        if alpha is None:
            return table(header, rows)
        return table(
            [*header, r"$\alpha_i$"], ([*row, as_result(alpha[i])] for i, row in zip(points, rows, strict=True))
        )

    def mapped(self, symbol: str) -> str:
        return symbol if self.linear else rf"\Phi({symbol})"

    def features_at(self, point: int) -> list[str]:
        row = self.statement.points[[point]]
        return [root(feature.square, feature.product(row)[0], as_input) for feature in self.statement.features]

    def f_at(self, point: int) -> str:
        """w·Φ(x) + b, with the point's numbers and w's components."""
        terms: list[Term] = [(value, f"w_{{{place}}}") for place, value in enumerate(self.features_at(point), 1)]
        return total([*terms, (str(int(self.statement.has_bias)), "b")])
