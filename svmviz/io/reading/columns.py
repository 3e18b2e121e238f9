"""What each column of a table holds: measurements, categories, classes, or nothing to learn from."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection

import numpy as np

from svmviz.io.reading.labels import class_name
from svmviz.io.reading.numbers import is_date
from svmviz.io.reading.table import Column, Table, is_missing
from svmviz.learning.arrays import MAX_COORDINATE, Floats
from svmviz.learning.preparation import FEW_VALUES, UNSEEN
from svmviz.learning.tasks.labels import MAX_CLASSES
from svmviz.scene.dataset import QUERY

# Matched with the heading as it is written, since "valid" is no id.
INDEX_NAME = re.compile(
    r"(?i:#|no\.?|nr\.?|idx|index|obs|[psu]id|ptid|row( ?(names?|number|id))?|unnamed: \d+)"
    r"|(?i:(.*[ _.-])?(id|uuid))|.*[a-z]I[dD]"
    r"|(?i:(id|record|serial|case|patient|sample([ _.-]?code)?)[ _.-]?(no\.?|nr\.?|number))"
)
NUMBER_NAME = re.compile(r".+ (no|nr|number|code|key)|phone|zip|ticket|account|serial")
SUBJECT_NAME = re.compile(
    r"(subject|subj|patient|participant|person|individual|speaker|volunteer|donor|animal|mouse|rat|user|customer|student)"
    r"( ?(id|no|nr|number|code|name))?"
)
CLASS_NAME = re.compile(r"class(es)?( (label|code|id))?|species|variety|category|digit")
# These only tip the balance.
CLASS_HINT = re.compile(
    r"(.+ )?(status|category|response|result|type|kind|class|label|target|outcome|decision|grade|quality|digit|letter)"
    r"|purchased?|bought|default(ed)?|exited|attrition|approved|admit(ted)?|passed|fraud|spam|disease|renewed"
)
MEASURE_NAME = re.compile(
    r"(.+ )?(price|charges|rent|cost|sales|salary|wage|revenue|profit|yield|strength|expenses)|mpg|medv|.+ value"
)
IDENTIFIER = "identifier"
MOST_GRADES = 7  # more different numbers than this must show that they are codes
FEW_CODES = 10
FEWEST_SUBJECTS = 5

Levels = tuple[str, ...]  # the values of a text column; empty for one of numbers

_INNER_CAPITAL = re.compile(r"[a-z][A-Z]")
_DAY_FIRST_DATE = re.compile(r"\d{1,2}([/.-])(\d{1,2}|[A-Za-z]{3})\1(\d{2}|\d{4})( \d{1,2}:\d\d.*)?")


def is_named(column: Column, pattern: re.Pattern[str]) -> bool:
    return bool(pattern.fullmatch(column.heading))


def _folded(word: str) -> str:
    return class_name(unicodedata.normalize("NFKC", word)).casefold()


def levels_of(column: Column) -> Levels:
    """Of spellings such as Male and male, the commonest stands for all. In codes such as Aa or AaBb, case matters."""
    spellings: dict[str, list[str]] = {}
    for word, _ in column.counts.most_common():
        spellings.setdefault(_folded(word), []).append(word)
    levels = []
    for key, words in spellings.items():
        is_code = len(words) > 1 and ((len(key) < 3 and key != "no") or any(map(_INNER_CAPITAL.search, words)))
        levels += words if is_code else words[:1]
    return tuple(sorted(levels))


def values_of(column: Column, levels: Levels = ()) -> Floats:
    """The numbers, or each cell's position in `levels`, in whatever letter case. NaN is a gap."""
    if not levels:
        return np.where(np.abs(column.numbers) <= MAX_COORDINATE, column.numbers, np.nan)
    exact = {level: at for at, level in enumerate(levels)}
    folded = {_folded(level): at for level, at in reversed(exact.items())}
    code = {
        cell: exact.get(cell, np.nan if is_missing(cell) else folded.get(_folded(cell), UNSEEN))
        for cell in set(column.cells)
    }
    return np.array([code[cell] for cell in column.cells], dtype=float)


def value_count(column: Column) -> int:
    return len(column.distinct if column.numeric else column.counts)


