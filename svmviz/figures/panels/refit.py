"""Another fit to the same points, for a table of comparisons."""

from typing import Any

from svmviz.scene.result import Result
from svmviz.scene.scene import Scene


def refitted(scene: Scene, **changes: Any) -> Result:
    """With its test error, and without the places that only the plot would need."""
    other = scene.but(**changes)
    outcome = other.train()
    return Result.unseen(other, outcome)
