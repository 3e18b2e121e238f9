"""Files of the kinds that are easily misread give the right columns, or a refusal that names the cause."""

import io
import re
from datetime import date

import numpy as np
import openpyxl
import pytest
from sklearn.datasets import load_svmlight_file

from svmviz.io.reading import workbook as workbooks
from tests.scene.samples import ARFF, AWKWARD, BIRDS, CSV, HEADER, POINTS, ROWS, matlab, text, workbook

SVR, SVM, PLAIN_TUBE = ("--machine", "svr"), ("--machine", "svm"), ("--C", 1, "--epsilon", 0.1)
DOSE, RAIN, YIELD = [3.5, 1, 6.5, 2.5, 8, 5], [40, 12, 33, 71, 25, 58], [7.1, 2.2, 12.8, 5.1, 16.3, 9.9]
PLOTS = list(zip(DOSE, RAIN, YIELD, strict=True))
SALES = [20, 20.5, 21.1, 21.4, 22, 22.6]


@pytest.fixture
def path_of(tmp_path):
    def path_of(source, name="data"):
        """A sample by its name, or else a file with this content."""
        if isinstance(source, str) and "\n" not in source:
            return AWKWARD / source
        (tmp_path / name).write_bytes(source.encode() if isinstance(source, str) else source)
        return tmp_path / name

    return path_of


@pytest.fixture
def fit(run, path_of):
    def fit(source, *flags):
        answer = run("fit", path_of(source), "--json", *flags)
        assert answer.status == 0, answer.err
        return answer.json

    return fit


def facts(answer):
    return {line[:16].strip(): line[17:] for line in answer.out.partition("\n\n")[0].splitlines()}


def cases(names, table):
    return pytest.mark.parametrize(names, table.values(), ids=table)


FOUR = ["date-as-value.arff", "date-in-name.arff", "trailing-comment.arff", "tabs.arff", "ascii.mat"]


@pytest.mark.parametrize("name", [*FOUR, "titled-matlab.csv", "strict.xlsx"])
def test_four_points(fit, name):
    report = fit(name)
    assert (list(report["classes"].values()), report["skipped_lines"]) == ([2, 2], [])
    assert np.abs([*report["w"], report["bias"]]) == pytest.approx([1 / 3, 1 / 3, 8 / 3])


@pytest.mark.parametrize("name", ["keel.dat", "sheet.ods", "sheet.xls", "orange.tab"])
def test_six_points(fit, name):
    report = fit(name)
    assert (list(report["classes"].values()), report["skipped_lines"]) == ([3, 3], [])
    assert report["features"] == (["U", "V"] if name == "keel.dat" else ["length", "width"])
    assert report["w"] == pytest.approx([16 / 65, 28 / 65])


@cases(
    "content",
    {
        "ARFF with a date": ARFF.replace("@data\n", "@attribute 'a date' date 'yyyy-MM-dd'\n@data\n")
        .replace(",no\n", ",no,2021-03-01\n")
        .replace("yes\n", "yes,2021-03-02\n"),
        "ARFF with comments on rows": ARFF.replace("yes\n", "yes % it's sure\n"),
        "ARFF with spaces and quotes": ARFF.partition("@data")[0].replace("no,", "'no, 5 %',")
        + "@data\n"
        + text(ROWS, " ").replace("no", "'no, 5 %'"),
        "KEEL with its output first": "@relation r\n@attribute kind{no,yes}\n@attribute a real [-5, 6]\n"
        "@attribute b integer[0,7]\n@attribute sex {f,m}\n@inputs a, b\n@output kind\n@data\n"
        + text([[label, a, b, sex] for (a, b, label), sex in zip(ROWS, "fmfm", strict=True)], ", ")
        + "<null>, 1, 1, f\n",
        "Orange with an aside": "age\tkind\ta\tb\tsex\ncontinuous\tno yes\tc\tc\td\nmeta\tclass\t\t\tignore\n"
        + text([[30 + a, label, a, b, at % 2] for at, (a, b, label) in enumerate(ROWS)], "\t"),
        "Octave's lone matrix": "# Created by Octave\n# name: D\n# type: matrix\n# rows: 4\n# columns: 3\n"
        + text(ROWS, " ").replace("no", "0").replace("yes", "1"),
        "a named record number": text([["Record no.", *HEADER], *([7 * at + 3, *row] for at, row in enumerate(ROWS))]),
        "labels of other points first": matlab(
            {"testLabels": [1, 1, 0, 0], "testD": POINTS, "trainD": POINTS, "trainLabels": [0, 0, 1, 1]}
        ),
    },
)
def test_other_files_of_those_kinds_give_the_same_fit(fit, content):
    assert fit(content)["decision"] == pytest.approx(fit(CSV)["decision"])


