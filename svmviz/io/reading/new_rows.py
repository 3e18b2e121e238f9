"""Rows to predict: which of a table's columns are a scene's, and what becomes of a gap or an odd cell."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from svmviz.io.reading.choice import listed
from svmviz.io.reading.columns import values_of
from svmviz.io.reading.importing import as_table
from svmviz.io.reading.matrix import under_known_header
from svmviz.io.reading.notes import sheet_note
from svmviz.io.reading.numbers import with_days
from svmviz.io.reading.table import Column, Table, is_missing_number
from svmviz.learning.arrays import Bools, Floats, Ints
from svmviz.learning.plurals import counted
from svmviz.scene.scene import InputError, Scene

Places = dict[int, int]  # a column of the scene → its position in the table
MOST_EXAMPLES = 3


@dataclass(frozen=True, eq=False)
class NewRows:
    table: Table
    scene: Scene  # whose columns they were matched with
    values: Floats  # a row for each of the table's, in the scene's columns; NaN where there is no usable value
    unusable: dict[int, str]  # line → why it cannot be scored
    notes: tuple[str, ...]
    texts: Mapping[int, Column]  # the model's columns of text, as they were written

    @property
    def usable(self) -> Ints:
        return np.flatnonzero(~np.isin(self.table.lines, list(self.unusable)))

    def suit(self, scene: Scene) -> bool:
        """True if matching them with this scene would give the same."""
        before, now = (
            (one.data.columns, one.data.levels, one.needed_columns, one.input_columns, one.fills_gaps)
            for one in (self.scene, scene)
        )
        return before == now


def table_to_predict(source: Table | Scene) -> Table:
    if isinstance(source, Scene):
        return as_table(source, np.arange(len(source.data.labels)))
    return source.unlabelled or source


def new_rows(scene: Scene, table: Table) -> NewRows:
    """A first row that is all words looks like the header, but only the real one names the scene's inputs."""
    try:
        return _matched(scene, under_known_header(table, scene))
    except InputError:
        for reread in table.other_headers:
            with suppress(InputError):
                return _matched(scene, replace(reread(), sheets=table.sheets))
        raise


def _matched(scene: Scene, table: Table) -> NewRows:
    """Columns that are no inputs are taken too where they are found, since they may be plotted."""
    data = scene.data
    places, notes = _places(scene, table)
    dated = with_days(table, [table.columns[at].name for column, at in places.items() if column not in data.levels])
    values = np.full((len(table.lines), len(data.columns)), np.nan)
    if table.sparse:
        values[:, _features(scene)] = 0
    unusable, texts = dict(table.skipped), {}
    for position, at in reversed(places.items()):
        column, levels = dated.columns[at], data.levels.get(position, ())
        is_input = position in scene.input_columns
        if column.doubt and not levels:
            if is_input:
                raise InputError(column.doubt)
            continue
        values[:, position] = values_of(column, levels)
        if not is_input:
            continue
        if levels:
            texts[position] = column
        for row in np.flatnonzero(np.isnan(values[:, position])).tolist():
            if not levels and not is_missing_number(column.cells[row]):
                unusable[table.lines[row]] = f"{column.cells[row][:20]!r} in {column.name} is no usable number"
            elif not scene.fills_gaps:
                unusable[table.lines[row]] = f"no {column.name}"
    unusable |= {line: "it is blank" for line, cells in table.strays.items() if not cells}
    about_table = () if table.test else dated.notes  # a file's own test points play no part
    return NewRows(table, scene, values, unusable, (*sheet_note(table), *about_table, *notes), texts)


