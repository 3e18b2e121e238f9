"""What a table is taken for when nothing is said about it."""

import numpy as np
import pytest
from sklearn import datasets

import svmviz
from svmviz.io.reading import read, read_text
from svmviz.io.reading.choice import Choice, ChoiceError, UnclearLabel
from svmviz.io.reading.first import first_model, with_machine
from svmviz.io.reading.importing import with_test_file
from svmviz.io.reading.new_rows import new_rows
from svmviz.io.scene_file import scene_from_text, scene_to_text
from svmviz.learning.machines.regression import SVR
from svmviz.learning.machines.svm import SVM
from svmviz.learning.tasks import ONE_CLASS, TWO_CLASSES
from svmviz.scene.scene import InputError
from tests.scene.samples import TABLES, bunch_as_csv, text

N = 240
_rng = np.random.default_rng(0)
A, B, C, NOISE = _rng.normal(size=(4, N)).round(2)
KIND = np.where(A + B + 0.3 * NOISE > 0, "oak", "ash")
COLOUR = _rng.choice(["red", "green", "blue"], N)
FLAG, CODE, *SCORES = _rng.integers(0, [[2], [4], [6], [6], [6], [6]], size=(6, N))
SUM = (3 * A - B + 2 * (COLOUR == "red") + 0.3 * NOISE).round(2)


def opened(columns, header=True, **choice):
    rows = zip(*(np.asarray(cells).tolist() for cells in columns.values()), strict=True)
    return first_model(read_text(text([list(columns)] * header + list(rows))), Choice(**choice))


LABELS = {
    "last": ({"p": A, "q": COLOUR, "r": B, "s": KIND}, "s"),
    "last, though the first is text too": ({"q": COLOUR, "p": A, "r": B, "s": KIND}, "s"),
    "last, though nothing predicts it": ({"q": COLOUR, "p": A, "r": B, "s": FLAG}, "s"),
    "first, before measurements": ({"s": KIND, "p": A, "q": B, "r": C}, "s"),
    "first, before a code": ({"s": KIND, "p": A, "q": B, "r": CODE}, "s"),
    "first, before a year": ({"s": COLOUR, "p": A, "q": B, "year": 2007 + CODE}, "s"),
    "first, before a series": ({"s": KIND, **{f"v{at}": SCORES[at] for at in range(4)}, "v4": A > 0, "v5": CODE}, "s"),
    "first, by a weak name": ({"Purchase": KIND, "p": A, "q": B, "r": FLAG}, "Purchase"),
    "named, in the middle": ({"p": A, "Survived": FLAG, "q": B, "r": COLOUR}, "Survived"),
    "a target outranks a class": ({"class": COLOUR, "p": A, "target": FLAG, "q": B}, "target"),
    "y beside x is a coordinate": ({"s": KIND, "x": A, "y": B}, "s"),
    "continuous, after text": ({"p": A, "q": B, "r": COLOUR, "s": SUM}, "s"),
    "continuous, with text first": ({"r": COLOUR, "p": A, "q": B, "s": SUM}, "s"),
    "a price, first": ({"price": SUM, "p": A, "q": B, "r": C}, "price"),
    "before a remark": ({"p": A, "q": B, "s": KIND, "r": [f"note {at}" for at in range(N)]}, "s"),
    "before an empty column": ({"p": A, "q": B, "s": KIND, "r": [""] * N}, "s"),
}


@pytest.mark.parametrize(("columns", "label"), LABELS.values(), ids=LABELS)
def test_the_label_is_found_by_its_name_or_its_place(columns, label):
    assert opened(columns).predicted == label


DOUBTS = {
    "two sure names": ({"survived": FLAG, "p": A, "class": COLOUR, "q": B}, ["survived", "class"]),
    "classes amid measurements": ({"p": A, "s": KIND, "q": B, "r": C}, ["s", "r"]),
    "a price in the middle": ({"p": A, "price": SUM, "q": B, "r": C}, ["price", "r"]),
    "a price before text that nothing predicts": ({"p": A, "q": B, "price": SUM, "r": FLAG}, ["price", "r"]),
    "a class that nothing predicts": ({"class": COLOUR, "p": A, "q": B, "r": KIND}, ["class", "r"]),
    "a price first and a code last": ({"price": SUM, "p": A, "q": B, "r": CODE}, ["price", "r"]),
}


@pytest.mark.parametrize(("columns", "names"), DOUBTS.values(), ids=DOUBTS)
def test_a_label_in_doubt_is_asked_for(columns, names):
    with pytest.raises(UnclearLabel) as asked:
        opened(columns)
    assert asked.value.names == names
    assert [opened(columns, label=name).predicted for name in names] == names


def test_with_no_header_classes_may_come_first():
    assert opened({"s": CODE + 1, "p": A, "q": B, "r": C}, header=False).predicted == "column 1"


def test_a_flag_that_suits_one_candidate_settles_it():
    columns = DOUBTS["classes amid measurements"][0]
    assert [opened(columns, **choice).predicted for choice in ({"task": TWO_CLASSES}, {"positive": "oak"})] == [
        "s",
        "s",
    ]


