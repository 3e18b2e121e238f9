"""The panels beside the plot. A new one is a subclass of Panel and an entry here."""

from importlib import import_module
from pathlib import Path
from typing import Any

from svmviz.figures.panels.panel import Panel

# TRANSITION
MODULES = [
    "gram",
    "alpha",
    "perceptron",
    "terms",
    "objective",
    "kernel_table",
    "steps",
    "rivals",
    "feature_space",
    "confusion",
    "scores",
    "curves",
    "weights",
    "bounds",
    "risk",
    "tuning_map",
    "path",
    "shattering",
    "programme",
    "by_hand",
    "solution",
    "tags",
    "costs",
]


def stem(module: str) -> str:
    return module.removeprefix("tuning_").title().replace("_", "")


PANELS: dict[str, type[Panel[Any]]] = {
    kind.name: kind
    for kind in (
        getattr(import_module(f"{__name__}.{module}"), f"{stem(module)}Panel")
        for module in MODULES
        if (Path(__file__).parent / f"{module}.py").exists()
    )
}
