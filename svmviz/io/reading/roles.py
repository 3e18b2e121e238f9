"""The part that each column of a table plays, given what the user asked, and which rows are complete."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from svmviz.io.reading.choice import Choice, ChoiceError, Remedy, UnclearLabel, groups_at, listed, pair_at, position_of
from svmviz.io.reading.columns import (
    IDENTIFIER,
    Levels,
    class_count,
    counts_rows,
    holds_text,
    is_continuous,
    levels_of,
    measurements,
    name_column,
    unusable_columns,
    value_count,
    values_of,
)
from svmviz.io.reading.guess import giveaways, is_measured, label_candidates, named_targets, subject_column
from svmviz.io.reading.labels import class_name
from svmviz.io.reading.numbers import with_days
from svmviz.io.reading.table import Column, Table, distinct_names, is_missing
from svmviz.learning.arrays import Ints
from svmviz.learning.capabilities import Capability
from svmviz.learning.plurals import counted
from svmviz.learning.preparation import FEW_VALUES, UNSEEN
from svmviz.learning.tasks import REGRESSION, TWO_CLASSES, Task
from svmviz.learning.tasks.labels import MAX_CLASSES
from svmviz.scene.scene import InputError


@dataclass(frozen=True)
class Roles:
    """Positions in `table`."""

    table: Table
    task: Task
    predicted: int | None  # the label or the target; a task may need neither
    inputs: tuple[int, ...]
    axes: tuple[int, ...]  # up to two
    unusable: dict[int, str] = field(default_factory=dict)  # a column → what it holds
    subject: int | None = None

    @property
    def target(self) -> int | None:
        return self.predicted if Capability.TARGET in self.task.capabilities else None

    @property
    def label(self) -> int | None:
        return self.predicted if self.target is None else None

    @property
    def needed(self) -> tuple[int, ...]:
        return self.inputs if self.target is None else (*self.inputs, self.target)


def all_of_class(table: Table, name: str) -> Table:
    """With a last column that gives every row this class."""
    heading = distinct_names([*table.names, "class"])[-1]
    same = Column(heading, [name] * len(table.lines), np.ones(len(table.lines)), numeric=False)
    test = all_of_class(table.test, name) if table.test else None
    return replace(table, columns=(*table.columns, same), label=len(table.columns), test=test)


def roles_of(table: Table, choice: Choice) -> Roles:
    predicts = choice.task is None or bool(choice.task.capabilities & (Capability.CLASSES | Capability.TARGET))
    if not predicts and choice.label is None:
        table = table.unlabelled or table
    names = table.names
    axes = pair_at(names, choice.features) if choice.features else ()
    named = tuple(dict.fromkeys(position_of(names, name) for name in choice.train_on))
    groups = None if choice.groups is None else groups_at(names, choice.groups)
    if predicts and len(names) < 2:
        raise InputError(f"it has only the column {listed(names)}: it needs a feature and a class")
    if choice.label is not None:
        predicted: int | None = position_of(names, choice.label)
    elif predicts or choice.positive is not None:
        predicted = _predicted(table, choice, axes, (*named, *([] if groups is None else [groups])))
    else:
        predicted = None
    task = choice.task or TWO_CLASSES
    if choice.task is None and choice.positive is None and predicted is not None and is_measured(table, predicted):
        task = REGRESSION
    has_target = Capability.TARGET in task.capabilities
    if predicted is not None and predicted in (*named, *(() if has_target else axes)):
        raise InputError(f"{names[predicted]!r} cannot be both a feature and the label")
    if predicted is not None and predicted == groups:
        raise InputError(f"{names[predicted]!r} cannot be both the groups and the label")
    unusable = unusable_columns(table, predicted)
    if predicted is None:
        unusable |= dict.fromkeys(_unwanted_label(table, (*unusable, *axes, *named)), "label")
    if has_target:
        table, unusable = _with_series_input(table, predicted, (*axes, *named), unusable)
    if (subject := subject_column(table, predicted, unusable)) is not None:
        unusable[subject] = table.columns[subject].aside or IDENTIFIER
    if groups is not None:
        unusable.setdefault(groups, "groups")
    roles = Roles(table, task, predicted, (), axes, unusable, subject if choice.groups is None else groups)
    return _with_inputs(roles, choice, named)


def _predicted(table: Table, choice: Choice, axes: tuple[int, ...], taken: tuple[int, ...]) -> int:
    columns = table.columns
    if choice.asks_for_target:
        return axes[1] if axes and not choice.names_inputs else _target(table, axes, taken)
    found = label_candidates(table, (*axes, *taken))
    if choice.positive is not None and table.label is None:
        wanted = class_name(choice.positive.strip()).casefold()
        classes = [at for at in range(len(columns)) if at not in (*axes, *taken) and class_count(columns[at])]
        holding = [at for at in classes if wanted in {class_name(cell).casefold() for cell in columns[at].counts}]
        doubtful = len(found) != 1 or is_continuous(columns[found[0]])
        found = [at for at in found if at in holding] or (holding if doubtful else []) or found
    if choice.task is not None and Capability.TWO_SIDES in choice.task.capabilities:
        found = [at for at in found if not is_continuous(columns[at])] or found[-1:]
        if found and choice.positive is None and _has_a_class_per_row(table, found[0]):
            name = columns[found[0]].name
            message = f"the target {name!r} is continuous, so it suits regression and gives no classes"
            raise ChoiceError(message, Remedy.REGRESSION, Remedy.LABEL)
    if not found and axes and choice.task is None and not choice.names_inputs:
        return axes[1]
    if not found:
        raise ChoiceError("no column looks like classes, which take only a few values, or like a target", Remedy.LABEL)
    if len(found) > 1:
        others = sorted(set(range(len(columns))) - unusable_columns(table).keys())
        twins = [(columns[twin].name, columns[at].name) for at in found for twin in giveaways(table, at, others)]
        raise UnclearLabel([columns[at].name for at in found], twins[:1])
    return found[0]


def _has_a_class_per_row(table: Table, at: int) -> bool:
    """Whole numbers are taken at their word if the file says that they are the label."""
    column = table.columns[at]
    could_be_codes = len(column.distinct) <= MAX_CLASSES and column.whole
    return is_measured(table, at) and not (could_be_codes and named_targets(table, [at]) == [at])


def _target(table: Table, axes: tuple[int, ...], taken: tuple[int, ...]) -> int:
    """What would be predicted anyway, if that is a number; or else the second axis, or the last column of numbers."""
    columns, unusable = table.columns, unusable_columns(table)
    numbers = measurements(table, [at for at in range(len(columns)) if at not in unusable and at not in taken])
    varied = [at for at in numbers if value_count(columns[at]) > 1]
    found = [at for at in label_candidates(table, taken) if at in varied]
    measured = [at for at in found if is_continuous(columns[at])]
    if len(measured) > 1 and not axes:
        raise UnclearLabel([columns[at].name for at in measured])
    named = [at for at in named_targets(table, varied) if at in varied]
    for guess in (*named, *axes[1:], *measured, *found[-1:], *sorted(varied or numbers, reverse=True)):
        if guess not in taken:
            return guess
    raise ChoiceError("no column of numbers is left to be the target", Remedy.LABEL)


def _unwanted_label(table: Table, taken: Collection[int]) -> list[int]:
    """For a task that needs no label, the file's own is no input."""
    free = [at for at in range(len(table.columns)) if at not in taken]
    if table.label is not None or len(table.columns) < 3:
        return [at for at in free if at == table.label]
    found = [at for at in label_candidates(table) if at in free]
    return [at for at in found[-1:] if class_count(table.columns[at]) or named_targets(table, [at])]


