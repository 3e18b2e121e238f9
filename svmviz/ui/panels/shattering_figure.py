"""A sheet of thumbnails, one for each labelling."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from svmviz.analysis.shattering import Labelling, Shattering
from svmviz.report.sentences import shattering_verdict
from svmviz.scene.view import View
from svmviz.ui.charts.colours import tint
from svmviz.ui.charts.frame import Frame
from svmviz.ui.charts.images import draw_image
from svmviz.ui.charts.lines import draw_line
from svmviz.ui.charts.look import Look
from svmviz.ui.charts.markers import side_marker
from svmviz.ui.charts.text import Writer

SMALLEST, LARGEST = 56, 150
HEADING = 24
TINT = 0.2


@dataclass(frozen=True)
class Sheet:
    box: QRectF
    columns: int
    side: float

    @staticmethod
    def of(count: int, rect: QRectF, look: Look, scrolls: bool = True) -> "Sheet":
        """The largest thumbnails that all fit. One that `scrolls` never makes them too small to read."""
        box = rect.adjusted(4, HEADING * look.scale, -4, -2)
        sides = {
            columns: min(box.width() / columns, box.height() / math.ceil(count / columns), LARGEST * look.scale)
            for columns in (count >> shift for shift in range(count.bit_length()))
        }
        columns = max(sides, key=sides.__getitem__)
        if scrolls and sides[columns] < SMALLEST * look.scale:
            columns = min(max(int(box.width() / (SMALLEST * look.scale)), 1), count)
            return Sheet(box, columns, min(box.width() / columns, 1.2 * SMALLEST * look.scale))
        return Sheet(box, columns, sides[columns])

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

    def __str__(self) -> str:
        return shattering_verdict(self.shattering)

    def cells(self, rect: QRectF, look: Look, scrolls: bool = True) -> dict[int, QRectF]:
        """The thumbnails in sight."""
        count = len(self.shattering.labellings)
        sheet, first_row = Sheet.of(count, rect, look, scrolls), self.first_row if scrolls else 0
        cells = {position: sheet.cell(position, first_row) for position in range(first_row * sheet.columns, count)}
        return {position: cell for position, cell in cells.items() if cell.top() < rect.bottom()}

    def labelling_at(self, position: QPointF, rect: QRectF, look: Look) -> Labelling | None:
        under = (at for at, cell in self.cells(rect, look).items() if cell.contains(position))
        return next((self.shattering.labellings[at] for at in under), None)

    def paint(self, painter: QPainter, rect: QRectF, look: Look) -> None:
        writer = Writer(painter, look.font(12), look.ink)
        writer.write(
            rect.center().x(), rect.top() + HEADING * look.scale / 2, writer.elided(str(self), rect.width()), 0.5
        )
        # An export cannot scroll, so it holds them all.
        for position, cell in self.cells(rect, look, isinstance(painter.device(), QWidget)).items():
            self._paint_thumbnail(painter, cell, look, self.shattering.labellings[position])
            painter.setPen(look.pen(look.highlight, 2.5) if position == self.current else look.pen(look.rule))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(cell)

    def _paint_thumbnail(self, painter: QPainter, cell: QRectF, look: Look, labelling: Labelling) -> None:
        grid = self.shattering.grid
        frame = Frame(cell, View(grid.left, grid.right, grid.bottom, grid.top))
        if labelling.positive is not None:
            tints = [np.uint32(tint(look.paper, colour, TINT)) for colour in look.sides]
            draw_image(painter, cell, np.where(labelling.positive[::-1], tints[1], tints[0]), smooth=True)
        elif labelling.separable is False:
            inner = cell.adjusted(3, 3, -3, -3)
            painter.setPen(look.pen(look.alarm, 1.2))
            painter.drawLines(
                [QLineF(inner.topLeft(), inner.bottomRight()), QLineF(inner.bottomLeft(), inner.topRight())]
            )
        else:
            mark = "✓" if labelling.separable else "?"
            Writer(painter, look.font(12), look.muted).write(cell.left() + 3, cell.top() + 9 * look.scale, mark)
        for line in labelling.boundary:
            draw_line(painter, look.pen(look.ink, 1.2), frame.to_pixels(line))
        pixels, radius = frame.to_pixels(self.shattering.points), min(cell.width() / 15, 5 * look.scale)
        for positive in (True, False):
            side_marker(look, positive, radius).draw(painter, pixels[(labelling.signs > 0) == positive])
