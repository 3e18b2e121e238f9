"""While two models are compared, says which of them the settings below belong to."""

from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QWidget

from svmviz.scene.spec import SIDES
from svmviz.ui.state.document import SceneDocument
from svmviz.ui.widgets.stock import button


class SideButtons(QWidget):
    def __init__(self, document: SceneDocument) -> None:
        super().__init__()
        self.setObjectName("views")
        self._document = document
        self._buttons = [
            button(
                f"{name.title()} plot",
                f"Set the kernel, machine and scaling of the {name} plot",
                partial(self._choose, side),
            )
            for side, name in enumerate(SIDES)
        ]
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 8, 0, 0)
        row.setSpacing(4)
        for each in self._buttons:
            each.setCheckable(True)
            row.addWidget(each)

    def _choose(self, side: int) -> None:
        self._document.choose(side)
        self.refresh()

    def refresh(self) -> None:
        scene = self._document.scene
        self.setVisible(scene.compared is not None)
        for side, each in enumerate(self._buttons):
            each.setChecked(side == scene.side)
