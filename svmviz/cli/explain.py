"""Train the SVM, and set out the worked solution."""

import argparse
from pathlib import Path

from svmviz.cli.arguments import Parser, add_scene_arguments, scene_from, warn, way_to_two_classes
from svmviz.cli.qt import drawing
from svmviz.io.writing.atomic import write_file
from svmviz.learning.threads import use_one_blas_thread
from svmviz.report.documents import DOCUMENT_FORMATS, TEXT_WRITERS
from svmviz.report.documents.model import Document
from svmviz.report.documents.text import as_text
from svmviz.report.worked import misfit, worked_solution
from svmviz.scene.result import Result
from svmviz.scene.scene import InputError


def add_arguments(parser: Parser) -> None:
    add_scene_arguments(parser)
    meaning = "a .pdf, .html or .tex file; without it, plain text is printed"
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help=meaning)


def run(options: argparse.Namespace) -> int:
    if options.output and options.output.suffix.lower() not in DOCUMENT_FORMATS:
        raise InputError(f"{options.output} must end in one of {', '.join(DOCUMENT_FORMATS)}")
    scene = scene_from(options)
    if misfit(scene.but(multiclass="", tags=0, opened=None)):
        raise InputError(f"explain works through the SVM, and not {scene.machine.name}: see --machine")
    if misfit(scene) and not scene.opened:
        raise InputError(f"explain works through one two-class problem: {way_to_two_classes(scene)}")
    use_one_blas_thread()
    result = Result.of(scene, scene.train()).focus
    if reason := misfit(result.scene):  # the problem that the scene has open was never posed
        warn(f"{reason} {result.outcome.message}")
        return 1
    document, solved = worked_solution(result), bool(result.model and result.model.certified)
    if options.output:
        write_file(options.output, _encoded(document, options.output.suffix.lower()))
        if not solved:
            warn(result.outcome.message)
    else:
        print(as_text(document), end="")
    return 0 if solved else 1


def _encoded(document: Document, suffix: str) -> bytes | str:
    if suffix in TEXT_WRITERS:
        return TEXT_WRITERS[suffix](document)
    with drawing():
        from svmviz.figures.pages.formats import document_pdf

        return document_pdf(document)
