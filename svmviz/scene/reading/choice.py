"""What the user asked of a table, and which of its columns that means."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from svmviz.learning.capabilities import Capability
from svmviz.learning.tasks import TWO_CLASSES, Task
from svmviz.learning.tasks.labels import MAX_CLASSES
from svmviz.scene.reading.dates import with_days
from svmviz.scene.reading.guess import (
    class_count,
    feature_candidates,
    guess_label,
    index_columns,
    is_continuous,
    named_target,
)
from svmviz.scene.reading.labels import class_name
from svmviz.scene.reading.remedies import ChoiceError, Remedy
from svmviz.scene.reading.table import Column, Table, distinct_names
from svmviz.scene.scene import InputError

MOST_LISTED = 12


@dataclass(frozen=True)
class Choice:
    """Columns by name, or by position from 1. What is None is guessed."""

    features: tuple[str, str] | None = None  # the plot's axes
    label: str | None = None  # or the target, for a task that has one
    positive: str | None = None
    task: Task = TWO_CLASSES
    # With neither of these, the model trains on the plotted columns.
    train_on: tuple[str, ...] = ()
    all_numbers: bool = False  # train on every usable column of numbers too
    label_is_a_guess: bool = False  # though it is named, so that it stays while other columns are chosen
    tags: tuple[str, ...] = ()  # 0/1 columns, in place of a label
    matrix: bool = False  # the columns of numbers are a precomputed kernel

    @property
    def guesses_label(self) -> bool:
        return self.label is None or self.label_is_a_guess

    @property
    def names_inputs(self) -> bool:
        return bool(self.train_on or self.all_numbers)


@dataclass(frozen=True)
class Roles:
    """Positions in `table`, which has gained a label if the task needs none."""

    table: Table
    label: int
    axes: tuple[int, ...]  # one or two
    candidates: list[int]  # the columns of numbers that could be inputs
    inputs: tuple[int, ...] | None = None
    target: int | None = None
    given_label: int | None = None  # the file's own column that is the label or the target
    identifiers: tuple[int, ...] = ()  # columns known to be such, whatever their names and values suggest

    @property
    def needed(self) -> tuple[int, ...]:
        return self.axes if self.inputs is None else self.inputs if self.target is None else (*self.inputs, self.target)


def listed(items: Sequence[object]) -> str:
    more = f" and {len(items) - MOST_LISTED:,} more" if len(items) > MOST_LISTED else ""
    return ", ".join(str(item)[:60] for item in items[:MOST_LISTED]) + more


def position_of(names: Sequence[str], wanted: str, kind: str = "column") -> int:
    if wanted in names:  # the quick way, as thousands may be named
        return names.index(wanted)
    for spelled in (list(names), [name.casefold() for name in names]):
        for attempt in (wanted, wanted.strip().casefold()):
            if attempt in spelled:
                return spelled.index(attempt)
    if wanted.isdecimal() and len(wanted) < 9 and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    raise InputError(f"there is no {kind} {wanted!r}; the {len(names)} {kind}s are {listed(names)}")


def pair_at(names: Sequence[str], wanted: tuple[str, str]) -> tuple[int, int]:
    first, second = (position_of(names, name) for name in wanted)
    if first == second:
        raise InputError(f"both features are {names[first]!r}: choose two different columns")
    return first, second


def class_at(classes: Sequence[str], wanted: str) -> int:
    for spelled in (list(classes), [class_name(name).casefold() for name in classes]):
        for attempt in (wanted, class_name(wanted.strip()).casefold()):
            if attempt in spelled:
                return spelled.index(attempt)
    raise InputError(f"there is no class {wanted!r}; the classes are {listed(classes)}")


def all_of_class(table: Table, name: str) -> Table:
    heading = distinct_names([*(column.name for column in table.columns), "class"])[-1]
    same = Column(heading, [name] * len(table.lines), np.ones(len(table.lines)), numeric=False)
    test = all_of_class(table.test, name) if table.test else None
    return replace(table, columns=(*table.columns, same), label=len(table.columns), test=test, original=table)


def roles_of(table: Table, choice: Choice) -> Roles:
    if not choice.task.capabilities & (Capability.CLASSES | Capability.TARGET) and choice.label is None:
        table = table.unlabelled or table
    names = [column.name for column in table.columns]
    axes = pair_at(names, choice.features) if choice.features else ()
    label = None if choice.label is None else position_of(names, choice.label)
    named = tuple(dict.fromkeys(position_of(names, name) for name in choice.train_on))
    if label is not None and label in named:
        raise InputError(f"{names[label]!r} cannot be both a feature and the label")
    has_target = Capability.TARGET in choice.task.capabilities
    if has_target:
        measured = feature_candidates(table, None)
        if len(measured) == 1 and label is None and not axes and measured[0] not in named:
            label = measured[0]  # whichever side of it the dates or the index are on
        table = with_days(table, names if len(measured) < 2 else [names[at] for at in axes[:1]])
    if has_target and choice.names_inputs:
        return _with_target(table, choice, axes, label, named)
    if has_target and choice.positive is None:
        return _of_a_curve(table, axes, label)
    if Capability.CLASSES not in choice.task.capabilities and choice.positive is None and label is None:
        passed_over = named_target(table) if choice.names_inputs else None
        numbers = feature_candidates(table, passed_over) if choice.names_inputs else None
        table = all_of_class(table, "1")
        return _with_inputs(
            Roles(table, len(names), axes, numbers or feature_candidates(table, len(names))), choice, named
        )
    if len(names) < 2 or (label is None and not choice.names_inputs and _lacks_classes(table)):
        lack = f"it has only the column{'s' * (len(names) > 1)} {listed(names)}: it needs a feature and a class"
        raise ChoiceError(f"{lack}, or else regression", Remedy.REGRESSION) if len(names) == 2 else InputError(lack)
    if label is None:
        label = guess_label(table, (*axes, *named))
        if Capability.TWO_SIDES in choice.task.capabilities and choice.positive is None:
            _refuse_measurements(table.columns[label])
    if label in (*axes, *named):
        raise InputError(f"{names[label]!r} cannot be both a feature and the label")
    return _with_inputs(Roles(table, label, axes, feature_candidates(table, label), given_label=label), choice, named)


def _refuse_measurements(label: Column) -> None:
    """A class for nearly every row is never what was meant."""
    values = np.unique(label.numbers[~np.isnan(label.numbers)])
    could_be_codes = len(values) <= MAX_CLASSES and bool((values == np.rint(values)).all())
    if is_continuous(label) and 2 * len(values) > len(label.cells) and not could_be_codes:
        message = f"the target {label.name!r} is continuous, so it suits regression and gives no classes"
        raise ChoiceError(message, Remedy.REGRESSION, Remedy.LABEL)


def is_curve(table: Table) -> bool:
    """Two columns of numbers, unless the second plainly holds classes."""
    last = table.columns[-1].numbers
    two_of_numbers = len(table.columns) == 2 and all(column.numeric for column in table.columns)
    return two_of_numbers and not 1 < len(np.unique(last)) <= min(10, len(last) // 3)


def _lacks_classes(table: Table) -> bool:
    return is_curve(table) or (len(table.columns) == 2 and not any(map(class_count, table.columns)))


def _of_a_curve(table: Table, axes: tuple[int, ...], target: int | None) -> Roles:
    """One input across and the target up."""
    if axes and target is not None:
        raise ChoiceError("the second plotted column is the target, so no other can be named", Remedy.NO_LABEL)
    if not axes and target is None and (named := named_target(table)) is not None:
        column = table.columns[named]
        if column.numeric and class_count(column) not in (1, 2, 3):  # points in a few classes still lie on a curve
            target = named
    candidates = feature_candidates(table, None)
    if target is not None:
        axes = (*_regression_inputs(table, target)[:1], target)
    axes = axes or tuple(candidates[:2])
    if len(axes) < 2:
        raise InputError("regression needs a target, and an input of numbers or of dates written like 2021-03-01")
    return Roles(all_of_class(table, "1"), len(table.columns), axes, candidates, given_label=axes[1])


def _regression_inputs(table: Table, target: int) -> list[int]:
    """A series with nothing else runs along its index."""
    indices = [at for at in index_columns(table, target) if table.columns[at].numeric]
    return feature_candidates(table, target) or indices[:1]


def _with_target(
    table: Table, choice: Choice, axes: tuple[int, ...], target: int | None, named: tuple[int, ...]
) -> Roles:
    if target is None:
        guesses = (named_target(table), *axes[1:], *sorted(feature_candidates(table, None), reverse=True))
        target = next((at for at in guesses if at is not None and at not in named and table.columns[at].numeric), None)
    if target is None:
        raise ChoiceError("no column of numbers is left to be the target", Remedy.LABEL)
    roles = Roles(
        all_of_class(table, "1"), len(table.columns), axes, _regression_inputs(table, target), None, target, target
    )
    return _with_inputs(roles, choice, named)


def _with_inputs(roles: Roles, choice: Choice, named: tuple[int, ...]) -> Roles:
    """The inputs, if they were asked for, and axes among them if none were."""
    columns = roles.table.columns
    every = sorted(at for at in roles.candidates if not columns[at].doubt) if choice.all_numbers else []
    inputs = tuple(dict.fromkeys([*every, *named]))
    first = [at for at in (roles.candidates if every else named) if at in inputs and columns[at].numeric]
    drawable = list(dict.fromkeys([*first, *roles.candidates]))
    if not drawable or (choice.names_inputs and not inputs):
        doubt = next((columns[at].doubt for at in roles.candidates if columns[at].doubt), "")
        besides = "" if roles.given_label is None else f"the label {columns[roles.given_label].name!r} and "
        raise InputError(doubt or f"it needs a column of numbers besides {besides}any index, and has none")
    axes = roles.axes or (tuple(drawable[:2]) if roles.target is None else (drawable[0], roles.target))
    return replace(roles, axes=axes, inputs=inputs or None)
