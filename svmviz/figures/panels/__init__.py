"""The panels beside the plot. A new one is a subclass of Panel and an entry here."""

from typing import Any

from svmviz.figures.panels.alpha import AlphaPanel
from svmviz.figures.panels.bounds import BoundsPanel
from svmviz.figures.panels.by_hand import ByHandPanel
from svmviz.figures.panels.columns import ColumnsPanel
from svmviz.figures.panels.comparisons import KernelTablePanel, PerceptronPanel, RivalsPanel
from svmviz.figures.panels.costs import CostsPanel
from svmviz.figures.panels.feature_space import FeatureSpacePanel
from svmviz.figures.panels.gram import GramPanel
from svmviz.figures.panels.objective import ObjectivePanel
from svmviz.figures.panels.panel import Panel
from svmviz.figures.panels.path import PathPanel
from svmviz.figures.panels.programme import ProgrammePanel
from svmviz.figures.panels.risk import RiskPanel
from svmviz.figures.panels.row import RowPanel
from svmviz.figures.panels.scoring import ConfusionPanel, CurvesPanel, ScoresPanel, TagsPanel
from svmviz.figures.panels.shattering import ShatteringPanel
from svmviz.figures.panels.solution import SolutionPanel
from svmviz.figures.panels.steps import StepsPanel
from svmviz.figures.panels.terms import TermsPanel
from svmviz.figures.panels.tuning_map import MapPanel
from svmviz.figures.panels.weights import WeightsPanel

_KINDS: tuple[type[Panel[Any]], ...] = (
    GramPanel,
    AlphaPanel,
    PerceptronPanel,
    TermsPanel,
    ObjectivePanel,
    KernelTablePanel,
    StepsPanel,
    RivalsPanel,
    FeatureSpacePanel,
    ConfusionPanel,
    ScoresPanel,
    CurvesPanel,
    WeightsPanel,
    BoundsPanel,
    RiskPanel,
    MapPanel,
    PathPanel,
    ShatteringPanel,
    ProgrammePanel,
    ByHandPanel,
    SolutionPanel,
    TagsPanel,
    CostsPanel,
    ColumnsPanel,
    RowPanel,
)
PANELS = {kind.name: kind for kind in _KINDS}
