"""What the user asked of a table, and what they could change. Its words name no flag or control."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from svmviz.io.reading.labels import class_name
from svmviz.learning.capabilities import Capability
from svmviz.learning.tasks import Task
from svmviz.scene.scene import InputError

MOST_LISTED = 12
NO_GROUPS = "none"


@dataclass(frozen=True)
class Choice:
    """Columns by name, or by position from 1. What is None is guessed."""

    features: tuple[str, str] | None = None  # the plot's axes, and alone also the inputs
    label: str | None = None  # or the target, for a task that has one
    positive: str | None = None
    task: Task | None = None
    train_on: tuple[str, ...] = ()
    all_inputs: bool = False  # every usable column too
    tags: tuple[str, ...] = ()  # 0/1 columns, in place of a label
    matrix: bool | None = None  # the columns of numbers are a precomputed kernel
    scaling: str | None = None
    gaps: str | None = None
    groups: str | None = None  # the column that names each row's subject, or NO_GROUPS

    @property
    def names_inputs(self) -> bool:
        return bool(self.train_on or self.all_inputs)

    @property
    def asks_for_target(self) -> bool:
        return self.task is not None and Capability.TARGET in self.task.capabilities

    @property
    def takes_all(self) -> bool:
        return self.all_inputs or not (self.train_on or self.features)


def listed(items: Sequence[object]) -> str:
    more = f" and {len(items) - MOST_LISTED:,} more" if len(items) > MOST_LISTED else ""
    return ", ".join(str(item)[:60] for item in items[:MOST_LISTED]) + more


def position_of(names: Sequence[str], wanted: str, kind: str = "column") -> int:
    if wanted in names:  # the quick way, as thousands may be named
        return names.index(wanted)
    for spelled in (list(names), [name.casefold() for name in names]):
        for attempt in (wanted, wanted.strip().casefold()):
            if attempt in spelled:
                return spelled.index(attempt)
    if wanted.isdecimal() and len(wanted) < 9 and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    raise InputError(f"there is no {kind} {wanted!r}; the {len(names)} {kind}s are {listed(names)}")


def pair_at(names: Sequence[str], wanted: tuple[str, str]) -> tuple[int, int]:
    first, second = (position_of(names, name) for name in wanted)
    if first == second:
        raise InputError(f"both features are {names[first]!r}: choose two different columns")
    return first, second


def class_at(classes: Sequence[str], wanted: str) -> int:
    for spelled in (list(classes), [class_name(name).casefold() for name in classes]):
        for attempt in (wanted, class_name(wanted.strip()).casefold()):
            if attempt in spelled:
                return spelled.index(attempt)
    raise InputError(f"there is no class {wanted!r}; the classes are {listed(classes)}")


def groups_at(names: Sequence[str], wanted: str) -> int | None:
    return None if wanted == NO_GROUPS else position_of(names, wanted)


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
