"""A document as one web page that needs no other file and no script. Its formulas are MathML."""

import re
from base64 import b64encode
from html import escape

from svmviz.report.documents.formulas import mathml, runs
from svmviz.report.documents.model import (
    Block,
    Bullets,
    DisplayedFormula,
    Document,
    EmbeddedPicture,
    Heading,
    Line,
    Math,
    Paragraph,
    Pictures,
    Stressed,
    TextTable,
)

# A + or − after one of ( [ , = which a browser would space as if it had a left side.
_UNARY = re.compile(r"(&#x000(?:28|5B|2C|3D);</mo>|\[</mo>)<mo>(&#x0002B;|&#x02212;)")
_STYLE = """
:root { color-scheme: light dark }
body { font: 17px/1.5 Georgia, serif; max-width: 46em; margin: 2em auto; padding: 0 1em; overflow-wrap: break-word }
h1 { font-size: 1.6em }
h2 { font-size: 1.2em; margin: 1.6em 0 0.4em; break-after: avoid }
h3 { font-size: 1em; margin: 1.2em 0 0.3em; break-after: avoid }
math { font-family: "STIX Two Math", "Cambria Math", "Latin Modern Math", math; font-size: 1.08em }
.formula { margin: 0.5em 0; padding-left: 3em; text-indent: -1.5em }
.formula math { text-indent: 0; margin-block: 0.15em }
.table { overflow: auto hidden; margin: 0.8em 0 0.8em 1.5em }
table { border-collapse: collapse }
th, td { padding: 0.2em 0.55em; text-align: right; white-space: nowrap; font-weight: normal }
th { border-bottom: 1px solid }
tr > :first-child { border-right: 1px solid }
.pictures { margin: 0.8em 0; text-align: center; break-before: avoid }
.pictures img { width: 100%; max-width: 440px; height: auto; vertical-align: middle; margin-bottom: 0.4em }
@media print, (min-width: 700px) { .pictures img:not(:only-child) { width: 49% } }
@media print {
  body { font-size: 11pt; max-width: none; margin: 0 }
  tr, .table:not(:has(tr:nth-child(17))) { break-inside: avoid }
  .table { overflow: visible }
}
"""


def as_html(document: Document) -> str:
    title = escape(document.title)
    head = '<meta charset="utf-8">\n<meta name="viewport" content="width=device-width, initial-scale=1">'
    body = "\n".join(map(html_of, document.blocks))
    return (
        f'<!DOCTYPE html>\n<html lang="en">\n<head>\n{head}\n<title>{title}</title>\n<style>{_STYLE}</style>\n</head>\n'
        f"<body>\n<h1>{title}</h1>\n{body}\n</body>\n</html>\n"
    )


def html_of(block: Block) -> str:
    match block:
        case Heading(text, minor):
            return f"<h{2 + minor}>{_line(text)}</h{2 + minor}>"
        case Paragraph(text):
            return f"<p>{_line(text)}</p>"
        case DisplayedFormula(tex):
            return f'<div class="formula">{_formula(tex, True)}</div>'
        case Bullets(items):
            return "<ul>" + "".join(f"<li>{_line(item)}</li>" for item in items) + "</ul>"
        case TextTable(header, rows):
            lines = "\n".join([_row(header, "th"), *(_row(row, "td") for row in rows)])
            return f'<div class="table"><table>\n{lines}\n</table></div>'
        case Pictures(items):
            return '<div class="pictures">\n' + "\n".join(map(_picture, items)) + "\n</div>"


def _picture(picture: EmbeddedPicture) -> str:
    """As an image, an SVG can run no script and load nothing, and its ids cannot meet another's."""
    size = f'width="{picture.width}" height="{picture.height}"'
    source = f"data:{picture.media_type};base64,{b64encode(picture.content).decode()}"
    return f'<img alt="{escape(picture.description)}" {size} src="{source}">'


def _row(cells: tuple[Line, ...], tag: str) -> str:
    return "<tr>" + "".join(f"<{tag}>{_line(cell, True)}</{tag}>" for cell in cells) + "</tr>"


def _line(text: Line, display: bool = False) -> str:
    return "".join(_formula(span.tex, display) if isinstance(span, Math) else _words(span) for span in text)


def _words(span: str | Stressed) -> str:
    if isinstance(span, str):
        return escape(span)
    tag = "strong" if span.strong else "em"
    return f"<{tag}>{escape(span.text)}</{tag}>"


def _formula(tex: str, display: bool) -> str:
    """Browsers never break MathML, so each run is an element of its own. The {} keeps a leading sign binary."""
    markup = "<wbr>".join(mathml("{}" * run.startswith(("+ ", "- ")) + run, display) for run in runs(tex))
    markup = _UNARY.sub(r'\1<mo form="prefix">\2', markup)
    return markup.replace(' xmlns="http://www.w3.org/1998/Math/MathML" display="inline"', "")
