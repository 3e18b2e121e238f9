"""From a Table and a choice of columns to a Scene, with a note on everything that was left out."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from svmviz.learning.arrays import Ints
from svmviz.learning.capabilities import Capability
from svmviz.learning.tasks.labels import MAX_CLASSES
from svmviz.learning.tasks.tags import tag_sets, tags_in
from svmviz.scene import sampling
from svmviz.scene.dataset import Dataset, Names, as_names
from svmviz.scene.matrix import as_matrix
from svmviz.scene.plane import Plane
from svmviz.scene.reading.choice import Choice, Roles, all_of_class, class_at, listed, pair_at, position_of, roles_of
from svmviz.scene.reading.dates import with_days
from svmviz.scene.reading.guess import (
    MAX_LEVELS,
    feature_candidates,
    guess_label,
    index_columns,
    levels_of,
    name_column,
)
from svmviz.scene.reading.labels import FORMULA, MAX_TABLE_CLASSES, class_name, default_positive, ordered
from svmviz.scene.reading.matrix import NO_CHOICE_OF_COLUMNS, matrix_roles, under_known_header
from svmviz.scene.reading.notes import (
    class_notes,
    column_notes,
    label_notes,
    other_labels,
    passed_over,
    sheet_note,
    suggestions,
)
from svmviz.scene.reading.remedies import ChoiceError, Remedy
from svmviz.scene.reading.rows import complete_rows, require_numbers, skip_note, values_of
from svmviz.scene.reading.table import Column, Table, number_column
from svmviz.scene.reading.tags import by_name, tag_positions, with_tag_label
from svmviz.scene.scene import InputError, Scene

# Every edit copies the scene's table, so a very wide file brings only so many columns besides its inputs.
MAX_KEPT_COLUMNS = 40


@dataclass(frozen=True, eq=False)
class Imported:
    scene: Scene
    label: str = ""
    notes: tuple[str, ...] = ()
    skipped_lines: tuple[int, ...] = ()
    positions: dict[str, int] = field(default_factory=dict)  # each column's place in the file
    predicted: str = ""  # the file's column that is the label or the target
    other_labels: tuple[str, ...] = ()  # columns that could as well be the label
    passed_over: dict[str, str] = field(default_factory=dict)  # a column's name → what it holds
    remedies: dict[str, Remedy] = field(default_factory=dict)  # for those of the notes that have one
    test_numbers: tuple[int, ...] = ()  # each test point's row in the table that it came from, from 1
    tag_positions: tuple[int, ...] = ()  # in the file. `positions` does not count these columns


def imported(source: Table | Scene, choice: Choice, title: str = "") -> Imported:
    if isinstance(source, Scene):
        return Imported(_from_scene(source, choice))
    if choice.tags:
        return _with_tags(source, choice, title)
    result = _from_columns(source, choice, title)
    together = choice.positive is None and 2 < len(result.scene.data.classes) <= MAX_CLASSES
    return replace(result, scene=result.scene.but(multiclass="ovo")) if together else result


def _from_columns(table: Table, choice: Choice, title: str) -> Imported:
    return _from_matrix(table, choice, title) if choice.matrix else _from_table(roles_of(table, choice), choice, title)


def _with_tags(source: Table, choice: Choice, title: str) -> Imported:
    positions = tag_positions(source, choice)
    classes = tag_sets(tuple(source.columns[at].name for at in positions))
    table = with_tag_label(source, positions, [str(label) for label in range(len(classes))])
    choice = replace(by_name(source, choice), label=table.columns[-1].name, label_is_a_guess=False)
    result = _from_columns(table, choice, title)
    data = result.scene.data
    labels = np.array([int(name) for name in data.classes], dtype=np.intp)[data.labels]
    data = replace(data, classes=classes, labels=labels, label_column="")
    scene = result.scene.but(data=data, positive=1, tags=len(positions))
    return replace(result, scene=scene, predicted="", tag_positions=positions)


def _from_scene(scene: Scene, choice: Choice) -> Scene:
    data = scene.data
    if choice.tags:
        raise InputError("a scene has its labels already, so no columns can be chosen as tags")
    if scene.precomputed:
        if choice.features or choice.train_on:
            raise InputError(NO_CHOICE_OF_COLUMNS)
        choice = Choice(label=choice.label, positive=choice.positive)
    if choice.features:
        axes = pair_at(data.columns, choice.features)
        if texts := [data.columns[axis] for axis in axes if axis in data.levels]:
            raise InputError(f"the column {texts[0]!r} holds text, so it cannot be an axis")
        scene = scene.but(axes=axes, along="columns")
    named = [position_of(data.columns, name) for name in choice.train_on]
    if choice.names_inputs:
        scene = scene.but(train_on=tuple(dict.fromkeys([*(data.numeric if choice.all_numbers else ()), *named])))
    if Capability.TARGET in choice.task.capabilities and scene.spec.train_on is not None:
        scene = _with_target(scene, choice, named)
    elif choice.label is not None:
        raise ChoiceError("a scene has its labels already", Remedy.NO_LABEL)
    if choice.positive is None:
        return scene
    return scene.but(positive=class_at(data.classes, choice.positive), multiclass="", tags=0)


def _with_target(scene: Scene, choice: Choice, named: list[int]) -> Scene:
    """The target that was asked for; or the scene's own, unless that was named as an input."""
    data = scene.data
    if choice.label is None and scene.spec.target not in named:
        return scene
    free = [column for column in data.numeric if column not in named]
    if choice.label is None and not free:
        raise InputError("no column of numbers is left to be the target")
    target = free[-1] if choice.label is None else position_of(data.columns, choice.label)
    name = data.columns[target]
    if target in named:
        raise InputError(f"{name!r} cannot be both a feature and the label")
    if target in data.levels or len(data.numeric) < 2:
        raise InputError(f"the column {name!r} holds text or the only numbers, so it cannot be the target")
    across = next(column for column in (*scene.plotted_columns, *data.numeric) if column != target)
    return scene.but(target=target, axes=scene.plane.axes if choice.features else (across, target))


