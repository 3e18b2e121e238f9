"""The real errors, beside the bounds that theory puts on them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from svmviz.analysis.bounds import BOUNDS, ETA, Generalisation, Quantity
from svmviz.learning.kernels import Linear
from svmviz.learning.svm import SVM
from svmviz.ui.charts.figure import Figure, Placeholder
from svmviz.ui.charts.look import Look
from svmviz.ui.charts.text import Writer
from svmviz.ui.panels.panel import Panel
from svmviz.ui.state.overlays import Overlay
from svmviz.ui.state.results import Result
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.stock import Chooser

ETAS = (0.5, 0.2, 0.1, 0.05, 0.01, 0.001)
HEADLINES = {"training_error": "Training", "test_error": "Test", "loo_error": "Leave-one-out"}

Assessment = tuple[Generalisation, dict[str, Quantity]]


def _assess(result: Result) -> Assessment | None:
    model, machine = result.model, result.scene.machine
    if model is None or not model.certified or not isinstance(machine, SVM):
        return None
    found = Generalisation(model, machine, result.test_accuracy)
    return found, found.quantities()


@dataclass(frozen=True, eq=False)
class BoundsFigure:
    quantities: Mapping[str, Quantity]
    vc_working: str

    def _workings(self, name: str, writer: Writer, width: float) -> list[str]:
        quantity = self.quantities[name]
        fits = writer.width(quantity.working) <= width or not quantity.numbers
        lines = [quantity.working] if fits else [quantity.formula, f"= {quantity.numbers}"]
        return [*lines, self.vc_working] if name == "vc_bound" else lines

    def _headline(self) -> list[str]:
        return [f"{title} {self.quantities[name].shown}" for name, title in HEADLINES.items()]

    def paint(self, painter: QPainter, rect: QRectF, look: Look) -> None:
        rect = rect.adjusted(8, 0, -8, -2)
        for pixels in range(round(15 * look.scale), 7, -1):  # the largest type that fits
            size = pixels / look.scale
            bold, small = (
                Writer(painter, look.font(size, True), look.ink),
                Writer(painter, look.font(size * 0.88), look.muted),
            )
            workings = {name: self._workings(name, small, rect.width()) for name in BOUNDS}
            lines = [line for some in workings.values() for line in some]
            spare = rect.height() - (len(BOUNDS) + 1.3) * bold.height - len(lines) * small.height
            if spare >= 0 and max(bold.width("   ".join(self._headline())), *map(small.width, lines)) <= rect.width():
                break
        plain, alarm = Writer(painter, look.font(size), look.ink), Writer(painter, look.font(size * 0.88), look.alarm)

        x, y = rect.left(), rect.top() + 0.55 * bold.height
        gap = (rect.width() - sum(map(bold.width, self._headline()))) / 2
        for text in self._headline():
            bold.write(x, y, text)
            x += bold.width(text) + gap
        y = rect.top() + 1.2 * bold.height
        painter.setPen(look.pen(look.rule))
        painter.drawLine(QLineF(rect.left(), y, rect.right(), y))
        for name, title in BOUNDS.items():
            quantity = self.quantities[name]
            y += min(max(spare, 0) / len(BOUNDS), bold.height) + bold.height
            middle = y - bold.height / 2
            plain.write(rect.left(), middle, title)
            bold.write(rect.right(), middle, quantity.shown, 1)
            alarm.write(rect.right() - bold.width(f"  {quantity.shown}"), middle, quantity.caveat, 1)
            for line in workings[name]:
                small.write(rect.left(), y + small.height / 2, line)
                y += small.height


class BoundsPanel(Panel):
    name = "bounds"
    title = "Errors and bounds"
    meaning = (
        "The first three bounds limit the leave-one-out error, and the VC bound the error on new points. "
        "D = 2R is the diameter of the smallest sphere around the points in feature space, and S the largest span."
    )
    height_share = 290

    def __init__(self, state: WindowState) -> None:
        super().__init__(state)
        self.eta = Chooser("η", "The VC bound holds with probability 1 − η", lambda _: self.redraw())
        self.eta.show_options({eta: f"η = {eta}" for eta in ETAS}, ETA)
        self.eta.setSizeAdjustPolicy(Chooser.SizeAdjustPolicy.AdjustToContents)
        self.header.addWidget(self.eta)

    def job(self, result: Result) -> Callable[[], Assessment | None]:
        return partial(_assess, result)

    def overlays(self, result: Result) -> dict[str, Overlay]:
        if self.value is None:
            return {}
        found, scene, wanted = self.value[0], result.scene, {}
        if found.loo_wrong is not None and found.loo_wrong.any():
            wanted["wrong"] = Overlay("wrong when left out", 1, scene, places=scene.points[found.loo_wrong])
        if isinstance(scene.kernel, Linear):
            wanted["circle"] = Overlay("enclosing circle", 4, scene, lines=(found.sphere.circle(scene.sample),))
        return wanted

    def figure(self, result: Result) -> Figure:
        if self.value is None:
            return Placeholder("Once there is a certified fit, its errors and the bounds on them are shown here.")
        found, quantities = self.value
        return BoundsFigure(quantities | {"vc_bound": found.vc_bound(self.eta.key)}, found.vc_working)
