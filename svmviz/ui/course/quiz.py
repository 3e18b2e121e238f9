"""The open step's question: the row to reply in, judging a reply, giving up, and what is hidden meanwhile."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QLabel, QLineEdit, QSizePolicy, QWidget

from svmviz.course.checking import Feedback, Reply, on_giving_up, on_reply, option_letter
from svmviz.course.conditions import Evidence
from svmviz.course.lesson import Live, Question, QuestionKind, Standing, Step
from svmviz.course.markup import blocks, filling, plain
from svmviz.course.names import points_mentioned
from svmviz.figures.charts.text_layout import typeset
from svmviz.figures.plot.toggles import HIDE
from svmviz.report.documents.model import Block, Document
from svmviz.scene.result import Result
from svmviz.ui.course.player import Player
from svmviz.ui.course.prose import Outlines
from svmviz.ui.state.fitter import Fitter
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.state.worker import Worker
from svmviz.ui.widgets.stock import Chooser, button, describe, label


def _prepared(step: Step, with_fit: bool) -> tuple[Outlines, Result | None]:
    outlines = typeset(Document("", blocks("\n".join(step.texts), filling(None)))).outlines
    return outlines, Result.unseen(step.scene, step.scene.train()) if with_fit else None


class StepLoader(QObject):
    """What the open step needs that is too slow for the GUI thread: its formulas, and the fit of its own scene."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.outlines: Outlines = {}
        self.start: Result | None = None
        self._step: Step | None = None
        self._worker = Worker(self)
        self._worker.finished.connect(self._take)

    def prepare(self, step: Step | None) -> None:
        if step is not self._step:
            self._step, self.start = step, None
            self._worker.cancel()
            if step:
                self._worker.submit(partial(_prepared, step, step.live is not Live.ALWAYS or step.question is not None))

    def _take(self, prepared: tuple[Outlines, Result | None]) -> None:
        self.outlines, self.start = prepared
        self.changed.emit()


class Quiz(QObject):
    changed = Signal()
    began = Signal()  # another question, or none

    def __init__(self, state: WindowState, player: Player, loader: StepLoader) -> None:
        super().__init__(loader)
        self._state, self._player, self._loader = state, player, loader
        self._step: Step | None = None
        self._feedback: Feedback | None = None
        self._waiting: Callable[[Question, Evidence], Feedback] | None = None
        self.hinting = False
        self._worker = Worker(self)
        self._worker.finished.connect(self._take)
        player.changed.connect(self._follow_step)
        player.restarted.connect(self._begin)
        player.fitted.connect(self._judge_when_ready)
        loader.changed.connect(self._judge_when_ready)
        state.tools.hide_toggled.connect(self._note_reveal)

    @property
    def question(self) -> Question | None:
        return self._step.question if self._step else None

    @property
    def _fitter(self) -> Fitter:
        return self._state.fitter_on(self._step.scene.side if self._step else 0)

    @property
    def standing(self) -> Standing:
        session = self._player.session
        return self._player.progress.of(session.lesson, session.step) if session else Standing.NEW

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
        self._waiting = partial(on_reply, reply)
        self._judge_when_ready()

    def give_up(self) -> None:
        self._waiting = on_giving_up
        self._judge_when_ready()

    def hint(self) -> None:
        self.hinting, self._feedback = True, None
        self.changed.emit()

    def _follow_step(self) -> None:
        if (step := self._player.step) is not self._step:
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
        fitter, start = self._fitter, self._loader.start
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
            numbers = self._state.document.scene.all_numbers
            self._state.selection.select(np.flatnonzero(np.isin(numbers, feedback.points)))
        self._set_picking()
        self.changed.emit()

    def _note_reveal(self, hidden: bool) -> None:
        """To look at the fit before trying is to give up."""
        if not hidden and self._player.on_step and self._player.question_hides:
            self._record(Standing.SHOWN)
            self.changed.emit()

    def _record(self, standing: Standing) -> None:
        if session := self._player.session:
            self._player.progress.record(session.lesson, session.step, standing)


class Instruction(QLabel):
    """Short of width it takes two lines, and never asks for more."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setObjectName("instruction")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumHeight(28)

    def hasHeightForWidth(self) -> bool:
        return False


class ReplyRow(QWidget):
    def __init__(self, state: WindowState, quiz: Quiz, player: Player) -> None:
        super().__init__()
        self._state, self._quiz = state, quiz
        self._number = QLineEdit(placeholderText="a number, such as 0.125 or 1/8", maxLength=60)
        describe(self._number, "Your answer", "A decimal, a fraction or a percentage")
        self._number.returnPressed.connect(self._check)
        self._choice = Chooser("Your choice", "The option that you think is true", lambda _: None)
        self._instruction = Instruction()
        self.score = label(style="muted")
        self._hint = button("Hint", "A nudge towards the answer", quiz.hint)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for widget in (self._number, self._choice, self._instruction):
            row.addWidget(widget, 1)
        row.addWidget(self.score)
        row.addWidget(button("Check", "Compare your answer with the fit", self._check))
        row.addWidget(self._hint)
        row.addWidget(button("Show answer", "Give up, and read the answer and its reason", quiz.give_up))
        quiz.began.connect(self._begin)
        quiz.changed.connect(self._instruct)
        player.selected.connect(self._instruct)
        self._begin()

    def _begin(self) -> None:
        question = self._quiz.question
        self._number.clearFocus()  # or it would take the next step's keys, Undo among them
        self.setVisible(question is not None)
        if question:
            self._number.clear()
            texts = (plain(blocks(option.text, filling(None))) for option in question.options)
            options = {at: f"{option_letter(at)} {text}" for at, text in enumerate(texts)}
            self._choice.show_options({None: "Choose an answer", **options}, None)
            self._number.setVisible(question.kind is QuestionKind.NUMBER)
            self._choice.setVisible(question.kind is QuestionKind.CHOICE)
            self._instruction.setVisible(question.kind in (QuestionKind.POINTS, QuestionKind.GOAL))
            self._hint.setVisible(bool(question.hint))
            self._instruct()

    def _instruct(self) -> None:
        if self._quiz.settled:
            self._instruction.setText("")
        elif (question := self._quiz.question) and question.kind is QuestionKind.POINTS:
            chosen = len(self._state.selection.selected)
            self._instruction.setText(f"Click a point to choose or drop it. {chosen:,} chosen.")
        else:
            self._instruction.setText("Change the scene, and then press Check.")

    def _check(self) -> None:
        assert self._quiz.question
        match self._quiz.question.kind:
            case QuestionKind.NUMBER:
                self._quiz.check(self._number.text())
            case QuestionKind.CHOICE if self._choice.key is None:
                self._choice.showPopup()
            case QuestionKind.CHOICE:
                self._quiz.check(self._choice.key)
            case QuestionKind.POINTS:
                self._quiz.check(self._state.document.scene.all_numbers[self._state.selection.selected].tolist())
            case QuestionKind.GOAL:
                self._quiz.check(None)
