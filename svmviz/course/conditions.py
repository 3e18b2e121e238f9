"""Conditions on a fit, such as "support_vectors = 3 and width > 2 * start.width". They are parsed, and never run."""

import math
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from svmviz.course.names import quantity_named
from svmviz.learning.kernels import ALL_KERNELS
from svmviz.learning.machines.registry import MACHINES
from svmviz.learning.model import Status
from svmviz.report.quantities import MISSING, Quantity
from svmviz.report.words import number
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene

START = "start."
_SPELLINGS = {"<=": "≤", ">=": "≥", "!=": "≠", "==": "=", "−": "-"}
# Each is given two numbers that are made equal if only rounding parts them.
_RELATIONS = {
    "=": operator.eq,
    "≠": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "≤": operator.le,
    "≥": operator.ge,
}
_RELATION = re.compile(f"([{''.join(_RELATIONS)}])")


class Unanswerable(Exception):
    """The message is a sentence that says why the question has no one answer for this scene."""


class Unreadable(Unanswerable):
    """The message is a sentence for the teacher."""


@dataclass(frozen=True, eq=False)
class Evidence:
    now: Result
    start: Result  # of the step's own scene


def _changed_points(now: Scene, start: Scene) -> int:
    def rows(scene: Scene) -> dict[int, tuple[bytes, int]]:
        cells = zip((row.tobytes() for row in scene.data.values), scene.data.labels.tolist(), strict=True)
        return dict(zip(scene.data.numbers.tolist(), cells, strict=True))

    before, after = rows(start), rows(now)
    return sum(before.get(row) != after.get(row) for row in before.keys() | after.keys())


def _changed_settings(now: Scene, start: Scene) -> int:
    return sum(getattr(now, part) != getattr(start, part) for part in ("kernel", "machine", "scaling"))


CHANGES: dict[str, tuple[str, Callable[[Scene, Scene], int]]] = {
    "changed_points": ("the number of points moved, added, relabelled or deleted", _changed_points),
    "changed_settings": ("the number of changes among the kernel, the machine and the scaling", _changed_settings),
}
_KERNELS = {name: kind.title for name, kind in ALL_KERNELS.items()}
_MACHINES = {name: kind.title for name, kind in MACHINES.items()}
# These are compared with a word: what it is called, the words that it can be, and which one it is.
_KINDS: dict[str, tuple[str, dict[str, str], Callable[[Result], str]]] = {
    "kernel": ("the kernel", _KERNELS, lambda fit: fit.scene.kernel.name),
    "machine": ("the machine", _MACHINES, lambda fit: fit.scene.machine.name),
    "status": ("the verdict", {status.value: status.value for status in Status}, lambda fit: fit.outcome.status.value),
}


def read_number(text: str, whole: bool = False) -> float | None:
    """A decimal, 1/8, 1 1/3 or a percentage. A comma is a decimal point, except in a `whole` number."""
    text = text.strip().replace("−", "-").replace("∞", "inf")
    if mixed := re.fullmatch(r"([-+]?)\s*(\d{1,9})\s+(\d{1,9})\s*/\s*(\d{1,9})", text):
        sign, units, above, below = mixed.groups()
        text = f"{sign}{int(units) * int(below) + int(above)}/{below}"
    if re.search(r"\d\s+(?!\d{3}\b)\d", text):  # two numbers, and not one with its thousands set apart
        return None
    text = re.sub(r"\s", "", text)
    text = text.replace(",", "" if whole and re.fullmatch(r"[1-9]\d*(,\d{3})+", text) else ".")
    above, slash, below = text.removesuffix("%").partition("/")
    try:
        value = float(above) / (float(below) if slash else 1) / (100 if text.endswith("%") else 1)
    except (ValueError, ZeroDivisionError):
        return None
    return None if math.isnan(value) or "_" in text else value


def scalar(quantity: Quantity, result: Result) -> float | None:
    value = quantity.read(result)
    if isinstance(value, np.ndarray) and value.dtype.kind == "i":  # points, such as the outliers, are told as a count
        return len(value)
    return value if isinstance(value, int | float | np.integer) and not math.isnan(value) else None  # type: ignore[return-value]


