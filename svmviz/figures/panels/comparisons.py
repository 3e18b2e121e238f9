"""The tables that compare the fit with others on the same points: each kernel, the perceptron, and the rivals."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from svmviz.analysis.rivals import ORDERS, Rival, fan, fisher, logistic, nearest_neighbour, shared_gaussian
from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.charts.style import Style
from svmviz.figures.charts.table import TableFigure
from svmviz.figures.options import among, list_of, option
from svmviz.figures.panels.panel import Computed, Panel, ViewState
from svmviz.figures.plot.overlays import PERCEPTRON_COLOUR, Overlay
from svmviz.learning.capabilities import Capability
from svmviz.learning.kernels import KERNELS, Kernel
from svmviz.learning.machines.perceptron import Perceptron
from svmviz.learning.model import Outcome, Status
from svmviz.learning.predictor import Predictor
from svmviz.learning.progress import as_substep, checkpoint
from svmviz.learning.sample import Sample
from svmviz.report.quantities import QUANTITIES
from svmviz.report.sentences import margin_and_width, rival_remark, why_not_separated
from svmviz.report.words import counted, settings_text, spread
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene

Fits = dict[Kernel, Result]


def refitted(scene: Scene, **changes: Any) -> Result:
    """With its test error, and without the places that only the plot would need."""
    other = scene.but(**changes)
    return Result.unseen(other, other.train())


def _to_compare(scene: Scene, remembered: tuple[Kernel, ...]) -> list[Kernel]:
    """One of each kind. A typed one has a place once there has been one."""
    known = {kernel.name: kernel.suited_to(scene.sample.scaled) for kernel in remembered}
    known[scene.kernel.name] = scene.kernel
    names = (name for name in KERNELS if name in known or not KERNELS[name].is_typed)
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
            if fit.is_tied:
                rows[-1][1] += "*"
            if remark := _remark(fit.outcome):
                remarks.append(f"{kernel.title}: {remark}.")
        remarks += ["*α is not unique, so other optima give other counts."] * any(fit.is_tied for fit in value.values())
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
        boundary = Overlay("perceptron", PERCEPTRON_COLOUR, result.scene, models, recipe={"method": Perceptron.name})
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
        if not why and all(fit.model and (fit.model.geometric_margin or 0) < 0 for fit in fits):
            why = "A negative margin measures only the worst mistake, which neither machine tries to keep small."
        return TableFigure(rows, "\n".join(filter(None, (ending, why or margin_and_width(result.model)))), note_lines=3)


@dataclass(frozen=True)
class RivalKind:
    name: str
    label: str
    title: str
    colour: int
    train: Callable[[Sample], Rival]
    # A margin is given only where it is measured in the same space as the machine's.
    has_margin: Callable[[Scene], bool] = lambda scene: scene.kernel.is_linear
    needs_coordinates: bool = True

    def suits(self, scene: Scene) -> bool:
        return scene.has_coordinates or not self.needs_coordinates


RIVAL_KINDS = (
    RivalKind(
        "perceptrons",
        f"{ORDERS} perceptrons",
        f"The perceptron in {ORDERS} orders",
        PERCEPTRON_COLOUR,
        fan,
        lambda _: True,
        False,
    ),
    RivalKind("fisher", "Fisher", "Fisher's discriminant", 3, fisher),
    RivalKind("gaussian", "Gaussian classes", "Gaussian classes with a shared covariance", 4, shared_gaussian),
    RivalKind("logistic", "Logistic", "Logistic regression", 2, logistic),
    RivalKind("nearest", "Nearest neighbour", "Kernel nearest neighbour", 5, nearest_neighbour, lambda _: False, False),
)
RIVALS = tuple(kind.name for kind in RIVAL_KINDS)
Entries = dict[RivalKind, tuple[Rival, list[str]]]  # each with its cells in the table


def _cells(scene: Scene, models: tuple[Predictor, ...], has_margin: bool, test_errors: list[float | None]) -> list[str]:
    margins = [model.geometric_margin for model in models if has_margin]
    return [
        spread([margin for margin in margins if margin is not None]),
        spread([float(model.wrong.sum()) for model in models], 6),
        spread([round(error * len(scene.test_rows)) for error in test_errors if error is not None], 6),
    ]


def _train(scene: Scene, kinds: list[RivalKind], known: Entries) -> Entries:
    entries = dict(known)
    for kind in kinds:
        if kind not in entries:
            with np.errstate(all="ignore"):
                rival = kind.train(scene.sample)
            test_errors = [scene.test_error(model) for model in rival.models]
            entries[kind] = rival, _cells(scene, rival.models, kind.has_margin(scene), test_errors)
    return {kind: entries[kind] for kind in kinds}


def _overlay(kind: RivalKind, rival: Rival, scene: Scene) -> Overlay:
    return Overlay(kind.label, kind.colour, scene, rival.models, recipe={"rival": kind.name})


def rival_boundary(name: str, scene: Scene) -> Overlay | None:
    kind = next(kind for kind in RIVAL_KINDS if kind.name == name)
    if not kind.suits(scene):
        return None
    rival, _ = _train(scene, [kind], {})[kind]
    return _overlay(kind, rival, scene) if rival.models else None


@dataclass(frozen=True)
class RivalsPanel(Panel[Entries]):
    name = "rivals"
    title = "Rivals"
    meaning = "Other classifiers on the same points. The geometric margin is negative if a point is misclassified."
    needs = Capability.TWO_SIDES
    fits_other_models = True

    ticked: tuple[str, ...] = option((), accepts=list_of(among(RIVALS)))

    def compute(self, result: Result, view: ViewState, earlier: Computed[Entries] | None) -> Entries:
        scene, known = result.scene, {}
        if result.model is None and result.outcome.status != Status.NOT_SEPARABLE:
            return {}
        if earlier and earlier.result.scene.same_sample(scene) and earlier.result.scene.kernel == scene.kernel:
            known = earlier.value
        return _train(scene, [kind for kind in RIVAL_KINDS if kind.name in self.ticked and kind.suits(scene)], known)

    def overlays(self, result: Result, value: Entries, view: ViewState) -> dict[str, Overlay]:
        return {kind.label: _overlay(kind, rival, result.scene) for kind, (rival, _) in value.items() if rival.models}

    def figure(self, result: Result, value: Entries, view: ViewState) -> Figure:
        scene, models = result.scene, (result.model,) if result.model else ()
        if not models and not value:
            return Placeholder("Once there is a fit, other classifiers can be compared with it here.")
        has_margin = QUANTITIES["margin"].read(result) is not None
        rows = [
            ["", "Geometric margin", "Errors", "Test errors"],
            [scene.machine.title, *_cells(scene, models, has_margin, [result.test_error])],
            *([kind.label, *cells] for kind, (_, cells) in value.items()),
        ]
        remarks = " ".join(filter(None, (rival_remark(rival) for rival, _ in value.values())))
        remarks = remarks or margin_and_width(result.model)
        hint = "" if value else "Choose rivals to add them to the table and the plot."
        return TableFigure([row if len(scene.test_rows) else row[:-1] for row in rows], remarks, hint=hint)
