"""The scenes that ship with svmviz."""

from dataclasses import replace
from importlib.resources import files

from svmviz.learning.svm import SVM
from svmviz.scene.generators import GENERATORS, generate
from svmviz.scene.scene import Recipe, Scene
from svmviz.scene.scene_file import scene_from_text

WORKED_EXAMPLES = {"four-points": "Four points", "xor": "XOR", "iris": "Iris", "iris-species": "Iris, three species"}
PRESETS = WORKED_EXAMPLES | {name: generator.title for name, generator in GENERATORS.items()}


def preset(name: str) -> Scene:
    if name == "iris-species":
        return replace(preset("iris"), multiclass="ovo", machine=SVM(C=10), title=PRESETS[name])
    if name in WORKED_EXAMPLES:
        return scene_from_text(files("svmviz_resources.presets").joinpath(f"{name}.json").read_text("utf-8"))
    generator = GENERATORS[name]
    recipe = Recipe(name, generator.size, generator.noise, seed=1)
    return Scene(
        generate(recipe), kernel=generator.kernel, machine=generator.machine, recipe=recipe, title=generator.title
    )
