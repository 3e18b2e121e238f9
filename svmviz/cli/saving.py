"""No command replaces a file that it reads with less than that file holds."""

import argparse
import os
from pathlib import Path

import numpy as np

from svmviz.cli.arguments import Parser
from svmviz.io.reading import SCENE_SUFFIX, read
from svmviz.io.scene_file import scene_to_text
from svmviz.io.writing.atomic import write_file
from svmviz.scene.scene import InputError, Scene

OUTPUTS = ("output", "save")  # every other path among a command's options is read


def add_save_argument(parser: Parser, meaning: str) -> None:
    parser.add_argument("--save", type=Path, metavar="OUT.svmviz", help=meaning)


def _inputs_at(output: Path, options: argparse.Namespace) -> dict[str, Path]:
    """The inputs that are that file, by whatever link or spelling, under their options' names."""
    given = {name: value for name, value in vars(options).items() if name not in OUTPUTS}
    inputs = {name: value for name, value in given.items() if isinstance(value, Path)}
    if not (given.get("file") or given.get("preset")):  # then FILE may be the last word of a list
        inputs |= {name: Path(str(words[-1])) for name, words in given.items() if isinstance(words, list) and words}
    target = os.path.realpath(output)  # as it is written, which takes "missing/../name" for "name"
    files = {name: path for name, path in inputs.items() if os.path.isfile(path) and os.path.isfile(target)}
    return {name: path for name, path in files.items() if path.samefile(target)}


def check_output(options: argparse.Namespace) -> None:
    """What -o writes is never a whole copy of an input."""
    if (output := vars(options).get("output")) and (same := _inputs_at(output, options)):
        raise InputError(f"-o would replace {next(iter(same.values()))}, which this command reads: give another name")


def holds_all_of(scene: Scene, path: Path) -> bool:
    """True if the file is a scene, and `scene` has its rows with all their cells and labels. More may follow them."""
    if not isinstance(saved := read(path), Scene):
        return False
    original = saved.data
    kept = scene.data.only(np.arange(len(scene.data.labels)) < len(original.labels))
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
    if same := _inputs_at(path, options):
        if "file" not in same:
            raise InputError(f"--save would replace {same['test']}, the file of test points: give another name")
        if not holds_all_of(scene, options.file):
            less = "only a part of its rows or columns"
            raise InputError(f"--save would replace {options.file} with {less}: give another name")


def save(options: argparse.Namespace, scene: Scene) -> None:
    if options.save:
        write_file(options.save, scene_to_text(scene))
