"""A long table is read by a quicker way if it is regular, and must come out just the same."""

import numpy as np
import pytest

from svmviz.io.reading import read_text, text

rng = np.random.default_rng(0)
ROWS = [
    [f"{a:.3f}", f"{b:.2e}", str(at % 7), ["oak", "red ash"][at % 2]]
    for at, (a, b) in enumerate(rng.normal(size=(80, 2)))
]


def table(delimiter=",", head="a,b,c,class\n", late=None, row=None):
    rows = [list(cells) for cells in ROWS]
    if late:
        rows[70][late[0]] = late[1]
    lines = [delimiter.join(f'"{cell}"' if " " in cell else cell for cell in cells) + "\n" for cells in rows]
    return head.replace(",", delimiter) + "".join([*lines[:70], row or "", *lines[70:]])


REGULAR = {
    "plain": table(),
    "no header": table(head=""),
    "a title": table(head="Trees\n\na,b,c,class\n") + "\n\n",
    "tabs": table("\t"),
    "spaces": table("  "),
    "semicolons": table(";"),
    "old line ends": table().replace("\n", "\r"),
    "nan": table(late=(0, "NaN")),
    "inf": table(late=(1, "-inf")),
    "a gap in text": table(late=(3, "")),
    "a total": table() + "1,2,3,Total\n",
}
IRREGULAR = {
    "a gap": table(late=(0, "")),
    "a word": table(late=(1, "about 2")),
    "an underscore": table(late=(2, "1_0")),
    "a blank line": table(row="\n"),
    "the header again": table(row="a,b,c,class\n"),
    "a long row": table(row="1,2,3,oak,more\n"),
    "a short row": table(row="1,2,3\n"),
    "a quote after a space": table(row='1,2,3, "oak"\n'),
    "a line break in a cell": table(row='1,2,3,"o\nak"\n'),
    "decimal commas": table(";").replace(".", ","),
}


def contents(table):
    columns = [
        (one.name, list(one.cells), one.cells[70], repr(one.numbers.tolist()), one.numeric, one.doubt)
        for one in table.columns
    ]
    return columns, list(table.lines), table.named, table.skipped, table.strays, table.notes, list(table.header)


@pytest.mark.parametrize("name", REGULAR | IRREGULAR)
def test_both_ways_give_one_table(name, monkeypatch):
    content = (REGULAR | IRREGULAR)[name]
    careful, taken, continued = read_text(content), [], text.continued
    monkeypatch.setattr(text, "START_CELLS", 1)
    monkeypatch.setattr(text, "continued", lambda *given: taken.append(continued(*given)) or taken[0])
    assert contents(read_text(content)) == contents(careful)
    assert bool(taken[0]) or name in IRREGULAR
