"""A small table of text, drawn as a figure so that it exports like one."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from svmviz.ui.drawing.look import Look
from svmviz.ui.drawing.text import Writer


@dataclass(frozen=True, eq=False)
class TableFigure:
    """The first row is the heading; the first column is set left and the others right."""

    rows: Sequence[Sequence[str]]
    footnote: str = ""

    def __str__(self) -> str:
        return "\n".join([*(" | ".join(row) for row in self.rows), self.footnote]).strip()

    def paint(self, painter: QPainter, rect: QRectF, look: Look) -> None:
        rect = rect.adjusted(8, 2, -8, -2)
        for size in range(15, 7, -1):  # the largest type that fits
            body, head = Writer(painter, look.font(size), look.ink), Writer(painter, look.font(size, True), look.ink)
            note = Writer(painter, look.font(min(size, 12)), look.muted)
            note_height = note.wrapped_height(self.footnote, rect.width()) + 4 if self.footnote else 0
            columns = zip(*self.rows, strict=True)
            widths = [max(head.width(top), *map(body.width, rest)) for top, *rest in columns]
            gap = (rect.width() - sum(widths)) / (len(widths) - 1)
            line = min((rect.height() - note_height) / len(self.rows), 1.8 * body.height)
            if gap >= 0.8 * body.height and line >= 1.15 * body.height:
                break
        for number, row in enumerate(self.rows):
            y, writer = rect.top() + (number + 0.5) * line, body if number else head
            writer.write(rect.left(), y, row[0])
            for column in range(1, len(row)):
                writer.write(rect.left() + sum(widths[: column + 1]) + column * gap, y, row[column], 1)
        painter.setPen(look.pen(look.rule))
        painter.drawLine(QLineF(rect.left(), rect.top() + line, rect.right(), rect.top() + line))
        below = rect.top() + len(self.rows) * line
        note.write_wrapped(QRectF(rect.left(), below, rect.width(), note_height), self.footnote)
