"""From a Table and a choice of columns to a Scene, with a note on everything that was left out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from svmviz.learning import committee
from svmviz.learning.arrays import MAX_COORDINATE, Floats, Ints
from svmviz.learning.model import Task
from svmviz.scene import sampling
from svmviz.scene.reading.guess import feature_candidates, guess_label, index_columns
from svmviz.scene.reading.labels import MAX_CLASSES, class_name, default_positive, ordered
from svmviz.scene.reading.numbers import is_missing
from svmviz.scene.reading.table import Column, Table, distinct_names, number_column
from svmviz.scene.scene import Dataset, InputError, Scene

# Every edit copies the scene's table, so a very wide file brings only this many of its columns.
MAX_KEPT_COLUMNS = 40
MOST_LISTED = 12


@dataclass(frozen=True)
class Choice:
    """Columns by name, or by position from 1. What is None is guessed."""

    features: tuple[str, str] | None = None
    label: str | None = None
    positive: str | None = None
    task: Task = Task.CLASSES  # regression and one class can do without a label


@dataclass(frozen=True, eq=False)
class Imported:
    scene: Scene
    label: str = ""
    notes: tuple[str, ...] = ()
    skipped_lines: tuple[int, ...] = ()
    positions: dict[str, int] = field(default_factory=dict)  # each column's place in the file


def _listed(items: Sequence[object]) -> str:
    more = f" and {len(items) - MOST_LISTED:,} more" if len(items) > MOST_LISTED else ""
    return ", ".join(str(item)[:60] for item in items[:MOST_LISTED]) + more


def _column_at(names: Sequence[str], wanted: str) -> int:
    for spelled in (list(names), [name.casefold() for name in names]):
        for attempt in (wanted, wanted.strip().casefold()):
            if attempt in spelled:
                return spelled.index(attempt)
    if wanted.isdecimal() and len(wanted) < 9 and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    raise InputError(f"there is no column {wanted!r}; the {len(names)} columns are {_listed(names)}")


def _pair(names: Sequence[str], wanted: tuple[str, str]) -> tuple[int, int]:
    first, second = (_column_at(names, name) for name in wanted)
    if first == second:
        raise InputError(f"both features are {names[first]!r}: choose two different columns")
    return first, second


def _class_at(classes: Sequence[str], wanted: str) -> int:
    for spelled in (list(classes), [class_name(name).casefold() for name in classes]):
        for attempt in (wanted, class_name(wanted.strip()).casefold()):
            if attempt in spelled:
                return spelled.index(attempt)
    raise InputError(f"there is no class {wanted!r}; the classes are {_listed(classes)}")


def imported(source: Table | Scene, choice: Choice, title: str = "") -> Imported:
    if isinstance(source, Table):
        result = _from_table(*_for_task(source, choice), title)
        together = choice.positive is None and 2 < len(result.scene.data.classes) <= committee.MAX_CLASSES
        return replace(result, scene=replace(result.scene, multiclass="ovo")) if together else result
    if choice.label is not None:
        raise InputError("a scene has its labels already, so --label does not apply")
    axes = _pair(source.data.columns, choice.features) if choice.features else source.axes
    positive = source.positive if choice.positive is None else _class_at(source.data.classes, choice.positive)
    view, multiclass = source.view if axes == source.axes else None, source.multiclass * (choice.positive is None)
    return Imported(replace(source, axes=axes, positive=positive, view=view, multiclass=multiclass))


def _for_task(table: Table, choice: Choice) -> tuple[Table, Choice]:
    """Where classes do not matter, every row is given the same one. For regression, the label is the target."""
    if choice.task not in (Task.REGRESSION, Task.ONE_CLASS) or choice.positive is not None:
        return table, choice
    if choice.label is not None and choice.task == Task.ONE_CLASS:
        return table, choice
    table = _all_of_class(table, "1")
    names = [column.name for column in table.columns]
    features = choice.features
    if choice.label is not None:
        if features:
            raise InputError("for regression give --features X TARGET, or --label TARGET, not both")
        target = _column_at(names, choice.label)
        others = feature_candidates(table, target)
        features = (names[others[0] if others else target], names[target])
    return table, Choice(features)


def _all_of_class(table: Table, name: str) -> Table:
    heading = distinct_names([*(column.name for column in table.columns), "class"])[-1]
    same = Column(heading, [name] * len(table.lines), np.ones(len(table.lines)), numeric=False)
    test = _all_of_class(table.test, name) if table.test else None
    return replace(table, columns=(*table.columns, same), label=len(table.columns), test=test)


def _usable(column: Column) -> Floats:
    return np.where(np.abs(column.numbers) <= MAX_COORDINATE, column.numbers, np.nan)


def _rows(table: Table, features: Sequence[int], label: int) -> tuple[list[str], Ints, dict[int, str]]:
    """Each row's class ("" for none), the rows that have all they need, and why each other line is skipped."""
    skipped = dict(table.skipped)
    cells = list(table.columns[label].cells)
    name_of = {cell: "" if is_missing(cell) else class_name(cell) for cell in set(cells)}
    names = [name_of[cell] for cell in cells]
    complete = np.array([bool(name) for name in names], dtype=bool)
    skipped |= {table.lines[row]: f"no {table.columns[label].name}" for row in np.flatnonzero(~complete).tolist()}
    for column in (table.columns[at] for at in reversed(features)):
        if column.doubt:
            raise InputError(column.doubt)
        if not column.numeric:
            raise InputError(f"the column {column.name!r} holds text, such as {column.cells[0][:40]!r}, not numbers")
        lacking = np.isnan(_usable(column))
        complete &= ~lacking
        for row in np.flatnonzero(lacking).tolist():
            cell = column.cells[row]
            skipped[table.lines[row]] = (
                f"no {column.name}" if is_missing(cell) else f"{cell[:20]!r} is no usable number"
            )
    if not complete.any():
        why = f" (line {min(skipped)}: {skipped[min(skipped)]})" if skipped else ""
        raise InputError(f"no row has both features and a class{why}")
    return names, np.flatnonzero(complete), skipped