def test_a_spoiled_first_row_is_not_the_header(fit):
    report = fit("about 1,2,no\n" + text(ROWS))
    assert (report["points"], "counts as a gap: line 1 ('about 1')" in report["notes"][0]) == (5, True)


def test_a_row_of_units_is_not_the_header(fit):
    assert fit(CSV.replace("\n", "\ncm,cm,name\n", 1))["features"] == ["a", "b"]


@cases(
    ("source", "across", "target"),
    {
        "R's row numbers": ("row-numbers.csv", "dose", "yield"),
        "ARFF": ("numeric-class.arff", "dose", "class"),
        "LIBSVM": ("numeric-label.libsvm", "feature 1", "label"),
        "MATLAB columns": ("one-column.mat", "X", "y"),
        "MATLAB rows": (matlab({"y": YIELD, "n": 6, "dose": DOSE}), "dose", "y"),
        "named target": (text([["dose", "rain", "target"], *PLOTS]), "dose", "target"),
        "ARFF's last attribute": (
            "@relation r\n@attribute d real\n@attribute r real\n@attribute crop real\n@data\n" + text(PLOTS),
            "d",
            "crop",
        ),
    },
)
def test_regression_finds_its_input_and_target(fit, source, across, target):
    for flags in ((), SVR):
        report = fit(source, *flags)
        assert (report["features"], report["label"], report["machine"]["name"]) == ([across, target], target, "svr")
    assert fit(source, "--features", across, target, *SVR, *PLAIN_TUBE)["w"] == [pytest.approx(29 / 15)]


@pytest.mark.parametrize("flags", [(), ("--label", 2), ("--train-on", "all"), ("--features", 1, 2)])
@pytest.mark.parametrize("name", ["index-as-x.csv", "dates.csv"])
def test_a_series_runs_along_its_index_or_its_dates(fit, name, flags):
    assert fit(name, *SVR, *flags)["w"] == pytest.approx([0.5])


def test_a_workbook_s_dates_line_up_with_a_test_file_s(fit, path_of):
    book = workbook([["price", "date"], *([price, date(2021, 3, day)] for day, price in enumerate(SALES, 1))])
    report = fit(book, *SVR, "--test", path_of("date,price\n2021-03-11,25\n2021-03-11 12:00,25\n", "test"))
    assert report["test_decision"] == pytest.approx(report["decision"][0] + np.array([5, 5.25]))


def test_one_feature_gives_a_threshold(fit):
    report = fit("one-feature.csv")
    assert (report["features"], -report["bias"] / report["w"][0]) == (["signal"], pytest.approx(4.5))


def test_labels_stay_with_their_own_matrix(fit):
    report = fit("labels-of-xval.mat")
    assert (report["features"], report["label"], report["test_points"]) == (["Xval1", "Xval2"], "yval", 0)
    assert (report["accuracy"], report["notes"]) == (1, ["X has no labels, so the points are Xval, with yval."])
    report = fit("labels-of-xval.mat", "--machine", "one-class", "--sigma", 1)
    assert (report["features"], report["label"], report["test_points"]) == (["X1", "X2"], None, 6)


