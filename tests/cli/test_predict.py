import csv
import io

import numpy as np
import pytest
from scipy.io import savemat
from sklearn.datasets import load_iris
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC, SVR, OneClassSVM

from svmviz.learning.machines.registry import MACHINES

IRIS = load_iris()
X, SPECIES = IRIS.data[::3], IRIS.target_names[IRIS.target][::3]
NEW = IRIS.data[1::6]
GAUSSIAN = {"gamma": 0.5, "tol": 1e-9}
# The hard margin between these is f = x − 1.
LINE = "id,x,y,kind\nA,0,0,low\nB,0,1,low\nC,2,0,high\nD,2,1,high\n"


def text_of(*columns, header):
    return "\n".join([header, *(",".join(map(str, row)) for row in zip(*columns, strict=True))]) + "\n"


def cells_of(text):
    return list(csv.reader(io.StringIO(text)))


def answers(result):
    assert result.status == 0, result.err
    rows = cells_of(result.out)[1:]
    return [row[-2] for row in rows], [float(row[-1]) if row[-1] else None for row in rows]


@pytest.fixture
def train(run, tmp_path):
    """Saves a scene, and gives a function that predicts rows with it."""

    def train(table, *flags):
        (tmp_path / "train").write_text(table, "utf-8")
        fitted = run("fit", tmp_path / "train", *flags, "--save", tmp_path / "s.svmviz", "--json")

        def predict(rows, *more):
            if isinstance(rows, str):
                (tmp_path / "rows.csv").write_text(rows, "utf-8")
                rows = tmp_path / "rows.csv"
            return run("predict", tmp_path / "s.svmviz", rows, *more)

        predict.fitted = fitted.json
        return predict

    return train


@pytest.fixture
def line(train):
    return train(LINE, "--C", "inf", "--positive", "high")


@pytest.fixture
def iris(train):
    table = text_of(*X.T, SPECIES, header="a,b,c,d,species")
    return lambda *flags: train(table, "--scale", "none", "--train-on", *flags)


REORDERED = text_of(*NEW.T[::-1], header="d,c,b,a")


def test_two_classes_agree_with_scikit_learn(iris):
    predicted, decision = answers(iris("all", "--sigma", 1, "--scale", "standard", "--positive", "setosa")(REORDERED))
    theirs = make_pipeline(StandardScaler(), SVC(**GAUSSIAN)).fit(X, SPECIES == "setosa")
    assert decision == pytest.approx(theirs.decision_function(NEW), abs=1e-5)
    assert predicted == np.where(theirs.predict(NEW), "setosa", "the rest").tolist()


def test_many_classes_agree_with_scikit_learn(iris):
    predicted, decision = answers(iris("all", "--sigma", 1, "--multiclass", "ovr")(REORDERED))
    theirs = OneVsRestClassifier(SVC(**GAUSSIAN)).fit(X, SPECIES)
    assert predicted == theirs.predict(NEW).tolist()
    assert decision == pytest.approx(theirs.decision_function(NEW).max(axis=1), abs=1e-5)
    predicted, decision = answers(iris("all", "--sigma", 1)(REORDERED))
    assert predicted == OneVsOneClassifier(SVC(**GAUSSIAN)).fit(X, SPECIES).predict(NEW).tolist()
    assert np.rint(decision).tolist() == [2] * len(NEW)  # the winner's votes


def test_regression_with_indicators_agrees_with_scikit_learn(iris):
    predict = iris(
        "a", "species", "--machine", "svr", "--label", "d", "--sigma", 1, "--scale", "range", "--C", 1, "--epsilon", 0.1
    )
    kinds = IRIS.target_names[IRIS.target][1::6]
    predicted, decision = answers(predict(text_of(kinds, NEW[:, 0], header="species,a")))
    old, new = (np.c_[x[:, 0], names[:, None] == IRIS.target_names] for x, names in ((X, SPECIES), (NEW, kinds)))
    theirs = make_pipeline(MinMaxScaler((-1, 1)), SVR(**GAUSSIAN)).fit(old, X[:, 3])
    assert decision == pytest.approx(theirs.predict(new), abs=1e-5)
    assert list(map(float, predicted)) == decision
    unseen = predict("species,a\nsetosa,5\nrose,5\n")
    assert answers(unseen)[1] == pytest.approx(theirs.predict([[5, 1, 0, 0], [5, 0, 0, 0]]), abs=1e-5)
    assert "1 row with a value that no training row has: line 3 ('rose' in species)" in unseen.err
    shouted = predict("species,a\nSETOSA,5\n")
    assert answers(shouted)[1] == pytest.approx(answers(unseen)[1][:1])
    assert "1 row with a value in another letter case, taken as the same: line 2 ('SETOSA' in species)" in shouted.err


