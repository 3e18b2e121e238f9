"""The scenes that ship with svmviz."""

from importlib.resources import files
from typing import Any

from svmviz.io.scene_file import scene_from_text
from svmviz.learning.kernels import Gaussian
from svmviz.learning.machines.svm import SVM
from svmviz.scene.generators import GENERATORS, Recipe, generate
from svmviz.scene.scene import Scene
from svmviz.scene.sequences import sequences_scene
from svmviz.scene.spec import ModelSpec

WORKED_EXAMPLES = {
    "four-points": "Four points",
    "xor": "XOR",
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
