"""Train, and print the result."""

import argparse
import json
from pathlib import Path

from svmviz.cli.arguments import Parser, add_scene_arguments, imported_from, reported, trained, warn
from svmviz.learning.threads import use_one_blas_thread
from svmviz.report.fit import as_json, summary
from svmviz.report.scores import advice_on_fit
from svmviz.scene.reading import SCENE_SUFFIX
from svmviz.scene.result import Result
from svmviz.scene.scene import InputError
from svmviz.scene.scene_file import scene_to_text
from svmviz.scene.writing.atomic import write_file


def add_arguments(parser: Parser) -> None:
    add_scene_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print every number, as JSON")
    parser.add_argument("--save", type=Path, metavar="OUT.svmviz", help="also write the scene to a file")


def run(options: argparse.Namespace) -> int:
    if options.save and options.save.suffix.lower() != SCENE_SUFFIX:  # or a slip would overwrite a data file
        raise InputError(f"--save needs a name that ends in {SCENE_SUFFIX}")
    source = reported(imported_from(options))
    scene = source.scene
    if options.save:
        write_file(options.save, scene_to_text(scene))
    use_one_blas_thread()
    outcome = trained(scene)
    result = Result.of(scene, outcome)
    if advice := advice_on_fit(result):
        warn(f"{advice.text} Try {advice.flags}.")
    if options.json:
        print(json.dumps(as_json(result, source), allow_nan=False))
    else:
        print(summary(result, source))
    return 0 if outcome.model else 1
