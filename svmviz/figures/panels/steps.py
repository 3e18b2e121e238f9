"""One step of the perceptron or of a way to the optimum: its α against the fit's, and the objectives closing in."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from svmviz.analysis.methods import SMO, SOLVERS, InteriorPoint, Pegasos
from svmviz.analysis.obstacles import Unavailable
from svmviz.analysis.runs import Run, Solver, Updates, made_feasible
from svmviz.figures.charts.axes import Axes, Axis, decade_ticks, whole_ticks
from svmviz.figures.charts.bars import Bars, Slots, highlight_mark
from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.charts.legend import Entry, Legend
from svmviz.figures.charts.lines import draw_curve, draw_line
from svmviz.figures.charts.markers import Marker
from svmviz.figures.charts.style import Style, faded
from svmviz.figures.charts.text import Writer
from svmviz.figures.options import option, whole
from svmviz.figures.panels.panel import MISS, Computed, Hit, Panel, StepOnShow, ViewState
from svmviz.figures.plot.overlays import PERCEPTRON_COLOUR, Overlay
from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.capabilities import Capability
from svmviz.learning.model import Status
from svmviz.learning.predictor import Predictor
from svmviz.report.sentences import why_unavailable
from svmviz.report.steps import destination, ending, step_sentence
from svmviz.report.words import counted, number, unbroken
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene
from svmviz.scene.view import View

SOLVER_COLOUR, PRIMAL, DUAL = 1, 2, 0  # among the accents
MOST_ON_A_PLAIN_AXIS = 60  # a longer run on the dual does most of its work early, so its axis is logarithmic
MOST_DRAWN = 400
MOST_MARKED = 2
TYPE_SIZE, LINES = 13, 3
ROOM_FOR_BOTH = 170  # the height in which a solver's bars and its chart can both be read
MAX_STEP = MAX_SEED = 10**9
METHODS = {Updates.name: Updates.title} | {name: kind.title for name, kind in SOLVERS.items()}


@dataclass(frozen=True, eq=False)
class SolverStep:
    """It is made on a worker, so that painting it computes nothing."""

    run: Run
    seed: int
    done: int
    model: Predictor
    alpha: Floats
    sentence: str

    @staticmethod
    def of(run: Run, seed: int, wanted: int | None, numbers: Ints) -> "SolverStep":
        """None is the last."""
        done = run.total if wanted is None else min(wanted, run.total)
        return SolverStep(run, seed, done, run.model(done), run.alpha(done), step_sentence(run, done, numbers))

    @property
    def touched(self) -> Ints:
        return self.run.touched(self.done)

    @property
    def colour(self) -> int:
        return SOLVER_COLOUR if isinstance(self.run, Solver) else PERCEPTRON_COLOUR

    @property
    def progress(self) -> str:
        if self.done == self.run.total:
            return f"{destination(self.run)} {ending(self.run)}" if isinstance(self.run, Solver) else ending(self.run)
        return f"Step {self.done:,} of {self.run.total:,}. {destination(self.run)}"


@dataclass(frozen=True, eq=False)
class StepsFigure:
    """Two bars per point, grouped by class: this step's α goes up, and the fit's goes down."""

    scene: Scene
    step: SolverStep
    fitted: Floats
    highlighted: Ints

    def __str__(self) -> str:
        return f"{self.step.progress} {self.step.sentence}"

    def _parts(self, rect: QRectF, style: Style) -> tuple[QRectF, QRectF, QRectF]:
        """For the words, the bars and the chart. The words keep their height, so that nothing jumps as they change."""
        words = QRectF(rect.left() + 6, rect.top(), rect.width() - 12, (LINES + 1) * 1.2 * TYPE_SIZE * style.scale)
        rest = rect.adjusted(0, words.height() + 4, 0, 0)
        share = 1 if not self._solver else 0.38 if rest.height() >= ROOM_FOR_BOTH * style.scale else 0
        bars = QRectF(rest.left(), rest.top(), rest.width(), rest.height() * share)
        return words, bars, rest.adjusted(0, bars.height(), 0, 0)

    @property
    def _solver(self) -> Solver | None:
        return self.step.run if isinstance(self.step.run, Solver) else None

    def _bars(self, rect: QRectF, style: Style) -> tuple[Bars, Slots]:
        box = self._parts(rect, style)[1].adjusted(*(style.scale * gap for gap in (68, 2, -12, -4)))
        box.setHeight(max(box.height(), 4))
        slots = Slots(np.argsort(-self.scene.signs, kind="stable"), box.width())
        return Bars(box, len(slots), -1, 1), slots

    def hit(self, position: QPointF, rect: QRectF, style: Style) -> Hit:
        if not self._parts(rect, style)[1].height():
            return MISS
        (bars, slots), alpha = self._bars(rect, style), self.step.alpha
        if not bars.box.top() <= position.y() <= bars.box.bottom() or not len(near := bars.slots_at(position)):
            return MISS
        index = slots.tallest_among(near, np.abs(alpha if position.y() < bars.pixel(0) else self.fitted))
        own = f"α = {number(alpha[index], 6)}" if self._solver else counted(int(alpha[index]), "mistake")
        return (index,), f"#{self.scene.numbers[index]}: {own}, fitted α = {number(self.fitted[index], 6)}"

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        words, bars, chart = self._parts(rect, style)
        self._paint_words(painter, words, style)
        if bars.height():
            self._paint_bars(painter, rect, style)
        if self._solver:
            _paint_objectives(painter, chart, style, self._solver, self.step.done)

    def _paint_words(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        texts = (unbroken(self.step.progress), style.muted), (unbroken(self.step.sentence), style.ink)
        for size in range(TYPE_SIZE, 5, -1):
            writers = [Writer(painter, style.font(size), colour) for _, colour in texts]
            heights = [each.wrapped_height(text, rect.width()) for each, (text, _) in zip(writers, texts, strict=True)]
            if sum(heights) <= rect.height():
                break
        for writer, (text, _), top, height in zip(writers, texts, (0, heights[0]), heights, strict=True):
            writer.write_wrapped(QRectF(rect.left(), rect.top() + top, rect.width(), height), text)

    def _paint_bars(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        (bars, slots), step = self._bars(rect, style), self.step
        box, middle, writer = bars.box, bars.pixel(0), Writer(painter, style.font(11), style.muted)
        tops = [float(np.abs(values).max()) for values in (step.alpha, self.fitted)]
        # A solver's α ends as the fit's mirror image. The perceptron's are counts, on a scale of their own.
        tops = [max(tops)] * 2 if self._solver else [float(step.run.alpha(step.run.total).max()), tops[1]]
        names = "this step" if self._solver else "mistakes", "fitted |α|" if self.fitted.min() < 0 else "fitted α"
        colours = (*style.class_colours, style.alarm)
        for name, values, top, direction in zip(names, (step.alpha, self.fitted), tops, (1, -1), strict=True):
            shown = slots.tallest(np.abs(values))
            negative = (values[shown] < -1e-9 * top) & (direction > 0)
            styles = np.where(negative, len(style.class_colours), self.scene.styles[shown] % len(style.class_colours))
            heights = np.abs(values[shown]) / (top or 1)
            bars.draw(painter, style, direction * heights * (heights > 1e-9), colours, styles)
            writer.write(box.left() - 5, middle - direction * writer.height * 0.55, name, 1)
            if box.height() > 3.6 * writer.height:
                end = middle - direction * (box.height() - writer.height * 0.7) / 2
                writer.write(box.left() - 5, end, number(top) if top else "no fit", 1)
            if negative.any():
                Writer(painter, style.font(11), style.alarm).write(box.right(), box.top() + 4, "red: α < 0", 1)
        painter.setPen(style.pen(style.ink))
        painter.drawLines([QLineF(box.left(), middle, box.right(), middle), QLineF(box.topLeft(), box.bottomLeft())])
        ups, downs = np.abs(step.alpha) / (tops[0] or 1), -np.abs(self.fitted) / (tops[1] or 1)
        if len(step.touched) <= MOST_MARKED:
            diamond = Marker("diamond", 4 * style.scale, style.paper, style.accents[step.colour], 1.5 * style.scale)
            diamond.draw(painter, bars.tips(slots.holding(step.touched), ups[step.touched]))
        for ends in (ups, downs):
            highlight_mark(style).draw(painter, bars.tips(slots.holding(self.highlighted), ends[self.highlighted]))


def _paint_objectives(painter: QPainter, rect: QRectF, style: Style, run: Solver, done: int) -> None:
    """The first values can be huge, so the chart keeps to the optimum's neighbourhood. What is to come is pale."""
    logarithmic = run.total > MOST_ON_A_PLAIN_AXIS and not np.isnan(run.dual[-1])
    steps = np.unique([*range(0 if not logarithmic else 1, min(run.total, MOST_ON_A_PLAIN_AXIS) + 1), max(done, 1)])
    steps = np.union1d(steps, np.rint(np.geomspace(1, max(run.total, 1), MOST_DRAWN)).astype(np.intp))
    steps = steps[steps <= run.total]
    across = np.log10(steps) if logarithmic else steps
    both = ("primal", run.primal, style.accents[PRIMAL]), ("dual", run.dual, style.accents[DUAL])
    curves = [curve for curve in both if not np.isnan(curve[1]).all()]
    ends = [run.optimum, *(values[-1] for _, values, _ in curves if np.isfinite(values[-1]))]
    view = View(0, max(float(across[-1]), 1), min(0, *ends), 2.2 * max(ends))
    axes = Axes(view, Axis("step", decade_ticks if logarithmic else whole_ticks), margins=(7, 15, 0, -2))
    frame, level = axes.frame(rect, style), style.pen(style.ink, 1, (4, 3))
    axes.draw(painter, frame, style)
    painter.save()
    painter.setClipRect(frame.rect.adjusted(-4, -4, 4, 4))
    draw_line(painter, level, frame.to_pixels(np.array([(view.left, run.optimum), (view.right, run.optimum)])))
    entries: list[Entry] = []
    for name, values, colour in curves:
        pixels = frame.to_pixels(np.column_stack([across, values[steps]]))
        draw_curve(painter, style.pen(faded(colour, 0.45), 1.6), pixels[steps >= done])
        draw_curve(painter, style.pen(colour, 2.2), pixels[steps <= done])
        here = pixels[(steps == done) & ~np.isnan(values[steps])]
        shown = np.clip(here, (0, frame.rect.top()), (np.inf, frame.rect.bottom()))  # hollow, if it is off the chart
        fill = colour if np.array_equal(shown, here) else style.paper
        Marker("circle", 4 * style.scale, fill, colour).draw(painter, shown)
        entries.append((style.pen(colour, 1.6), f"{name} {number(values[done], 5)}"))
    painter.restore()
    entries.append((level, f"{'optimum' if run.goal.convex else 'the fit'} {number(run.optimum, 5)}"))
    for size in range(12, 5, -1):  # a second row would lie on the curves
        legend = Legend.in_rows(entries, rect.adjusted(2, 0, -2, 0), style, size, centred=True)
        if legend.placed[0].y == legend.placed[-1].y:
            break
    legend.draw(painter)


