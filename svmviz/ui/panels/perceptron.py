"""The kernel perceptron beside the chosen machine, on the same points and kernel."""

from collections.abc import Callable
from dataclasses import replace

from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.charts.table import TableFigure
from svmviz.figures.panels.refit import refitted
from svmviz.figures.plot.overlays import Overlay
from svmviz.learning.capabilities import Capability
from svmviz.learning.machines.perceptron import SEED, Perceptron
from svmviz.report.quantities import QUANTITIES
from svmviz.report.sentences import why_not_separated
from svmviz.report.words import counted
from svmviz.scene.result import Result
from svmviz.ui.panels.panel import Panel
from svmviz.ui.state.knobs import Knobs
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.knobs import tick
from svmviz.ui.widgets.stock import button, check_box


def _row(name: str, fits: tuple[Result, Result]) -> list[str]:
    return [QUANTITIES[name].symbol, *(QUANTITIES[name].text(fit) for fit in fits)]


def _points_used(fit: Result) -> str:
    return "all" if fit.model and not fit.model.machine.singles_out_points else QUANTITIES["support_vectors"].text(fit)


class PerceptronPanel(Panel):
    name = "perceptron"
    title = "Perceptron comparison"
    meaning = "The perceptron stops at the first boundary that works. A machine with an objective goes on to the best."
    height_share = 200
    needs = Capability.TWO_SIDES

    def __init__(self, state: WindowState) -> None:
        super().__init__(state)
        self.overlay = check_box("Show on plot", "Draw the perceptron's boundary on the plot", self.publish)
        self.reshuffle = button("Reshuffle", "Visit the points in another seeded order", self._reshuffle)
        self.add_row(self.overlay, self.reshuffle)

    def _reshuffle(self) -> None:
        scene = self.state.document.scene
        self.state.document.edit(replace(scene, order_seed=scene.order_seed % int(SEED.limits[1]) + 1))

    def knobs(self) -> Knobs:
        return {"on_plot": tick(self.overlay)}

    def job(self, result: Result) -> Callable[[], Result]:
        return lambda: refitted(result.scene, machine=Perceptron(result.scene.order_seed))

    def refreshed(self) -> None:
        for control in (self.overlay, self.reshuffle):
            control.setVisible(self.result is not None and self.value.model is not None)
        if self.result and not self.result.scene.has(Capability.TRACE):
            self.heading.setText(f"Perceptron vs {self.result.scene.machine.title}")
        else:
            self.heading.setText(self.title)

    def overlays(self, result: Result) -> dict[str, Overlay]:
        model = self.value.model
        boundary = Overlay("perceptron", 0, result.scene, (model,) if model else (), recipe={"method": Perceptron.name})
        return {"boundary": boundary} if self.overlay.isChecked() else {}

    def figure(self, result: Result) -> Figure:
        model, seed, fits = self.value.model, result.scene.order_seed, (self.value, result)
        if model is None or model.trace is None:
            return Placeholder("Once there is a fit, a perceptron is trained on the same points and compared here.")
        own = "On the plot" if result.scene.has(Capability.TRACE) else result.scene.machine.title.removesuffix(" SVM")
        rows = [
            ["", "Perceptron", own],
            _row("errors", fits),
            _row("margin", fits),
            ["Points used", *map(_points_used, fits)],
        ]
        if len(result.scene.test_rows):
            rows.append(_row("test_accuracy", fits))
        verdict = "Converged" if model.trace.converged else "Not converged: stopped"
        work = f"{counted(len(model.trace.updates), 'update')} in {counted(model.trace.passes, 'pass')}"
        ending = f"{verdict} after {work} ({f'shuffle {seed}' if seed else 'listed order'})."
        why = why_not_separated(result.model, result.scene.numbers) if result.model and model.trace.converged else ""
        return TableFigure(rows, "\n".join(filter(None, (ending, why))), note_lines=3)
