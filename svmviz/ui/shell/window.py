"""The main window: it puts the parts together, and holds no state of its own."""

import gc
from itertools import pairwise
from typing import ClassVar

from PySide6.QtCore import QByteArray, QEvent, QObject, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QMainWindow

from svmviz.course.lesson import Lesson
from svmviz.scene.scene import Scene
from svmviz.ui.canvas.canvas import Canvas
from svmviz.ui.course.commands import lessons_menu
from svmviz.ui.course.handouts import handout_menu
from svmviz.ui.course.player import Player
from svmviz.ui.export.commands import export_menu
from svmviz.ui.files.commands import data_menu, file_commands
from svmviz.ui.files.opener import Opener
from svmviz.ui.files.scene_file import SceneFile
from svmviz.ui.files.unsaved import Recovery, may_quit
from svmviz.ui.manual.window import ManualWindow
from svmviz.ui.panels.workspace import Workspace
from svmviz.ui.settings.controls import Controls
from svmviz.ui.settings.row_bar import RowBar
from svmviz.ui.settings.view_bar import ViewBar
from svmviz.ui.shell import commands
from svmviz.ui.shell.appearance import Appearance
from svmviz.ui.shell.arrangement import Arrangement, Parts
from svmviz.ui.shell.course_offer import CourseOffer
from svmviz.ui.shell.help import help_menu, icon
from svmviz.ui.shell.menus import LESSONS, TOOLS, LayoutBar, Menus
from svmviz.ui.shell.notices import KernelOffer, Notices
from svmviz.ui.shell.status import StatusBar
from svmviz.ui.state.preferences import preferences, remembered_list
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.state.worker import Exporter, Worker
from svmviz.ui.widgets.command import Command, Menu
from svmviz.ui.widgets.dialogs import FRAME, may_discard
from svmviz.ui.widgets.stock import in_reading_order

LAPTOP = QSize(1366, 768)


class Collector(QObject):
    """Garbage collection on the GUI thread only: a widget freed on a worker's thread crashes the process."""

    _running: ClassVar[int] = 0

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        Collector._running += 1
        gc.disable()
        self._timer = QTimer(self, interval=500)
        self._timer.timeout.connect(self._collect)
        self._timer.start()

    def _collect(self) -> None:
        due = [generation for generation, count in enumerate(gc.get_count()) if count > gc.get_threshold()[generation]]
        if due:
            gc.collect(max(due))

    def stop(self) -> None:
        if self._timer.isActive():
            self._timer.stop()
            Collector._running -= 1
            if not Collector._running:
                gc.enable()


