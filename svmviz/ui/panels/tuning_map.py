"""The tuning map as it fills in, and choosing a setting from it."""

from collections.abc import Callable
from typing import cast

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QPushButton

from svmviz.analysis.tuning import Cell, Map
from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.charts.style import Style
from svmviz.figures.panels.tuning_map import (
    LINE_HEIGHT,
    USE_BEST,
    USE_SIMPLEST,
    MapPanel,
    TuningFigure,
    TuningRun,
    setting_on,
)
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene
from svmviz.scene.sweep import with_setting
from svmviz.ui.panels.scheduler import Scheduler
from svmviz.ui.panels.widget import PanelView, PanelWidget
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.stock import as_tooltip, button

FILL_IN_MS = 150


class MapView(PanelView):
    def __init__(self, state: WindowState, name: str) -> None:
        super().__init__(state, name)
        self._links: tuple[QPushButton, ...] = ()

    def add_links(self, *links: QPushButton) -> None:
        """Each goes at the end of the caption that it acts on, since a row of buttons would take the map's room."""
        self._links = links
        for link in links:
            link.setParent(self.viewport())
            link.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_figure(self, figure: Figure, style: Style) -> None:
        if style != self.figure_style or not self._links[0].styleSheet():
            css = f"border: none; color: {style.sides[1]}; font-size: {style.font(11).pixelSize()}px"
            for link in self._links:
                link.setStyleSheet(f"""
                    QPushButton {{ {css}; }}
                    QPushButton:focus {{ text-decoration: underline; }}
                    QPushButton:disabled {{ color: {style.muted}; }}
                """)
        super().show_figure(figure, style)
        self._place_links()

    def _place_links(self) -> None:
        found, scale = self.map, self.figure_style.scale
        cells = (found.best, found.simplest) if found else (None, None)
        for line, (link, cell) in enumerate(zip(self._links, cells, strict=False)):
            width, height = link.fontMetrics().horizontalAdvance(link.text()) + 4, round(LINE_HEIGHT * scale)
            link.setGeometry(round(self.area.right() - width - 6 * scale), line * height + 1, width, height)
            # The first is on show while the scores are awaited, because a lesson may name it.
            awaited = line == 0 and (found is not None or self.figure == Placeholder(""))
            link.setVisible(cell is not None or awaited)
            link.setEnabled(cell is not None)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event:  # pyqtgraph also calls this by itself, with none
            self._place_links()

    @property
    def map(self) -> Map | None:
        return self.figure.map if isinstance(self.figure, TuningFigure) else None


class SearchScheduler(Scheduler):
    """The search has something to show before its job ends, and after it is stopped. Each job resumes it."""

    def __init__(self, widget: PanelWidget[MapPanel], state: WindowState, panel: MapPanel) -> None:
        super().__init__(widget, state, panel)
        self.run: TuningRun | None = None
        self._fill_in = QTimer(self, interval=FILL_IN_MS)
        self._fill_in.timeout.connect(self._show_progress)

    def _score_for(self, scene: Scene) -> str:
        return cast(MapPanel, self.panel).suited_to(scene).score

    def is_searching(self, scene: Scene) -> bool:
        return self.run is not None and self.run.is_of(scene, self._score_for(scene))

    def job(self, result: Result) -> Callable[[], TuningRun]:
        if self.computed and self._serves(result.scene):
            self.run = self.computed.value
        if self.run is None or not self.is_searching(result.scene):
            self.run = TuningRun(result.scene, self._score_for(result.scene), self.run)
        self._fill_in.start()
        return self.run.finished

    def _show_progress(self) -> None:
        if not self.worker.busy:
            self._fill_in.stop()
        self.changed.emit()

    @property
    def costly(self) -> bool:
        """Always, though a job that finds the map finished takes no time."""
        return True

    @property
    def shows_old_figure(self) -> bool:
        fitter = self.state.fitter
        scene = fitter.result.focus.scene if fitter.result and fitter.up_to_date else self.state.document.scene
        return self.behind and not self.is_searching(scene)


class MapWidget(PanelWidget[MapPanel]):
    scheduler_kind = SearchScheduler
    scheduler: SearchScheduler
    view: MapView

    def __init__(self, state: WindowState, kind: type[MapPanel]) -> None:
        super().__init__(state, kind, MapView(state, kind.title))
        self.controls["score"].setMinimumWidth(80)
        simplest = "Use the simplest setting whose score is within one standard error of the best"
        self.view.add_links(
            button(USE_BEST, "Use the setting with the best score", lambda: self._use(lambda found: found.best)),
            button(USE_SIMPLEST, simplest, lambda: self._use(lambda found: found.simplest)),
        )

    def _use(self, choose: Callable[[Map], Cell | None]) -> None:
        scene, found = self.state.document.scene, self.view.map
        if found and (cell := choose(found)) and setting_on(found, scene) not in (None, setting := found.setting(cell)):
            for name, value in setting.items():
                scene = with_setting(scene, name, value)
            self.state.document.edit(scene)

    def clicked(self, cell: Cell) -> None:
        self._use(lambda _: cell)

    def hovered(self, cell: Cell | None) -> None:
        self.view.viewport().setCursor(Qt.CursorShape.PointingHandCursor if cell else Qt.CursorShape.ArrowCursor)
        if cell and isinstance(self.view.figure, TuningFigure):
            self.state.messages.read_out(self.view.figure.readout(cell))

    def figure(self) -> Figure:
        fitter, scheduler = self.state.fitter, self.scheduler
        result = fitter.result and fitter.result.focus
        if result is None or scheduler.run is None or self.panel.objection(result, fitter.hidden):
            return super().figure()
        if scheduler.stopped and not scheduler.is_searching(result.scene):
            return super().figure()
        return self.panel.figure(result, scheduler.run, self.state.view)

    def redraw(self) -> None:
        super().redraw()
        cautions = self.scheduler.run.cautions if self.scheduler.run and self.view.map else []
        self.view.setToolTip(as_tooltip(" ".join(map(str, cautions))) if cautions else "")
        self.controls["score"].setVisible(not self.scheduler.objection)
