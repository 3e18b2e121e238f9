"""The Help menu: the manual, the sheet of shortcuts, and About."""

import html
from collections.abc import Callable, Iterable
from importlib.resources import files
from itertools import zip_longest

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QIcon, QKeySequence
from PySide6.QtWidgets import QDialog, QMenu, QMessageBox, QTextBrowser, QVBoxLayout, QWidget

from svmviz.ui.manual.window import show_manual
from svmviz.ui.state.theme import Theme
from svmviz.ui.widgets.command import Command, Menu
from svmviz.version import __version__

ON_THE_PLOT = (
    ("Add a point", "Click, or Enter"),
    ("Add one of the other class", "Right click, or Shift+Enter"),
    ("Move the selection, or else the cursor", "Drag, or the arrow keys"),
    ("Select several", "Drag a band, or Shift+click"),
    ("Zoom and pan", "Wheel, and middle drag"),
)


def icon() -> QIcon:
    return QIcon(str(files("svmviz_resources").joinpath("icon.svg")))


def _name(action: QAction) -> str:
    """With its submenu, where it has one: "Plot" alone could be to export or to copy."""
    menus = [
        menu for menu in action.associatedObjects() if isinstance(menu, QMenu) and isinstance(menu.parent(), QMenu)
    ]
    return ": ".join([*(menu.title() for menu in menus), action.text()]).replace("&", "").rstrip("…")


def _show_shortcuts(window: QWidget, actions: Iterable[QAction]) -> None:
    native = QKeySequence.SequenceFormat.NativeText
    keyed = [action for action in actions if action.shortcuts() and action.isVisible()]
    rows = [*ON_THE_PLOT, *((_name(one), one.shortcut().toString(native)) for one in keyed)]
    cells = [f"<td>{html.escape(name)}</td><td><b>{html.escape(keys)}</b></td>" for name, keys in rows]
    half = (len(cells) + 1) // 2
    pairs = zip_longest(cells[:half], cells[half:], fillvalue="")
    lines = (f"<tr>{left}<td width=24></td>{right}</tr>" for left, right in pairs)
    sheet = QTextBrowser()
    sheet.setAccessibleName("Sheet of shortcuts")
    sheet.setHtml(f"<table cellpadding=3 width=100%>{''.join(lines)}</table>")
    dialog = QDialog(window)
    dialog.setWindowTitle("Shortcuts")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    QVBoxLayout(dialog).addWidget(sheet)
    dialog.resize(window.size() * 0.85)
    dialog.show()


def _show_about(window: QWidget) -> None:
    text = (
        f"<h3>svmviz {__version__}</h3><p>See why a support vector machine draws the boundary it does.</p>"
        "<p>Built on Qt, pyqtgraph, NumPy, SciPy and cvxopt, which is under the GPL, version 3 or later.</p>"
    )
    box = QMessageBox(QMessageBox.Icon.NoIcon, "About svmviz", text, QMessageBox.StandardButton.Close, window)
    box.setIconPixmap(icon().pixmap(64))
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def help_menu(window: QWidget, theme: Theme, actions: Callable[[], Iterable[QAction]]) -> Menu:
    return [
        Command(
            "&Guide", "How to use the plot, the settings and the panels", lambda: show_manual(window, theme, "guide.md")
        ),
        Command("G&lossary", "What each word and symbol means", lambda: show_manual(window, theme, "glossary.md")),
        Command("&Shortcuts", "Every key, on one sheet", lambda: _show_shortcuts(window, actions()), ("F1",)),
        Command("&About svmviz", "The version, and what it is built on", lambda: _show_about(window)),
    ]
