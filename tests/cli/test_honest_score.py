import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score, recall_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from svmviz.analysis.cross_validation import folds_of
from svmviz.cli import fit

X = np.random.default_rng(0).normal(size=(100, 3)).round(3) * (1, 10, 100)
SIGNAL = X[:, 0] + np.random.default_rng(1).normal(size=100)
EVEN, RARE = np.where(SIGNAL > 0.2, "yes", "no"), np.where(SIGNAL > 1.2, "faulty", "ok")


@pytest.fixture
def written(tmp_path):
    def written(header, *columns):
        rows = (",".join(map(str, row)) for row in zip(*columns, strict=True))
        (tmp_path / "table.csv").write_text("\n".join([header, *rows]))
        return tmp_path / "table.csv"

    return written


def peer():
    return make_pipeline(StandardScaler(), SVC(kernel="linear", tol=1e-9))


def held_out(labels):
    return cross_val_predict(peer(), X, labels, cv=PredefinedSplit(folds_of(labels)))


def test_a_table_leads_with_its_cross_validated_score(run, written):
    path, right = written("a,b,c,class", *X.T, EVEN), np.mean(held_out(EVEN) == EVEN)
    report, text = run("fit", path, "--json").json, run("fit", path).out
    assert report["cv_scores"]["accuracy"] == right
    assert report["cv_scores"].keys() == report["scores"].keys()
    assert (report["groups"], report["gaps"]) == (None, "fill")
    assert text.index(f"{right:.1%} correct (baseline {np.mean(EVEN == 'no'):.1%})") < text.index("training points")


def test_other_sources_and_large_tables_need_the_flag(run, written, monkeypatch):
    path = written("a,b,c,class", *X.T, EVEN)
    for source in (("--preset", "overlap"), (path, "--split", 0.3)):
        assert "cv_scores" not in run("fit", *source, "--json").json
        assert run("fit", *source, "--json", "--cv").json["cv_scores"]["accuracy"] > 0.5
    assert "--cv is ignored" in run("fit", path, "--machine", "one-class", "--cv").err
    monkeypatch.setattr(fit, "MOST_VALIDATED", 99)
    assert "Above 99 rows, --cv gives it" in run("fit", path).out
    assert run("fit", path, "--json").json["cv_scores"] is None
    assert "baseline" in run("fit", path, "--cv").out


def test_a_rare_class_brings_balanced_accuracy_and_each_recall(run, written):
    path, said = written("a,b,c,class", *X.T, RARE), held_out(RARE)
    found, size = np.sum((said == RARE) & (RARE == "faulty")), np.sum(RARE == "faulty")
    text = run("fit", path).out
    assert f"Cross-validated  balanced accuracy {balanced_accuracy_score(RARE, said):.1%} (baseline 50.0%)" in text
    assert f"faulty: {found / size:.1%} ({found} of {size})" in text
    recalls = dict(zip(("faulty", "ok"), recall_score(RARE, said, average=None), strict=True))
    assert run("fit", path, "--json").json["cv_class_recall"] == recalls

    tested = run("fit", path, "--split", 0.4, "--json").json["test_scores"]["balanced_accuracy"]
    assert f"On test points   balanced accuracy {tested:.1%}" in run("fit", path, "--split", 0.4).out


def test_subjects_with_random_labels_cannot_be_tuned_to_no_error(run, written):
    subject = np.arange(180) // 3
    values = X[subject] * (1 + 0.01 * np.random.default_rng(2).normal(size=(180, 3)))
    path = written(
        "subject,a,b,c,class",
        [f"S{each}" for each in subject],
        *values.T,
        np.random.default_rng(3).permutation(["p", "q"] * 30)[subject],
    )
    answer = run("tune", path, "--json").json
    assert (answer["groups"], answer["cv_error"] > 0.25) == ("subject", True)
    assert run("tune", path, "--groups", "none", "--json").json["cv_error"] < 0.1
    assert "Rows with the same subject stay in one fold." in answer["message"]
    assert "Rows with the same subject stay in one fold." in run("fit", path).out


def test_tune_saves_the_best_model_and_gives_its_test_score(run, written, tmp_path):
    path, saved = written("a,b,c,class", *X.T, EVEN), tmp_path / "best.svmviz"
    answer = run("tune", path, "--degree", 2, "--split", 0.3, "--save", saved, "--json").json
    again = run("fit", saved, "--json").json
    assert (answer["kernel"]["name"], answer["kernel"]["degree"]) == ("polynomial", answer["degree"])
    assert (again["kernel"], again["machine"]["C"]) == (answer["kernel"], answer["C"])
    assert again["test_scores"] == answer["test_scores"]
    text = run("tune", saved, "--kernel", "linear").out
    assert "On test points" in text


@pytest.mark.parametrize("command", [("fit",), ("tune", "--kernel", "linear")])
def test_saving_never_writes_less_over_its_own_input(run, written, tmp_path, command):
    saved = tmp_path / "all.svmviz"
    run("fit", written("a,b,c,class", *X.T, EVEN), "--save", saved)
    before = saved.read_bytes()
    refused = run(*command, saved, "--subsample", 30, "--save", saved)
    assert (refused.status, "only a part" in refused.err, saved.read_bytes()) == (2, True, before)
    assert run(*command, saved, "--split", 0.3, "--save", saved).status == 0
    assert run("fit", saved, "--json").json["test_points"] == 30


def test_a_best_setting_on_the_edge_is_pointed_out_unless_none_lies_beyond(run, written):
    """With no scaling, inputs this small need a larger C than any that is tried."""
    path = written("a,b,class", X[:, 0] / 300, X[:, 1] / 3000, np.where(X[:, 0] > 0.5, "p", "q"))
    answer = run("tune", path, "--kernel", "linear", "--scale", "none", "--json")
    assert (answer.json["C"], answer.json["on_edge"]) == (10_000, ["C"])
    assert "The best C is on the edge of the grid, so a larger one may do better." in answer.err
    answer = run("tune", "--preset", "blobs", "--degree", 2, "--json").json
    assert "degree" not in answer["on_edge"]


def test_many_classes_get_a_row_each_and_the_cross_validation_of_a_cold_start(run, written):
    labels = np.arange(65) % 13
    places = np.column_stack([np.cos(labels * 0.48), np.sin(labels * 0.48)]) * 9 + X[:65, :2] / (9, 90)
    places[0] = places[1]
    path = written("a,b,class", *places.T, [f"k{label:02}" for label in labels])
    lines = [line.split() for line in run("fit", path).out.splitlines()]
    assert ["Points", "65", "(13", "classes", "of", "5)"] in lines
    assert ["k00", "5", "80.0%", "k01", "(1)"] in lines
    said = cross_val_predict(SVC(kernel="linear", tol=1e-9), places, labels, cv=PredefinedSplit(folds_of(labels)))
    assert run("fit", path, "--json").json["cv_scores"]["accuracy"] == np.mean(said == labels)
