"""A document is a title and a row of blocks. A `str` in it is always plain text, and never markup."""

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Math:
    """A formula in a line of text, in LaTeX."""

    tex: str


@dataclass(frozen=True)
class Stressed:
    """Plain text in italics, or in bold."""

    text: str
    strong: bool = False

    def __str__(self) -> str:
        return self.text


Line = tuple[str | Math | Stressed, ...]


def line(marked: str) -> Line:
    """Text with formulas between dollar signs. What a user named must not pass through here: add it to the tuple."""
    return tuple(Math(part) if index % 2 else part for index, part in enumerate(marked.split("$")) if part)


@dataclass(frozen=True)
class Heading:
    text: Line
    minor: bool = False  # of a part of the section that it is in


@dataclass(frozen=True)
class Paragraph:
    text: Line
    leads_on: bool = False  # what follows belongs on the same page


@dataclass(frozen=True)
class DisplayedFormula:
    """Displayed on lines of its own. `formulas.pieces` says where a long one is broken."""

    tex: str


@dataclass(frozen=True)
class Bullets:
    items: tuple[Line, ...]


@dataclass(frozen=True)
class TextTable:
    """Cells are set flush right, and do not wrap. A wide table is cut into blocks, each with the first column."""

    header: tuple[Line, ...]
    rows: tuple[tuple[Line, ...], ...]


@dataclass(frozen=True)
class EmbeddedPicture:
    content: bytes  # of a file, which for a PDF must be a PNG
    media_type: str
    width: int  # in the pixels of a screen, however fine the file is
    height: int
    description: str  # for whoever cannot see it


@dataclass(frozen=True)
class Pictures:
    """Two abreast, where there is room. Plain text and LaTeX, which hold no files, give their descriptions."""

    items: tuple[EmbeddedPicture, ...]


Block = Heading | Paragraph | DisplayedFormula | Bullets | TextTable | Pictures
UNBROKEN_ROWS = 16  # no page ends within a table this short


def introduces(block: Block | None, following: Block | None) -> bool:
    """True if no page should end between the two."""
    return isinstance(block, Heading) or (
        isinstance(block, Paragraph)
        and (block.leads_on or isinstance(following, DisplayedFormula | TextTable | Pictures))
    )


@dataclass(frozen=True)
class Document:
    title: str
    blocks: tuple[Block, ...]

    def formulas(self) -> Iterator[tuple[str, bool]]:
        """Each one's LaTeX, and whether it is set at full size, as it is when displayed or in a table."""
        for block in self.blocks:
            match block:
                case DisplayedFormula(tex):
                    yield tex, True
                case Heading(text) | Paragraph(text):
                    yield from _formulas_in((text,), False)
                case Bullets(items):
                    yield from _formulas_in(items, False)
                case TextTable(header, rows):
                    for row in (header, *rows):
                        yield from _formulas_in(row, True)


def _formulas_in(lines: tuple[Line, ...], display: bool) -> Iterator[tuple[str, bool]]:
    return ((span.tex, display) for text in lines for span in text if isinstance(span, Math))
