"""The theme, which follows the system unless told otherwise, and the presentation mode."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QWidget

from svmviz.ui.shell.style import palette, style_sheet
from svmviz.ui.state.preferences import preferences
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.command import Command, Menu

THEMES = {"system": "Follow the &system", "light": "&Light", "dark": "&Dark"}


def presentation_scale(window: QWidget) -> float:
    """As large as leaves the plot its half of the screen."""
    room = window.screen().availableSize()
    return 1.6 if room.width() >= 1800 else 1.3 if room.height() >= 600 else 1.1


class Appearance(QObject):
    def __init__(self, window: QWidget, state: WindowState) -> None:
        super().__init__(window)
        self._window, self._state = window, state
        stored = str(preferences().value("theme"))
        self._theme = stored if stored in THEMES else "system"
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_theme)
        self._follow_theme()
        QApplication.setPalette(palette(state.theme.figure_style))
        state.theme.changed.connect(self.apply_style)

    def _follow_theme(self) -> None:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = system_is_dark if self._theme == "system" else self._theme == "dark"
        self._state.theme.set_look(replace(self._state.theme.figure_style, dark=dark))

    def apply_style(self) -> None:
        # Under a style sheet, widgets take their palette from the application and not from the window.
        QApplication.setPalette(palette(self._state.theme.figure_style))
        self._window.setStyleSheet(style_sheet(self._state.theme.figure_style))

    def _choose(self, theme: str) -> None:
        self._theme = theme
        preferences().setValue("theme", theme)
        self._follow_theme()

    def _is_chosen(self, theme: str) -> bool:
        return self._theme == theme

    def _presenting(self) -> bool:
        return self._state.theme.figure_style.scale > 1

    def _flip_presentation(self) -> None:
        scale = 1.0 if self._presenting() else presentation_scale(self._window)
        self._state.theme.set_look(replace(self._state.theme.figure_style, scale=scale))

    def _flip_full_screen(self) -> None:
        self._window.setWindowState(self._window.windowState() ^ Qt.WindowState.WindowFullScreen)

    def commands(self) -> Menu:
        themes: Menu = [
            Command(text, "The window's colours", partial(self._choose, name), checked=partial(self._is_chosen, name))
            for name, text in THEMES.items()
        ]
        large = "Large type, lines and markers, for the back of the hall"
        return [
            Command("&Presentation mode", large, self._flip_presentation, ("F5",), checked=self._presenting),
            Command(
                "F&ull screen", "Fill the screen", self._flip_full_screen, ("F11",), checked=self._window.isFullScreen
            ),
            ("&Theme", themes),
        ]
