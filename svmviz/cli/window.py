"""Open the window: see why a support vector machine draws the boundary it does."""

import argparse

from svmviz.cli.arguments import Parser, add_scene_arguments, imported_from
from svmviz.scene.scene import InputError


def add_arguments(parser: Parser) -> None:
    add_scene_arguments(parser)
    parser.add_argument("--version", action="store_true", help="print the version and exit")


def run(options: argparse.Namespace) -> int:
    if options.version:
        from importlib.metadata import version  # slow to import, and only needed here

        print("svmviz", version("svmviz"))
        return 0
    opened = imported_from(options, required=False)
    try:
        from svmviz.ui.application import run_window
    except ImportError as error:
        raise InputError(f"Qt cannot start ({error}); the README lists the system libraries it needs") from error
    return run_window(opened.scene, options.file, opened.notes)
