"""What is remembered between runs. SVMVIZ_HOME puts all of it in another folder."""

import os
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

MAX_RECENT = 8


def home() -> Path:
    usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(os.environ.get("SVMVIZ_HOME") or Path(usual, "svmviz"))


def preferences() -> QSettings:
    return QSettings(str(home() / "preferences.ini"), QSettings.Format.IniFormat)


def remembered_list(key: str) -> list[str]:
    value = preferences().value(key, [], list)
    return [str(item) for item in value] if isinstance(value, list) else []


def recent_files() -> list[Path]:
    return [Path(name) for name in remembered_list("recent")]


def remember_file(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    preferences().setValue("recent", [str(path) for path in paths][:MAX_RECENT])