def test_an_input_that_gives_the_label_away_is_pointed_out():
    table = read(TABLES / "class-is-input.csv")
    with pytest.raises(UnclearLabel, match="'renewed' or 'class'"):
        first_model(table, Choice())
    assert "The input 'tier' gives 'class' away" in first_model(table, Choice(label="class")).notes[0]
    assert first_model(table, Choice(label="renewed")).notes == ()
    assert "'score' gives 'label' away" in opened({"p": A, "score": B, "label": B > 0}).notes[-1]
    assert opened({"p": A, "q": B + 9 * FLAG, "label": FLAG}).notes == ()
    assert "'cents' gives 's' away" in opened({"p": A, "cents": 100 * SUM, "s": SUM}).notes[-1]


@pytest.mark.parametrize(
    ("cells", "classes"),
    [
        (np.arange(N) % 40, 40),
        (np.arange(N) % 12 + 1, 12),
        (CODE * 10, 4),
        (np.arange(N) % 30 * 7 + 100, 30),
        (np.random.default_rng(1).poisson(3, N), None),
        (np.rint(10 + 3 * A).astype(int) - int(np.rint(10 + 3 * A).min()), None),
        (np.arange(N) * 7 % 90 + 18, None),
        (CODE / 2, None),
    ],
)
def test_whole_numbers_are_classes_if_they_are_few_or_are_codes(cells, classes):
    scene = opened({"p": A, "q": B, "s": cells}).scene
    assert (None if isinstance(scene.machine, SVR) else len(scene.data.classes)) == classes


@pytest.mark.parametrize("spelled", [str, "k{}".format])
def test_a_hundred_classes_are_told_apart_and_more_are_refused(spelled):
    def table(count, **choice):
        return opened({"p": range(400), "q": [1.5, 2] * 200, "s": [spelled(at % count) for at in range(400)]}, **choice)

    assert (len(table(100).scene.data.classes), table(100).scene.spec.multiclass) == (100, "ovo")
    with pytest.raises(ChoiceError, match="101 different values, and the limit is 100 classes"):
        table(101)
    assert table(101, positive=spelled(7)).scene.labelling.side_names == ("the rest", spelled(7))


@pytest.mark.parametrize(
    ("others", "count"), [(["EU", "AS"], 60), (["yes", "no"], 40), (["YES", "NO"], 40), ("01", 40)]
)
def test_na_is_a_value_only_among_short_codes(others, count):
    cells = [*others, "NA"] * 20
    assert len(opened({"p": A[:60], "q": B[:60], "label": cells}).scene.rows) == count
    names = opened({"p": A[:60], "zone": cells, "label": KIND[:60]}).scene.input_names
    assert ("zone = NA" in names) == (count == 60)


ODD_COLUMNS = {
    "customer_id": 5000 + np.arange(N),
    "name": [f"Person {at}" for at in range(N)],
    "joined": [f"2021-03-{at % 28 + 1:02}" for at in range(N)],
    "ticket": [f"PC {at}" if at % 3 == 0 else 7000 + at for at in range(N)],
    "country": ["Peru"] * N,
    "p": A,
    "rooms": [["1", "2", "3+"][at % 3] for at in range(N)],
    "StoreID": CODE + 1,
    "town": [f"t{at % 30}" if at < 200 else f"u{at}" for at in range(N)],
    "label": KIND,
}


def test_odd_columns_are_passed_over_or_taken_for_text_and_cost_no_rows():
    result = opened(ODD_COLUMNS)
    scene = result.scene
    assert result.passed_over == {
        "customer_id": "identifier",
        "joined": "dates",
        "ticket": "codes",
        "country": "constant",
    }
    assert (len(scene.rows), scene.data.name_column) == (N, "name")
    assert scene.input_names[:6] == ["p", "rooms = 1", "rooms = 2", "rooms = 3+", "StoreID = 1", "StoreID = 2"]
    assert (len(scene.input_names), scene.input_names[-1]) == (1 + 3 + 4 + 30 + 1, "town = (other)")


def test_a_scene_keeps_all_of_its_table(tmp_path):
    data = scene_from_text(scene_to_text(opened(ODD_COLUMNS, features=("p", "StoreID")).scene)).data
    assert {*data.columns, data.name_column, data.label_column} == set(ODD_COLUMNS)
    at = data.columns.index("ticket")
    assert data.cell(at, data.values[1, at]) == "7001"
    digits = datasets.load_digits()
    scene = first_model(read(bunch_as_csv(tmp_path / "digits.csv", digits)), Choice(features=("9", "10"))).scene
    np.testing.assert_array_equal(scene_from_text(scene_to_text(scene)).data.values, digits.data)


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("third", [COLOUR[::-1], ["many"] * (N - 9) + ["2"] * 9])
def test_a_table_needs_no_numbers(header, third):
    scene = opened({"p": COLOUR, "q": np.where(A > 0, "up", "down"), "r": third, "label": KIND}, header).scene
    assert (len(scene.rows), len(scene.input_columns), scene.data.classes) == (N, 3, ("ash", "oak"))


