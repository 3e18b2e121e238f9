"""Qt where there is no window."""

import sys

from PySide6.QtWidgets import QApplication

_started: list[QApplication] = []


def start_without_display() -> None:
    """A ViewBox is a widget of sorts, so a QGuiApplication would not do."""
    if QApplication.instance() is None:
        _started.append(QApplication(["svmviz", *_options()]))


def _options() -> list[str]:
    if sys.platform == "win32":
        # The offscreen platform has no fonts here. The native one needs no display, but crashes without its theme.
        return ["-platform", "windows"]
    # A desktop's theme, such as gtk3, would look for a display.
    return ["-platform", "offscreen", "-platformtheme", "none"]
