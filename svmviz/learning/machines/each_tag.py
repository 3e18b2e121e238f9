"""Tags, by one two-class machine for each."""

from dataclasses import dataclass

import numpy as np

from svmviz.learning.arrays import Floats, Ints, without_noise
from svmviz.learning.capabilities import Capability
from svmviz.learning.functions import Function
from svmviz.learning.lattice import Lattice
from svmviz.learning.machines.multiclass import Multiclass
from svmviz.learning.model import REST, Machine, Member, Sides
from svmviz.learning.sample import Sample
from svmviz.learning.tasks.tags import Tagging, carried, tagging


@dataclass(frozen=True, eq=False)
class PerTag:
    """f for each tag, along the last axis."""

    members: tuple[Member, ...]
    constants: Floats  # for a tag that all the points carry, or none, and so has no member
    bias: float = 0.0

    def _together(self, values: list[Floats]) -> Floats:
        together = np.tile(self.constants, (*values[0].shape, 1))
        together[..., [member.sides[0] for member in self.members]] = np.stack(values, axis=-1)
        return together

    def __call__(self, points: Floats) -> Floats:
        models = (member.model for member in self.members)
        return self._together([without_noise(model.function(points), model.resolution) for model in models])

    def on(self, lattice: Lattice) -> Floats:
        return self._together([member.model.function.on(lattice) for member in self.members])


@dataclass(frozen=True)
class EachTag(Multiclass):
    count: int

    @property
    def task(self) -> Tagging:  # type: ignore[override]
        return tagging(self.count)

    def _problems(self, labels: Ints) -> dict[Sides, tuple[Ints, Floats]]:
        columns = enumerate(np.where(carried(labels, self.count), 1.0, -1.0).T)
        return {(tag, REST): (np.arange(len(labels)), signs.copy()) for tag, signs in columns if np.ptp(signs)}

    def _function(self, sample: Sample, members: tuple[Member, ...]) -> Function:
        return PerTag(members, np.where(carried(sample.targets[0], self.count), 1.0, -1.0))


def for_tags(machine: Machine, count: int) -> Machine:
    return EachTag(machine, "", count) if machine.has(Capability.TWO_SIDES) else machine.over_tags(count)
