"""The panels that score predictions. They share one choice of points, and one threshold."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from svmviz.analysis.probabilities import Reliability
from svmviz.analysis.scored import Scored, Source, has_rare_class
from svmviz.figures.charts.axes import Axes, Axis
from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.charts.frame import Frame
from svmviz.figures.charts.images import tint
from svmviz.figures.charts.lines import draw_line
from svmviz.figures.charts.markers import Marker
from svmviz.figures.charts.style import Style
from svmviz.figures.charts.table import TableFigure
from svmviz.figures.charts.text import Writer
from svmviz.figures.options import option
from svmviz.figures.panels.class_grid import ClassGrid
from svmviz.figures.panels.panel import Computed, Panel, ViewState
from svmviz.figures.panels.reliability import ReliabilityFigure
from svmviz.figures.plot.overlays import THRESHOLD_COLOUR
from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.capabilities import Capability
from svmviz.learning.machines.structured import Structured
from svmviz.learning.machines.svm import SVM
from svmviz.learning.parameters import switched
from svmviz.learning.tasks.scores import Sweep
from svmviz.report.plot_words import pair_terms, tag_rows
from svmviz.report.scores import (
    LONGEST_NAME,
    TITLES,
    baseline_text,
    counted_points,
    groups_sentence,
    lowest_recalls,
    score_text,
    short_name,
    verdict,
    why_not_validated,
)
from svmviz.report.tuning import ON_TEST_POINTS
from svmviz.report.words import class_name, counted, number, percent, settings_text
from svmviz.scene.result import Result, judged_by_folds
from svmviz.scene.scene import Scene
from svmviz.scene.view import View

_at_threshold = lru_cache(maxsize=4)(Scored.at)  # a panel is redrawn whenever the mouse meets a point
OF_A_CLASS = ("precision", "recall", "f1")
ROW_SHARE = 26
ROWS_GIVEN_ROOM = 10  # more than these share the same height
NOTE_HEIGHT = 18
_NOTE = "Most mistaken: {}"
SQUARE = View(-0.04, 1.04, -0.04, 1.04)
TICKS = ((0.0, "0"), (0.5, "0.5"), (1.0, "1"))
APART, TOGETHER = "one per tag", "structured"


def sources_of(scene: Scene) -> list[Source]:
    offered = {Source.FOLDS: scene.has(Capability.CROSS_VALIDATION), Source.TEST: bool(len(scene.test_rows))}
    return [source for source in Source if offered.get(source, True)]


def source_for(scene: Scene, chosen: Source | None) -> Source:
    """Until the user chooses, those that the result line leads with."""
    offered, last = sources_of(scene), Source.FOLDS if judged_by_folds(scene) else Source.TRAINING
    return next(source for source in (chosen, Source.TEST, last) if source and source in offered)


def scored_of(result: Result, view: ViewState) -> Scored | None:
    """None without a model, or if a fold's fit cannot be trusted."""
    if result.model is None:
        return None
    source = source_for(result.scene, view.source)
    if source is Source.FOLDS:
        return view.validator.scored(result.model)
    return result.tested if source is Source.TEST and result.tested else Scored.on_training(result.model)


def at_threshold(scored: Scored, scene: Scene, view: ViewState) -> Scored:
    threshold = view.scene.threshold
    return _at_threshold(scored, threshold) if threshold and scene.has(Capability.TWO_SIDES) else scored


Scores = Scored | None


@dataclass(frozen=True)
class ScoringPanel(Panel[Scores]):
    follows_sub_problem = False
    follows = ("scoring",)

    def reads(self, view: ViewState) -> object:
        return view.source

    def compute(self, result: Result, view: ViewState, earlier: Computed[Scores] | None) -> Scores:
        return scored_of(result, view)


def unscored(result: Result, without_fit: str) -> Placeholder:
    return Placeholder(why_not_validated(result.scene) if result.model else without_fit)


def _title(scene: Scene, score: str) -> str:
    if score not in OF_A_CLASS:
        return TITLES[score]
    if not scene.has(Capability.TWO_SIDES):
        return f"{TITLES[score]}, mean of classes"
    name = scene.labelling.side_names[1]
    return f"{TITLES[score]} of {name if len(name) <= LONGEST_NAME else '+1'}"


