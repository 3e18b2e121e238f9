"""pyqtgraph's colour maps, as tables of 256 opaque pixels."""

from functools import cache, lru_cache

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray

from svmviz.learning.arrays import Floats

Pixels = NDArray[np.uint32]


@cache
def sequential() -> Pixels:
    return _table(pg.colormap.get("viridis"))


def diverging() -> Pixels:
    """From purple to green, so that neither class's colour is part of it."""
    return gradient("#762a83", "#af8dc3", "#f7f7f7", "#7fbf7b", "#1b7837")


@lru_cache(maxsize=64)
def gradient(*colours: str) -> Pixels:
    """Runs evenly through `colours`."""
    return _table(pg.ColorMap(None, colours))


def tint(paper: str, colour: str, strength: float) -> int:
    """The pixel that is this share of the way from `paper` to `colour`."""
    return int(gradient(paper, colour)[round(255 * strength)])


def coloured(shares: Floats, colours: Pixels) -> Pixels:
    """A pixel for each share from 0 to 1."""
    return colours.take((shares * 255.999).astype(np.intp), mode="clip")


def _table(colour_map: pg.ColorMap) -> Pixels:
    # Asked for bytes, pyqtgraph would round down, and white paper would turn grey.
    shares = colour_map.getLookupTable(nPts=256, alpha=False, mode=pg.ColorMap.FLOAT)
    red, green, blue = np.rint(255 * shares).astype(np.uint32).T
    return (0xFF000000 | red << 16 | green << 8 | blue).astype(np.uint32)
