"""The part of the plane that the user has asked to see."""

from functools import cached_property

import pyqtgraph as pg
from PySide6.QtCore import QObject, Signal

from svmviz.figures.charts.frame import Pair
from svmviz.io.prediction import PlacedRows
from svmviz.scene.result import Result, home_view
from svmviz.scene.view import View
from svmviz.ui.state.document import SceneDocument


class Viewport(QObject):
    changed = Signal()
    held_column_changed = Signal()

    def __init__(self, document: SceneDocument) -> None:
        super().__init__(document)
        self._document = document
        self.view = document.scene.view or document.scene.projection.home_view
        # In the margin view the points move with every fit, and the view goes with them until the user moves it.
        self._follows = document.scene.view is None
        self._results: list[Result] = []
        self._new_rows: PlacedRows | None = None
        # Decided when the axes come to mean something new, and never by an edit, which would move it under the hand.
        self.stretched = document.scene.projection.opens_stretched
        self.held_column: int | None = None  # the one that the bar above the plot has a slider for
        self._units = self._units_now()
        document.plane_changed.connect(self._follow_scene)
        document.changed.connect(self._follow_units)

    @property
    def chosen(self) -> View | None:
        """The view to save with the scene."""
        return None if self._follows and self._document.scene.projection.in_margin_view else self.view

    def set_view(self, view: View | None) -> None:
        """None brings every point into view."""
        scene = self._document.scene
        self._follows = view is None
        if view is None and self.stretched and scene.projection.unit is not None:
            view = View.around(scene.projection.all_points, free=True)
        view = view or home_view(scene, self._results)
        if self._follows and self._new_rows and self._new_rows.scene.projection.framing == scene.projection.framing:
            view = wider if (wider := view.including(self._new_rows.places)).usable else view
        if view.usable and view != self.view:
            self.view = view
            self.changed.emit()

    def follow_fits(self, results: list[Result | None]) -> None:
        self._results = list(filter(None, results))
        if self._follows and self._document.scene.projection.in_margin_view:
            self.set_view(None)

    def include(self, rows: PlacedRows | None) -> None:
        """New rows come into view when they first appear on these axes, and count as points from then on."""
        before, self._new_rows, scene = self._new_rows, rows, self._document.scene
        if rows is None or rows.scene.projection.framing != scene.projection.framing or self._document.in_gesture:
            return
        arrived = before is None or before.scene.projection.framing != scene.projection.framing
        if (arrived and self.view.including(rows.places) != self.view) or (
            self._follows and scene.projection.in_margin_view
        ):
            self.set_view(None)

    def pan(self, start: View, shift: Pair) -> None:
        """From the view that the drag began with, so that no rounding builds up."""
        self._box_showing(start).translateBy(shift)
        self._follow_box()

    def zoom(self, factor: float, about: Pair | None = None) -> None:
        """Magnify by `factor` about a place that stays put."""
        self._box_showing(self.view).scaleBy((1 / factor, 1 / factor), about or self.view.centre)
        self._follow_box()

    @cached_property
    def _box(self) -> pg.ViewBox:
        return pg.ViewBox(enableMouse=False, enableMenu=False)

    def _box_showing(self, view: View) -> pg.ViewBox:
        self._box.setRange(xRange=(view.left, view.right), yRange=(view.bottom, view.top), padding=0)
        return self._box

    def _follow_box(self) -> None:
        across, up = self._box.viewRange()
        self.set_view(View(*across, *up))

    def set_stretched(self, stretched: bool) -> None:
        if stretched != self.stretched:
            self.stretched = stretched
            self.set_view(None)
            self.changed.emit()

    def set_held_column(self, column: int | None) -> None:
        self.held_column = column
        self.held_column_changed.emit()

    def _units_now(self) -> object:
        scene = self._document.scene.left
        return scene.scaling, [axis in scene.input_columns for axis in scene.plane.axes]

    def _follow_scene(self) -> None:
        self.stretched, self._units = self._document.scene.projection.opens_stretched, self._units_now()
        self.set_view(self._document.scene.view)
        self.changed.emit()

    def _follow_units(self) -> None:
        """Equal scale is in the model's units, so it means something else under another scaling."""
        if self._units != self._units_now():
            self._units = self._units_now()
            self.set_stretched(self._document.scene.left.projection.squashed)
