"""Ranking takes its order from the data, the words or the user, and its pairs from one query."""

import json
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_svmlight_file
from sklearn.svm import LinearSVC

import svmviz
from svmviz.io.reading import read
from svmviz.io.writing.tables import as_libsvm
from svmviz.scene.dataset import known_order
from tests.scene.samples import TABLES

WORDS, QUERIES, RANKING = TABLES / "word-grades.csv", TABLES / "queries.libsvm", ("--machine", "ranking")
FRAME = pd.read_csv(WORDS)
TREES = {"low": "oak", "medium": "ash", "high": "elm"}


def by_numbers():
    grades = FRAME.grade.map({"low": 0, "medium": 1, "high": 2})
    return svmviz.fit(FRAME[["a", "b"]], grades, machine=svmviz.Ranking()).w


@pytest.mark.parametrize(
    "names",
    [
        ("Low", "Medium", "High"),
        ("poor", "fair", "very_good", "excellent"),
        ("-2", "1,5", "10", "1e3"),
        ("2 stars", "3 stars", "10 stars"),
        ("<10", "10-19", "20-29", ">29"),
        ("high", "very high"),
    ],
)
def test_names_that_tell_their_order(names):
    assert {known_order(shuffled) for shuffled in permutations(names)} == {names}


@pytest.mark.parametrize(
    "names", [("A", "B", "C"), ("low", "high", "unknown"), ("low", "med", "medium"), ("a1", "b1", "c2")]
)
def test_names_that_do_not(names):
    assert known_order(names) is None


def test_well_known_words_rank_by_their_meaning(run):
    answer = run("fit", WORDS, *RANKING, "--json").json
    assert (answer["pair_error"], answer["w"]) == (0, pytest.approx(by_numbers()))
    assert "low < medium < high" in run("fit", WORDS, *RANKING).out
    assert svmviz.fit(FRAME[["a", "b"]], list(FRAME.grade), machine=svmviz.Ranking()).w == pytest.approx(by_numbers())


def test_other_words_are_asked_about_and_the_answer_is_saved(run, tmp_path):
    FRAME.replace(TREES).to_csv(path := tmp_path / "trees.csv", index=False)
    assert "ash, elm, oak do not tell their order: give it to --grades" in run("fit", path, *RANKING).err
    assert "each class once" in run("fit", path, "--grades", "oak", "ash").err
    run("fit", "--save", saved := tmp_path / "trees.svmviz", "--grades", "oak", "ash", "elm", path)
    assert svmviz.load(saved).w == pytest.approx(by_numbers())


def test_python_heeds_an_ordered_categorical_and_refuses_unordered_words():
    X, trees = FRAME[["a", "b"]], FRAME.grade.map(TREES)
    for y in (pd.Categorical(trees, ["fir", *TREES.values()], ordered=True), FRAME.grade.astype("category")):
        assert svmviz.fit(X, y, machine=svmviz.Ranking()).w == pytest.approx(by_numbers())
    backwards = pd.Series(pd.Categorical(FRAME.grade, ["high", "medium", "low"], ordered=True))
    assert svmviz.fit(X, backwards, machine=svmviz.Ranking()).w == pytest.approx(-by_numbers())
    with pytest.raises(ValueError, match="ordered pandas Categorical"):
        svmviz.fit(X, trees, machine=svmviz.Ranking())


def test_an_older_scene_keeps_the_order_that_it_had(run, tmp_path):
    run("fit", WORDS, *RANKING, "--save", path := tmp_path / "old.svmviz")
    path.write_text(json.dumps(json.loads(path.read_text("utf-8")) | {"version": 2}))
    alphabetical = FRAME.grade.map({"high": 0, "low": 1, "medium": 2})
    assert svmviz.load(path).w == pytest.approx(svmviz.fit(FRAME[["a", "b"]], alphabetical, machine=svmviz.Ranking()).w)


def test_only_rows_of_one_query_are_paired(run, tmp_path):
    flags = *RANKING, "--scale", "none", "--json", "--save", tmp_path / "saved.svmviz"
    answer = run("fit", QUERIES, *flags, "--test", QUERIES).json
    X, y, queries = load_svmlight_file(QUERIES, query_id=True)
    higher, lower = np.nonzero((y[:, None] > y) & (queries[:, None] == queries))
    steps = (X[higher] - X[lower]).toarray()
    theirs = LinearSVC(C=0.5, loss="hinge", fit_intercept=False, tol=1e-10, max_iter=10**6)
    theirs.fit(np.vstack([steps, -steps]), np.repeat([1, -1], len(steps)))
    assert answer["w"] == pytest.approx(theirs.coef_[0], abs=1e-5)
    assert (answer["w"][0] > 0, answer["pair_error"], answer["test_scores"]["pair_error"]) == (True, 0, 0)
    (exported := tmp_path / "exported").write_text(as_libsvm(read(tmp_path / "saved.svmviz")))
    assert run("fit", exported, *flags).json["w"] == pytest.approx(answer["w"])
