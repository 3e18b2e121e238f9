"""The theme, which follows the system unless told otherwise, and the presentation mode."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from svmviz.figures.charts.style import Style, faded
from svmviz.ui.state.preferences import preferences
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.command import Command, Menu

THEMES = {"system": "Follow the &system", "light": "&Light", "dark": "&Dark"}


# These are for whoever has the mouse, and not for the hall, so they grow less than the rest.
AT_HAND = (
    "#tools QWidget, #views QWidget, QMenuBar, QStatusBar QPushButton, #lesson QPushButton, #notice QWidget, "
    "#panel QAbstractButton, #panel QComboBox, #panel QLineEdit"
)


def palette(style: Style) -> QPalette:
    colours = QPalette(QColor(style.chrome), QColor(style.chrome))
    role = QPalette.ColorRole
    for roles, colour in (
        ((role.Base, role.ToolTipBase), style.paper),
        ((role.Text, role.WindowText, role.ButtonText, role.ToolTipText), style.ink),
        ((role.Highlight, role.Accent, role.Link), style.sides[1]),
        ((role.HighlightedText,), style.paper),
        ((role.PlaceholderText,), style.muted),
    ):
        for each in roles:
            colours.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        colours.setColor(QPalette.ColorGroup.Disabled, each, QColor(faded(style.muted, 0.55)))
    return colours


def style_sheet(style: Style) -> str:
    def px(size: float) -> str:
        return f"{round(size * style.scale)}px"

    # Fusion's own outline of an empty check box, radio button or box of text cannot be seen on a dark window.
    outline = f"border: 1px solid {style.muted}; border-radius: 2px; width: 12px; height: 12px"
    dark_boxes = f"""
        QCheckBox::indicator:unchecked {{ {outline}; }}
        QRadioButton::indicator {{ {outline}; border-radius: 7px; }}
        QRadioButton::indicator:checked {{ background: {style.sides[1]}; }}
        #panel QLineEdit {{ border: 1px solid {style.rule}; border-radius: 2px; padding: 2px; }}
    """
    return f"""
        QWidget {{ font-size: {px(13)}; }}
        #panel {{ background: {style.paper}; border: 1px solid {style.rule}; }}
        #notice {{ background: {style.warning}; border-bottom: 1px solid {style.rule}; }}
        #views {{ border-bottom: 1px solid {style.rule}; }}
        #row {{ border-top: 1px solid {style.rule}; }}
        #views QPushButton {{ padding: 3px 7px; border: 1px solid {style.rule}; border-radius: 4px; }}
        #views QPushButton:hover, #views QPushButton:focus {{ border-color: {style.muted}; }}
        #views QPushButton:checked {{ background: {faded(style.sides[1], 0.16)}; border-color: {style.sides[1]}; }}
        #views QPushButton::menu-indicator {{ image: none; }}
        #offer {{ color: {style.sides[1]}; background: transparent; font-size: {px(14)}; padding: 4px 10px; }}
        #offer {{ border: 1px solid transparent; border-radius: 4px; outline: none; }}
        #offer:hover, #offer:focus {{ border-color: {style.sides[1]}; }}
        #heading, #section {{ font-weight: bold; }}
        #section {{ padding-top: {px(9)}; }}
        #muted {{ color: {style.muted}; font-size: {px(12)}; }}
        #instruction {{ color: {style.muted}; font-size: 12px; }}
        #complaint {{ color: {style.alarm}; font-size: {px(12)}; }}
        #result, #readout {{ font-size: {round(14 * style.scale**0.5)}px; padding: 3px 6px; }}
        #readout {{ qproperty-alignment: 'AlignRight | AlignVCenter'; padding-right: 6px; }}
        #points, #points QHeaderView {{ font-size: {round(11 * style.scale**0.5)}px; }}
        {AT_HAND} {{ font-size: {round(13 * style.scale**0.4)}px; }}
        #tab, #open-tab {{ padding: 4px 0; border: none; border-bottom: 2px solid {style.rule}; }}
        #tab {{ color: {style.muted}; background: {style.chrome}; }}
        #tab:hover, #tab:focus {{ color: {style.ink}; border-color: {style.muted}; }}
        #open-tab {{ background: {style.paper}; border-color: {style.sides[1]}; }}
        #back {{ color: {style.paper}; background: {style.sides[1]}; border-radius: 4px; padding: 0 10px; }}
        {dark_boxes if style.dark else ""}
        #tools {{ border: none; spacing: 2px; padding: 1px 4px; }}
        #tools QToolButton {{ padding: 3px 7px; border: 1px solid transparent; border-radius: 4px; }}
        #tools QToolButton:hover, #tools QToolButton:focus {{ border-color: {style.muted}; }}
        #tools QToolButton:checked {{ background: {faded(style.sides[1], 0.16)}; border-color: {style.sides[1]}; }}
        #tools QToolButton#qt_toolbar_ext_button {{ padding: 0; }}
        QStatusBar::item {{ border: none; }}
    """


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
        self._state.theme.set_style(replace(self._state.theme.figure_style, dark=dark))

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
        self._state.theme.set_style(replace(self._state.theme.figure_style, scale=scale))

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
