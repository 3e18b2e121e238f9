"""From a Table and a choice of columns to a Scene, with a note on everything that was left out."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from svmviz.io.reading.choice import Choice, ChoiceError, Remedy, class_at, groups_at, listed, pair_at, position_of
from svmviz.io.reading.columns import Levels, measurements, name_column, unusable_columns, values_of
from svmviz.io.reading.guess import label_candidates
from svmviz.io.reading.labels import FORMULA, MAX_TABLE_CLASSES, class_name, default_positive, ordered
from svmviz.io.reading.matrix import NO_CHOICE_OF_COLUMNS, matrix_roles, under_known_header
from svmviz.io.reading.notes import (
    class_notes,
    column_notes,
    notes_on_test_rows,
    sheet_note,
    suggestions,
    unusable_note,
)
from svmviz.io.reading.numbers import with_days
from svmviz.io.reading.roles import (
    Roles,
    all_of_class,
    complete_rows,
    kept_columns,
    require_numbers,
    roles_of,
    skip_note,
)
from svmviz.io.reading.table import Column, Table, number_column
from svmviz.io.reading.tags import by_name, tag_positions, with_tag_label
from svmviz.io.reading.text import with_omitted_features
from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.capabilities import Capability
from svmviz.learning.machines.regression import SVR
from svmviz.learning.machines.svm import SVM
from svmviz.learning.preparation import UNSEEN
from svmviz.learning.tasks import TWO_CLASSES, Task
from svmviz.learning.tasks.labels import MAX_CLASSES
from svmviz.learning.tasks.tags import tag_sets, tags_in
from svmviz.scene import sampling
from svmviz.scene.dataset import Dataset, Names, as_names
from svmviz.scene.matrix import as_matrix
from svmviz.scene.projection import Plane
from svmviz.scene.scene import InputError, Scene


@dataclass(frozen=True, eq=False)
class Imported:
    scene: Scene
    label: str = ""
    notes: tuple[str, ...] = ()
    skipped_lines: tuple[int, ...] = ()
    positions: dict[str, int] = field(default_factory=dict)  # each column's place in the file
    predicted: str = ""  # the file's column that is the label or the target
    passed_over: dict[str, str] = field(default_factory=dict)  # a column's name → what it holds
    remedies: dict[str, Remedy] = field(default_factory=dict)  # for those of the notes that have one
    test_numbers: tuple[int, ...] = ()  # each test point's row in the table that it came from, from 1
    tag_positions: tuple[int, ...] = ()  # in the file. `positions` does not count these columns


def imported(source: Table | Scene, choice: Choice, title: str = "") -> Imported:
    if isinstance(source, Scene):
        return Imported(_from_scene(source, choice))
    return _with_tags(source, choice, title) if choice.tags else _from_columns(source, choice, title)


def _from_columns(table: Table, choice: Choice, title: str) -> Imported:
    return _from_matrix(table, choice, title) if choice.matrix else _from_table(roles_of(table, choice), choice, title)


def _with_tags(source: Table, choice: Choice, title: str) -> Imported:
    positions = tag_positions(source, choice)
    classes = tag_sets(tuple(source.columns[at].name for at in positions))
    table = with_tag_label(source, positions, [str(label) for label in range(len(classes))])
    choice = replace(by_name(source, choice), label=table.columns[-1].name, task=TWO_CLASSES)
    result = _from_columns(table, choice, title)
    data = result.scene.data
    labels = np.array([int(name) for name in data.classes], dtype=np.intp)[data.labels]
    data = replace(data, classes=classes, labels=labels, label_column="")
    scene = result.scene.but(data=data, positive=1, multiclass="", tags=len(positions))
    return replace(result, scene=scene, predicted="", tag_positions=positions)


def _from_scene(scene: Scene, choice: Choice) -> Scene:
    data = scene.data
    if choice.tags:
        raise InputError("a scene has its labels already, so no columns can be chosen as tags")
    if not scene.has_coordinates:
        if choice.features or choice.train_on:
            raise InputError(NO_CHOICE_OF_COLUMNS)
        choice = Choice(label=choice.label, positive=choice.positive, groups=choice.groups)
    if choice.features:
        axes = pair_at(data.columns, choice.features)
        if texts := [data.columns[axis] for axis in axes if axis in data.levels]:
            raise InputError(f"the column {texts[0]!r} holds text, so it cannot be an axis")
        scene = scene.but(axes=axes, along="columns")
    named = [position_of(data.columns, name) for name in choice.train_on]
    if choice.names_inputs:
        scene = scene.but(train_on=tuple(dict.fromkeys([*(data.usable if choice.all_inputs else ()), *named])))
    if choice.gaps:
        scene = scene.but(gaps=choice.gaps)
    if choice.groups is not None:
        groups = groups_at(data.columns, choice.groups)
        scene = scene.but(grouped=False, groups=None) if groups is None else sampling.with_groups(scene, groups)
    if Capability.TARGET in (choice.task or scene.task).capabilities and scene.spec.train_on is not None:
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
    across = next(column for column in (*scene.projection.plotted_columns, *data.numeric) if column != target)
    return scene.but(target=target, axes=scene.plane.axes if choice.features else (across, target))


def _classes(label: Column, counts: Counter[str], task: Task, positive: str | None) -> list[str]:
    told_apart = Capability.TWO_SIDES in task.capabilities and positive is None
    if len(counts) > (limit := MAX_CLASSES if told_apart else MAX_TABLE_CLASSES):
        message = f"{label.name!r} has {len(counts):,} different values, and the limit is {limit:,} classes"
        raise ChoiceError(message, *[Remedy.REGRESSION] * label.numeric, Remedy.LABEL)
    return ordered(set(counts))


def _from_table(roles: Roles, choice: Choice, title: str) -> Imported:
    kept, unused, naming = kept_columns(roles)
    table, label = roles.table, roles.label
    if label is None:
        table, label = all_of_class(table, "1"), len(table.columns)
    names, gaps = table.names, choice.gaps or "fill"
    required = [at for at in roles.needed if at == roles.target or gaps == "skip"]
    labels, complete, skipped = complete_rows(table, [(at, kept[at]) for at in required], label)
    counts = Counter(labels[row] for row in complete)
    rows = [row for row, name in enumerate(labels) if name in counts]  # with other inputs they may be complete
    positive = choice.positive if roles.target is None else None
    classes = _classes(table.columns[label], counts, roles.task, positive)
    code, place = {name: index for index, name in enumerate(classes)}, {at: index for index, at in enumerate(kept)}
    codes = np.array([code[labels[row]] for row in rows], dtype=np.intp)
    data = Dataset(
        np.column_stack([values_of(table.columns[at], levels)[rows] for at, levels in kept.items()]),
        codes,
        np.zeros_like(codes),
        tuple(names[at] for at in kept),
        tuple(classes),
        {place[at]: levels for at, levels in kept.items() if levels},
        np.array(rows, dtype=np.intp) + 1,  # a row that is skipped keeps its number
        names=None if naming is None else _row_names(table.columns[naming], rows),
        name_column="" if naming is None else names[naming],
        label_column="" if roles.label is None else names[label],
        changes=np.zeros_like(codes),
        passed_over={place[at]: kind for at, kind in (roles.unusable | unused).items() if at in kept},
    )
    axes, inputs = (tuple(place[at] for at in columns) for columns in (roles.axes, roles.inputs))
    follows_plot = set(roles.needed) == set(roles.axes) and roles.target in (None, roles.axes[-1])
    scene = Scene(data, plane=Plane((axes[0] if axes else 0, axes[1] if axes[1:] else None)), title=title).but(
        train_on=None if follows_plot and not (choice.train_on or choice.matrix) else inputs,
        target=None if roles.target is None else place[roles.target],
        positive=class_at(classes, default_positive(classes, counts) if positive is None else positive),
        multiclass="ovo" if positive is None and 2 < len(classes) <= MAX_CLASSES else "",
        machine=SVM() if roles.target is None else SVR(),
        gaps=gaps,
        grouped=choice.groups is None or roles.subject is not None,
        groups=None if roles.subject is None else place[roles.subject],
    )

    lines = {labels[row]: table.lines[row] for row in reversed(complete.tolist())}
    passed_over = {names[at]: kind for at, kind in sorted(unused.items())}
    remedies = suggestions(roles, choice, scene)
    notes = (
        *column_notes(roles, choice, data.name_column, passed_over),
        *table.notes,
        *skip_note(skipped),
        *unusable_note(table, [at for at in roles.inputs if not kept[at] and gaps == "fill"]),
        *(() if choice.tags else class_notes(counts, lines)),  # a rare set of tags is no slip
        *remedies,
    )
    result = Imported(
        scene,
        label=names[label],
        notes=notes,
        skipped_lines=tuple(sorted(skipped)),
        positions={name: at for at, name in enumerate(names)},
        predicted="" if roles.predicted is None else names[roles.predicted],
        passed_over=passed_over,
        remedies=remedies,
    )
    return with_test_file(result, table.test) if table.test else result


def _from_matrix(table: Table, choice: Choice, title: str) -> Imported:
    roles = matrix_roles(replace(table, test=None), choice)
    columns, lines = roles.table.columns, roles.table.lines
    for at in roles.inputs:
        if len(gaps := np.flatnonzero(np.isnan(values_of(columns[at])))):
            where = f"line {lines[gaps[0]]} has no number in {columns[at].name[:40]!r}"
            raise InputError(f"a kernel matrix needs every cell, and {where}")
    result = _from_table(roles, choice, title)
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
    classes, names = training.scene.data.classes, table.names
    tags, positions = tags_in(classes), training.tag_positions
    if table.named and set(tags) <= set(names):
        positions = tuple(names.index(tag) for tag in tags)
    elif table.named or len(names) != len(training.positions) - 1 + len(positions):
        raise InputError(f"it lacks the tags' columns {listed(tags)}; it has {listed(names)}")
    return with_tag_label(table, positions, classes)


def _test_values(table: Table, places: list[int | None], data: Dataset) -> tuple[Floats, dict[int, Levels]]:
    """In the scene's columns; and their levels, followed by the values that only the test rows have."""
    values, levels = np.full((len(table.lines), len(places)), np.nan), dict(data.levels)
    for column, at in enumerate(places):
        if at is not None and column in levels:
            unseen = np.flatnonzero(values_of(table.columns[at], levels[column]) == UNSEEN).tolist()
            levels[column] += tuple(sorted({table.columns[at].cells[row] for row in unseen}))
        if at is not None:
            values[:, column] = values_of(table.columns[at], levels.get(column, ()))
    return values, levels


