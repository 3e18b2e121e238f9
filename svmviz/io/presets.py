"""The scenes that ship with svmviz."""

from importlib.resources import files
from typing import Any

import numpy as np

from svmviz.io.scene_file import scene_from_text
from svmviz.learning.kernels import Gaussian
from svmviz.learning.machines.svm import SVM
from svmviz.scene.dataset import Dataset, as_names
from svmviz.scene.generators import GENERATORS, Recipe, generate
from svmviz.scene.matrix import as_matrix
from svmviz.scene.scene import Scene
from svmviz.scene.spec import ModelSpec

WORKED_EXAMPLES = {
    "four-points": "Four points",
    "xor": "XOR",
    "on-a-line": "On a line, with Φ = (x, x²)",
    "iris": "Iris",
    "iris-species": "Iris, three species",
    "iris-all": "Iris, all four measurements",
    "tags": "Dependent tags",
    "sequences": "Letter sequences",
}
PRESETS = WORKED_EXAMPLES | {name: generator.title for name, generator in GENERATORS.items()}
_IRIS_SETTINGS: dict[str, dict[str, Any]] = {
    "iris-species": {"multiclass": "ovo"},
    "iris-all": {"train_on": (0, 1, 2, 3), "kernel": Gaussian(1.5), "scaling": "standard"},
}
COUNT, LENGTH, PIECE, SEED = 40, 8, 3, 1
LETTERS, MOTIF = "ACGT", "GATTA"
NOTE = (
    f"Half of these random sequences hide {MOTIF}. k counts the pieces of {PIECE} letters that two sequences share, "
    f"once for each pair of places: k({MOTIF}, ATTAT) = 2, for ATT and TTA."
)


def preset(name: str) -> Scene:
    if name in _IRIS_SETTINGS:
        return preset("iris").but(machine=SVM(C=10), title=PRESETS[name], **_IRIS_SETTINGS[name])
    if name == "sequences":
        return sequences_scene(PRESETS[name])
    if name in WORKED_EXAMPLES:
        return scene_from_text(files("svmviz_resources.presets").joinpath(f"{name}.json").read_text("utf-8"))
    generator = GENERATORS[name]
    recipe = Recipe(name, generator.size, generator.noise, seed=1)
    spec = ModelSpec(kernel=generator.kernel, machine=generator.machine)
    return Scene(generate(recipe), spec, recipe=recipe, title=generator.title)


def shared_pieces(one: str, other: str) -> int:
    mine, theirs = ([text[at : at + PIECE] for at in range(len(text) - PIECE + 1)] for text in (one, other))
    return sum(map(theirs.count, mine))


def sequences_scene(title: str) -> Scene:
    """Objects that have no coordinates: seeded letter sequences, and how much each two have in common."""
    random, labels = np.random.default_rng(SEED), np.arange(COUNT) % 2
    sequences: list[str] = []
    while len(sequences) < COUNT:
        hides = bool(labels[len(sequences)])
        letters = "".join(LETTERS[at] for at in random.integers(len(LETTERS), size=LENGTH))
        start = random.integers(LENGTH - len(MOTIF) + 1)
        sequence = letters[:start] + MOTIF + letters[start + len(MOTIF) :] if hides else letters
        if sequence not in sequences and (MOTIF in sequence) == hides:
            sequences.append(sequence)
    matrix = np.array([[shared_pieces(one, other) for other in sequences] for one in sequences], dtype=float)
    data = Dataset(
        matrix,
        labels,
        np.zeros_like(labels),
        columns=tuple(sequences),
        classes=("plain", "motif"),
        names=as_names(sequences),
        name_column="sequence",
    )
    return as_matrix(Scene(data, title=title, note=NOTE).but(machine=SVM(C=1)), data.numeric)[0]
