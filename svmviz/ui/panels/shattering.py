"""Every labelling of a few points, and whether the kernel can separate it."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QHBoxLayout, QScrollBar, QSlider, QWidget

from svmviz.analysis.shattering import MAX_POINTS, Labelling, Shattering, shattering_of
from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.charts.frame import NO_POINTS
from svmviz.figures.charts.style import Style
from svmviz.figures.panels.objections import needs_mercer
from svmviz.learning.arrays import Ints
from svmviz.learning.capabilities import Capability
from svmviz.learning.kernels import Kernel
from svmviz.report.words import number
from svmviz.scene.edits import relabelled
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene
from svmviz.ui.panels.panel import Panel
from svmviz.ui.panels.shattering_figure import LabellingGrid, ShatteringFigure
from svmviz.ui.state.knobs import Knobs, attribute, between
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.figure_view import FigureView
from svmviz.ui.widgets.knobs import Scrolling
from svmviz.ui.widgets.stock import describe, label

SLIDER_STEPS = 200
VERDICTS = {
    True: "A hard margin separates this labelling",
    False: "This kernel cannot separate this labelling",
    None: "Rounding errors leave this labelling undecided",
}


@dataclass(frozen=True, eq=False)
class Tried:
    kernel: Kernel
    indices: Ints
    shattering: Shattering

    def serves(self, scene: Scene, indices: Ints) -> bool:
        """The labels, C and the other points make no difference."""
        same_points = np.array_equal(scene.sample.scaled[indices], self.shattering.points)
        return same_points and np.array_equal(indices, self.indices) and scene.kernel == self.kernel


class SheetView(FigureView):
    pointed = Signal(object)
    picked = Signal(object)
    resized = Signal()

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.bar = QScrollBar(Qt.Orientation.Vertical)
        describe(self.bar, "Labellings", "Scroll through the labellings")

    def show_figure(self, figure: Figure, style: Style) -> None:
        """Pointing at the plot changes nothing here, and a sheet is slow to paint."""
        if (figure, style) != (self.figure, self.figure_style):
            super().show_figure(figure, style)

    def _under(self, event: QMouseEvent) -> Labelling | None:
        if isinstance(self.figure, ShatteringFigure):
            return self.figure.labelling_at(event.position(), self.area, self.figure_style)
        return None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointed.emit(self._under(event))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (labelling := self._under(event)):
            self.picked.emit(labelling)

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        QApplication.sendEvent(self.bar, event)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event is not None:
            self.resized.emit()


class ShatteringPanel(Panel):
    name = "shattering"
    title = "Shattering"
    meaning = "A kernel shatters points if it separates every labelling. The most it can shatter is its VC dimension."
    height_share = 340
    follows_sub_problem = False  # a labelling is loaded into the whole scene
    needs = Capability.TWO_SIDES

    def __init__(self, state: WindowState) -> None:
        view = SheetView(self.title)
        super().__init__(state, view)
        self.bar = view.bar
        self._scrolling = Scrolling(self.bar)
        self._wanted = NO_POINTS
        self.body.removeWidget(view)
        row = QHBoxLayout()
        row.addWidget(view, 1)
        row.addWidget(self.bar)
        self.body.addLayout(row, 2)
        self.least_width = 0.0
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(SLIDER_STEPS)
        describe(self.slider, "Least margin slider", "Count only the labellings that a margin this wide separates")
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider.valueChanged.connect(self._slid)
        named = QWidget()
        beside = QHBoxLayout(named)
        beside.setContentsMargins(0, 4, 0, 0)
        beside.addWidget(label("Least margin width"))
        beside.addWidget(self.slider, 1)
        self.add_row(named)
        self.add_row(label("Hard margins. Click a labelling to load it", "muted"))
        self.bar.hide()
        self.bar.valueChanged.connect(self.redraw)
        view.resized.connect(self.redraw)
        view.pointed.connect(self._read_out)
        view.picked.connect(self._load)
        state.selection.changed.connect(self._follow_selection)
        state.document.loaded.connect(lambda: self.slider.setValue(0))

    @property
    def _widest(self) -> float:
        """No margin between two classes is wider than the sphere that holds them."""
        return 2 * self.value.shattering.radius if self.value and self.value.shattering.radius > 0 else 0.0

    def _slid(self, position: int) -> None:
        self.least_width = float(f"{self._widest * position / SLIDER_STEPS:.3g}")
        self.redraw()

    def refreshed(self) -> None:
        """The width stays while the points move, and the handle follows it."""
        self.slider.setEnabled(self._widest > 0)
        if self._widest:
            position = min(math.ceil(SLIDER_STEPS * self.least_width / self._widest - 0.5), SLIDER_STEPS)
            with QSignalBlocker(self.slider):
                self.slider.setValue(max(position, int(self.least_width > 0)))

    def _chosen(self, scene: Scene) -> Ints:
        """A single point is selected whenever it is dragged, so that counts as no choice."""
        selection, count = self.state.selection.selected, len(scene.rows)
        selection = np.sort(selection[selection < count])
        chosen = selection if len(selection) > 1 else np.arange(count)
        return chosen if len(chosen) <= MAX_POINTS else NO_POINTS

    def _follow_selection(self) -> None:
        if not np.array_equal(self._chosen(self.state.document.scene), self._wanted):
            self._wanted = self._chosen(self.state.document.scene)
            self.recompute()

    def knobs(self) -> Knobs:
        return {"least_width": attribute(self, "least_width", 0.0, between(0)), "scrolled": self._scrolling.knob}

    def job(self, result: Result) -> Callable[[], Tried | None]:
        scene, known = result.scene, self.value
        indices = self._wanted = self._chosen(scene)
        if not len(indices):
            return lambda: None
        if known and known.serves(scene, indices):
            return lambda: known
        return lambda: Tried(scene.kernel, indices, shattering_of(scene.sample.scaled[indices], scene.kernel))

    def redraw(self) -> None:
        count = len(self.value.shattering.labellings) if self.value else 0
        # Judged at the panel's width, which the scroll bar's coming and going does not change.
        room = self.view.area
        room.setWidth(self.width() - 2)
        scrolls = bool(count and LabellingGrid.of(count, room, self.figure_style).hidden_rows(count))
        self.bar.setVisible(scrolls)
        self.bar.setMaximum(
            LabellingGrid.of(count, self.view.area, self.figure_style).hidden_rows(count) if scrolls else 0
        )
        super().redraw()

    def further_objection(self, scene: Scene) -> str:
        in_a_plane = len(scene.input_names) == 2 and scene.has_coordinates
        return needs_mercer(scene) if in_a_plane else "This panel is for a model of two inputs."

    def figure(self, result: Result) -> Figure:
        if self.value is None:
            return Placeholder(
                f"Select 2 to {MAX_POINTS} points on the plot, by dragging a band around them or Shift-clicking. "
                "Every labelling of them is then tried here."
            )
        current = int((result.scene.signs[self.value.indices] > 0) @ 2 ** np.arange(len(self.value.indices)))
        return ShatteringFigure(
            self.value.shattering, current, self.bar.value(), self.least_width if self._widest else 0.0
        )

    def _read_out(self, labelling: Labelling | None) -> None:
        text = VERDICTS[labelling.separable] if labelling else ""
        if labelling and 0 < labelling.width < math.inf:
            text = f"The widest margin for this labelling has width {number(labelling.width)}"
        self.state.messages.read_out(text)

    def _load(self, labelling: Labelling) -> None:
        scene = self.state.document.scene
        # Thumbnails that are about to be replaced may be of other points.
        if self.value.serves(scene, self._chosen(scene)):
            differing = self.value.indices[scene.signs[self.value.indices] != labelling.signs]
            if len(differing):
                self.state.tools.edit_rows(relabelled(scene, differing))
