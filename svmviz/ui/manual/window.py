"""The manual's window: Back, a list of the pages and a search box, over the page."""

from PySide6.QtCore import QPoint, QSize, Qt, QUrl, Signal
from PySide6.QtGui import QKeySequence, QMouseEvent, QResizeEvent, QShortcut, QTextCursor, QTextDocument
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QTextBrowser, QVBoxLayout, QWidget

from svmviz.ui.manual.page import ManualPage, page_text, titles
from svmviz.ui.state.theme import Theme
from svmviz.ui.widgets.dialogs import resize_within_screen
from svmviz.ui.widgets.stock import Chooser, button, describe, label

SIZE = QSize(860, 680)


class Browser(QTextBrowser):
    """A place is a position in the text and not in pixels, so it outlasts a change of width or of type size."""

    moved = Signal()

    def __init__(self, theme: Theme) -> None:
        # Qt opens no link itself, so nothing is loaded but what `go_to` reads.
        super().__init__(openLinks=False)
        self.setAccessibleName("Page of the manual")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # or images would resize as it came
        self._theme = theme
        self.name = ""
        self.page = ManualPage("", theme.figure_style, self)
        self.trail: list[tuple[str, int]] = []
        self.anchorClicked.connect(self._follow)
        theme.changed.connect(self._style_again)

    def go_to(self, name: str, heading: str = "") -> None:
        left = self.name, self._place
        if name != self.name:
            self._load(name)
        self._scroll_to(self.page.headings.get(heading, 0))
        if left[0] and left != (self.name, self._place):
            self.trail.append(left)
        self.moved.emit()

    def go_back(self) -> None:
        if self.trail:
            name, place = self.trail.pop()
            self._load(name)
            self._scroll_to(place)
            self.moved.emit()

    def select_match(self, words: str, direction: int) -> bool:
        """The next (1) or previous (−1) match, round the page's end. With 0 the present match may stay."""
        cursor = self.textCursor()
        if not direction:
            cursor.setPosition(cursor.selectionStart())
            self.setTextCursor(cursor)
        flags = QTextDocument.FindFlag.FindBackward if direction < 0 else QTextDocument.FindFlag(0)
        found = self.page.find(words, cursor, flags)
        if found.isNull():
            found = self.page.find(words, self.page.characterCount() - 1 if direction < 0 else 0, flags)
        if not found.isNull():
            self.setTextCursor(found)
        return not found.isNull()

    def _follow(self, link: QUrl) -> None:
        self.go_to(link.path() or self.name, link.fragment())

    def _load(self, name: str) -> None:
        old, self.page, self.name = self.page, ManualPage(page_text(name), self._theme.figure_style, self), name
        self.page.fit_images(self.viewport().width(), self.devicePixelRatioF())
        self.setDocument(self.page)
        old.deleteLater()

    def _style_again(self) -> None:
        place = self._place
        self._load(self.name)
        self._scroll_to(place)

    @property
    def _place(self) -> int:
        return self.cursorForPosition(QPoint(0, 4)).position() if self.verticalScrollBar().value() else 0

    def _scroll_to(self, place: int) -> None:
        self.page.documentLayout().blockBoundingRect(self.page.lastBlock())  # Qt lays out only as far as it must
        cursor, bar = QTextCursor(self.page), self.verticalScrollBar()
        cursor.setPosition(place)
        self.setTextCursor(cursor)
        bar.setValue(bar.value() + self.cursorRect(cursor).top() - 2 if place else 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() == event.oldSize().width():
            super().resizeEvent(event)
            return
        place = self._place
        self.page.fit_images(self.viewport().width(), self.devicePixelRatioF())
        super().resizeEvent(event)
        self._scroll_to(place)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.BackButton:
            self.go_back()
        else:
            super().mousePressEvent(event)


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
