"""MAT-files: which variable holds the points, and which their labels."""

import io
import math
import re
import struct
import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from svmviz.io.reading.labels import LABEL_NAMES
from svmviz.io.reading.numbers import columns_of
from svmviz.io.reading.table import (
    MAX_CELLS,
    MAX_UNPACKED_BYTES,
    Table,
    cell_text,
    check_size,
    check_unpacked_size,
    number_column,
    unpacking,
)
from svmviz.scene.scene import InputError

_NUMBERS = re.compile(r"double|single|u?int\d+|logical|sparse")
_LABEL_NAMES = (*LABEL_NAMES, "y")

Arrays = dict[str, np.ndarray]
_HEADER_BYTES = 128
_MATRIX, _COMPRESSED = 14, 15
_DATA_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
_CELL, _CHAR, _SPARSE, _LAST_NUMERIC, _OBJECT = 1, 4, 5, 15, 17
_COMPLEX = 0x800


def matlab_table(content: bytes) -> Table:
    """A matrix of points with a vector of labels, or one matrix that holds both. Xval and yval are test points."""
    if content.startswith(b"MATLAB 7.3"):
        raise InputError("this is a version 7.3 MAT-file: in MATLAB, save it with the option -v7")
    with unpacking("MATLAB file"):
        arrays, unread = _variables(content)
        matrices = _matrices(arrays)
        if not matrices:
            _refuse_unread(unread, "")
            raise InputError("it holds no matrix of points, such as X with a vector y of labels")
        name, tests = matrices[0], [other for other in matrices[1:] if _is_for_testing(other)]
        table = _table(arrays, name, matrices)
        test = _table(arrays, tests[0], matrices) if tests else None
    if table.label is None:
        _refuse_unread(unread, name)
    if test is None or test.label is None:
        return table
    notes = (f"{tests[0]} holds the test points.",)
    if table.label is None and test.label == len(table.columns):
        unlabelled = replace(table, test=Table(test.columns[:-1], test.lines, named=False), notes=notes)
        note = f"{name} has no labels, so the points are {tests[0]}, with {test.columns[-1].name}."
        return replace(test, notes=(note,), unlabelled=unlabelled)
    is_alike = len(test.columns) == len(table.columns)
    return replace(table, test=replace(test, named=False), notes=notes) if is_alike else table


def _variables(content: bytes) -> tuple[Arrays, dict[str, str]]:
    """The arrays of numbers or text, and the MATLAB class of each variable that cannot be read."""
    from scipy.io.matlab import loadmat, matfile_version, whosmat

    unread: dict[str, str] = {}
    if matfile_version(io.BytesIO(content))[0] == 1:
        content, unread = _plain_variables(content)
    listed = [(name, shape, kind) for name, shape, kind in whosmat(io.BytesIO(content)) if len(shape) <= 2]
    wanted = {name: shape for name, shape, kind in listed if _NUMBERS.fullmatch(kind) or kind in ("cell", "char")}
    if sum(map(math.prod, wanted.values())) > MAX_CELLS:
        raise InputError(f"its variables hold more than the limit of {MAX_CELLS:,} cells")
    loaded = loadmat(io.BytesIO(content), variable_names=list(wanted))
    return {name: _dense(loaded[name]) for name in wanted}, unread


def _dense(variable: Any) -> np.ndarray:
    if isinstance(variable, np.ndarray):
        return np.atleast_2d(variable)
    sparse = variable.tocsc()
    sparse.check_format()  # a damaged index would be written outside the array
    if (np.diff(sparse.indptr) < 0).any():
        raise ValueError("a sparse matrix is damaged")
    return sparse.toarray()


def _refuse_unread(unread: dict[str, str], points: str) -> None:
    """Where what is lacking may be in a variable that only MATLAB can read, a guess would be wrong."""
    for name, kind in unread.items():
        if kind in ("categorical", "string"):
            raise InputError(
                f"the variable {name} is a {kind} array, which cannot be read: in MATLAB, save cellstr({name}) instead"
            )
        if kind == "table" and not points:
            raise InputError(f"the variable {name} is a table, which cannot be read: in MATLAB, use writetable({name})")
        if not points or name.lower() in (_twin(points), *_LABEL_NAMES):
            raise InputError(f"the variable {name} cannot be read: in MATLAB, save plain arrays of numbers or text")


def _is_for_testing(name: str) -> bool:
    return bool(re.search("val(?!ue)|test", name.lower()))


def _twin(name: str) -> str:
    """The usual name of a matrix's labels."""
    return name.lower().replace("x", "y", 1)


def _matrices(arrays: Arrays) -> list[str]:
    """The variables that may hold points, the likeliest first. A vector may, if it is one feature such as X."""
    numbers = [name for name, array in arrays.items() if array.size > 1 and array.dtype.kind in "fiub"]
    found = [name for name in numbers if min(arrays[name].shape) > 1]
    if not found:
        found = [name for name in numbers if "x" in name.lower() and _twin(name) in map(str.lower, arrays)]
    found = found or [name for name in numbers if name.lower() not in _LABEL_NAMES][:1]
    return sorted(found, key=lambda name: (_is_for_testing(name), name.lower() not in ("x", "data")))


