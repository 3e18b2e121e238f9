"""Turns the table of commands into menus and a toolbar, and keeps their state current."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from svmviz.ui.shell.toolbars import ToolsBar
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.command import Command, Menu

LESSONS = "&Lessons"  # this menu follows the player, and not each edit or fit


class Menus(QObject):
    def __init__(self, window: QMainWindow, state: WindowState, table: dict[str, Menu]) -> None:
        super().__init__(window)
        self._state = state
        self.actions: dict[str, QAction] = {}
        self.menus: dict[str, QMenu] = {}
        self._commands: dict[str, list[tuple[QAction, Command]]] = {title: [] for title in table}
        for title, entries in table.items():
            self._fill(window.menuBar().addMenu(title), entries, title)
        self.toolbar = ToolsBar(state, self.actions)
        window.addToolBar(self.toolbar)
        for signal in (
            state.document.changed,
            state.fitter.changed,
            state.overlays.changed,
            state.selection.changed,
            state.tools.changed,
            state.theme.changed,
        ):
            signal.connect(lambda: self.refresh(but=LESSONS))
        self.refresh()

    def _fill(self, menu: QMenu, entries: Menu, title: str) -> None:
        self.menus[menu.title().replace("&", "")] = menu
        menu.setToolTipsVisible(True)
        menu.aboutToShow.connect(self.refresh)
        for entry in entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, Command):
                menu.addAction(action := self._action(entry))
                self._commands[title].append((action, entry))
            elif callable(entry[1]):
                submenu = menu.addMenu(entry[0])
                self._fill(submenu, [], title)
                submenu.aboutToShow.connect(partial(self._refill, submenu, entry[1]))
            else:
                self._fill(menu.addMenu(entry[0]), entry[1], title)

    def _refill(self, menu: QMenu, entries: Callable[[], Menu]) -> None:
        """For a menu whose commands change, such as the recent files."""
        menu.clear()
        for command in entries():
            if isinstance(command, Command):
                action = menu.addAction(command.text, partial(self._run, command))
                action.setToolTip(command.meaning)
                action.setEnabled(command.enabled is None or command.enabled())

    def _action(self, command: Command) -> QAction:
        action, key = QAction(command.text, self), ""
        action.setCheckable(command.checked is not None)
        if command.keys:
            action.setShortcuts([QKeySequence(key) for key in command.keys])
            key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{command.meaning} ({key})" if key else command.meaning)
        action.setIconText(command.short)
        action.triggered.connect(lambda: self._run(command))
        self.actions[command.text.replace("&", "")] = action
        return action

    def _run(self, command: Command) -> None:
        self._state.document.end_gesture()
        command.run()
        self.refresh()

    def refresh(self, but: str = "") -> None:
        for title, commands in self._commands.items():
            for action, command in commands if title != but else ():
                if command.enabled:
                    action.setEnabled(command.enabled())
                if command.checked:
                    action.setChecked(command.checked())
                if command.shown:
                    action.setVisible(command.shown())
        self.toolbar.refresh()
