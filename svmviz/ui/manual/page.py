"""A page of the manual: its file, and its Markdown as Qt reads it, styled to match the window."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QFontDatabase,
    QImage,
    QTextBlock,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextLength,
    QTextTable,
)

from svmviz.figures.charts.style import Style

_PACKAGE = Path(__file__).resolve().parents[2]
# A wheel has docs/ inside the package. A checkout, and so an editable install, has it beside the package.
FOLDER = _PACKAGE / "docs" if (_PACKAGE / "docs").is_dir() else _PACKAGE.parent / "docs"
FIRST_PAGES = ("guide.md", "glossary.md")
TYPE_SIZE = 14
HEADING_SIZES = {1: 26, 2: 20, 3: 16}
MARGIN = 20


def page_text(page: str) -> str:
    try:
        return (FOLDER / page).read_text("utf-8")
    except OSError:
        return f"# Missing page\n\nThis installation lacks `{page}`. Install svmviz again to get it back."


def titles() -> dict[str, str]:
    """Each page's first heading, by the name of its file."""
    pages = (*FIRST_PAGES, *sorted(path.name for path in FOLDER.glob("*.md")))
    return {page: page_text(page).partition("\n")[0].removeprefix("# ") for page in pages}


def installed(address: str, suffix: str) -> Path | None:
    """The manual's own file of this kind at an address, and nothing from anywhere else."""
    url = QUrl(address)
    if url.scheme() or url.host():
        return None
    path = (FOLDER / url.path()).resolve()
    return path if path.is_relative_to(FOLDER.resolve()) and path.suffix == suffix and path.is_file() else None


def anchor(heading: str) -> str:
    """As GitHub spells it, so that one link serves both."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


@cache
def _image(path: str) -> QImage:
    return QImage(path)


class ManualPage(QTextDocument):
    def __init__(self, markdown: str, style: Style, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._style = style
        self.headings: dict[str, int] = {}  # from an anchor to its position in the text
        self._images: list[tuple[QTextCursor, QImage]] = []
        self.setUndoRedoEnabled(False)
        self.setDefaultFont(style.font(TYPE_SIZE))
        self.setMarkdown(markdown, self.MarkdownFeature.MarkdownDialectGitHub | self.MarkdownFeature.MarkdownNoHTML)
        self.setDocumentMargin(MARGIN)
        self.setIndentWidth(26 * style.scale)
        # Backwards, because styling a link can lengthen the text.
        for span, char_format in reversed(list(self._spans())):
            self._style_span(span, char_format)
        for block in self._blocks():
            self._style_block(block)
        for frame in self.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                self._style_table(frame)

    def fit_images(self, width: int, pixel_ratio: float) -> None:
        """Scaled here, because Qt's own scaling drops the thin lines of a screenshot."""
        for span, image in self._images:
            style = span.charFormat().toImageFormat()
            shown = max(min(image.width(), width - 2 * MARGIN), 1)
            scaled = image.scaledToWidth(round(shown * pixel_ratio), Qt.TransformationMode.SmoothTransformation)
            self.addResource(self.ResourceType.ImageResource, QUrl(style.name()), scaled)
            style.setWidth(shown)
            style.setHeight(shown * image.height() / image.width())
            span.setCharFormat(style)

    def _blocks(self) -> Iterator[QTextBlock]:
        return map(self.findBlockByNumber, range(self.blockCount()))

    def _spans(self) -> Iterator[tuple[QTextCursor, QTextCharFormat]]:
        """Each run of text in one style."""
        for block in self._blocks():
            runs = block.begin()
            while not runs.atEnd():
                run, span = runs.fragment(), QTextCursor(self)
                span.setPosition(run.position())
                span.setPosition(run.position() + run.length(), QTextCursor.MoveMode.KeepAnchor)
                yield span, run.charFormat()
                runs += 1

    def _style_span(self, span: QTextCursor, style: QTextCharFormat) -> None:
        if style.isImageFormat():
            if path := installed(style.toImageFormat().name(), ".png"):
                self._images.append((span, _image(str(path))))
            else:
                span.insertText(style.stringProperty(QTextFormat.Property.ImageAltText), QTextCharFormat())
            return
        block = span.block().blockFormat()
        size = HEADING_SIZES.get(block.headingLevel(), TYPE_SIZE)
        if style.fontFixedPitch() or block.hasProperty(QTextFormat.Property.BlockCodeLanguage):
            style.setFontFamilies([QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()])
            style.setBackground(QColor(self._style.chrome))
            size -= 1
        style.clearProperty(QTextFormat.Property.FontSizeAdjustment)
        style.clearProperty(QTextFormat.Property.FontPointSize)
        style.setProperty(QTextFormat.Property.FontPixelSize, round(size * self._style.scale))
        address = style.anchorHref()
        if address.startswith("#") or installed(address, ".md"):
            style.setForeground(QColor(self._style.sides[1]))
            style.setFontUnderline(True)
        elif address:
            self._spell_out(span, style)
            return
        span.setCharFormat(style)
        # In a table's code, Qt keeps the backslash that stops a bar from ending the cell.
        if span.currentTable() and "\\|" in span.selectedText():
            span.insertText(span.selectedText().replace("\\|", "|"), style)

    def _spell_out(self, span: QTextCursor, style: QTextCharFormat) -> None:
        """A link that leaves the manual becomes words that say where to look."""
        address, words = style.anchorHref(), span.selectedText()
        style.setAnchor(False)
        style.setAnchorHref("")
        style.setFontUnderline(False)
        style.clearForeground()
        place = f"in svmviz's source, at {address.removeprefix('../')}" if QUrl(address).isRelative() else address
        span.insertText(words if address.endswith(f":{words}") or words == address else f"{words} ({place})", style)

    def _style_block(self, block: QTextBlock) -> None:
        cursor, style = QTextCursor(block), block.blockFormat()
        above, below = 0, 10
        if style.headingLevel():
            self.headings.setdefault(anchor(block.text()), block.position())
            above, below = 20, 8
        elif style.hasProperty(QTextFormat.Property.BlockCodeLanguage):
            style.setBackground(QColor(self._style.chrome))
            style.setNonBreakableLines(False)
            below = 0 if block.next().blockFormat().hasProperty(QTextFormat.Property.BlockCodeLanguage) else 10
        elif cursor.currentTable() or not block.text():
            below = 0
        style.setTopMargin(above * self._style.scale if block.position() else 0)
        style.setBottomMargin(below * self._style.scale)
        style.setLineHeight(3 * self._style.scale, QTextBlockFormat.LineHeightTypes.LineDistanceHeight.value)
        cursor.setBlockFormat(style)

    def _style_table(self, table: QTextTable) -> None:
        style = table.format()
        style.setBorderCollapse(True)
        style.setBorder(1)
        style.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
        style.setBorderBrush(QColor(self._style.rule))
        style.setCellSpacing(0)
        style.setCellPadding(5 * self._style.scale)
        style.setTopMargin(8 * self._style.scale)
        style.setBottomMargin(12 * self._style.scale)
        style.setWidth(QTextLength(QTextLength.Type.PercentageLength, 99))  # at 100, rounding can bring a scroll bar
        table.setFormat(style)
        for position in range(table.columns()):
            cell = table.cellAt(0, position)
            heading = cell.format()
            heading.setBackground(QColor(self._style.chrome))
            cell.setFormat(heading)
