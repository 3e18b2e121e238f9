"""The kernel perceptron beside the SVM, on the same points and kernel."""

from collections.abc import Callable
from dataclasses import replace

from svmviz.analysis.words import counted, number, percent
from svmviz.learning.model import Model, Outcome, Status
from svmviz.learning.perceptron import SEED, Perceptron
from svmviz.scene.scene import Scene
from svmviz.ui.charts.figure import Figure, Placeholder
from svmviz.ui.charts.table import TableFigure
from svmviz.ui.panels.panel import Panel, needs_two_classes
from svmviz.ui.state.overlays import Overlay
from svmviz.ui.state.results import Result
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.stock import button, check_box

Comparison = tuple[Outcome, float | None]


def _compare(scene: Scene) -> Comparison:
    outcome = replace(scene, machine=Perceptron(scene.order_seed)).train()
    return outcome, scene.test_accuracy(outcome.model)


def _column(model: Model | None) -> list[str]:
    if model is None:
        return ["–"] * 3
    return [f"{int(model.wrong.sum()):,}", number(model.geometric_margin), f"{len(model.support):,}"]


class PerceptronPanel(Panel):
    name = "perceptron"
    title = "Perceptron vs SVM"
    meaning = (
        "The perceptron stops at the first boundary that works. The SVM widens the margin as far as C makes it pay."
    )
    height_share = 180

    def __init__(self, state: WindowState) -> None:
        super().__init__(state)
        self.overlay = check_box("Show on plot", "Draw the perceptron's boundary on the plot", self.publish)
        self.reshuffle = button("Reshuffle", "Visit the points in another seeded order", self._reshuffle)
        self.add_row(self.overlay, self.reshuffle)

    def _reshuffle(self) -> None:
        scene = self.state.document.scene
        self.state.document.edit(replace(scene, order_seed=scene.order_seed % int(SEED.limits[1]) + 1))

    def job(self, result: Result) -> Callable[[], Comparison]:
        return lambda: _compare(result.scene)

    def overlays(self, result: Result) -> dict[str, Overlay]:
        model = self.value[0].model
        boundary = Overlay("perceptron", 0, result.scene, (model,) if model else ())
        return {"boundary": boundary} if self.overlay.isChecked() else {}

    def objection(self, scene: Scene) -> str:
        return needs_two_classes(scene)

    def figure(self, result: Result) -> Figure:
        outcome, test_accuracy = self.value
        model, seed = outcome.model, result.scene.order_seed
        if model is None:
            return Placeholder("Once there is a fit, a perceptron is trained on the same points and compared here.")
        machine = result.scene.machine.title.removesuffix(" SVM")
        names = ["Training errors", "Geometric margin", "Points used"]
        rows = [["", "Perceptron", machine], *map(list, zip(names, _column(model), _column(result.model), strict=True))]
        if test_accuracy is not None:
            rows.append(["Test accuracy", percent(test_accuracy), percent(result.test_accuracy)])
        verdict = "Converged" if outcome.status == Status.CONVERGED else "Not converged: stopped"
        work = f"{counted(int(model.alpha.sum()), 'update')} in {counted(model.passes, 'pass')}"
        return TableFigure(rows, f"{verdict} after {work} ({f'shuffle {seed}' if seed else 'listed order'}).")
