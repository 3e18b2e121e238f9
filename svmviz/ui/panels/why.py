"""The clicks on the list of columns, and the probabilities that come to a row after its parts."""

from functools import partial

from svmviz.figures.panels.columns import MORE, NAME, TICK, ColumnsPanel
from svmviz.figures.panels.row import RowPanel
from svmviz.learning.capabilities import Capability
from svmviz.learning.model import Model
from svmviz.scene import edits
from svmviz.ui.panels.widget import PanelWidget
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.state.worker import Worker


class ColumnsWidget(PanelWidget[ColumnsPanel]):
    def __init__(self, state: WindowState, kind: type[ColumnsPanel]) -> None:
        super().__init__(state, kind)
        state.document.loaded.connect(lambda: self.change(along="", first=0))

    def hovered(self, cell: tuple[str, int] | None) -> None:
        scene = self.state.document.scene
        if cell and cell[0] != MORE and self.result and self.result.scene.data.columns == scene.data.columns:
            (part, column), is_used = cell, cell[1] in scene.input_columns
            action = "see f along it" if part == NAME and is_used else "do without it" if is_used else "train on it"
            self.state.messages.read_out(f"{scene.data.columns[column]}: click to {action}")

    def clicked(self, cell: tuple[str, int]) -> None:
        (part, column), document = cell, self.state.document
        inputs = set(document.scene.input_columns)
        if self.result is None or self.result.scene.data.columns != document.scene.data.columns:
            return
        if part == MORE:
            self.change(first=column)
        elif part != TICK and column in inputs:
            self.change(along=document.scene.data.columns[column])
        elif inputs == {column}:
            self.state.messages.notify("One column must stay ticked.")
        else:
            document.edit(edits.trained_on(document.scene, tuple(sorted(inputs ^ {column}))))


class RowWidget(PanelWidget[RowPanel]):
    """Calibrating takes five fits, which the parts do not wait for."""

    def __init__(self, state: WindowState, kind: type[RowPanel]) -> None:
        self._asked: Model | None = None
        super().__init__(state, kind)
        self._calibrator = Worker(self)
        self._calibrator.finished.connect(self.redraw)
        state.document.gesture_ended.connect(self.refreshed)

    def refreshed(self) -> None:
        model = self.result.model if self.result and self.value else None
        is_wanted = model and model.has(Capability.CLASSIFIES) and not self.state.document.in_gesture
        if model and is_wanted and model is not self._asked:
            self._asked = model
            self._calibrator.submit(partial(self.state.scoring.validator.calibration, model))
