"""Train, and draw the plot to a PNG, SVG or PDF file."""

import argparse
from pathlib import Path

from svmviz.cli.arguments import Parser, add_scene_arguments, scene_from, warn
from svmviz.cli.qt import loading_qt
from svmviz.learning.threads import use_one_blas_thread
from svmviz.scene.plane import MODES
from svmviz.scene.result import Result
from svmviz.scene.writing.atomic import write_file
from svmviz.scene.writing.figures import figure_suffix


def add_arguments(parser: Parser) -> None:
    add_scene_arguments(parser)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FIGURE", help="a .png, .svg or .pdf file")
    parser.add_argument(
        "--view", choices=MODES, help="for more inputs than axes: f on a slice, or each point at its own f"
    )


def run(options: argparse.Namespace) -> int:
    with loading_qt():
        from svmviz.ui.export import slide

    suffix = figure_suffix(options.output)
    scene = scene_from(options)
    if options.view:
        scene = scene.but(mode=options.view)
        if options.view == "slice" and scene.precomputed:
            warn("--view is ignored: a precomputed kernel's objects have no coordinates to slice along.")
        if options.view == "margin" and not scene.in_margin_view:
            warn("--view is ignored: the plot shows all the model's inputs. See --train-on.")
    use_one_blas_thread()
    result = Result.of(scene, scene.train())
    write_file(options.output, slide.plot_file(result, suffix))
    if result.model is None or result.model.one_sided:
        warn(result.outcome.message)
    return 0 if result.model else 1
