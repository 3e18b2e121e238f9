"""Why an analysis cannot be made. `report.sentences` has the words."""

from enum import Enum, auto


class Obstacle(Enum):
    PATH_NEEDS_TWO_CLASSES = auto()
    PATH_TOO_LARGE = auto()
    PATH_ROUNDING = auto()
    OVERFLOW = auto()
    TOO_FEW_TO_TUNE = auto()
    TOO_FEW_FOR_FOLDS = auto()
    ONE_GROUP = auto()
    NO_SCORE = auto()
    TOO_LARGE_TO_FIT = auto()
    NO_TEST_POINTS = auto()
    ONE_PLACE = auto()
    SPREAD_OUT_OF_RANGE = auto()
    NOTHING_CERTIFIED = auto()
    NOT_MERCER = auto()
    NOT_SEPARABLE = auto()
    NO_CERTIFIED_HARD_MARGIN = auto()
    METHOD_NEEDS_SVM = auto()
    METHOD_NEEDS_FINITE_C = auto()
    METHOD_NEEDS_TWO_CLASSES = auto()
    METHOD_NEEDS_MERCER = auto()
    METHOD_TOO_LARGE = auto()
    METHOD_NO_OPTIMUM = auto()
    METHOD_ROUNDING = auto()
    SMO_NEEDS_BIAS = auto()
    NEWTON_NEEDS_PLAIN = auto()


class Unavailable(Exception):
    def __init__(self, obstacle: Obstacle, count: int = 0) -> None:
        """`count` is that of the points, where it is the cause."""
        super().__init__(obstacle.name)
        self.obstacle, self.count = obstacle, count
