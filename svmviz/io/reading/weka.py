"""ARFF, and KEEL's dialect of it. The library reads less than Weka does, so each line is first put in its terms."""

import re
from dataclasses import replace

import numpy as np

from svmviz.io.reading.guess import named_targets
from svmviz.io.reading.numbers import columns_of
from svmviz.io.reading.table import Column, Table, cell_text, check_size, distinct_names, number_column, unpacking
from svmviz.io.reading.text import lines_of
from svmviz.scene.scene import InputError

_QUOTED = r"""'(?:\\.|[^'\\])*+'?|"(?:\\.|[^"\\])*+"?"""
_WORD = re.compile(rf"(?:{_QUOTED}|\S)++")
_INSTANCE_WEIGHT = re.compile(r"[, ] ?\{ ?[\d.eE+-]{1,30} ?\}$")
_ATTRIBUTE = re.compile(rf"(?i)@attribute +({_QUOTED}|[^\s{{]++) *(.*)")


def is_arff(text: str) -> bool:
    first = next((line for line in map(str.strip, lines_of(text)) if line and line[0] != "%"), "")
    return first.lower().startswith("@relation")


def arff_table(text: str) -> Table:
    import arff

    rows = [_without_comment(row.replace("\t", " ").strip()) for row in lines_of(text)]
    start = next((at for at, row in enumerate(rows) if row.lower().startswith("@data")), len(rows))
    head, body = rows[: start + 1], rows[start + 1 :]
    lines = [line for line, row in enumerate(body, start + 2) if row]
    check_size(len(lines), sum(bool(_ATTRIBUTE.match(row)) for row in head))
    unweighted = [_INSTANCE_WEIGHT.sub("", row) for row in body]
    notes = ("The rows have instance weights, which are not used.",) * (unweighted != body)
    plain = [*map(_plain_declaration, head), *map(_plain_row, unweighted)]
    with unpacking("ARFF file"):
        try:
            document = arff.loads("\n".join(row or "%" for row in plain))  # it would not count leading blank lines
        except arff.ArffException as error:  # its own wording fails on a value that holds a %
            why = error.message.replace("%d", str(error.line))
            raise InputError(f"this is not a readable ARFF file ({why[:200]})") from None
    if not lines:
        raise InputError("it has no rows after @data")
    names = distinct_names([name for name, _ in document["attributes"]])
    columns: list[Column] = []
    for name, (_, kind), values in zip(names, document["attributes"], zip(*document["data"], strict=True), strict=True):
        if kind in ("NUMERIC", "REAL"):
            columns.append(number_column(name, np.array(values, dtype=float)))
        else:
            columns.append(replace(columns_of([name], [list(map(cell_text, values))], lines, ",")[0], numeric=False))
    if inputs := _declared(head, "@input"):
        wanted = {*inputs, *_declared(head, "@output")}
        columns = [column if column.name in wanted else replace(column, aside="meta") for column in columns]
    table = Table(tuple(columns), lines, notes=notes, header=names)
    return replace(table, label=_label(table, head, isinstance(document["attributes"][-1][1], list)))


def _without_comment(row: str) -> str:
    if "%" not in row:
        return row
    return next((row[: word.start()].rstrip() for word in _WORD.finditer(row) if word[0][0] == "%"), row)


def _plain_declaration(row: str) -> str:
    if not (attribute := _ATTRIBUTE.fullmatch(row)):
        return row
    name, kind = attribute.groups()
    # KEEL adds a range, and the library would cut 1.5 down to 1 in an integer column.
    if re.match(r"(?i)(real|numeric|integer)\b", kind):
        kind = "real"
    elif re.match(r"(?i)date\b", kind):
        kind = "string"
    return f"@attribute {name} {kind}"


def _plain_row(row: str) -> str:
    """Spaces may part the values, and KEEL spells a missing one <null>."""
    row = row.replace("<null>", "?")
    if " " not in row or row.startswith("{") or "," in re.sub(_QUOTED, "", row):
        return row
    return ",".join(_WORD.findall(row))


def _declared(head: list[str], keyword: str) -> list[str]:
    """KEEL's inputs or outputs."""
    rows = (row.partition(" ") for row in head)
    listed = (names for word, _, names in rows if word.lower().removesuffix("s") == keyword)
    return [name.strip(" '\"") for names in listed for name in names.split(",")]


def _label(table: Table, head: list[str], ends_in_classes: bool) -> int | None:
    """The output that KEEL declares. Weka predicts the last attribute, but users of other tools name theirs."""
    if len(outputs := _declared(head, "@output")) == 1 and outputs[0] in table.names:
        return table.names.index(outputs[0])
    last = len(table.names) - 1
    if any(name.lower() in ("class", "label", "target") for name in table.names[:last]):
        return None
    return last if ends_in_classes or (table.columns[last].numeric and not named_targets(table, range(last))) else None