def _kept_columns(roles: Roles) -> tuple[list[int], dict[int, tuple[str, ...]]]:
    """The columns of numbers and then those of text, and the levels of those."""
    table = roles.table
    indices = index_columns(table, roles.label)
    others = (at for at in range(len(table.columns)) if at != roles.label and (at in roles.needed or at not in indices))
    texts = {at: found for at in others if (found := levels_of(table.columns[at]))}
    for at in roles.inputs or ():
        if not table.columns[at].numeric and at not in texts:
            name = table.columns[at].name
            raise InputError(
                f"{name!r} holds text, which is an input only if it has 2 to {MAX_LEVELS} values that repeat"
            )
    for at in reversed(roles.axes if roles.target is None else (*roles.axes, roles.target)):
        require_numbers(table.columns[at])
    used = {*roles.axes, *roles.needed}
    spare = [at for at in roles.candidates if at not in used and not table.columns[at].doubt]
    levels = {at: texts[at] for rank, at in enumerate(texts) if at in used or rank < MAX_KEPT_COLUMNS}
    return [*sorted([*(used - texts.keys()), *spare[: MAX_KEPT_COLUMNS - 2]]), *levels], levels


def _from_table(roles: Roles, choice: Choice, title: str) -> Imported:
    table, label = roles.table, roles.label
    names = [column.name for column in table.columns]
    kept, levels = _kept_columns(roles)
    labels, complete, skipped = complete_rows(table, [(at, levels.get(at, ())) for at in roles.needed], label)
    counts = Counter(labels[row] for row in complete)
    kept_rows = [row for row, name in enumerate(labels) if name in counts]  # with other inputs they may be complete
    if len(counts) > MAX_TABLE_CLASSES:
        regression = [Remedy.REGRESSION] if table.columns[label].numeric else []
        message = f"{names[label]!r} has {len(counts):,} different values, too many for classes"
        raise ChoiceError(message, *regression, Remedy.LABEL)
    classes = ordered(set(counts))
    wanted = (
        choice.positive if choice.positive is not None and roles.target is None else default_positive(classes, counts)
    )
    code, place = {name: index for index, name in enumerate(classes)}, {at: index for index, at in enumerate(kept)}
    codes = np.array([code[labels[row]] for row in kept_rows], dtype=np.intp)
    values = np.column_stack([values_of(table.columns[at], levels.get(at, ()))[kept_rows] for at in kept])
    columns, placed_levels = tuple(names[at] for at in kept), {place[at]: each for at, each in levels.items()}
    data = Dataset(values, codes, np.zeros_like(codes), columns, tuple(classes), placed_levels)
    data = replace(data, changes=np.zeros_like(codes), label_column=names[label] if roles.given_label == label else "")
    if (naming := name_column(table, {label, *kept})) is not None:
        data = replace(data, names=_row_names(table.columns[naming], kept_rows), name_column=names[naming])
    axes = place[roles.axes[0]], place[roles.axes[1]] if len(roles.axes) > 1 else None
    scene = Scene(data, plane=Plane(axes), title=title).but(
        train_on=roles.inputs and tuple(place[at] for at in roles.inputs),
        target=None if roles.target is None else place[roles.target],
        positive=class_at(classes, wanted),
    )

    lines = {labels[row]: table.lines[row] for row in reversed(complete.tolist())}
    remedies = suggestions(roles, choice)
    about_columns = *(() if choice.tags else label_notes(roles, choice)), *column_notes(roles, choice, kept, naming)
    about_classes = () if choice.tags else class_notes(counts, lines)  # a rare set of tags is no slip
    result = Imported(
        scene,
        label=names[label],
        notes=(*about_columns, *table.notes, *skip_note(skipped), *about_classes, *remedies),
        skipped_lines=tuple(sorted(skipped)),
        positions={name: at for at, name in enumerate(names)},
        predicted="" if roles.given_label is None else names[roles.given_label],
        other_labels=other_labels(roles, choice),
        passed_over=passed_over(roles, naming),
        remedies=remedies,
    )
    return with_test_file(result, table.test) if table.test else result


