"""Scrolling through the labellings, loading one, and the slider for the least margin."""

import math
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QHBoxLayout, QScrollBar, QSlider, QWidget

from svmviz.analysis.shattering import Labelling
from svmviz.figures.charts.figure import Figure
from svmviz.figures.charts.style import Style
from svmviz.figures.panels.shattering import LabellingGrid, ShatteringFigure, ShatteringPanel, points_to_try
from svmviz.report.words import number
from svmviz.scene.edits import relabelled
from svmviz.ui.panels.widget import PanelView, PanelWidget
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.scrolling import Scrolling
from svmviz.ui.widgets.stock import describe, label

SLIDER_STEPS = 200
VERDICTS = {
    True: "A hard margin separates this labelling",
    False: "This kernel cannot separate this labelling",
    None: "Rounding errors leave this labelling undecided",
}


class LabellingsView(PanelView):
    resized = Signal()

    def __init__(self, state: WindowState, name: str) -> None:
        super().__init__(state, name)
        self.bar = QScrollBar(Qt.Orientation.Vertical)
        describe(self.bar, "Labellings", "Scroll through the labellings")

    def show_figure(self, figure: Figure, style: Style) -> None:
        """Pointing at the plot changes nothing here, and the thumbnails are slow to paint."""
        if (figure, style) != (self.figure, self.figure_style):
            super().show_figure(figure, style)

    def wheelEvent(self, event: QWheelEvent) -> None:
        QApplication.sendEvent(self.bar, event)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event is not None:
            self.resized.emit()


class ShatteringWidget(PanelWidget[ShatteringPanel]):
    def __init__(self, state: WindowState, kind: type[ShatteringPanel]) -> None:
        super().__init__(state, kind, view := LabellingsView(state, kind.title))
        self.bar = view.bar
        self._scrolling = Scrolling(self.bar)
        self.body.removeWidget(view)
        row = QHBoxLayout()
        row.addWidget(view, 1)
        row.addWidget(self.bar)
        self.body.addLayout(row, 2)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(SLIDER_STEPS)
        describe(self.slider, "Least margin slider", "Count only the labellings that a margin this wide separates")
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider.valueChanged.connect(lambda position: self.change(least_width=self._width_at(position)))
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
        state.document.loaded.connect(lambda: self.change(least_width=0.0))

    @property
    def as_shown(self) -> ShatteringPanel:
        return replace(self.panel, scrolled=self._scrolling.share)

    def start_afresh(self) -> None:
        self._scrolling.hold(self.panel.scrolled)
        super().start_afresh()

    @property
    def _widest(self) -> float:
        return self.value.widest if self.value else 0.0

    def _width_at(self, position: int) -> float:
        return float(f"{self._widest * position / SLIDER_STEPS:.3g}")

    def refreshed(self) -> None:
        """The width stays while the points move, and the handle follows it."""
        width = self.panel.least_width
        self.slider.setEnabled(self._widest > 0)
        if self._widest and width != self._width_at(self.slider.value()):
            position = min(math.ceil(SLIDER_STEPS * width / self._widest - 0.5), SLIDER_STEPS)
            with QSignalBlocker(self.slider):
                self.slider.setValue(max(position, int(width > 0)))

    def figure(self) -> Figure:
        figure = super().figure()
        return replace(figure, first_row=self.bar.value()) if isinstance(figure, ShatteringFigure) else figure

    def redraw(self) -> None:
        count = len(self.value.shattering.labellings) if self.value else 0
        # Judged at the panel's width, which the scroll bar's coming and going does not change.
        room = self.view.area
        room.setWidth(self.width() - 2)
        scrolls = bool(count and LabellingGrid.of(count, room, self.figure_style).hidden_rows(count))
        self.bar.setVisible(scrolls)
        hidden = LabellingGrid.of(count, self.view.area, self.figure_style).hidden_rows(count) if scrolls else 0
        self.bar.setMaximum(hidden)
        super().redraw()

    def hovered(self, labelling: Labelling | None) -> None:
        text = VERDICTS[labelling.separable] if labelling else ""
        if labelling and 0 < labelling.width < math.inf:
            text = f"The widest margin for this labelling has width {number(labelling.width)}"
        self.state.messages.read_out(text)

    def clicked(self, labelling: Labelling) -> None:
        scene = self.state.document.scene
        # Thumbnails that are about to be replaced may be of other points.
        if self.value.serves(scene, points_to_try(scene, self.state.selection.selected)):
            differing = self.value.indices[scene.signs[self.value.indices] != labelling.signs]
            if len(differing):
                self.state.tools.edit_rows(relabelled(scene, differing))
