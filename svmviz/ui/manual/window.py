"""The manual's window: Back, a list of the pages and a search box, over the page."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from svmviz.ui.manual.browser import Browser
from svmviz.ui.manual.pages import titles
from svmviz.ui.state.theme import Theme
from svmviz.ui.widgets.dialogs import resize_within_screen
from svmviz.ui.widgets.stock import Chooser, button, describe, label

SIZE = QSize(860, 680)


class ManualWindow(QWidget):
    def __init__(self, parent: QWidget, theme: Theme) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self._titles = titles()
        self.browser = Browser(theme)
        self._back = button("Back", "Return to where you were (Alt+Left)", self.browser.go_back)
        self._pages = Chooser("Page", "Every page of the manual", self.browser.go_to)
        self._pages.setSizeAdjustPolicy(Chooser.SizeAdjustPolicy.AdjustToContents)
        self._no_match = label("Not on this page", "complaint")
        self._search = QLineEdit(placeholderText="Find on this page")
        describe(self._search, "Find on this page", "Enter goes to the next match, and Shift+Enter back (Ctrl+F)")
        self._search.textEdited.connect(lambda: self._find(0))
        self._search.returnPressed.connect(lambda: self._find(1))

        bar = QHBoxLayout()
        bar.addWidget(self._back)
        bar.addWidget(self._pages)
        bar.addStretch(1)
        bar.addWidget(self._no_match)
        bar.addWidget(self._search, 1)
        layout = QVBoxLayout(self)
        layout.addLayout(bar)
        layout.addWidget(self.browser)

        keys = QKeySequence.StandardKey
        for key, run in (
            (keys.Back, self.browser.go_back),
            (keys.Find, self._begin_search),
            (keys.FindNext, lambda: self._find(1)),
            ("Shift+Return", lambda: self._find(-1)),
            ("Esc", self._escape),
            ("Ctrl+W", self.close),
        ):
            QShortcut(key, self).activated.connect(run)
        self.browser.moved.connect(self._refresh)
        resize_within_screen(self, SIZE * theme.figure_style.scale)

    def _refresh(self) -> None:
        self.browser.setFocus()
        self.setWindowTitle(f"{self._titles[self.browser.name]} – svmviz")
        self._pages.show_options(self._titles, self.browser.name)
        self._back.setEnabled(bool(self.browser.trail))
        self._no_match.hide()

    def _begin_search(self) -> None:
        self._search.setFocus()
        self._search.selectAll()

    def _find(self, direction: int) -> None:
        words = self._search.text()
        self._no_match.setVisible(not self.browser.select_match(words, direction) and bool(words))

    def _escape(self) -> None:
        if self._search.hasFocus():
            self.browser.setFocus()
        else:
            self.close()


def show_manual(parent: QWidget, theme: Theme, page: str) -> None:
    """A main window has one of these, made when it is first asked for."""
    window = parent.findChild(ManualWindow) or ManualWindow(parent, theme)
    window.browser.go_to(page)
    window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
    window.show()
    window.raise_()
    window.activateWindow()