@pytest.mark.parametrize(
    ("columns", "scaling"),
    [
        ({"p": A, "q": 9 * A[::-1]}, "none"),
        ({"p": A, "q": 11 * A[::-1]}, "standard"),
        ({"p": 1000 * A}, "none"),
        ({"p": A, "q": B, "r": C}, "standard"),
        ({"p": A, "q": COLOUR}, "standard"),
        ({"p": A[:12], "q": 1000 * B[:12], "r": C[:12]}, "none"),
        ({"p": A[:13], "q": 1000 * B[:13], "r": C[:13]}, "standard"),
    ],
)
def test_scaling(columns, scaling):
    columns = columns | {"label": KIND[: len(columns["p"])]}
    assert (opened(columns).scene.scaling, opened(columns, scaling="range").scene.scaling) == (scaling, "range")


@pytest.mark.parametrize("unit", [1e-4, 1, 1e6])
def test_regression_does_as_well_in_any_unit(unit):
    scene = opened({"p": A, "q": B, "r": COLOUR, "s": SUM * unit}).scene
    assert scene.machine.epsilon == pytest.approx(SUM.std() * unit / 10, rel=0.005)
    assert scene.train().model.error / unit == pytest.approx(0.3, abs=0.04)
    assert (with_machine(scene, SVM).machine, with_machine(with_machine(scene, SVM), SVR).machine) == (
        SVM(),
        scene.machine,
    )


def test_a_task_without_labels_does_not_learn_from_the_file_s():
    assert opened({"p": A, "q": B, "s": KIND}, task=ONE_CLASS).scene.input_names == ["p", "q"]
    assert opened({"p": A, "q": B, "s": C}, task=ONE_CLASS).scene.input_names == ["p", "q", "s"]


@pytest.mark.parametrize("prefix", ["S", "10"])
@pytest.mark.parametrize("heading", ["subject", "PatientID", "who"])
def test_the_subject_is_guessed_and_is_no_input(heading, prefix):
    table = read_text((TABLES / "repeats.csv").read_text().replace("subject", heading).replace("S", prefix))
    scene = first_model(table, Choice()).scene
    assert (scene.data.columns[scene.spec.groups], len(scene.input_names)) == (heading, 6)
    assert np.bincount(scene.sample.groups).tolist() == [3] * 60
    assert first_model(table, Choice(groups="none")).scene.sample.groups is None


def test_ordinary_text_is_no_subject_unless_it_is_named_as_one():
    columns = {"student": np.where(FLAG, "Yes", "No"), "town": [f"t{at % 30}" for at in range(N)], "p": A, "q": B}
    assert opened(columns | {"label": KIND}).scene.sample.groups is None
    scene = opened(columns | {"label": KIND}, groups="town").scene
    assert (scene.sample.groups.max(), len(scene.input_names)) == (29, 4)
    aged = {"age": 20 + np.arange(N) // 4, "p": np.arange(N) + A, "q": np.arange(N) + B, "label": np.arange(N) > 99}
    assert opened(aged).scene.sample.groups is None


def test_the_points_lie_on_their_class_s_colour():
    scene = first_model(read(TABLES / "slice.csv"), Choice()).scene
    model = scene.train().model
    assert np.mean(model.predict(scene.projection.slice.inputs_at(scene.projection.points)) == scene.labels) > 0.95


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (["Male", "male", "Male", "FEMALE"], ("FEMALE", "Male")),
        (["café", "cafe\u0301", "café", "tea"], ("café", "tea")),
        (["AA", "Aa", "aa", "AA"], ("AA", "Aa", "aa")),
    ],
)
def test_spellings_of_one_word_are_one_value(cells, levels):
    scene = opened({"p": A[:40], "q": cells * 10, "label": KIND[:40]}).scene
    assert (scene.data.levels[1], scene.inputs[:, 1:].sum()) == (levels, 40)


def test_spellings_of_one_class_are_one_class():
    assert opened({"p": A[:6], "q": B[:6], "label": ["Yes", "yes", "yes", "No", "no", "no"]}).scene.class_counts == {
        "no": 3,
        "yes": 3,
    }


def test_a_unit_is_dropped_and_a_dash_is_a_gap_in_new_rows_too():
    cells = ["-", *(f"{value} kg" for value in A[1:])]
    scene = opened({"p": cells, "q": B, "label": KIND}).scene
    assert scene.inputs[:, 0].tolist() == [np.median(A[1:]), *A[1:]]
    rows = new_rows(scene, read_text("p,q\n-,1\n2 kg,1\n"))
    assert (rows.unusable, rows.values[1].tolist()) == ({}, [2, 1])


def test_a_test_file_without_the_label_is_told_so():
    with pytest.raises(InputError, match="lacks the label's column 'outcome'"):
        with_test_file(opened({"p": A, "q": FLAG, "outcome": KIND}), read_text("p,q\n1,0\n2,1\n"))


def test_python_keeps_copies_on_one_side_of_a_fold():
    X, y = np.tile(np.column_stack([A, B, C])[:60], (3, 1)), np.tile(FLAG[:60], 3)
    assert svmviz.fit(X, y, svmviz.Gaussian(0.2), svmviz.SVM(100)).cv_scores["accuracy"] < 0.7