class Window(QMainWindow):
    closing = Signal()  # before the questions about unsaved work, which put other scenes on show and may be cancelled

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self._collector = Collector(self)
        self.state = state = WindowState(scene, self)
        self.appearance = Appearance(self, state)
        self.setWindowIcon(icon())
        self.scene_file = SceneFile(self, state)
        self.opener = Opener(self, state, self.scene_file)
        self.notices = Notices(state)
        self.view_bar = ViewBar(state)
        self.canvas = Canvas(state)
        self.row_bar = RowBar(state)
        self.controls = Controls(state)
        self.workspace = Workspace(state, remembered_list("panels") if preferences().contains("panels") else None)
        self.panels = self.workspace.panels
        self.player = Player(self, state, self.scene_file, self.workspace)
        self.recovery = Recovery(self, state, self.player.unsaved_work, self._take_recovered)
        self.course_offer = CourseOffer(state, self.canvas, self.player)
        self.kernel_offer = KernelOffer(state, self.notices, self.scene_file, self.player)
        self.status = StatusBar(state)
        self.setStatusBar(self.status)

        parts = Parts(self.controls, self.notices, self.view_bar, self.canvas, self.row_bar, self.workspace)
        self.arrangement = Arrangement(state, self.player, parts)
        self.setCentralWidget(self.arrangement)
        self.status.way_back.clicked.connect(self.arrangement.flip_plot_alone)

        self.menus = Menus(self, state, self._menu_table())
        self._toolbars = self.menus.toolbar, LayoutBar(state.document, self.workspace)
        self.addToolBar(self._toolbars[1])
        self.opener.lesson_read.connect(self.player.open)
        self.player.changed.connect(self.menus.refresh)
        self.scene_file.changed.connect(self._retitle)
        for signal in (self.scene_file.changed, self.player.changed, self.player.typed):
            signal.connect(self.recovery.keep_soon)
        self.arrangement.changed.connect(self._follow_arrangement)
        self._retitle()
        self.setAcceptDrops(True)
        self.appearance.apply_style()  # only now, since Qt styles a widget again whenever it is given another parent
        self.resize(LAPTOP)
        self._restore_layout()
        self.workspace.follow_task()
        self.canvas.setFocus()
        self.recovery.offer()

    def open_on_screen(self) -> None:
        """On a small screen the title bar would push the result line off the bottom."""
        room = self.screen().availableSize() - FRAME
        self.resize(self.size().boundedTo(self.screen().availableSize()))
        if self.size().boundedTo(room) == self.size():
            self.show()
        else:
            self.showMaximized()

    def _menu_table(self) -> dict[str, Menu]:
        state = self.state
        return {
            "&File": [
                *file_commands(state, self.scene_file, self.opener, self.player.unsaved_work),
                None,
                *export_menu(self, state, self.canvas, self.workspace),
                None,
                Command("&Quit", "Close svmviz", self.close, ("Ctrl+Q",)),
            ],
            "&Edit": [*commands.edit_menu(state), None, (TOOLS, commands.tools_menu(state))],
            "&Presets": commands.presets_menu(state),
            "&Data": data_menu(self, state, self.opener),
            "E&xplain": commands.explain_menu(state),
            LESSONS: [
                *lessons_menu(self, state, self.player, self.opener.choose_file, self.arrangement.settings_command()),
                *handout_menu(self, state, self.player),
            ],
            "&View": [
                *commands.zoom_commands(state),
                None,
                *self.workspace.commands(),
                None,
                self.arrangement.plot_alone_command(),
                *self.appearance.commands(),
            ],
            "&Help": help_menu(self, state.theme, lambda: self.findChildren(QAction)),
        }

    def _take_recovered(self, content: Scene | Lesson) -> None:
        if isinstance(content, Lesson):
            self.player.recover(content)
        else:
            self.state.document.load(content)
            self.scene_file.exists_nowhere_else()

    def _retitle(self) -> None:
        name = (self.scene_file.name or "Untitled") + (" •" if self.scene_file.unsaved else "")
        self.setWindowTitle(f"{name} – svmviz")

    def _follow_arrangement(self) -> None:
        for bar in self._toolbars:
            bar.setVisible(self.arrangement.wants_toolbars)
        self.menus.tools.menuAction().setVisible(not self.arrangement.wants_toolbars)
        self.status.way_back.setVisible(self.arrangement.plot_alone)
        self.menus.refresh()

    def _restore_layout(self) -> None:
        stored = preferences()
        self.workspace.setVisible(bool(self.workspace.shown))
        for key, restore in (("geometry", self.restoreGeometry), ("stack", self.workspace.restoreState)):
            if isinstance(saved := stored.value(key), QByteArray):
                restore(saved)
        self.arrangement.restore(stored)

    def _remember_layout(self) -> None:
        stored = preferences()
        stored.setValue("geometry", self.saveGeometry())
        self.arrangement.remember(stored)
        self.workspace.enlarge(None)
        if not any(self.panels[name].folded for name in self.workspace.shown):
            stored.setValue("stack", self.workspace.saveState())
        else:
            stored.remove("stack")
        stored.setValue("panels", self.workspace.to_remember)

    def event(self, event: QEvent) -> bool:
        """Esc is the way back from the plot alone and from an enlarged panel, before it clears the selection."""
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            away = self.arrangement.plot_alone or self.workspace.enlarged is not None
            if away and event.type() == QEvent.Type.ShortcutOverride:
                event.accept()
                return True
            if event.type() == QEvent.Type.KeyPress and self.arrangement.plot_alone:
                self.arrangement.flip_plot_alone()
            elif event.type() == QEvent.Type.KeyPress:
                self.workspace.enlarge(None)
        return super().event(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Qt's Tab order is that of making, and a parameter's control is made when it is first needed."""
        panels = (self.panels[name] for name in self.workspace.shown)
        parts = self.controls.widget(), self.view_bar, self.canvas, self.course_offer, self.row_bar, *panels
        for first, second in pairwise(stop for part in parts if part for stop in in_reading_order(part)):
            self.setTabOrder(first, second)
        return super().focusNextPrevChild(forward)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would have the source delete its cells
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.opener.take(event.mimeData())

    def _may_drop_exports(self) -> bool:
        exporting = any(exporter.busy for exporter in self.findChildren(Exporter))
        return not exporting or may_discard(self, "An export is not finished. Discard it and close?")

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closing.emit()
        if not (self._may_drop_exports() and may_quit(self, self.player.unsaved_work())):
            event.ignore()
            return
        self._remember_layout()
        self.recovery.close()
        for worker in self.findChildren(Worker):
            worker.close()
        for manual in self.findChildren(ManualWindow):
            manual.close()
        self._collector.stop()
        event.accept()
