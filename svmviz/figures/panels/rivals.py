"""Other classifiers beside the chosen machine, in one table and on the plot."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from svmviz.analysis.orders import ORDERS, fan
from svmviz.analysis.rivals import Rival, fisher, logistic, nearest_neighbour, shared_gaussian
from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.charts.table import TableFigure
from svmviz.figures.options import among, list_of, option
from svmviz.figures.panels.panel import Computed, Panel
from svmviz.figures.panels.view_state import ViewState
from svmviz.figures.plot.overlays import Overlay
from svmviz.learning.capabilities import Capability
from svmviz.learning.model import Status
from svmviz.learning.predictor import Predictor
from svmviz.learning.sample import Sample
from svmviz.report.quantities import QUANTITIES
from svmviz.report.sentences import rival_remark
from svmviz.report.words import spread
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene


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


KINDS = (
    RivalKind(
        "perceptrons", f"{ORDERS} perceptrons", f"The perceptron in {ORDERS} orders", 0, fan, lambda _: True, False
    ),
    RivalKind("fisher", "Fisher", "Fisher's discriminant", 3, fisher),
    RivalKind("gaussian", "Gaussian classes", "Gaussian classes with a shared covariance", 4, shared_gaussian),
    RivalKind("logistic", "Logistic", "Logistic regression", 2, logistic),
    RivalKind("nearest", "Nearest neighbour", "Kernel nearest neighbour", 5, nearest_neighbour, lambda _: False, False),
)
RIVALS = tuple(kind.name for kind in KINDS)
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


def boundary_of(name: str, scene: Scene) -> Overlay | None:
    kind = next(kind for kind in KINDS if kind.name == name)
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
        return _train(scene, [kind for kind in KINDS if kind.name in self.ticked and kind.suits(scene)], known)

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
        hint = "" if value else "Choose rivals to add them to the table and the plot."
        return TableFigure([row if len(scene.test_rows) else row[:-1] for row in rows], remarks, hint=hint)
