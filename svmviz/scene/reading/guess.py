"""Guesses which columns are the label and the features."""

import re
from collections import Counter
from collections.abc import Collection

import numpy as np

from svmviz.learning.arrays import Floats
from svmviz.scene.reading.labels import LABEL_NAMES
from svmviz.scene.reading.numbers import is_missing
from svmviz.scene.reading.remedies import ChoiceError, Remedy
from svmviz.scene.reading.table import Column, Table

_INDEX_NAME = re.compile(
    r"(?i:#|no\.?|nr\.?|idx|index|obs|row( ?(names?|number|id))?|unnamed: \d+|(.*[ _.-])?id)|.*[a-z]I[dD]"
    r"|(?i:(id|record|serial|case|patient|sample([ _.-]?code)?)[ _.-]?(no\.?|nr\.?|number))"
)
MOST_GUESSED_CLASSES = 30
MAX_LEVELS = 20
SHORTEST_SERIES = 4


def index_columns(table: Table, label: int | None = None) -> list[int]:
    """Columns that identify the rows. By its values alone a column is one only if two features remain without it."""
    table = table.original or table
    found = [at for at, column in enumerate(table.columns) if _INDEX_NAME.fullmatch(column.name) and at != label]
    first = table.columns[0]
    others = [at for at, column in enumerate(table.columns[1:], 1) if column.numeric and at not in (label, *found)]
    if 0 in found or label == 0 or not first.numeric or table.label is not None:
        return found
    unnamed = first.name == "column 1"
    values = first.numbers[np.isfinite(first.numbers)]
    whole = bool((values == np.rint(values)).all())
    distinct = len(np.unique(values)) == len(values)
    # Under an empty name the numbers may repeat, as pandas' do after joining two tables.
    if whole and unnamed and table.named and (distinct or (len(others) >= 2 and len(table.columns) > 3)):
        return [0, *found]
    if found or not whole or len(others) < 2 or len(table.columns) < 4:
        return found
    counts = len(values) > 2 and values.min() in (0, 1) and values.max() - values.min() == len(values) - 1
    climbs = unnamed and len(values) > 7 and bool((np.diff(values) > 0).all())
    return [0] if (distinct and (counts or climbs)) or (unnamed and _are_record_numbers(values)) else []


def name_column(table: Table, used: Collection[int | None]) -> int | None:
    """The column that people would know the rows by: words before numbers, and never a plain count from 1."""
    table = table.original or table
    indices, count = index_columns(table), len(table.lines)

    def names_rows(at: int) -> bool:
        column = table.columns[at]
        if at in indices:
            return not np.array_equal(column.numbers, np.arange(1, count + 1))
        return not column.numeric and not levels_of(column) and len(set(column.cells)) > max(0.9 * count, 1)

    found = (at for at in range(len(table.columns)) if at not in used and names_rows(at))
    return min(
        found,
        key=lambda at: (
            at not in indices and "name" not in table.columns[at].name.lower() and at > 0,
            table.columns[at].numeric,
        ),
        default=None,
    )


def _are_record_numbers(values: Floats) -> bool:
    """Long, hardly ever repeated, and not rounded as prices are."""
    mostly_distinct = len(values) > 3 and len(np.unique(values)) > 0.9 * len(values)
    return mostly_distinct and bool(np.median(values) >= 100_000 and np.mean(values % 10 == 0) < 0.5)


