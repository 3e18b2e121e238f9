"""What the user could change. A reader's own words name no flag or control, so they hold wherever they are shown."""

from enum import Enum, auto

from svmviz.scene.scene import InputError


class Remedy(Enum):
    LABEL = auto()  # name the column to predict
    NO_LABEL = auto()
    REGRESSION = auto()
    ALL_INPUTS = auto()
    SHEET = auto()


class ChoiceError(InputError):
    """The table is sound, but does not suit what was asked of it."""

    def __init__(self, message: str, *remedies: Remedy) -> None:
        super().__init__(message)
        self.remedies = remedies
