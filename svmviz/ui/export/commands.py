"""The commands that take figures, tables and the model away."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from svmviz.figures.pages.documents import document_file
from svmviz.io.writing import tables
from svmviz.io.writing.latex import as_latex
from svmviz.io.writing.script import as_script
from svmviz.report.documents import DOCUMENT_FORMATS
from svmviz.report.worked import misfit, worked_solution
from svmviz.scene.scene import InputError, Scene
from svmviz.ui.canvas.canvas import Canvas
from svmviz.ui.export.figures import FigureExports, current_fit, written
from svmviz.ui.panels.workspace import Workspace
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.state.worker import Exporter
from svmviz.ui.widgets.command import Command, Menu
from svmviz.ui.widgets.dialogs import ask_save_path

TABLES = {".csv": "CSV table", ".tex": "LaTeX table"}

Encoder = Callable[[str], bytes | str]  # from a suffix to the file's content


def _gram(scene: Scene, suffix: str) -> str:
    if suffix == ".csv":
        return tables.as_csv(tables.gram_cells(scene, tables.MAX_GRAM_CSV))
    return as_latex(tables.gram_cells(scene, tables.MAX_GRAM_LATEX))


def export_menu(window: QWidget, state: WindowState, canvas: Canvas, workspace: Workspace) -> Menu:
    figures = FigureExports(window, state, canvas, workspace)
    exporter = Exporter(window)
    exporter.finished.connect(state.messages.notify)
    exporter.failed.connect(lambda reason: state.messages.notify(f"Not exported: {reason}"))

    def command(text: str, meaning: str, action: Callable[[], None], *keys: str) -> Command:
        def run() -> None:
            try:
                action()
            except InputError as error:
                state.messages.notify(f"Not exported: {error}")

        return Command(text, meaning, run, keys)

    def save(name: str, kinds: dict[str, str], encode: Encoder, slow: bool = False) -> None:
        if path := ask_save_path(window, "Export", name + next(iter(kinds)), kinds):
            if slow:
                state.messages.notify(f"Exporting {path.name}…")
                exporter.submit(lambda: written(path, encode(path.suffix.lower())))
            else:
                state.messages.notify(written(path, encode(path.suffix.lower())))

    def save_point_table() -> None:
        cells = tables.point_cells(current_fit(state.fitter).focus)
        encoders = {".csv": tables.as_csv, ".tex": as_latex}
        save("points", TABLES, lambda suffix: encoders[suffix](cells), slow=len(cells) > 2000)

    def save_gram() -> None:
        scene = current_fit(state.fitter).focus.scene if state.document.scene.opened else state.document.scene
        save("gram", TABLES, partial(_gram, scene), slow=len(scene.rows) > 200)

    def save_libsvm() -> None:
        save("points", {".libsvm": "LIBSVM text"}, lambda _: tables.as_libsvm(state.document.scene))

    def save_script() -> None:
        result = current_fit(state.fitter)
        script = as_script(result.scene, result.model)
        save("svm_fit", {".py": "Python script"}, lambda _: script)

    def save_solution() -> None:
        result = current_fit(state.fitter).focus
        if reason := misfit(result.scene):
            raise InputError(reason)
        save("solution", DOCUMENT_FORMATS, lambda suffix: document_file(worked_solution(result), suffix), slow=True)

    exports: Menu = [
        command("&Figure…", "Save or copy the plot or a panel, as PNG, SVG or PDF", figures.ask_for_figure, "Ctrl+E"),
        command("&Animation…", "Save a sweep, a method's run or a turn of feature space", figures.ask_for_animation),
        command("&Worked solution…", "Save the worked solution as PDF, HTML or LaTeX", save_solution),
        None,
        command("Point &table…", "Save the point table as CSV or LaTeX", save_point_table),
        command("&Gram matrix as a table…", "Save the matrix as CSV or LaTeX", save_gram),
        command("Points as &LIBSVM…", "Save the training points as LIBSVM text", save_libsvm),
        command("&scikit-learn script…", "Save a script that reproduces the fit", save_script),
    ]
    copy = command("Cop&y figure", "Put the plot on the clipboard, as last exported", figures.copy_plot, "Ctrl+Shift+C")
    return [("&Export", exports), copy]
