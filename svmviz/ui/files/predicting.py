"""Rows to predict: the commands that bring them in and export them, and their place on the plot under each fit."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from svmviz.figures.plot.overlays import Overlay
from svmviz.io.prediction import PlacedRows, answers_for, placed, prediction_notes, predictions_csv, with_probabilities
from svmviz.io.reading import naming, read
from svmviz.io.reading.new_rows import NewRows, new_rows, table_to_predict
from svmviz.io.writing.atomic import write_file
from svmviz.io.writing.tables import FOR_EXCEL
from svmviz.learning.capabilities import Capability
from svmviz.learning.model import Model
from svmviz.report.words import counted
from svmviz.scene.result import Result
from svmviz.scene.scene import InputError, Scene
from svmviz.ui.files.opener import NextStep, go_on, guarded
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.state.worker import Exporter, Worker
from svmviz.ui.widgets import dialogs
from svmviz.ui.widgets.command import Command, Menu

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


class Predicting(QObject):
    def __init__(self, window: QWidget, state: WindowState) -> None:
        super().__init__(window)
        self._window, self._state = window, state
        self._on_plot = NewRowsOnPlot(state)
        self._reader, self._writer = Worker(self), Exporter(self)
        self._reader.finished.connect(partial(go_on, state.messages.notify))
        self._writer.finished.connect(partial(go_on, state.messages.notify))
        state.document.loaded.connect(self._reader.cancel)

    def commands(self) -> Menu:
        def has_fit() -> bool:
            return self._state.fitter.result is not None and self._state.fitter.result.model is not None

        def has_rows() -> bool:
            return self._on_plot.rows is not None

        export = Command(
            "&Export predictions…", "Save the new rows and their answers as CSV", self._export, (), has_rows
        )
        clear = Command("&Clear new rows", "Take the predicted rows off the plot", self._on_plot.clear, (), has_rows)
        return [
            Command("&Predict rows…", "Show what the model says of a table's rows", self._choose, (), has_fit),
            export.occasional(),
            Command(
                "Export with pro&babilities…",
                "The same, with a column for each class's probability",
                partial(self._export, True),
                enabled=lambda: has_rows() and self._state.document.scene.has(Capability.CLASSIFIES),
            ).occasional(),
            clear.occasional(),
        ]

    def _choose(self) -> None:
        path = dialogs.ask_open_path(self._window, "Open rows to predict")
        if path and self._start(self._reader, partial(self._read, path), "Not predicted"):
            self._state.messages.notify(f"Reading {path.name}…", {"Stop reading": self._reader.cancel})

    def _export(self, calibrated: bool = False) -> None:
        if (rows := self._on_plot.rows) is None:
            return
        name = f"{Path(self._on_plot.file_name).stem}-predicted.csv"
        path = dialogs.ask_save_path(self._window, "Export", name, {".csv": "CSV table"})
        if path and self._start(self._writer, partial(self._write, path, rows, calibrated), "Not exported"):
            self._state.messages.notify(f"Exporting {path.name}…")

    def _start(self, worker: Worker | Exporter, job: Callable[[Scene, Model], NextStep], failure: str) -> bool:
        result, notify = self._state.fitter.result, self._state.messages.notify
        if result is None or not self._state.fitter.up_to_date:
            notify(f"{failure}: the fit is not finished.")
        elif result.model is None:
            notify(f"{failure}: there is no fit to predict with.")
        else:
            worker.submit(partial(guarded, partial(job, result.scene, result.model), notify, f"{failure}: "))
            return True
        return False

    def _read(self, path: Path, scene: Scene, model: Model) -> NextStep:
        table = table_to_predict(read(path))
        with naming(path):
            rows = new_rows(scene, table)
        answers = answers_for(scene, model, rows.values, rows.usable)
        news = f"Predicted {counted(len(answers.rows), 'row')} of {path.name}."
        return partial(self._show, rows, path.name, " ".join([news, *prediction_notes(scene, rows, answers)]))

    def _show(self, rows: NewRows, file_name: str, news: str) -> None:
        self._on_plot.show(rows, file_name)
        self._state.messages.notify(news, {"Export…": self._export}, TOPIC)

    def _write(self, path: Path, rows: NewRows, calibrated: bool, scene: Scene, model: Model) -> NextStep:
        with naming(self._on_plot.file_name):
            rows = matched(rows, scene)
        answers = answers_for(scene, model, rows.values, rows.usable)
        if calibrated and (calibration := self._state.scoring.validator.calibration(model)):
            answers = with_probabilities(scene, calibration, rows.values, answers)
        write_file(path, FOR_EXCEL + predictions_csv(scene, rows.table, answers))
        news = [f"Exported {path.name}.", *prediction_notes(scene, rows, answers)]
        return partial(self._state.messages.notify, " ".join(news))
