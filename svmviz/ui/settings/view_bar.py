"""Above the plot of a model with more inputs than axes: slice or margin view, and where the slice is."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QComboBox, QFrame, QHBoxLayout, QMenu, QSizePolicy, QWidget

from svmviz.io.reading.choice import listed
from svmviz.learning.arrays import MAX_COORDINATE, Floats
from svmviz.learning.capabilities import Capability
from svmviz.scene import edits
from svmviz.scene.projection import ALONG, MODES
from svmviz.scene.scene import Scene
from svmviz.ui.settings.parameter_control import Entry, Slider, typed_number
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.stock import Chooser, button, describe, label

STEPS = 200
ONE_ROW_WIDTH = 700  # a narrower bar takes two rows
MEANINGS = {
    "slice": "f on a plane through the data. It is exact on that plane, and points far from it are pale",
    "margin": "Every point at its own f, so that each is on its true side",
}


def _about_margin_view(scene: Scene) -> str:
    if scene.has(Capability.TARGET):
        return "A perfect fit would put every point on the diagonal."
    if scene.projection.has_lanes and (scene.tags or not scene.has(Capability.MEMBERS)):
        return "A point left of 0 is predicted wrongly."
    if scene.projection.has_lanes:
        return "A point left of 0 is wrong in one of its two-class problems."
    return "Each point is at its own f, on all the columns."


def _known(scene: Scene, column: int) -> Floats:
    """The training points' cells that are no gaps, or just 0."""
    cells = scene.values[:, column]
    cells = cells[~np.isnan(cells)]
    return cells if len(cells) else np.zeros(1)


def _first_to_hold(scene: Scene) -> int:
    """Not a constant column, such as an image's corner, which has nowhere to slide."""
    held = scene.projection.held_columns
    return next((column for column in held if len(np.unique(_known(scene, column))) > 1), held[0])


