"""The document model's writers, on a document that has nothing to do with SVMs."""

import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from svmviz.figures.pages.formats import document_pdf
from svmviz.report.documents.formulas import pieces, runs
from svmviz.report.documents.html import as_html
from svmviz.report.documents.latex import as_latex
from svmviz.report.documents.model import Bullets, DisplayedFormula, Document, Heading, Math, Paragraph, TextTable, line
from svmviz.report.documents.text import WIDTH, as_text, plain_line

NAME = r"<b>$5 & 10% \end{x}_#"
LONG = " + ".join(f"({count} - t)" for count in range(60))
CELLS = tuple(tuple((Math(f"{row}.{column:06}"),) for column in range(14)) for row in range(3))
DOCUMENT = Document(
    NAME,
    (
        Heading(line("Sums of $t$")),
        Paragraph((*line(r"Take $\frac{1}{2}$ of "), NAME)),
        DisplayedFormula(LONG),
        Bullets(((NAME,), ("[last]",))),
        TextTable(tuple((f"c{column}",) for column in range(14)), CELLS),
    ),
)


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"-\frac{50}{9}\,x_{12}^{2}", "−50/9 x₁₂²"),
        (r"\frac{a+b}{2c}", "(a + b)/(2c)"),
        (r"\left(0, -\frac{\sqrt{2}}{2}\right)", "(0, −√2/2)"),
        (r"5{\times}10^{-9} \le e^{q}", "5×10⁻⁹ ≤ e^q"),
        (LONG, LONG.replace("-", "−")),
    ],
)
def test_a_formula_as_plain_text(tex, text):
    assert plain_line((Math(tex),)).split() == text.split()


def test_a_formula_is_broken_outside_its_brackets_and_groups():
    assert runs(LONG)[1:3] == ["+ (1 - t) ", "+ (2 - t) "]
    assert "".join(runs(LONG)) == LONG
    assert [piece.tex for piece in pieces(r"\frac{a + b}{2} = -c")] == [r"\frac{a + b}{2}", "=", "-c"]


def test_plain_text_keeps_to_its_width_and_loses_no_cell():
    text = as_text(DOCUMENT)
    assert max(map(len, text.splitlines())) <= WIDTH
    assert all(cell.tex in text for row in CELLS for (cell,) in row)


def test_the_web_page_keeps_names_as_text_and_needs_no_other_file():
    page = as_html(DOCUMENT)
    body = ElementTree.fromstring(page[page.index("<body>") : page.index("</html>")].replace("<wbr>", ""))
    assert body.find("h1").text == body.find("ul/li").text == NAME
    assert [part.text for part in body.find("p/math//mfrac").iter("mn")] == ["1", "2"]
    assert not any(sign in page for sign in ("http", "src=", "href=", "<script"))


def text_of(pdf):
    return subprocess.run(["pdftotext", "-layout", pdf, "-"], capture_output=True, text=True, check=True).stdout


@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs TeX and poppler")
def test_the_latex_compiles_within_its_margins(tmp_path):
    (tmp_path / "a.tex").write_text(as_latex(DOCUMENT), "utf-8")
    done = subprocess.run(["pdflatex", "-interaction=nonstopmode", "a.tex"], cwd=tmp_path, capture_output=True)
    assert (done.returncode, b"Overfull" in done.stdout) == (0, False)
    assert all(text in text_of(tmp_path / "a.pdf") for text in (NAME, "[last]", "2.000013"))


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler")
def test_a_pdf_goes_on_over_pages_and_ends_none_with_a_heading(qapp, tmp_path):
    blocks = [block for count in range(70) for block in (Heading((f"Head{count}",)), Paragraph((f"Body{count}",)))]
    (tmp_path / "a.pdf").write_bytes(document_pdf(Document("Title", tuple(blocks))))
    pages = [page.split()[:-1] for page in text_of(tmp_path / "a.pdf").split("\f")[:-1]]
    assert len(pages) > 2
    assert [word for page in pages for word in page] == ["Title", *(block.text[0] for block in blocks)]
    assert all(page[-1].startswith("Body") for page in pages)
