"""The widgets that host the panels. Only a panel with controls besides its options needs an entry here."""

from typing import Any

from svmviz.ui.panels.alpha import AlphaWidget
from svmviz.ui.panels.by_hand import ByHandWidget
from svmviz.ui.panels.comparisons import KernelTableWidget, PerceptronWidget, RivalsWidget
from svmviz.ui.panels.costs import CostsWidget
from svmviz.ui.panels.dragging import PathWidget, RiskWidget
from svmviz.ui.panels.feature_space import FeatureSpaceWidget
from svmviz.ui.panels.programme import ProgrammeWidget
from svmviz.ui.panels.scoring import ConfusionWidget, CurvesWidget, ScoresWidget, TagsWidget
from svmviz.ui.panels.shattering import ShatteringWidget
from svmviz.ui.panels.solution import SolutionWidget
from svmviz.ui.panels.steps import StepsWidget
from svmviz.ui.panels.tuning_map import MapWidget
from svmviz.ui.panels.weights import WeightsWidget
from svmviz.ui.panels.why import ColumnsWidget, RowWidget
from svmviz.ui.panels.widget import PanelWidget

WIDGETS: dict[str, type[PanelWidget[Any]]] = {
    "alpha": AlphaWidget,
    "by-hand": ByHandWidget,
    "columns": ColumnsWidget,
    "row": RowWidget,
    "confusion": ConfusionWidget,
    "costs": CostsWidget,
    "curves": CurvesWidget,
    "feature-space": FeatureSpaceWidget,
    "kernel-table": KernelTableWidget,
    "map": MapWidget,
    "path": PathWidget,
    "perceptron": PerceptronWidget,
    "programme": ProgrammeWidget,
    "risk": RiskWidget,
    "rivals": RivalsWidget,
    "scores": ScoresWidget,
    "shattering": ShatteringWidget,
    "solution": SolutionWidget,
    "steps": StepsWidget,
    "tags": TagsWidget,
    "weights": WeightsWidget,
}
