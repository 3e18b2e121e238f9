"""Documents with formulas: `model` says what one is, and each other module writes one format. None knows of SVMs.

The screen and PDF need Qt, so their writers are `figures.charts.text_layout` and `figures.pages.formats`.
"""

from collections.abc import Callable

from svmviz.report.documents.html import as_html
from svmviz.report.documents.latex import as_latex
from svmviz.report.documents.model import Document

DOCUMENT_FORMATS = {".pdf": "PDF document", ".html": "Web page", ".tex": "LaTeX document"}
TEXT_WRITERS: dict[str, Callable[[Document], str]] = {".html": as_html, ".tex": as_latex}
