"""Multi-label learning: a point carries any of a few tags."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmviz.learning.arrays import Bools, Floats, Ints
from svmviz.learning.capabilities import Capability
from svmviz.learning.tasks.labels import Brush, EachClass, Names, TwoSides
from svmviz.learning.tasks.scores import Predictions, Scores
from svmviz.learning.tasks.task import Key, Task, Trained

MAX_TAGS = 5
FIRST_TAG_STYLE = 10_000  # a style from here on says how many tags there are, and which a point carries


def carried(labels: NDArray[Any], count: int) -> Bools:
    """A label is the sum of 2ᵗ over its tags t. This has a column for each tag."""
    return np.asarray((labels.astype(np.intp)[..., None] >> np.arange(count)) & 1 == 1)


def labels_of_tags(flags: NDArray[Any]) -> Ints:
    return np.asarray(flags.astype(np.intp) @ (1 << np.arange(flags.shape[-1])))


def tag_sets(tags: Names) -> Names:
    """The classes of a table with these tags, in the order of their labels."""
    names: dict[int, str] = {1 << position: tag for position, tag in enumerate(tags)}
    for label in range(1 << len(tags)):
        if label not in names:
            name = " + ".join(tag for position, tag in enumerate(tags) if label >> position & 1) or "no tag"
            while name in names.values():  # a tag may itself be called "a + b"
                name += "′"
            names[label] = name
    return tuple(names[label] for label in sorted(names))


def tags_in(classes: Names) -> Names:
    return tuple(classes[1 << position] for position in range(len(classes).bit_length() - 1))


def tags_of_style(style: int) -> list[bool]:
    count, label = divmod(style - FIRST_TAG_STYLE, 1 << MAX_TAGS)
    return [bool(label >> position & 1) for position in range(count)]


class TagSets(EachClass):
    def styles(self, labels: Ints) -> Ints:
        return FIRST_TAG_STYLE + (len(tags_in(self.classes)) << MAX_TAGS) + labels

    @property
    def legend(self) -> tuple[tuple[int, str], ...]:
        tags = tags_in(self.classes)
        return tuple(zip(self.styles(1 << np.arange(len(tags))).tolist(), tags, strict=True))

    def painted(self, brush: Brush, other: bool) -> tuple[Names, int]:
        """A right click gives no tag."""
        return self.classes, 0 if other else brush.tags % len(self.classes)

    def relabelled(self, labels: Ints, brush: Brush) -> tuple[Names, Ints]:
        return self.classes, np.full_like(labels, self.painted(brush, other=False)[1])


@dataclass(frozen=True)
class OneTag(TwoSides):
    """The two-class problem of the tag at `positive`."""

    @property
    def side_names(self) -> tuple[str, str]:
        tag = tags_in(self.classes)[self.positive]
        return f"not {tag}", tag

    def targets(self, labels: Ints) -> Floats:
        return np.where(labels >> self.positive & 1, 1.0, -1.0)

    def text(self, label: int) -> str:
        return "+1" if label >> self.positive & 1 else "−1"


class Tagging(Task):
    """Targets are labels. A tag is given where its f ≥ 0, and the error is the Hamming loss."""

    order_name = "grouped by tags"
    name = "tags"
    capabilities = Capability.CLASSES | Capability.TAGS | Capability.LEAVE_ONE_OUT | Capability.CROSS_VALIDATION
    labels = TagSets
    key = Key(wrong="a tag is wrong")
    score = "hamming_loss"
    error_name = "share of tags that are wrong"
    loss_axis = "y·f"

    def __init__(self, count: int) -> None:
        self.count = count

    def __reduce__(self) -> tuple[Any, ...]:
        return tagging, (self.count,)

    def encode(self, y: NDArray[Any]) -> tuple[Floats, NDArray[Any]]:
        return labels_of_tags(y).astype(float), np.arange(0)

    def decode(self, predicted: Floats, kinds: NDArray[Any]) -> NDArray[Any]:
        return carried(predicted, self.count).astype(int)

    def lack(self, targets: Floats) -> str:
        return "" if np.ptp(targets) else "All the points have the same tags. Add a point with others."

    def predict(self, model: Trained, decision: Floats) -> Floats:
        return labels_of_tags(decision >= 0).astype(float)

    def share_wrong(self, targets: Floats, predicted: Floats) -> float:
        return float(np.mean(carried(targets, self.count) != carried(predicted, self.count)))

    def scores(self, predictions: Predictions) -> Scores:
        targets, predicted = predictions.targets, predictions.predicted
        return {
            "hamming_loss": self.share_wrong(targets, predicted),
            "exact_match": float(np.mean(targets == predicted)),
        }

    def baseline(self, training_targets: Floats) -> float:
        return float(labels_of_tags(carried(training_targets, self.count).mean(axis=0) > 0.5))

    def constant_error(self, targets: Floats) -> float:
        return self.share_wrong(targets, np.array(self.baseline(targets)))

    @property
    def answers_per_point(self) -> int:
        return self.count

    def lanes(self, targets: Floats) -> Floats:
        """By the number of tags: five make too many sets for a lane each, and the markers tell those apart."""
        return np.asarray(carried(targets, self.count).sum(axis=-1), dtype=float)

    def leads(self, model: Trained, targets: Floats, decision: Floats) -> Floats:
        return np.asarray(np.where(carried(targets, self.count), decision, -decision).min(axis=-1))


@cache
def tagging(count: int) -> Tagging:
    """Tasks are told apart by identity."""
    return Tagging(count)
