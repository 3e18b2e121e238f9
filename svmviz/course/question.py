"""What a step asks. It names where the answer comes from, and never holds the answer."""

from dataclasses import dataclass
from enum import StrEnum

MAX_OPTIONS = 6
MAX_CONDITION = 300


class QuestionKind(StrEnum):
    NUMBER = "number"
    CHOICE = "choice"
    POINTS = "points"
    GOAL = "goal"


@dataclass(frozen=True)
class Option:
    text: str
    when: str = ""  # the condition on the fit that makes it right; with none, it never is


@dataclass(frozen=True)
class Question:
    kind: QuestionKind
    prompt: str
    about: str = ""  # a quantity's name, the name of a set of points, or a goal's condition
    options: tuple[Option, ...] = ()
    tolerance: float | None = None  # None is exact for a count, and otherwise 1% of the answer
    hint: str = ""
    reason: str = ""
    hides: bool = True  # the fit is kept from the student until they have tried; never for a goal
