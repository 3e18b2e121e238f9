import numpy as np
import pytest
from sklearn import metrics
from sklearn.datasets import load_iris
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC, SVR

IRIS = load_iris()
X, SPECIES = IRIS.data, IRIS.target_names[IRIS.target]
GAUSSIAN = {"gamma": 0.5, "tol": 1e-9}
ROWS = ["0,0,a", "0,1,a", "2,0,b", "2,1,b"]


@pytest.fixture
def fit(run, tmp_path):
    def fit(training, test=None, *flags):
        for name, lines in (("train.csv", training), ("test.csv", test or [])):
            (tmp_path / name).write_text("\n".join(lines), "utf-8")
        result = run("fit", tmp_path / "train.csv", *["--test", tmp_path / "test.csv"] * bool(test), *flags, "--json")
        assert result.status == 0, result.err
        return result.json

    return fit


def named(heading, names):
    return [f"{heading},x,y,class", *(f"{name},{row}" for name, row in zip(names, ROWS, strict=False))]


@pytest.mark.parametrize(
    ("heading", "names"),
    [
        ("id", ["007", "008", "010", "011"]),
        ("patient_id", ["P-1", "P-2", "P-3", "P-3"]),
        ("", ["0", "1", "2", "3"]),
        ("who", ["Zoë", "<b>Al", "=1+1", "Li Na"]),
    ],
)
def test_an_identifier_names_the_rows_and_is_no_input(fit, heading, names):
    report = fit(named(heading, names), named(heading, names[:1:-1]), "--train-on", "all")
    assert (report["names"], report["test_names"], report["trained_on"]) == (names, names[:1:-1], ["x", "y"])


def test_a_count_from_one_names_nothing(fit):
    assert "names" not in fit(named("id", "1234"))


def test_words_name_the_rows_before_numbers_do(fit):
    assert fit(named("id,name", ["11,Al", "12,Bo", "13,Cy", "14,Di"]))["names"] == ["Al", "Bo", "Cy", "Di"]


def test_names_stay_with_their_rows_past_skipped_ones(fit):
    report = fit([*named("id", "ABCD"), "E,,1,a", "F,3,1,b"], ["class,y,x,id", "a,0,,G", "b,0,3,H"], "--gaps", "skip")
    assert (report["names"], report["test_names"]) == (list("ABCDF"), ["H"])


def test_only_one_of_the_files_need_have_names(fit):
    plain = ["x,y,class", *ROWS]
    assert fit(plain, named("id", "GH"))["test_names"] == ["G", "H"]
    assert fit(named("id", "ABCD"), plain[:2])["test_names"] == [""]


def test_a_test_file_with_no_header_has_its_names_where_the_training_file_does(fit):
    assert fit(named("id", ["17", "18", "20", "31"]), ["45,0,0,a", "52,2,0,b"])["test_names"] == ["45", "52"]


def test_held_out_rows_keep_their_names(fit):
    report = fit(iris_lines(range(150)), None, "--train-on", "all", "--split", 0.3, "--sigma", 1)
    training, test = ([int(name[1:]) for name in report[key]] for key in ("names", "test_names"))
    assert sorted(training + test) == list(range(150))
    assert report["test_scores"]["accuracy"] == np.mean(SPECIES[test] == report["test_predicted"])


def iris_lines(rows):
    return ["id,a,b,c,d,species", *(",".join([f"F{row}", *map(str, X[row]), SPECIES[row]]) for row in rows)]


def class_scores(true, predicted, **average):
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(true, predicted, **average)
    scores = {"precision": precision, "recall": recall, "f1": f1, "accuracy": metrics.accuracy_score(true, predicted)}
    return scores | {"balanced_accuracy": metrics.balanced_accuracy_score(true, predicted)}


def test_two_classes_are_scored_as_scikit_learn_does(fit):
    training, test = np.arange(50, 130, 2), np.arange(51, 150, 3)
    report = fit(iris_lines(training), iris_lines(test), "--train-on", "a", "c", "--sigma", 1)
    theirs = SVC(**GAUSSIAN).fit(X[training, ::2], SPECIES[training])
    for prefix, rows in (("", training), ("test_", test)):
        predicted, decision = theirs.predict(X[rows, ::2]), theirs.decision_function(X[rows, ::2])
        scores = class_scores(SPECIES[rows], predicted, average="binary", pos_label="virginica")
        scores["auc"] = metrics.roc_auc_score(SPECIES[rows], decision)
        assert report[f"{prefix}scores"] == pytest.approx(scores)
        assert report[f"{prefix}decision"] == pytest.approx(decision, abs=1e-5)
        assert report[f"{prefix}predicted"] == predicted.tolist()
        assert report[f"{prefix}names"] == [f"F{row}" for row in rows]
    assert report["test_scores"]["f1"] < 1


def test_many_classes_are_scored_as_scikit_learn_does(fit):
    training, test = np.arange(0, 130, 2), np.arange(21, 150, 3)
    report = fit(iris_lines(training), iris_lines(test), "--train-on", "a", "b", "--sigma", 1, "--multiclass", "ovr")
    theirs = OneVsRestClassifier(SVC(**GAUSSIAN)).fit(X[training, :2], SPECIES[training])
    for prefix, rows in (("", training), ("test_", test)):
        predicted = theirs.predict(X[rows, :2])
        assert report[f"{prefix}scores"] == pytest.approx(class_scores(SPECIES[rows], predicted, average="macro"))
        assert np.array(report[f"{prefix}decision"]) == pytest.approx(theirs.decision_function(X[rows, :2]), abs=1e-5)
        assert report[f"{prefix}predicted"] == predicted.tolist()


def test_regression_is_scored_as_scikit_learn_does(fit):
    training, test = np.arange(0, 150, 2), np.arange(1, 150, 4)
    flags = "--machine", "svr", "--label", "d", "--train-on", "a", "b", "c", "--sigma", 1
    flags += "--scale", "none", "--C", 1, "--epsilon", 0.1
    report = fit(iris_lines(training), iris_lines(test), *flags)
    theirs = SVR(**GAUSSIAN).fit(X[training, :3], X[training, 3])
    for prefix, rows in (("", training), ("test_", test)):
        true, fitted = X[rows, 3], theirs.predict(X[rows, :3])
        scores = {"rms_error": metrics.mean_squared_error(true, fitted) ** 0.5, "r2": metrics.r2_score(true, fitted)}
        assert report[f"{prefix}scores"] == pytest.approx(scores, abs=1e-5)
        assert report[f"{prefix}decision"] == pytest.approx(fitted, abs=1e-5)
        assert report[f"{prefix}names"] == [f"F{row}" for row in rows]
    assert "test_predicted" not in report
