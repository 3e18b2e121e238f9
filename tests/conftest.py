"""Tests need no display, and never touch the user's own settings or data."""

import gc
import os
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

import pytest

os.environ["QT_QPA_PLATFORM"] = "offscreen"
if sys.platform == "win32":
    # There the offscreen platform finds no fonts by itself. ziafont brings DejaVu Sans, which is usual on Linux.
    os.environ["QT_QPA_FONTDIR"] = str(Path(find_spec("ziafont").origin).with_name("fonts"))
# The test processes fill the cores, and a second BLAS thread in each would only spin.
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def homes(tmp_path_factory):
    """Kept apart, since pytest reads through all of its folders to number each new one."""
    return tmp_path_factory.mktemp("homes")


@pytest.fixture(scope="session", autouse=True)
def offscreen(qapp):
    """A command that draws would start Qt without widgets, natively on Windows, and leave it so for later tests."""


@pytest.fixture(autouse=True)
def private_folders(homes, monkeypatch):
    monkeypatch.setenv("SVMVIZ_HOME", tempfile.mkdtemp(dir=homes))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    """What importing makes is never garbage, so the collector is spared it, as it is in the program."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()
