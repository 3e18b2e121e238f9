"""Animations. Each is a list of frames, which are fitted and drawn one at a time, on a worker."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from math import tau
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtGui import QImage

from svmviz.analysis.runs import Solver, Updates
from svmviz.figures.charts.frame import NO_POINTS
from svmviz.figures.pages.captioned import CaptionedFigure
from svmviz.figures.pages.plot_grid import PlotGrid
from svmviz.figures.pages.subjects import NO_BANNER
from svmviz.figures.panels.feature_space import FeatureSpaceFigure, FeatureSpacePanel, rotation, unit_cube
from svmviz.figures.panels.steps import SolverStep, StepsPanel, overlays_of, step_of
from svmviz.figures.plot.overlays import Overlay
from svmviz.figures.plot.plot import PlotFigure
from svmviz.io.writing.atomic import check_empty, write_file, write_folder
from svmviz.io.writing.figures import Page
from svmviz.learning.capabilities import Capability
from svmviz.learning.model import Status
from svmviz.learning.progress import Report
from svmviz.report.captions import outcome_text, settings_clauses, title_of, varied_text
from svmviz.report.words import counted, number
from svmviz.scene.result import Result, fitted
from svmviz.scene.scene import InputError, Scene
from svmviz.scene.sweep import with_setting

Frames = Sequence[Callable[[], CaptionedFigure]]

# A GIF lasts about this long, unless its frames would then pass too slowly or too quickly.
USUAL_MS, SLOWEST_MS, FASTEST_MS = 5000, 800, 40
PAUSE_MS = 1200  # at the end of what does not come full circle


def sweep(plot: PlotFigure, name: str, values: Sequence[float], fit: Callable[[Scene], Result] = fitted) -> Frames:
    def frame(value: float) -> CaptionedFigure:
        result = fit(with_setting(plot.scene, name, value)).with_clusters()
        scene = result.scene
        grid = _steady(replace(_with_overlays(plot, []), scene=scene, result=result))
        label = varied_text(scene, [name]), outcome_text(result, terse=False)
        return CaptionedFigure(grid, title_of(scene), [settings_clauses(scene, [name])], label=label)

    return [partial(frame, value) for value in values]


def run(plot: PlotFigure, method: str, seed: int, count: int) -> Frames:
    """The method's boundary at some of its steps, over the fit. Raises InputError."""
    assert plot.result
    scene = plot.result.focus.scene
    if plot.scene.projection.in_margin_view:
        raise InputError("a method's boundary cannot be drawn in the margin view")
    if not scene.has(StepsPanel.needs):
        raise InputError("a method's steps need two classes, and a machine that gives the points weights α")
    if method == Updates.name and not (plot.result.model or plot.result.outcome.status == Status.NOT_SEPARABLE):
        raise InputError(plot.result.outcome.message)
    last = step_of(scene, method, seed, None, None)
    if isinstance(last, str):
        raise InputError(last)

    def frame(done: int) -> CaptionedFigure:
        step = SolverStep.of(last.run, seed, done, scene.numbers)
        grid = _steady(_with_overlays(plot, list(overlays_of(step, scene).values())), plot.result)
        return CaptionedFigure(
            grid, title_of(scene), [settings_clauses(plot.scene, ["step"])], plot.sentence, _step_label(step)
        )

    return [partial(frame, done) for done in steps_shown(last.run.total, count)]


def steps_shown(total: int, count: int) -> list[int]:
    """From the start to the last. A long run gathers pace, because most happens in its first steps."""
    count = min(count, total + 1)
    skipped = np.rint((total + 1 - count) * np.linspace(0, 1, count) ** 3)
    return [int(step) for step in np.arange(count) + skipped]


def turn_of(result: Result, panel: FeatureSpacePanel, count: int) -> Frames:
    """Once round feature space. Raises InputError."""
    fit = result.focus
    if not fit.scene.has(Capability.TWO_SIDES):
        raise InputError("feature space is drawn for two classes")
    box = unit_cube(fit, panel.second_map)
    if isinstance(box, str):
        raise InputError(box)

    def frame(angle: float) -> CaptionedFigure:
        figure = FeatureSpaceFigure(fit.scene, box, rotation(panel.turn + angle, panel.tilt), NO_POINTS)
        return CaptionedFigure(figure, panel.title, [settings_clauses(result.scene, of_the_plot=False)])

    return [partial(frame, tau * position / count) for position in range(count)]


def _with_overlays(plot: PlotFigure, overlays: Sequence[Overlay]) -> PlotFigure:
    """Of the window's, only the pinned boundaries stay: the others belong to the fit that it has on show."""
    pinned = [overlay for overlay, _ in plot.overlays if overlay.style == "ghost"]
    return replace(plot, overlays=tuple((overlay, []) for overlay in (*pinned, *overlays)))


def _steady(plot: PlotFigure, fit: Result | None = None) -> PlotGrid:
    """With a legend that is the same in every frame: of all that any fit could draw, unless there is only one."""
    points = plot.scene.projection.all_points
    key = replace(plot, keeps_room=True).room.of_points(plot.scene, points)
    key = replace(key.of_fit(fit) if fit else key, coincident=len(np.unique(points @ (1, 1j))) < len(points))
    return PlotGrid((plot,), ((),), 1, key).without(NO_BANNER)


def _step_label(step: SolverStep) -> tuple[str, str]:
    run, done = step.run, step.done
    if isinstance(run, Solver):
        values = ("primal", run.primal[done]), ("dual", run.dual[done]), ("optimum", run.optimum)
        detail = ", ".join(f"{name} {number(value, 5)}" for name, value in values if not np.isnan(value))
    else:
        detail = f"{counted(int(np.count_nonzero(step.alpha)), 'point')} used"
    return f"{run.title}: step {done:,} of {run.total:,}", detail


def drawn(frames: Frames, page: Page, path: Path, as_gif: bool, report: Report) -> Callable[[], None]:
    """Draws every frame, and gives the function that writes them: as a GIF, or as numbered PNGs in a folder."""
    if not as_gif:
        check_empty(path)
    page.check_pixels(len(frames) if as_gif else 1)
    pictures: list[Any] = []
    for frame in frames:
        report(len(pictures), len(frames), "frame")
        captioned = frame()
        pictures.append(captioned.image(page) if as_gif else captioned.encoded(page, ".png"))
    if as_gif:
        return partial(write_file, path, _as_gif(pictures, circles=isinstance(captioned.figure, FeatureSpaceFigure)))
    return partial(write_folder, path, {f"frame-{at:03}.png": png for at, png in enumerate(pictures, 1)})


def _as_gif(images: Sequence[QImage], circles: bool) -> bytes:
    from svmviz.figures.pages.gif import gif_of  # Pillow would delay the first window

    each = min(max(round(USUAL_MS // len(images), -1), FASTEST_MS), SLOWEST_MS)
    durations = [each] * len(images)
    if not circles:
        durations[-1] += PAUSE_MS
    return gif_of(images, durations)
