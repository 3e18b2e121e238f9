"""The kernel perceptron beside the chosen machine, on the same points and kernel."""

from dataclasses import dataclass

from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.charts.table import TableFigure
from svmviz.figures.options import option
from svmviz.figures.panels.panel import Computed, Panel
from svmviz.figures.panels.refit import refitted
from svmviz.figures.panels.view_state import ViewState
from svmviz.figures.plot.overlays import Overlay
from svmviz.learning.capabilities import Capability
from svmviz.learning.machines.perceptron import Perceptron
from svmviz.report.quantities import QUANTITIES
from svmviz.report.sentences import why_not_separated
from svmviz.report.words import counted
from svmviz.scene.result import Result


def _row(name: str, fits: tuple[Result, Result]) -> list[str]:
    return [QUANTITIES[name].symbol, *(QUANTITIES[name].text(fit) for fit in fits)]


def _points_used(fit: Result) -> str:
    return "all" if fit.model and not fit.model.machine.singles_out_points else QUANTITIES["support_vectors"].text(fit)


@dataclass(frozen=True)
class PerceptronPanel(Panel[Result]):
    name = "perceptron"
    title = "Perceptron comparison"
    meaning = "The perceptron stops at the first boundary that works. A machine with an objective goes on to the best."
    height_share = 200
    needs = Capability.TWO_SIDES
    fits_other_models = True

    on_plot: bool = option(
        False, "Show on plot", "Draw the perceptron's boundary on the plot", redraws=True, place="own"
    )

    def heading(self, result: Result | None) -> str:
        if result is None or result.scene.has(Capability.TRACE):
            return self.title
        return f"Perceptron vs {result.scene.machine.title}"

    def compute(self, result: Result, view: ViewState, earlier: Computed[Result] | None) -> Result:
        return refitted(result.scene, machine=Perceptron(result.scene.order_seed))

    def overlays(self, result: Result, value: Result, view: ViewState) -> dict[str, Overlay]:
        models = (value.model,) if value.model else ()
        boundary = Overlay("perceptron", 0, result.scene, models, recipe={"method": Perceptron.name})
        return {"boundary": boundary} if self.on_plot else {}

    def figure(self, result: Result, value: Result, view: ViewState) -> Figure:
        model, seed, fits = value.model, result.scene.order_seed, (value, result)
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
