"""A document as plain text, with fractions as 50/9."""

import re
import textwrap
import unicodedata
from xml.etree import ElementTree

from svmviz.io.writing.latex import column_blocks
from svmviz.report.documents.formulas import mathml, pieces, runs
from svmviz.report.documents.model import (
    Block,
    Bullets,
    DisplayedFormula,
    Document,
    Heading,
    Line,
    Math,
    Paragraph,
    Pictures,
    TextTable,
)

WIDTH = 100
_GLUE = "\N{NO-BREAK SPACE}"
_LOWERED = dict(zip("0123456789+−=ijkn,", "₀₁₂₃₄₅₆₇₈₉₊₋₌ᵢⱼₖₙ,", strict=True))
_RAISED = dict(zip("0123456789+−n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ", strict=True))


def as_text(document: Document) -> str:
    title = _printable(document.title)
    text, previous = f"{title}\n{'=' * len(title)}", None
    for block in document.blocks:
        together = isinstance(block, DisplayedFormula) and isinstance(previous, DisplayedFormula)
        text, previous = text + ("\n" if together else "\n\n") + _block(block), block
    return text.replace(_GLUE, " ") + "\n"


def plain_line(text: Line) -> str:
    return "".join(_formula(span.tex) if isinstance(span, Math) else _printable(str(span)) for span in text)


def _printable(text: str) -> str:
    """A control character in a name could command the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def _block(block: Block) -> str:
    match block:
        case Heading(text):
            return f"{plain_line(text)}\n{'-' * len(plain_line(text))}"
        case Paragraph(text):
            return _wrapped(plain_line(text), "", "")
        case DisplayedFormula(tex):
            return _wrapped(_formula(tex), " " * 4, " " * 8)
        case Bullets(items):
            return "\n".join(_wrapped(plain_line(item), "  - ", "    ") for item in items)
        case TextTable(header, rows):
            return _table([list(map(plain_line, row)) for row in (header, *rows)])
        case Pictures(items):
            return "\n".join(_wrapped(_printable(f"({item.description})"), "", "") for item in items)


def _wrapped(text: str, first: str, later: str) -> str:
    return textwrap.fill(
        text, WIDTH, initial_indent=first, subsequent_indent=later, break_long_words=False, break_on_hyphens=False
    )


def _table(cells: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n\n".join(
        "\n".join("  " + "".join(row[column].rjust(widths[column] + 2) for column in block) for row in cells)
        for block in column_blocks([*widths], WIDTH - 2, 2)
    )


def _formula(tex: str) -> str:
    return " ".join(map(_run, runs(tex)))


def _run(tex: str) -> str:
    text = ""
    for piece in pieces(f" {tex}"):
        gap = "" if not text else _GLUE * 3 if piece.gap >= 1 else _GLUE
        text += gap + _GLUE.join(_spelled(ElementTree.fromstring(mathml(piece.tex))).split())
    return text


def _spelled(node: ElementTree.Element) -> str:
    parts = [_spelled(child) for child in node]
    match node.tag.rpartition("}")[2], parts:
        case "mfrac", [above, below]:
            return f"{_bracketed(above)}/{_bracketed(below)}"
        case "msqrt", _:
            return "√" + _bracketed(_joined(parts))
        case "msub" | "munder", [base, below]:
            return base + _script(below, _LOWERED, "_")
        case "msup" | "mover", [base, above]:
            return base + _script(above, _RAISED, "^")
        case "msubsup" | "munderover", [base, below, above]:
            return base + _script(below, _LOWERED, "_") + _script(above, _RAISED, "^")
        case "mtable", _:
            return "; ".join(parts)
        case "mtr", _:
            return ", ".join(parts)
        case "mspace", _:
            return " "
    # Bold letters become ordinary ones, which every terminal has.
    return _joined(parts) or unicodedata.normalize("NFKC", node.text or "").replace("∑", "Σ")


def _joined(parts: list[str]) -> str:
    text = ""
    for part in parts:
        binary = part in ("+", "−", "=", "≤", "≥") and text.rstrip()[-1:] not in "([,=≤≥"
        text += f" {part} " if binary or part.startswith("Σ") else f"{part} " if part == "," else part
    return text


def _bracketed(text: str) -> str:
    return text if re.fullmatch(r"[\d.]+|[^\W\d]\w?|‖\w‖|√\d+|∂\w+", text) else f"({text})"


def _script(text: str, letters: dict[str, str], sign: str) -> str:
    text = text.replace(" ", "")
    return "".join(map(letters.__getitem__, text)) if set(text) <= letters.keys() else sign + _bracketed(text)
