"""What block steps keep of K from step to step and from fit to fit: the rows it has used, and a factorisation."""

import numpy as np
from scipy.sparse import csr_array

from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.functions import kernel_sum
from svmviz.learning.kernels.tiles import is_local, tiles
from svmviz.learning.solver.gram.factors import Factor
from svmviz.learning.solver.gram.gram import Gram, Rows
from svmviz.learning.solver.gram.matrix import MatrixGram

MAX_HELD_BYTES = 240_000_000
# With fewer than this share of its entries within reach, a row is held without its zeros.
SPARSE = 0.12
MAX_MOVED = 16
MAX_CHUNKS = 10
FEW_ROWS = 4
MANY_ROWS = 100


class HeldGram:
    """A chunk of rows is never written to, so fits on several threads can share it."""

    def __init__(self, gram: Gram) -> None:
        self.gram = gram
        self.factor: Factor | None = None
        self._chunks: list[Rows] = []
        self._is_held = np.zeros(len(gram.points), dtype=bool)
        self._share = _share_within_reach(gram)
        # The chunks know nothing of where these points are now.
        self._moved: Ints = np.arange(0)
        self._moved_rows = np.zeros((0, len(gram.points)))

    def after_moving(self, gram: Gram, moved: Ints) -> "HeldGram | None":
        """For the same kernel and points, but for `moved`. None once too many have."""
        every = np.union1d(self._moved, moved)
        if len(every) > MAX_MOVED:
            return None
        held = HeldGram.__new__(HeldGram)
        held.__dict__ |= self.__dict__
        held.gram, held._chunks, held._is_held, held._moved = gram, [*self._chunks], self._is_held.copy(), every
        held._is_held[every] = True
        held._moved_rows = gram.kernel(gram.points[every], gram.points)
        held.factor = self.factor and self.factor.without(moved)
        return held

    def times(self, vector: Floats) -> Floats:
        """K·vector. The rows that it needs are held from now on, while there is room."""
        if isinstance(self.gram, MatrixGram):
            return self.gram.times(vector)
        points, moved = self.gram.points, self._moved
        missing = ((vector != 0) & ~self._is_held).nonzero()[0]
        if (
            len(missing) > MANY_ROWS
            and self._room() < len(missing)
            and np.count_nonzero(vector) < self._room(empty=True)
        ):
            self._forget()  # the room is taken up by rows that are no longer used
            missing = ((vector != 0) & ~self._is_held).nonzero()[0]
        if len(missing) > FEW_ROWS:
            missing = self._hold(missing)
        total = kernel_sum(self.gram.kernel, points, points[missing], vector[missing])
        settled = vector
        if len(moved):
            settled = vector.copy()
            settled[moved] = 0
            total += vector[moved] @ self._moved_rows
        for chunk in self._chunks:
            part = settled[chunk.indices]
            used = part.nonzero()[0]
            if 4 * len(used) > len(part):
                total += chunk.values.T @ part
            elif len(used):
                total += chunk.values[used].T @ part[used]
        if len(moved):
            total[moved] = self._moved_rows @ vector
        return total

    def block(self, members: Ints) -> Floats:
        if self._share < SPARSE or len(self._moved) or not self._is_held[members].all():
            return self.gram.kernel.near(self.gram.points[members], self.gram.points[members])
        slots = np.full(len(self._is_held), -1)
        block = np.empty((len(members), len(members)))
        for chunk in self._chunks:
            slots[chunk.indices] = np.arange(len(chunk.indices))
            rows = slots[members]
            for position in (rows >= 0).nonzero()[0].tolist():
                chunk.values[rows[position]].take(members, out=block[position], mode="clip")
            slots[chunk.indices] = -1
        return block

    def _room(self, empty: bool = False) -> int:
        """In rows."""
        row_bytes = len(self.gram.points) * (12 * self._share if self._share < SPARSE else 8)
        return int(MAX_HELD_BYTES / row_bytes) - (0 if empty else sum(len(chunk.indices) for chunk in self._chunks))

    def _forget(self) -> None:
        self._chunks, self._is_held = [], np.zeros_like(self._is_held)
        self._is_held[self._moved] = True

    def _hold(self, wanted: Ints) -> Ints:
        """Returns those that there is no room for."""
        gram, sparse = self.gram, self._share < SPARSE
        room = self._room()
        if room < min(len(wanted), MANY_ROWS):
            return wanted
        indices = wanted[:room]
        self._chunks.append(_sparse_chunk(gram, indices) if sparse else _dense_chunk(gram, indices))
        self._is_held[indices] = True
        if len(self._chunks) > MAX_CHUNKS and not sparse:
            later = self._chunks[MAX_CHUNKS // 2 :]
            joined = Rows(np.concatenate([one.indices for one in later]), np.vstack([one.values for one in later]))
            self._chunks[MAX_CHUNKS // 2 :] = [joined]
        return wanted[room:]


def _share_within_reach(gram: Gram) -> float:
    if not is_local(gram.kernel, gram.points):
        return 1.0
    some = gram.points[:: len(gram.points) // 16 + 1]
    return np.count_nonzero(gram.kernel.near(some, gram.points)) / (len(some) * len(gram.points))


def _dense_chunk(gram: Gram, indices: Ints) -> Rows:
    values = np.zeros((len(indices), len(gram.points)))
    for rows, columns, tile in tiles(gram.kernel, gram.points[indices], gram.points):
        if isinstance(columns, slice):
            values[rows[0] : rows[-1] + 1] = tile
        else:
            for row, entries in zip(rows.tolist(), tile, strict=True):
                values[row][columns] = entries
    return Rows(indices, values)


def _sparse_chunk(gram: Gram, indices: Ints) -> Rows:
    order, lengths, places, entries = [], [np.zeros(1, dtype=np.intp)], [], []
    for rows, columns, tile in tiles(gram.kernel, gram.points[indices], gram.points):
        assert not isinstance(columns, slice)
        within = tile != 0
        order.append(rows)
        lengths.append(np.count_nonzero(within, axis=1))
        places.append(np.broadcast_to(columns.astype(np.int32), tile.shape)[within])
        entries.append(tile[within])
    parts = np.concatenate(entries), np.concatenate(places), np.cumsum(np.concatenate(lengths)).astype(np.int32)
    return Rows(indices[np.concatenate(order)], csr_array(parts, shape=(len(indices), len(gram.points))))
