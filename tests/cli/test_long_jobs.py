"""Progress on a terminal, and jobs that other processes share."""

import json
import multiprocessing
import os
import subprocess
import sys

import pytest

from svmviz.cli import progress
from svmviz.learning import parallel
from svmviz.learning.progress import Cancelled, checkpoint, watched_by


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setattr(progress, "INTERVAL", 0.005)
    return lambda: monkeypatch.setattr(sys.stderr, "isatty", lambda: True)


def test_a_long_command_shows_how_far_it_is_and_wipes_that(run, terminal, monkeypatch):
    terminal()
    monkeypatch.setattr(progress, "DELAY", 0)
    result = run("tune", "--preset", "moons", "--json")
    assert "\r[#" in result.err
    assert result.err.endswith(" \r")
    assert result.json["C"] > 0


def test_a_short_command_and_a_pipe_get_none(run, terminal, monkeypatch):
    monkeypatch.setattr(progress, "DELAY", 0)
    assert run("tune", "--preset", "xor").err == ""
    terminal()
    monkeypatch.setattr(progress, "DELAY", 600)
    assert run("fit", "--preset", "xor").err == ""


def test_a_step_that_reports_nothing_still_shows_life_and_a_message_starts_on_a_clean_line(
    capsys, terminal, monkeypatch
):
    terminal()
    monkeypatch.setattr(progress, "DELAY", 0)
    seen = ""
    with progress.showing_progress():
        while "Working…" not in seen:
            seen += capsys.readouterr().err
        print("a warning", file=sys.stderr)
    assert " \ra warning" in seen + capsys.readouterr().err


@pytest.fixture
def two_cores(monkeypatch):
    monkeypatch.setattr(parallel, "_processes", 2)
    monkeypatch.setattr(parallel, "PATIENCE", 0)


def test_other_processes_take_the_tasks_and_each_is_done_once(two_cores):
    found = sorted(parallel.in_parallel(range, [(size,) for size in (2, 0, 3, 1)]))
    assert found == [(0, 0), (0, 1), (2, 0), (2, 1), (2, 2), (3, 0)]
    assert os.getpid() not in {pid for _, pid in parallel.in_parallel(eval, [("[__import__('os').getpid()]",)] * 3)}


def test_a_stopped_job_leaves_no_process(two_cores):
    def stop(_):
        if multiprocessing.active_children():
            raise Cancelled

    endless = "from svmviz.learning.progress import checkpoint\nwhile True: checkpoint()"
    with pytest.raises(Cancelled), watched_by(stop):
        list(parallel.in_parallel(exec, [(endless,)] * 3))
    assert not multiprocessing.active_children()


def test_a_process_that_dies_costs_no_task(two_cores):
    task = (f"[7] if __import__('os').getpid() == {os.getpid()} else __import__('os')._exit(1)",)
    assert sorted(parallel.in_parallel(eval, [task] * 3)) == [(0, 7), (1, 7), (2, 7)]


def test_a_job_in_this_thread_reports_whole_tasks():
    def work():
        checkpoint(0.99)
        yield 1

    shares = []
    with watched_by(shares.append):
        assert len(list(parallel.in_parallel(work, [(), ()]))) == 2
    assert set(shares) == {0, 0.5}


def test_the_command_gives_the_same_answer_with_other_processes(run):
    script = "from svmviz.learning import parallel as p; p.PATIENCE = 0; from svmviz.__main__ import main; main()"
    words = ["tune", "--preset", "iris-species", "--json"]
    shared = subprocess.run([sys.executable, "-c", script, *words], capture_output=True, check=True)
    assert json.loads(shared.stdout) == run(*words).json
    assert b"Traceback" not in shared.stderr
