"""The commands that export figures, animations, tables and the model."""

from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QWidget

from svmviz.figures.pages import animations
from svmviz.figures.pages.captioned import CaptionedFigure
from svmviz.figures.pages.formats import document_file
from svmviz.figures.pages.subjects import captioned_pair, captioned_panel, captioned_plot, plot_as_shown
from svmviz.figures.panels.feature_space import FeatureSpacePanel
from svmviz.figures.panels.steps import METHODS, SolverStep, StepsPanel
from svmviz.figures.plot.plot import PlotFigure
from svmviz.io.writing import tables
from svmviz.io.writing.atomic import write_file
from svmviz.io.writing.figures import FIGURE_PAGE, Page
from svmviz.io.writing.latex import as_latex
from svmviz.io.writing.script import as_script
from svmviz.learning.capabilities import Capability
from svmviz.learning.progress import Report
from svmviz.report.documents import DOCUMENT_FORMATS
from svmviz.report.words import counted, setting_name
from svmviz.report.worked import misfit, worked_solution
from svmviz.scene.result import Result
from svmviz.scene.scene import InputError, Scene
from svmviz.scene.sweep import sweepable, usual_values
from svmviz.ui.canvas.canvas import Canvas
from svmviz.ui.export.dialogs import Animation, AnimationDialog, FigureDialog, remembered_page
from svmviz.ui.panels.widget import PanelWidget
from svmviz.ui.panels.workspace import Workspace
from svmviz.ui.state.fitter import Fitter
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.state.worker import Exporter
from svmviz.ui.widgets.command import Command, Menu
from svmviz.ui.widgets.dialogs import ask_save_path

TABLES = {".csv": "CSV table", ".tex": "LaTeX table"}

Encoder = Callable[[str], bytes | str]  # from a suffix to the file's content
# What a job has drawn: an image for the clipboard, or the function that writes the file and says so.
Drawn = QImage | Callable[[], str]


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
        if state.fitter.hidden:
            raise InputError("the answer is hidden, and a script would show it")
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


def current_fit(fitter: Fitter) -> Result:
    if fitter.result is None or not fitter.up_to_date:
        raise InputError("the fit is not finished")
    if fitter.result.awaits_clusters and fitter.worker.busy:
        raise InputError("the clusters are not found yet")
    return fitter.result.seen_in(fitter.scene)


