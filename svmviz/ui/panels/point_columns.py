"""The columns of the table of points: which apply to a scene, and what they are called."""

from dataclasses import dataclass

import numpy as np

from svmviz.figures.panels.alpha import alpha_meaning, has_alpha
from svmviz.learning.capabilities import Capability
from svmviz.report.words import class_name
from svmviz.scene.scene import Scene

WIDTHS = (5, 9, 7, 7, 2, 2, 6, 7, 6, 6, 5)  # in characters
NUMBER, NAME, ACROSS, UP, SIDE, PREDICTED, DECISION, ALPHA, MARGIN, SLACK, ROLE = range(len(WIDTHS))
LONGEST_CLASS = 10
LONGEST_TAGS = 24
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass(frozen=True)
class ColumnHeading:
    text: str
    meaning: str


def _coordinate(scene: Scene, column: int) -> ColumnHeading:
    """A column's name would not fit, so an input is x with its place among the inputs."""
    name, inputs = scene.data.columns[column], scene.input_columns
    if column == scene.target_column:
        return ColumnHeading("y", name)
    if column not in inputs:
        return ColumnHeading(name[: WIDTHS[ACROSS] - 1], name)
    return ColumnHeading("x" if len(inputs) == 1 else f"x{inputs.index(column) + 1}".translate(_LOWERED), name)


def _role(scene: Scene) -> ColumnHeading | None:
    if scene.has(Capability.CAP):
        return ColumnHeading("role", "none: α = 0.  free: α is between 0 and its cap.  bound: α is at its cap")
    return None  # it would only say whether α is 0


def in_detail(scene: Scene) -> bool:
    """A table's rows, and test points, are worth the columns that say what is predicted."""
    return scene.data.is_table or bool(len(scene.test_rows)) or not scene.has(Capability.ONE_FUNCTION)


def expendable(scene: Scene) -> tuple[int, ...]:
    """The columns that make way for those in a narrow table, in that order."""
    if scene.tags:  # sets of tags are long, and coordinates are on the plot
        return UP, ACROSS
    if not in_detail(scene):
        return ()
    # A table's coordinates are under the plot, in the selected point's row.
    return (ROLE, SLACK, MARGIN, UP, ACROSS) if scene.data.is_table else (ROLE, SLACK, MARGIN)


def class_text(scene: Scene, target: float) -> str:
    names = scene.labelling.names(np.array([target]))
    if names and (scene.data.is_table or not scene.has(Capability.TWO_SIDES)):
        return class_name(names[0])
    return "+1" if target > 0 else "−1"


def widths_for(scene: Scene) -> list[int]:
    widths = list(WIDTHS)
    if scene.data.is_table or not scene.has(Capability.TWO_SIDES):
        longest = LONGEST_TAGS if scene.tags else LONGEST_CLASS
        widths[SIDE] = widths[PREDICTED] = min(max(2, *map(len, scene.data.classes)), longest)
    return widths


def headings_for(scene: Scene) -> list[ColumnHeading | None]:
    """None for a column that does not apply."""
    meanings = {
        "y": "Its class, +1 or −1. Type over a coordinate or a class to change it",
        "alpha": f"Its {alpha_meaning(scene) or 'weight in f'}",
        "margin": "Above 0 on its own side, below 0 on the wrong one",
        "slack": "Its slack: how far y·f falls short of the margin" if scene.has(Capability.MARGIN) else "Its loss",
        **scene.task.meanings,
    }
    across, up, *_ = (*(_coordinate(scene, column) for column in scene.projection.plotted_columns), None, None)
    weighted, detailed = scene.has(Capability.ALPHA | Capability.ONE_FUNCTION), in_detail(scene)
    predicts = scene.has(Capability.CLASSIFIES) or scene.has(Capability.TAGS)
    shows_f = detailed and scene.has(Capability.ONE_FUNCTION)
    return [
        ColumnHeading("#", "The point's number. A star marks a row that was added or edited"),
        None if scene.data.names is None else ColumnHeading("name", scene.data.name_column or "The row's name"),
        across,
        up,
        ColumnHeading("y", meanings["y"]) if scene.has(Capability.CLASSES) else None,
        ColumnHeading("ŷ", "What is predicted for it, in red if wrong") if detailed and predicts else None,
        ColumnHeading("f", "The model's value at the point") if shows_f else None,
        ColumnHeading("α", meanings["alpha"]) if has_alpha(scene) else None,
        ColumnHeading(scene.task.margin_name, meanings["margin"])
        if weighted and not (shows_f and scene.task.margin_name == "f")
        else None,
        ColumnHeading(scene.machine.slack_name, meanings["slack"])
        if weighted and scene.has(Capability.OBJECTIVE)
        else None,
        _role(scene) if weighted else None,
    ]
