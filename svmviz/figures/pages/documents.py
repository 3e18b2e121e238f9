"""A document as a file, and its A4 pages as PDF."""

from PySide6.QtCore import QMarginsF, QRectF
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter

from svmviz.figures.charts.style import Style
from svmviz.figures.charts.text import Writer
from svmviz.figures.charts.text_layout import Row, TextLayout, paint_rows
from svmviz.figures.charts.typeset import typeset
from svmviz.figures.pages.formats import new_buffer
from svmviz.report.documents import TEXT_WRITERS
from svmviz.report.documents.model import Document

# Laid out at four times the screen's size, where letters' widths are not rounded to pixels.
STYLE = Style(scale=4)
DOTS_PER_INCH = 400
MARGIN = 0.8 * DOTS_PER_INCH


def document_file(document: Document, suffix: str) -> bytes | str:
    return TEXT_WRITERS[suffix](document) if suffix in TEXT_WRITERS else as_pdf(document)


def as_pdf(document: Document) -> bytes:
    outlines = typeset(document)
    buffer = new_buffer()
    writer = QPdfWriter(buffer)
    writer.setTitle(document.title)
    writer.setResolution(DOTS_PER_INCH)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    body = QRectF(0, 0, writer.width(), writer.height()).adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN)
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for number, page in enumerate(_pages(TextLayout(outlines, body.width(), STYLE).rows, body.height()), 1):
            if number > 1:
                writer.newPage()
            paint_rows(painter, page, body, body.top() - page[0].space, STYLE)
            footer = Writer(painter, STYLE.font(11), STYLE.muted)
            footer.write(body.center().x(), body.bottom() + MARGIN / 2, str(number), 0.5)
    return bytes(buffer.data().data())


def _pages(rows: list[Row], room: float) -> list[list[Row]]:
    pages: list[list[Row]] = [[]]
    run: list[Row] = []
    for row in rows:
        run.append(row)
        if not row.holds_next or row is rows[-1]:
            if pages[-1] and sum(each.space + each.height for each in pages[-1] + run) > room:
                pages.append([])
            pages[-1] += run
            run = []
    return pages