class FigureExports:
    def __init__(self, window: QWidget, state: WindowState, canvas: Canvas, workspace: Workspace) -> None:
        self._window, self._state, self._canvas, self._workspace = window, state, canvas, workspace
        self._at_work: set[str] = set()  # the topics of their notices

    def ask_for_figure(self) -> None:
        figures: dict[str, CaptionedFigure | str] = {"Plot": self._captioned_plot()}
        figures |= {widget.kind.title: self._captioned_panel(widget) for widget in self._open_panels().values()}
        dialog = FigureDialog(self._window, figures)
        dialog.saved.connect(lambda figure, page, path: self._start(partial(_saved, figure, page, path), path.name))
        dialog.copied.connect(self._copy)
        dialog.open()

    def copy_plot(self) -> None:
        self._copy(self._captioned_plot(), remembered_page(FigureDialog.KEY, FIGURE_PAGE))

    def ask_for_animation(self) -> None:
        if self._state.fitter.hidden:
            raise InputError("the answer is hidden, and an animation would show it")
        if not (offered := self._animations()):
            raise InputError("this model has no setting to sweep, and no steps to follow")
        dialog = AnimationDialog(self._window, offered)
        dialog.saved.connect(
            lambda frames, page, path, as_gif: self._start(partial(_animated, frames, page, path, as_gif), path.name)
        )
        dialog.open()

    def _plot(self) -> PlotFigure:
        if not len(self._state.document.scene.rows):
            raise InputError("there are no points yet")
        return plot_as_shown(self._canvas.figure, self._canvas.frame.view, current_fit(self._state.fitter))

    def _captioned_plot(self) -> CaptionedFigure:
        if self._state.document.scene.compared:
            return captioned_pair(self._plot(), current_fit(self._state.other_fitter))
        return captioned_plot(self._plot())

    def _captioned_panel(self, widget: PanelWidget[Any]) -> CaptionedFigure | str:
        """Or why there is none."""
        if widget.behind or not self._state.fitter.up_to_date:
            return f"the {widget.kind.title} panel is not up to date yet"
        try:
            return captioned_panel(widget.drawn())
        except InputError as error:
            return str(error)

    def _open_panels(self) -> dict[str, PanelWidget[Any]]:
        widgets = {name: self._workspace.panels[name] for name in self._workspace.shown}
        return {name: widget for name, widget in widgets.items() if widget.isVisible() and widget.kind.fits_a_slide}

    def _animations(self) -> dict[str, Animation]:
        """The first is what the open panels show, if they show one."""
        plot, shown = self._plot(), self._open_panels()
        assert plot.result
        scene, offered, first = plot.result.focus.scene, {}, ""
        for name, parameter in sweepable(plot.scene).items():
            values = usual_values(plot.scene, name)
            animation = Animation(partial(animations.sweep, plot, name), parameter, (values[0], values[-1]))
            offered[f"Sweep of {setting_name(parameter)}"] = animation
        steps, space = shown.get(StepsPanel.name), shown.get(FeatureSpacePanel.name)
        step = steps.value if steps and isinstance(steps.value, SolverStep) else None
        if scene.has(StepsPanel.needs) and not plot.scene.projection.in_margin_view:
            for method, title in METHODS.items():
                seed = 0
                if step and step.run.name == method:
                    seed, first = step.seed, f"Steps: {title}"
                offered[f"Steps: {title}"] = Animation(partial(animations.run, plot, method, seed))
        if scene.has(Capability.TWO_SIDES):
            panel = space.as_shown if space else FeatureSpacePanel()
            offered["Turn of feature space"] = Animation(partial(animations.turn_of, plot.result, panel))
        return {name: offered[name] for name in sorted(offered, key=lambda name: name != first)}

    def _copy(self, captioned: CaptionedFigure, page: Page) -> None:
        self._start(lambda _: captioned.image(page), "the figure")

    def _start(self, draw: Callable[[Report], Drawn], name: str) -> None:
        """Each has an exporter of its own, so that a figure need not wait for an animation."""
        topic = next(topic for number in count() if (topic := f"export {number}") not in self._at_work)
        exporter, tell = Exporter(self._window), partial(self._state.messages.notify, topic=topic)
        self._at_work.add(topic)

        def end(news: str) -> None:
            exporter.retire(self._window)
            self._at_work.remove(topic)
            tell("")
            self._state.messages.notify(news)

        def show(progress: str) -> None:
            tell(f"Exporting {name}{progress}…", {"Stop": lambda: end("The export was stopped. Nothing was written.")})

        def go_on(outcome: Drawn | str) -> None:
            if isinstance(outcome, str):
                end(outcome)
            elif isinstance(outcome, QImage):
                QGuiApplication.clipboard().setImage(outcome)
                end("Copied the figure.")
            else:  # Stop is taken away before anything is written
                tell(f"Writing {name}…")
                exporter.submit(outcome)

        exporter.progressed.connect(lambda done, total, unit: show(f": {done} of {counted(total, unit)} done"))
        exporter.finished.connect(go_on)
        exporter.failed.connect(lambda reason: end(f"Not exported: {reason}"))
        self._state.messages.notify("")
        show("")
        exporter.submit(partial(draw, exporter.report))


def _saved(captioned: CaptionedFigure, page: Page, path: Path, _: Report) -> Drawn:
    return partial(written, path, captioned.encoded(page, path.suffix.lower()))


def written(path: Path, content: bytes | str) -> str:
    """Gives what to tell the user."""
    write_file(path, content)
    return f"Exported {path.name}."


def _animated(make: Callable[[], animations.Frames], page: Page, path: Path, as_gif: bool, report: Report) -> Drawn:
    frames = make()
    write = animations.drawn(frames, page, path, as_gif, report)

    def finish() -> str:
        write()
        return f"Exported {counted(len(frames), 'frame')} to {path.name}."

    return finish
