import base64
import csv
import html
import json
import re
from dataclasses import replace
from fractions import Fraction
from xml.etree import ElementTree

import numpy as np
import pytest
from sklearn.svm import SVC

from svmviz.course.fresh import SAME, Fresh, draws
from svmviz.course.handouts import variants
from svmviz.course.lesson import Lesson, Option, Question, QuestionKind, Step
from svmviz.course.lesson_file import course_lesson, lesson_from_text, lesson_to_text
from svmviz.figures.pages import formats
from svmviz.figures.pages.embedded import PLOT, STYLE
from svmviz.io.presets import preset
from svmviz.io.writing import atomic
from svmviz.learning.kernels import Gaussian
from svmviz.learning.machines.svm import SVM
from svmviz.scene.scene import InputError
from svmviz.ui.shell import application
from tests.ui.recording import read_svg

FOUR = preset("four-points")  # w = (0, 10/3), b = −5/3, and the margin is 0.6 wide
WIDTH = Question(QuestionKind.NUMBER, "How wide?", "width", hint="‖w‖ is {norm}.", reason="Because b is {b}.")


@pytest.fixture
def saved(tmp_path):
    def saved(*steps, title="Test"):
        (path := tmp_path / "test.svmlesson").write_text(lesson_to_text(Lesson(title, steps)), "utf-8")
        return path

    return saved


@pytest.fixture
def page(run, saved, tmp_path):
    def page(*steps, flags=(), **words):
        assert run("handout", saved(*steps, **words), "-o", tmp_path / "out.html", *flags).status == 0
        return (tmp_path / "out.html").read_text("utf-8")

    return page


def words_of(source):
    return html.unescape(re.sub(r"<style>.*</style>|<[^>]*>", "", source, flags=re.DOTALL))


def drawings(source):
    return [base64.b64decode(code).decode() for code in re.findall(r'svg\+xml;base64,([^"]*)', source)]


def test_a_hiding_question_is_given_away_nowhere_not_even_by_another_step(page):
    shows = Step(FOUR.but(machine=SVM(1000)), text="It is {width} wide.", layout=("alpha", "solution"))
    asks = Step(FOUR, text="Of {points} points, w = {w}.", layout=("gram", "alpha"), question=WIDTH)
    hidden, answered = page(shows, asks), page(shows, asks, flags=["--answers"])
    for secret in ("It is 0.6", "3.333", "1.667", "Because", "yαξ", "support vector", "Worked solution"):
        assert secret in words_of(answered) + "".join(drawings(answered)), secret
        assert secret not in words_of(hidden) + "".join(drawings(hidden)), secret
    assert answered.count('alt="α values"') == 2
    assert "Of 4 points, w = ____." in words_of(hidden)
    assert re.findall('alt="([^"]*)"', hidden) == ["Plot of 4 points", "Plot of 4 points", "Gram matrix"]
    # No shading, dashed margin or ring; and the fit has no say in what is drawn at all.
    assert not re.search("<image|dasharray=.[0-9]", drawings(hidden)[0])
    assert drawings(page(replace(asks, scene=FOUR.but(machine=SVM(0.01)))))[0] == drawings(hidden)[0]


def test_what_takes_no_fit_is_kept_back_too_when_it_is_asked_for(page):
    question = Question(QuestionKind.NUMBER, "And k?", "gram:1,3", hides=False)
    step = Step(FOUR, text="k is {gram:3,1}.", layout=("gram",), toggles=frozenset({"hide"}), question=question)
    source = page(step)
    assert ("k is ____." in source, "Gram" in source) == (True, False)


def test_no_panel_of_another_step_fits_the_model_that_is_asked_about(page):
    other = Step(FOUR.but(kernel=Gaussian()), layout=("kernel-table", "alpha"))
    source = page(Step(FOUR, question=WIDTH), other)
    assert re.findall('alt="([^"]*)"', source) == ["Plot of 4 points", "Plot of 4 points", "α values"]


def test_a_step_is_drawn_with_its_view_state_and_its_pins_are_hidden_with_the_answer(page):
    step = Step(FOUR, layout=("gram",), view_state={"gram": {"mode": "signed"}, "pins": [{"label": "earlier"}]})
    plot, gram, hidden, _ = drawings(page(step)) + drawings(page(replace(step, question=WIDTH)))
    assert ("earlier" in plot, "yᵢyⱼ" in gram, "earlier" in hidden) == (True, True, False)