def _skip_note(skipped: dict[int, str], what: str = "row") -> tuple[str, ...]:
    if not skipped:
        return ()
    reasons = [f"line {line} ({skipped[line]})" for line in sorted(skipped)]
    return (f"Skipped {len(skipped):,} {what}{'s' * (len(skipped) > 1)}: {_listed(reasons)}.",)


def _from_table(table: Table, choice: Choice, title: str) -> Imported:
    names = [column.name for column in table.columns]
    if len(names) < 3:
        raise InputError(
            f"it has only the column{'s' * (len(names) > 1)} {_listed(names)}: it needs two features and a class"
            + (", or a regression machine such as svr" if len(names) == 2 else "")
        )
    chosen = _pair(names, choice.features) if choice.features else ()
    label = guess_label(table, chosen) if choice.label is None else _column_at(names, choice.label)
    if label in chosen:
        raise InputError(f"{names[label]!r} cannot be both a feature and the label")
    candidates = feature_candidates(table, label)
    features = chosen or tuple(candidates[:2])
    if len(features) < 2:
        found = f"only {names[features[0]]!r}" if features else "none"
        raise InputError(
            f"it needs two columns of numbers besides the label {names[label]!r} and any index, and has {found}"
        )

    labels, complete, skipped = _rows(table, features, label)
    counts = Counter(labels[row] for row in complete)
    kept_rows = [row for row, name in enumerate(labels) if name in counts]  # on other axes they may be complete
    if len(counts) > MAX_CLASSES:
        raise InputError(f"{names[label]!r} has {len(counts):,} different values, too many for classes: see --label")
    classes = ordered(set(counts))
    positive = _class_at(classes, default_positive(classes, counts) if choice.positive is None else choice.positive)
    spare = [at for at in candidates if at not in features and not table.columns[at].doubt]
    kept = sorted([*features, *spare[: MAX_KEPT_COLUMNS - 2]])
    code = {name: index for index, name in enumerate(classes)}
    codes = np.array([code[labels[row]] for row in kept_rows], dtype=np.intp)
    values = np.column_stack([_usable(table.columns[at])[kept_rows] for at in kept])
    data = Dataset(values, codes, np.zeros_like(codes), tuple(names[at] for at in kept), tuple(classes))
    scene = Scene(data, (kept.index(features[0]), kept.index(features[1])), positive, title=title)

    notes = [*table.notes, *_skip_note(skipped)]
    if not chosen:
        notes += [f"{names[at]!r} numbers the rows, so it is no feature." for at in index_columns(table, label)]
    if len(spare) + 2 > MAX_KEPT_COLUMNS:
        notes.append(f"The axis choosers offer {MAX_KEPT_COLUMNS} of the {len(spare) + 2:,} columns of numbers.")
    lines = {labels[row]: table.lines[row] for row in reversed(complete.tolist())}
    result = Imported(
        scene,
        names[label],
        (*notes, *_class_notes(counts, lines)),
        tuple(sorted(skipped)),
        {name: at for at, name in enumerate(names)},
    )
    return with_test_file(result, table.test) if table.test else result


