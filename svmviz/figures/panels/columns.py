"""Which columns the model uses, and f along one of them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from svmviz.analysis.importance import Importance
from svmviz.figures.charts.axes import Axes, Axis
from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.charts.lines import draw_line
from svmviz.figures.charts.listing import LINE_HEIGHT, TYPE_SIZE, Listing, line_at, line_box, lines_in
from svmviz.figures.charts.markers import Marker
from svmviz.figures.charts.style import Style, faded
from svmviz.figures.charts.text import Writer, shortened
from svmviz.figures.options import option, whole
from svmviz.figures.panels.panel import Computed, Panel, ViewState
from svmviz.report.scores import score_text, why_not_validated
from svmviz.report.why import NO_COLUMNS, cell_text, fall_text, function_name, score_name
from svmviz.report.words import counted
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene
from svmviz.scene.view import View
from svmviz.scene.why import AlongColumn, importance_in

TICK_WIDTH = 18
# What a click on the list is on.
TICK, NAME, MORE = "tick", "name", "more"


@dataclass(frozen=True, eq=False)
class ColumnsValue:
    importance: Importance | None
    before: tuple[int, Importance] | None  # the number of columns before any was ticked or unticked here
    along: AlongColumn | None = None


@dataclass(frozen=True, eq=False)
class ImportanceFigure:
    scene: Scene
    importance: Importance
    before: tuple[int, Importance] | None
    first: int  # the line at the top

    @cached_property
    def columns(self) -> list[int]:
        """The most important first, and then those that are not used."""
        scene = self.scene
        used = [scene.input_columns[at] for at in np.argsort(-self.importance.means, kind="stable")]
        return used + sorted(set(scene.data.usable) - {*used, scene.target_column})

    @property
    def score_line(self) -> str:
        name, count = score_name(self.importance), len(self.scene.input_columns)
        text = f"{name[0].upper()}{name[1:]} {self._score(self.importance)} with {counted(count, 'column')}"
        return f"{text}; {self._score(self.before[1])} with {self.before[0]:,}" if self.before else text

    @staticmethod
    def _score(importance: Importance) -> str:
        return score_text(importance.score, importance.unshuffled)

    def _body(self, rect: QRectF, style: Style) -> QRectF:
        return rect.adjusted(8, 2 * LINE_HEIGHT * style.scale, -8, 0)

    def listed(self, rect: QRectF, style: Style) -> range:
        """Positions in `columns`. If that is not all, one line is left to say so."""
        room, count = lines_in(self._body(rect, style), style), len(self.columns)
        if count <= room:
            return range(count)
        first = min(self.first, count - max(room - 1, 1))
        return range(first, first + max(room - 1, 0))

    def cell_at(self, position: QPointF, rect: QRectF, style: Style) -> tuple[str, int] | None:
        """With the column, or for MORE the line that the next page begins at."""
        body, listed = self._body(rect, style), self.listed(rect, style)
        line = line_at(position, body, style)
        if 0 <= line < len(listed):
            return TICK if position.x() < body.left() + TICK_WIDTH * style.scale else NAME, self.columns[listed[line]]
        is_more = line == len(listed) < len(self.columns)
        return (MORE, listed.stop % len(self.columns)) if is_more else None

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        importance, scene, body = self.importance, self.scene, self._body(rect, style)
        plain, grey = (Writer(painter, style.font(TYPE_SIZE), ink) for ink in (style.ink, style.muted))
        unit = "" if importance.score == "r2" else ", in points"
        for line, writer, text in (
            (-2, plain, self.score_line),
            (-1, grey, f"Lost by shuffling a column{unit} (± sd):"),
        ):
            writer.write(body.left(), line_box(body, style, line).center().y(), writer.elided(text, body.width()))
        listed = self.listed(rect, style)
        shown = self.columns[listed.start : listed.stop]
        position = {column: at for at, column in enumerate(scene.input_columns)}
        at = np.array([position.get(column, -1) for column in shown], dtype=np.intp)
        means, spreads = (np.append(each, 0)[at] for each in (importance.means, importance.spreads))
        numbers = [fall_text(importance, mean) if used else "unused" for mean, used in zip(means, at >= 0, strict=True)]
        names, colours = [scene.data.columns[column] for column in shown], (style.rule, style.accents[0])
        indent = 0 if style.printed else TICK_WIDTH * style.scale
        listing = Listing(names, means, numbers, colours, spreads, np.flatnonzero(at < 0).tolist())
        listing.draw(painter, body.adjusted(indent, 0, 0, 0), style)
        for line, used in enumerate([] if style.printed else at >= 0):
            _draw_tick(painter, line_box(body, style, line), style, used)
        if len(listed) < len(self.columns):
            more = f"{listed.start + 1:,} to {listed.stop:,} of {len(self.columns):,}"
            more += style.hint(". Click here for " + ("more" if listed.stop < len(self.columns) else "the first"))
            grey.write(body.left() + indent, line_box(body, style, len(listed)).center().y(), more)


def _draw_tick(painter: QPainter, line: QRectF, style: Style, ticked: bool) -> None:
    side = 11 * style.scale
    box = QRectF(line.left() + 0.5, round(line.center().y() - side / 2) + 0.5, side, side)
    painter.setPen(style.pen(style.muted))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(box)
    if ticked:
        corners = np.array([(0.2, 0.5), (0.43, 0.77), (0.82, 0.22)]) * side + (box.left(), box.top())
        draw_line(painter, style.pen(style.ink, 1.5), corners)


@dataclass(frozen=True, eq=False)
class AlongFigure:
    scene: Scene
    along: AlongColumn
    whose: str

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        along, scene = self.along, self.scene
        is_text = along.column in scene.data.levels
        across = np.arange(len(along.stops), dtype=float) if is_text else along.stops
        curves = [np.column_stack([across, each]) for each in (along.own, *along.others)]
        view, axis = View.around(np.concatenate(curves), free=True), Axis(scene.data.columns[along.column], gap=60)
        if is_text:
            names = (shortened(cell_text(scene, along.column, stop), max(48 // len(across), 6)) for stop in along.stops)
            view, axis = replace(view, left=-0.5, right=len(across) - 0.5), replace(axis, ticks=tuple(enumerate(names)))
        axes = Axes(view, axis, Axis("f", gap=25), margins=(6, 2 * LINE_HEIGHT - 4, 0, 0), type_size=10)
        frame, grey = axes.frame(rect, style), Writer(painter, style.font(TYPE_SIZE), style.muted)
        notes = f"Bold: {self.whose}. Faint: {counted(len(along.others), 'other row')}.", function_name(along.contest)
        for line, text in enumerate(notes[: 1 + bool(along.contest.sides)]):
            grey.write(rect.left() + 8, line_box(rect, style, line).center().y(), grey.elided(text, rect.width() - 16))
        axes.draw(painter, frame, style)
        if along.contest.sides and view.bottom < 0 < view.top:
            painter.setPen(style.pen(style.muted, 1, (4, 3)))
            painter.drawLine(QLineF(frame.rect.left(), frame.y(0), frame.rect.right(), frame.y(0)))
        for curve in curves[1:]:
            draw_line(painter, style.pen(faded(style.muted, 0.3)), frame.to_pixels(curve))
        draw_line(painter, style.pen(style.ink, 2), frame.to_pixels(curves[0]))
        if is_text:
            Marker("circle", 3 * style.scale, style.ink, None).draw(painter, frame.to_pixels(curves[0]))
        if not np.isnan(along.at):
            place = [np.interp(along.at, along.stops, each) for each in (across, along.own)]
            dot = Marker("circle", 4.5 * style.scale, style.highlight, style.paper, style.scale)
            dot.draw(painter, frame.to_pixels(np.array([place])))


def _column_choices(scene: Scene) -> dict[str, str]:
    names = (scene.data.columns[column] for column in scene.input_columns if scene.has_coordinates)
    return {"": "Importance"} | {name: f"f along {name}" for name in names}


@dataclass(frozen=True)
class ColumnsPanel(Panel[ColumnsValue | None]):
    name = "columns"
    title = "Columns"
    meaning = (
        "How much the score falls when a column is shuffled among held-out rows. Columns that are alike hide each "
        "other. Click a name for f along that column, or untick it to do without."
    )
    height_share = 250
    follows_sub_problem = False
    fits_other_models = True
    follows = ("selection", "scoring")

    along: str = option("", "Column to follow", "Show f as one column changes", choices=_column_choices, letters=16)
    first: int = option(0, accepts=whole(), redraws=True)

    def further_objection(self, scene: Scene) -> str:
        return "" if scene.has_coordinates else NO_COLUMNS

    def reads(self, view: ViewState) -> object:
        return view.scene.threshold, view.only_selected if self.along else None

    def compute(
        self, result: Result, view: ViewState, earlier: Computed[ColumnsValue | None] | None
    ) -> ColumnsValue | None:
        scene, model = result.scene, result.model
        if model is None:
            return None
        known = earlier.value if earlier else None
        if not (
            known and earlier and earlier.result.model is model and earlier.result.scene.threshold == scene.threshold
        ):
            known = ColumnsValue(importance_in(scene, model), _before(scene, earlier))
        if not self.along:
            return replace(known, along=None)
        index = view.only_selected if view.shares_points(scene) else None
        return replace(known, along=AlongColumn.of(scene, model, scene.data.columns.index(self.along), index))

    def subject(self, result: Result) -> str:
        return f"f along {self.along}" if self.along else "Importance of the columns"

    def figure(self, result: Result, value: ColumnsValue | None, view: ViewState) -> Figure:
        scene = result.scene
        if value is None:
            return Placeholder("Once there is a fit, the columns that it leans on are listed here.")
        if value.along and len(value.along.stops):
            index = view.only_selected if view.shares_points(scene) else None
            return AlongFigure(scene, value.along, "a typical row" if index is None else f"#{scene.all_numbers[index]}")
        if value.importance is None:
            return Placeholder(why_not_validated(scene))
        return ImportanceFigure(scene, value.importance, value.before, self.first)


def _before(scene: Scene, earlier: Computed[ColumnsValue | None] | None) -> tuple[int, Importance] | None:
    """The score to compare with, for as long as only the choice of columns changes."""
    if earlier is None or earlier.value is None or earlier.value.importance is None:
        return None
    old = earlier.result.scene
    is_alike = old.data is scene.data and (old.machine, type(old.kernel)) == (scene.machine, type(scene.kernel))
    if not is_alike or old.input_columns == scene.input_columns or old.target_column != scene.target_column:
        return None
    before = earlier.value.before or (len(old.input_columns), earlier.value.importance)
    return None if before[0] == len(scene.input_columns) else before
