"""A sheet of thumbnails, one for each labelling."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from svmviz.analysis.shattering import Labelling, Shattering
from svmviz.analysis.surface import level_lines
from svmviz.figures.charts.colours import tint
from svmviz.figures.charts.frame import Frame
from svmviz.figures.charts.images import draw_image
from svmviz.figures.charts.lines import draw_line
from svmviz.figures.charts.markers import side_marker
from svmviz.figures.charts.style import Style
from svmviz.figures.charts.text import Writer
from svmviz.report.sentences import shattering_limit, shattering_verdict
from svmviz.scene.view import View

SMALLEST, LARGEST = 56, 150
LINE_HEIGHT = 17
HEADING = 2 * LINE_HEIGHT + 6  # with room for the second line, so that the slider moves no thumbnail
TINT = 0.2


@dataclass(frozen=True)
class LabellingGrid:
    box: QRectF
    columns: int
    side: float

    @staticmethod
    def of(count: int, rect: QRectF, style: Style, scrolls: bool = True) -> "LabellingGrid":
        """The largest thumbnails that all fit. One that `scrolls` never makes them too small to read."""
        box = rect.adjusted(4, HEADING * style.scale, -4, -2)
        sides = {
            columns: min(box.width() / columns, box.height() / math.ceil(count / columns), LARGEST * style.scale)
            for columns in (count >> shift for shift in range(count.bit_length()))
        }
        columns = max(sides, key=sides.__getitem__)
        if scrolls and sides[columns] < SMALLEST * style.scale:
            columns = min(max(int(box.width() / (SMALLEST * style.scale)), 1), count)
            return LabellingGrid(box, columns, min(box.width() / columns, 1.2 * SMALLEST * style.scale))
        return LabellingGrid(box, columns, sides[columns])

    def hidden_rows(self, count: int) -> int:
        return max(math.ceil(count / self.columns) - max(int(self.box.height() / self.side + 1e-6), 1), 0)

    def cell(self, position: int, first_row: int) -> QRectF:
        row, column = divmod(position, self.columns)
        left = self.box.center().x() + (column - self.columns / 2) * self.side
        cell = QRectF(left, self.box.top() + (row - first_row) * self.side, self.side, self.side)
        return cell.adjusted(2, 2, -2, -2)


@dataclass(frozen=True)
class ShatteringFigure:
    shattering: Shattering
    current: int | None  # the labelling that the points have now
    first_row: int = 0
    least_width: float = 0.0

    def __str__(self) -> str:
        return shattering_verdict(self.shattering, self.least_width)

    def cells(self, rect: QRectF, style: Style, scrolls: bool = True) -> dict[int, QRectF]:
        """The thumbnails in sight."""
        count = len(self.shattering.labellings)
        sheet, first_row = LabellingGrid.of(count, rect, style, scrolls), self.first_row if scrolls else 0
        cells = {position: sheet.cell(position, first_row) for position in range(first_row * sheet.columns, count)}
        return {position: cell for position, cell in cells.items() if cell.top() < rect.bottom()}

    def labelling_at(self, position: QPointF, rect: QRectF, style: Style) -> Labelling | None:
        under = (at for at, cell in self.cells(rect, style).items() if cell.contains(position))
        return next((self.shattering.labellings[at] for at in under), None)

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        limit = shattering_limit(self.shattering, self.least_width) if self.least_width else ""
        for row, (text, colour) in enumerate(((str(self), style.ink), (limit, style.muted))):
            writer, y = Writer(painter, style.font(12), colour), rect.top() + (row + 0.7) * LINE_HEIGHT * style.scale
            writer.write(rect.center().x(), y, writer.elided(text, rect.width()), 0.5)
        # An export cannot scroll, so it holds them all.
        for position, cell in self.cells(rect, style, isinstance(painter.device(), QWidget)).items():
            self._paint_thumbnail(painter, cell, style, self.shattering.labellings[position])
            painter.setPen(style.pen(style.highlight, 2.5) if position == self.current else style.pen(style.rule))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(cell)

    def _paint_thumbnail(self, painter: QPainter, cell: QRectF, style: Style, labelling: Labelling) -> None:
        grid = self.shattering.grid
        frame = Frame(cell, View(grid.left, grid.right, grid.bottom, grid.top))
        dropped = labelling.too_narrow(self.least_width)
        if labelling.positive is not None and not dropped:
            tints = [np.uint32(tint(style.paper, colour, TINT)) for colour in style.sides]
            draw_image(painter, cell, np.where(labelling.positive[::-1], tints[1], tints[0]), smooth=True)
        elif labelling.separable is False or dropped:
            inner = cell.adjusted(3, 3, -3, -3)
            painter.setPen(style.pen(style.alarm, 1.2))
            painter.drawLines(
                [QLineF(inner.topLeft(), inner.bottomRight()), QLineF(inner.bottomLeft(), inner.topRight())]
            )
        else:
            mark = "✓" if labelling.separable else "?"
            Writer(painter, style.font(12), style.muted).write(cell.left() + 3, cell.top() + 9 * style.scale, mark)
        colour = style.muted if dropped else style.ink
        for line in labelling.boundary:
            draw_line(painter, style.pen(colour, 1.2), frame.to_pixels(line))
        if self.least_width and labelling.distances is not None:
            for edge in level_lines(grid, labelling.distances, (-self.least_width / 2, self.least_width / 2)):
                for line in edge:
                    draw_line(painter, style.pen(colour, 1, (4, 3)), frame.to_pixels(line))
        pixels, radius = frame.to_pixels(self.shattering.points), min(cell.width() / 15, 5 * style.scale)
        for positive in (True, False):
            side_marker(style, positive, radius).draw(painter, pixels[(labelling.signs > 0) == positive])
