"""Qt where there is no window."""

import sys

from PySide6.QtGui import QGuiApplication

_started: list[QGuiApplication] = []


def start_without_display() -> None:
    if QGuiApplication.instance() is None:
        _started.append(QGuiApplication(["svmviz", *_options()]))


def _options() -> list[str]:
    if sys.platform == "win32":
        # The offscreen platform has no fonts here. The native one needs no display, but crashes without its theme.
        return ["-platform", "windows"]
    # A desktop's theme, such as gtk3, would look for a display.
    return ["-platform", "offscreen", "-platformtheme", "none"]