def _recall_rows(scene: Scene, scored: Scored) -> list[list[str]]:
    """The baseline finds all of one class, and none of any other."""
    (common,) = scene.labelling.names(np.array([scored.constant])) or []
    lowest = lowest_recalls(scene, scored).items()
    return [[f"Recall of {short_name(name)}", percent(share), percent(name == common)] for name, share in lowest]


@dataclass(frozen=True)
class ScoresPanel(ScoringPanel):
    name = "scores"
    title = "Scores"
    meaning = "How good the predictions are, beside a baseline that says the same of every point."
    height_share = 235

    reliability: bool = option(
        False,
        "Reliability curve",
        "Show whether the probabilities come true as often as they say",
        place="own",
        text="Reliability",
        shown=lambda result: result.scene.has(Capability.CLASSIFIES),
    )

    def compute(self, result: Result, view: ViewState, earlier: Computed[Scores] | None) -> Scores:
        scored, model = scored_of(result, view), result.model
        if not (scored and model and self.reliability and model.has(Capability.CLASSIFIES)):
            return scored
        if (calibration := view.validator.calibration(model)) is None:
            return None
        if scored.source is Source.FOLDS:
            said, targets = calibration.held_out()
        else:
            points, targets = (
                result.scene.test if scored.source is Source.TEST else (model.sample.points, model.targets)
            )
            said = calibration.probabilities(points)
        return replace(scored, reliability=Reliability.of(said, targets, calibration.classes))

    def subject(self, result: Result) -> str:
        return "Reliability of the probabilities" if self.reliability else self.title

    def figure(self, result: Result, value: Scores, view: ViewState) -> Figure:
        if value is None:
            return unscored(result, "Once there is a fit, it is scored here.")
        if value.reliability:
            return ReliabilityFigure(result.scene, value.reliability, value.source)
        scene, scored = result.scene, at_threshold(value, result.scene, view)
        columns = {"model": scored.scores} | ({"baseline": scored.baseline} if scored.baseline else {})
        rows = {
            name: [_title(scene, name), *(score_text(name, scores[name]) for scores in columns.values())]
            for name in scored.scores
        }
        first = [rows.pop(scored.leading)]
        if has_rare_class(scene.sample):
            del rows["recall"]
            first += _recall_rows(scene, scored)
        notes = [f"At the threshold f ≥ {number(scored.threshold, 12)}."] if scored.threshold else []
        if said := verdict(scene, scored):
            notes.append(said)
        if scored.threshold and scored.source is Source.TEST:
            notes.append(ON_TEST_POINTS.headline)
        elif scored.baseline and not said:
            notes.append(f"The baseline is {baseline_text(scene, scored)}.")
        if scored.source is Source.FOLDS:
            notes.append(groups_sentence(scene))
        table = [[counted_points(scored), *columns], *first, *rows.values()]
        return TableFigure(table, " ".join(filter(None, notes)), alarmed=bool(said))