def _from_matrix(table: Table, choice: Choice, title: str) -> Imported:
    roles = matrix_roles(replace(table, test=None), choice)
    columns, lines = roles.table.columns, roles.table.lines
    for at in roles.candidates:
        if len(gaps := np.flatnonzero(np.isnan(values_of(columns[at])))):
            where = f"line {lines[gaps[0]]} has no number in {columns[at].name[:40]!r}"
            raise InputError(f"a kernel matrix needs every cell, and {where}")
    # With a label named, the matrix's own columns are not put forward as others.
    result = _from_table(roles, replace(choice, label=columns[roles.label].name, all_numbers=True), title)
    data = result.scene.data
    if len(data.labels) < len(lines):  # a row with no label has gone, and each of the rest keeps its column
        data = replace(data, numbers=1 + np.flatnonzero(~np.isin(lines, result.skipped_lines)))
    scene, note = as_matrix(result.scene.but(data=data), result.scene.spec.train_on or ())
    result = replace(result, scene=scene, notes=(*result.notes, note) if note else result.notes)
    return with_test_file(result, table.test) if table.test else result


def _row_names(column: Column, rows: Iterable[int]) -> Names:
    cells = (" ".join(column.cells[row].split()) for row in rows)
    return as_names(cell[1:] if cell[:1] == "'" and FORMULA.match(cell[1:]) else cell for cell in cells)


def as_table(scene: Scene, rows: Ints) -> Table:
    data = scene.data
    labels = Column("", [data.classes[label] for label in data.labels[rows]], np.zeros(len(rows)), numeric=False)
    columns = [
        Column(name, [str(data.cell(at, value)) for value in values], values, numeric=False)
        if at in data.levels
        else number_column(name, values)
        for at, (name, values) in enumerate(zip(data.columns, data.values[rows].T, strict=True))
    ]
    if data.names is not None:
        columns.append(Column(data.name_column or "name", data.names[rows].tolist(), np.full(len(rows), np.nan), False))
    header = *(column.name for column in columns), data.label_column or "class"
    return Table((*columns, labels), range(1, len(rows) + 1), label=len(columns), header=header)


