"""Many markers kept as one image, of which only the parts that change are painted again."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QRegion

from svmviz.figures.charts.lines import unsmoothed
from svmviz.figures.charts.markers import Marker, sprite_of, stamp
from svmviz.learning.arrays import Bools, Floats, Ints

TILE = 8  # in device pixels
# With more changes than this, painting everything is as quick as finding what to paint.
MAX_CHANGES = 200


@dataclass(frozen=True, eq=False)
class Batch:
    """One marker at some of a set of places."""

    marker: Marker
    pixels: Floats  # shape (n, 2)
    chosen: Bools  # shape (n,)
    opacity: float = 1.0

    def draw(self, painter: QPainter) -> None:
        painter.setOpacity(self.opacity)
        self.marker.draw(painter, self.pixels[self.chosen])


class MarkerLayer:
    """It compares the batches with the last ones, so nobody has to tell it what is out of date."""

    def __init__(self) -> None:
        self._image = QImage()
        self._density = 1.0
        self._batches: list[Batch] = []

    def draw(self, painter: QPainter, batches: list[Batch]) -> None:
        device = painter.device()
        density = device.devicePixelRatioF()
        size = math.ceil(device.width() * density), math.ceil(device.height() * density)
        if (size, density) != (self._image.size().toTuple(), self._density):
            self._image, self._density = QImage(*size, QImage.Format.Format_ARGB32_Premultiplied), density
            self._paint_all(batches)
        elif (changes := self._changes(batches)) is None:
            self._paint_all(batches)
        elif changes:
            self._paint_around(changes, batches)
        self._batches = batches
        with unsmoothed(painter):
            painter.drawImage(QRectF(0, 0, size[0] / density, size[1] / density), self._image)

    def _changes(self, batches: list[Batch]) -> list[QRect] | None:
        """The box of each marker that came or went; None if there are too many."""
        if [(old.marker, old.opacity) for old in self._batches] != [(new.marker, new.opacity) for new in batches]:
            return None
        boxes: list[QRect] = []
        moved: dict[tuple[int, int], Bools] = {}  # batches share their places, which need comparing only once
        for old, new in zip(self._batches, batches, strict=True):
            if len(old.pixels) == len(new.pixels):
                if (pair := (id(old.pixels), id(new.pixels))) not in moved:
                    moved[pair] = (old.pixels[:, 0] != new.pixels[:, 0]) | (old.pixels[:, 1] != new.pixels[:, 1])
                rows = np.flatnonzero(moved[pair] | (old.chosen != new.chosen))
                places = np.concatenate([batch.pixels[rows[batch.chosen[rows]]] for batch in (old, new)])
            else:
                places = np.concatenate([batch.pixels[batch.chosen] for batch in (old, new)])
            reach = self._reach(new)
            if len(boxes) + len(places) > MAX_CHANGES:
                return None
            centres = np.rint(places * self._density).astype(np.intp).tolist()
            boxes += [QRect(x - reach, y - reach, 2 * reach, 2 * reach) for x, y in centres]
        return boxes

    def _reach(self, batch: Batch) -> int:
        return sprite_of(batch.marker, self._density).width() // 2

    def _paint_all(self, batches: list[Batch]) -> None:
        self._image.fill(Qt.GlobalColor.transparent)
        with QPainter(self._image) as painter:
            for batch in batches:
                self._stamp(painter, batch, batch.chosen)

    def _paint_around(self, changes: list[QRect], batches: list[Batch]) -> None:
        region = QRegion()
        for box in changes:
            region += box
        sets = {id(batch.pixels): batch.pixels for batch in batches}
        tiles = _Tiles(self._image.rect(), changes, max(self._reach(batch) for batch in batches) + 1)
        near = {key: tiles.cover(pixels * self._density) for key, pixels in sets.items()}
        with QPainter(self._image) as painter:
            painter.setClipRegion(region)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Clear)
            painter.fillRect(self._image.rect(), Qt.GlobalColor.transparent)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
            for batch in batches:
                self._stamp(painter, batch, batch.chosen & near[id(batch.pixels)])

    def _stamp(self, painter: QPainter, batch: Batch, chosen: Bools) -> None:
        if len(rows := np.flatnonzero(chosen)):
            painter.setOpacity(batch.opacity)
            stamp(painter, sprite_of(batch.marker, self._density), batch.pixels[rows] * self._density)


class _Tiles:
    """The tiles that come within `reach` of some boxes. Those on the edge stand for all that lies beyond it."""

    def __init__(self, area: QRect, boxes: list[QRect], reach: int) -> None:
        self._last = np.array([area.width(), area.height()]) // TILE
        self._marked = np.zeros(self._last + 1, dtype=bool)
        corners = np.array([box.adjusted(-reach, -reach, reach, reach).getCoords() for box in boxes])
        for left, top, right, bottom in self._tiles_of(corners.reshape(-1, 2)).reshape(-1, 4).tolist():
            self._marked[left : right + 1, top : bottom + 1] = True

    def cover(self, pixels: Floats) -> Bools:
        columns, rows = self._tiles_of(pixels).T
        return self._marked.take(columns * self._marked.shape[1] + rows)

    def _tiles_of(self, pixels: Floats) -> Ints:
        # Unlike clip, fmax takes in the NaN of a point that is not drawn.
        return np.asarray(np.minimum(np.fmax(pixels / TILE, 0), self._last), dtype=np.intp)
