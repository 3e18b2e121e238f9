"""Which fit a step's text speaks of, once the student has edited the scene."""

import math

from svmviz.course.lesson import Live
from svmviz.scene.result import Result


def _character(result: Result) -> object:
    """What a text takes for granted, though its numbers may change."""
    scene, model = result.scene, result.model
    hard = getattr(scene.machine, "C", None) == math.inf
    return scene.kernel.name, scene.machine.name, scene.task, hard, result.outcome.status, model and model.flat


def follows(live: Live, now: Result, start: Result) -> bool:
    """False if the text must go on describing the step's own scene, and say so."""
    if live is Live.ALWAYS or now.scene.same_problem(start.scene):
        return True
    return live is Live.SAME_MODEL and _character(now) == _character(start)
