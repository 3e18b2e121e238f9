"""What a reader tells the user about the columns and the classes that it took."""

from collections import Counter
from collections.abc import Mapping

from svmviz.learning.capabilities import Capability
from svmviz.scene.reading.choice import Choice, Roles, listed
from svmviz.scene.reading.guess import continuous_target, index_columns, is_continuous, named_target, rival_labels
from svmviz.scene.reading.labels import LABEL_NAMES
from svmviz.scene.reading.remedies import Remedy
from svmviz.scene.reading.table import Table


def label_note(name: str) -> str:
    return f"The label is {name!r}."


def passed_over(roles: Roles, naming: int | None) -> dict[str, str]:
    """The name of each column that is neither used nor a feature to choose, and what it holds.

    `naming` is the column that names the rows.
    """
    table = roles.table.original or roles.table
    indices, used = index_columns(table), {roles.given_label, naming, *roles.needed, *roles.axes, *roles.candidates}
    return {
        column.name: "identifier" if at in (*indices, *roles.identifiers) else "label" if column.numeric else "text"
        for at, column in enumerate(table.columns)
        if at not in used
    }


def other_labels(roles: Roles, choice: Choice) -> tuple[str, ...]:
    if roles.given_label != roles.label or not choice.guesses_label:
        return ()
    named = {*choice.train_on, *(choice.features or ())}
    rivals = (roles.table.columns[at].name for at in rival_labels(roles.table, roles.label))
    return tuple(name for name in rivals if name not in named)


def label_notes(roles: Roles, choice: Choice) -> list[str]:
    if roles.given_label is None:
        return []
    columns, name = roles.table.columns, roles.table.columns[roles.given_label].name
    if Capability.TARGET in choice.task.capabilities:
        return [f"The target is {name!r}."] if choice.guesses_label else []
    named = named_target(roles.table) if choice.all_numbers and choice.guesses_label else None
    if named is not None and named in roles.needed and columns[named].name.lower() in LABEL_NAMES:
        return [f"The label is {name!r}, and {columns[named].name!r} is an input."]
    if rivals := other_labels(roles, choice):
        return [f"The label is {name!r}, though {listed([repr(rival) for rival in rivals])} could be too."]
    return [label_note(name)]


def column_notes(roles: Roles, choice: Choice, kept: list[int], naming: int | None) -> list[str]:
    columns, notes = roles.table.columns, []
    guessed = choice.all_numbers or not (choice.features or choice.train_on)
    if guessed and naming is not None:
        notes.append(f"The rows are named by {columns[naming].name[:40]!r}.")
    if guessed and (unused := passed_over(roles, naming)):
        notes.append(f"Passed over {listed([f'{name[:40]!r} ({kind})' for name, kind in unused.items()])}.")
    if choice.all_numbers:
        notes += [
            f"Left out {columns[at].name!r}: {columns[at].doubt}." for at in roles.candidates if columns[at].doubt
        ]
    sound = [at for at in roles.candidates if not columns[at].doubt]
    if len(offered := set(sound) & set(kept)) < len(sound):
        notes.append(f"The axis choosers offer {len(offered):,} of the {len(sound):,} columns of numbers.")
    return notes


def sheet_note(table: Table, whose: str = "the") -> tuple[str, ...]:
    if table.sheets is None:
        return ()
    return (f"Read {whose} sheet {table.sheets.shown!r}; the sheets are {listed(table.sheets.names)}.",)


def suggestions(roles: Roles, choice: Choice) -> dict[str, Remedy]:
    """Notes that another choice would answer."""
    table, found = roles.table, dict.fromkeys(sheet_note(roles.table), Remedy.SHEET)
    if Capability.TWO_SIDES in choice.task.capabilities:
        target = continuous_target(table) if choice.guesses_label else roles.label
        if target is not None and is_continuous(table.columns[target]):
            found[f"{table.columns[target].name!r} is continuous, which suits regression."] = Remedy.REGRESSION
    if not roles.inputs and (unused := [table.columns[at].name for at in sorted({*roles.candidates} - {*roles.axes})]):
        found[f"Training on the plotted columns leaves out {listed(unused)}."] = Remedy.ALL_INPUTS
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
