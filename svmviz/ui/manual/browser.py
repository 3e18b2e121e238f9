"""Shows one page of the manual at a time, follows its links, and remembers the way back."""

from PySide6.QtCore import QPoint, Qt, QUrl, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent, QTextCursor, QTextDocument
from PySide6.QtWidgets import QTextBrowser

from svmviz.ui.manual.page import ManualPage
from svmviz.ui.manual.pages import page_text
from svmviz.ui.state.theme import Theme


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