def step_of(scene: Scene, method: str, seed: int, known: Run | None, wanted: int | None) -> SolverStep | str:
    """Or why the method cannot run."""
    try:
        if known is None and method == Updates.name:
            known = Updates.of(scene.sample, scene.order_seed)
        run = known or SOLVERS[method].of(scene.sample, scene.machine, seed)
        return SolverStep.of(run, seed, wanted, scene.numbers)
    except Unavailable as reason:
        return why_unavailable(reason)


def _boundary(step: SolverStep, scene: Scene) -> Overlay:
    recipe = {"method": step.run.name, "step": step.done} | ({"seed": step.seed} if step.seed else {})
    return Overlay(f"{step.run.title}, this step", step.colour, scene, (step.model,), recipe=recipe)


def overlays_of(step: SolverStep, scene: Scene) -> dict[str, Overlay]:
    overlays = {"boundary": _boundary(step, scene)}
    if len(step.run.touched(1)):
        overlays["point"] = Overlay("touched by the step", step.colour, scene, marked=scene.indices[step.touched])
    return overlays


def boundary_of(scene: Scene, method: str, seed: int, wanted: int | None) -> Overlay | None:
    step = step_of(scene, method, seed, None, wanted)
    return _boundary(step, scene) if isinstance(step, SolverStep) else None


