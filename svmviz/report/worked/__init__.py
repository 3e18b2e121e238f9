"""The SVM's worked solution, as a student would hand it in."""

from collections.abc import Iterable

from svmviz.analysis.worked_solution import WorkedSolution, worked_solution_of
from svmviz.learning.capabilities import Capability
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Status
from svmviz.learning.numerals import DIGITS
from svmviz.report.documents.model import Block, Document, Heading, Paragraph, line
from svmviz.report.worked import answer, problem
from svmviz.report.worked.notation import MOST_POINTS, Notation
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene


def misfit(scene: Scene) -> str:
    """Why this scene's machine has no worked solution, if it has none."""
    if not isinstance(scene.machine, SVM):
        return "The worked solution is for the standard support vector machine, and not for this machine."
    return "" if scene.has(Capability.TWO_SIDES) else "The worked solution is for one two-class problem at a time."


def worked_solution(result: Result) -> Document:
    """Without a certified fit, it states as much of the problem as there is, and says why it stops."""
    scene, model = result.scene, result.model
    assert isinstance(scene.machine, SVM)
    subject = scene.title
    if scene.parent:
        subject = ", ".join(filter(None, (scene.title, " against ".join(scene.labelling.side_names[::-1]))))
    title, stop = f"Worked solution: {subject}" if subject else "Worked solution", Paragraph((result.outcome.message,))
    if (
        result.outcome.status in (Status.NEEDS_TWO_CLASSES, Status.TOO_LARGE, Status.BAD_KERNEL)
        or scene.sample.overflows
    ):
        return Document(title, (stop,))
    worked = worked_solution_of(scene.sample, scene.machine, model)
    notation, solution = Notation(scene, worked.statement), worked.solution
    sections: dict[str, Iterable[Block]] = {
        "The points": problem.points(notation),
        "The kernel": problem.kernel(notation),
        "The primal": problem.primal(notation),
        "The Lagrangian": problem.lagrangian(notation),
        "The dual": problem.dual(notation),
    }
    if model and solution:
        sections |= {
            "The support vectors": answer.support_vectors(notation, solution),
            "The weights and the bias": answer.weights_and_bias(notation, solution),
            "The margin": answer.margin(notation, solution),
            "The decision function": answer.decision_function(notation, solution),
            "The KKT check": answer.kkt_check(notation, solution),
            "Are the multipliers unique?": answer.uniqueness(notation, solution, model),
        }
    elif result.outcome.status != Status.HIDDEN:
        sections["Why the working stops here"] = [stop]
    blocks: list[Block] = [Paragraph((_preface(notation, worked, result.outcome.status),))]
    for number, (heading, section) in enumerate(sections.items(), 1):
        blocks += [Heading(line(f"{number}. {heading}")), *section]
    return Document(title, tuple(blocks))


def _preface(notation: Notation, worked: WorkedSolution, status: Status) -> str:
    cause = "The answer is hidden" if status == Status.HIDDEN else "There is no certified optimum"
    sentences = [] if worked.solution else [f"{cause}, so only the problem is set out."]
    if not notation.in_full:
        sentences.append(f"This is a summary: up to {MOST_POINTS} points are set out in full.")
    if worked.statement.exact:
        sentences.append("The working is exact.")
    else:
        reason = "The exact fractions are too long to read, so numbers" if worked.too_long else "Numbers"
        sentences.append(f"{reason} are rounded to {DIGITS} figures. A check by hand keeps fewer where terms cancel.")
    return " ".join(sentences)
