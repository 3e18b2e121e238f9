"""The way into each of a committee's two-class problems."""

from svmviz.scene.result import Result
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.stock import Chooser


class ProblemChooser(Chooser):
    def __init__(self, state: WindowState, whole: str, name: str = "Two-class problem") -> None:
        meaning = "Open one two-class problem, with its boundary, α and Gram matrix"
        super().__init__(name, meaning, lambda sides: state.document.change(opened=sides))
        self._whole = whole
        self.show_options({None: whole}, None)

    def show_problems(self, result: Result | None) -> None:
        options: dict[object, str] = {None: self._whole}
        current = None
        if result and result.model:
            scene = result.scene
            options |= {member.sides: scene.sides_name(member.sides) for member in result.model.members}
            current = scene.opened if scene.opened in options else None
        self.show_options(options, current)
        self.setVisible(len(options) > 1)
