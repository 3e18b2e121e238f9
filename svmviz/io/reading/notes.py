"""What a reader tells the user about the columns, the cells and the classes that it took."""

from collections import Counter
from collections.abc import Iterable, Mapping

import numpy as np

from svmviz.io.reading.choice import Choice, Remedy, listed
from svmviz.io.reading.columns import is_continuous
from svmviz.io.reading.guess import giveaways, named_targets
from svmviz.io.reading.roles import Roles
from svmviz.io.reading.table import Table
from svmviz.learning.capabilities import Capability
from svmviz.learning.plurals import counted
from svmviz.scene.dataset import Dataset
from svmviz.scene.scene import Scene


def label_note(name: str) -> str:
    return f"The label is {name!r}."


def column_notes(roles: Roles, choice: Choice, naming: str, passed_over: Mapping[str, str]) -> list[str]:
    notes = []
    if roles.predicted is not None and choice.label is None:
        name = roles.table.columns[roles.predicted].name
        if roles.target is not None:
            notes.append(f"The target is {name!r}.")
        elif not named_targets(roles.table, [roles.predicted]):
            notes.append(label_note(name))
    if choice.takes_all and naming:
        notes.append(f"The rows are named by {naming[:40]!r}.")
    if choice.takes_all and passed_over:
        notes.append(f"Passed over {listed([f'{name[:40]!r} ({kind})' for name, kind in passed_over.items()])}.")
    return notes


def unusable_note(table: Table, columns: Iterable[int]) -> tuple[str, ...]:
    """On the cells, in these columns of numbers, that hold something else."""
    found = sorted((row, at) for at in columns for row in table.columns[at].unusable_rows)
    cells = [f"line {table.lines[row]} ({table.columns[at].cells[row][:20]!r})" for row, at in found]
    return (f"A cell that is no usable number counts as a gap: {listed(cells)}.",) if cells else ()


def notes_on_test_rows(scene: Scene, before: Dataset) -> tuple[str, ...]:
    """On the gaps in the test points' inputs, and their values that the table did not have `before`."""
    data, notes = scene.data, []
    if count := int(np.isnan(data.values[scene.test_rows][:, scene.input_columns]).any(axis=1).sum()):
        notes.append(f"Filled gaps in {counted(count, 'test row')}.")
    texts = (column for column in scene.input_columns if column in data.levels)
    new = [(data.columns[at], value) for at in texts for value in data.levels[at][len(before.levels[at]) :]]
    if unseen := [f"{value[:20]!r} in {name[:40]!r}" for name, value in new]:
        notes.append(f"The test rows have values that no training row has: {listed(unseen)}.")
    return tuple(notes)


def sheet_note(table: Table, whose: str = "the") -> tuple[str, ...]:
    if table.sheets is None:
        return ()
    return (f"Read {whose} sheet {table.sheets.shown!r}; the sheets are {listed(table.sheets.names)}.",)


def suggestions(roles: Roles, choice: Choice, scene: Scene) -> dict[str, Remedy]:
    """Notes that another choice would answer."""
    columns, found = roles.table.columns, dict.fromkeys(sheet_note(roles.table), Remedy.SHEET)
    classifies = Capability.TWO_SIDES in roles.task.capabilities
    if classifies and roles.label is not None and is_continuous(columns[roles.label]):
        found[f"{columns[roles.label].name!r} is continuous, which suits regression."] = Remedy.REGRESSION
    if roles.predicted is not None and not choice.matrix:
        inputs = [repr(columns[at].name[:40]) for at in giveaways(roles.table, roles.predicted, roles.inputs)]
        if inputs:
            gives = f"input {inputs[0]} gives" if len(inputs) == 1 else f"inputs {listed(inputs)} each give"
            found[f"The {gives} {columns[roles.predicted].name!r} away, so the score says little."] = Remedy.INPUTS
    if roles.subject is not None and choice.groups is None:
        name = columns[roles.subject].name[:40]
        found[f"Rows with the same {name!r} stay on one side of every split and fold."] = Remedy.GROUPS
    if (gaps := np.isnan(scene.values[:, scene.input_columns])).any():
        where = f"{counted(int(gaps.sum()), 'gap')} in {counted(int(gaps.any(axis=1).sum()), 'row')}"
        is_text = {column in scene.data.levels for column in np.array(scene.input_columns)[gaps.any(axis=0)].tolist()}
        fillings = {False: "numbers with their column's median", True: "text with “(missing)”"}
        ways = [fillings[kind] for kind in sorted(is_text)]
        found[f"Filled {where}: {', and '.join(ways)}."] = Remedy.GAPS
    return found


def class_notes(counts: Counter[str], first_lines: Mapping[str, int]) -> list[str]:
    notes = []
    lone = [f"{name!r} on line {first_lines[name]}" for name, count in counts.items() if count == 1]
    if len(counts) > 2 and lone and (len(lone) == 1 or counts.total() > 4 * len(counts)):
        notes.append(f"A class of one point may be a typo: {listed(lone)}.")
    bare = {name: name.casefold().rstrip(".,;:") for name in counts}
    spellings = Counter(bare.values())
    if alike := [f"{name!r} (line {first_lines[name]})" for name in sorted(counts) if spellings[bare[name]] > 1]:
        notes.append(f"These classes differ only in case or punctuation, and are kept apart: {listed(alike)}.")
    return notes