@dataclass(frozen=True, eq=False)
class ConfusionFigure:
    """True classes go down and predicted ones across. A cell is as deep in colour as its share of its row."""

    scene: Scene
    scored: Scored
    highlighted: Ints

    @cached_property
    def names(self) -> list[str]:
        return list(map(class_name, self.scene.labelling.names(self.scored.classes) or []))

    def __str__(self) -> str:
        rows = zip(self.names, self.scored.confusion.tolist(), strict=True)
        return "\n".join(" | ".join(map(str, (name, *counts))) for name, counts in rows)

    def cell_at(self, position: QPointF, rect: QRectF, style: Style) -> tuple[int, int] | None:
        return ClassGrid(self.names).cell_at(position, self._above_note(rect, style), style)

    @cached_property
    def commonest_mistakes(self) -> list[str]:
        """In words, where the cells are too many to read."""
        if len(self.names) <= ROWS_GIVEN_ROOM:
            return []
        counts = self.scored.confusion * ~np.eye(len(self.names), dtype=bool)
        cells = zip(*np.unravel_index(np.argsort(-counts, axis=None, kind="stable")[:5], counts.shape), strict=True)
        names = self.names
        return [
            f"{names[row]} as {names[column]} ({counts[row, column]:,})" for row, column in cells if counts[row, column]
        ]

    def _above_note(self, rect: QRectF, style: Style) -> QRectF:
        return rect.adjusted(0, 0, 0, -NOTE_HEIGHT * style.scale * bool(self.commonest_mistakes))

    def about(self, row: int, column: int) -> str:
        count = counted(int(self.scored.confusion[row, column]), "point")
        return f"{count} of {self.names[row]} predicted as {self.names[column]}"

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        grid, counts = ClassGrid(self.names), self.scored.confusion
        if mistakes := self.commonest_mistakes:
            note = Writer(painter, style.font(11), style.ink)
            rect = self._above_note(rect, style)
            while len(mistakes) > 1 and note.width(_NOTE.format(",  ".join(mistakes))) > rect.width() - 12:
                mistakes = mistakes[:-1]
            text = note.elided(_NOTE.format(",  ".join(mistakes)), rect.width() - 12)
            note.write(rect.center().x(), rect.bottom() + NOTE_HEIGHT * style.scale / 2, text, 0.5)
        box = grid.box(rect, style)
        numbered = grid.has_room(box, style, len(str(counts.max())))
        inks = grid.inks(painter, box, style, len(str(counts.max())))
        if not numbered:
            painter.fillRect(box, QColor(style.chrome))
        # Without their numbers, the cells need all the depth of colour that there is.
        faintest, deepest = (0.14, 0.5) if numbered else (0.3, 1.0)
        chosen = None
        for row, column in np.argwhere((counts > 0) | numbered).tolist():
            cell, count = grid.cell(box, row, column), counts[row, column]
            colour = style.accents[0] if row == column else style.alarm
            depth = faintest + (deepest - faintest) * count / counts[row].sum() if count else 0
            painter.fillRect(cell, QColor(tint(style.paper, colour, depth)) if count else QColor(style.chrome))
            if numbered:
                inks[bool(count)].write(cell.center().x(), cell.center().y(), str(count), 0.5)
            if count and count == len(self.highlighted):
                chosen = cell if np.array_equal(self.highlighted, self.scored.points_in(row, column)) else chosen
        if chosen:
            grid.outline(painter, chosen, style)
        threshold = f", at f ≥ {number(self.scored.threshold, 12)}" if self.scored.threshold else ""
        grid.label(painter, rect, box, style, f"predicted, for {counted_points(self.scored)}{threshold}")


@dataclass(frozen=True)
class ConfusionPanel(ScoringPanel):
    name = "confusion"
    title = "Confusion matrix"
    meaning = "For each true class, how many of its points are given each class. Click a cell to select them."
    height_share = 200
    needs = Capability.CLASSIFIES
    view_name = "Cells of the confusion matrix"

    def share_for(self, scene: Scene) -> int:
        rows = min(len(scene.data.classes), ROWS_GIVEN_ROOM) if scene.has(Capability.EACH_CLASS) else 2
        return self.height_share + ROW_SHARE * max(rows - 3, 0)

    def figure(self, result: Result, value: Scores, view: ViewState) -> Figure:
        if value is None:
            return unscored(result, "Once there is a fit, its mistakes are counted here by class.")
        scene = result.scene
        selected = view.selected[: None if view.highlights and view.shares_points(scene) else 0]
        return ConfusionFigure(scene, at_threshold(value, scene, view), selected)


def _axes(across: str, up: str) -> Axes:
    return Axes(SQUARE, Axis(across, TICKS), Axis(up, TICKS), margins=(-15, 14, -5, 0), type_size=10)


ROC, PRECISION_RECALL = _axes("false-positive rate", "recall"), _axes("recall", "precision")