@cases(
    ("source", "flags", "causes"),
    {
        "categorical": ("categorical-labels.mat", (), ["variable y", "cellstr(y)"]),
        "struct": (matlab({"X": POINTS, "y": {"a": 1}}), (), ["variable y cannot be read"]),
        "Octave": ("octave-text.mat", (), ["Octave's text format", "-v7"]),
        "Octave, cut short": ("# name: X\n# type: matrix\n", (), ["holds no table"]),
        "continuous ARFF": ("numeric-class.arff", SVM, ["'class' is continuous", "--machine svr"]),
        "continuous LIBSVM": ("numeric-label.libsvm", SVM, ["'label' is continuous", "--machine svr"]),
        "no classes": (text([["a", "b", "c"], *PLOTS]), SVM, ["'c' is continuous", "--machine svr", "--label"]),
        "unclear dates": ("day,price\n01/03/21,1.5\n02/03/21,2.5\n", SVR, ["dates written like 2021-03-01"]),
        "no such sheet": ("two-sheets.xlsx", ("--sheet", 3), ["no sheet '3'", "Training, Testing"]),
        "no workbook": ("keel.dat", ("--sheet", 1), ["no workbook"]),
        "cut xls": ((AWKWARD / "sheet.xls").read_bytes()[:700], (), ["not a readable workbook"]),
    },
)
def test_a_refusal_says_what_to_do(run, path_of, source, flags, causes):
    answer = run("fit", path_of(source), *flags)
    assert (answer.status, [cause for cause in causes if cause not in answer.err]) == (2, [])


def test_a_continuous_label_that_is_asked_for_is_taken_with_a_note(fit):
    report = fit("numeric-class.arff", "--label", "class", *SVM)
    assert (len(report["classes"]), "--machine svr" in report["notes"][-1]) == (6, True)
    assert fit("numeric-class.arff", "--machine", "ranking")["notes"] == []


def test_a_record_number_is_no_feature_but_a_price_is(fit):
    assert fit("record-numbers.data")["features"] == ["column 3", "column 4"]
    prices = text([price, *row] for price, row in zip([731000, 250000, 419900, 505000], ROWS, strict=True))
    assert fit(prices)["features"] == ["column 1", "column 2"]


def test_of_two_columns_of_classes_the_last_is_the_label(run):
    assert facts(run("fit", AWKWARD / "two-possible-labels.csv"))["Label"] == "smoker"
    assert facts(run("fit", AWKWARD / "two-possible-labels.csv", "--label", "sick"))["Label"] == "sick"


def test_columns_passed_over_are_named(run, fit, path_of):
    shown = facts(run("fit", path_of(BIRDS)))
    assert (shown["Label"], shown["Passed over"]) == ("species", "id (identifier)")
    assert fit(BIRDS)["notes"][0] == "Passed over 'id' (identifier)."
    assert (fit(CSV)["notes"], run("fit", "--preset", "xor", "--json").json["label"]) == ([], None)


def test_a_typo_in_a_label_is_pointed_to(fit):
    assert "'oak.' on line 2" in fit("label-typo.csv")["notes"][0]
    assert "'no.' (line 6)" in fit(CSV + "1,1,no.\n2,1,no.\n")["notes"][0]


@pytest.mark.parametrize(("flags", "points"), [((), 8), (("--sheet", "Testing"), 4), (("--sheet", 2), 4)])
def test_the_sheet_is_the_one_asked_for_or_the_one_for_training(fit, flags, points):
    report = fit("two-sheets.xlsx", *flags)
    assert (report["points"], "the sheets are Training, Testing. --sheet" in report["notes"][0]) == (points, True)


@pytest.mark.parametrize("name", ["sheet.xls", "sheet.ods"])
def test_every_kind_of_workbook_has_the_limit(run, monkeypatch, name):
    monkeypatch.setattr(workbooks, "MAX_CELLS", 20)
    assert "spans more than the limit of 20 cells" in run("fit", AWKWARD / name).err


def test_a_panic_in_the_workbook_library_is_a_refusal(run, monkeypatch):
    def panic(file):
        raise BaseException("index out of bounds")

    monkeypatch.setattr("python_calamine.load_workbook", panic)
    assert "not a readable workbook (index out of bounds)" in run("fit", AWKWARD / "sheet.xls").err


