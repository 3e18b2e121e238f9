"""What a panel can ask the plot to draw on top."""

from dataclasses import dataclass

from svmviz.learning.model import Model
from svmviz.scene.scene import Scene


@dataclass(frozen=True, eq=False)
class Boundaries:
    """The f = 0 lines of other models, under one legend entry."""

    label: str
    models: tuple[Model, ...]
    colour: int  # a position in Look.accents
    scene: Scene | None  # what they were fitted to; None if they are meant to outlive it