@dataclass(frozen=True, eq=False)
class CurvesFigure:
    scored: Scored
    sweep: Sweep

    def _charts(self, rect: QRectF, style: Style) -> list[tuple[Axes, Frame, Floats]]:
        """Each with the pixel of every stop of the sweep."""
        sweep, half = self.sweep, rect.width() / 2
        curves = (ROC, (sweep.false_positive_rate, sweep.recall)), (PRECISION_RECALL, (sweep.recall, sweep.precision))
        charts = []
        for position, (axes, places) in enumerate(curves):
            frame = axes.frame(QRectF(rect.left() + position * half, rect.top(), half, rect.height()), style)
            charts.append((axes, frame, frame.to_pixels(np.column_stack(places))))
        return charts

    def threshold_near(self, position: QPointF, chart: int, rect: QRectF, style: Style) -> float:
        offsets = self._charts(rect, style)[chart][2] - (position.x(), position.y())
        return self.sweep.threshold_for(int(np.hypot(*offsets.T).argmin()))

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        sweep, share = self.sweep, float(self.sweep.precision[-1])
        chances = np.array([[(0, 0), (1, 1)], [(0, share), (1, share)]])
        handle = Marker("circle", 5 * style.scale, style.accents[THRESHOLD_COLOUR], style.paper, style.scale)
        for (axes, frame, pixels), chance in zip(self._charts(rect, style), chances, strict=True):
            axes.draw(painter, frame, style)
            draw_line(painter, style.pen(style.muted, 1, (4, 3)), frame.to_pixels(chance))
            line = pixels[np.append(True, np.diff(np.rint(2 * pixels), axis=0).any(axis=1))]  # many stops share a pixel
            if axes is PRECISION_RECALL:  # in steps: no threshold reaches the straight line between two stops
                line = np.column_stack([line[:, 0].repeat(2)[:-1], line[:, 1].repeat(2)[1:]])
            draw_line(painter, style.pen(style.ink, 1.6), line)
            handle.draw(painter, pixels[[sweep.stop_at(self.scored.threshold)]])
        writer = Writer(painter, style.font(11), style.muted)
        caption = f"{counted_points(self.scored)}: AUC {score_text('auc', sweep.auc)}. Dashed: chance"
        writer.write(rect.center().x(), rect.top() + 9 * style.scale, writer.elided(caption, rect.width()), 0.5)


@dataclass(frozen=True)
class CurvesPanel(ScoringPanel):
    name = "curves"
    title = "ROC and precision–recall"
    meaning = "What each threshold on f would give. Drag the dot to choose the one that predictions use."
    needs = Capability.TWO_SIDES
    follows_sub_problem = True
    view_name = "Curves with the threshold"

    def figure(self, result: Result, value: Scores, view: ViewState) -> Figure:
        if value is None:
            return unscored(result, "Once there is a fit, its ROC and precision–recall curves are drawn here.")
        if value.sweep is None:
            return Placeholder("The curves need points of both classes.")
        return CurvesFigure(at_threshold(value, result.scene, view), value.sweep)


@dataclass(frozen=True)
class TagScores:
    own: Scored
    other: Scored | None
    remark: str


@dataclass(frozen=True)
class TagsPanel(Panel[TagScores | None]):
    name = "tags"
    title = "Tags"
    meaning = (
        "The mistakes of one machine for each tag, beside those of the structured SVM, which learns them together."
    )
    height_share = 200
    needs = Capability.TAGS
    follows_sub_problem = False
    fits_other_models = True
    follows = ("scoring",)

    def reads(self, view: ViewState) -> object:
        return view.source

    def compute(self, result: Result, view: ViewState, earlier: Computed[TagScores | None] | None) -> TagScores | None:
        if (own := scored_of(result, view)) is None:
            return None
        kind = SVM if result.scene.has(Capability.OUTPUTS) else Structured
        rival = result.scene.but(machine=switched(result.scene.machine, kind))  # with the same C, where there is one
        if not (outcome := rival.train()).sound:
            return TagScores(own, None, f"There is nothing to compare with. {outcome.message}")
        other = scored_of(Result.unseen(rival, outcome), replace(view, source=own.source))
        return TagScores(own, other, f"The other column is the {settings_text(rival.machine)}.")

    def figure(self, result: Result, value: TagScores | None, view: ViewState) -> Figure:
        """Each way keeps its side of the table, whichever is on the plot."""
        if value is None:
            return unscored(result, "Once there is a fit, its mistakes are counted here by tag.")
        scene, scored = result.scene, value.own
        if scene.has(Capability.OUTPUTS):
            both = {APART: value.other, f"{TOGETHER} (shown)": scored}
        else:
            both = {f"{APART} (shown)": scored, TOGETHER: value.other}
        columns = {heading: column for heading, column in both.items() if column}
        terms = [pair_terms(scene.tags, each.model) for each in columns.values()]
        note = " ".join(filter(None, [value.remark, *terms]))
        return TableFigure(tag_rows(scene.tags, counted_points(scored), columns), note)
