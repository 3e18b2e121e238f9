"""Train a saved scene, and write a table's rows as CSV with what the model says of each."""

import argparse
from pathlib import Path

from svmviz.analysis.probabilities import Calibration
from svmviz.cli.arguments import Parser, warn
from svmviz.io.prediction import answers_for, prediction_notes, predictions_csv, with_probabilities
from svmviz.io.reading import SCENE_SUFFIX, naming, read
from svmviz.io.reading.new_rows import new_rows, table_to_predict
from svmviz.io.writing.atomic import write_file
from svmviz.io.writing.tables import FOR_EXCEL
from svmviz.learning.capabilities import Capability
from svmviz.learning.threads import use_one_blas_thread
from svmviz.report.scores import why_not_validated
from svmviz.scene.scene import InputError, Scene
from svmviz.scene.spec import GAPS


def add_arguments(parser: Parser) -> None:
    parser.add_argument("scene", type=Path, metavar="SCENE", help=f"a {SCENE_SUFFIX} scene")
    parser.add_argument("rows", type=Path, metavar="ROWS", help="a data file with the columns that the model needs")
    parser.add_argument("-o", "--output", type=Path, metavar="OUT.csv", help="write here, not to standard output")
    parser.add_argument("--probabilities", action="store_true", help="add each class's probability")
    parser.add_argument("--sheet", metavar="S", help="the sheet of ROWS, by name or position from 1")
    parser.add_argument("--gaps", choices=GAPS, help="fill a new row's gaps, or skip it (default: as the scene does)")


def run(options: argparse.Namespace) -> int:
    output = options.output
    if output and output.suffix.lower() != ".csv":
        raise InputError("--output needs a name that ends in .csv")
    scene = read(options.scene)
    if not isinstance(scene, Scene):
        raise InputError(
            f"{options.scene}: this is a table, and the scene comes first. "
            f"Save one from the window, or with svmviz fit FILE --save OUT{SCENE_SUFFIX}"
        )
    if options.probabilities and not scene.has(Capability.CLASSIFIES):
        raise InputError(f"--probabilities is for two or more classes, and this scene is for {scene.task}")
    table = table_to_predict(read(options.rows, options.sheet))
    with naming(options.rows):
        rows = new_rows(scene.but(gaps=options.gaps or scene.spec.gaps), table)
    use_one_blas_thread()
    outcome = scene.train()
    if outcome.model is None:
        warn(f"There is no fit to predict with. {outcome.message}")
        return 1
    if not outcome.sound or outcome.model.one_sided:
        warn(outcome.message)
    answers = answers_for(scene, outcome.model, rows.values, rows.usable)
    if options.probabilities:
        if (calibration := Calibration.of(outcome.model)) is None:
            warn(f"There are no probabilities without cross-validation. {why_not_validated(scene)}")
            return 1
        answers = with_probabilities(scene, calibration, rows.values, answers)
    for note in prediction_notes(scene, rows, answers):
        warn(note)
    text = predictions_csv(scene, rows.table, answers)
    if output:
        write_file(output, FOR_EXCEL + text)
    else:
        print(text, end="")
    return 0