def class_count(column: Column) -> int | None:
    """How many classes the column would give, or None if it does not look like classes."""
    count, rows = value_count(column), len(column.cells)
    if not 0 < count <= max(rows // 2, 3):
        return None
    if not column.numeric or count == 2 < rows:
        return count
    if not column.whole or (count > 3 and is_named(column, MEASURE_NAME)):
        return None
    return count if count <= MOST_GRADES or is_named(column, CLASS_NAME) or _are_class_codes(column) else None


def _are_class_codes(column: Column) -> bool:
    """Codes have about as many rows each, or are numbered in a row. So is a tally, but its rows thin out smoothly."""
    values, counts = np.unique(column.numbers[~np.isnan(column.numbers)], return_counts=True)
    in_a_row = values[0] in (-1, 0, 1) and np.ptp(values) < 1.5 * len(values)
    is_few = len(values) <= MAX_CLASSES
    if 3 * counts.min() >= counts.max():
        return bool(len(values) <= FEW_CODES or counts.min() > 3 or (in_a_row and (counts.min() > 2 or is_few)))
    roots = np.sqrt(counts)
    if np.mean(np.diff(roots) ** 2) < 0.8 * roots.var() and not is_named(column, CLASS_HINT):
        return False
    return bool(len(values) <= FEW_CODES or (in_a_row and is_few and counts.mean() >= FEW_CODES))


def is_continuous(column: Column) -> bool:
    named_classes = is_named(column, CLASS_NAME) and column.whole
    return column.numeric and class_count(column) is None and not named_classes


def holds_text(column: Column) -> bool:
    """True also for numbers that are categories: 0, 1, 2 and 3+, or the numbers of five shops."""
    if not column.numeric:
        return True
    if len(column.distinct) > FEW_VALUES or not column.whole:
        return _has_many_words(column)
    words = Counter(column.cells[row] for row in column.unusable_rows)
    return max(words.values(), default=0) > 2 or _has_many_words(column) or _is_category_id(column)


def _has_many_words(column: Column) -> bool:
    """More than slips of the hand, among whole numbers."""
    rows = column.unusable_rows
    words = {column.cells[row] for row in rows}
    return len(words) > 3 and 100 * len(rows) > len(column.cells) and column.whole


def _is_category_id(column: Column) -> bool:
    if not INDEX_NAME.fullmatch(column.name) or len(column.name) < 5:
        return False
    count = value_count(column)
    return 1 < count <= min(FEW_CODES, len(column.cells) / 5) and not names_subjects(column)


def names_subjects(column: Column) -> bool:
    """True for a column such as `patient`, unless its values are words such as yes and no."""
    if not is_named(column, SUBJECT_NAME) or value_count(column) < FEWEST_SUBJECTS:
        return False
    if column.numeric:
        return column.whole
    return value_count(column) > FEW_VALUES or all(re.search(r"\d", word) for word in column.counts)


def _is_named_identifier(column: Column) -> bool:
    if INDEX_NAME.fullmatch(column.name):
        return not _is_category_id(column)
    if is_named(column, NUMBER_NAME) and column.whole:
        return value_count(column) > max(0.9 * len(column.cells), FEW_VALUES)
    return names_subjects(column)


def index_columns(table: Table, label: int | None = None) -> list[int]:
    """Columns that identify the rows. By its values alone a column is one only if two features remain without it."""
    found = [at for at, column in enumerate(table.columns) if at != label and _is_named_identifier(column)]
    first = table.columns[0]
    others = [at for at in range(1, len(table.columns)) if at not in (label, *found)]
    if 0 in found or label == 0 or not first.numeric or table.label is not None:
        return found
    unnamed = first.name == "column 1"
    values = first.numbers[np.isfinite(first.numbers)]
    whole, distinct = first.whole, len(np.unique(values)) == len(values)
    enough = len(others) >= 2 and len(table.columns) > 3
    # Under an empty name the numbers may repeat, as pandas' do after joining two tables.
    if whole and unnamed and table.named and (distinct or enough):
        return [0, *found]
    if found or not whole or not enough:
        return found
    counts = len(values) > 2 and values.min() in (0, 1) and values.max() - values.min() == len(values) - 1
    climbs = unnamed and len(values) > 7 and bool((np.diff(values) > 0).all())
    return [0] if (distinct and (counts or climbs)) or (unnamed and _are_record_numbers(values)) else []


def _are_record_numbers(values: Floats) -> bool:
    """Long, hardly ever repeated, and not rounded as prices are."""
    mostly_distinct = len(values) > 3 and len(np.unique(values)) > 0.9 * len(values)
    return mostly_distinct and bool(np.median(values) >= 100_000 and np.mean(values % 10 == 0) < 0.5)


def counts_rows(column: Column) -> bool:
    return np.array_equal(column.numbers, np.arange(1, len(column.cells) + 1))


def _holds_dates(column: Column) -> bool:
    words = list(column.counts)[:FEW_VALUES]
    return 2 * sum(is_date(word) or bool(_DAY_FIRST_DATE.fullmatch(word)) for word in words) > len(words)


def _why_no_input(column: Column) -> str:
    if not holds_text(column):
        return "" if len(column.distinct) else "empty"
    count, filled = len(column.counts), column.counts.total()
    if not count:
        return "empty"
    if column.numeric and count > FEW_VALUES:
        return "codes"
    if not column.numeric and _holds_dates(column):
        return "dates"
    if count == 1:
        return "constant" if filled == len(column.cells) else ""  # with gaps, it is a tick
    return "text" if count == filled or count > max(filled / 2, 4) else ""


def unusable_columns(table: Table, label: int | None = None) -> dict[int, str]:
    """Each column that is no input unless the user names it → what it holds."""
    indices = index_columns(table, label)
    holds = (
        column.aside or (IDENTIFIER if at in indices else _why_no_input(column))
        for at, column in enumerate(table.columns)
    )
    return {at: kind for at, kind in enumerate(holds) if kind and at != label}


def measurements(table: Table, among: Collection[int]) -> list[int]:
    """The columns of numbers, in order, with any that never vary last."""
    numeric = [at for at in among if not holds_text(table.columns[at])]
    constant = {at for at in numeric if len(table.columns[at].distinct) < 2}
    return sorted(numeric, key=constant.__contains__) if len(numeric) - len(constant) >= 2 else numeric


def name_column(table: Table, unused: dict[int, str]) -> int | None:
    """The column that people would know the rows by: words before numbers, and never a plain count from 1."""

    def names_rows(at: int) -> bool:
        column = table.columns[at]
        if unused[at] == IDENTIFIER:
            return not counts_rows(column)
        return unused[at] != QUERY and not column.numeric and len(column.counts) > max(0.9 * len(column.cells), 1)

    def rank(at: int) -> tuple[bool, bool]:
        column = table.columns[at]
        return unused[at] != IDENTIFIER and "name" not in column.name.lower() and at > 0, column.numeric

    return min(filter(names_rows, unused), key=rank, default=None)
