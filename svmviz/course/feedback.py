"""What the student reads after a reply, or on giving up."""

from dataclasses import dataclass

from svmviz.course.checking import Reply, Unanswerable, answer_to, the_points, verdict_on
from svmviz.course.conditions import Evidence
from svmviz.course.lesson import Question, QuestionKind, Standing
from svmviz.course.markup import blocks, filling, led
from svmviz.report.documents.model import Block, Paragraph, Stressed
from svmviz.scene.scene import Scene


@dataclass(frozen=True, eq=False)
class Feedback:
    scene: Scene  # that it is true of
    standing: Standing
    words: tuple[Block, ...]
    points: list[int] | None = None  # to select, by their numbers


def _headed(head: str, words: str) -> Paragraph:
    return Paragraph((Stressed(head, strong=True), f" {words}" if words else ""))


def on_reply(reply: Reply, question: Question, evidence: Evidence) -> Feedback:
    verdict, now = verdict_on(question, reply, evidence), evidence.now
    if verdict.right is None:
        return Feedback(now.scene, Standing.NEW, (Paragraph((verdict.why,)),))
    if not verdict.right:
        return Feedback(now.scene, Standing.TRIED, (_headed("Not yet.", verdict.why),))
    reason = blocks(question.reason, filling(now))
    words = (_headed("Right.", verdict.why), *reason) if verdict.why else led("Right.", reason)
    return Feedback(now.scene, Standing.RIGHT, words or (_headed("Right.", ""),))


def on_giving_up(question: Question, evidence: Evidence) -> Feedback:
    now = evidence.now
    try:
        words: tuple[Block, ...] = (_headed("Answer:", f"{answer_to(question, evidence)}."),)
    except Unanswerable as error:
        return Feedback(now.scene, Standing.NEW, (Paragraph((str(error),)),))
    points = the_points(question, now) if question.kind is QuestionKind.POINTS else None
    if question.kind is QuestionKind.GOAL:  # its condition only repeats the question, but the hint tells a way
        words = led("One way:", blocks(question.hint, filling(now))) or words
    # A goal's reason is about a scene that has not been reached.
    reason = blocks(question.reason, filling(None if question.kind is QuestionKind.GOAL else now))
    return Feedback(now.scene, Standing.SHOWN, (*words, *reason), points)
