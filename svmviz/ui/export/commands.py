"""The commands that take figures, tables and the model away."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, cast

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from svmviz.report.documents import DOCUMENT_FORMATS
from svmviz.report.worked import misfit, worked_solution
from svmviz.scene.result import Result
from svmviz.scene.scene import InputError, Scene
from svmviz.scene.writing import tables
from svmviz.scene.writing.atomic import write_file
from svmviz.scene.writing.figures import FORMATS
from svmviz.scene.writing.latex import as_latex
from svmviz.scene.writing.script import as_script
from svmviz.ui.canvas.canvas import Canvas
from svmviz.ui.charts.figure import Placeholder
from svmviz.ui.export.documents import document_file
from svmviz.ui.export.slide import Slide, plot_figure
from svmviz.ui.panels import PANELS
from svmviz.ui.panels.panel import Panel
from svmviz.ui.state.selection import NO_POINTS
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.state.worker import Worker
from svmviz.ui.widgets.command import Command, Menu
from svmviz.ui.widgets.dialogs import ask_save_path

TABLES = {".csv": "CSV table", ".tex": "LaTeX table"}

Encoder = Callable[[str], bytes | str]  # from a suffix to the file's content


def _current(state: WindowState) -> Result:
    if state.fitter.result is None or not state.fitter.up_to_date:
        raise InputError("the fit is not finished")
    if state.fitter.result.awaits_clusters and state.fitter.worker.busy:
        raise InputError("the clusters are not found yet")
    result = state.fitter.result.seen_in(state.document.scene)
    return result.with_slack() if "slack" in state.tools.toggles else result


def _panel_slide(panels: Mapping[str, Panel], name: str) -> Slide:
    panel = panels[name]
    if not panel.isVisible():
        raise InputError(f"open the {panel.title} panel first")
    if panel.result is None or panel.behind or not panel.state.fitter.up_to_date:
        raise InputError(f"the {panel.title} panel is not up to date yet")
    figure = panel.figure(panel.result)
    if isinstance(figure, Placeholder):
        raise InputError(f"the {panel.title} panel has no figure. {figure}")
    # As on the exported plot, what is selected or under the mouse is no part of the figure.
    unpointed = {name: empty for name, empty in (("highlighted", NO_POINTS), ("hovered", ())) if hasattr(figure, name)}
    scene, subject = panel.state.document.scene, panel.subject
    if scene.opened and panel.result.scene.whole:
        subject += f" · {scene.sides_name(scene.opened)}"
    return Slide(replace(cast(Any, figure), **unpointed) if unpointed else figure, panel.result, subject)


def _gram(scene: Scene, suffix: str) -> str:
    if suffix == ".csv":
        return tables.as_csv(tables.gram_cells(scene, tables.MAX_GRAM_CSV))
    return as_latex(tables.gram_cells(scene, tables.MAX_GRAM_LATEX))


def _written(path: Path, encode: Encoder) -> str:
    """What to tell the user."""
    try:
        write_file(path, encode(path.suffix.lower()))
    except InputError as error:
        return f"Not exported: {error}"
    return f"Exported {path.name}."


def export_menu(window: QWidget, state: WindowState, canvas: Canvas, panels: Mapping[str, Panel]) -> Menu:
    writer = Worker(window)
    writer.finished.connect(state.messages.notify)

    def command(text: str, meaning: str, action: Callable[[], None], *keys: str) -> Command:
        def run() -> None:
            try:
                action()
            except InputError as error:
                state.messages.notify(f"Not exported: {error}")

        return Command(text, meaning, run, keys)

    def save(name: str, kinds: dict[str, str], encode: Encoder, slow: bool = False) -> None:
        if path := ask_save_path(window, "Export", name + next(iter(kinds)), kinds):
            if path.suffix.lower() not in kinds:
                raise InputError(f"the name must end in {' or '.join(kinds)}")
            if slow:
                state.messages.notify(f"Exporting {path.name}…")
                writer.submit(partial(_written, path, encode), interrupt=False)
            else:
                state.messages.notify(_written(path, encode))

    def save_slide(name: str, slide: Callable[[], Slide]) -> None:
        save(name, FORMATS, slide().encoded)

    def copy(slide: Callable[[], Slide]) -> None:
        QGuiApplication.clipboard().setImage(slide().image())
        state.messages.notify("Copied the figure.")

    def plot() -> Slide:
        result = _current(state)
        figure = plot_figure(
            result,
            canvas.figure.view,
            canvas.figure.stretched,
            tuple(state.overlays.shown.values()),
            state.tools.toggles,
        )
        return Slide(replace(figure, probe=state.selection.probe), result)

    def save_point_table() -> None:
        cells = tables.point_cells(_current(state).focus)
        encoders = {".csv": tables.as_csv, ".tex": as_latex}
        save("points", TABLES, lambda suffix: encoders[suffix](cells), slow=len(cells) > 2000)

    def save_gram() -> None:
        scene = _current(state).focus.scene if state.document.scene.opened else state.document.scene
        save("gram", TABLES, partial(_gram, scene), slow=len(scene.rows) > 200)

    def save_libsvm() -> None:
        save("points", {".libsvm": "LIBSVM text"}, lambda _: tables.as_libsvm(state.document.scene))

    def save_script() -> None:
        result = _current(state)
        script = as_script(result.scene, result.model)
        save("svm_fit", {".py": "Python script"}, lambda _: script)

    def save_solution() -> None:
        result = _current(state).focus
        if reason := misfit(result.scene):
            raise InputError(reason)
        save("solution", DOCUMENT_FORMATS, lambda suffix: document_file(worked_solution(result), suffix), slow=True)

    saves: Menu = []
    copies: Menu = []
    for name, kind in PANELS.items():
        if not kind.fits_a_slide:
            continue
        slide = partial(_panel_slide, panels, name)
        saves.append(command(f"{kind.title}…", "Save this panel as PNG, SVG or PDF", partial(save_slide, name, slide)))
        copies.append(command(kind.title, "Put this panel on the clipboard", partial(copy, slide)))
    exports: Menu = [
        command("&Plot…", "Save the plot as PNG, SVG or PDF", partial(save_slide, "plot", plot), "Ctrl+E"),
        ("Pa&nel", saves),
        command("&Worked solution…", "Save the worked solution as PDF, HTML or LaTeX", save_solution),
        None,
        command("Point &table…", "Save the point table as CSV or LaTeX", save_point_table),
        command("&Gram matrix as a table…", "Save the matrix as CSV or LaTeX", save_gram),
        command("Points as &LIBSVM…", "Save the training points as LIBSVM text", save_libsvm),
        command("&scikit-learn script…", "Save a script that reproduces the fit", save_script),
    ]
    copy_plot = command("&Plot", "Put the plot on the clipboard", partial(copy, plot), "Ctrl+Shift+C")
    return [("&Export", exports), ("Cop&y figure", [copy_plot, *copies])]
