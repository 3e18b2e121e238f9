"""A DataFrame as the table that its CSV would give."""

from typing import Any

import numpy as np

from svmviz.io.reading.numbers import columns_of
from svmviz.io.reading.table import Column, Table, check_size, distinct_names, number_column
from svmviz.scene.scene import InputError

FIRST_LINE = 2  # under the header


def table_of(frame: Any) -> Table:
    """Without its index. Numbers are never spelled out, which for a large frame would take seconds."""
    check_size(*frame.shape)
    if frame.empty:
        raise InputError("the DataFrame is empty")
    header = [str(name) for name in frame.columns]
    names, lines = distinct_names(header), range(FIRST_LINE, FIRST_LINE + len(frame))
    columns, texts = dict[str, Column](), {}
    for name, (_, cells) in zip(names, frame.items(), strict=True):
        if cells.dtype.kind in "iuf" and cells.notna().any():
            # A CSV has the short decimal that a number in single precision stands for.
            short = cells.dtype.kind == "f" and cells.dtype.itemsize < 8
            numbers = (cells.astype(str) if short else cells).astype("Float64").to_numpy(float, na_value=np.nan)
            columns[name] = number_column(name, numbers)
        else:
            texts[name] = cells.astype(str).str.strip().where(cells.notna(), "").tolist()
    columns |= {column.name: column for column in columns_of(list(texts), list(texts.values()), lines, ",")}
    return Table(tuple(columns[name] for name in names), lines, header=header)
