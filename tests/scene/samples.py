"""The same four points in every format."""

import io
from pathlib import Path

import numpy as np
from openpyxl import Workbook
from scipy.io import savemat
from scipy.sparse import csc_matrix

POINTS = [[0.5, 1.25], [1.5, 0.0], [-4.5, 3.125], [5.5, 6.5]]
LABELS = ["no", "no", "yes", "yes"]
ROWS = [[*point, label] for point, label in zip(POINTS, LABELS, strict=True)]
HEADER = ["a", "b", "class"]
VERSION_1 = Path(__file__).parent / "fixtures" / "version-1.svmviz"
VERSION_2 = VERSION_1.with_name("version-2.svmviz")
VERSION_3 = VERSION_1.with_name("version-3.svmviz")
TABLES = VERSION_1.with_name("tables")  # made-up tables of the kinds that people bring
AWKWARD = VERSION_1.with_name("awkward")  # small files, each of a kind that is easily misread


def text(rows, delimiter=","):
    return "".join(delimiter.join(map(str, row)) + "\n" for row in rows)


def bunch_as_csv(path, bunch):
    """One of scikit-learn's tables, as pandas would save its frame."""
    rows = [[*row, target] for row, target in zip(bunch.data.tolist(), bunch.target.tolist(), strict=True)]
    path.write_text(text([[*bunch.feature_names, "target"], *rows]))
    return path


def workbook(*sheets):
    book, file = Workbook(), io.BytesIO()
    for at, rows in enumerate(sheets):
        sheet = book.create_sheet(f"sheet {at + 1}") if at else book.active
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def matlab(variables, **options):
    file = io.BytesIO()
    savemat(file, variables, **options)
    return b"MATLAB 5.0".ljust(116) + file.getvalue()[116:] if not options.get("format") else file.getvalue()


# With an index, two text columns and two missing cells.
BIRDS = """id,bill,island,wing,mass,sex,species
1,39.1,north,181,3.7,m,adelie
2,39.5,south,186,3.8,f,adelie
3,40.3,north,195,3.2,NA,adelie
4,36.7,west,193,3.4,f,adelie
5,46.1,south,211,4.5,f,gentoo
6,50.0,west,230,5.7,m,gentoo
7,48.7,south,,4.4,f,gentoo
8,41.6,south,198,3.6,m,gentoo
9,47.6,north,215,5.4,m,gentoo
"""
CSV = text([HEADER, *ROWS])
ARFF = "% a comment\n@RELATION r\n@attribute a real\n@attribute\tb numeric\n@attribute class {no,yes}\n@data\n" + text(
    ROWS
)
LIBSVM = "no 1:0.5 2:1.25\nno 1:1.5 # b is 0\nyes 1:-4.5 2:3.125\nyes qid:3 1:5.5 2:6.5\n"
VARIABLES = {"X": np.array(POINTS), "y": np.array(LABELS, dtype=object)}
FORMATS = {
    "comma.csv": CSV.encode(),
    "semicolon.csv": CSV.replace(",", ";").replace(".", ",").encode("utf-16"),
    "padded.txt": text(ROWS, "   ").encode(),
    "points.arff": ARFF.encode(),
    "libsvm": LIBSVM.encode(),
    "book.xlsx": workbook([HEADER, *ROWS]),
    "plain.mat": matlab(VARIABLES),
    "packed.mat": matlab(VARIABLES, do_compression=True),
    "sparse.mat": matlab(VARIABLES | {"X": csc_matrix(POINTS)}),
}
