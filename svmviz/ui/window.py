"""The main window: it puts the parts together, and holds no state of its own."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow, QSplitter

from svmviz.scene.scene import Scene
from svmviz.ui import commands
from svmviz.ui.canvas.canvas import Canvas
from svmviz.ui.collector import Collector
from svmviz.ui.commands import Command, Menu
from svmviz.ui.controller import Controller
from svmviz.ui.controls import Controls
from svmviz.ui.menus import Menus
from svmviz.ui.panels import PANELS
from svmviz.ui.status import StatusBar
from svmviz.ui.style import palette, style_sheet
from svmviz.ui.worker import Worker

LAPTOP = QSize(1366, 768)


class Window(QMainWindow):
    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self._collector = Collector(self)
        self.controller = controller = Controller(scene, self)
        self._dress()
        self.canvas = Canvas(controller)
        self.controls = Controls(controller)
        self.panels = {name: kind(controller) for name, kind in PANELS.items()}
        self.status = StatusBar(controller)
        self.setStatusBar(self.status)

        stack = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        for panel in self.panels.values():
            stack.addWidget(panel)
        stack.setSizes([240, 260, 180])
        columns = QSplitter(childrenCollapsible=False)
        for widget, stretch in ((self.controls, 0), (self.canvas, 3), (stack, 1)):
            columns.addWidget(widget)
            columns.setStretchFactor(columns.count() - 1, stretch)
        columns.setSizes([190, 790, 378])
        self.setCentralWidget(columns)

        self.menus = Menus(self, controller, self._menu_table())
        controller.scene_changed.connect(self._retitle)
        controller.look_changed.connect(self._dress)
        self._retitle()
        self.resize(LAPTOP)
        self.canvas.setFocus()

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
            "&File": [Command("&Quit", "Close svmviz", self.close, ("Ctrl+Q",))],
            "&Edit": commands.edit_menu(controller),
            "&Presets": commands.presets_menu(controller),
            "&Tools": commands.tools_menu(controller),
            "&View": [*commands.zoom_commands(controller), None, *panels],
        }

    def _flip(self, name: str) -> None:
        self.panels[name].setVisible(self.panels[name].isHidden())

    def _retitle(self) -> None:
        title = self.controller.scene.title
        self.setWindowTitle(f"{title} – svmviz" if title else "svmviz")

    def _dress(self) -> None:
        self.setPalette(palette(self.controller.look))
        self.setStyleSheet(style_sheet(self.controller.look))

    def closeEvent(self, event: QCloseEvent) -> None:
        for worker in self.findChildren(Worker):
            worker.close()
        self._collector.stop()