@pytest.mark.parametrize(
    ("test", "outliers"),
    [
        ("one-class-test.csv", "3, 4 (2 of 4 test points)"),
        ("a,b\n1,2,3\n0.5,0.4\n\n6,6\n0.4,0.6\n", "3 (1 of 3 test points)"),
        ("a,b\n0.5,0.4\n", "none of 1 test point"),
    ],
)
def test_test_outliers_are_counted_in_their_own_file(run, path_of, test, outliers):
    answer = run("fit", AWKWARD / "one-class.csv", "--machine", "one-class", "--sigma", 1, "--test", path_of(test))
    assert facts(answer)["Test outliers"] == outliers


@pytest.mark.parametrize("machine", ["svm", "perceptron", "svr", "ranking", "one-class"])
@pytest.mark.parametrize("content", [CSV, CSV + "9,-9,maybe\n9,-8,maybe\n"], ids=["two", "three"])
def test_test_points_get_what_the_same_training_points_get(fit, path_of, content, machine):
    report = fit(content, "--machine", machine, "--test", path_of(content, "test"))
    np.testing.assert_allclose(report["test_decision"], report["decision"], atol=1e-9)
    assert report.get("test_predicted") == report.get("predicted")
    assert "test_decision" not in fit(content, "--machine", machine)


def test_with_no_sheet_for_training_the_one_on_show_is_read(fit):
    book = openpyxl.load_workbook(AWKWARD / "two-sheets.xlsx")
    book["Training"].title, book["Testing"].title = "March", "April"
    book.save(content := io.BytesIO())
    assert fit(content.getvalue())["points"] == 4


@pytest.mark.parametrize("name", ["orange-one-line.tab", "orange-in-csv.csv"])
def test_orange_s_other_headers_mark_the_label(fit, name):
    report = fit(name)
    assert (report["label"], report["trained_on"], report["points"]) == ("kind", ["a", "b"], 20)


def test_instance_weights_are_said_to_be_unused(fit):
    report, plain = fit("weights.arff"), fit((AWKWARD / "weights.arff").read_text().replace(",{2}", ""))
    assert (report["notes"], report["decision"]) == (
        ["The rows have instance weights, which are not used."],
        plain["decision"],
    )


def test_only_the_features_that_occur_are_columns(fit):
    report, content = fit("high-index.libsvm"), (AWKWARD / "high-index.libsvm").read_text()
    indices = sorted({int(index) for index in re.findall(r"(\d+):", content)})
    assert (report["points"], report["trained_on"]) == (30, [f"feature {index}" for index in indices])
    assert fit("1 1:1 4:2\n-1 1:3\n")["trained_on"] == [f"feature {index}" for index in (1, 2, 3, 4)]


def test_a_feature_that_the_test_file_never_lists_is_zero(fit):
    report = fit("narrow.train", "--test", AWKWARD / "narrow.test")
    points = load_svmlight_file(AWKWARD / "narrow.test", n_features=8)[0].toarray()
    assert report["test_decision"] == pytest.approx(points @ report["w"] + report["bias"])


HOUSES = (AWKWARD / "total-row.csv").read_text().rpartition("Total")[0]


@pytest.mark.parametrize(
    ("below", "skipped"),
    [
        ("Total,1358,4042", [14]),
        (",1358,4042", [14]),
        ("Sum,1358,4042\nMean,113.2,336.83", [14, 15]),
        ("Max,100,300", []),  # a house with a name
    ],
)
def test_a_row_that_sums_up_the_others_is_no_point(fit, below, skipped):
    report = fit(f"{HOUSES}{below}\n", "--machine", "ridge")
    assert (report["skipped_lines"], report["points"]) == (skipped, 12 if skipped else 13)


def test_two_points_on_a_line_are_two_classes(fit):
    report = fit("two-points.csv", "--C", "inf")
    assert (report["w"], report["bias"]) == ([pytest.approx(1)], pytest.approx(-2))