def _labels_name(arrays: Arrays, name: str, matrices: list[str]) -> str | None:
    """A vector of the right length, unless its name says that it belongs to another matrix."""
    others = [other for other in matrices if other != name]
    vectors = [
        vector
        for vector, array in arrays.items()
        if 1 in array.shape and 1 < array.size in arrays[name].shape
        if vector not in matrices and vector.lower() not in map(_twin, others)
    ]
    if any(_is_for_testing(other) != _is_for_testing(name) for other in others):
        vectors = [vector for vector in vectors if _is_for_testing(vector) == _is_for_testing(name)]
    vectors.sort(key=lambda vector: (vector.lower() != _twin(name), vector.lower() not in _LABEL_NAMES))
    return vectors[0] if vectors else None


def _table(arrays: Arrays, name: str, matrices: list[str]) -> Table:
    matrix, vector = arrays[name].astype(float), _labels_name(arrays, name, matrices)
    if vector and arrays[vector].size != len(matrix):
        matrix = matrix.T
    check_size(*matrix.shape)
    lines, several = range(1, len(matrix) + 1), matrix.shape[1] > 1
    columns = [number_column(f"{name}{at}" if several else name, numbers) for at, numbers in enumerate(matrix.T, 1)]
    if not vector:
        return Table(tuple(columns), lines)
    labels = [
        cell_text(np.ravel(value)[0].item()).strip() if np.size(value) else "" for value in arrays[vector].ravel()
    ]
    return Table((*columns, *columns_of([vector], [labels], lines, "\t")), lines, label=len(columns))


def _plain_variables(content: bytes) -> tuple[bytes, dict[str, str]]:
    """A version 5 file again, unpacked, with only its arrays of real numbers or text, and its cells of those.

    SciPy trusts a MAT-file's tags: it unpacks whatever they claim, and a wrong one can crash the process.
    With it come the names of the other variables, each with its class if it is an object.
    """
    order = "<" if content[_HEADER_BYTES - 2 : _HEADER_BYTES] == b"IM" else ">"
    kept, dropped, unpacked = [content[:_HEADER_BYTES]], [], 0
    for kind, body in _elements(memoryview(content)[_HEADER_BYTES:], order):
        if kind == _COMPRESSED:
            inflated = zlib.decompressobj().decompress(body, MAX_UNPACKED_BYTES + 1 - unpacked)
            unpacked += len(inflated)
            check_unpacked_size(unpacked)
            kind, body = next(_elements(memoryview(inflated), order))
        if kind == _MATRIX and _is_plain(body, order):
            kept += [struct.pack(order + "II", kind, len(body)), bytes(body)]
        elif kind == _MATRIX and body:
            dropped.append(_name_and_class(body, order))
    return b"".join(kept), {name: kind for name, kind in dropped if name.isidentifier()}


def _name_and_class(body: memoryview, order: str) -> tuple[str, str]:
    flags, *parts = (bytes(part[:64]) for _, part in islice(_elements(body, order), 4))
    words = [part.decode("latin-1") for part in parts]
    is_object = struct.unpack_from(order + "I", flags)[0] & 0xFF == _OBJECT
    return (words[0], words[2]) if is_object else (words[1], "")  # an object has no shape before its name


def _elements(data: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    at = 0
    while at < len(data):
        kind, size = struct.unpack_from(order + "II", data, at)
        start, end = at + 8, at + 8 + size + (0 if kind == _COMPRESSED else -size % 8)
        if kind >> 16:  # a small element shares eight bytes with its tag
            kind, size, start, end = kind & 0xFFFF, kind >> 16, at + 4, at + 8
        if start + size > min(end, len(data)):
            raise ValueError("it is cut short or damaged")
        yield kind, data[start : start + size]
        at = end


def _is_plain(body: memoryview, order: str, in_cell: bool = False) -> bool:
    if not body:
        return in_cell
    parts = _elements(body, order)
    (_, flag_bytes), (_, shape), _ = next(parts), next(parts), next(parts)
    flags, _ = struct.unpack(order + "II", flag_bytes)
    kind = flags & 0xFF
    if flags & _COMPLEX or not (_CHAR <= kind <= _LAST_NUMERIC or (kind == _CELL and not in_cell)):
        return False
    size = math.prod(max(length, 1) for (length,) in struct.iter_unpack(order + "I", shape[:128]))
    if len(shape) != 8 or (in_cell and (kind == _SPARSE or size > len(body))):
        return False
    if size > MAX_CELLS:
        raise InputError(f"its variables hold more than the limit of {MAX_CELLS:,} cells")
    if kind == _CELL:
        plain = [tag == _MATRIX and _is_plain(part, order, in_cell=True) for tag, part in parts]
        return len(plain) == size and all(plain)
    if [tag in _DATA_TYPES for tag, _ in parts] != [True] * (3 if kind == _SPARSE else 1):
        raise ValueError("a variable is damaged")
    return True
