"""Why the selected row gets its answer."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from svmviz.figures.charts.axes import draw_border
from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.charts.frame import Frame
from svmviz.figures.charts.images import Pixels, coloured, draw_image, gradient
from svmviz.figures.charts.listing import LINE_HEIGHT, TYPE_SIZE, Listing, line_box, lines_in
from svmviz.figures.charts.style import Style
from svmviz.figures.charts.text import Writer
from svmviz.figures.panels.panel import MISS, Computed, Hit, Panel, ViewState
from svmviz.learning.arrays import Floats
from svmviz.learning.capabilities import Capability
from svmviz.report.why import NO_COLUMNS, cell_text, function_name, probabilities_text, verdict_on_row, with_truth
from svmviz.report.words import counted, number
from svmviz.scene.dataset import Columns
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene
from svmviz.scene.view import View
from svmviz.scene.why import NEAREST, RowParts, pixel_columns

NEAREST_LEAD = "Nearest:"
LARGEST_IMAGE = 90


@dataclass(frozen=True, eq=False)
class RowValue:
    parts: RowParts
    pixels: Columns


@dataclass(frozen=True, eq=False)
class RowFigure:
    scene: Scene
    parts: RowParts
    pixels: Columns
    probabilities: str

    @property
    def _notes(self) -> list[str]:
        lead = f"Parts of {function_name(self.parts.contest)}:"
        return list(filter(None, [verdict_on_row(self.scene, self.parts), self.probabilities, lead]))

    def _areas(self, rect: QRectF, style: Style) -> tuple[QRectF, list[QRectF]]:
        """For the parts, and for each of the nearest rows."""
        line, count = LINE_HEIGHT * style.scale, len(self.parts.nearest)
        body = rect.adjusted(8, len(self._notes) * line, -8, -2)
        if not self.pixels:
            lead = Writer(QPainter(), style.font(TYPE_SIZE), style.ink).width(NEAREST_LEAD) + 6
            width = (body.width() - lead) / max(count, 1)
            boxes = [QRectF(body.left() + lead + at * width, body.bottom() - line, width, line) for at in range(count)]
            return body.adjusted(0, 0, 0, -line), boxes
        width = body.width() / (NEAREST + 2)
        height = max(min(width - 6, LARGEST_IMAGE * style.scale, body.height() - 4 * line), 8) + line
        boxes = [QRectF(body.left() + at * width, body.top(), width, height) for at in range(count + 2)]
        return body.adjusted(0, height, 0, 0), boxes

    def _name(self, index: int) -> str:
        return with_truth(self.scene, index)

    def hit(self, position: QPointF, rect: QRectF, style: Style) -> Hit:
        boxes = self._areas(rect, style)[1][2 if self.pixels else 0 :]
        for box, index, distance in zip(boxes, self.parts.nearest.tolist(), self.parts.distances, strict=True):
            if box.contains(position):
                return (index,), f"{self._name(index)} is {number(distance, 3)} away, as the model sees the rows"
        return MISS

    def listing(self, room: int, style: Style) -> Listing:
        """The typical row's f, the largest parts, the rest together, and the sum."""
        scene, parts = self.scene, self.parts
        order = np.argsort(-np.abs(parts.parts), kind="stable")
        shown = order if len(order) <= room - 2 else order[: max(room - 3, 0)]
        row, columns = scene.data.values[scene.all_rows[parts.index]], np.array(scene.input_columns)[shown].tolist()
        names = [f"{scene.data.columns[column]} = {cell_text(scene, column, row[column])}" for column in columns]
        values = parts.parts[shown].tolist()
        if rest := len(order) - len(shown):
            names.append(counted(rest, "other column" if len(shown) else "column"))
            values.append(float(parts.parts[order[len(shown) :]].sum()))
        every = [parts.base, *values, parts.value]
        decimals = max(3 - math.ceil(math.log10(max(map(abs, every)) or 1)), 0)
        numbers = [f"{value:+,.{decimals}f}".replace("-", "−") for value in every]
        negative, positive = (style.class_colour(each) for each in parts.contest.styles)
        # Beside a target's level the parts would be too small to see.
        bars = np.array(every if parts.contest.sides else [0, *values, 0])
        grey = [0, *[len(names)] * bool(rest)]
        return Listing(
            ["a typical row", *names, "sum, f"], bars, numbers, (negative, positive), None, grey, [len(every) - 1]
        )

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        plain, grey = (Writer(painter, style.font(TYPE_SIZE), ink) for ink in (style.ink, style.muted))
        bold, notes = Writer(painter, style.font(TYPE_SIZE, True), style.ink), self._notes
        for line, text in enumerate(notes):
            writer = grey if line == len(notes) - 1 else plain if line else bold
            writer.write(
                rect.left() + 8, line_box(rect, style, line).center().y(), writer.elided(text, rect.width() - 16)
            )
        body, boxes = self._areas(rect, style)
        self.listing(lines_in(body, style), style).draw(painter, body, style)
        if self.pixels:
            self._paint_images(painter, boxes, style, grey)
        elif boxes:
            painter.fillRect(QRectF(body.left(), boxes[0].top(), body.width(), 1), QColor(style.rule))
            grey.write(body.left(), boxes[0].center().y() + 1, NEAREST_LEAD)
            for box, index in zip(boxes, self.parts.nearest.tolist(), strict=True):
                plain.write(box.left(), box.center().y() + 1, plain.elided(self._name(index), box.width() - 4))

    def _paint_images(self, painter: QPainter, boxes: list[QRectF], style: Style, grey: Writer) -> None:
        """The row, its parts, and the nearest rows."""
        scene, parts, side = self.scene, self.parts, math.isqrt(len(self.pixels))
        rows = np.nan_to_num(scene.data.values[scene.all_rows[[parts.index, *parts.nearest]]][:, self.pixels])
        own, *near = coloured((rows - rows.min()) / (np.ptp(rows) or 1), gradient(style.paper, style.ink))
        by_column: Floats = np.zeros(len(scene.data.columns))
        by_column[list(scene.input_columns)] = parts.parts / (np.abs(parts.parts).max() or 1)
        negative, positive = map(style.class_colour, parts.contest.styles)
        shares: Pixels = coloured((by_column[list(self.pixels)] + 1) / 2, gradient(negative, style.paper, positive))
        captions = ["this row", "its parts", *(self._name(index) for index in parts.nearest)]
        for box, pixels, caption in zip(boxes, (own, shares, *near), captions, strict=True):
            length = box.height() - LINE_HEIGHT * style.scale
            square = QRectF(round(box.center().x() - length / 2), box.top() + 1, round(length), round(length))
            draw_image(painter, square, pixels.reshape(side, side))
            draw_border(painter, Frame(square, View(0, 1, 0, 1)), style)
            grey.write(box.center().x(), square.bottom() + grey.height * 0.6, grey.elided(caption, box.width()), 0.5)


