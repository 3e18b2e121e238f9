"""What the user could change. A reader's own words name no flag or control, so they hold wherever they are shown."""

from collections.abc import Sequence
from enum import Enum, auto

from svmviz.scene.scene import InputError


class Remedy(Enum):
    LABEL = auto()  # name the column to predict
    NO_LABEL = auto()
    REGRESSION = auto()
    INPUTS = auto()
    GAPS = auto()
    GROUPS = auto()
    SHEET = auto()


class ChoiceError(InputError):
    """The table is sound, but does not suit what was asked of it."""

    def __init__(self, message: str, *remedies: Remedy) -> None:
        super().__init__(message)
        self.remedies = remedies


class UnclearLabel(ChoiceError):
    """Several columns could be the one to predict, so the user must be asked."""

    def __init__(self, names: list[str], giveaways: Sequence[tuple[str, str]] = ()) -> None:
        *others, last = (repr(name[:60]) for name in names)
        remarks = "".join(f", and {one[:60]!r} gives {other[:60]!r} away" for one, other in giveaways)
        super().__init__(f"the column to predict could be {', '.join(others[:12])} or {last}{remarks}", Remedy.LABEL)
        self.names = names
