"""The window's figures and animations: what it offers, and their making, with progress and Stop in a notice."""

from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from svmviz.figures.pages import animations
from svmviz.figures.pages.captioned import CaptionedFigure
from svmviz.figures.pages.subjects import compared_sheet, panel_sheet, plot_as_shown, plot_sheet
from svmviz.figures.plot.plot import PlotFigure
from svmviz.io.writing.atomic import write_file
from svmviz.io.writing.figures import FIGURE_PAGE, Page
from svmviz.learning.capabilities import Capability
from svmviz.report.words import counted, setting_name
from svmviz.scene.result import Result
from svmviz.scene.scene import InputError
from svmviz.scene.sweep import sweepable, usual_values
from svmviz.ui.canvas.canvas import Canvas
from svmviz.ui.export.dialogs import AnimationDialog, FigureDialog, Film
from svmviz.ui.export.page_form import remembered_page
from svmviz.ui.export.task_runner import Task, TaskProgress, TaskRunner
from svmviz.ui.panels.feature_space import FeatureSpacePanel
from svmviz.ui.panels.panel import Panel
from svmviz.ui.panels.steps import METHODS, StepsPanel
from svmviz.ui.panels.workspace import Workspace
from svmviz.ui.state.fitter import Fitter
from svmviz.ui.state.knobs import recorded
from svmviz.ui.state.window_state import WindowState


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
        sheets: dict[str, CaptionedFigure | str] = {"Plot": self._plot_sheet()}
        for panel in self._open_panels().values():
            try:
                sheets[panel.title] = panel_sheet(panel)
            except InputError as error:
                sheets[panel.title] = str(error)
        dialog = FigureDialog(self._window, sheets)
        dialog.saved.connect(lambda sheet, page, path: self._start(_saved(sheet, page, path), path.name))
        dialog.copied.connect(self._copy)
        dialog.open()

    def copy_plot(self) -> None:
        self._copy(self._plot_sheet(), remembered_page(FigureDialog.KEY, FIGURE_PAGE))

    def ask_for_animation(self) -> None:
        if self._state.fitter.hidden:
            raise InputError("the answer is hidden, and an animation would show it")
        if not (films := self._films()):
            raise InputError("this model has no setting to sweep, and no steps to follow")
        dialog = AnimationDialog(self._window, films)
        dialog.saved.connect(
            lambda frames, page, path, as_gif: self._start(_filmed(frames, page, path, as_gif), path.name)
        )
        dialog.open()

    def _plot(self) -> PlotFigure:
        if not len(self._state.document.scene.rows):
            raise InputError("there are no points yet")
        return plot_as_shown(self._canvas.figure, self._canvas.frame.view, current_fit(self._state.fitter))

    def _plot_sheet(self) -> CaptionedFigure:
        if self._state.document.scene.compared:
            return compared_sheet(self._plot(), current_fit(self._state.other_fitter))
        return plot_sheet(self._plot())

    def _open_panels(self) -> dict[str, Panel]:
        panels = (self._workspace.panels[name] for name in self._workspace.shown)
        return {panel.name: panel for panel in panels if panel.isVisible() and panel.fits_a_slide}

    def _films(self) -> dict[str, Film]:
        """The first is what the open panels show, if they show one."""
        plot, shown = self._plot(), self._open_panels()
        assert plot.result
        scene, films, first = plot.result.focus.scene, {}, ""
        for name, parameter in sweepable(plot.scene).items():
            values = usual_values(plot.scene, name)
            film = Film(partial(animations.sweep, plot, name), parameter, (values[0], values[-1]))
            films[f"Sweep of {setting_name(parameter)}"] = film
        steps, space = shown.get(StepsPanel.name), shown.get(FeatureSpacePanel.name)
        step = steps.step if isinstance(steps, StepsPanel) else None
        if scene.has(StepsPanel.needs) and not plot.scene.projection.in_margin_view:
            for method, title in METHODS.items():
                seed = 0
                if step and step.run.name == method:
                    seed, first = step.seed, f"Steps: {title}"
                films[f"Steps: {title}"] = Film(partial(animations.run, plot, method, seed))
        if scene.has(Capability.TWO_SIDES):
            knobs = recorded(space.knobs()) if space else {}
            angles = {name: knobs[name] for name in knobs.keys() & {"second_map", "turn", "tilt"}}
            films["Turn of feature space"] = Film(partial(animations.turn_of, plot.result, **angles))
        return {name: films[name] for name in sorted(films, key=lambda name: name != first)}

    def _copy(self, sheet: CaptionedFigure, page: Page) -> None:
        self._start(_copied(sheet, page), "the figure")

    def _start(self, task: Task[str], name: str) -> None:
        """Each has a press of its own, so that a figure need not wait for an animation."""
        topic = next(topic for number in count() if (topic := f"export {number}") not in self._at_work)
        press, tell = TaskRunner(self._window), partial(self._state.messages.notify, topic=topic)
        self._at_work.add(topic)

        def end(news: str) -> None:
            press.retire(self._window)
            self._at_work.remove(topic)
            tell("")
            self._state.messages.notify(news)

        def show(progress: TaskProgress | None) -> None:
            if progress and progress.done == progress.total:  # too late to stop
                tell(f"Writing {name}…")
                return
            done = f": {progress.done} of {counted(progress.total, progress.unit)} done" if progress else ""
            tell(f"Exporting {name}{done}…", {"Stop": lambda: end("The export was stopped. Nothing was written.")})

        press.progressed.connect(show)
        press.finished.connect(end)
        press.failed.connect(lambda reason: end(f"Not exported: {reason}"))
        self._state.messages.notify("")
        show(None)
        press.start(task)


def _saved(sheet: CaptionedFigure, page: Page, path: Path) -> Task[str]:
    content = yield partial(sheet.encoded, page, path.suffix.lower())
    yield TaskProgress(1, 1, "figure")
    yield partial(write_file, path, content)
    return f"Exported {path.name}."


def _copied(sheet: CaptionedFigure, page: Page) -> Task[str]:
    QGuiApplication.clipboard().setImage((yield partial(sheet.image, page)))
    return "Copied the figure."


def _filmed(frames: Callable[[], animations.Frames], page: Page, path: Path, as_gif: bool) -> Task[str]:
    made = yield from animations.written(frames, page, path, as_gif)
    return f"Exported {counted(made, 'frame')} to {path.name}."