@dataclass(frozen=True)
class RowPanel(Panel[RowValue | None]):
    name = "row"
    title = "This row"
    meaning = (
        "Each column's part in the selected row's f, measured from a row of medians and commonest values; "
        "and the nearest training rows."
    )
    height_share = 235  # as the scores have, whose place it takes
    follows_sub_problem = False
    follows = ("selection", "scoring")

    def further_objection(self, scene: Scene) -> str:
        return "" if scene.has_coordinates else NO_COLUMNS

    def reads(self, view: ViewState) -> object:
        return view.only_selected, view.scene.threshold

    def compute(self, result: Result, view: ViewState, earlier: Computed[RowValue | None] | None) -> RowValue | None:
        scene, model, index = result.scene, result.model, view.only_selected
        if model is None or index is None or not view.shares_points(scene):
            return None
        if scene.has(Capability.CLASSIFIES) and view.waits:
            view.validator.calibration(model)
        return RowValue(RowParts.of(scene, model, index), pixel_columns(scene))

    def figure(self, result: Result, value: RowValue | None, view: ViewState) -> Figure:
        scene, model, said = result.scene, result.model, ""
        if value is None or model is None:
            return Placeholder("Select one point, to see why it gets its answer.")
        if scene.has(Capability.CLASSIFIES):
            said = "Probability: " + ("not known" if view.validator.has_calibrated(model) else "…")
            if view.validator.has_calibrated(model) and (calibration := view.validator.calibration(model)):
                said = probabilities_text(
                    scene, calibration, calibration.probabilities(scene.inputs_of(value.parts.index))[0]
                )
        return RowFigure(scene, value.parts, value.pixels, said)
