"""A table gets the same model, and a fair score, by every route and with no flags."""

import pytest

from tests.scene.samples import TABLES

# Five-fold scores of a scikit-learn pipeline that fills gaps, encodes text, standardises, and is linear with C = 1.
SCORES = {
    "late-signal": (150, 0.93),
    "text-signal": (150, 0.94),
    "all-text": (150, 1),
    "gaps": (150, 0.96),
    "mixed-codes": (120, 0.92),
    "many-classes": (150, 1),
    "class-named-na": (45, None),
    "target-last": (150, 0.98),
    "label-first": (150, 0.94),
}


@pytest.mark.parametrize("name", SCORES)
def test_a_table_keeps_its_rows_and_scores_as_a_pipeline_does(run, name):
    report, (rows, score) = run("fit", TABLES / f"{name}.csv", "--json").json, SCORES[name]
    scores = report["cv_scores"]
    assert report["points"] == rows
    assert score is None or scores.get("accuracy", scores.get("r2")) == pytest.approx(score, abs=0.03)


def test_a_flag_overrides_just_its_own_setting(run):
    path = TABLES / "target-last.csv"
    plain = run("fit", path, "--json").json

    def changed(*flags):
        report = run("fit", path, "--json", *flags).json
        return {
            key: report[key]
            for key in ("trained_on", "label", "kernel", "machine", "scale")
            if report[key] != plain[key]
        }

    assert changed("--C", 3) == {"machine": plain["machine"] | {"C": 3}}
    assert changed("--epsilon", 2) == {"machine": plain["machine"] | {"epsilon": 2}}
    assert changed("--scale", "range") == {"scale": "range"}
    assert changed("--kernel", "gaussian") == {
        "kernel": {"name": "gaussian", "sigma": pytest.approx(2.5**0.5, abs=0.005)}
    }
    assert changed("--machine", "svr") == changed("--train-on", "all") == changed("--label", "rent") == {}


@pytest.mark.parametrize("command", ["fit", "tune", "gram", "bounds"])
def test_no_command_trains_on_a_doubtful_guess(run, command):
    answer = run(command, TABLES / "class-is-input.csv")
    assert (
        answer.status,
        answer.out,
        "'renewed' or 'class', and 'tier' gives 'class' away. --label" in answer.err,
    ) == (2, "", True)