def with_test_file(training: Imported, source: Table | Scene) -> Imported:
    """The rows of `source` as the test points. Columns are matched by name, or by position where names are lacking."""
    table, scene = source if isinstance(source, Table) else as_table(source, source.rows), training.scene
    if scene.tags and isinstance(source, Table):
        table = _with_tags_of(training, table)
    if not scene.has_coordinates:  # the held-out rows go back to training, so their columns are needed too
        scene = sampling.without_test_points(scene)
        table = under_known_header(table, scene)
    if table.sparse:
        table = with_omitted_features(table, scene.data.columns)
    if scene.has(Capability.TARGET):
        table = with_days(table, [scene.data.columns[column] for column in scene.data.numeric])
    unlabelled = not scene.has(Capability.CLASSES) and (len(scene.data.classes) == 1 or len(table.columns) < 3)
    table = all_of_class(table, scene.data.classes[0]) if unlabelled else table
    names = table.names
    by_position = not table.named and len(names) == len(training.positions)
    known = training.label or scene.data.label_column
    label = names.index(known) if table.named and known and known in names else None
    label = table.label if unlabelled or scene.tags else label
    if label is None and by_position:
        label = training.positions[training.label]
    if label is None:
        if not (found := label_candidates(table)):
            raise InputError("no column looks like classes, which take only a few different values")
        label = found[-1]
        if table.named and known and names[label] in scene.data.columns:
            raise InputError(f"it lacks the label's column {known!r}; it has {listed(names)}")
    data, unusable = scene.data, unusable_columns(table, label)
    candidates = measurements(table, [at for at in range(len(names)) if at != label and at not in unusable])
    wanted = [data.columns[column] for column in scene.needed_columns]
    places: list[int | None]
    if table.named and set(wanted) <= set(names):
        places = [names.index(name) if name in names else None for name in data.columns]
    elif by_position:
        places = [training.positions[name] for name in data.columns]
    elif len(candidates) == len(data.numeric) and not (table.named and set(data.columns) & set(names)):
        places = [*sorted(candidates), *[None] * len(data.levels)]
    else:
        places = [None] * len(data.columns)
    if any(places[column] is None for column in scene.needed_columns):
        lacking = [name for name in wanted if name not in names] or wanted
        raise InputError(f"it lacks the training points' columns {listed(lacking)}; it has {listed(names)}")
    needed = {column: (places[column] or 0, data.levels.get(column, ())) for column in scene.needed_columns}
    numeric = [at for at, levels in needed.values() if not levels]
    for at in numeric:
        if table.columns[at].numeric or table.columns[at].counts:  # or else it is all gaps
            require_numbers(table.columns[at])
    required = [own for column, own in needed.items() if column == scene.target_column or not scene.fills_gaps]
    labels, complete, skipped = complete_rows(table, required, label, data.classes)

    code = {class_name(name): index for index, name in enumerate(scene.data.classes)}
    for row in complete.tolist():
        if labels[row] not in code:
            why = f"the class {labels[row]!r} is none of the training classes, {listed(data.classes)}"
            raise InputError(f"line {table.lines[row]}: {why}")
    values, levels = _test_values(table, places, data)
    if table.named and data.name_column in names:
        naming: int | None = names.index(data.name_column)
    elif by_position and data.name_column:
        naming = training.positions[data.name_column]
    else:
        naming = name_column(table, {at: kind for at, kind in unusable.items() if at not in places})
    row_names = None if naming is None else _row_names(table.columns[naming], complete.tolist())
    codes = np.array([code[labels[row]] for row in complete], dtype=np.intp)
    scene = sampling.with_test_rows(scene.but(data=replace(data, levels=levels)), values[complete], codes, row_names)
    notes = *training.notes, *sheet_note(table, "the test file's"), *skip_note(skipped, "test row")
    notes += *unusable_note(table, numeric if scene.fills_gaps else ()), *notes_on_test_rows(scene, data)
    every_line = np.union1d(table.lines, list(table.skipped))
    numbers = np.searchsorted(every_line, np.asarray(table.lines)[complete]) + 1
    return replace(training, scene=scene, notes=notes, test_numbers=tuple(numbers.tolist()))
