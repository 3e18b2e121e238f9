"""Tests need no display, and never touch the user's own settings or data."""

import gc
import os

import pytest

os.environ["QT_QPA_PLATFORM"] = "offscreen"
# The test processes fill the cores, and a second BLAS thread in each would only spin.
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(autouse=True)
def private_folders(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("SVMVIZ_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    """What importing makes is never garbage, so the collector is spared it, as it is in the program."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()
