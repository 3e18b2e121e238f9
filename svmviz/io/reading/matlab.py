"""MAT-files: which variable holds the points, and which their labels."""

import io
import math
import re
from dataclasses import replace
from typing import Any

import numpy as np

from svmviz.io.reading.labels import LABEL_NAMES
from svmviz.io.reading.matlab_check import plain_variables
from svmviz.io.reading.numbers import columns_of
from svmviz.io.reading.table import MAX_CELLS, Table, cell_text, check_size, number_column, unpacking
from svmviz.scene.scene import InputError

_NUMBERS = re.compile(r"double|single|u?int\d+|logical|sparse")
_LABEL_NAMES = (*LABEL_NAMES, "y")

Arrays = dict[str, np.ndarray]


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
    if len(test.columns) == len(table.columns):
        return replace(table, test=replace(test, named=False), notes=notes)
    return table


def _variables(content: bytes) -> tuple[Arrays, dict[str, str]]:
    """The arrays of numbers or text, and the MATLAB class of each variable that cannot be read."""
    from scipy.io.matlab import loadmat, matfile_version, whosmat

    unread: dict[str, str] = {}
    if matfile_version(io.BytesIO(content))[0] == 1:
        content, unread = plain_variables(content)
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