def test_one_class_agrees_with_scikit_learn(iris):
    predicted, decision = answers(iris(*"abcd", "--machine", "one-class", "--nu", 0.3, "--sigma", 1)(REORDERED))
    theirs = OneClassSVM(nu=0.3, **GAUSSIAN).fit(X)
    assert predicted == list(map(str, theirs.predict(NEW)))
    assert decision == pytest.approx(theirs.decision_function(NEW), abs=1e-5)


@pytest.mark.parametrize("machine", MACHINES)
def test_every_machine_says_of_its_training_rows_what_the_fit_does(train, machine):
    table = text_of(*X[17:].T, SPECIES[17:], header="a,b,c,d,species")
    predict = train(table, "--machine", machine, "--train-on", "all", "--scale", "standard")
    predicted, decision = answers(predict(table))
    winning = [np.max(scores) for scores in predict.fitted["decision"]]  # where there is an F for each class
    assert decision == pytest.approx(winning, abs=1e-8)
    assert predicted == predict.fitted.get("predicted", predicted)


def test_cells_and_headings_stay_as_written(line):
    rows = [["", "Y", "note", "x", "note"], ["007", "1.50", 'a, "b"', "-1e0", "é"], ["008", "-.5", "=1+1", "+3.0", ""]]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    result = line(text.getvalue())
    rows[2][2] = "'=1+1"
    assert [row[:-2] for row in cells_of(result.out)] == rows
    assert cells_of(result.out)[0][-2:] == ["predicted", "decision"]
    assert answers(result) == (["low", "high"], pytest.approx([-2, 2]))


def test_a_row_that_cannot_be_scored_keeps_its_place(line):
    result = line("id,x,y\na,,1\nb,3,1\nc,tall,1\n,,\n\nd,1,2,3\ne,,0\nf,0,0\n", "--gaps", "skip")
    assert [row[0] for row in cells_of(result.out)[1:]] == ["a", "b", "c", "", "d", "e", "f"]
    assert answers(result)[0] == ["", "high", "", "", "", "", "low"]
    assert cells_of(result.out)[5] == ["d", "1", "2,3", "", ""]
    reasons = "line 2 and 1 more (no x)", "line 4 ('tall' in x is no", "line 5 (it is blank)", "line 7 (4 cells"
    assert all(text in result.err for text in ("5 of 7 rows could not be scored", *reasons))


def test_a_gap_in_a_new_row_gets_the_training_median(iris):
    predict = iris("a", "b", "--sigma", 1)
    result = predict("a,b\n5,3\n,3.5\n6,NA\n")
    assert answers(result) == answers(predict(f"a,b\n5,3\n{np.median(X[:, 0])},3.5\n6,{np.median(X[:, 1])}\n"))
    assert "Scored 2 rows with a gap, filled as in training: line 3 (a), line 4 (b)." in result.err


def test_a_first_row_of_words_is_not_taken_for_the_header(line):
    result = line("id,x,y\na,tall,wide\nb,3,1\n")
    assert cells_of(result.out)[:2] == [["id", "x", "y", "predicted", "decision"], ["a", "tall", "wide", "", ""]]


def test_a_column_of_mostly_text_still_gives_its_numbers(line):
    assert answers(line("id,x,y\na,3,1\nb,big,1\nc,small,1\n"))[0] == ["high", "", ""]


