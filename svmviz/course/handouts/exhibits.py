"""What a sheet may show of each step. On paper all the steps are in sight at once, so one must not answer another."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from svmviz.course.conditions import IsKind, Unreadable, clauses
from svmviz.course.handouts.variants import Fitted
from svmviz.course.lesson import Question, QuestionKind, Step
from svmviz.course.names import quantity_named
from svmviz.figures.plot.toggles import HIDE
from svmviz.report.quantities import Quantity
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene

BLANK = "____"
SETTINGS = frozenset(("kernel", "machine", "C", "nu", "k", "epsilon", "sigma", "degree"))


@dataclass(frozen=True, eq=False)
class Exhibit:
    step: Step  # with the layout that it opens in, and no `hide` toggle
    fit: Result  # for the key and the answers
    hidden: bool = False
    hidden_for: int | None = None  # the position of the step whose question hides it, if that is another
    withheld: frozenset[str] = frozenset()  # what a question asks for that takes no fit, such as "gram"
    guarded: bool = False  # a question asks about these points, so no other model's fit to them may be shown

    @property
    def shown(self) -> Result:
        """Everything on a student's sheet is made from this."""
        return self.fit.without_answer() if self.hidden else self.fit

    @property
    def secrets(self) -> object:
        """Equal steps with equal secrets have the same pictures."""
        return self.hidden, self.hidden_for, self.withheld, self.guarded

    def fill(self, quantity: Quantity) -> str:
        secret = _stem(quantity.name) in self.withheld or (self.hidden and quantity.read(self.shown) is None)
        secret |= quantity.name in ("kernel", "machine") and bool(self.withheld & SETTINGS)
        return BLANK if secret else quantity.text(self.shown)


def exhibits(fitted: Sequence[Fitted], answers: bool) -> list[Exhibit]:
    asking = [at for at, (step, _) in enumerate(fitted) if not answers and step.question and _hides(step)]
    found: list[Exhibit] = []
    for step, fit in fitted:
        own = not answers and _hides(step)
        on_points = [at for at in asking if same_points(fit.scene, fitted[at][1].scene)]
        answered = [at for at in on_points if _same_answer(fit, fitted[at][1])]
        withheld = {name for at in on_points for name in _asked_without_a_fit(*fitted[at])}
        layout = step.layout or (found[-1].step.layout if found else ())
        step = replace(step, layout=layout, toggles=step.toggles - {HIDE})
        culprit = answered[0] if answered and not own else None
        found.append(Exhibit(step, fit, own or bool(answered), culprit, frozenset(withheld), bool(on_points)))
    return found


def _hides(step: Step) -> bool:
    return HIDE in step.toggles or bool(step.question and step.question.hides)


def _stem(name: str) -> str:
    return name.partition(":")[0]


def same_points(one: Scene, other: Scene) -> bool:
    """By value: each step has a table of its own."""
    return np.array_equal(one.inputs, other.inputs) and np.array_equal(one.sample.targets, other.sample.targets)


def same_model(one: Scene, other: Scene) -> bool:
    return (one.kernel, one.spec.learner, one.scaling) == (other.kernel, other.spec.learner, other.scaling)


def _same_answer(one: Result, other: Result) -> bool:
    """Of the same points. Other settings can give the very same f, as a large C does the hard margin's."""
    if same_model(one.scene, other.scene):
        return True
    if not (one.model and other.model) or one.model.decision.shape != other.model.decision.shape:
        return False
    return bool(np.allclose(one.model.decision, other.model.decision, rtol=1e-4, atol=1e-6))


def _asked_without_a_fit(step: Step, fit: Result) -> set[str]:
    """The names in the question, if reading them is all that it takes to answer."""
    names, blind = _names_in(step.question) if step.question else set(), fit.without_answer()
    readable = all((quantity := quantity_named(name)) and quantity.read(blind) is not None for name in names)
    return set(map(_stem, names)) if readable else set()


def _names_in(question: Question) -> set[str]:
    if question.kind is not QuestionKind.CHOICE:
        return {question.about} if question.kind is QuestionKind.NUMBER else set()
    try:
        found = [clause for option in question.options if option.when for clause in clauses(option.when)]
    except Unreadable:
        return set()
    kinds = {clause.name for clause in found if isinstance(clause, IsKind)}
    return kinds | {factor.quantity.name for clause in found for factor in clause.factors if factor.quantity}
