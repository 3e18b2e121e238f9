"""The current data under each kernel. A click on a row applies that kernel."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.charts.table import TableFigure
from svmviz.figures.panels.refit import refitted
from svmviz.learning.capabilities import Capability
from svmviz.learning.kernels import Kernel
from svmviz.learning.model import Outcome, Status
from svmviz.learning.progress import as_substep, checkpoint
from svmviz.report.quantities import QUANTITIES
from svmviz.report.words import settings_text
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene
from svmviz.ui.panels.panel import Panel
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.figure_view import FigureView

Fits = dict[Kernel, Result]


def _fit_each(scene: Scene, kernels: list[Kernel], known: Fits) -> Fits:
    fits = dict(known)
    for done, kernel in enumerate(kernels):
        checkpoint(done / len(kernels))
        if kernel not in fits:
            with as_substep():
                fits[kernel] = refitted(scene, kernel=kernel)
    return {kernel: fits[kernel] for kernel in kernels}


def _remark(outcome: Outcome) -> str:
    if not outcome.finished:
        return outcome.status.replace("-", " ").replace("mercer", "Mercer").replace("inexact", "not certified")
    return "w = 0" if outcome.model and outcome.model.flat else ""


class RowView(FigureView):
    def __init__(self, name: str, chosen: Callable[[int], None]) -> None:
        super().__init__(name)
        self._chosen = chosen
        self.hints: dict[int | None, str] = {}  # a tooltip for each row

    def _row(self, event: QMouseEvent) -> int | None:
        if isinstance(self.figure, TableFigure):
            return self.figure.row_at(event.position().y(), self.area, self.figure_style)
        return None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if self._row(event) else Qt.CursorShape.ArrowCursor)
        self.viewport().setToolTip(self.hints.get(self._row(event), ""))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if row := self._row(event):
            self._chosen(row - 1)


class KernelTablePanel(Panel):
    name = "kernel-table"
    title = "Each kernel on these points"
    meaning = "The same points and machine under every kernel, each with the settings that it last had."
    height_share = 190
    needs = Capability.TWO_SIDES

    def __init__(self, state: WindowState) -> None:
        self._rows = RowView("Table of kernels", self._apply)
        super().__init__(state, self._rows)

    def _apply(self, position: int) -> None:
        kernel = list(self.value)[position]
        if kernel != self.state.document.scene.kernel:
            self.state.document.change(kernel=kernel)

    def further_objection(self, scene: Scene) -> str:
        return "" if scene.has_coordinates else "These objects have no coordinates to try another kernel on."

    def job(self, result: Result) -> Callable[[], Fits]:
        scene, shown = result.scene, self.result
        used = self.state.last_used
        suited = {name: used.kernel(name).suited_to(scene.sample.scaled) for name in used.to_compare()}
        kernels = list((suited | {scene.kernel.name: scene.kernel}).values())
        known = self.value if shown and shown.scene.same_sample(scene) and shown.scene.machine == scene.machine else {}
        return lambda: _fit_each(scene, kernels, known | {scene.kernel: result})

    def refreshed(self) -> None:
        self._rows.hints = {row: settings_text(kernel) for row, kernel in enumerate(self.value or (), 1)}

    def figure(self, result: Result) -> Figure:
        if result.outcome.status == Status.NEEDS_TWO_CLASSES:
            return Placeholder("Once there are points of both classes, every kernel is tried on them here.")
        columns = _columns(result.scene)
        rows, remarks = [["Kernel", *columns.values()]], []
        for kernel, fit in self.value.items():
            rows.append([_short_name(kernel), *(QUANTITIES[name].text(fit) for name in columns)])
            if remark := _remark(fit.outcome):
                remarks.append(f"{kernel.title}: {remark}.")
        marked = list(self.value).index(result.scene.kernel) + 1
        return TableFigure(rows, " ".join(remarks), marked, hint="Click a kernel to use it.")


def _columns(scene: Scene) -> dict[str, str]:
    """The quantities that apply, with their headings."""
    columns = {}
    if scene.has(Capability.SUPPORT_VECTORS):
        columns["support_vectors"] = QUANTITIES["support_vectors"].symbol
    elif scene.has(Capability.MISTAKES):
        columns["support_vectors"] = "Points used"
    columns["accuracy"] = "Training" if len(scene.test_rows) else QUANTITIES["accuracy"].symbol
    return columns | ({"test_accuracy": "Test"} if len(scene.test_rows) else {})


def _short_name(kernel: Kernel) -> str:
    """With its first setting only. The row's tooltip has them all."""
    return ", ".join(settings_text(kernel, without=list(kernel.particulars())).split(", ")[:2])
