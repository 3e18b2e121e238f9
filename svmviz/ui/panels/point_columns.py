"""The columns of the table of points: which apply to a scene, and what they are called."""

from dataclasses import dataclass

import numpy as np

from svmviz.learning.capabilities import Capability
from svmviz.scene.scene import Scene

WIDTHS = (5, 9, 7, 7, 2, 2, 6, 7, 6, 6, 5)  # in characters
NUMBER, NAME, ACROSS, UP, SIDE, PREDICTED, DECISION, ALPHA, MARGIN, SLACK, ROLE = range(len(WIDTHS))
COLUMN_NAMES = ("number", "name", "across", "up", "class", "predicted", "f", "alpha", "margin", "slack", "role")
LONGEST_CLASS = 8
LONGEST_TAGS = 24
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass(frozen=True)
class Heading:
    text: str
    meaning: str


def _coordinate(scene: Scene, column: int) -> Heading:
    """A column's name would not fit, so an input is x with its place among the inputs."""
    name, inputs = scene.data.columns[column], scene.input_columns
    if column == scene.target_column:
        return Heading("y", name)
    if column not in inputs:
        return Heading(name[: WIDTHS[ACROSS] - 1], name)
    return Heading("x" if len(inputs) == 1 else f"x{inputs.index(column) + 1}".translate(_LOWERED), name)


def _role(scene: Scene) -> Heading | None:
    if scene.has(Capability.CAP):
        return Heading("role", "none: α = 0.  free: α is between 0 and its cap.  bound: α is at its cap")
    if scene.machine.singles_out_points:
        return Heading("role", "{}: α = 0.  {}: α ≠ 0".format(*scene.machine.role_names))
    return None


def in_detail(scene: Scene) -> bool:
    """A table's rows, and test points, are worth the columns that say what is predicted."""
    return scene.data.is_table or bool(len(scene.test_rows)) or not scene.has(Capability.ONE_FUNCTION)


def expendable(scene: Scene) -> tuple[int, ...]:
    """The columns that make way for those in a narrow table, in that order."""
    if not in_detail(scene):
        return ()
    # A table's coordinates are under the plot, in the selected point's row.
    return (ROLE, SLACK, MARGIN, UP, ACROSS) if scene.data.is_table else (ROLE, SLACK, MARGIN)


def class_text(scene: Scene, target: float) -> str:
    names = scene.labelling.names(np.array([target]))
    if names and (scene.data.is_table or not scene.has(Capability.TWO_SIDES)):
        return names[0]
    return "+1" if target > 0 else "−1"


def widths_for(scene: Scene) -> list[int]:
    widths = list(WIDTHS)
    if scene.data.is_table or scene.has(Capability.EACH_CLASS) or scene.tags:
        longest = LONGEST_TAGS if scene.tags else LONGEST_CLASS
        widths[SIDE] = widths[PREDICTED] = min(max(2, *map(len, scene.data.classes)), longest)
    widths[PREDICTED] = max(widths[PREDICTED], len("called"))
    return widths


def headings_for(scene: Scene) -> list[Heading | None]:
    """None for a column that does not apply."""
    meanings = {
        "y": "Its class, +1 or −1. Type over a coordinate or a class to change it",
        "alpha": "Its weight in f",
        "margin": "Above 0 on its own side, below 0 on the wrong one",
        "slack": "Its slack: how far y·f falls short of the margin" if scene.has(Capability.MARGIN) else "Its loss",
        **scene.task.meanings,
    }
    across, up, *_ = (*(_coordinate(scene, column) for column in scene.plotted_columns), None, None)
    weighted, detailed = scene.has(Capability.ALPHA | Capability.ONE_FUNCTION), in_detail(scene)
    shows_f = detailed and scene.has(Capability.ONE_FUNCTION)
    return [
        Heading("#", "The point's number. A star marks a row that was added or edited"),
        None if scene.data.names is None else Heading("name", scene.data.name_column or "The row's name"),
        across,
        up,
        Heading("y", meanings["y"]) if scene.has(Capability.CLASSES) else None,
        Heading("called", "Its predicted class, in red if wrong")
        if detailed and scene.has(Capability.CLASSIFIES)
        else None,
        Heading("f", "The model's value at the point") if shows_f else None,
        Heading("α", meanings["alpha"]) if weighted else None,
        Heading(scene.task.margin_name, meanings["margin"])
        if weighted and not (shows_f and scene.task.margin_name == "f")
        else None,
        Heading(scene.machine.slack_name, meanings["slack"]) if weighted and scene.has(Capability.OBJECTIVE) else None,
        _role(scene) if weighted else None,
    ]
