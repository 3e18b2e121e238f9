import json
import re

import cvxopt
import numpy as np
import pytest

from svmviz.cli import main


@pytest.fixture
def run(capsys):
    def run(line, status=0):
        assert main(line.split()) == status
        printed = capsys.readouterr()
        return printed.err if status else json.loads(printed.out) if "--json" in line else printed.out

    return run


@pytest.mark.parametrize(("method", "machine"), [("cvxopt", "svm"), ("smo", "svm"), ("newton", "squared-svm")])
def test_the_last_step_is_the_fit(run, method, machine):
    solved = run(f"solve --preset moons --method {method} --json")
    assert solved["decision"] == pytest.approx(
        run(f"fit --preset moons --machine {machine} --json")["decision"], abs=1e-5
    )
    assert {step["dual"] is None for step in solved["steps"]} == {method == "newton"}
    assert ("qp" in solved) == (method == "cvxopt")


def test_the_six_arrays_give_cvxopt_the_same_answer(run):
    solved = run("solve --preset xor --C 5 --method cvxopt --json")
    arrays = [cvxopt.matrix(np.array(solved["qp"][name])) for name in "PqGhAb"]
    assert list(cvxopt.solvers.qp(*arrays, options={"show_progress": False})["x"]) == pytest.approx(
        [1 / 8] * 4, abs=1e-6
    )


def test_pegasos_takes_seeded_steps(run):
    line = "solve --preset moons --C 1 --method pegasos --json"
    assert (len(run(line)["steps"]), len(run(f"{line} --steps 7")["steps"])) == (2000, 7)
    assert run(line) == run(line) != run(f"{line} --restart 1")


def test_the_steps_are_printed_with_their_numbers(run):
    lines = run("solve --preset xor --method smo").splitlines()
    assert (lines[0], lines[-1]) == ("SMO. Ends at the SVM, hard margin.", "Reached the optimum, 0.25, in 2 steps.")
    assert "#1 and #3 broke the KKT conditions most." in lines[4]
    assert lines[4].endswith("Their α went from (0, 0) to (0.125, 0.125), and W rose by 0.125.")


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        ("--preset sinc", 2, "two-class SVM"),
        ("--preset iris-species --method smo", 2, "--positive"),
        ("--preset xor --method newton", 2, "finite C"),
        ("--preset moons --kernel sigmoid", 2, "negative eigenvalue"),
        ("--preset moons --steps 0", 2, "--steps"),
        ("--preset xor --kernel linear", 1, "no hard margin"),
    ],
)
def test_a_refusal_is_one_sentence_with_the_cause(run, flags, status, words):
    (line,) = run(f"solve {flags}", status).splitlines()
    assert words in line


def test_every_smo_step_is_seen_to_move(run):
    moves = re.findall(r"from (\(.*?\)) to (\(.*?\))", run("solve --preset moons --method smo"))
    assert len(moves) > 50
    assert [move for move in moves if move[0] == move[1]] == []
