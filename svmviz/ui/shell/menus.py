"""Turns the table of commands into menus and toolbars, and keeps their state current."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QHBoxLayout, QMainWindow, QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from svmviz.figures.charts.markers import side_marker
from svmviz.figures.layouts import GROUPS, SOLUTION
from svmviz.learning.tasks.labels import MAX_CLASSES
from svmviz.learning.tasks.tags import MAX_TAGS
from svmviz.ui.panels.workspace import CUSTOM, Workspace, contents_of
from svmviz.ui.shell.commands import (
    CLASS_BRUSH_MEANING,
    CLASS_BRUSHES,
    class_brush_name,
    has_class_brushes,
    tag_brush_name,
)
from svmviz.ui.state.document import SceneDocument
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.command import Command, Menu
from svmviz.ui.widgets.grouped_chooser import GroupedChooser, GroupedOption
from svmviz.ui.widgets.stock import Chooser, as_caption, label

BRUSHES = ("Class +1", "Class −1", *map(class_brush_name, range(CLASS_BRUSHES)), *map(tag_brush_name, range(MAX_TAGS)))
TOOLBAR = (("Point", "Spray", "Pan", "Probe"), ("Snap to grid", "Fit to data"))  # after the brushes
LONGEST_BRUSH_NAME = 16
LESSONS = "&Lessons"  # this menu follows the player, and not each edit or fit
TOOLS = "&Tool"  # this one stands in for the toolbar while that is hidden


class BrushChooser(Chooser):
    """Every class's brush in one list, for when there are more of them than digit keys."""

    def __init__(self, state: WindowState) -> None:
        super().__init__(
            "Brush", CLASS_BRUSH_MEANING, lambda label: state.tools.set_brush(replace(state.tools.brush, label=label))
        )
        self.setMinimumContentsLength(10)
        self._state = state
        self._icons_for: object = None

    @property
    def is_needed(self) -> bool:
        return has_class_brushes(self._state) and len(self._state.document.scene.data.classes) >= CLASS_BRUSHES

    def refresh(self) -> None:
        style, classes = self._state.theme.figure_style, self._state.document.scene.data.classes
        names = [*classes, "New class"][:MAX_CLASSES]
        self.show_options(dict(enumerate(names)), min(self._state.tools.brush.label, len(names) - 1))
        if (style, classes) != self._icons_for:
            self._icons_for = style, classes
            for class_style in range(len(names)):
                self.setItemIcon(class_style, side_marker(style, class_style, 7).icon())


class ToolsBar(QToolBar):
    def __init__(self, state: WindowState, actions: dict[str, QAction]) -> None:
        super().__init__("Tools", movable=False, iconSize=QSize(14, 14))
        self._state, self._actions = state, actions
        self._brushes_for: object = None
        self.setObjectName("tools")
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self._separators = []
        for group in (BRUSHES, *TOOLBAR):
            if group is not BRUSHES:
                self._separators.append(self.addSeparator())
            for name in group:
                self.addAction(actions[name])
                self.widgetForAction(actions[name]).setAccessibleName(name)
        self.brush_chooser = BrushChooser(state)
        self._all_brushes = self.insertWidget(self._separators[0], self.brush_chooser)

    def refresh(self) -> None:
        self._separators[0].setVisible(any(self._actions[name].isVisible() for name in BRUSHES))
        self._all_brushes.setVisible(self.brush_chooser.is_needed)
        if self.brush_chooser.is_needed:
            self.brush_chooser.refresh()
        style, scene = self._state.theme.figure_style, self._state.document.scene
        if (style, scene.labelling.side_names, scene.data.classes, scene.tags) != self._brushes_for:
            self._brushes_for = style, scene.labelling.side_names, scene.data.classes, scene.tags
            unnamed = scene.labelling.side_names in (("-1", "+1"), ("-1", "1"))
            for side, title in enumerate(("Class −1", "Class +1")):
                name = title if unnamed else scene.labelling.side_names[side]
                self._style_brush(title, side, name, LONGEST_BRUSH_NAME)
            names = [*scene.data.classes, "new"][:CLASS_BRUSHES]
            for number, name in enumerate(names):
                self._style_brush(class_brush_name(number), number, name, 40 // len(names) if len(names) < 6 else 0)
            if scene.tags:
                untagged = int(scene.labelling.styles(np.array(0)))
                tags = [*scene.labelling.legend, (untagged, "new")][:MAX_TAGS]
                for tag, (class_style, name) in enumerate(tags):
                    self._style_brush(tag_brush_name(tag), class_style, name, 40 // len(tags))

    def _style_brush(self, title: str, style: int, name: str, room: int) -> None:
        """With no room for its name, a brush is its marker alone; the legend has the names."""
        action = self._actions[title]
        action.setIconText(as_caption(name if len(name) <= room else "…" + name[1 - room :]) if room else " ")
        styles = Qt.ToolButtonStyle
        if isinstance(button := self.widgetForAction(action), QToolButton):
            button.setToolButtonStyle(styles.ToolButtonTextBesideIcon if room else styles.ToolButtonIconOnly)
        action.setIcon(side_marker(self._state.theme.figure_style, style, 7).icon())


class LayoutBar(QToolBar):
    """A toolbar of its own, so that many brushes in large type cannot push it out of sight."""

    def __init__(self, document: SceneDocument, workspace: Workspace) -> None:
        super().__init__("Panels", movable=False)
        self._workspace = workspace
        self._listed: object = None
        self._chooser = GroupedChooser("Layout", "Which panels are beside the plot", workspace.show_layout)
        self._chooser.setSizeAdjustPolicy(GroupedChooser.SizeAdjustPolicy.AdjustToContents)
        self._chooser.setMinimumWidth(125)
        self.setObjectName("tools")
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        holder = QWidget()
        holder.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        row = QHBoxLayout(holder)
        row.setContentsMargins(0, 0, 0, 0)
        row.addStretch(1)
        row.addWidget(label("Panels", "heading"))
        row.addWidget(self._chooser)
        self.addWidget(holder)
        document.changed.connect(self._refresh)
        workspace.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        current = self._workspace.layout_name
        options = {
            name: GroupedOption(group, name, contents_of(name))
            for group, names in GROUPS.items()
            for name in filter(self._workspace.offers, names)
        }
        if current in SOLUTION[1:]:  # the three share one place in the list
            options.pop(SOLUTION[0], None)
        if current == CUSTOM:
            options[CUSTOM] = GroupedOption("Your own", CUSTOM, "As chosen under View ▸ Choose panels")
        if (options, current) != self._listed:
            self._listed = options, current
            self._chooser.show_groups(options, current)


class Menus(QObject):
    def __init__(self, window: QMainWindow, state: WindowState, table: dict[str, Menu]) -> None:
        super().__init__(window)
        self._state = state
        self.actions: dict[str, QAction] = {}
        self.menus: dict[str, QMenu] = {}
        self._commands: dict[str, list[tuple[QAction, Command]]] = {title: [] for title in table}
        for title, entries in table.items():
            self._fill(window.menuBar().addMenu(title), entries, title)
        self.tools = self.menus[TOOLS.replace("&", "")]
        self.tools.menuAction().setVisible(False)
        window.addActions(self.tools.actions())  # or their keys would come and go with the menu
        self.toolbar = ToolsBar(state, self.actions)
        window.addToolBar(self.toolbar)
        for part in (state.document, state.fitter, state.overlays, state.selection, state.tools, state.theme):
            part.changed.connect(lambda: self.refresh(but=LESSONS))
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