def test_a_row_where_f_overflows_is_not_scored(train):
    result = train(LINE, "--degree", 10)("x,y\n1e40,1e40\n0,0\n")
    assert answers(result)[0] == ["", "low"]
    assert "1 of 2 rows" in result.err


def test_a_missing_column_is_named(line):
    result = line("x,height\n1,2\n")
    assert (result.status, result.out) == (2, "")
    assert "lacks the model's column 'y'" in result.err


def test_earlier_answers_are_kept(line):
    result = line("x,y,predicted,decision\n3,0,old,0.25\n")
    header, row = cells_of(result.out)
    assert header[2:] == ["predicted", "decision", "predicted (2)", "decision (2)"]
    assert row[2:5] == ["old", "0.25", "high"]
    assert "'predicted (2)'" in result.err


@pytest.mark.parametrize(
    "rows",
    [
        "y;x;kind\n0,5;2,5;\n1;0,5;other\n",
        "2.5 0.5\n0.5 1\n",
        "@relation r\n@attribute y real\n@attribute x real\n@data\n0.5,2.5\n1,0.5\n",
        "3 1:2.5 2:0.5\n3 1:0.5 2:1\n",
    ],
)
def test_other_formats(line, rows):
    assert answers(line(rows)) == (["high", "low"], pytest.approx([1.5, -0.5]))


def test_a_matrix_keeps_all_its_digits_and_a_scene_gives_its_rows(line, tmp_path):
    savemat(tmp_path / "new.mat", {"X": [[0.1 + 0.2, 0], [3, 1], [4, 1]]})
    result = line(tmp_path / "new.mat")
    assert cells_of(result.out)[1][:3] == ["0.30000000000000004", "0", "low"]
    assert "taken for x, y" in result.err
    assert answers(line(tmp_path / "s.svmviz"))[0] == ["low", "low", "high", "high"]


def test_libsvm_rows_may_leave_out_the_last_feature(train):
    predict = train("-1 1:0 3:1\n-1 2:1 3:1\n1 1:0 3:3\n1 2:1 3:3\n", "--train-on", "all", "--C", "inf")
    assert answers(predict("0 1:5\n0 2:1\n"))[1] == pytest.approx([-2, -2])


def test_rows_with_no_header_may_lack_a_label_that_came_first(train):
    predict = train("a,0,0,7\na,0,1,8\nb,2,0,9\nb,2,1,6\n", "--C", "inf")
    assert answers(predict("3,0,5\n"))[1] == answers(predict("a,3,0,5\n"))[1] == pytest.approx([2])


def test_dates_are_predicted_and_stay_dates(train):
    predict = train("day,sales\n" + "".join(f"2021-03-0{day},{day}.5\n" for day in range(1, 8)), "--machine", "svr")
    result = predict("day\n2021-03-04\n2021-03-05\n")
    assert cells_of(result.out)[1][0] == "2021-03-04"
    assert answers(result)[1] == pytest.approx([4.5, 5.5], abs=0.1)


def test_a_single_column_whose_name_has_a_space(train):
    predict = train("body mass,kind\n0,a\n0,a\n2,b\n2,b\n", "--C", "inf")
    assert answers(predict('body mass\n3.5\n""\n0.5\n'))[0] == ["b", "", "a"]


def test_the_file_holds_what_is_printed_and_replaces_no_input(line, tmp_path):
    rows = "x,y\n3,0\n"
    assert line(rows, "-o", tmp_path / "out.csv").out == ""
    assert (tmp_path / "out.csv").read_text("utf-8-sig") == line(rows).out
    assert [line(rows, "-o", tmp_path / name).status for name in ("rows.csv", "s.svmviz")] == [2, 2]
    assert (tmp_path / "rows.csv").read_text() == rows


def test_without_a_fit_nothing_is_written(train, run, tmp_path):
    result = train("x,y,kind\n0,0,a\n1,1,a\n0,1,b\n1,0,b\n", "--C", "inf")("x,y\n1,1\n")
    assert (result.status, result.out) == (1, "")
    assert "the scene comes first" in run("predict", tmp_path / "rows.csv", tmp_path / "s.svmviz").err
