"""A table as a LaTeX document: a long one goes on over pages, and a wide one in blocks of columns."""

import re
import string
import unicodedata

from svmviz.io.writing.tables import Cells

# In ems, on the page that the preamble sets.
_PAGE_WIDTH, _WIDEST_COLUMN, _WIDEST_HEADING, _GAP = 51, 16, 6.5, 0.8
_NARROW = set(string.digits + string.ascii_lowercase + " .,:;()[]/_-₀₁₂₃₄₅₆₇₈₉") - set("mw")

_SPELLINGS = (
    {character: "\\" + character for character in "&%$#_{}"}
    | {subscript: f"$_{digit}$" for digit, subscript in enumerate("₀₁₂₃₄₅₆₇₈₉")}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\textquotedbl{}",
        "'": r"\textquotesingle{}",
        "`": r"\textasciigrave{}",
        "[": "{[}",
        "*": "{*}",
        "-": "{-}",  # two would join into a dash
        ",": "{,}",
        "α": r"$\alpha$",
        "ξ": r"$\xi$",
        "σ": r"$\sigma$",
        "·": r"$\cdot$",
        "−": "$-$",
    }
)

_LATIN = r"""% Compile with pdflatex.
\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern}
"""
_ANY_ALPHABET = r"""% Compile with lualatex.
\documentclass{article}
\usepackage[english, bidi=basic]{babel}
\usepackage{fontspec}
% Each character comes from the first of these fonts that is installed and has it.
% If none has, lualatex stops and names the character: add a font for it.
\directlua{installed = {}}
\newcommand\fallback[1]{\IfFontExistsTF{#1}{\directlua{table.insert(installed, "#1:mode=harf")}}{}}
\fallback{DejaVu Serif} \fallback{DejaVu Sans} \fallback{Times New Roman} \fallback{Arial Unicode MS}
\fallback{Noto Sans CJK SC} \fallback{Droid Sans Fallback} \fallback{Microsoft YaHei} \fallback{Malgun Gothic}
\directlua{luaotfload.add_fallback("installed", installed)}
\setmainfont{Latin Modern Roman}[RawFeature={fallback=installed}, Ligatures={TeXOff, CommonOff}]
\tracinglostchars=3
"""
_PAGE = r"""\usepackage[a4paper, margin=15mm, includefoot]{geometry}
\setlength\tabcolsep{0.4em}
% To use the table in another document, copy these two lines too.
\usepackage{array, longtable}
\newcolumntype{R}[1]{>{\raggedleft\arraybackslash}p{#1em}}
\begin{document}
"""


def plain_cell(cell: str | float) -> str:
    if not isinstance(cell, str):
        return f"{cell:.6g}"
    text = " ".join(unicodedata.normalize("NFC", cell).split())
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda control: f"U+{ord(control[0]):04X}", text)


def _width(text: str) -> float:
    """In ems, and on the generous side."""
    return sum(0.56 if character in _NARROW else 1.05 for character in text)


def _column_width(heading: str | float, *cells: str | float) -> float:
    """A long heading wraps at its spaces. A number needs room for its "× 10"."""
    widths = [min(_width(plain_cell(heading)), _WIDEST_HEADING), *map(_width, plain_cell(heading).split())]
    for cell in cells:
        text = plain_cell(cell)
        widths.append(_width(text if isinstance(cell, str) else text.replace("-", "−").replace("e", "×1")))
    return min(max(widths), _WIDEST_COLUMN)


def escaped_word(word: str) -> str:
    joint = r"\allowbreak{}" if _width(word) > _WIDEST_COLUMN else ""
    return joint.join(_SPELLINGS.get(character, character) for character in word)


def _spelled(cell: str | float) -> str:
    if isinstance(cell, str):
        return " ".join(map(escaped_word, plain_cell(cell).split()))
    digits, _, power = plain_cell(cell).partition("e")
    return f"${digits} \\times 10^{{{int(power)}}}$" if power else f"${digits}$"


def column_blocks(widths: list[float], room: float, gap: float) -> list[list[int]]:
    """Runs of columns that fit the page. Each begins with the first column, which numbers the rows."""
    blocks = [[0]]
    for column in range(1, len(widths)):
        if sum(widths[each] + gap for each in (*blocks[-1], column)) > room and len(blocks[-1]) > 1:
            blocks.append([0])
        blocks[-1].append(column)
    return blocks


def opening_for(body: str) -> str:
    """A preamble's first lines: the program that compiles this text, the class and the fonts."""
    return _LATIN if max(body) <= "ÿ" else _ANY_ALPHABET


def as_latex(cells: Cells) -> str:
    widths = [_column_width(*column) for column in zip(*cells, strict=True)]
    lines = []
    for block in column_blocks(widths, _PAGE_WIDTH, _GAP):
        heading, *rows = (" & ".join(_spelled(row[column]) for column in block) + r" \\" for row in cells)
        columns = "".join(f"R{{{widths[column]:.2f}}}" for column in block)
        lines += [rf"\begin{{longtable}}{{{columns}}}", heading, r"\hline\endhead", *rows, r"\end{longtable}"]
    body = "\n".join([*lines, r"\end{document}", ""])
    return opening_for(body) + _PAGE + body
