"""No command writes less over a file that it reads, whatever name that file is given by."""

import shutil
import sys
from pathlib import Path

import pytest

from svmviz.io.reading import read
from tests.course.test_lessons import VERSION_1

ROWS = "a,b,class\n" + "".join(f"{at},{'' if at == 3 else at % 5},{'pq'[at > 9]}\n" for at in range(20))
SYMLINKS = pytest.mark.skipif(sys.platform == "win32", reason="a symbolic link takes a privilege, and Wine makes none")


@pytest.fixture(autouse=True)
def files(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rows.csv").write_text(ROWS)
    Path("few.csv").write_text("a,b,class\n1,1,p\n15,2,q\n")
    assert run("fit", "rows.csv", "--test", "rows.csv", "--save", "s.svmviz").status == 0


def assert_refused(run, *words):
    before = {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}
    done = run(*words)
    assert (done.status, "would replace" in done.err) == (2, True), done.err
    assert {path: path.read_bytes() for path in before} == before


def other_name(name, how):
    link = Path("link" + Path(name).suffix)
    if how.endswith("link"):
        (link.symlink_to if how == "symlink" else link.hardlink_to)(name)
        return link
    return Path(name).absolute() if how == "absolute" else f"missing/../{name}"


@pytest.mark.parametrize("how", ["absolute", "roundabout", pytest.param("symlink", marks=SYMLINKS), "hard link"])
def test_another_name_for_the_input_is_no_way_round(run, how):
    assert_refused(run, "fit", "s.svmviz", "--subsample", 10, "--save", other_name("s.svmviz", how))
    assert_refused(run, "predict", "s.svmviz", "rows.csv", "-o", other_name("rows.csv", how))


@pytest.mark.parametrize("command", ["fit", "tune"])
@pytest.mark.parametrize(
    "words",
    [
        ("s.svmviz", "--split", 0.3),
        ("s.svmviz", "--test", "few.csv"),
        ("s.svmviz", "--subsample", 10, "--test", "s.svmviz"),
        ("rows.csv", "--test", "s.svmviz"),
        ("--subsample", 10, "--train-on", "a", "b", "s.svmviz"),
    ],
    ids=str,
)
def test_save_refuses_to_drop_training_or_test_rows(run, command, words):
    assert_refused(run, command, *words, "--save", "s.svmviz")


@SYMLINKS
def test_save_refuses_a_scenes_name_that_leads_to_the_table(run):
    Path("link.svmviz").symlink_to("rows.csv")
    assert_refused(run, "fit", "rows.csv", "--save", "link.svmviz")


@pytest.mark.parametrize("flags", [("--gaps", "skip"), ("--train-on", "a"), ("--C", 5)])
def test_other_settings_are_saved_over_the_input_with_every_cell(run, flags):
    before = read(Path("s.svmviz"))
    assert run("fit", "s.svmviz", *flags, "--save", "s.svmviz").status == 0
    after = read(Path("s.svmviz"))
    assert (after.spec != before.spec, str(after.data.values)) == (True, str(before.data.values))


@pytest.mark.parametrize(
    ("source", "name", "words"),
    [
        ("s.svmviz", "in.csv", ("predict", "in.csv", "rows.csv")),
        ("rows.csv", "in.svg", ("plot", "in.svg")),
        ("rows.csv", "in.svg", ("plot", "rows.csv", "--test", "in.svg")),
        ("rows.csv", "in.svg", ("plot", "--grid", "C", "in.svg")),
        ("rows.csv", "in.gif", ("plot", "in.gif", "--sweep", "C", 1, 2)),
        ("rows.csv", "in.tex", ("explain", "in.tex")),
        ("rows.csv", "in.tex", ("explain", "--train-on", "a", "b", "in.tex")),
        (VERSION_1, "in.html", ("handout", "in.html")),
    ],
)
def test_no_output_replaces_an_input(run, source, name, words):
    """A file's format is told from its content, so an input may have an output's suffix."""
    shutil.copy(source, name)
    assert_refused(run, *words, "-o", name)


def test_an_earlier_output_is_replaced(run):
    assert run("predict", "s.svmviz", "rows.csv", "-o", "few.csv").status == 0
    assert len(Path("few.csv").read_bytes().splitlines()) == 21
