"""Tests need no display, and never touch the user's own settings or data."""

import os

import pytest

os.environ["QT_QPA_PLATFORM"] = "offscreen"


@pytest.fixture(autouse=True)
def private_folders(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("SVMVIZ_HOME", str(tmp_path_factory.mktemp("home")))
