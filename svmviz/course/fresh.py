"""A step's request for other points on each student's sheet, and the drawing of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import Any, Final, Literal

import numpy as np

from svmviz.scene.dataset import Dataset
from svmviz.scene.scene import Scene
from svmviz.scene.spec import ModelSpec
from svmviz.scene.view import View

FEWEST_POINTS, MOST_POINTS = 2, 12
FURTHEST = 20  # of a coordinate from 0
SAME: Final = "same"  # the points that were drawn for the step before


@dataclass(frozen=True)
class Fresh:
    """So many different points, whose two coordinates are whole numbers from `low` to `high`."""

    count: int = 5
    low: int = -3
    high: int = 3

    def __post_init__(self) -> None:
        if not FEWEST_POINTS <= self.count <= MOST_POINTS:
            raise ValueError(f"there can be {FEWEST_POINTS} to {MOST_POINTS} fresh points")
        if not -FURTHEST <= self.low < self.high <= FURTHEST:
            raise ValueError(f"the range of fresh points must rise, and lie within −{FURTHEST} to {FURTHEST}")
        if self.count > (self.high - self.low + 1) ** 2:
            raise ValueError(f"the range {self.low} to {self.high} has no room for {self.count} different points")


Request = Fresh | Literal["same"] | None


def request_to_json(request: Request) -> Any:
    return {"points": request.count, "from": request.low, "to": request.high} if isinstance(request, Fresh) else request


def request_from_json(value: Any) -> Request:
    if value is None or value == SAME:
        return None if value is None else SAME
    usual = request_to_json(Fresh())
    if not (isinstance(value, dict) and value.keys() <= usual.keys() and all(type(n) is int for n in value.values())):
        raise ValueError('"fresh" must be "same", or an object with whole numbers for "points", "from" and "to"')
    return Fresh(*(usual | value).values())


def draws(fresh: Fresh, variant: int, step: int, separable: bool) -> Iterator[Dataset]:
    """Without end. A line parts the two classes, but unless they must be `separable`, one point often changes sides."""
    random = Random(f"variant {variant}, step {step}")

    def between(low: int, high: int) -> int:
        # Of all its methods, Python promises only that this one stays the same in later versions.
        return low + int(random.random() * (high - low + 1))

    while True:
        points: list[tuple[int, int]] = []
        while len(points) < fresh.count:
            if (point := (between(fresh.low, fresh.high), between(fresh.low, fresh.high))) not in points:
                points.append(point)
        across, up = between(-9, 9), between(-9, 9)
        heights = [across * x + up * y for x, y in points]
        threshold = sorted(heights)[(fresh.count + between(0, 1)) // 2]
        labels = [int(height >= threshold) for height in heights]
        if not separable and between(0, 1):
            labels[between(0, fresh.count - 1)] ^= 1
        yield Dataset(np.array(points, dtype=float), np.array(labels, np.intp), np.zeros(fresh.count, np.intp))


def with_points(scene: Scene, points: Dataset, fresh: Fresh) -> Scene:
    """The scene's model, and its names for the axes and the two sides, on these points."""
    columns = scene.projection.axis_names if len(scene.projection.axis_names) == 2 else points.columns
    data = Dataset(points.values, points.labels, points.parts, columns, scene.labelling.side_names)
    spec = ModelSpec(kernel=scene.kernel, machine=scene.machine, scaling=scene.scaling, solver=scene.spec.solver)
    edges = fresh.low - 0.8, fresh.high + 0.8
    return Scene(data, spec, order_seed=scene.order_seed, view=View(*edges, *edges), compared=scene.compared)
