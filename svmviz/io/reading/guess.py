"""Which column is to be predicted, which input gives it away, and which names the subject of each row."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmviz.io.reading.columns import (
    CLASS_HINT,
    CLASS_NAME,
    FEW_CODES,
    FEWEST_SUBJECTS,
    IDENTIFIER,
    MEASURE_NAME,
    class_count,
    holds_text,
    is_continuous,
    is_named,
    levels_of,
    measurements,
    names_subjects,
    unusable_columns,
    value_count,
    values_of,
)
from svmviz.io.reading.table import Column, Table
from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.preparation import FEW_VALUES, Preparation
from svmviz.learning.tasks.labels import MAX_CLASSES
from svmviz.scene.dataset import MOST_EXERCISE_ROWS, QUERY

# Such a column is what is to be predicted, wherever it stands. The first kind outranks the second.
TARGET_NAME = re.compile(r"(class |true )?labels?|target( (class|label|variable|value))?")
LABEL_NAME = re.compile(r"class(es)?|classification|y|species|variety|outcome|diagnosis|survived|churn(ed)?")
INPUT_NAME = re.compile(r"sex|gender|age|year|month|day|weekday|hour|season|region|country|state|city|batch|fold")
SHORTEST_SERIES = 4
SAMPLED_ROWS, SAMPLED_COLUMNS = 2000, 40
# Shares of a column's variance that the other columns explain.
UNRELATED, RELATED, DETERMINED = 0.1, 0.25, 0.9


def named_targets(table: Table, among: Collection[int]) -> list[int]:
    """The columns that the format or their names say are to be predicted."""
    if table.label is not None:
        return [table.label]
    beside_x = len(table.columns) > 2 and any(column.name.lower() == "x" for column in table.columns)
    named = [at for at in among if not (beside_x and table.columns[at].name.lower() == "y")]
    return next(filter(None, (_named(table, named, name) for name in (TARGET_NAME, LABEL_NAME))), [])


def _named(table: Table, among: Collection[int], pattern: re.Pattern[str]) -> list[int]:
    return [at for at in among if is_named(table.columns[at], pattern)]


def label_candidates(table: Table, taken: Collection[int] = ()) -> list[int]:
    """The one column to predict. There are several where that is in doubt, and none if no column could be it."""
    if table.label is not None:
        return [table.label]
    columns, unusable = table.columns, unusable_columns(table)
    free = [at for at in range(len(columns)) if at not in taken and unusable.get(at) != IDENTIFIER]
    inputs = [at for at in free if at not in unusable]
    possible = [at for at in free if not columns[at].aside and (at in inputs or class_count(columns[at]))]
    varied = [at for at in possible if value_count(columns[at]) > 1 and unusable.get(at) != "dates"]
    if named := named_targets(table, possible) or named_targets(table, free):
        return named if len(named) > 1 else _with_rivals(table, named[0], varied, inputs)
    if len(possible) + len(taken) == 3 and possible and not any(class_count(columns[at]) for at in varied):
        varied = possible if value_count(columns[possible[-1]]) == 1 else varied  # points that are all of one class
    if len(varied) < 2:
        return varied or possible[-1:]
    if len(table.lines) <= MOST_EXERCISE_ROWS:
        return _in_exercise(table, varied)
    found = _Ends(table, varied, inputs).candidates()
    return found if len(found) > 1 else _with_rivals(table, found[0], varied, inputs)


def _with_rivals(table: Table, label: int, varied: list[int], inputs: list[int]) -> list[int]:
    """Its name or place is not enough if another column repeats it, or if only a likely rival can be predicted."""
    columns, ends = table.columns, _Ends(table, varied, inputs)
    if is_named(columns[label], TARGET_NAME) or label not in varied or len(table.lines) <= MOST_EXERCISE_ROWS:
        return [label]
    if twins := _twins(table, label, varied):
        rivals = [at for at in ends.plausible if at in (varied[0], varied[-1], *ends.hinted) and at not in twins]
        return sorted({*rivals, label})
    rivals = [at for at in {*ends.hinted, *({varied[-1]} & {*ends.plausible})} if at != label][:SHORTEST_SERIES]
    if rivals and ends.explained(label) < UNRELATED:
        return sorted([label, *(at for at in rivals if ends.explained(at) > RELATED)])
    return [label]


def _twins(table: Table, label: int, others: Sequence[int]) -> list[int]:
    """The columns that are these classes in other words."""
    count = class_count(table.columns[label])
    return giveaways(table, label, [label, *(at for at in others if value_count(table.columns[at]) == count)])


def _in_exercise(table: Table, varied: list[int]) -> list[int]:
    """Among a few rows of small whole numbers, every column looks like classes."""
    columns, last = table.columns, varied[-1]
    if len(varied) == 2 and all(columns[at].numeric for at in varied) and not _has_signs(columns[varied[0]]):
        return [last]

    def claim(at: int) -> tuple[bool, ...]:
        column = columns[at]
        repeats, hinted = value_count(column) < len(column.cells), is_named(column, CLASS_HINT)
        if at == last:
            return hinted, repeats or _has_signs(column), not column.numeric or value_count(column) == 2, True
        return hinted, repeats, not column.numeric or _has_signs(column), False

    classes = [at for at in varied if class_count(columns[at]) and not is_named(columns[at], INPUT_NAME)]
    if not classes or is_named(columns[last], MEASURE_NAME):
        return [last]
    best = max(classes, key=claim)
    if last in classes or claim(best)[0] or (best == varied[0] and claim(best)[2]):
        return [best]
    return [best, last] if claim(best)[2] or value_count(columns[best]) == 2 else [last]


def _has_signs(column: Column) -> bool:
    return column.distinct.tolist() == [-1, 1]


@dataclass(frozen=True)
class _Ends:
    """A table whose label has no sure name. The first and last columns are weighed by their names and their values."""

    table: Table
    varied: list[int]  # the columns that could be predicted
    inputs: list[int]

    @cached_property
    def classes(self) -> list[int]:
        columns = self.table.columns
        return [at for at in self.varied if class_count(columns[at]) or not columns[at].numeric]

    @cached_property
    def plausible(self) -> list[int]:
        """Those classes that are not commonly inputs, as sex and year are."""
        return [at for at in self.classes if not is_named(self.table.columns[at], INPUT_NAME)]

    @cached_property
    def hinted(self) -> list[int]:
        """The columns whose names are often those of a label or of a target."""
        measures = [at for at in _named(self.table, self.varied, MEASURE_NAME) if at not in self.classes]
        return sorted([*measures, *_named(self.table, self.classes, CLASS_HINT)])

    def explained(self, at: int, without: int | None = None) -> float:
        inputs = [other for other in self.inputs if other not in (at, without)]
        return _explained(self.table, at, inputs, at in self.classes)

    def candidates(self) -> list[int]:
        first, last = self.varied[0], self.varied[-1]
        if last in self.hinted:
            return [last]
        if len(self.varied) == 2:
            column = self.table.columns[first]
            return [first] if self.classes == [first] and (not column.numeric or _has_signs(column)) else [last]
        if last not in self.classes:
            return self._ending_in_measurements(first, last)
        if first in self.plausible:
            return self._between_classes(first, last) if last in self.plausible else [first]
        if first in self.hinted:
            return [first, last] if last in self.plausible else [first]
        if last in self.plausible or (self.classes == [last] and not self.table.columns[last].numeric):
            return [last]
        return [*(self.hinted or self.plausible or [first]), last]

    def _ending_in_measurements(self, first: int, last: int) -> list[int]:
        if self.hinted:
            return [first] if first in self.hinted else [*self.hinted, last]
        alone = [at for at in self.classes if _stands_alone(self.table, at, self.classes)]
        leads = first in alone and first in self.plausible
        if leads and _is_in_series(self.table, last):
            return [first]
        if (fit := self.explained(last)) < RELATED:
            return [first] if leads else [*sorted({*alone, first} & {*self.classes}), last]
        # Classes that the measurements follow may be the label. Those that they know nothing of are inputs.
        rivals = [at for at in alone if self.explained(at, last) > RELATED]
        if fit > DETERMINED:
            return [first, last] if first in rivals else [last]
        return [first] if leads and first in rivals else [*rivals, last]

    def _between_classes(self, first: int, last: int) -> list[int]:
        table = self.table
        as_first, as_last = self.explained(first, last), self.explained(last, first)
        if first in self.hinted and (as_first > as_last or giveaways(table, last, self.inputs)):
            return [first]
        in_series = table.named and _is_in_series(table, last) and not _is_in_series(table, first)
        if in_series or (_is_like_many(table, last) and not _is_like_many(table, first)):
            return [first] if as_first > UNRELATED or first in self.hinted else [first, last]
        if as_first > as_last + RELATED:
            return [first] if as_last < UNRELATED else [first, last]
        return [last]


def _stands_alone(table: Table, at: int, classes: list[int]) -> bool:
    """True if no other column has as few values, or none holds text as it does."""
    column, others = table.columns[at], [table.columns[other] for other in classes if other != at]
    if not column.numeric:
        return all(other.numeric for other in others)
    return all(other.numeric and value_count(other) > value_count(column) for other in others)


def _is_in_series(table: Table, at: int) -> bool:
    """Such as pixel_7_3, y after x, or any column of a table with no header."""
    stems = [re.sub(r"\d+|^[xyz]$", "", column.name.lower()) for column in table.columns]
    return stems.count(stems[at]) >= (2 if stems[at] in ("", "x", "column ") else SHORTEST_SERIES)


def _is_like_many(table: Table, at: int) -> bool:
    """True if several other columns take much the same whole numbers, as scores on one scale do."""
    own = set(table.columns[at].distinct.tolist()) if table.columns[at].numeric else set()
    others = (set(column.distinct[:100].tolist()) for column in table.columns[-SAMPLED_COLUMNS:] if column.numeric)
    return len(own) > 3 and sum(len(own & other) > 0.7 * len(own | other) for other in others) >= SHORTEST_SERIES


def _encoded(table: Table, columns: Sequence[int], text: Collection[int], rows: slice) -> Floats:
    """Centred, and with a spread of 1."""
    levels = [levels_of(table.columns[at]) if at in text else () for at in columns]
    cells = np.column_stack([values_of(table.columns[at], own)[rows] for at, own in zip(columns, levels, strict=True)])
    preparation = Preparation(cells, "standard", {at: len(own) for at, own in enumerate(levels) if own})
    return preparation.scaler(preparation.inputs)


def _explained(table: Table, at: int, inputs: list[int], as_classes: bool) -> float:
    """The adjusted R² of a least-squares fit, on a sample of the table."""
    if not inputs:
        return 0.0
    rows = slice(None, None, len(table.lines) // SAMPLED_ROWS + 1)
    inputs = inputs[:: len(inputs) // min(SAMPLED_COLUMNS, len(table.lines) // 3) + 1]
    x = _encoded(table, inputs, [other for other in inputs if holds_text(table.columns[other])], rows)
    y = _encoded(table, [at], [at] * as_classes, rows)
    weights, _, rank, _ = np.linalg.lstsq(x, y)
    if len(y) <= 2 * rank or not y.any():
        return 0.0
    return max(1 - float(((y - x @ weights) ** 2).sum() / (y**2).sum()) * (len(y) - 1) / (len(y) - 1 - rank), 0.0)


def is_measured(table: Table, label: int) -> bool:
    """True if the column to predict calls for regression. Beside one column of numbers, it must plainly be classes."""
    column = table.columns[label]
    if len(table.columns) > 2 or not all(each.numeric for each in table.columns) or table.label is not None:
        return is_continuous(column)
    plain = 1 < len(column.distinct) <= len(column.cells) // 3 or column.distinct.tolist() in ([-1, 1], [0, 1])
    named = is_named(column, CLASS_NAME) or column.name.lower() == "label"
    return is_continuous(column) or not (plain or named)


def _codes(column: Column) -> Floats:
    return column.numbers if column.numeric else values_of(column, levels_of(column))


def _pairs(column: Column, wanted: Floats) -> Floats:
    pairs = np.column_stack([_codes(column), wanted])
    return pairs[~np.isnan(pairs).any(axis=1)]


def _decides(column: Column, label: Floats) -> bool:
    """True if each of its values has a single class."""
    own, classes = _pairs(column, label).T
    _, firsts, values = np.unique(own, return_index=True, return_inverse=True)
    return bool(2 * len(own) >= len(label) and (classes[firsts][values] == classes).all())


def _is_multiple(column: Column, target: Floats) -> bool:
    pairs = _pairs(column, target)
    if 2 * len(pairs) < len(target) or not np.ptp(pairs, axis=0).all():
        return False
    return bool(abs(np.corrcoef((pairs / np.abs(pairs).max(axis=0)).T)[0, 1]) > 1 - 1e-6)


def _is_cut_from(column: Column, label: Floats) -> bool:
    """True if one threshold parts two classes in the thick of the values. Classes that are merely apart leave room."""
    values, classes = _pairs(column, label).T
    first = classes == classes[:1]
    if min(np.count_nonzero(first), np.count_nonzero(~first)) < FEW_VALUES:
        return False
    room = max(values[first].min() - values[~first].max(), values[~first].min() - values[first].max())
    return bool(0 < room < 0.1 * values.std())


def giveaways(table: Table, label: int, inputs: Sequence[int]) -> list[int]:
    """The inputs that are the label in other words."""
    wanted, others = table.columns[label], {at: table.columns[at] for at in inputs if at != label}
    if len(table.lines) <= MOST_EXERCISE_ROWS or len(inputs) < 2 or value_count(wanted) < 2:
        return []
    codes = _codes(wanted)
    if is_continuous(wanted):
        return [at for at, column in others.items() if column.numeric and _is_multiple(column, codes)]
    most = min(len(table.lines) / 5, MAX_CLASSES)

    def gives_away(column: Column) -> bool:
        if value_count(column) > most:
            return column.numeric and value_count(wanted) == 2 and _is_cut_from(column, codes)
        return value_count(column) >= value_count(wanted) and _decides(column, codes)

    return [at for at, column in others.items() if gives_away(column)]


def subject_column(table: Table, label: int | None, unusable: dict[int, str]) -> int | None:
    """An identifier that repeats, or else a column of many words or codes, whose rows are much alike for each."""
    columns = table.columns
    if queries := [at for at, kind in unusable.items() if kind == QUERY and value_count(columns[at]) > 1]:
        return queries[0]
    classes = 0 if label is None else class_count(columns[label]) or 0

    def repeats(at: int) -> bool:
        if at == label or not FEWEST_SUBJECTS <= value_count(columns[at]) <= 0.9 * len(table.lines):
            return False
        # Where each subject is a class of its own, a fold would lack the classes that it is asked about.
        return (
            label is None
            or value_count(columns[at]) >= 2 * classes
            or not _decides(columns[at], _codes(columns[label]))
        )

    named = [at for at, kind in unusable.items() if kind == IDENTIFIER and repeats(at)]
    if named := [at for at in named if not re.fullmatch(r"(?i)column 1|unnamed.*|idx|index|row.*", columns[at].name)]:
        return max(named, key=lambda at: (names_subjects(columns[at]), value_count(columns[at])))
    coded = [at for at, column in enumerate(columns) if column.whole and value_count(column) >= FEW_CODES]
    coded = [at for at in coded[:SAMPLED_COLUMNS] if unusable.get(at) != "dates" and repeats(at)]
    measured = measurements(table, [at for at in range(len(columns)) if at != label and at not in unusable])
    return next((at for at in coded if _has_alike_rows(table, at, measured[:SAMPLED_COLUMNS], label)), None)


def _has_alike_rows(table: Table, at: int, measured: list[int], label: int | None) -> bool:
    column, others, rows = table.columns[at], [other for other in measured if other != at], slice(SAMPLED_ROWS)
    if len(others) < 2:
        return False
    values, codes = _encoded(table, others, (), rows), _codes(column)[rows]
    groups = np.unique(codes, return_inverse=True, equal_nan=False)[1]
    one_label_each = label is not None and _decides(column, _codes(table.columns[label]))
    many = value_count(column) >= FEW_VALUES
    if column.numeric and np.mean((values.T @ _encoded(table, [at], (), rows) / len(codes)) ** 2) > RELATED:
        return False  # it runs with the others, as an age would
    limit = 0.5 if many and one_label_each else 0.15 if many or one_label_each else 0
    return groups.max() < 0.9 * len(groups) and _spread_within(values, groups) < limit


def _spread_within(values: Floats, groups: Ints) -> float:
    """The variance within the groups, as a share of the whole."""
    sums = np.zeros((groups.max() + 1, values.shape[1]))
    np.add.at(sums, groups, values)
    within = ((values - (sums / np.bincount(groups)[:, None])[groups]) ** 2).sum() / max(len(values) - len(sums), 1)
    return float(within / (values.var(axis=0).sum() or 1.0))