def test_users_text_stays_text(page):
    evil = "<script>x</script>&"
    scene = FOUR.but(data=replace(FOUR.data, columns=(evil, "y"), classes=("<img src=x>", "=1+1")))
    choice = Question(
        QuestionKind.CHOICE, evil, options=(Option(evil), Option("Yes", "errors = 0")), hint=evil, reason=evil
    )
    source = page(Step(scene, evil, evil, evil, question=choice), flags=["--answers"], title=evil)
    assert not re.search(r"<script|<img src=x|href=|url\(|src=\"(?!data:)", source)
    assert f"(a) {evil}\n(b) Yes" in words_of(source)
    assert "Answer: (b)" in words_of(source)
    assert evil in ElementTree.fromstring(drawings(source)[0]).itertext()


def test_a_pdf_holds_the_pictures(run, saved, tmp_path):
    assert run("handout", saved(Step(FOUR, layout=("alpha",))), "-o", tmp_path / "out.PDF").status == 0
    assert (tmp_path / "out.PDF").read_bytes().count(b"/Subtype /Image") == 2


def test_a_question_its_options_and_its_answer_share_a_page(run, saved, tmp_path, monkeypatch):
    def noted(painter, rows, *rest):
        pages.append(" ".join(box.content[0] for row in rows for _, box in row.boxes if type(box.content) is tuple))

    pages = []
    monkeypatch.setattr(formats, "paint_rows", noted)
    options = tuple(Option(f"choice {at}", "points = 4") for at in range(5))
    question = Question(QuestionKind.CHOICE, "Which?", options=options)
    steps = [Step(FOUR, text="Words.\n\n" * at, layout=(), question=question) for at in range(9)]
    assert run("handout", saved(*steps), "-o", tmp_path / "out.pdf").status == 0
    assert len(pages) > 3
    assert all(page.count("choice") == 5 * page.count("Which?") == 5 * page.count("Answer") for page in pages)
    assert sum(page.count("Which?") for page in pages) == 9


def test_a_warning_stands_under_the_plot_where_no_point_can_be(page):
    (drawing,) = drawings(page(Step(preset("overlap").but(machine=SVM(np.inf)), layout=())))
    marks = read_svg(drawing.encode())
    box = marks.one(fill=STYLE.warning)
    assert box.top >= PLOT.height() > max(mark.y for mark in marks.all(fill=STYLE.sides[1]))


def test_a_step_with_no_panels_does_not_get_those_of_the_step_before(page):
    steps = Step(FOUR, layout=("gram",)), Step(preset("xor")), Step(preset("blobs"), layout=())
    assert len(drawings(page(*steps))) == 2 + 2 + 1


def solved_apart(table, penalty):
    """The points as the sheet lists them, solved by LIBSVM."""
    cells = np.array(re.findall(r"<td>(.*?)</td>", table.replace("−", "-")), dtype=float).reshape(-1, 4)
    points, signs = cells[:, 1:3], cells[:, 3]
    assert np.isin(points, range(-3, 4)).all()
    svm = SVC(kernel="linear", C=penalty, tol=1e-10).fit(points, signs)
    alpha = np.abs(svm.dual_coef_[0])
    assert [float(Fraction(each).limit_denominator(50)) for each in alpha] == pytest.approx(alpha, abs=1e-5)
    return svm, alpha, np.linalg.norm(svm.coef_), signs * svm.decision_function(points)


