"""Seeded data sets."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field

import numpy as np

from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.kernels import Gaussian, Kernel, Linear
from svmviz.learning.machines.perceptron import SEED
from svmviz.learning.machines.regression import SVR
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Machine
from svmviz.learning.parameters import Parameter
from svmviz.learning.training import MAX_POINTS
from svmviz.scene.dataset import Dataset
from svmviz.scene.fields import JsonObject, entry, one_of

SIZE = Parameter("Points", "How many points to draw", (2, MAX_POINTS), (10, 20_000), log=True, whole=True)
NOISE = Parameter("Noise", "The standard deviation of the jitter on each point", (0, 100), (0, 1))
NOISE_COLUMNS = Parameter(
    "Noise columns", "More inputs, of random numbers that say nothing about the answer", (0, 200), (0, 200), whole=True
)
NOISE_COLUMN_SPREAD = 0.3


@dataclass(frozen=True)
class Generator:
    """`shape` gives the noiseless place of a point of each label; the rest are the settings it opens with."""

    title: str
    shape: Callable[[np.random.Generator, Ints], Floats]
    size: int
    noise: float
    kernel: Kernel
    machine: Machine = field(default_factory=lambda: SVM(C=10))


def _on_circle(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _blobs(random: np.random.Generator, labels: Ints) -> Floats:
    return np.outer(2 * labels - 1, [1.2, 0.8])


def _overlap(random: np.random.Generator, labels: Ints) -> Floats:
    return _blobs(random, labels) / 2


def _moons(random: np.random.Generator, labels: Ints) -> Floats:
    arc = _on_circle(1.0, random.uniform(0, np.pi, len(labels)))
    return np.where(labels[:, None] == 1, np.array([1, 0.5]) - arc, arc)


def _circles(random: np.random.Generator, labels: Ints) -> Floats:
    return _on_circle(1.5 - 0.9 * labels, random.uniform(0, 2 * np.pi, len(labels)))


def _spirals(random: np.random.Generator, labels: Ints) -> Floats:
    along = np.sqrt(random.uniform(0.01, 1, len(labels)))
    return _on_circle(2 * along, 3 * np.pi * along + np.pi * labels)


def _checkerboard(random: np.random.Generator, labels: Ints) -> Floats:
    row = random.integers(4, size=len(labels))
    column = 2 * random.integers(2, size=len(labels)) + (row + labels) % 2
    return np.column_stack([column, row]) + random.uniform(size=(len(labels), 2)) - 2


def _sinc(random: np.random.Generator, labels: Ints) -> Floats:
    across = random.uniform(-4, 4, len(labels))
    return np.column_stack([across, np.sinc(across)])


GENERATORS = {
    "blobs": Generator("Blobs", _blobs, 40, 0.4, Linear()),
    "overlap": Generator("Overlap", _overlap, 80, 0.6, Linear()),
    "moons": Generator("Moons", _moons, 120, 0.15, Gaussian(0.5)),
    "circles": Generator("Circles", _circles, 120, 0.12, Gaussian(1.0)),
    "spirals": Generator("Spirals", _spirals, 200, 0.06, Gaussian(0.4)),
    "checkerboard": Generator("Checkerboard", _checkerboard, 300, 0.0, Gaussian(0.5)),
    "sinc": Generator("Noisy sinc", _sinc, 80, 0.08, Gaussian(0.7), SVR(C=10)),
}


@dataclass(frozen=True)
class Recipe:
    """How generated points were drawn."""

    generator: str
    size: int
    noise: float
    seed: int
    noise_columns: int = 0

    @staticmethod
    def from_json(document: JsonObject, key: str, data: Dataset) -> "Recipe | None":
        own = entry(document, key, dict)
        noise_columns = int(NOISE_COLUMNS.checked("noise_columns", own.get("noise_columns", 0)))
        # A generator draws two columns and then its noise, so it could not draw another table again.
        if not own or (len(data.columns), data.levels) != (2 + noise_columns, {}):
            return None
        size, seed = int(SIZE.checked("size", own.get("size"))), int(SEED.checked("seed", own.get("seed")))
        noise = NOISE.checked("noise", own.get("noise"))
        return Recipe(one_of(own, "generator", GENERATORS), size, noise, seed, noise_columns)

    def to_json(self, _: Dataset) -> JsonObject:
        return {key: value for key, value in asdict(self).items() if value or key != "noise_columns"}


def generate(recipe: Recipe, stream: int = 0) -> Dataset:
    """The recipe's points. Another `stream` gives fresh draws that are independent of them."""
    random = np.random.default_rng([recipe.seed, stream])
    labels = np.arange(recipe.size) % 2
    places = GENERATORS[recipe.generator].shape(random, labels)
    places += recipe.noise * random.standard_normal(places.shape)
    # After all else and one by one, so that another column changes no number that was there.
    noise = NOISE_COLUMN_SPREAD * random.standard_normal((recipe.noise_columns, recipe.size)).T
    columns = (*Dataset.columns, *(f"noise {number}" for number in range(1, recipe.noise_columns + 1)))
    # Four decimals can be copied from the table and checked by hand.
    return Dataset(np.hstack([places, noise]).round(4) + 0.0, labels, np.zeros_like(labels), columns)
