"""A painting as a file of exactly its page's size, with no lossy image in it."""

import html
import re
from collections.abc import Callable

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize
from PySide6.QtGui import QFont, QFontInfo, QImage, QImageWriter, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from svmviz.io.writing.figures import MM_PER_INCH, POINTS_PER_INCH, Page

Paint = Callable[[QPainter], None]
# XML has no way to write these, and Qt lets them through.
_FORBIDDEN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# Never matches in a label, where Qt escapes quotation marks.
_FAMILY = re.compile(r'font-family="[^"]*"')
# Qt opens a group at every change of pen, though most have nothing in them.
_EMPTY_GROUP = re.compile(r"<g [^<>]*>\s*</g>\s*")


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


def new_buffer() -> QBuffer:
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
    buffer = new_buffer()
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())


def svg_of(paint: Paint, box: QRectF, title: str = "", size: QSize | None = None) -> bytes:
    """Fit for other programs and other machines."""
    buffer, drawing = new_buffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default cannot clip
    drawing.setOutputDevice(buffer)
    drawing.setSize(size or QSize())
    drawing.setViewBox(box)
    drawing.setTitle(title)
    paint_on(drawing, paint)
    # Qt writes the name that it asked for, such as "Sans Serif", which may be no font at all.
    families = f"font-family=\"'{html.escape(QFontInfo(QFont()).family())}', sans-serif\""
    text = _FAMILY.sub(families, bytes(buffer.data().data()).decode(errors="replace"))
    return _EMPTY_GROUP.sub("", _FORBIDDEN.sub("\N{REPLACEMENT CHARACTER}", text)).encode()


def as_svg(page: Page, paint: Paint, title: str) -> bytes:
    box = QRectF(0, 0, page.width / MM_PER_INCH * page.dpi, page.height / MM_PER_INCH * page.dpi)
    # Qt takes a size only in whole pixels.
    size = f'<svg width="{page.width:g}mm" height="{page.height:g}mm"'.encode()
    return svg_of(paint, box, title).replace(b"<svg", size, 1)


def as_pdf(page: Page, paint: Paint, title: str) -> bytes:
    """Qt rounds a page to whole points. So it paints from the true page's top, and that size is then written in."""
    width, height = (side / MM_PER_INCH * POINTS_PER_INCH for side in (page.width, page.height))
    whole, buffer = QSize(int(width) + 1, int(height) + 1), new_buffer()
    document = QPdfWriter(buffer)
    document.setTitle(title)
    document.setResolution(page.dpi)
    document.setPageSize(QPageSize(whole, "", QPageSize.SizeMatchPolicy.ExactMatch))
    document.setPageMargins(QMarginsF())
    paint_on(document, paint, (height - whole.height()) / POINTS_PER_INCH * page.dpi)

    def exact(box: re.Match[bytes]) -> bytes:
        """As long as it was, because a PDF lists where each of its objects begins."""
        entry = box[1] + f" [0 0 {width:.3f} {height:.3f}]".encode()
        return entry.ljust(len(box[0])) if len(entry) <= len(box[0]) else box[0]

    return re.sub(rb"(/(?:Media|Crop|Trim)Box) \[0 0 [\d. ]+\]", exact, bytes(buffer.data().data()))