def check_key(sheets):
    with (sheets / "key.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert list(rows[0]) == ["variant", "question", "answer", "tolerance"]
    for variant, path in enumerate(sorted(sheets.glob("*.html")), 1):
        key = {int(row["question"]): row for row in rows if int(row["variant"]) == variant}
        first, second = re.findall(r"<table>.*?</table>", path.read_text("utf-8"), re.DOTALL)
        hard, alpha, norm, _ = solved_apart(first, 1e4)
        assert key[1]["answer"].split() == [str(index + 1) for index in sorted(hard.support_)]
        _, _, soft_norm, margins = solved_apart(second, 1)
        objective = soft_norm**2 / 2 + np.maximum(1 - margins, 0).sum()
        numbers = [float(key[question]["answer"]) for question in (2, 3, 4, 6)]
        assert numbers == pytest.approx([2 / norm, hard.intercept_[0], alpha.sum(), objective], abs=1e-4)
        assert [float(key[question]["tolerance"]) for question in (2, 3)] == pytest.approx([numbers[0] / 100, 0.01])
        if abs(margins).min() > 1e-6:  # on the boundary itself, LIBSVM's rounding decides
            assert key[5]["answer"] == ("c" if margins.min() < 0 else "b" if margins.min() < 1 - 1e-6 else "a")
    return len(rows)


def test_the_homeworks_key_is_right_and_its_sheets_are_always_the_same(run, tmp_path):
    assert run("handout", "homework", "--variants", 2, "-o", tmp_path / "a").status == 0
    assert check_key(tmp_path / "a") == 2 * 6
    assert run("handout", "homework.svmlesson", "--variants", 1, "-o", tmp_path / "b").status == 0
    first, second, again = (
        (tmp_path / name).read_bytes() for name in ("a/variant-001.html", "a/variant-002.html", "b/variant-001.html")
    )
    assert first == again
    assert drawings(first.decode()) != drawings(second.decode())


def test_the_draws_never_change():
    """Sheets that were handed out must still match a key that is made later."""
    points = next(draws(Fresh(3, -3, 3), 1, 1, separable=True))
    assert (points.values.tolist(), points.labels.tolist()) == ([[2, 3], [1, -1], [-2, -1]], [1, 0, 1])


def test_the_key_runs_nothing_in_a_spreadsheet(run, saved, tmp_path):
    goal, bias = (
        Question(QuestionKind.GOAL, "Do it", "-1 > b * 2", hides=False),
        Question(QuestionKind.NUMBER, "b?", "b", tolerance=1e-7),
    )
    done = run(
        "handout", saved(Step(FOUR, question=goal), Step(FOUR, question=bias)), "--variants", 1, "-o", tmp_path / "a"
    )
    assert (tmp_path / "a/key.csv").read_text().splitlines()[1:] == ["1,1,'-1 > b * 2,0", "1,2,-1.666666667,0.0000001"]
    assert "No step asks for fresh points" in done.err


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (Step(FOUR, fresh=SAME), "step before, which has none"),
        (Step(FOUR.but(kernel=Gaussian()), fresh=Fresh()), "linear or polynomial kernel"),
        (Step(FOUR.but(machine=SVM(0.0123)), fresh=Fresh()), "too long for hand work"),
        (Step(FOUR, fresh=Fresh(), question=replace(WIDTH, about="alpha:9")), "no one number for α of point 9"),
        (Step(FOUR, question=replace(WIDTH, about="girth")), "“girth” is no number, and no name"),
    ],
)
def test_variants_that_cannot_be_made_say_why_and_leave_nothing(run, saved, tmp_path, monkeypatch, step, cause):
    monkeypatch.setattr(variants, "MOST_DRAWS", 4)
    done = run("handout", saved(step), "--variants", 2, "-o", tmp_path / "sheets")
    assert (done.status, cause in done.err, (tmp_path / "sheets").exists()) == (2, True, False), done.err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("homework --variants 2 -o .", "already holds notes.txt"),
        ("homework --variants 2 -o notes.txt", "cannot be used as a folder"),
        ("homework --variants 0 -o new", "from 1 to 999"),
        ("homework --variants 2 -o new.pdf", "name of a file"),
        ("homework -o new", "must end in .html or .pdf"),
        ("housework -o new.html", "none of the lessons"),
        ("notes.txt -o new.html", "no lesson"),
    ],
)
def test_bad_requests_touch_nothing(run, tmp_path, monkeypatch, words, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text("1,2,a\n3,4,b\n")
    done = run("handout", *words.split())
    assert (done.status, cause in done.err, [path.name for path in tmp_path.iterdir()]) == (2, True, ["notes.txt"])


def test_a_folder_is_written_whole_or_not_at_all(tmp_path):
    with pytest.raises(InputError, match="was not written"):
        atomic.write_folder(tmp_path / "new", {"first": "1", "no/such": "2"})
    assert list(tmp_path.iterdir()) == []


def test_fresh_points_are_saved_and_checked():
    text = lesson_to_text(course_lesson("homework"))
    assert [step.fresh for step in lesson_from_text(text).steps] == [Fresh(5), SAME, SAME, SAME, Fresh(6), SAME]
    document = json.loads(text)
    for bad in (True, "new", {"points": 1}, {"points": 2.5}, {"from": 3}, {"from": 0, "to": 1}, {"count": 4}):
        document["steps"][0]["fresh"] = bad
        with pytest.raises(InputError, match=r"damaged in step 1: .*(fresh|points)"):
            lesson_from_text(json.dumps(document))


def test_the_window_opens_a_shipped_lesson_by_name(run, monkeypatch):
    opened = []
    monkeypatch.setattr(
        application, "run_window", lambda _, path, __, lesson, *flags: opened.append((path, lesson.title)) or 0
    )
    assert (run("margin").status, opened) == (0, [(None, "The maximum margin")])


def test_a_compared_model_has_a_picture_unless_a_question_is_about_the_points(page):
    two = Step(FOUR.comparing().but(kernel=Gaussian(0.5)), layout=())
    assert re.findall(r'alt="Plot of 4 points: ([^"]*)"', page(two)) == ["Linear", "Gaussian, σ = 0.5"]
    assert page(two, Step(FOUR, question=WIDTH)).count('alt="Plot of 4 points') == 2
