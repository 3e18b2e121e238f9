"""The current data under each kernel. A click on a row applies that kernel."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF

from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.charts.style import Style
from svmviz.figures.charts.table import TableFigure
from svmviz.figures.panels.panel import Computed, Panel
from svmviz.figures.panels.refit import refitted
from svmviz.figures.panels.view_state import ViewState
from svmviz.learning.capabilities import Capability
from svmviz.learning.kernels import KERNELS, Formula, Kernel
from svmviz.learning.model import Outcome, Status
from svmviz.learning.progress import as_substep, checkpoint
from svmviz.report.quantities import QUANTITIES
from svmviz.report.words import settings_text
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene

Fits = dict[Kernel, Result]


def _to_compare(scene: Scene, remembered: tuple[Kernel, ...]) -> list[Kernel]:
    """One of each kind. A formula has a place once there has been one."""
    known = {kernel.name: kernel.suited_to(scene.sample.scaled) for kernel in remembered}
    known[scene.kernel.name] = scene.kernel
    names = (name for name in KERNELS if name in known or name != Formula.name)
    return [known.get(name) or KERNELS[name]().suited_to(scene.sample.scaled) for name in names]


def _remark(outcome: Outcome) -> str:
    if not outcome.finished:
        return outcome.status.replace("-", " ").replace("mercer", "Mercer").replace("inexact", "not certified")
    return "w = 0" if outcome.model and outcome.model.flat else ""


class KernelsFigure(TableFigure):
    def cell_at(self, position: QPointF, rect: QRectF, style: Style) -> int | None:
        """The position of a kernel."""
        row = self.row_at(position.y(), rect, style)
        return row and row - 1


@dataclass(frozen=True)
class KernelTablePanel(Panel[Fits]):
    name = "kernel-table"
    title = "Each kernel on these points"
    meaning = "The same points and machine under every kernel, each with the settings that it last had."
    height_share = 190
    needs = Capability.TWO_SIDES
    view_name = "Table of kernels"
    fits_other_models = True

    def further_objection(self, scene: Scene) -> str:
        return "" if scene.has_coordinates else "These objects have no coordinates to try another kernel on."

    def compute(self, result: Result, view: ViewState, earlier: Computed[Fits] | None) -> Fits:
        scene, kernels = result.scene, _to_compare(result.scene, view.kernels)
        fits = {scene.kernel: result}
        if earlier and earlier.result.scene.same_sample(scene) and earlier.result.scene.machine == scene.machine:
            fits = earlier.value | fits
        for done, kernel in enumerate(kernels):
            checkpoint(done / len(kernels))
            if kernel not in fits:
                with as_substep():
                    fits[kernel] = refitted(scene, kernel=kernel)
        return {kernel: fits[kernel] for kernel in kernels}

    def figure(self, result: Result, value: Fits, view: ViewState) -> Figure:
        if result.outcome.status == Status.NEEDS_TWO_CLASSES:
            return Placeholder("Once there are points of both classes, every kernel is tried on them here.")
        columns = _columns(result.scene)
        rows, remarks = [["Kernel", *columns.values()]], []
        for kernel, fit in value.items():
            rows.append([_short_name(kernel), *(QUANTITIES[name].text(fit) for name in columns)])
            if remark := _remark(fit.outcome):
                remarks.append(f"{kernel.title}: {remark}.")
        marked = list(value).index(result.scene.kernel) + 1
        return KernelsFigure(rows, " ".join(remarks), marked, hint="Click a kernel to use it.")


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
