import numpy as np
import pytest
from sklearn import datasets
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC, SVR, OneClassSVM

import svmviz
from tests.scene.samples import BIRDS, VERSION_2, bunch_as_csv

CELLS = np.array([line.split(",") for line in BIRDS.splitlines()[1:]])
WHOLE = np.delete(CELLS, 6, axis=0)  # the rows that have every number
NUMBERS = WHOLE[:, [1, 3, 4]].astype(float)
STANDARD = "--scale", "standard"
MEASURED = "bill", "wing", "mass"


@pytest.fixture
def birds(tmp_path):
    path = tmp_path / "birds.csv"
    path.write_text(BIRDS)
    return path


@pytest.fixture
def fit(run):
    def fit(*words):
        answer = run("fit", "--json", *words)
        assert answer.status == 0, answer.err
        return answer.json

    return fit


def standardised(points):
    return StandardScaler().fit_transform(points)


def test_breast_cancer_matches_scikit_learn(fit, tmp_path):
    cancer = datasets.load_breast_cancer()
    answer = fit(bunch_as_csv(tmp_path / "cancer.csv", cancer), "--train-on", "all", *STANDARD)
    theirs = SVC(kernel="linear", tol=1e-8).fit(standardised(cancer.data), cancer.target)
    assert answer["trained_on"] == list(cancer.feature_names)
    assert answer["decision"] == pytest.approx(theirs.decision_function(standardised(cancer.data)), abs=1e-3)
    assert answer["w"] * cancer.data.std(axis=0) == pytest.approx(theirs.coef_[0], abs=1e-3)
    assert cancer.data @ answer["w"] + answer["bias"] == pytest.approx(answer["decision"])


@pytest.mark.parametrize("load", [datasets.load_wine, datasets.load_digits])
def test_many_classes_match_scikit_learn(fit, tmp_path, load):
    bunch = load()
    bunch.data, bunch.target = bunch.data[:200], bunch.target[:200]
    answer = fit(bunch_as_csv(tmp_path / "table.csv", bunch), "--train-on", "all", "--sigma", 5, *STANDARD)
    points = standardised(bunch.data)
    theirs = SVC(gamma=1 / 50, tol=1e-8, break_ties=True).fit(points, bunch.target)
    assert answer["trained_on"] == list(bunch.feature_names)
    assert answer["predicted"] == list(map(str, theirs.predict(points)))
    assert answer["support"] == sorted(theirs.support_)


def test_diabetes_matches_scikit_learn(fit, tmp_path):
    diabetes = datasets.load_diabetes(scaled=False)
    path, points = bunch_as_csv(tmp_path / "diabetes.csv", diabetes), standardised(diabetes.data)
    answer = fit(path, "--train-on", "all", "--machine", "svr", "--sigma", 2, "--C", 50, "--epsilon", 5, *STANDARD)
    theirs = SVR(gamma=1 / 8, C=50, epsilon=5, tol=1e-8).fit(points, diabetes.target)
    assert (answer["trained_on"], answer["features"]) == (diabetes.feature_names, ["age", "target"])
    assert answer["decision"] == pytest.approx(theirs.predict(points), abs=1e-3)


def test_one_column_is_enough(fit, tmp_path, birds):
    path = tmp_path / "signal.csv"
    path.write_text("signal,class\n1,a\n2,a\n3,a\n6,b\n7,b\n8,b\n")
    for flags in ((), ("--train-on", "all"), ("--train-on", "signal")):
        answer = fit(path, *flags)
        assert -answer["bias"] / answer["w"][0] == pytest.approx(4.5)
    assert len(fit(birds, "--train-on", "mass")["w"]) == 1


def test_a_text_column_becomes_indicators(fit, birds):
    answer = fit(birds, "--train-on", *MEASURED, "island", "--gaps", "skip", *STANDARD)
    points = standardised(np.hstack([NUMBERS, OneHotEncoder().fit_transform(WHOLE[:, [2]]).toarray()]))
    theirs = SVC(kernel="linear", tol=1e-9).fit(points, WHOLE[:, -1])
    assert answer["trained_on"] == ["bill", "wing", "mass", "island = north", "island = south", "island = west"]
    assert answer["decision"] == pytest.approx(theirs.decision_function(points), abs=1e-5)
    assert len(answer["w"]) == 6
    assert fit(birds, "--train-on", "sex")["trained_on"] == ["sex = f", "sex = m", "sex = (missing)"]


@pytest.mark.parametrize(("columns", "lines"), [(["bill", "mass"], []), (MEASURED, [8]), (["all"], [4, 8])])
def test_only_rows_that_lack_an_input_are_skipped(fit, birds, columns, lines):
    assert fit(birds, "--train-on", *columns)["points"] == 9
    answer = fit(birds, "--gaps", "skip", "--train-on", *columns)
    assert (answer["skipped_lines"], answer["points"]) == (lines, 9 - len(lines))


def test_the_axes_have_no_say_in_the_model(fit, birds):
    first, second = (fit(birds, "--train-on", "bill", "mass", *axes) for axes in ((), ("--features", "wing", 2)))
    assert (first["features"], second["features"]) == (["bill", "mass"], ["wing", "bill"])
    assert first["decision"] == second["decision"]


