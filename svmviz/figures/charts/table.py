"""A small table of text, drawn as a figure so that it exports like one."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter

from svmviz.figures.charts.style import Style, faded
from svmviz.figures.charts.text import Writer

PADDING = (8, 2, -8, -2)


@dataclass(frozen=True, eq=False)
class TableFigure:
    """The first row is the heading; the first column is set left and the others right."""

    rows: Sequence[Sequence[str]]
    footnote: str = ""
    marked: int | None = None  # the position in `rows` of one to shade
    centred: bool = False  # between top and bottom, and in no more than the usual type, as on a page
    alarmed: bool = False  # the footnote is a warning
    hint: str = ""  # follows the footnote on the screen
    note_lines: int = 0  # kept free on the screen, so that a note that comes and goes does not resize the table

    def __str__(self) -> str:
        return "\n".join([*(" | ".join(row) for row in self.rows), self._note(Style())]).strip()

    def _note(self, style: Style) -> str:
        return f"{self.footnote} {style.hint(self.hint)}".strip()

    def _layout(self, painter: QPainter, rect: QRectF, style: Style) -> tuple[list[Writer], list[float], float]:
        """In the largest type that fits: writers for body, heading and note, the columns' ends, and a row's height."""
        for size in range(12 if self.centred else 15, 5, -1):
            body, head = (Writer(painter, style.font(size, bold), style.ink) for bold in (False, True))
            note = Writer(painter, style.font(min(size, 12)), style.alarm if self.alarmed else style.muted)
            columns = zip(*self.rows, strict=True)
            widths = [max(head.width(top), *map(body.width, rest)) for top, *rest in columns]
            gap = (rect.width() - sum(widths)) / (len(widths) - 1)
            line = min((rect.height() - self._note_height(note, rect, style)) / len(self.rows), 1.8 * body.height)
            if gap >= 0.8 * body.height and line >= 1.1 * body.height:
                break
        ends = [rect.left() + sum(widths[: column + 1]) + column * gap for column in range(len(widths))]
        return [body, head, note], ends, max(line, 1.0)

    def _note_height(self, note: Writer, rect: QRectF, style: Style) -> float:
        kept = 0 if style.printed else note.wrapped_height("\n".join("x" * self.note_lines), rect.width())
        return max(note.wrapped_height(self._note(style), rect.width()), kept) + 4 if self._note(style) else 0

    def row_at(self, y: float, rect: QRectF, style: Style) -> int | None:
        """The position in `rows` of the row at this height, unless that is the heading."""
        rect = rect.adjusted(*PADDING)
        row = int((y - rect.top()) // self._layout(QPainter(), rect, style)[2])
        return row if 0 < row < len(self.rows) else None

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        rect = rect.adjusted(*PADDING)
        (body, head, note), ends, line = self._layout(painter, rect, style)
        height, note_height = len(self.rows) * line, self._note_height(note, rect, style)
        if self.centred:
            rect.translate(0, (rect.height() - height - note_height) / 2)
        if self.marked is not None:
            band = QRectF(rect.left() - 4, rect.top() + self.marked * line, rect.width() + 8, line)
            painter.fillRect(band, QColor(faded(style.muted, 0.2)))
        for number, row in enumerate(self.rows):
            y, writer = rect.top() + (number + 0.5) * line, body if number else head
            writer.write(rect.left(), y, row[0])
            for column in range(1, len(row)):
                writer.write(ends[column], y, row[column], 1)
        painter.setPen(style.pen(style.rule))
        painter.drawLine(QLineF(rect.left(), rect.top() + line, rect.right(), rect.top() + line))
        note.write_wrapped(QRectF(rect.left(), rect.top() + height, rect.width(), note_height), self._note(style))
