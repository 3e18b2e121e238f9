"""Keeps the rows that the user asked about on the plot, predicted by the latest fit, off the GUI thread."""

from functools import partial

from PySide6.QtCore import QObject

from svmviz.figures.plot.overlays import Overlay
from svmviz.io.prediction import PlacedRows, placed
from svmviz.io.reading.new_rows import NewRows, new_rows
from svmviz.scene.result import Result
from svmviz.scene.scene import InputError, Scene
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.state.worker import Worker

TOPIC = "new rows"


def matched(rows: NewRows, scene: Scene) -> NewRows:
    return rows if rows.suit(scene) else new_rows(scene, rows.table)


def _followed(rows: NewRows, result: Result) -> tuple[NewRows, PlacedRows | None] | InputError:
    try:
        rows = matched(rows, result.scene)
    except InputError as error:
        return error
    return rows, placed(result, result.model, rows) if result.model else None


class NewRowsOnPlot(QObject):
    """They are no part of the scene, so they are neither saved nor undone."""

    def __init__(self, state: WindowState) -> None:
        super().__init__(state.document)
        self._state = state
        self.rows: NewRows | None = None
        self.file_name = ""
        self._asked: Result | None = None
        self._refused = False
        self._worker = Worker(self)
        self._worker.finished.connect(self._take)
        state.fitter.changed.connect(self._follow)
        state.document.loaded.connect(self.clear)

    def show(self, rows: NewRows, file_name: str) -> None:
        self.clear()
        self.rows, self.file_name = rows, file_name
        self._follow()

    def clear(self) -> None:
        self._worker.cancel()
        self.rows, self._asked, self._refused = None, None, False
        self._state.messages.notify("", topic=TOPIC)
        self._draw(None)

    def _follow(self) -> None:
        result, asked = self._state.fitter.result, self._asked
        if self.rows is None or (result and asked and result.scene is asked.scene and result.model is asked.model):
            return  # a pan or a zoom moves none of them
        self._asked = result
        if result is None:
            self._worker.cancel()
            self._draw(None)
        else:
            self._worker.submit(partial(_followed, self.rows, result), interrupt=not self._state.document.in_gesture)

    def _take(self, followed: tuple[NewRows, PlacedRows | None] | InputError) -> None:
        if isinstance(followed, InputError):
            text = f"{self.file_name} cannot be predicted now: {followed}."
            self._state.messages.notify(text, {"Clear new rows": self.clear}, TOPIC)
            self._refused = True
            self._draw(None)
            return
        if self._refused or (self.rows and followed[0].unusable != self.rows.unusable):
            self._state.messages.notify("", topic=TOPIC)  # it spoke of other inputs
        self.rows, self._refused = followed[0], False
        self._draw(followed[1])

    def _draw(self, rows: PlacedRows | None) -> None:
        self._state.overlays.put(TOPIC, Overlay(_legend_name(rows), 0, rows.scene, new_rows=rows) if rows else None)
        self._state.viewport.include(rows)


def _legend_name(rows: PlacedRows) -> str:
    drawn = len(rows.places)
    return "new row" if drawn == rows.total else f"new row ({drawn:,} of {rows.total:,} drawn)"