def _with_series_input(
    table: Table, target: int | None, named: Collection[int], unusable: dict[int, str]
) -> tuple[Table, dict[int, str]]:
    """A series with no other input of numbers runs along its dates, or else its index."""
    columns = table.columns
    others = [at for at in range(len(columns)) if at != target and at not in unusable]
    alone = not measurements(table, others)
    dated = with_days(table, [columns[at].name for at in (unusable if alone else named) if at != target])
    along = [at for at in unusable if dated.columns[at] is not columns[at]]
    if not others and not along:
        along = [at for at, kind in unusable.items() if kind == IDENTIFIER and columns[at].numeric][:1]
    return dated, {at: kind for at, kind in unusable.items() if at not in along}


def _with_inputs(roles: Roles, choice: Choice, named: tuple[int, ...]) -> Roles:
    """And axes among them, if none were asked for."""
    table, target = roles.table, roles.target
    usable = [at for at in range(len(table.columns)) if at != roles.predicted and at not in roles.unusable]
    numbers = measurements(table, usable)
    every = sorted(usable, key=lambda at: holds_text(table.columns[at])) if choice.takes_all else []
    inputs = tuple(dict.fromkeys([*every, *named])) or tuple(at for at in roles.axes if at != target)
    if not inputs:
        besides = "" if roles.predicted is None else f" besides the label {table.columns[roles.predicted].name!r}"
        unused = listed([f"{table.columns[at].name!r} ({kind})" for at, kind in roles.unusable.items()])
        message = f"it has no column to learn from{besides}" + f"; it passes over {unused}" * bool(unused)
        dated = target is not None and "dates" in roles.unusable.values()
        raise InputError(message + ". Regression reads only dates written like 2021-03-01" * dated)
    drawable = list(dict.fromkeys([*(() if every else measurements(table, named)), *numbers]))
    axes = roles.axes or (tuple(drawable[:2]) if target is None else (*drawable[:1], target))
    return replace(roles, inputs=inputs, axes=axes)