def _with_tags_of(training: Imported, table: Table) -> Table:
    classes, names = training.scene.data.classes, [column.name for column in table.columns]
    tags, positions = tags_in(classes), training.tag_positions
    if table.named and set(tags) <= set(names):
        positions = tuple(names.index(tag) for tag in tags)
    elif table.named or len(names) != len(training.positions) - 1 + len(positions):
        raise InputError(f"it lacks the tags' columns {listed(tags)}; it has {listed(names)}")
    return with_tag_label(table, positions, classes)


def with_test_file(training: Imported, source: Table | Scene) -> Imported:
    """The rows of `source` as the test points. Columns are matched by name, or by position where names are lacking."""
    table, scene = source if isinstance(source, Table) else as_table(source, source.rows), training.scene
    if scene.tags and isinstance(source, Table):
        table = _with_tags_of(training, table)
    if scene.precomputed:  # the held-out rows go back to training, so their columns are needed too
        scene = sampling.without_test_points(scene)
        table = under_known_header(table, scene)
    if scene.has(Capability.TARGET):
        table = with_days(table, [scene.data.columns[column] for column in scene.data.numeric])
    unlabelled = not scene.has(Capability.CLASSES) and (len(scene.data.classes) == 1 or len(table.columns) < 3)
    table = all_of_class(table, scene.data.classes[0]) if unlabelled else table
    names = [column.name for column in table.columns]
    known = training.label or scene.data.label_column
    label = names.index(known) if table.named and known and known in names else None
    label = table.label if unlabelled or scene.tags else label
    if label is None and not table.named and len(names) == len(training.positions):
        label = training.positions[training.label]
    if label is None:
        label = guess_label(table)
    data, candidates = scene.data, feature_candidates(table, label)
    wanted = [data.columns[column] for column in scene.needed_columns]
    places: list[int | None]
    if table.named and set(wanted) <= set(names):
        places = [names.index(name) if name in names else None for name in data.columns]
    elif not table.named and len(names) == len(training.positions):
        places = [training.positions[name] for name in data.columns]
    elif len(candidates) == len(data.numeric) and not (table.named and set(data.columns) & set(names)):
        places = [*sorted(candidates), *[None] * len(data.levels)]
    else:
        places = [None] * len(data.columns)
    if any(places[column] is None for column in scene.needed_columns):
        lacking = [name for name in wanted if name not in names] or wanted
        raise InputError(f"it lacks the training points' columns {listed(lacking)}; it has {listed(names)}")
    needed = [(places[column] or 0, data.levels.get(column, ())) for column in scene.needed_columns]
    labels, complete, skipped = complete_rows(table, needed, label)

    code = {class_name(name): index for index, name in enumerate(scene.data.classes)}
    for row in complete.tolist():
        if labels[row] not in code:
            classes = listed(scene.data.classes)
            raise InputError(
                f"line {table.lines[row]}: the class {labels[row]!r} is none of the training classes, {classes}"
            )
    missing = np.full(len(labels), np.nan)
    found = (
        missing if at is None else values_of(table.columns[at], data.levels.get(column, ()))
        for column, at in enumerate(places)
    )
    values = np.column_stack(list(found))[complete]
    if table.named and data.name_column in names:
        naming: int | None = names.index(data.name_column)
    elif not table.named and len(names) == len(training.positions) and data.name_column:
        naming = training.positions[data.name_column]
    else:
        naming = name_column(table, {label, *places})
    row_names = None if naming is None else _row_names(table.columns[naming], complete.tolist())
    codes = np.array([code[labels[row]] for row in complete], dtype=np.intp)
    scene = sampling.with_test_rows(scene, values, codes, row_names)
    notes = *training.notes, *sheet_note(table, "the test file's"), *skip_note(skipped, "test row")
    every_line = np.union1d(table.lines, list(table.skipped))
    numbers = np.searchsorted(every_line, np.asarray(table.lines)[complete]) + 1
    return replace(training, scene=scene, notes=notes, test_numbers=tuple(numbers.tolist()))
