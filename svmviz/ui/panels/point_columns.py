"""The columns of the table of points: which apply to a scene, and what they are called."""

from dataclasses import dataclass

from svmviz.learning.capabilities import Capability
from svmviz.scene.scene import Scene

WIDTHS = (5, 7, 7, 2, 7, 6, 6, 5)  # in characters
NUMBER, ACROSS, UP, SIDE, ALPHA, MARGIN, SLACK, ROLE = range(len(WIDTHS))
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


def headings_for(scene: Scene) -> list[Heading | None]:
    """None for a column that does not apply."""
    meanings = {
        "y": "Its class, +1 or −1. Type over a coordinate or a class to change it",
        "alpha": "Its weight in f",
        "margin": "Above 0 on its own side, below 0 on the wrong one",
        "slack": "Its slack: how far y·f falls short of the margin" if scene.has(Capability.MARGIN) else "Its loss",
        **scene.task.meanings,
    }
    across, *up = (_coordinate(scene, column) for column in scene.plotted_columns)
    return [
        Heading("#", "The point's number"),
        across,
        up[0] if up else None,
        Heading("y", meanings["y"]) if scene.has(Capability.CLASSES) else None,
        Heading("α", meanings["alpha"]),
        Heading(scene.task.margin_name, meanings["margin"]),
        Heading(scene.machine.slack_name, meanings["slack"]) if scene.has(Capability.OBJECTIVE) else None,
        _role(scene),
    ]