@dataclass(frozen=True)
class StepsPanel(Panel[SolverStep | str]):
    name = "steps"
    title = "Step by step"
    meaning = "Watch a method find its boundary: the perceptron, or one of four ways to the SVM's optimum."
    needs = Capability.TWO_SIDES | Capability.ALPHA
    height_share = 330
    view_name = "Bars of this step's α"

    method: str = option(Updates.name, "Method", "The method to follow", choices=METHODS)
    step: int | None = option(None, accepts=whole(0, MAX_STEP))  # None stays with the last, however many there are
    seed: int = option(0, accepts=whole(0, MAX_SEED))

    def beside(self, names: Sequence[str]) -> "StepsPanel":
        if "perceptron" in names:
            return self if self.method == Updates.name else StepsPanel(Updates.name)
        return StepsPanel(InteriorPoint.name) if "programme" in names and self.method == Updates.name else self

    def subject(self, result: Result) -> str:
        return f"{METHODS[self.method]}, step by step"

    def restarts(self, scene: Scene) -> bool:
        """True where another start can end somewhere else."""
        return self.method == Pegasos.name or (self.method == SMO.name and not scene.kernel.always_mercer)

    def compute(self, result: Result, view: ViewState, earlier: Computed[SolverStep | str] | None) -> SolverStep | str:
        scene, known = result.scene, None
        if result.model is None and result.outcome.status != Status.NOT_SEPARABLE and self.method == Updates.name:
            return "Once there is a fit, the perceptron's updates can be played here."
        seed = self.seed if self.restarts(scene) else 0
        if earlier and isinstance(step := earlier.value, SolverStep) and earlier.result.scene.same_problem(scene):
            same = (step.run.name, step.seed, earlier.result.scene.order_seed) == (self.method, seed, scene.order_seed)
            known = step.run if same else None
        return step_of(scene, self.method, seed, known, self.step)

    def step_on_show(self, result: Result, value: SolverStep | str) -> StepOnShow | None:
        """SMO's step is drawn from the α that it began at."""
        if isinstance(value, str):
            return None
        run, taken = value.run, max(value.done, 1)
        if isinstance(run, SMO):
            return StepOnShow(result.scene, run.alpha(taken - 1), tuple(run.touched(taken).tolist()))
        if isinstance(run, InteriorPoint) and value.done < run.total:
            return StepOnShow(result.scene, made_feasible(run.programme, value.alpha))
        return None

    def overlays(self, result: Result, value: SolverStep | str, view: ViewState) -> dict[str, Overlay]:
        return {} if isinstance(value, str) else overlays_of(value, result.scene)

    def figure(self, result: Result, value: SolverStep | str, view: ViewState) -> Figure:
        if isinstance(value, str):
            return Placeholder(value)
        fit = value.run.goal if isinstance(value.run, Solver) else result.model
        fitted = fit.alpha if fit else np.zeros(len(result.scene.rows))
        return StepsFigure(result.scene, value, fitted, view.highlighted(result.scene))
