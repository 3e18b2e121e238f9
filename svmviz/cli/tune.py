"""Find a model's best settings by cross-validation."""

import argparse
import json
from typing import Any

import numpy as np

from svmviz.analysis.cross_validation import CV_ERROR
from svmviz.analysis.obstacles import Unavailable
from svmviz.analysis.scored import Scored
from svmviz.analysis.tuning import TEST_ERROR, Cell, Map, Search, by_folds, mappable, tuned_settings
from svmviz.cli.arguments import Parser, add_scene_arguments, flag, scene_from, warn
from svmviz.cli.saving import add_save_argument, check_save, save
from svmviz.learning.kernels import KERNELS, Gaussian
from svmviz.learning.parameters import parameters_of
from svmviz.learning.threads import use_one_blas_thread
from svmviz.report import tuning as words
from svmviz.report.estimates import error_text
from svmviz.report.fit import judged_facts, scores_json
from svmviz.report.scores import TITLES, subject_column
from svmviz.report.sentences import why_unavailable
from svmviz.report.words import setting_name, settings_text
from svmviz.scene.fields import settings_to_json
from svmviz.scene.result import Result
from svmviz.scene.scene import InputError, Scene
from svmviz.scene.sweep import with_setting

SCORES = (CV_ERROR, *TITLES, TEST_ERROR)
CELL_KEYS = ("cv_error", "score_value", "standard_error", "fold_scores")


def add_arguments(parser: Parser) -> None:
    add_scene_arguments(parser)
    parser.add_argument("--score", choices=SCORES, metavar="NAME", help=f"what to choose by: {', '.join(SCORES)}")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    add_save_argument(parser, "write the scene with the best setting to a file")
    parser.epilog = "The kernel is gaussian unless a flag such as --kernel or --degree asks for another."


def run(options: argparse.Namespace) -> int:
    scene = _scene_to_tune(options)
    check_save(options, scene)
    offered = [name for name in mappable(scene.spec.learner) if name in SCORES]
    quantity = options.score or offered[0]
    if quantity not in offered:
        raise InputError(f"--score {quantity} is not for {scene.task}: choose from {', '.join(offered)}")
    use_one_blas_thread()
    try:
        search = Search(scene.sample, scene.spec.learner, quantity, scene.test)
    except Unavailable as unavailable:
        return _no_answer(scene, quantity, why_unavailable(unavailable), options.json)
    found = search.run()
    if found.best is None:
        return _no_answer(scene, quantity, words.why_no_best(search), options.json)

    if missing := int(np.isnan(found.values).sum()):
        verb = "is" if missing == 1 else "are"
        warn(f"{missing} of the {found.values.size} settings could not be certified, and {verb} left out")
    cautions = [*map(str, words.cautions(scene, quantity)), *words.edge_sentences(found)]
    for caution in cautions:
        warn(caution)
    message, best = words.grid_sentence(found, scene), scene
    for name, value in found.setting(found.best).items():
        best = with_setting(best, name, value)
    tested = Result.unseen(best, best.train()).tested if len(scene.test_rows) else None
    if options.json:
        simplest = _cell_json(search, found.simplest) if found.simplest else None
        rest: dict[str, Any] = {"score": quantity, "simplest": simplest, "message": " ".join([message, *cautions])}
        rest |= _model_json(best) | {"on_edge": [steps.name for steps in found.on_edge]}
        rest |= scores_json(scene, "test_", tested)
        print(json.dumps(_cell_json(search, found.best) | rest))
    else:
        print(*_cell_lines(search, found.best, scene, tested), "", message, _model_sentence(scene, found), sep="\n")
        if found.simplest == found.best:
            print("\nNo simpler setting is within one standard error of it.")
        elif found.simplest:
            print("\nThe simplest setting within one standard error of it:")
            print(*(f"  {line}" for line in _cell_lines(search, found.simplest, scene)), sep="\n")
    save(options, best)
    return 0


def _model_json(scene: Scene) -> dict[str, Any]:
    kernel, machine = settings_to_json(scene.kernel), settings_to_json(scene.machine)
    return {"kernel": kernel, "machine": machine, "groups": subject_column(scene)}


def _scene_to_tune(options: argparse.Namespace) -> Scene:
    scene = scene_from(options)
    of_kernels = (name for kind in KERNELS.values() for name in parameters_of(kind))
    chosen = options.kernel or options.formula or any(getattr(options, name) is not None for name in of_kernels)
    if not chosen and scene.has_coordinates:
        scene = scene.but(kernel=Gaussian())
    if refusal := words.nothing_to_tune(scene):
        raise InputError(refusal)
    tuned = tuned_settings(scene.kernel, scene.machine)
    labels = " and ".join(map(setting_name, tuned.values()))
    for name in tuned:
        if getattr(options, name) is not None:
            effect = "only chooses the kernel" if name in scene.kernel.parameters() else "is ignored"
            warn(f"{flag(name)} {effect}: tune tries its own {labels}, with the {scene.kernel.name} kernel")
    return scene


def _no_answer(scene: Scene, quantity: str, reason: str, as_json: bool) -> int:
    nothing = dict.fromkeys([*tuned_settings(scene.kernel, scene.machine), *CELL_KEYS]) | _model_json(scene)
    print(json.dumps(nothing | {"score": quantity, "simplest": None, "message": reason}) if as_json else reason)
    return 1


def _cell_json(search: Search, cell: Cell) -> dict[str, Any]:
    score, error = search.map.scores[cell], search.cross_validated(cell, CV_ERROR)
    assert score
    numbers = error.value if error else None, score.value, score.standard_error, score.folds or None
    return search.map.setting(cell) | dict(zip(CELL_KEYS, numbers, strict=True))


def _cell_lines(search: Search, cell: Cell, scene: Scene, tested: Scored | None = None) -> list[str]:
    found, task, count = search.map, scene.task, len(scene.rows)
    score, setting = found.scores[cell], found.setting(cell)
    assert score
    facts = {steps.parameter.label: f"{setting[steps.name]:g}" for steps in found.grid}
    if found.quantity != CV_ERROR:
        facts[words.score_name(found.quantity)] = words.value_text(found.quantity, score.value, task)
    else:
        mistakes = f"wrong ({round(score.value * count):,} of {count:,} points)"
        meaning = f"({task.error_name})" if task.error_name else mistakes
        facts["Cross-validation"] = f"{error_text(score.value, task)} {meaning}"
    if by_folds(found.quantity):
        facts["Folds"] = words.folds_text(found.quantity, score, task)
    if score.standard_error is not None:
        facts["Standard error"] = words.value_text(found.quantity, score.standard_error, task)
    width = max(16, *map(len, facts))
    test = judged_facts(scene, "On test points", tested) if tested and tested.baseline else []
    return [f"{name:<{width}} {value}" for name, value in [*facts.items(), *test] if value]


def _model_sentence(scene: Scene, found: Map) -> str:
    tuned = [steps.name for steps in found.grid]
    parts = [settings_text(part, without=tuned) for part in (scene.machine, scene.kernel)]
    return "Machine: {}. Kernel: {}.".format(*parts)
