"""The command as a process, on a machine where something is amiss."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from svmviz import __version__
from svmviz.cli import main

FIT = ["fit", "--preset", "xor"]


def svmviz(words, **streams):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    streams = {"stderr": subprocess.PIPE} | streams
    return subprocess.run([sys.executable, "-m", "svmviz", *words], env=environment, text=True, **streams)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("words", [FIT, ["--help"]])
def test_a_full_disk_is_status_2_with_one_line(words):
    with open("/dev/full", "w") as full:
        done = svmviz(words, stdout=full)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "No space left" in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="Windows reports it as any other failed write")
def test_a_reader_that_has_left_ends_the_command_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    done = svmviz(FIT, stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, "")


def test_without_standard_output_the_command_still_does_its_work(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "stdout", None)
    assert main([*FIT, "--save", str(tmp_path / "xor.svmviz")]) == 0
    assert (tmp_path / "xor.svmviz").exists()


def test_without_standard_error_notes_stay_out_of_the_json(run, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", None)
        assert run(*FIT, "--nu", "0.5", "--json").json["status"] == "optimal"


@pytest.mark.skipif(sys.platform == "win32", reason="needs Unix signals")
def test_ctrl_c_while_numpy_loads_ends_the_process_quietly():
    script = """
import runpy, signal, sys
sys.addaudithook(lambda event, about: event == "import" and about[0] == "numpy" and signal.raise_signal(signal.SIGINT))
runpy.run_module("svmviz", run_name="__main__")
"""
    done = subprocess.run([sys.executable, "-c", script, *FIT], capture_output=True)
    assert (done.returncode, done.stderr) == (-signal.SIGINT, b"")


@pytest.mark.parametrize("command", [["plot", "-o", "xor.png"], []], ids=["plot", "window"])
def test_a_qt_that_cannot_load_is_status_2_with_one_line(command, tmp_path):
    # The working folder comes first on the path.
    (tmp_path / "PySide6.py").write_text("raise ImportError('libEGL.so.1: cannot open shared object file')")
    done = svmviz([*command, "--preset", "xor"], cwd=tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "Qt cannot start (libEGL.so.1" in done.stderr


def test_the_version_loads_no_numerics():
    done = subprocess.run([sys.executable, "-Ximporttime", "-m", "svmviz", "--version"], capture_output=True, text=True)
    assert done.stdout == f"svmviz {__version__}\n"
    assert "svmviz" in done.stderr
    assert "numpy" not in done.stderr
    assert f"\n## {__version__}" in (Path(__file__).parents[2] / "CHANGELOG.md").read_text("utf-8")
