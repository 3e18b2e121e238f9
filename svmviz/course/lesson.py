"""A lesson: a sequence of scenes, each with a text and something to try."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from svmviz.course.fresh import Request
from svmviz.scene.result import Result
from svmviz.scene.scene import Origin, Scene

MAX_STEPS = 200
MAX_TITLE = 120
MAX_TEXT = 4000
MAX_OPTIONS = 6
MAX_CONDITION = 300
# What the Explain menu draws on the plot, or keeps off it.
TOGGLES = ("slack", "normal", "sizes", "numbers", "no_numbers", "refit", "hide")


class Live(StrEnum):
    """When the numbers in a step's text follow the edited scene. Otherwise they are those of the step's own."""

    ALWAYS = "always"
    SAME_MODEL = "same-model"  # while the kinds of kernel and machine, and the verdict, are the step's own
    NEVER = "never"

    def follows(self, now: Result, start: Result) -> bool:
        """False if the text must go on describing the step's own scene, and say so."""
        if self is Live.ALWAYS or now.scene.same_problem(start.scene):
            return True
        return self is Live.SAME_MODEL and _assumed(now) == _assumed(start)


def _assumed(result: Result) -> object:
    """What a text takes for granted, though its numbers may change."""
    scene, model = result.scene, result.model
    hard = getattr(scene.machine, "C", None) == math.inf
    return scene.kernel.name, scene.machine.name, scene.task, hard, result.outcome.status, model and model.flat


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
    """It names where the answer comes from, unless its author has given a fixed number."""

    kind: QuestionKind
    prompt: str
    about: str = ""  # a quantity's name or a number, the name of a set of points, or a goal's condition
    options: tuple[Option, ...] = ()
    tolerance: float | None = None  # None is exact for a count, and otherwise 1% of the answer
    hint: str = ""
    reason: str = ""
    hides: bool = True  # the fit is kept from the student until they have tried; never for a goal


class Standing(StrEnum):
    """How far a student has got with a question."""

    NEW = ""
    TRIED = "tried"
    SHOWN = "shown"  # they gave up
    RIGHT = "right"


@dataclass(frozen=True)
class Step:
    scene: Scene  # no two steps share an origin, so an edited scene still tells which step it is
    title: str = ""
    text: str = ""  # this, the exercise and a question's words are marked up: see markup.py
    exercise: str = ""
    layout: str | tuple[str, ...] = ""  # a layout's name, or panels' names; empty leaves the panels as they are
    toggles: frozenset[str] = frozenset()
    live: Live = Live.ALWAYS
    question: Question | None = None
    view_state: Mapping[str, Any] = field(default_factory=dict, hash=False)  # as saved; `StepView.of` reads it
    fresh: Request = None  # the points that it gets in a handout's variants; None keeps its own

    @property
    def texts(self) -> tuple[str, ...]:
        """All that is marked up."""
        asked = self.question
        return self.text, self.exercise, *((asked.prompt, asked.hint, asked.reason) if asked else ())

    def storable(self) -> list["Step"]:
        """A step that may be half written, as a file can hold it. A text that is too long runs on into more steps."""
        asked = self.question
        if asked and asked.kind is QuestionKind.CHOICE:
            asked = replace(asked, options=(*asked.options, *[Option("")] * (2 - len(asked.options))))
        if asked and not 0 <= (asked.tolerance or 0) < 1e300:
            asked = replace(asked, tolerance=None)
        steps = [replace(self, text=self.text[:MAX_TEXT], exercise=self.exercise[:MAX_TEXT], question=asked)]
        for start in range(MAX_TEXT, max(len(self.text), len(self.exercise)), MAX_TEXT):
            text, exercise = (whole[start : start + MAX_TEXT] for whole in (self.text, self.exercise))
            scene = replace(self.scene, origin=Origin())
            steps.append(replace(self, scene=scene, text=text, exercise=exercise, question=None))
        return steps


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: tuple[Step, ...]

    @property
    def file_stem(self) -> str:
        return "".join(letter for letter in self.title if letter.isalnum() or letter in " -").strip()
