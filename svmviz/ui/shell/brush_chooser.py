"""Every class's brush in one list, for when there are more of them than digit keys."""

from dataclasses import replace

from svmviz.figures.charts.markers import side_marker
from svmviz.learning.capabilities import Capability
from svmviz.learning.tasks.labels import MAX_CLASSES
from svmviz.ui.shell.commands import CLASS_BRUSHES
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.stock import Chooser


class BrushChooser(Chooser):
    def __init__(self, state: WindowState) -> None:
        super().__init__("Brush", "The class that a click adds; a right click adds the next", self._choose)
        self.setMinimumContentsLength(10)
        self._state = state
        self._dressed_for: object = None

    def _choose(self, label: int) -> None:
        self._state.tools.set_brush(replace(self._state.tools.brush, label=label))

    @property
    def is_needed(self) -> bool:
        scene = self._state.document.scene
        return scene.has(Capability.EACH_CLASS) and len(scene.data.classes) >= CLASS_BRUSHES

    def refresh(self) -> None:
        style, classes = self._state.theme.figure_style, self._state.document.scene.data.classes
        names = [*classes, "New class"][:MAX_CLASSES]
        self.show_options(dict(enumerate(names)), min(self._state.tools.brush.label, len(names) - 1))
        if (style, classes) != self._dressed_for:
            self._dressed_for = style, classes
            for class_style in range(len(names)):
                self.setItemIcon(class_style, side_marker(style, class_style, 7).icon())
