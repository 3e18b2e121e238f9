"""Takes one step of a lesson as a student would, with no window."""

import numpy as np

from svmviz.course.checking import Unanswerable, answer_to, objection, verdict_on
from svmviz.course.conditions import Evidence
from svmviz.course.lesson import QuestionKind
from svmviz.course.markup import blocks, filling, plain
from svmviz.course.names import quantity_named
from svmviz.report.quantities import MISSING
from svmviz.scene import edits
from svmviz.scene.result import Result


def filled(text, result):
    return plain(blocks(text, filling(result)))


def moved(scene, number, place):
    return edits.moved(scene, np.flatnonzero(scene.numbers == number), np.array([place], dtype=float))


class Fit:
    """A scene's fit, with each named quantity as an attribute."""

    def __init__(self, scene):
        self.scene, self.result = scene, Result.of(scene, scene.train())
        self.model, self.status = self.result.model, self.result.outcome.status

    def __getitem__(self, name):
        return quantity_named(name).read(self.result)

    __getattr__ = __getitem__


class Walk:
    def __init__(self, step):
        self.step, self.scene, self.start = step, step.scene, Fit(step.scene)
        self._claims, self._tried, self._answered = None, False, step.question is None

    def says(self, claims):
        """What the text claims. It must hold wherever the text is not marked as the step's own."""
        self._claims = claims
        self._check_words(self.start)

    def tried(self, scene=None, **changes):
        """The fit after the step's "try", which may leave the scene as it is."""
        fit = Fit((scene or self.scene).but(**changes)) if scene or changes else self.start
        self._tried = True
        self._check_words(fit)
        return fit

    def is_marked(self, fit):
        return not self.step.live.follows(fit.result, self.start.result)

    def reached(self, scene=None, **changes):
        """A fit that meets the step's goal."""
        fit = Fit((scene or self.scene).but(**changes))
        verdict = verdict_on(self.step.question, None, Evidence(fit.result, self.start.result))
        assert verdict.right, verdict.why
        self._answered = True
        self._check_words(fit)
        return fit

    def answers(self, reply):
        """A number as typed, an option's text or the numbers of points, worked out apart from the fit."""
        question = self.step.question
        if question.kind is QuestionKind.CHOICE:
            reply = [option.text for option in question.options].index(reply)
            assert answer_to(question, Evidence(self.start.result, self.start.result)).count("(") == 1
        verdict = verdict_on(question, reply, Evidence(self.start.result, self.start.result))
        assert verdict.right, verdict.why
        self._answered = True

    def finish(self):
        assert self._tried, "the test must do the step's try"
        assert self._answered, "the test must answer the step's question"
        assert not self.step.question or not objection(self.step.question, self.start.result)

    def _check_words(self, fit):
        step, question = self.step, self.step.question
        if not self.is_marked(fit):
            assert MISSING not in filled(f"{step.text} {step.exercise}", fit.result)
            assert self._claims(fit), filled(step.text, fit.result)
        if question and fit.model:
            assert MISSING not in filled(f"{question.prompt} {question.reason}", fit.result)
            try:
                answer_to(question, Evidence(fit.result, self.start.result))
            except Unanswerable as error:
                raise AssertionError(f"the try spoils the question: {error}") from error
