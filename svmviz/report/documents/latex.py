"""A document as a whole LaTeX file."""

import re

from svmviz.io.writing.latex import column_blocks, escaped_word, opening_for, plain_cell
from svmviz.report.documents.formulas import runs
from svmviz.report.documents.model import (
    UNBROKEN_ROWS,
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
    introduces,
)
from svmviz.report.documents.text import plain_line

# In ems, on the page that the preamble sets.
_PAGE_WIDTH, _GAP, _CHARACTER = 46, 1.2, 0.56
_PAGE = r"""\usepackage[a4paper, margin=20mm]{geometry}
\usepackage{amsmath, longtable}
\setlength\parindent{0pt}
\setlength\parskip{0.6em}
\setlength\LTleft{1.5em}
\raggedright
% A formula is broken only at an \allowbreak.
\binoppenalty=10000 \relpenalty=10000
% A displayed formula, which may go on over lines.
\newcommand\formula[1]{{\leftskip=3em \lineskiplimit=4pt \lineskip=4pt
  \noindent\hspace*{-1.5em}$\displaystyle #1$\par}}
% A table's cell, with room for a fraction.
\newcommand\cell[1]{\raisebox{0pt}[\dimexpr\height+3pt][\dimexpr\depth+3pt]{$\displaystyle #1$}}
\begin{document}
"""


def as_latex(document: Document) -> str:
    title = rf"\section*{{{_text(document.title)}}}"
    body, previous = title, None
    for block in document.blocks:
        body += "\n\n" + "\\nopagebreak\n" * introduces(previous, block) + _block(block)
        previous = block
    body += "\n\n\\end{document}\n"
    return opening_for(body) + _PAGE + body


def _block(block: Block) -> str:
    match block:
        case Heading(text):
            return rf"\subsection*{{{_line(text)}}}"
        case Paragraph(text):
            return _line(text)
        case DisplayedFormula(tex):
            return rf"\formula{{{_breakable(tex)}}}"
        case Bullets(items):
            return "\n".join([r"\begin{itemize}", *(rf"\item {_line(item)}" for item in items), r"\end{itemize}"])
        case TextTable(header, rows):
            return _table((header, *rows))
        case Pictures(items):
            return "\n\n".join(_text(f"({item.description})") for item in items)


def _table(cells: tuple[tuple[Line, ...], ...]) -> str:
    widths = [_CHARACTER * max(len(plain_line(cell)) for cell in column) for column in zip(*cells, strict=True)]
    tables = []
    for block in column_blocks(widths, _PAGE_WIDTH, _GAP):
        heading, *rows = (" & ".join(_cell(row[column]) for column in block) + r" \\" for row in cells)
        # With \endhead, a long table's columns would line up only after a second run.
        kind, indent = ("tabular", r"\hspace*{1.5em}%") if len(cells) <= UNBROKEN_ROWS else ("longtable", "%")
        opening = rf"\begin{{{kind}}}{{r|{'r' * (len(block) - 1)}}}"
        tables.append("\n".join([indent, opening, heading, r"\hline", *rows, rf"\end{{{kind}}}"]))
    return "\n\n".join(tables)


def _cell(text: Line) -> str:
    return "".join(rf"\cell{{{span.tex}}}" if isinstance(span, Math) else _text(str(span)) for span in text)


def _line(text: Line) -> str:
    return "".join(f"${_breakable(span.tex)}$" if isinstance(span, Math) else _text(str(span)) for span in text)


def _breakable(tex: str) -> str:
    return "\\allowbreak\n  ".join(runs(tex))


def _text(text: str) -> str:
    def spelled(word: re.Match[str]) -> str:
        ordinary = re.fullmatch(r"(?:[A-Za-z0-9().:;]+[,-]?|,)", word[0]) and len(word[0]) < 25
        return word[0] if ordinary else escaped_word(plain_cell(word[0]))

    return re.sub(r"\S+", spelled, re.sub(r"\s+", " ", text))