def _class_notes(counts: Counter[str], first_lines: dict[str, int]) -> list[str]:
    notes = []
    if len(counts) > 2 and counts.total() > 4 * len(counts):
        lone = [f"{name!r} on line {first_lines[name]}" for name, count in counts.items() if count == 1]
        notes += [f"A class of one point may be a typo: {_listed(lone)}."] if lone else []
    spellings = Counter(name.casefold() for name in counts)
    alike = [f"{name!r} (line {first_lines[name]})" for name in sorted(counts) if spellings[name.casefold()] > 1]
    return notes + ([f"These classes differ only in case, and are kept apart: {_listed(alike)}."] if alike else [])


def _as_table(scene: Scene) -> Table:
    data, rows = scene.data, scene.rows
    labels = Column("", [data.classes[label] for label in scene.labels], np.zeros(len(rows)), numeric=False)
    columns = [number_column(name, data.values[rows, at]) for at, name in enumerate(data.columns)]
    return Table((*columns, labels), range(1, len(rows) + 1), label=len(columns))


def with_test_file(training: Imported, source: Table | Scene) -> Imported:
    """The rows of `source` as the test points. Columns are matched by name, or by position where names are lacking."""
    table, scene = source if isinstance(source, Table) else _as_table(source), training.scene
    unlabelled = not scene.uses_classes and (len(scene.data.classes) == 1 or len(table.columns) < 3)
    table = _all_of_class(table, scene.data.classes[0]) if unlabelled else table
    names = [column.name for column in table.columns]
    label = names.index(training.label) if table.named and training.label in names else None
    label = table.label if unlabelled else label
    if label is None and not table.named and len(names) == len(training.positions):
        label = training.positions[training.label]
    if label is None:
        label = guess_label(table)
    candidates = feature_candidates(table, label)
    if table.named and set(scene.axis_names) <= set(names):
        places = [names.index(name) if name in names else None for name in scene.data.columns]
    elif len(candidates) == len(scene.data.columns) and not (table.named and set(scene.data.columns) & set(names)):
        places = [*sorted(candidates)]
    else:
        raise InputError(f"it lacks the training points' columns {_listed(scene.axis_names)}; it has {_listed(names)}")
    labels, complete, skipped = _rows(table, [places[axis] or 0 for axis in scene.axes], label)

    code = {class_name(name): index for index, name in enumerate(scene.data.classes)}
    for row in complete.tolist():
        if labels[row] not in code:
            known = _listed(scene.data.classes)
            raise InputError(
                f"line {table.lines[row]}: the class {labels[row]!r} is none of the training classes, {known}"
            )
    missing = np.full(len(labels), np.nan)
    values = np.column_stack([missing if at is None else _usable(table.columns[at]) for at in places])[complete]
    scene = sampling.with_test_rows(scene, values, np.array([code[labels[row]] for row in complete], dtype=np.intp))
    return replace(training, scene=scene, notes=training.notes + _skip_note(skipped, "test row"))
