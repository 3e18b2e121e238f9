import errno
import os
from pathlib import Path

import pytest

ROWS = "a,b,class\n0,0.5,no\n1,1.5,no\n4,4.5,yes\n5,5.5,yes\n"


@pytest.fixture
def data(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text(ROWS)
    return path


@pytest.mark.parametrize(
    "content",
    [
        ROWS.encode("utf-8-sig"),
        ROWS.encode("utf-16"),
        ROWS.replace(",", ";").replace(".", ",").encode(),
        ROWS.replace(",", "   ").encode(),
        ("My data\n\n" + ROWS).encode(),
        b"Id,a,b,class\n1,0,0.5,no\n2,1,1.5,no\n3,4,4.5,yes\n4,5,5.5,yes\n",
        b"-1 2:0.5\n-1 1:1 2:1.5\n1 1:4 2:4.5\n1 1:5 2:5.5\n",
    ],
)
def test_every_form_gives_the_exact_boundary(run, data, content):
    data.write_bytes(content)
    report = run("fit", data, "--json").json
    assert report["points"] == 4
    assert [*report["w"], report["bias"]] == pytest.approx([1 / 3, 1 / 3, -11 / 6])


def test_skipped_rows_are_named_by_line(run, data):
    data.write_text(ROWS + "NA,2,no\n")
    result = run("fit", data, "--json", "--gaps", "skip")
    assert result.json["skipped_lines"] == [6]
    assert "line 6" in result.err


@pytest.mark.parametrize("machine", ["svm", "perceptron"])
def test_test_points_are_scored_and_not_trained_on(run, data, machine):
    test = data.with_name("test.csv")
    test.write_text(ROWS + "0,0.5,yes\n")
    report = run("fit", data, "--test", test, "--machine", machine, "--json").json
    assert (report["points"], report["test_points"], report["test_accuracy"]) == (4, 5, 0.8)


def test_a_saved_scene_reopens_to_the_same_numbers(run, tmp_path):
    saved = tmp_path / "iris.svmviz"
    flags = ["--features", 1, 3, "--split", 0.2, "--subsample", 60, "--sigma", 2]
    first = run("fit", "--preset", "iris", *flags, "--save", saved, "--json").json
    assert first["points"] == 60
    assert run("fit", saved, "--json").json == first


def test_a_damaged_or_newer_scene_is_refused(run, data):
    saved = data.with_suffix(".svmviz")
    run("fit", data, "--save", saved)
    text = saved.read_text()
    for spoiled in (text[:80], text.replace('"version": 3', '"version": 99')):
        saved.write_text(spoiled)
        result = run("fit", saved)
        assert result.status == 2
        assert saved.name in result.err


def test_a_full_disk_leaves_the_old_file(run, data, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    saved = data.with_suffix(".svmviz")
    saved.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    assert "No space left" in run("fit", data, "--save", saved).err
    assert saved.read_text() == "old"
    assert set(data.parent.iterdir()) == {data, saved}


def test_saving_never_overwrites_a_data_file(run, data):
    assert run("fit", data, "--save", data).status == 2
    assert data.read_text() == ROWS


def test_too_many_libsvm_features_are_refused_however_high_their_indices(run, data):
    data.write_text(f"1 1:1 {10**30}:1\n-1 1:2 2:1\n")
    assert len(run("fit", data, "--json").json["w"]) == 3
    data.write_text("-1 1:2 2:1\n1 " + " ".join(f"{index}:1" for index in range(1, 10_002)))
    result = run("fit", data)
    assert result.status == 2
    assert "limit" in result.err


def test_an_unwritable_folder_is_named_and_left_as_it_was(run, data, monkeypatch):
    def refuse(path, mode="r", *more, **options):
        if "r" not in mode:
            raise PermissionError(errno.EACCES, "Permission denied", path)
        return really_open(path, mode, *more, **options)

    really_open, saved = Path.open, data.with_suffix(".svmviz")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", refuse)  # permissions do not bind an administrator
        result = run("fit", data, "--save", saved)
    assert result.status == 2
    assert saved.name in result.err
    assert "Permission denied" in result.err
    assert list(data.parent.iterdir()) == [data]


def test_a_split_says_when_it_drops_test_points(run, data):
    saved = data.with_suffix(".svmviz")
    assert "drops" not in run("fit", data, "--split", 0.5).err
    run("fit", data, "--test", data, "--save", saved)
    result = run("fit", saved, "--split", 0.5, "--json")
    assert (result.json["points"], result.json["test_points"]) == (2, 2)
    assert "drops the 4 test points" in result.err
