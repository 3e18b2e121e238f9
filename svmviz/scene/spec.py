"""What is learned: from which columns, and how."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from svmviz.learning.kernels import Kernel, Linear
from svmviz.learning.machines.each_tag import for_tags
from svmviz.learning.machines.machine import Machine
from svmviz.learning.machines.multiclass import for_classes
from svmviz.learning.machines.svm import SVM
from svmviz.learning.parameters import Configurable, parameters_of, rounded
from svmviz.scene.dataset import Columns

SOLVERS = {"auto": "Solver: automatic", "cvxopt": "Solver: always cvxopt"}
GAPS = {"fill": "Fill gaps", "skip": "Leave out rows with gaps"}


@dataclass(frozen=True)
class ModelSpec:
    train_on: Columns | None = None  # None trains on whatever is plotted, as one expects of points drawn by hand
    target: int | None = None  # the column to predict, for a task that has one; None is the vertical axis
    positive: int = 1  # the class that is +1; all others are −1
    multiclass: str = ""  # a scheme for telling all the classes apart; empty sets `positive` against the rest
    tags: int = 0  # if not 0, the classes are the sets of this many tags
    kernel: Kernel = field(default_factory=Linear)
    machine: Machine = field(default_factory=SVM)
    scaling: str = "none"
    solver: str = "auto"
    gaps: str = "fill"
    every_value: bool = False  # a text value has an indicator even if no training row has it
    grouped: bool = False  # copied rows stay on one side of every split and fold
    groups: int | None = None  # and then so do the rows that agree in this column

    @cached_property
    def learner(self) -> Machine:
        """What is trained: the machine, or a committee of them."""
        return for_tags(self.machine, self.tags) if self.tags else for_classes(self.machine, self.multiclass)


@dataclass(frozen=True)
class Compared:
    """A second model, drawn beside the scene's own. All else is common to the two."""

    kernel: Kernel
    machine: Machine
    scaling: str
    on_left: bool = True


def near(settings: Configurable, **wanted: float) -> Configurable:
    """With values that are short to read, and within their limits."""
    parameters = parameters_of(type(settings))
    return replace(settings, **{name: rounded(value, parameters[name]) for name, value in wanted.items()})
