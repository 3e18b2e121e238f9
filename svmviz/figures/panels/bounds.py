"""The real errors, beside the bounds that theory puts on them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from svmviz.analysis.bounds import BOUNDS, ERRORS, ETA, Caveat, Estimate, Generalisation, estimates_for
from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.charts.style import Style
from svmviz.figures.charts.text import Writer
from svmviz.figures.options import option
from svmviz.figures.panels.panel import Computed, Panel, ViewState
from svmviz.figures.plot.overlays import Overlay
from svmviz.learning.capabilities import Capability
from svmviz.report.estimates import WHY_TIPPED, EstimateLine, lines_of, vc_working
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene

NO_BOUNDS = "The bounds hold only for the plain two-class SVM."

Assessment = tuple[Generalisation, dict[str, Estimate]] | None


@dataclass(frozen=True, eq=False)
class BoundsFigure:
    """Estimates in a list, each over its working. Where there are bounds, the errors make way, into a row on top."""

    lines: Mapping[str, EstimateLine]
    notes: tuple[str, ...]  # under the list
    with_workings: bool = True
    warning: tuple[str, ...] = ()  # about the errors; formulas that have no value make way for it

    @property
    def _listed(self) -> list[EstimateLine]:
        return [line for name, line in self.lines.items() if name in BOUNDS] or list(self.lines.values())

    @property
    def _on_top(self) -> dict[str, str]:
        errors = [line for name, line in self.lines.items() if name in ERRORS]
        return {line.title.removesuffix(" error"): line.shown for line in errors if len(errors) < len(self.lines)}

    def _workings(self, line: EstimateLine, writer: Writer, width: float) -> list[str]:
        if not self.with_workings or (self.warning and line.value is None):
            return []
        fits = writer.width(line.working) <= width or not line.numbers
        return [line.working] if fits else [line.formula, f"= {line.numbers}"]

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        rect, listed, on_top = rect.adjusted(8, 0, -8, -2), self._listed, self._on_top
        for pixels in range(round(15 * style.scale), 7, -1):  # the largest type that fits
            size = pixels / style.scale
            bold = Writer(painter, style.font(size, True), style.ink)
            small = Writer(painter, style.font(size * 0.88), style.muted)
            workings = [self._workings(line, small, rect.width()) for line in listed]
            fine_print = [*(text for some in workings for text in some), *self.notes, *self.warning]
            top_height = small.height + 1.1 * bold.height if on_top else 0
            spare = rect.height() - top_height - len(listed) * bold.height - len(fine_print) * small.height
            if spare >= 0 and max(map(small.width, ["   ".join(on_top), *fine_print])) <= rect.width():
                break
        plain = Writer(painter, style.font(size), style.ink)
        alarm = Writer(painter, style.font(size * 0.88), style.alarm)

        y = rect.top() + top_height
        for text in self.warning:
            alarm.write(rect.left(), y + small.height / 2, text)
            y += small.height
        if on_top:
            self._paint_top(rect, small, bold)
            painter.setPen(style.pen(style.rule))
            painter.drawLine(QLineF(rect.left(), y, rect.right(), y))
        gap = min(max(spare, 0) / (len(listed) + (not on_top)), bold.height)
        for line, working in zip(listed, workings, strict=True):
            y += gap + bold.height
            middle = y - bold.height / 2
            plain.write(rect.left(), middle, line.title)
            bold.write(rect.right(), middle, line.shown, 1)
            remark = small if line.value is None else alarm  # that a bound does not apply is no fault
            remark.write(rect.right() - bold.width(f"  {line.shown}"), middle, line.caveat, 1)
            for text in working:
                small.write(rect.left(), y + small.height / 2, text)
                y += small.height
        y += 0 if on_top else gap
        for row, text in enumerate(self.notes):
            small.write(rect.left(), y + (row + 0.5) * small.height, text)

    def _paint_top(self, rect: QRectF, small: Writer, bold: Writer) -> None:
        widths = [max(small.width(title), bold.width(shown)) for title, shown in self._on_top.items()]
        x, gap = rect.left(), (rect.width() - sum(widths)) / (len(widths) - 1)
        for (title, shown), width in zip(self._on_top.items(), widths, strict=True):
            small.write(x + width / 2, rect.top() + small.height / 2, title, 0.5)
            bold.write(x + width / 2, rect.top() + small.height + bold.height / 2, shown, 0.5)
            x += width + gap


@dataclass(frozen=True)
class BoundsPanel(Panel[Assessment]):
    name = "bounds"
    fits_other_models = True
    title = "Errors and bounds"
    meaning = (
        "For the plain SVM, three bounds limit the leave-one-out error, and the VC bound the error on new points. "
        "D = 2R is the diameter of the smallest sphere around the points in feature space, and S the largest span."
    )
    height_share = 290
    needs = Capability.CROSS_VALIDATION

    eta: float = option(
        ETA,
        "η",
        "The VC bound holds with probability 1 − η",
        choices={eta: f"η = {eta}" for eta in (0.5, 0.2, 0.1, 0.05, 0.01, 0.001)},
        redraws=True,
        shown=lambda result: result.scene.has(Capability.TEXTBOOK),
    )

    def share_for(self, scene: Scene) -> int:
        """Without bounds there are four lines."""
        return self.height_share if scene.machine.has(Capability.TEXTBOOK) else 190

    def compute(self, result: Result, view: ViewState, earlier: Computed[Assessment] | None) -> Assessment:
        if result.model is None or not result.outcome.sound:
            return None
        found = Generalisation(result.model, result.test_error)
        return found, found.estimates(estimates_for(result.scene.spec.learner))

    def overlays(self, result: Result, value: Assessment, view: ViewState) -> dict[str, Overlay]:
        if value is None:
            return {}
        found, scene, wanted = value[0], result.scene, {}
        errors = found.left_out if scene.has(Capability.CLASSES | Capability.LEAVE_ONE_OUT) else None
        if errors is not None and errors.any():
            wanted["wrong"] = Overlay("wrong when left out", 1, scene, marked=scene.indices[errors > 0])
        if scene.has(Capability.TEXTBOOK) and scene.kernel.is_linear and len(scene.input_names) == 2:
            wanted["circle"] = Overlay("enclosing circle", 4, scene, lines=(found.sphere.circle(scene.sample),))
        return wanted

    def figure(self, result: Result, value: Assessment, view: ViewState) -> Figure:
        if value is None:
            return Placeholder("Once there is a certified fit, its errors and the bounds on them are shown here.")
        (found, estimates), task = value, result.scene.task
        warning: tuple[str, ...] = ()
        if "loo_error" in estimates and estimates["loo_error"].caveat is Caveat.TIPPED:
            warning, estimates = WHY_TIPPED, estimates | {"loo_error": replace(estimates["loo_error"], caveat=None)}
        if result.scene.has(Capability.TEXTBOOK):
            estimates = estimates | {"vc_bound": found.noting_groups(found.vc_bound(self.eta))}
            return BoundsFigure(lines_of(estimates, task), (vc_working(found, self.eta),), warning=warning)
        if task.error_name:  # all have the one formula
            return BoundsFigure(lines_of(estimates, task), (f"Each is the {task.error_name}.", NO_BOUNDS), False)
        return BoundsFigure(lines_of(estimates, task), (NO_BOUNDS,), warning=warning)