def kept_columns(roles: Roles) -> tuple[dict[int, Levels], dict[int, str], int | None]:
    """The columns of numbers and then those of text, each with its levels; those passed over; the one of names."""
    columns, used = roles.table.columns, {*roles.needed, *roles.axes}
    numeric = [at for at in roles.needed if at == roles.target or not holds_text(columns[at])]
    for at in (*reversed(roles.axes), *numeric):
        require_numbers(columns[at])
    doubtful = {at: "unclear numbers" for at, column in enumerate(columns) if column.doubt and column.numeric}
    unused = {at: kind for at, kind in (doubtful | roles.unusable).items() if at not in used and at != roles.label}
    naming = name_column(roles.table, {at: kind for at, kind in unused.items() if at != roles.subject})
    numbers, texts = dict[int, Levels](), dict[int, Levels]()
    for at, column in enumerate(columns):
        holds_nothing = unused.get(at) == "empty" or (unused.get(at) == IDENTIFIER and counts_rows(column))
        if at in (roles.label, naming) or (holds_nothing and at != roles.subject):
            continue
        if at in (*roles.axes, roles.target) or not (at in unused or holds_text(column)):
            numbers[at] = ()
        elif not (levels := levels_of(column)):
            raise InputError(f"the column {column.name!r} is empty")
        elif at in used and len(levels) == column.counts.total() > FEW_VALUES:
            raise InputError(f"the column {column.name!r} holds text that never repeats, so it is no input")
        else:
            texts[at] = levels
    return numbers | texts, {at: kind for at, kind in unused.items() if at != naming}, naming


def require_numbers(column: Column) -> None:
    if column.doubt:
        raise InputError(column.doubt)
    if not column.numeric:
        raise InputError(f"the column {column.name!r} holds text, such as {column.cells[0][:40]!r}, not numbers")


def complete_rows(
    table: Table, needed: Sequence[tuple[int, Levels]], label: int, classes: Collection[str] = ()
) -> tuple[list[str], Ints, dict[int, str]]:
    """Each row's class ("" for none), the rows that have all they need, and why each other line is skipped."""
    skipped = dict(table.skipped)
    cells = list(table.columns[label].cells)
    known = tuple(classes) or levels_of(table.columns[label]) or ("",)  # which decides if NA is a class, and Yes is yes
    distinct = Column("", list(set(cells)), np.zeros(0), numeric=False)
    name_of = {
        cell: "" if np.isnan(code) else class_name(cell if code == UNSEEN else known[int(code)])
        for cell, code in zip(distinct.cells, values_of(distinct, known).tolist(), strict=True)
    }
    names = [name_of[cell] for cell in cells]
    complete = np.array([bool(name) for name in names], dtype=bool)
    skipped |= {table.lines[row]: f"no {table.columns[label].name}" for row in np.flatnonzero(~complete).tolist()}
    for at, levels in reversed(needed):
        column = table.columns[at]
        lacking = np.isnan(values_of(column, levels))
        complete &= ~lacking
        for row in np.flatnonzero(lacking).tolist():
            cell = column.cells[row]
            why = f"no {column.name}" if is_missing(cell) else f"{cell[:20]!r} is no usable number"
            skipped[table.lines[row]] = why
    if not complete.any():
        why = f" (line {min(skipped)}: {skipped[min(skipped)]})" if skipped else ""
        raise InputError(f"no row has its features and a class{why}")
    return names, np.flatnonzero(complete), skipped


def skip_note(skipped: dict[int, str], what: str = "row") -> tuple[str, ...]:
    reasons = [f"line {line} ({skipped[line]})" for line in sorted(skipped)]
    return (f"Skipped {counted(len(skipped), what)}: {listed(reasons)}.",) if skipped else ()
