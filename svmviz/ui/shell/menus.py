"""Turns the table of commands into menus and a toolbar, and keeps their state current."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QToolBar, QToolButton

from svmviz.figures.charts.markers import side_marker
from svmviz.learning.tasks.tags import MAX_TAGS
from svmviz.ui.shell.brush_chooser import BrushChooser
from svmviz.ui.shell.commands import CLASS_BRUSHES, class_brush_name, tag_brush_name
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.command import Command, Menu
from svmviz.ui.widgets.stock import as_caption

BRUSHES = ("Class +1", "Class −1", *map(class_brush_name, range(CLASS_BRUSHES)), *map(tag_brush_name, range(MAX_TAGS)))
TOOLBAR = (("Point", "Spray", "Pan", "Probe"), ("Snap to grid", "Fit to data"))  # after the brushes
LONGEST_BRUSH_NAME = 16


class Menus(QObject):
    def __init__(self, window: QMainWindow, state: WindowState, table: dict[str, Menu]) -> None:
        super().__init__(window)
        self._state = state
        self.actions: dict[str, QAction] = {}
        self.menus: dict[str, QMenu] = {}
        self._commands: list[tuple[QAction, Command]] = []
        self._brushes_for: object = None
        for title, entries in table.items():
            self._fill(window.menuBar().addMenu(title), entries)
        self.toolbar = self._toolbar()
        self.brush_chooser = BrushChooser(state)
        self._all_brushes = self.toolbar.insertWidget(self._separators[0], self.brush_chooser)
        window.addToolBar(self.toolbar)
        for signal in (
            state.document.changed,
            state.fitter.changed,
            state.overlays.changed,
            state.selection.changed,
            state.tools.changed,
            state.theme.changed,
        ):
            signal.connect(self.refresh)
        self.refresh()

    def _fill(self, menu: QMenu, entries: Menu) -> None:
        self.menus[menu.title().replace("&", "")] = menu
        menu.setToolTipsVisible(True)
        menu.aboutToShow.connect(self.refresh)
        for entry in entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, Command):
                menu.addAction(self._action(entry))
            elif callable(entry[1]):
                submenu = menu.addMenu(entry[0])
                self._fill(submenu, [])
                submenu.aboutToShow.connect(partial(self._refill, submenu, entry[1]))
            else:
                self._fill(menu.addMenu(entry[0]), entry[1])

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
        self._commands.append((action, command))
        return action

    def _run(self, command: Command) -> None:
        self._state.document.end_gesture()
        command.run()
        self.refresh()

    def _toolbar(self) -> QToolBar:
        bar = QToolBar("Tools", movable=False, iconSize=QSize(14, 14))
        bar.setObjectName("tools")
        bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        bar.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self._separators = []
        for group in (BRUSHES, *TOOLBAR):
            if group is not BRUSHES:
                self._separators.append(bar.addSeparator())
            for name in group:
                bar.addAction(self.actions[name])
                bar.widgetForAction(self.actions[name]).setAccessibleName(name)
        return bar

    def refresh(self) -> None:
        for action, command in self._commands:
            if command.enabled:
                action.setEnabled(command.enabled())
            if command.checked:
                action.setChecked(command.checked())
            if command.shown:
                action.setVisible(command.shown())
        self._separators[0].setVisible(any(self.actions[name].isVisible() for name in BRUSHES))
        self._all_brushes.setVisible(self.brush_chooser.is_needed)
        if self.brush_chooser.is_needed:
            self.brush_chooser.refresh()
        style, scene = self._state.theme.figure_style, self._state.document.scene
        if (style, scene.labelling.side_names, scene.data.classes, scene.tags) != self._brushes_for:
            self._brushes_for = style, scene.labelling.side_names, scene.data.classes, scene.tags
            unnamed = scene.labelling.side_names in (("-1", "+1"), ("-1", "1"))
            for class_style, (title, name) in enumerate(
                zip(("Class −1", "Class +1"), scene.labelling.side_names, strict=True)
            ):
                self._style_brush(title, class_style, title if unnamed else name, LONGEST_BRUSH_NAME)
            names = [*scene.data.classes, "new"][:CLASS_BRUSHES]
            for class_style, name in enumerate(names):
                self._style_brush(
                    class_brush_name(class_style), class_style, name, 40 // len(names) if len(names) < 6 else 0
                )
            if scene.tags:
                untagged = int(scene.labelling.styles(np.array(0)))
                tags = [*scene.labelling.legend, (untagged, "new")][:MAX_TAGS]
                for tag, (class_style, name) in enumerate(tags):
                    self._style_brush(tag_brush_name(tag), class_style, name, 40 // len(tags))

    def _style_brush(self, title: str, style: int, name: str, room: int) -> None:
        """With no room for its name, a brush is its marker alone; the legend has the names."""
        action = self.actions[title]
        action.setIconText(as_caption(name if len(name) <= room else "…" + name[1 - room :]) if room else " ")
        styles = Qt.ToolButtonStyle
        if isinstance(button := self.toolbar.widgetForAction(action), QToolButton):
            button.setToolButtonStyle(styles.ToolButtonTextBesideIcon if room else styles.ToolButtonIconOnly)
        action.setIcon(side_marker(self._state.theme.figure_style, style, 7).icon())
