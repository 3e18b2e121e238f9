"""Where the student replies to a question."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel, QLineEdit, QSizePolicy, QWidget

from svmviz.course.checking import option_letter
from svmviz.course.lesson import QuestionKind
from svmviz.course.markup import blocks, filling, plain
from svmviz.ui.course.player import Player
from svmviz.ui.course.quiz import Quiz
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.stock import Chooser, button, describe, label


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
