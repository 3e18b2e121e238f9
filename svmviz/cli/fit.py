"""Train, and print the result."""

import argparse
import json

from svmviz.analysis.scored import Scored
from svmviz.cli.arguments import Parser, add_scene_arguments, imported_from, reported, trained, warn
from svmviz.cli.saving import add_save_argument, check_save, save
from svmviz.learning.capabilities import Capability
from svmviz.report.fit import as_json, summary
from svmviz.report.scores import advice_on_fit, why_not_validated
from svmviz.scene.picture import pictured
from svmviz.scene.result import Result, judged_by_folds

MOST_VALIDATED = 5000


def add_arguments(parser: Parser) -> None:
    add_scene_arguments(parser)
    meaning = f"cross-validate, as a table of up to {MOST_VALIDATED:,} rows with no test points is anyway"
    parser.add_argument("--cv", action="store_true", help=meaning)
    parser.add_argument("--json", action="store_true", help="print every number, as JSON")
    add_save_argument(parser, "also write the scene to a file")


def run(options: argparse.Namespace) -> int:
    source = reported(imported_from(options))
    scene = source.scene
    check_save(options, scene)
    save(options, scene)
    if options.cv and not scene.has(Capability.CROSS_VALIDATION):
        warn(f"--cv is ignored: {scene.machine.name} has no right answers to be held to")
    outcome = trained(scene)
    result = Result.of(scene, outcome)
    if advice := advice_on_fit(result):
        warn(f"{advice.text} Try {advice.flags}.")
    validated = _validated(result, options.cv)
    if options.json:
        print(json.dumps(as_json(pictured(result), source, validated), allow_nan=False))
    else:
        print(summary(result, source, validated))
    return 0 if outcome.model else 1


def _validated(result: Result, asked: bool) -> Scored | str:
    """Or why not, where the user would expect it."""
    scene = result.scene
    if not (result.model and scene.has(Capability.CROSS_VALIDATION) and (asked or judged_by_folds(scene))):
        return ""
    if len(scene.rows) > MOST_VALIDATED and not asked:
        return f"Above {MOST_VALIDATED:,} rows, --cv gives it."
    scored = Scored.cross_validated(result.model)
    return result.at_threshold(scored) if scored else why_not_validated(scene)
