"""A painting as a file of exactly its page's size, with no lossy image in it."""

import re
from collections.abc import Callable

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize
from PySide6.QtGui import QImage, QImageWriter, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from svmviz.figures.pages.svg import portable
from svmviz.io.writing.figures import MM_PER_INCH, POINTS_PER_INCH, Page

Paint = Callable[[QPainter], None]


class _Painter(QPainter):
    """Counts its saved states, which a painting that is stopped leaves behind for Qt to complain of."""

    saved = 0

    def save(self) -> None:
        self.saved += 1
        super().save()

    def restore(self) -> None:
        self.saved -= 1
        super().restore()


def _paint_on(device: QPaintDevice, paint: Paint, lift: float = 0.0) -> None:
    painter = _Painter(device)
    try:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.LosslessImageRendering)
        painter.translate(0, -lift)
        paint(painter)
    finally:
        while painter.saved:
            painter.restore()
        painter.end()


def _buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    return buffer


def as_image(page: Page, paint: Paint) -> QImage:
    page.check_pixels()
    image = QImage(*page.pixels, QImage.Format.Format_RGB32)
    image.fill(0xFFFFFFFF)
    _paint_on(image, paint)
    image.setDotsPerMeterX(round(1000 * page.dpi / MM_PER_INCH))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    return image


def as_png(image: QImage) -> bytes:
    buffer = _buffer()
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())


def as_svg(page: Page, paint: Paint, title: str) -> bytes:
    buffer, drawing = _buffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default cannot clip
    drawing.setOutputDevice(buffer)
    drawing.setViewBox(QRectF(0, 0, page.width / MM_PER_INCH * page.dpi, page.height / MM_PER_INCH * page.dpi))
    drawing.setTitle(title)
    _paint_on(drawing, paint)
    # Qt takes a size only in whole pixels.
    size = f'<svg width="{page.width:g}mm" height="{page.height:g}mm"'.encode()
    return portable(bytes(buffer.data().data())).replace(b"<svg", size, 1)


def as_pdf(page: Page, paint: Paint, title: str) -> bytes:
    """Qt rounds a page to whole points. So it paints from the true page's top, and that size is then written in."""
    width, height = (side / MM_PER_INCH * POINTS_PER_INCH for side in (page.width, page.height))
    whole, buffer = QSize(int(width) + 1, int(height) + 1), _buffer()
    document = QPdfWriter(buffer)
    document.setTitle(title)
    document.setResolution(page.dpi)
    document.setPageSize(QPageSize(whole, "", QPageSize.SizeMatchPolicy.ExactMatch))
    document.setPageMargins(QMarginsF())
    _paint_on(document, paint, (height - whole.height()) / POINTS_PER_INCH * page.dpi)

    def exact(box: re.Match[bytes]) -> bytes:
        """As long as it was, because a PDF lists where each of its objects begins."""
        entry = box[1] + f" [0 0 {width:.3f} {height:.3f}]".encode()
        return entry.ljust(len(box[0])) if len(entry) <= len(box[0]) else box[0]

    return re.sub(rb"(/(?:Media|Crop|Trim)Box) \[0 0 [\d. ]+\]", exact, bytes(buffer.data().data()))
