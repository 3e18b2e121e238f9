"""A lesson: a sequence of scenes, each with a text and something to try."""

from dataclasses import dataclass

from svmviz.scene.scene import Scene

MAX_STEPS = 200
MAX_TITLE = 120
MAX_TEXT = 2000
TOGGLES = ("slack", "normal", "sizes", "refit", "hide")  # what the Explain menu draws on the plot, or keeps off it


@dataclass(frozen=True)
class Step:
    scene: Scene  # no two steps share an origin, so an edited scene still tells which step it is
    title: str = ""
    text: str = ""
    exercise: str = ""
    layout: str | tuple[str, ...] = ""  # a layout's name, or panels' names; empty leaves the panels as they are
    toggles: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: tuple[Step, ...]