@dataclass(frozen=True)
class Operand:
    """A number, or a name."""

    text: str

    def __post_init__(self) -> None:
        if read_number(self.text) is None and self.text not in CHANGES and not self.quantity:
            raise Unreadable(f"“{self.text[:40]}” is no number, and no name of a quantity.")

    @property
    def quantity(self) -> Quantity | None:
        return quantity_named(self.text.removeprefix(START))

    def fit_in(self, evidence: Evidence) -> Result:
        return evidence.start if self.text.startswith(START) else evidence.now

    def value(self, evidence: Evidence) -> float | None:
        if self.text in CHANGES:
            return CHANGES[self.text][1](evidence.now.scene, evidence.start.scene)
        return scalar(self.quantity, self.fit_in(evidence)) if self.quantity else read_number(self.text)

    @property
    def title(self) -> str:
        if not self.quantity:
            return CHANGES[self.text][0] if self.text in CHANGES else self.text
        meaning = self.quantity.meaning.removeprefix("the setting ").partition(", in the units")[0]
        return meaning + " at the start" * self.text.startswith(START)

    def finding(self, evidence: Evidence) -> str:
        """Empty for a number."""
        if self.quantity:
            shown = self.quantity.text(self.fit_in(evidence))
            return f"{self.title} has no value" if shown == MISSING else f"{self.title} is {shown}"
        return f"{self.title} is {number(self.value(evidence))}" if self.text in CHANGES else ""


@dataclass(frozen=True)
class Comparison:
    """Of two products."""

    left: tuple[Operand, ...]
    relation: str
    right: tuple[Operand, ...]

    @property
    def factors(self) -> tuple[Operand, ...]:
        return self.left + self.right

    def holds(self, evidence: Evidence) -> bool:
        values = [[factor.value(evidence) for factor in side] for side in (self.left, self.right)]
        if None in values[0] + values[1]:
            return False
        left, right = (math.prod(value or 0 for value in side) for side in values)
        close = math.isclose(left, right, rel_tol=1e-6, abs_tol=1e-9)
        return bool(_RELATIONS[self.relation](left, left if close else right))

    def findings(self, evidence: Evidence) -> list[str]:
        return [said for factor in self.factors if (said := factor.finding(evidence))]

    def __str__(self) -> str:
        left, right = (" × ".join(factor.title for factor in side) for side in (self.left, self.right))
        return f"{left} {self.relation} {right}"


@dataclass(frozen=True)
class IsKind:
    name: str
    relation: str
    word: str
    factors = ()

    def __post_init__(self) -> None:
        if self.relation not in "=≠" or self.word not in _KINDS[self.name][1]:
            raise Unreadable(f"After “{self.name} =” comes one of {', '.join(_KINDS[self.name][1])}.")

    def holds(self, evidence: Evidence) -> bool:
        return bool(_RELATIONS[self.relation](_KINDS[self.name][2](evidence.now), self.word))

    def findings(self, evidence: Evidence) -> list[str]:
        title, words, read = _KINDS[self.name]
        return [f"{title} is “{words[read(evidence.now)]}”"]

    def __str__(self) -> str:
        title, words, _ = _KINDS[self.name]
        return f"{title} {self.relation} “{words[self.word]}”"


Clause = Comparison | IsKind


def clauses(condition: str) -> tuple[Clause, ...]:
    """All of them must hold. Raises Unreadable."""
    for typed, sign in _SPELLINGS.items():
        condition = condition.replace(typed, sign)
    return tuple(_clause(part) for part in re.split(r"\band\b", condition))


def _clause(text: str) -> Clause:
    parts = [part.strip() for part in _RELATION.split(text)]
    if len(parts) != 3 or not all(parts):
        raise Unreadable(f"“{text.strip()[:40]}” must compare two things, as in “errors = 0”. Join several with “and”.")
    left, relation, right = parts
    if left in _KINDS:
        return IsKind(left, relation, right.lower())
    products = (tuple(Operand(factor.strip()) for factor in side.split("*")) for side in (left, right))
    return Comparison(next(products), relation, next(products))