def class_count(column: Column) -> int | None:
    """How many classes the column would give, or None if it does not look like classes."""
    if column.numeric:
        kinds = np.unique(column.numbers[~np.isnan(column.numbers)])
        count, whole = len(kinds), bool((kinds == np.rint(kinds)).all())
    else:
        count, whole = sum(not is_missing(cell) for cell in set(column.cells)), True
    few = 0 < count <= min(MOST_GUESSED_CLASSES, max(len(column.cells) // 2, 3))
    return count if few and (whole or count == 2 < len(column.cells)) else None


def guess_label(table: Table, features: tuple[int, ...] = ()) -> int:
    if table.label is not None:
        return table.label
    names = [column.name.lower() for column in table.columns]
    taken = {*features, *index_columns(table)}
    free = [at for at in range(len(names)) if at not in taken]
    counts = {at: count for at in free if (count := class_count(table.columns[at]))}
    for name in (*LABEL_NAMES, *(() if "x" in names else ("y",))):
        if name in names and (names.index(name) in counts or (name in LABEL_NAMES[:4] and names.index(name) in free)):
            return names.index(name)
    if not counts:
        message = "no column looks like classes, which take only a few different values"
        if len(free) > 1 and is_continuous(table.columns[free[-1]]):
            suggestion = f"; {table.columns[free[-1]].name!r} is continuous, which suits regression"
            raise ChoiceError(message + suggestion, Remedy.REGRESSION, Remedy.LABEL)
        raise ChoiceError(message, Remedy.LABEL)

    def likelihood(at: int) -> tuple[bool, ...]:
        column = table.columns[at]
        code_like = not column.numeric or bool(np.nanmax(np.abs(column.numbers)) < 1000)  # not a year
        spare = sum(table.columns[other].numeric for other in free if other != at) >= 2 - len(features)
        last = at == free[-1] and code_like
        return spare, counts[at] > 1 or (last and len(free) == 3), last, not column.numeric, code_like, at == free[0]

    return max(counts, key=lambda at: (*likelihood(at), -counts[at]))


def rival_labels(table: Table, label: int) -> list[int]:
    """The other columns that have as good a claim to be the label."""
    if table.label is not None:
        return []
    by_name, indices = table.columns[label].name.lower() in (*LABEL_NAMES, "y"), index_columns(table, label)
    most = max(class_count(table.columns[label]) or 0, 3)  # a column of numbers with more values is a measurement
    series = Counter(_stem(column) for column in table.columns)
    if table.columns[label].numeric:
        del series[_stem(table.columns[label])]  # it is itself one of them, as in a table with no header

    def is_rival(column: Column) -> bool:
        if column.numeric and not by_name and series[_stem(column)] >= SHORTEST_SERIES:
            return False
        if by_name and column.name.lower() not in LABEL_NAMES:
            return False
        count = class_count(column) or 0
        return 2 <= count <= len(column.cells) / 2 and (by_name or count <= most or not column.numeric)

    return [at for at, column in enumerate(table.columns) if at != label and at not in indices and is_rival(column)]


def _stem(column: Column) -> str:
    """What the names of a series of measurements share, such as pixel_0_1 and pixel_7_3."""
    return re.sub(r"\d+", "", column.name)


def named_target(table: Table) -> int | None:
    """The column that the format or its name says is to be predicted."""
    names = [column.name.lower() for column in table.columns]
    wanted = (*LABEL_NAMES, *(() if "x" in names and len(names) > 2 else ("y",)))
    return next((names.index(name) for name in wanted if name in names), None) if table.label is None else table.label


def is_continuous(column: Column) -> bool:
    """Plainly so: many classes with many rows each are still classes."""
    if not column.numeric or class_count(column) is not None:
        return False
    kinds = np.unique(column.numbers[~np.isnan(column.numbers)])
    return bool((kinds != np.rint(kinds)).any()) or len(kinds) > min(len(column.cells) / 5, 200)


def continuous_target(table: Table) -> int | None:
    """The column that is most likely to be predicted, if it is plainly continuous."""
    numbers = feature_candidates(table, None)
    try:
        label = guess_label(table)
    except ChoiceError:
        return max(numbers, default=None)
    named = named_target(table)
    if named is not None and table.columns[named].name.lower() != "y":  # which may be a coordinate
        label = named
    elif table.columns[label].numeric and label != named and label > min(numbers, default=label):
        label = len(table.columns) - 1  # a code amid the numbers, such as a patient's sex, is more likely an input
    return label if is_continuous(table.columns[label]) else None


def levels_of(column: Column) -> tuple[str, ...]:
    """The values of a text column that has few enough to become indicators; otherwise none."""
    if column.numeric:
        return ()
    levels = {cell for cell in set(column.cells) if not is_missing(cell)}
    return tuple(sorted(levels)) if 1 < len(levels) <= min(MAX_LEVELS, len(column.cells) - 1) else ()


def feature_candidates(table: Table, label: int | None) -> list[int]:
    """The columns that may be features, in order, with any that never vary last."""
    excluded = {label, *index_columns(table, label)}
    usable = [at for at, column in enumerate(table.columns) if column.numeric and at not in excluded]
    constant = {
        at for at in usable if not np.fmax.reduce(table.columns[at].numbers) > np.fmin.reduce(table.columns[at].numbers)
    }
    return sorted(usable, key=constant.__contains__) if len(usable) - len(constant) >= 2 else usable
