"""The main window: it puts the parts together, and holds no state of its own."""

from functools import partial

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QSplitter, QWidget

from svmviz.scene.scene import Scene
from svmviz.ui import commands
from svmviz.ui.canvas.canvas import Canvas
from svmviz.ui.collector import Collector
from svmviz.ui.commands import Command, Menu
from svmviz.ui.controller import Controller
from svmviz.ui.controls import Controls
from svmviz.ui.export_commands import export_menu
from svmviz.ui.files.commands import data_menu, file_commands
from svmviz.ui.files.document import Document
from svmviz.ui.files.opener import Opener
from svmviz.ui.files.recovery import Recovery
from svmviz.ui.menus import Menus
from svmviz.ui.notices import Notices
from svmviz.ui.panels import PANELS
from svmviz.ui.preferences import preferences, remembered_list
from svmviz.ui.status import StatusBar
from svmviz.ui.style import palette, style_sheet
from svmviz.ui.widgets import column
from svmviz.ui.worker import Worker

LAPTOP = QSize(1366, 768)


class Window(QMainWindow):
    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self._collector = Collector(self)
        self.controller = controller = Controller(scene, self)
        self._dress()
        self.document = Document(self, controller)
        self.opener = Opener(self, controller, self.document)
        self.recovery = Recovery(controller, self.document)
        self.notices = Notices(controller)
        self.canvas = Canvas(controller)
        self.controls = Controls(controller)
        self.panels = {name: kind(controller) for name, kind in PANELS.items()}
        self.status = StatusBar(controller)
        self.setStatusBar(self.status)

        self._stack = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        for panel in self.panels.values():
            self._stack.addWidget(panel)
        self._stack.setSizes([240, 260, 180])
        middle = QWidget()
        layout = column(middle, self.notices)
        layout.addWidget(self.canvas, 1)
        layout.setSpacing(0)
        self._columns = QSplitter(childrenCollapsible=False)
        parts: tuple[QWidget, ...] = (self.controls, middle, self._stack)
        for position, widget in enumerate(parts):
            self._columns.addWidget(widget)
            self._columns.setStretchFactor(position, (0, 3, 1)[position])
        self._columns.setSizes([190, 790, 378])
        self.setCentralWidget(self._columns)

        self.menus = Menus(self, controller, self._menu_table())
        self.document.changed.connect(self._retitle)
        controller.look_changed.connect(self._dress)
        self._retitle()
        self.setAcceptDrops(True)
        self.resize(LAPTOP)
        self._restore_layout()
        self.canvas.setFocus()
        self.recovery.offer()

    def open_on_screen(self) -> None:
        """On a small screen the title bar would push the result line off the bottom."""
        room = self.screen().availableSize() - QSize(20, 50)
        self.resize(self.size().boundedTo(self.screen().availableSize()))
        if self.size().boundedTo(room) == self.size():
            self.show()
        else:
            self.showMaximized()

    def _menu_table(self) -> dict[str, Menu]:
        controller = self.controller
        panels: Menu = [
            Command(panel.title, panel.meaning, partial(self._flip, name), checked=panel.isVisible)
            for name, panel in self.panels.items()
        ]
        return {
            "&File": [
                *file_commands(controller, self.document, self.opener),
                None,
                *export_menu(self, controller, self.canvas, self.panels),
                None,
                Command("&Quit", "Close svmviz", self.close, ("Ctrl+Q",)),
            ],
            "&Edit": commands.edit_menu(controller),
            "&Presets": commands.presets_menu(controller),
            "&Data": data_menu(self, controller, self.opener),
            "&Tools": commands.tools_menu(controller),
            "&View": [*commands.zoom_commands(controller), None, *panels],
        }

    def _flip(self, name: str) -> None:
        self.panels[name].setVisible(self.panels[name].isHidden())

    def _retitle(self) -> None:
        name = (self.document.name or "Untitled") + (" •" if self.document.unsaved else "")
        self.setWindowTitle(f"{name} – svmviz")

    def _dress(self) -> None:
        self.setPalette(palette(self.controller.look))
        self.setStyleSheet(style_sheet(self.controller.look))

    def _restore_layout(self) -> None:
        stored = preferences()
        for key, restore in (
            ("geometry", self.restoreGeometry),
            ("columns", self._columns.restoreState),
            ("stack", self._stack.restoreState),
        ):
            if isinstance(state := stored.value(key), QByteArray):
                restore(state)
        for name in self.panels.keys() & remembered_list("hidden"):
            self.panels[name].hide()

    def _remember_layout(self) -> None:
        stored = preferences()
        stored.setValue("geometry", self.saveGeometry())
        stored.setValue("columns", self._columns.saveState())
        stored.setValue("stack", self._stack.saveState())
        stored.setValue("hidden", [name for name, panel in self.panels.items() if panel.isHidden()])

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would have the source delete its cells
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.opener.take(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.document.may_close():
            event.ignore()
            return
        self._remember_layout()
        self.recovery.close()
        for worker in self.findChildren(Worker):
            worker.close()
        self._collector.stop()
        event.accept()
