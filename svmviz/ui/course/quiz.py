"""The open step's question: judging a reply, giving up, and what is hidden meanwhile."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal

from svmviz.course.checking import Reply, Unanswerable, answer_to, judged, the_points
from svmviz.course.conditions import Evidence
from svmviz.course.lesson import Step
from svmviz.course.markup import blocks, filling
from svmviz.course.names import points_mentioned
from svmviz.course.question import Question, QuestionKind
from svmviz.figures.plot.toggles import HIDE
from svmviz.report.documents.model import Block, Paragraph, Stressed
from svmviz.scene.scene import Scene
from svmviz.ui.course.player import Player
from svmviz.ui.course.progress import Standing
from svmviz.ui.course.prose import led
from svmviz.ui.course.step_loader import StepLoader
from svmviz.ui.state.fitter import Fitter
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.state.worker import Worker


@dataclass(frozen=True, eq=False)
class Feedback:
    scene: Scene  # that it is true of
    standing: Standing
    words: tuple[Block, ...]
    points: list[int] | None = None  # to select, by their numbers


def _headed(head: str, words: str) -> Paragraph:
    return Paragraph((Stressed(head, strong=True), f" {words}" if words else ""))


def _on_reply(reply: Reply, question: Question, evidence: Evidence) -> Feedback:
    verdict, now = judged(question, reply, evidence), evidence.now
    if verdict.right is None:
        return Feedback(now.scene, Standing.NEW, (Paragraph((verdict.why,)),))
    if not verdict.right:
        return Feedback(now.scene, Standing.TRIED, (_headed("Not yet.", verdict.why),))
    reason = blocks(question.reason, filling(now))
    words = (_headed("Right.", verdict.why), *reason) if verdict.why else led("Right.", question.reason, filling(now))
    return Feedback(now.scene, Standing.RIGHT, words or (_headed("Right.", ""),))


def _on_giving_up(question: Question, evidence: Evidence) -> Feedback:
    now = evidence.now
    try:
        words: tuple[Block, ...] = (_headed("Answer:", f"{answer_to(question, evidence)}."),)
    except Unanswerable as error:
        return Feedback(now.scene, Standing.NEW, (Paragraph((str(error),)),))
    points = the_points(question, now) if question.kind is QuestionKind.POINTS else None
    if (
        question.kind is QuestionKind.GOAL
    ):  # its condition only repeats the question, where the hint says how to get there
        words = led("One way:", question.hint, filling(now)) or words
    # A goal's reason is about a scene that has not been reached.
    reason = blocks(question.reason, filling(None if question.kind is QuestionKind.GOAL else now))
    return Feedback(now.scene, Standing.SHOWN, (*words, *reason), points)


class Quiz(QObject):
    changed = Signal()
    began = Signal()  # another question, or none

    def __init__(self, state: WindowState, player: Player, groundwork: StepLoader) -> None:
        super().__init__(groundwork)
        self._state, self._player, self._groundwork = state, player, groundwork
        self._step: Step | None = None
        self._feedback: Feedback | None = None
        self._waiting: Callable[[Question, Evidence], Feedback] | None = None
        self.hinting = False
        self._worker = Worker(self)
        self._worker.finished.connect(self._take)
        player.changed.connect(self._follow_step)
        player.restarted.connect(self._begin)
        state.fitter.changed.connect(self._judge_when_ready)
        state.other_fitter.changed.connect(self._judge_when_ready)
        groundwork.changed.connect(self._judge_when_ready)
        state.tools.hide_toggled.connect(self._note_reveal)

    @property
    def question(self) -> Question | None:
        return self._step.question if self._step else None

    @property
    def _fitter(self) -> Fitter:
        return self._state.fitter_on(self._step.scene.side if self._step else 0)

    @property
    def standing(self) -> Standing:
        sitting = self._player.sitting
        return self._player.progress.of(sitting.lesson, sitting.step) if sitting else Standing.NEW

    @property
    def feedback(self) -> tuple[Block, ...]:
        """It goes when the scene changes, as it may no longer be true."""
        current = self._feedback and self._feedback.scene.same_problem(self._fitter.scene)
        return self._feedback.words if self._feedback and current else ()

    @property
    def settled(self) -> bool:
        """True once the last reply was right, or the student has given up."""
        return self._feedback is not None and self._feedback.standing in (Standing.RIGHT, Standing.SHOWN)

    def check(self, reply: Reply) -> None:
        self._waiting = partial(_on_reply, reply)
        self._judge_when_ready()

    def give_up(self) -> None:
        self._waiting = _on_giving_up
        self._judge_when_ready()

    def hint(self) -> None:
        self.hinting, self._feedback = True, None
        self.changed.emit()

    def _follow_step(self) -> None:
        sitting = self._player.sitting
        if (step := sitting.step if sitting else None) is not self._step:
            self._step = step
            self._begin()
        self._set_picking()
        self._state.tools.set_labelled(points_mentioned(step.texts if step and self._player.on_step else ()))

    def _begin(self) -> None:
        self._feedback, self._waiting, self.hinting = None, None, False
        self._worker.cancel()
        self.began.emit()
        self.changed.emit()

    def _set_picking(self) -> None:
        asks_for_points = self.question is not None and self.question.kind is QuestionKind.POINTS
        self._state.tools.picking = asks_for_points and self._player.on_step and not self.settled

    def _judge_when_ready(self) -> None:
        fitter, start = self._fitter, self._groundwork.start
        if self._waiting and fitter.stopped:
            fitter.resume()
        if self._waiting and self.question and start and fitter.answer and fitter.up_to_date:
            if self._player.on_step:
                self._worker.submit(partial(self._waiting, self.question, Evidence(fitter.answer, start)))
            self._waiting = None

    def _take(self, feedback: Feedback) -> None:
        self._feedback, self.hinting = feedback, False
        if feedback.standing:
            self._record(feedback.standing)
            self._state.tools.set_toggle(HIDE, False)
        if feedback.points is not None:
            self._state.selection.select(
                np.flatnonzero(np.isin(self._state.document.scene.all_numbers, feedback.points))
            )
        self._set_picking()
        self.changed.emit()

    def _note_reveal(self, hidden: bool) -> None:
        """To look at the fit before trying is to give up."""
        sitting = self._player.sitting
        if (
            not hidden
            and sitting
            and self._player.on_step
            and self._player.progress.hides(sitting.lesson, sitting.step)
        ):
            self._record(Standing.SHOWN)
            self.changed.emit()

    def _record(self, standing: Standing) -> None:
        if sitting := self._player.sitting:
            self._player.progress.record(sitting.lesson, sitting.step, standing)
