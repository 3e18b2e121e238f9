"""`svmviz mark`, the Moodle bank, and variants as PDFs, each against key.csv."""

import csv
import io
import json
from base64 import b64decode
from xml.etree import ElementTree

import openpyxl
import pytest

from svmviz.course.checking import verdict_on
from svmviz.course.conditions import Evidence
from svmviz.course.lesson import Question, QuestionKind
from svmviz.course.lesson_file import course_lesson, lesson_to_text
from svmviz.course.markup import blocks, filling, is_sound, plain
from svmviz.io.presets import preset
from svmviz.scene.result import fitted


@pytest.fixture
def key(run, tmp_path):
    assert run("handout", "homework", "--variants", 2, "--pdf", "-o", tmp_path / "sheets").status == 0
    assert (tmp_path / "sheets/variant-002.pdf").read_bytes().startswith(b"%PDF")
    rows = list(csv.DictReader(io.StringIO((tmp_path / "sheets/key.csv").read_text())))
    return {variant: [row["answer"] for row in rows if row["variant"] == variant] for variant in "12"}


def marks(run, path, rows, lesson="homework"):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    done = run("mark", lesson, path)
    return list(csv.DictReader(io.StringIO(done.out))), done


def test_each_student_is_marked_against_their_own_variant(run, tmp_path, key):
    header = ["Timestamp", "Name", "variant", *"123456"]
    commas = [answer.replace(".", ",").replace(" ", ", ") for answer in key["2"]]
    rows = [
        ["2027/01/02 10:00", "=first", "1", *key["1"]],
        ["2027/01/02 10:01", "second", "002", *commas[:4], f"({commas[4].upper()})", commas[5]],
        ["2027/01/02 10:02", "third", "1", "1-3", "about two", "", "77/3", "z", key["1"][5]],
        ["2027/01/02 10:03", "fourth", "?", *key["1"]],
    ]
    found, done = marks(run, tmp_path / "answers.csv", [header, *rows])
    assert [row["total"] for row in found] == ["6", "6", "1", ""]
    assert [found[2][f"mark {number}"] for number in "123456"] == ["", "", "0", "0", "", "1"]
    assert [row["Name"] for row in found] == ["'=first", "second", "third", "fourth"]
    assert (done.status, done.err.count("Line 4"), done.err.count("Line 5")) == (0, 3, 1)

    book = openpyxl.Workbook()
    for row in (
        ["variant", *range(1, 7)],
        [2, key["2"][0], *map(float, key["2"][1:4]), key["2"][4], float(key["2"][5])],
    ):
        book.active.append(row)
    book.save(tmp_path / "answers.xlsx")
    assert run("mark", "homework", tmp_path / "answers.xlsx").out.endswith(",6\n")


@pytest.mark.parametrize(
    ("header", "cause"), [(["name", "1"], "variant"), (["variant", "b"], "number"), (["variant", "9"], "1 to 6")]
)
def test_a_table_that_does_not_fit_the_lesson_is_refused(run, tmp_path, header, cause):
    _, done = marks(run, tmp_path / "answers.csv", [header, ["1", "2"], ["2", "3"]])
    assert (done.status, cause in done.err) == (2, True)


def test_a_lesson_with_no_variants_needs_no_such_column_and_a_goal_is_listed(run, tmp_path):
    rows = [["name", "Q2", "3. What is α?"], ["one", "moved it", "1/8"], ["two", "", "0,125"], ["three", "", "1/4"]]
    found, _ = marks(run, tmp_path / "answers.csv", rows, "kernel-trick")
    assert [(row["mark 2"], row["mark 3"]) for row in found] == [("", "1"), ("0", "1"), ("0", "0")]
    assert "by eye" in found[0]["not marked"]
    assert run("mark", "kernel-trick", tmp_path / "answers.csv", "-o", tmp_path / "answers.csv").status == 2


def test_the_bank_has_what_moodle_s_importer_reads(run, tmp_path, key):
    document = json.loads(lesson_to_text(course_lesson("homework"))) | {"title": "A/B <i>"}
    document["steps"][1]["question"]["ask"] = "<script>\x01 $x < 1$"
    (lesson := tmp_path / "own.svmlesson").write_text(json.dumps(document))
    assert run("handout", lesson, "--variants", 2, "-o", tmp_path / "bank.xml").status == 0
    questions = list(ElementTree.parse(tmp_path / "bank.xml").getroot())
    assert [each.findtext("category/text") for each in questions[::3]] == [
        f"$course$/top/A//B <i>/Question {number}" for number in range(1, 7)
    ]
    for variant in (1, 2):
        for question, answer in zip(questions[variant::3], key[str(variant)], strict=True):
            replies = question.findall("answer")
            if question.get("type") == "multichoice":
                assert "abcdef"[[each.get("fraction") for each in replies].index("100")] == answer
            else:
                assert replies[0].findtext("text") == answer
            assert (question.get("type") == "numerical") == (replies[0].find("tolerance") is not None)
            files = question.findall("questiontext/file")
            assert files
            for file in files:
                assert b64decode(file.text).startswith(b"\x89PNG")
                assert f"@@PLUGINFILE@@/{file.get('name')}" in question.findtext("questiontext/text")
    assert "&lt;script&gt;\ufffd \\(x &lt; 1\\)" in questions[4].findtext("questiontext/text")


@pytest.mark.parametrize(
    ("fixed", "right", "wrong"), [("1/8", "0.125", "0.13"), ("1000", "1,000", "1001"), ("5%", "5", "6")]
)
def test_a_question_can_have_a_fixed_number(fixed, right, wrong):
    fit, question = fitted(preset("xor")), Question(QuestionKind.NUMBER, "", fixed)
    assert [verdict_on(question, reply, Evidence(fit, fit)).right for reply in (right, wrong)] == [True, False]


def test_a_formula_can_hold_a_matrix_and_no_other_environment():
    assert plain(blocks(r"$K = \begin{pmatrix} 9 & 1 \\ 1 & 9 \end{pmatrix}$", filling(None))).split() == [
        "K",
        "=",
        "(9,",
        "1;",
        "1,",
        "9)",
    ]
    refused = r"a & b", r"\begin{array} a \end{array}", r"\begin{matrix} \href{a}{b} \end{matrix}", r"\begin{matrix} a"
    assert not any(map(is_sound, refused))


def test_students_named_like_a_summary_are_marked(run, tmp_path, key):
    rows = [[name, "1", *key["1"]] for name in ("Ann", "Max", "Bo", "Min", "Total")]
    found, _ = marks(run, tmp_path / "answers.csv", [["name", "variant", *"123456"], *rows])
    assert [row["total"] for row in found] == ["6"] * 5


@pytest.mark.parametrize(
    ("answer", "typed", "right"),
    [
        ("4/3", "1 1/3", True),
        ("-4/3", "−1 1/3", True),
        ("19/3", "1 9/3", False),
        ("12", "1 2", None),
        ("1200", "1 200", True),
        ("7.0711", "5√2", True),
        ("1.4552", "6/sqrt(17)", True),
        ("0.7071", "2/√8 ≈ 0.71", True),
        ("-1", "b = -1", True),
        ("-1", "b >= -1", None),
        ("-1", "b != -1", None),
        ("1.118", "1/2√5", None),
        ("1", "sigma", None),
        ("0", "dist", None),
    ],
)
def test_a_number_is_read_as_students_write_it(answer, typed, right):
    fit = fitted(preset("four-points"))
    assert verdict_on(Question(QuestionKind.NUMBER, "?", answer), typed, Evidence(fit, fit)).right is right
