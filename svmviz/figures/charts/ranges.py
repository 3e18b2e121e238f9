"""Aspect lock, pan and zoom, by a pyqtgraph ViewBox. It is never shown, so it serves exports too."""

from functools import cache

import pyqtgraph as pg
from PySide6.QtCore import QSizeF

from svmviz.figures.charts.gui_thread import on_gui_thread
from svmviz.scene.view import View

Pair = tuple[float, float]


@on_gui_thread
def filling(view: View, size: QSizeF, unit: Pair | None) -> View:
    """Widened to fill a box of pixels, with one `unit` as long on either axis. With no unit it is stretched."""
    if unit is None:
        return view
    box = _box_showing(view)
    box.resize(size)
    box.setAspectLocked(True, unit[1] / unit[0])
    return _view_of(box)


def moved(view: View, shift: Pair) -> View:
    box = _box_showing(view)
    box.translateBy(shift)
    return _view_of(box)


def zoomed(view: View, factor: float, about: Pair) -> View:
    """Magnified by `factor` about a place that stays put."""
    box = _box_showing(view)
    box.scaleBy((1 / factor, 1 / factor), about)
    return _view_of(box)


@cache
def _box() -> pg.ViewBox:
    """One for all: making it costs twenty times as much as using it."""
    return pg.ViewBox(enableMouse=False, enableMenu=False)


def _box_showing(view: View) -> pg.ViewBox:
    box = _box()
    box.setAspectLocked(False)
    box.setRange(xRange=(view.left, view.right), yRange=(view.bottom, view.top), padding=0)
    return box


def _view_of(box: pg.ViewBox) -> View:
    across, up = box.viewRange()
    return View(*across, *up)