class ViewBar(QFrame):
    def __init__(self, state: WindowState) -> None:
        super().__init__()
        self._state = state
        self.setObjectName("views")
        self._modes = {
            mode: button(title, MEANINGS[mode], partial(self._choose, mode)) for mode, title in MODES.items()
        }
        self._along = Chooser("Slice along", "The slice's two directions", self._choose_directions)
        self._aim = button(
            "Aim again", "Turn the plane to suit the model as it is now", partial(self._choose_directions, "model")
        )
        self._about = label(style="muted")
        self._column = Chooser(
            "Held column", "A column that the slice holds at one value", state.viewport.set_held_column
        )
        self._slider = Slider(state)
        describe(self._slider, "Held value slider", "Slide the plane along the held column")
        self._slider.valueChanged.connect(self._slid)
        self._entry = Entry(alignment=Qt.AlignmentFlag.AlignRight)
        describe(self._entry, "Held value", "The held column's value on the slice")
        self._entry.editingFinished.connect(self._typed)
        self._through = button(
            "Through", "Hold all those columns at their medians, or at a point's values", lambda: None
        )
        menu = QMenu(self._through)
        menu.addAction("The medians", lambda: state.document.change(held=None))
        self._through_point = menu.addAction("The selected point", self._hold_at_selection)
        self._through.setText("Through ▾")
        self._through.setMenu(menu)

        self._holding = QWidget()
        holding = QHBoxLayout(self._holding)
        holding.setContentsMargins(0, 0, 0, 0)
        parts = (label("Hold"), 0), (self._column, 7), (self._slider, 4), (self._entry, 4)
        for widget, stretch in parts:
            if stretch:
                widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            holding.addWidget(widget, stretch)
        holding.addWidget(self._through)
        views = QHBoxLayout()
        for switch in self._modes.values():
            switch.setCheckable(True)
            views.addWidget(switch)
        self._along.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._along.setMinimumWidth(60)
        views.addWidget(self._along)
        views.addWidget(self._aim)
        views.addStretch()
        self._row = row = QHBoxLayout(self)
        row.setContentsMargins(6, 3, 6, 3)
        row.addLayout(views)
        self._about.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        row.addWidget(self._holding, 1)
        row.addWidget(self._about, 1)
        self._wrapping = QTimer(self, singleShot=True, interval=0)
        self._wrapping.timeout.connect(self._wrap)
        state.document.changed.connect(self._refresh)
        state.viewport.held_column_changed.connect(self._refresh)
        state.selection.changed.connect(self._offer_point)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._wrapping.start()  # the layout that is resizing the bar would not hear that it needs more height

    def _wrap(self) -> None:
        narrow = self.width() < ONE_ROW_WIDTH * self._state.theme.figure_style.scale**0.4
        self._row.setDirection(QBoxLayout.Direction.TopToBottom if narrow else QBoxLayout.Direction.LeftToRight)

    @property
    def _scene(self) -> Scene:
        return self._state.document.scene

    def _choose(self, mode: str) -> None:
        if mode != self._scene.plane.mode:
            self._state.document.change(mode=mode)
        self._refresh()

    def _choose_directions(self, along: str) -> None:
        self._state.document.edit(edits.aimed_afresh(self._scene) if along == "model" else self._scene.but(along=along))

    def _offer_point(self) -> None:
        self._through_point.setEnabled(len(self._state.selection.selected) == 1)

    def _hold_at_selection(self) -> None:
        row = self._scene.all_rows[self._state.selection.selected[0]]
        self._state.document.change(held=self._scene.data.values[row])

    def _range(self) -> tuple[float, float, int]:
        """The slider's ends, and its steps."""
        scene, column = self._scene, self._column.key
        if levels := scene.data.levels.get(column):
            return 0, len(levels) - 1, len(levels) - 1
        cells = _known(scene, column)
        return float(cells.min()), float(cells.max()), STEPS

    def _hold(self, value: float) -> None:
        if value != self._scene.projection.slice.anchor[self._column.key]:
            self._state.document.edit(edits.held_at(self._scene, self._column.key, value))

    def _slid(self, position: int) -> None:
        low, high, steps = self._range()
        if high > low:
            decimals = math.ceil(-math.log10((high - low) / steps))
            self._hold(round(low + (high - low) * position / steps, decimals))

    def _typed(self) -> None:
        if not self._entry.isModified():
            return
        self._entry.setModified(False)
        text, levels = self._entry.text().strip(), self._scene.data.levels.get(self._column.key)
        value = (levels.index(text) if text in levels else text) if levels else typed_number(text)
        if isinstance(value, str) or not abs(value) <= MAX_COORDINATE:
            wanted = f"one of {listed(levels)}" if levels else "a number such as 1.25"
            self._state.messages.notify(f"A held value is {wanted}, not {text!r}. The slice is unchanged.")
        else:
            self._hold(value)
        self._refresh()

    def _refresh(self) -> None:
        scene = self._scene
        has_choice = scene.projection.hides_inputs and scene.projection.has_slice
        self.setVisible(has_choice)
        if not has_choice:
            return
        for mode, switch in self._modes.items():
            switch.setChecked(mode == scene.plane.mode)
        projection = scene.projection
        is_sliced, along = not projection.in_margin_view, "model" if projection.awaits_fit else projection.along
        self._holding.setVisible(is_sliced and along != "model")
        self._aim.setVisible(is_sliced and along == "model")
        self._about.setVisible(scene.projection.in_margin_view)
        self._about.setText(_about_margin_view(scene))
        offered = (name for name in ALONG if name != "components" or len(scene.numeric_inputs) > 1)
        self._along.show_options({name: ALONG[name] for name in offered}, along)
        self._along.setVisible(is_sliced)
        if along == "model":
            return
        held = {column: scene.data.columns[column] for column in scene.projection.held_columns}
        chosen = self._state.viewport.held_column
        self._column.show_options(held, chosen if chosen in held else _first_to_hold(scene))
        value, (low, high, steps) = float(scene.projection.slice.anchor[self._column.key]), self._range()
        self._entry.show_value(scene.data.cell(self._column.key, value))
        self._slider.setEnabled(high > low)
        with QSignalBlocker(self._slider):
            self._slider.setMaximum(steps)
            if not self._slider.isSliderDown():
                self._slider.setValue(round(steps * min(max((value - low) / (high - low or 1), 0), 1)))
        self._offer_point()
