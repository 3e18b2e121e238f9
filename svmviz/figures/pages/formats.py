"""A painting as a file of exactly its page's size, with no lossy image in it, and a document as A4 pages or text."""

import html
import re
from collections.abc import Callable

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize
from PySide6.QtGui import QFont, QFontInfo, QImage, QImageWriter, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from svmviz.figures.charts.style import Style
from svmviz.figures.charts.text import Writer
from svmviz.figures.charts.text_layout import Row, TextLayout, paint_rows, typeset
from svmviz.io.writing.figures import MM_PER_INCH, POINTS_PER_INCH, Page
from svmviz.report.documents import TEXT_WRITERS
from svmviz.report.documents.model import Document

Paint = Callable[[QPainter], None]
# XML has no way to write these, and Qt lets them through.
NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# Never matches in a label, where Qt escapes quotation marks.
_FAMILY = re.compile(r'font-family="[^"]*"')
# Qt opens a group at every change of pen, though most have nothing in them.
_EMPTY_GROUP = re.compile(r"<g [^<>]*>\s*</g>\s*")
# A document is laid out at four times the screen's size, where letters' widths are not rounded to pixels.
A4_STYLE = Style(scale=4)
A4_DPI = 400
A4_MARGIN = 0.8 * A4_DPI


class _Painter(QPainter):
    """Counts its saved states, which a painting that is stopped leaves behind for Qt to complain of."""

    saved = 0

    def save(self) -> None:
        self.saved += 1
        super().save()

    def restore(self) -> None:
        self.saved -= 1
        super().restore()


def paint_on(device: QPaintDevice, paint: Paint, lift: float = 0.0) -> None:
    painter = _Painter(device)
    try:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.LosslessImageRendering)
        painter.translate(0, -lift)
        paint(painter)
    finally:
        while painter.saved:
            painter.restore()
        painter.end()


def _new_buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    return buffer


def as_image(page: Page, paint: Paint) -> QImage:
    page.check_pixels()
    image = QImage(*page.pixels, QImage.Format.Format_RGB32)
    image.fill(0xFFFFFFFF)
    paint_on(image, paint)
    image.setDotsPerMeterX(round(1000 * page.dpi / MM_PER_INCH))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    return image


def as_png(image: QImage) -> bytes:
    buffer = _new_buffer()
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())


def svg_of(paint: Paint, box: QRectF, title: str = "", size: QSize | None = None) -> bytes:
    """Fit for other programs and other machines."""
    buffer, drawing = _new_buffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default cannot clip
    drawing.setOutputDevice(buffer)
    drawing.setSize(size or QSize())
    drawing.setViewBox(box)
    drawing.setTitle(title)
    paint_on(drawing, paint)
    # Qt writes the name that it asked for, such as "Sans Serif", which may be no font at all.
    families = f"font-family=\"'{html.escape(QFontInfo(QFont()).family())}', sans-serif\""
    text = _FAMILY.sub(families, bytes(buffer.data().data()).decode(errors="replace"))
    return _EMPTY_GROUP.sub("", NOT_XML.sub("\N{REPLACEMENT CHARACTER}", text)).encode()


def as_svg(page: Page, paint: Paint, title: str) -> bytes:
    box = QRectF(0, 0, page.width / MM_PER_INCH * page.dpi, page.height / MM_PER_INCH * page.dpi)
    # Qt takes a size only in whole pixels.
    size = f'<svg width="{page.width:g}mm" height="{page.height:g}mm"'.encode()
    return svg_of(paint, box, title).replace(b"<svg", size, 1)


def _pdf_writer(buffer: QBuffer, title: str, dpi: int, size: QPageSize) -> QPdfWriter:
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setResolution(dpi)
    writer.setPageSize(size)
    writer.setPageMargins(QMarginsF())
    return writer


def as_pdf(page: Page, paint: Paint, title: str) -> bytes:
    """Qt rounds a page to whole points. So it paints from the true page's top, and that size is then written in."""
    width, height = (side / MM_PER_INCH * POINTS_PER_INCH for side in (page.width, page.height))
    whole, buffer = QSize(int(width) + 1, int(height) + 1), _new_buffer()
    document = _pdf_writer(buffer, title, page.dpi, QPageSize(whole, "", QPageSize.SizeMatchPolicy.ExactMatch))
    paint_on(document, paint, (height - whole.height()) / POINTS_PER_INCH * page.dpi)

    def exact(box: re.Match[bytes]) -> bytes:
        """As long as it was, because a PDF lists where each of its objects begins."""
        entry = box[1] + f" [0 0 {width:.3f} {height:.3f}]".encode()
        return entry.ljust(len(box[0])) if len(entry) <= len(box[0]) else box[0]

    return re.sub(rb"(/(?:Media|Crop|Trim)Box) \[0 0 [\d. ]+\]", exact, bytes(buffer.data().data()))


def document_file(document: Document, suffix: str) -> bytes | str:
    return TEXT_WRITERS[suffix](document) if suffix in TEXT_WRITERS else document_pdf(document)


def document_pdf(document: Document) -> bytes:
    outlines = typeset(document)
    buffer = _new_buffer()
    writer = _pdf_writer(buffer, document.title, A4_DPI, QPageSize(QPageSize.PageSizeId.A4))
    body = QRectF(0, 0, writer.width(), writer.height()).adjusted(A4_MARGIN, A4_MARGIN, -A4_MARGIN, -A4_MARGIN)
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for number, page in enumerate(_pages(TextLayout(outlines, body.width(), A4_STYLE).rows, body.height()), 1):
            if number > 1:
                writer.newPage()
            paint_rows(painter, page, body, body.top() - page[0].space, A4_STYLE)
            footer = Writer(painter, A4_STYLE.font(11), A4_STYLE.muted)
            footer.write(body.center().x(), body.bottom() + A4_MARGIN / 2, str(number), 0.5)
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
