"""Train, and draw the plot to a PNG, SVG or PDF file."""

import argparse
from pathlib import Path

from svmviz.cli.arguments import Parser, add_scene_arguments, scene_from, warn
from svmviz.cli.qt import loading_qt
from svmviz.learning.threads import use_one_blas_thread
from svmviz.scene.plane import MODES
from svmviz.scene.result import Result
from svmviz.scene.scene import InputError
from svmviz.scene.writing.atomic import write_file


def add_arguments(parser: Parser) -> None:
    add_scene_arguments(parser)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FIGURE", help="a .png, .svg or .pdf file")
    parser.add_argument(
        "--view", choices=MODES, help="for more inputs than axes: f on a slice, or each point at its own f"
    )


def run(options: argparse.Namespace) -> int:
    with loading_qt():
        from svmviz.ui.export import slide

    path, suffix = options.output, options.output.suffix.lower()
    if suffix not in slide.FORMATS:
        raise InputError(f"{path} must end in one of {', '.join(slide.FORMATS)}")
    scene = scene_from(options)
    if options.view:
        scene = scene.but(mode=options.view)
        if options.view == "margin" and not scene.in_margin_view:
            warn("--view is ignored: the plot shows all the model's inputs. See --train-on.")
    use_one_blas_thread()
    result = Result.of(scene, scene.train())
    slide.start_without_display()
    write_file(
        path,
        slide.Slide(slide.plot_figure(result, scene.view or result.home_view, scene.opens_stretched), result).encoded(
            suffix
        ),
    )
    if result.model is None or result.model.one_sided:
        warn(result.outcome.message)
    return 0 if result.model else 1
