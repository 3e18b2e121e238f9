"""A click on a row of the table of kernels applies that kernel."""

from PySide6.QtCore import Qt

from svmviz.figures.panels.kernel_table import KernelTablePanel
from svmviz.report.words import settings_text
from svmviz.ui.panels.widget import PanelWidget


class KernelTableWidget(PanelWidget[KernelTablePanel]):
    def hovered(self, cell: int | None) -> None:
        viewport = self.view.viewport()
        viewport.setCursor(Qt.CursorShape.ArrowCursor if cell is None else Qt.CursorShape.PointingHandCursor)
        viewport.setToolTip("" if cell is None else settings_text(list(self.value)[cell]))

    def clicked(self, cell: int) -> None:
        kernel = list(self.value)[cell]
        if kernel != self.state.document.scene.kernel:
            self.state.document.change(kernel=kernel)
