"""A score for each value of the model's one or two settings, to choose them from."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QPushButton

from svmviz.analysis.obstacles import Unavailable
from svmviz.analysis.tuning import Cell, Map, Search, mappable
from svmviz.analysis.tuning_grid import tuned_settings
from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.charts.style import Style
from svmviz.learning.model import Machine
from svmviz.learning.tasks.scores import Predictions
from svmviz.report import tuning as words
from svmviz.report.sentences import why_unavailable
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene
from svmviz.ui.panels.named_settings import setting_of, with_setting
from svmviz.ui.panels.panel import Panel
from svmviz.ui.panels.tuning_figures import LINE_HEIGHT, USE_BEST, USE_SIMPLEST, CurveFigure, MapFigure, TuningFigure
from svmviz.ui.state.knobs import Knobs
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.figure_view import FigureView
from svmviz.ui.widgets.knobs import choice
from svmviz.ui.widgets.stock import Chooser, as_tooltip, button

FILL_IN_MS = 150


class MapView(FigureView):
    def __init__(self, state: WindowState, name: str) -> None:
        super().__init__(name)
        self._state = state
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

    def apply(self, cell: Cell | None) -> None:
        scene = self._state.document.scene
        if cell and self.map and _setting_on(self.map, scene) not in (None, setting := self.map.setting(cell)):
            for name, value in setting.items():
                scene = with_setting(scene, name, value)
            self._state.document.edit(scene)

    def apply_best(self) -> None:
        self.apply(self.map.best if self.map else None)

    def apply_simplest(self) -> None:
        self.apply(self.map.simplest if self.map else None)

    def _cell(self, event: QMouseEvent) -> Cell | None:
        figure = self.figure
        return (
            figure.cell_at(event.position(), self.area, self.figure_style) if isinstance(figure, TuningFigure) else None
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.apply(self._cell(event))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        cell, text = self._cell(event), ""
        if cell and isinstance(self.figure, TuningFigure):
            text = self.figure.readout(cell)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if cell else Qt.CursorShape.ArrowCursor)
        self._state.messages.read_out(text)

    def leaveEvent(self, event: QEvent) -> None:
        self._state.messages.read_out("")


def _setting_on(found: Map, scene: Scene) -> dict[str, float] | None:
    """None if the map is of other settings than the scene's."""
    names = [steps.name for steps in found.grid]
    if names != list(tuned_settings(scene.kernel, scene.machine)):
        return None
    return {name: setting_of(scene, name) or 0.0 for name in names}


def _quantities(machine: Machine) -> dict[str, str]:
    return {name: words.score_title(name) for name in mappable(machine)}


def _apart_from_tuned(scene: Scene) -> Scene:
    for name, parameter in tuned_settings(scene.kernel, scene.machine).items():
        scene = with_setting(scene, name, parameter.slider[0])
    return scene


class MapPanel(Panel):
    """One Search outlives any change of the settings that it tries, and each job resumes it."""

    name = "map"
    title = "Tuning"
    meaning = (
        "A score for each setting of this machine and kernel, ± its standard error over the folds. "
        "Those dotted on the map, or inside the dashes of the curve, are within one standard error of the best. "
        "Click a setting to use it."
    )
    height_share = 255

    def __init__(self, state: WindowState) -> None:
        view = MapView(state, self.title)
        super().__init__(state, view)
        self._map_view = view
        self._search: Search | str = ""  # or why there is none
        self._searched: Scene | None = None
        self._searched_for = ""
        self._held_out: dict[Cell, Predictions | None] = {}
        self._cautions: list[words.Caution] = []
        self._quantity = Chooser("Tuning score", "What the settings are chosen by", lambda _: self.recompute())
        self._offer_quantities(state.document.scene)
        self._quantity.setMinimumContentsLength(13)
        self._quantity.setMinimumWidth(80)
        self.header.addWidget(self._quantity)
        self._use_best = button(USE_BEST, "Use the setting with the best score", view.apply_best)
        meaning = "Use the simplest setting whose score is within one standard error of the best"
        self._use_simplest = button(USE_SIMPLEST, meaning, view.apply_simplest)
        view.add_links(self._use_best, self._use_simplest)
        self._fill_in = QTimer(self, interval=FILL_IN_MS)
        self._fill_in.timeout.connect(self.redraw)
        state.document.changed.connect(self.redraw)

    def _offer_quantities(self, scene: Scene) -> None:
        options = _quantities(scene.spec.learner)
        chosen = self._quantity.key
        self._quantity.show_options(options, chosen if chosen in options else next(iter(options)))

    def _has_fits_of(self, scene: Scene) -> bool:
        return self._searched is not None and self._searched.same_problem(_apart_from_tuned(scene))

    def _is_of(self, scene: Scene) -> bool:
        return self._searched_for == self._quantity.key and self._has_fits_of(scene)

    def further_objection(self, scene: Scene) -> str:
        return words.nothing_to_tune(scene)

    def knobs(self) -> Knobs:
        scene = self.state.document.scene
        return {"score": choice(self._quantity, _quantities(scene.machine if scene.opened else scene.spec.learner))}

    def job(self, result: Result) -> Callable[[], Map | None]:
        scene = result.scene
        self._offer_quantities(scene)
        if not self._is_of(scene):
            if not self._has_fits_of(scene):
                self._held_out = {}
            self._searched, self._searched_for = _apart_from_tuned(scene), self._quantity.key
            self._cautions = words.cautions(scene, self._searched_for)
            try:
                self._search = Search(scene.sample, scene.spec.learner, self._searched_for, scene.test, self._held_out)
            except Unavailable as reason:
                self._search = why_unavailable(reason)
        self._fill_in.start()
        return self._search.run if isinstance(self._search, Search) else lambda: None

    @property
    def subject(self) -> str:
        return f"{self.title}: {self._quantity.currentText()}"

    def figure(self, result: Result) -> Figure:
        if isinstance(self._search, str):
            return Placeholder(self._search)
        found = self._search.map
        if found.done.all() and self._search.witness:
            return Placeholder(words.why_no_best(self._search))
        kind = MapFigure if len(found.grid) > 1 else CurveFigure
        task = (self._searched or result.scene).task
        return kind(found, _setting_on(found, self.state.document.scene), task, next(iter(self._cautions), None))

    def redraw(self) -> None:
        """Unlike other panels, this one has something to show before its job ends, and after it is stopped."""
        if not self.worker.busy:
            self._fill_in.stop()
        result = self.state.fitter.result and self.state.fitter.result.focus
        if (
            self.isVisible()
            and result
            and not self.objection(result.scene)
            and (self._is_of(result.scene) or not self.stopped)
        ):
            self.view.show_figure(self.figure(result), self.figure_style)
        else:
            super().redraw()
        found = self._map_view.map
        self._quantity.setVisible(not self._objection)
        self.view.setToolTip(as_tooltip(" ".join(map(str, self._cautions))) if found and self._cautions else "")

    @property
    def behind(self) -> bool:
        finished = isinstance(self._search, str) or self._search.map.done.all()
        return super().behind and not (finished and self._is_of(self.state.document.scene))

    @property
    def shows_old_figure(self) -> bool:
        result = self.state.fitter.result
        return self.behind and not self._is_of(
            result.focus.scene if result and self.state.fitter.up_to_date else self.state.document.scene
        )

    def _costly(self) -> bool:
        """Always, though a job that finds the map finished takes no time."""
        return True
