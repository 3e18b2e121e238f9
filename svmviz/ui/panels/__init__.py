"""The panels beside the plot. A new one is a subclass of Panel and an entry here."""

from svmviz.ui.panels.alpha import AlphaPanel
from svmviz.ui.panels.bounds import BoundsPanel
from svmviz.ui.panels.by_hand import ByHandPanel
from svmviz.ui.panels.confusion import ConfusionPanel
from svmviz.ui.panels.costs import CostsPanel
from svmviz.ui.panels.curves import CurvesPanel
from svmviz.ui.panels.feature_space import FeatureSpacePanel
from svmviz.ui.panels.gram import GramPanel
from svmviz.ui.panels.kernel_table import KernelTablePanel
from svmviz.ui.panels.objective import ObjectivePanel
from svmviz.ui.panels.panel import Panel
from svmviz.ui.panels.path import PathPanel
from svmviz.ui.panels.perceptron import PerceptronPanel
from svmviz.ui.panels.programme import ProgrammePanel
from svmviz.ui.panels.risk import RiskPanel
from svmviz.ui.panels.rivals import RivalsPanel
from svmviz.ui.panels.scores import ScoresPanel
from svmviz.ui.panels.shattering import ShatteringPanel
from svmviz.ui.panels.solution import SolutionPanel
from svmviz.ui.panels.steps import StepsPanel
from svmviz.ui.panels.tags import TagsPanel
from svmviz.ui.panels.terms import TermsPanel
from svmviz.ui.panels.tuning_map import MapPanel
from svmviz.ui.panels.weights import WeightsPanel

PANELS: dict[str, type[Panel]] = {
    kind.name: kind
    for kind in (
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
    )
}
