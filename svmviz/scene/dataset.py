"""The table: rows with lasting numbers and names, their columns and classes, and which of them are for testing."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmviz.learning.arrays import MAX_COORDINATE, Bools, Floats, Ints, frozen
from svmviz.learning.preparation import GAP, POOLED, Preparation
from svmviz.learning.tasks.tags import MAX_TAGS, tag_sets, tags_in

Columns = tuple[int, ...]  # positions in `Dataset.columns`
Names = NDArray[np.object_]

MOST_EXERCISE_ROWS = 12
QUERY = "query"  # what a passed-over column holds, if only rows that agree in it are ranked against each other
_UNNAMED = {GAP: "(missing)", POOLED: "(other)"}
# Words for grades, each list from low to high. A | parts words of one rank.
_SCALES = (
    "none|no|zero, very low|lowest, low|lo, medium|med|mid|middle|moderate|normal|average, high|hi, very high|highest",
    "very small|tiny|xs, small|s, medium|med|m, large|big|l, very large|huge|xl, xxl",
    "terrible|awful|very bad|very poor|worst, bad|poor, fair|ok|okay|average|medium|neutral, good, very good, "
    "great|excellent|best, perfect|outstanding",
    "unacc, acc, good, vgood",
    "none|absent|normal, minimal, mild|minor|slight, moderate, severe|major|serious, critical|extreme|fatal",
    "strongly disagree, disagree, neutral|undecided|neither agree nor disagree, agree, strongly agree",
    "very dissatisfied, dissatisfied, neutral, satisfied, very satisfied",
    "never, rarely|seldom, sometimes|occasionally, often|frequently|usually, always",
    "very negative, negative|neg, neutral, positive|pos, very positive",
    "no|false, maybe, yes|true",
    "beginner|novice, intermediate, advanced, expert",
    "easy, medium|moderate, hard|difficult",
    "cold, cool, mild, warm, hot",
    "slow, medium, fast",
    "short, medium, long|tall",
    "weak, medium|moderate, strong",
    "bronze, silver, gold, platinum",
    "fail, pass, merit, distinction",
    "irrelevant|not relevant, partly relevant|somewhat relevant, relevant, highly relevant",
)
_RANKS = [{word: at for at, words in enumerate(scale.split(", ")) for word in words.split("|")} for scale in _SCALES]
_NUMBER = re.compile(r"(?:(?<![\w.])-)?\d+(?:[.,]\d+)?(?:[eE][+-]?\d+)?")


class Part(IntEnum):
    TRAINING = 0
    HELD_OUT = 1  # taken from the training points by a split, and given back when that is undone
    TEST = 2


class Change(IntEnum):
    """What the user has done to a row of their own table."""

    NONE = 0
    ADDED = 1
    EDITED = 2  # moved or relabelled


def as_names(names: Iterable[object]) -> Names:
    return np.array([str(name) for name in names], dtype=object)


def is_coordinate(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) <= MAX_COORDINATE


@dataclass(frozen=True, eq=False)
class Dataset:
    values: Floats = field(default_factory=lambda: np.zeros((0, 2)))  # NaN where a cell is missing
    labels: Ints = field(default_factory=lambda: np.arange(0))  # positions in `classes`
    parts: Ints = field(default_factory=lambda: np.arange(0))
    columns: tuple[str, ...] = ("x₁", "x₂")
    classes: tuple[str, ...] = ("-1", "+1")
    levels: Mapping[int, tuple[str, ...]] = field(default_factory=dict)  # of text columns, whose values index these
    numbers: Ints = field(default_factory=lambda: np.arange(0))  # what the user knows each row by; if not given, from 1
    names: Names | None = None  # "" for a row that has none
    name_column: str = ""
    label_column: str = ""
    changes: Ints | None = None  # None unless the rows are a table of the user's, in which a changed one must show
    class_values: Mapping[str, str | float] = field(default_factory=dict)  # class → the label that Python gave for it
    grades: tuple[str, ...] = ()  # the classes from the lowest, if the user or the data gave their order
    # The columns that are no inputs unless the user names them → what each holds, such as "identifier".
    passed_over: Mapping[int, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not len(self.numbers):
            object.__setattr__(self, "numbers", np.arange(1, len(self.labels) + 1))
        for array in (self.values, self.labels, self.parts, self.numbers):
            frozen(array)

    @property
    def numeric(self) -> Columns:
        return tuple(column for column in range(len(self.columns)) if column not in self.levels)

    @property
    def usable(self) -> Columns:
        return tuple(column for column in range(len(self.columns)) if column not in self.passed_over)

    @property
    def is_exercise(self) -> bool:
        """True if the rows are few enough to be worked by hand."""
        return len(self.labels) <= MOST_EXERCISE_ROWS

    @property
    def holds_tag_sets(self) -> bool:
        return 1 < len(self.classes) <= 1 << MAX_TAGS and self.classes == tag_sets(tags_in(self.classes))

    @property
    def can_be_tags(self) -> bool:
        return len(self.classes) <= MAX_TAGS or self.holds_tag_sets

    @cached_property
    def graded(self) -> tuple[str, ...] | None:
        """The classes from the lowest. None if they are a user's words, in no order that is known."""
        if self.grades:
            return (*self.grades, *(name for name in self.classes if name not in self.grades))
        if self.is_table or self.class_values:
            return known_order(self.classes) or (self.classes if len(self.classes) < 3 else None)
        return self.classes

    @property
    def is_table(self) -> bool:
        """True if the rows are things in the world, and not points that were drawn or generated."""
        return self.changes is not None or self.names is not None

    def only(self, kept: Bools | Ints) -> "Dataset":
        arrays = {name: getattr(self, name) for name in ("values", "labels", "parts", "numbers", "names", "changes")}
        return replace(self, **{name: array[kept] for name, array in arrays.items() if array is not None})

    def extended(
        self, values: Floats, labels: Ints, part: Part, names: Names | None = None, change: Change = Change.NONE
    ) -> "Dataset":
        if names is not None or self.names is not None:
            both = (self.names, len(self.labels)), (names, len(labels))
            names = np.concatenate([np.full(count, "", object) if some is None else some for some, count in both])
        return replace(
            self,
            values=np.concatenate([self.values, values]),
            labels=np.concatenate([self.labels, labels]),
            parts=np.concatenate([self.parts, np.full(len(labels), part)]),
            numbers=np.concatenate([self.numbers, self.numbers.max(initial=0) + np.arange(1, len(labels) + 1)]),
            names=names,
            changes=None if self.changes is None else np.concatenate([self.changes, np.full(len(labels), change)]),
        )

    def edited(self, rows: Ints, **fields: Any) -> "Dataset":
        """With new values or labels, which differ in these rows."""
        if self.changes is None:
            return replace(self, **fields)
        changes = self.changes.copy()
        changes[rows] = np.where(changes[rows] == Change.ADDED, Change.ADDED, Change.EDITED)
        return replace(self, changes=changes, **fields)

    def change_of(self, row: int) -> str:
        """In a word, which is empty for none."""
        return "" if self.changes is None or not self.changes[row] else Change(self.changes[row]).name.lower()

    def title_of(self, row: int) -> str:
        """Such as "#12", or "#12 (P-0042, edited)"."""
        about = ", ".join(filter(None, ["" if self.names is None else self.names[row], self.change_of(row)]))
        return f"#{self.numbers[row]}" + (f" ({about})" if about else "")

    def input_names(self, columns: Columns, preparation: Preparation) -> list[str]:
        names = []
        for at, column in enumerate(columns):
            name, levels = self.columns[column], self.levels.get(column, ())
            values = (levels[code] if code >= 0 else _UNNAMED[code] for code in preparation.indicators.get(at, ()))
            names += [f"{name} = {value}" for value in values] or [name]
        return names

    def middle(self, rows: Ints, columns: Sequence[int]) -> Floats:
        """A row with the median of each of these columns, or its commonest level, and nothing in the others."""
        middle = np.full(len(self.columns), np.nan)
        for column in columns:
            cells = self.values[rows, column]
            cells = cells[~np.isnan(cells)]
            if column in self.levels:
                middle[column] = np.bincount(cells.astype(np.intp), minlength=1).argmax()
            else:
                middle[column] = np.median(cells) if len(cells) else 0
        return middle

    def row_to_json(self, values: list[float]) -> list[float | str | None]:
        cells: list[float | str | None] = [None if math.isnan(value) else value for value in values]
        for column, levels in self.levels.items():
            cells[column] = None if cells[column] is None else levels[int(values[column])]
        return cells

    def row_from_json(self, cells: list[Any]) -> list[float | None]:
        """Of a row's first cells. Raises TypeError or LookupError if they are not what the columns hold."""
        values = cells[: len(self.columns)]
        for column, code in self._codes.items():
            values[column] = None if values[column] is None else code[values[column]]
        if len(values) < len(self.columns) or not all(value is None or is_coordinate(value) for value in values):
            raise TypeError
        return values

    @cached_property
    def _codes(self) -> dict[int, dict[str, int]]:
        return {column: {name: code for code, name in enumerate(names)} for column, names in self.levels.items()}

    def cell(self, column: int, value: float) -> str | float:
        """A value as the user knows it."""
        levels = self.levels.get(column)
        return "" if np.isnan(value) else levels[int(value)] if levels else value


def known_order(names: Sequence[str]) -> tuple[str, ...] | None:
    """From the lowest: by well-known words, or by a number in each name, as in 3 stars or 10-19."""
    words = [" ".join(re.split(r"[\s_-]+", name.lower())) for name in names]
    places: list[list[float]] = [[ranks[word] for word in words] for ranks in _RANKS if ranks.keys() >= set(words)]
    if all(numbers := [_NUMBER.search(name) for name in names]):
        places.append([_place(name, found[0]) for name, found in zip(names, numbers, strict=True) if found])
    distinct = next((each for each in places if len(set(each)) == len(names)), None)
    return None if distinct is None else tuple(name for _, name in sorted(zip(distinct, names, strict=True)))


def _place(name: str, number: str) -> float:
    """<10 comes just before 10-19, and >30 after 30."""
    value = float(number.replace(",", "."))
    side = -1 if re.match(r"(?i)[<≤]|under|below", name) else 1 if re.match(r"(?i)>|over|above", name) else 0
    return value + side * 1e-9 * max(abs(value), 1)