def preparation_notes(
    scene: Scene, values: Floats, texts: Mapping[int, Column], rows: Ints, place: Callable[[int], str]
) -> list[str]:
    """On those of `rows` that were not scored just as they stand. `place` says where a row is."""
    data, gaps, unseen, recased = scene.data, {}, {}, {}
    for column in scene.input_columns:
        cells = values[rows, column]
        gaps[column] = np.isnan(cells)
        if column in texts:
            unseen[column] = ~gaps[column] & ~np.isin(cells, scene.values[:, column])
            written, exact = texts[column].cells, set(data.levels[column])
            inexact = np.array([written[row] not in exact for row in rows.tolist()], dtype=bool)
            recased[column] = inexact & ~gaps[column] & ~unseen[column]

    def note(found: Mapping[int, Bools], what: str, quoted: bool = True) -> str:
        if not (affected := np.flatnonzero(np.any([np.zeros(len(rows), bool), *found.values()], axis=0))).size:
            return ""
        told = []
        for at in affected[:MOST_EXAMPLES].tolist():
            row, columns = int(rows[at]), [column for column, flags in found.items() if flags[at]]
            cells = [
                f"{texts[c].cells[row][:20]!r} in {data.columns[c]}" if quoted else data.columns[c] for c in columns
            ]
            more = f" and {len(cells) - MOST_EXAMPLES:,} more" if len(cells) > MOST_EXAMPLES else ""
            told.append(f"{place(row)} ({', '.join(cells[:MOST_EXAMPLES])}{more})")
        if len(affected) > MOST_EXAMPLES:
            told.append(f"and {len(affected) - MOST_EXAMPLES:,} more")
        return f"Scored {counted(len(affected), 'row')} with {what}: {', '.join(told)}."

    notes = (
        note(gaps, "a gap, filled as in training", quoted=False),
        note(unseen, "a value that no training row has"),
        note(recased, "a value in another letter case, taken as the same"),
    )
    return [note for note in notes if note]


def _features(scene: Scene) -> list[int]:
    """The scene's columns that LIBSVM text may leave out."""
    return [at for at, name in enumerate(scene.data.columns) if re.fullmatch(r"feature \d+", name)]


def _places(scene: Scene, table: Table) -> tuple[Places, tuple[str, ...]]:
    """By name. Only a table that has no names is taken by position, and a note says so."""
    wanted, names = scene.data.columns, table.names
    places = _by_name(wanted, names if table.named else _names_by_position(scene, len(names)))
    implied = _features(scene) if table.sparse else []
    lacking = [repr(wanted[column]) for column in scene.input_columns if column not in places and column not in implied]
    if not lacking:
        return places, () if table.named else ("The columns have no names, so they are taken as in the training file.",)
    inputs, given = sorted(scene.input_columns), [at for at in range(len(names)) if at != table.label]
    if not table.header and len(given) == len(inputs) == len(scene.numeric_inputs) == len(lacking):
        note = f"The columns have no names, so they are taken for {listed([wanted[column] for column in inputs])}."
        return dict(zip(inputs, given, strict=True)), (note,)
    has = f"it has {listed(names)}" if table.named else f"it has no header, and {len(names):,} to a row"
    raise InputError(f"it lacks the model's column{'s' * (len(lacking) > 1)} {listed(lacking)}; {has}")


def _by_name(wanted: tuple[str, ...], names: list[str]) -> Places:
    """Case, spacing and subscripts are overlooked, unless they tell two columns apart."""

    def bare(name: str) -> str:
        return " ".join(unicodedata.normalize("NFKC", name).casefold().split())

    exact, alike = {name: at for at, name in enumerate(names)}, dict[str, list[int]]()
    for name in exact.keys() - set(wanted):
        alike.setdefault(bare(name), []).append(exact[name])
    unmatched = [bare(name) for name in wanted if name not in exact]
    places = {}
    for column, name in enumerate(wanted):
        if name in exact:
            places[column] = exact[name]
        elif len(found := alike.get(bare(name), [])) == 1 and unmatched.count(bare(name)) == 1:
            places[column] = found[0]
    return places


def _names_by_position(scene: Scene, width: int) -> list[str]:
    """What a training file with no header called these columns. One fewer than it had is taken to lack the label."""
    data = scene.data
    known = (re.fullmatch(r"column (\d{1,5})", name) for name in (*data.columns, data.label_column, data.name_column))
    names = [f"column {at}" for at in range(1, max((int(match[1]) for match in known if match), default=0) + 1)]
    if width == len(names) - 1:
        label = data.label_column if scene.target_column is None else data.columns[scene.target_column]
        names = [name for name in names if name != label]
    return names if width >= len(names) else []