def test_all_is_what_a_table_trains_on_without_the_flag(fit, birds):
    assert fit(birds)["decision"] == fit(birds, "--train-on", "all")["decision"]
    assert fit(birds, "--features", "wing", "mass")["trained_on"] == ["wing", "mass"]


def test_the_file_may_follow_the_columns(fit, birds):
    assert fit("--train-on", "bill", "mass", birds)["trained_on"] == ["bill", "mass"]


@pytest.mark.parametrize(("flags", "target"), [((), 2), (("--label", "bill"), 0), (("--features", "bill", "wing"), 1)])
def test_regression_has_its_own_target(fit, birds, flags, target):
    named = [name for at, name in enumerate(MEASURED) if at != target]
    answer = fit(birds, "--machine", "svr", "--C", 1, "--epsilon", 0.1, "--gaps", "skip", *flags, "--train-on", *named)
    assert fit(birds, "--machine", "svr", *flags, "--train-on", "all")["label"] == MEASURED[target]
    inputs = np.delete(NUMBERS, target, axis=1)
    ours = svmviz.fit(inputs, NUMBERS[:, target], machine=svmviz.SVR())
    assert answer["decision"] == pytest.approx(ours.decision_function(inputs))


def test_one_class_leaves_the_label_out(fit, tmp_path):
    wine = datasets.load_wine()
    flags = "--machine", "one-class", "--nu", 0.2, "--sigma", 3, *STANDARD
    answer = fit(bunch_as_csv(tmp_path / "wine.csv", wine), "--train-on", "all", *flags)
    theirs = OneClassSVM(nu=0.2, gamma=1 / 18, tol=1e-9).fit(standardised(wine.data))
    assert (answer["trained_on"], answer["support"]) == (wine.feature_names, theirs.support_.tolist())


def test_ranking(fit, birds):
    ours = svmviz.fit(NUMBERS, WHOLE[:, -1], machine=svmviz.Ranking())
    assert fit(birds, "--machine", "ranking", "--gaps", "skip", "--train-on", *MEASURED)["w"] == pytest.approx(ours.w)


@pytest.mark.parametrize("flags", [("--label", "sex"), ("--machine", "svr", "--label", "mass")])
def test_a_test_file_is_matched_by_name(fit, birds, tmp_path, flags):
    rows = BIRDS.replace("north", "North").splitlines()
    path = tmp_path / "test.csv"
    path.write_text("".join(",".join(row.split(",")[::-1]) + "\n" for row in rows))
    answer = fit(birds, *flags, "--test", path, "--train-on", "all", "island")
    score = "accuracy" if "accuracy" in answer else "rms_error"
    assert (answer["test_points"], answer[f"test_{score}"]) == (answer["points"], pytest.approx(answer[score]))
    path.write_text(path.read_text().replace("west", "east"))
    answer = fit(birds, *flags, "--test", path)
    assert (answer["test_points"], "'east' in 'island'" in " ".join(answer["notes"])) == (answer["points"], True)
    assert "island = east" not in answer["trained_on"]


@pytest.mark.parametrize("machine", ["svm", "svr", "one-class", "ranking"])
def test_a_saved_scene_reopens_to_the_same_answer(fit, birds, tmp_path, machine):
    path = tmp_path / "birds.svmviz"
    first = fit(birds, "--machine", machine, "--split", 0.3, "--save", path, *STANDARD, "--train-on", "all", "island")
    assert first["test_points"] == 3
    assert fit(path) == first | {"notes": [], "skipped_lines": []}


def test_presets_and_scenes_take_the_flag(fit):
    iris = datasets.load_iris().feature_names
    assert fit("--preset", "iris", "--train-on", "all")["trained_on"] == iris
    regression = "--preset", "iris", "--machine", "svr"
    assert fit(*regression, "--label", 1, "--train-on", "all")["trained_on"] == iris[1:]
    assert fit(*regression, "--train-on", 1, 4)["trained_on"] == [iris[0], iris[3]]
    assert fit(VERSION_2, "--label", "bill", "--train-on", "all")["trained_on"][:3] == [
        "wing",
        "mass",
        "island = north",
    ]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--train-on beak", "no column 'beak'"),
        ("--label species --train-on species bill", "both a feature and the label"),
        ("--features bill island --train-on all", "'island' holds text"),
        ("--machine svr --label sex --train-on all", "'sex' holds text"),
        ("--machine svr --train-on bill wing mass", "left to be the target"),
        ("--train-on", "at least one"),
    ],
)
def test_mistakes_get_one_line(run, birds, flags, cause):
    answer = run("fit", birds, *flags.split())
    assert (answer.status, answer.out, answer.err.count("\n")) == (2, "", 1)
    assert cause in answer.err


def test_text_that_never_repeats_is_refused_as_an_input(run, tmp_path):
    path = tmp_path / "names.csv"
    path.write_text("name,size,class\n" + "".join(f"n{row}x,{row},{row % 2}\n" for row in range(30)))
    assert "never repeats" in run("fit", path, "--train-on", "all", "name").err
