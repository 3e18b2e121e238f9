"""--save, which never replaces a file that was read with less than that file holds."""

import argparse
from pathlib import Path

import numpy as np

from svmviz.cli.arguments import Parser
from svmviz.scene.dataset import Dataset
from svmviz.scene.reading import SCENE_SUFFIX, read
from svmviz.scene.scene import InputError, Scene
from svmviz.scene.scene_file import scene_to_text
from svmviz.scene.writing.atomic import write_file


def add_save_argument(parser: Parser, meaning: str) -> None:
    parser.add_argument("--save", type=Path, metavar="OUT.svmviz", help=meaning)


def _holds(data: Dataset, original: Dataset) -> bool:
    """True if it has the original's rows, with all their cells, labels and names. More may follow them."""
    kept = data.only(np.arange(len(data.labels)) < len(original.labels))
    cells = [
        (one.columns, one.levels, [one.classes[label] for label in one.labels], one.name_column)
        for one in (kept, original)
    ]
    return cells[0] == cells[1] and np.array_equal(kept.values, original.values, equal_nan=True)


def check_save(options: argparse.Namespace, scene: Scene) -> None:
    """Before any long work, so that it is not done in vain."""
    if not (path := options.save):
        return
    if path.suffix.lower() != SCENE_SUFFIX:  # or a slip would overwrite a data file
        raise InputError(f"--save needs a name that ends in {SCENE_SUFFIX}")
    if path.exists() and any(source and path.samefile(source) for source in (options.file, options.test)):
        original = read(path)
        if not (isinstance(original, Scene) and _holds(scene.data, original.data)):
            raise InputError(f"--save would replace {path} with only a part of its rows or columns: give another name")


def save(options: argparse.Namespace, scene: Scene) -> None:
    if options.save:
        write_file(options.save, scene_to_text(scene))
