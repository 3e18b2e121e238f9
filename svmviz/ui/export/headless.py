"""Qt where there is no window."""

import sys

from PySide6.QtWidgets import QApplication

_started: list[QApplication] = []


def start_without_display() -> None:
    """A ViewBox is a widget of sorts, so a QGuiApplication would not do."""
    if QApplication.instance() is None:
        # On Windows the offscreen platform has no fonts, and the native one needs no display.
        platform = "windows" if sys.platform == "win32" else "offscreen"
        # A desktop's theme, such as gtk3, would look for a display.
        _started.append(QApplication(["svmviz", "-platform", platform, "-platformtheme", "none"]))
