"""LaTeX tables. Those tests that compile one are skipped where there is no TeX."""

import re
import shutil
import string
import subprocess

import pytest

from svmviz.io.presets import preset
from svmviz.io.writing import tables
from svmviz.io.writing.latex import as_latex
from svmviz.scene.result import Result

ALPHABETS = [["#", "width (μm)", "Δβ ≤ x₃", "класс"], [1, 1.0, 2.0, "ą"], [2, 5.0, 6.0, "a--b <<c>>"]]
WIDE = [
    ["#", *(f"column {at}" for at in range(1, 31))],
    *([row, *(-1.23456e-11 * at for at in range(1, 31))] for row in (1, 2)),
]
AWKWARD = [["#", "W" * 60, "a long heading " * 6], [1, string.punctuation, "é a--b ,, !` x\x0by\x01"]]


def iris():
    scene = preset("iris")
    return tables.point_cells(Result.of(scene, scene.train()))


@pytest.fixture
def compiled(tmp_path):
    def compiled(cells):
        """The text of the PDF, made as the first line says."""
        source = as_latex(cells)
        program = re.match(r"% Compile with (\w+)", source)[1]
        if not (shutil.which(program) and shutil.which("pdftotext")):
            pytest.skip(f"needs {program} and pdftotext")
        (tmp_path / "table.tex").write_text(source, "utf-8")
        done = subprocess.run([program, "-interaction=nonstopmode", "table.tex"], cwd=tmp_path, capture_output=True)
        assert done.returncode == 0, done.stdout
        assert b"Overfull" not in done.stdout
        return subprocess.check_output(["pdftotext", "-layout", "table.pdf", "-"], cwd=tmp_path, encoding="utf-8")

    return compiled


def test_only_text_beyond_latin_1_asks_for_lualatex():
    assert as_latex(iris()).startswith("% Compile with pdflatex.")
    assert as_latex(AWKWARD).startswith("% Compile with pdflatex.")
    source = as_latex([*ALPHABETS, [3, 0.0, 0.0, "木"]])
    assert source.startswith("% Compile with lualatex.")
    assert all(part in source for part in ("μm", "Δβ ≤ x$_3$", "класс", "ą", "木", r"\tracinglostchars=3"))


def test_control_characters_never_reach_tex():
    assert r"x yU+0001 \\" in as_latex(AWKWARD)


def test_a_wide_table_is_cut_into_blocks_that_fit_and_each_numbers_its_rows():
    source = as_latex(WIDE)
    blocks = re.findall(r"\\begin\{longtable\}(.*)\n(.*)", source)
    for columns, heading in blocks:
        assert sum(float(width) + 0.8 for width in re.findall(r"[\d.]+", columns)) <= 51.2  # 180 mm, in ems
        assert heading.startswith(r"\# & ")
    assert re.findall(r"column \d+", source) == WIDE[0][1:]


def test_every_row_of_iris_is_on_a_page(compiled):
    numbers = re.findall(r"^\s*(\d+) .*(?:setosa|versicolor|virginica)", compiled(iris()), re.MULTILINE)
    assert list(map(int, numbers)) == list(range(1, 151))


def test_every_number_of_a_wide_table_is_on_a_page(compiled):
    assert compiled(WIDE).count("×") == 60


def test_awkward_text_is_printed_as_it_was_typed(compiled):
    text = compiled(AWKWARD)
    assert text.count("W") == 60
    assert set(string.punctuation) <= set(text)
    assert "é a--b ,, !`" in text


def test_other_alphabets_lose_no_character(compiled):
    text = compiled(ALPHABETS)
    assert all(part in text for part in ("μm", "Δβ", "≤", "класс", "ą", "a--b <<c>>"))
