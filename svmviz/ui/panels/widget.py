"""The widget that hosts any panel: it makes the controls from the options, and shows the figure and the overlays."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar, Generic, Protocol, TypeVar, cast, runtime_checkable

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.charts.style import Style
from svmviz.figures.options import OptionSpec
from svmviz.figures.panels.panel import MISS, Computed, DrawnPanel, Hit, Panel
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene
from svmviz.ui.panels.frame import SENTENCE_SHARE, PanelFrame
from svmviz.ui.panels.scheduler import Scheduler
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.figure_view import FigureView
from svmviz.ui.widgets.stock import Chooser, check_box

Kind = TypeVar("Kind", bound=Panel[Any])


@runtime_checkable
class OfPoints(Protocol):
    """A figure whose parts stand for points."""

    @property
    def scene(self) -> Scene: ...

    def hit(self, position: QPointF, rect: QRectF, style: Style) -> Hit: ...


@runtime_checkable
class OfCells(Protocol):
    """A figure whose parts stand for anything else."""

    def cell_at(self, position: QPointF, rect: QRectF, style: Style) -> Any: ...


class PanelView(FigureView):
    hovered = Signal(object)  # a cell, or None
    clicked = Signal(object)

    def __init__(self, state: WindowState, name: str) -> None:
        super().__init__(name)
        self._state = state

    def _hit(self, event: QMouseEvent) -> Hit:
        if isinstance(self.figure, OfPoints) and self._state.document.shares_points(self.figure.scene):
            found, text = self.figure.hit(event.position(), self.area, self.figure_style)
            return tuple(self.figure.scene.indices[list(found)].tolist()), text
        return MISS

    def _cell(self, event: QMouseEvent) -> Any:
        figure = self.figure
        return figure.cell_at(event.position(), self.area, self.figure_style) if isinstance(figure, OfCells) else None

    def _point_at(self, hit: Hit, cell: Any) -> None:
        self._state.selection.hover(hit[0])
        if cell is None:
            self._state.messages.read_out(hit[1])
        self.hovered.emit(cell)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(self._hit(event), self._cell(event))

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(MISS, None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if isinstance(self.figure, OfPoints):
            indices = np.unique(np.array(self._hit(event)[0], dtype=np.intp))
            extend = event.modifiers() & (Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier)
            self._state.selection.select(np.setxor1d(self._state.selection.selected, indices) if extend else indices)
        elif event.button() == Qt.MouseButton.LeftButton and (cell := self._cell(event)) is not None:
            self.clicked.emit(cell)


class PanelWidget(PanelFrame, Generic[Kind]):
    """Only a panel with controls that are no options needs a subclass."""

    scheduler_kind: ClassVar[type[Scheduler]] = Scheduler

    def __init__(self, state: WindowState, kind: type[Kind], view: FigureView | None = None) -> None:
        super().__init__(state.theme, kind, view or PanelView(state, kind.view_name or kind.title))
        self.state = state
        self.beside: Sequence[str] = ()  # the panels that are on show, whether or not it is one of them
        self._published: set[str] = set()
        self.scheduler = self.scheduler_kind(self, state, kind())
        self.scheduler.changed.connect(self.refresh)
        self.scheduler.staleness_changed.connect(self._show_staleness)
        self.stop.clicked.connect(self.scheduler.stop_or_resume)
        self.controls = {name: self._control(name, spec) for name, spec in self.panel.specs.items() if spec.title}
        self._rows_of: dict[str, QWidget] = {}
        for name, control in self.controls.items():
            if self.panel.specs[name].place == "header":
                self.header.addWidget(control)
            elif self.panel.specs[name].place == "below":
                self._rows_of[name] = self.add_row(control)
        self._show_options()
        if isinstance(self.view, PanelView):
            self.view.hovered.connect(self.hovered)
            self.view.clicked.connect(self.clicked)
        signals = {
            "scene": state.document.changed,
            "selection": state.selection.changed,
            "scoring": state.scoring.changed,
            "step": state.stepping.changed,
            "attempt": state.attempt.changed,
        }
        for part in kind.follows:
            signals[part].connect(self._follow)
        if "selection" not in kind.follows:
            state.selection.changed.connect(self.redraw)

    # The options

    @property
    def panel(self) -> Kind:
        return cast(Kind, self.scheduler.panel)

    def change(self, **options: Any) -> None:
        self._set(replace(self.panel, **options))

    def shown_with(self, names: Sequence[str]) -> None:
        """A layout of these panels, this one among them, has come on show."""
        self._set(self.panel.beside(names))

    def _set(self, panel: Kind) -> None:
        if panel != self.panel:
            self.scheduler.panel = panel
            self.refresh()
            self.scheduler.follow_inputs()

    @property
    def as_shown(self) -> Kind:
        """The options to save. A subclass adds those that only its own controls know."""
        return self.panel

    def restore(self, panel: Kind) -> None:
        """Start afresh with these options."""
        self.scheduler.panel = panel
        self.start_afresh()

    def start_afresh(self) -> None:
        self._show_options()
        self.scheduler.start_afresh()

    def _control(self, name: str, spec: OptionSpec) -> Any:
        if spec.choices is None:
            box: QCheckBox = check_box(
                spec.text or spec.title, spec.meaning, lambda: self.change(**{name: box.isChecked()})
            )
            box.setAccessibleName(spec.title)
            return box
        chooser = Chooser(spec.title, spec.meaning, lambda key: self.change(**{name: key}))
        if spec.letters:
            chooser.setMinimumContentsLength(spec.letters)
        elif spec.place != "below":  # there it has the row's width
            chooser.setSizeAdjustPolicy(Chooser.SizeAdjustPolicy.AdjustToContents)
        return chooser

    def _show_options(self) -> None:
        """As they are for the document's scene, which the fit may be behind."""
        scene, result = self.state.document.scene, self.result
        panel = self.panel.suited_to(scene)
        self.heading.setText(panel.heading(result))
        visible = dict.fromkeys(self.rows, not self.scheduler.objection)
        for name, control in self.controls.items():
            spec, value = panel.specs[name], getattr(panel, name)
            if spec.choices is None:
                control.setChecked(value)
            elif choices := spec.choices_in(scene):
                control.show_options(choices, value)
            if spec.shown and control.parent():
                visible[self._rows_of.get(name, control)] = result is not None and spec.shown(result)
        for widget, wanted in visible.items():
            widget.setVisible(wanted)

    # What is on show

    @property
    def result(self) -> Result | None:
        """What `value` was computed from."""
        return self.scheduler.computed.result if self.scheduler.computed else None

    @property
    def value(self) -> Any:
        return self.scheduler.computed.value if self.scheduler.computed else None

    @property
    def behind(self) -> bool:
        return self.scheduler.behind

    @property
    def share(self) -> int:
        """A panel that is not for this task needs room only to say so."""
        scene, panel = self.state.document.scene, self.panel
        in_part = panel.follows_sub_problem and scene.opened and scene.machine.has(panel.needs)
        return panel.share_for(scene) if scene.has(panel.needs) or in_part else SENTENCE_SHARE

    @property
    def on_show(self) -> Computed[Any] | None:
        """An option that the value depends on takes effect only when the new value comes."""
        if (computed := self.scheduler.computed) is None:
            return None
        panel = self.panel.suited_to(computed.result.scene)
        at_once = {name: getattr(panel, name) for name, spec in panel.specs.items() if spec.redraws}
        return replace(computed, panel=replace(computed.panel, **at_once))

    def figure(self) -> Figure:
        if shown := self.on_show:
            return cast(Figure, shown.panel.figure(shown.result, shown.value, self.state.view))
        return Placeholder("Stopped." if self.scheduler.stopped else self.scheduler.objection)

    def drawn(self) -> DrawnPanel:
        """For an export."""
        if shown := self.on_show:
            return DrawnPanel.of(shown, self.state.view.for_export())
        return DrawnPanel(self.panel, None, self.figure(), self.panel.title)

    def refresh(self) -> None:
        self._show_options()
        self.refreshed()
        self.publish()
        self.redraw()

    def refreshed(self) -> None:
        """For a subclass's own controls: the result, the value or the options are new."""

    def hovered(self, cell: Any) -> None:
        """The mouse is over what the figure's `cell_at` calls this, or over None."""

    def clicked(self, cell: Any) -> None:
        """On what the figure's `cell_at` calls this."""

    def publish(self) -> None:
        shown = self.on_show if self.isVisible() else None
        wanted = shown.panel.overlays(shown.result, shown.value, self.state.view) if shown else {}
        for key in [*wanted, *(self._published - wanted.keys())]:
            self.state.overlays.put(f"{self.name}/{key}", wanted.get(key))
        self._published = set(wanted)

    def redraw(self) -> None:
        if self.isVisible():
            self.view.show_figure(self.figure(), self.figure_style)

    def _follow(self) -> None:
        if self.isVisible():
            self.refresh()
            self.scheduler.follow_inputs()

    def _show_staleness(self, progress: str, stoppable: bool, old: bool) -> None:
        self.badge.setText(progress)
        self.stop.setText("Resume" if self.scheduler.stopped else "Stop")
        self.stop.setVisible(stoppable)
        self.view.set_dimmed(old)

    def showEvent(self, event: QEvent) -> None:
        self.refresh()
        self.scheduler.schedule()

    def hideEvent(self, event: QEvent) -> None:
        self.scheduler.abandon()
        self.publish()
