"""What a panel can ask the plot to draw on top. Each overlay has one legend entry."""

from dataclasses import dataclass

from svmviz.learning.arrays import Floats
from svmviz.learning.model import Model
from svmviz.scene.scene import Scene


@dataclass(frozen=True, eq=False)
class Overlay:
    label: str
    colour: int  # a position in Look.accents
    scene: Scene | None  # what it was computed from, so that it fades when behind; None if it is meant to outlive that
    models: tuple[Model, ...] = ()  # their f = 0 lines are drawn; several make a fan of thin ones
    lines: tuple[Floats, ...] = ()  # polylines, in the data's units
    places: Floats | None = None  # marked with diamonds

    @property
    def style(self) -> str:
        if self.scene is None:
            return "ghost"
        return "marks" if self.places is not None else "fan" if len(self.models) > 1 else "line"
