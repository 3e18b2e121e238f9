"""SciPy trusts a MAT-file's tags: it unpacks whatever they claim, and a wrong one can crash the process."""

import math
import struct
import zlib
from collections.abc import Iterator
from itertools import islice

from svmviz.io.reading.table import MAX_CELLS, MAX_UNPACKED_BYTES, check_unpacked_size
from svmviz.scene.scene import InputError

_HEADER_BYTES = 128
_MATRIX, _COMPRESSED = 14, 15
_DATA_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
_CELL, _CHAR, _SPARSE, _LAST_NUMERIC, _OBJECT = 1, 4, 5, 15, 17
_COMPLEX = 0x800


def plain_variables(content: bytes) -> tuple[bytes, dict[str, str]]:
    """A version 5 file again, unpacked, with only its arrays of real numbers or text, and its cells of those.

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
