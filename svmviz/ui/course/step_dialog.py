"""Asks for the words of a step, its question, and its points on each student's sheet."""

import math
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, QSize, Signal
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from svmviz.course.fresh import FEWEST_POINTS, FURTHEST, MOST_POINTS, SAME, Fresh, Request
from svmviz.course.handouts.variants import fresh_misfit
from svmviz.course.lesson import MAX_TEXT, MAX_TITLE, Live, Step
from svmviz.course.markup import slips
from svmviz.course.names import names_on_offer
from svmviz.ui.course.question_form import QuestionForm
from svmviz.ui.widgets.dialogs import may_discard, resize_within_screen
from svmviz.ui.widgets.stock import Chooser, describe, label

OWN, NEW = "own", "new"
KINDS = {
    OWN: "This step's own points",
    NEW: "Fresh points for each student",
    SAME: "The fresh points of the step before",
}
LIVENESS = {
    Live.SAME_MODEL: "follow edits, until the kind of kernel or machine changes",
    Live.ALWAYS: "follow every edit",
    Live.NEVER: "stay as the step opens",
}
MARKS = "*emphasis*, **bold**, $\\alpha_i \\le C$ for a formula, and “- ” to start a line of a list."


class FreshPoints(QWidget):
    """One row. Whatever is typed, `value` is a request that can be saved."""

    changed = Signal()

    def __init__(self, request: Request = None) -> None:
        super().__init__()
        self._kind = Chooser("Variants", "Which points this step has in a handout's variants", lambda _: self._follow())
        self._kind.setSizeAdjustPolicy(Chooser.SizeAdjustPolicy.AdjustToContents)
        self._count = self._box("Number of fresh points", "How many points are drawn", FEWEST_POINTS, MOST_POINTS)
        self._low = self._box("Lowest coordinate", "Both coordinates are whole numbers from this", -FURTHEST, FURTHEST)
        self._high = self._box("Highest coordinate", "Both are whole numbers up to this", -FURTHEST, FURTHEST)
        self._details = self._count, label("points, from"), self._low, label("to"), self._high
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for widget in (self._kind, *self._details):
            row.addWidget(widget)
        row.addStretch(1)
        self.setFocusProxy(self._kind)
        self.show_value(request)

    def _box(self, name: str, meaning: str, least: int, most: int) -> QSpinBox:
        box = QSpinBox(minimum=least, maximum=most)
        box.setKeyboardTracking(False)
        describe(box, name, meaning)
        box.valueChanged.connect(lambda _: self._follow(box))
        return box

    @property
    def value(self) -> Request:
        if self._kind.key == NEW:
            return Fresh(self._count.value(), self._low.value(), self._high.value())
        return SAME if self._kind.key == SAME else None

    def show_value(self, request: Request) -> None:
        fresh = request if isinstance(request, Fresh) else Fresh()
        self._kind.show_options(KINDS, NEW if isinstance(request, Fresh) else request or OWN)
        self._put(fresh.count, fresh.low, fresh.high)

    def _put(self, *numbers: int) -> None:
        for box, number in zip((self._count, self._low, self._high), numbers, strict=True):
            with QSignalBlocker(box):
                box.setValue(number)
        for widget in self._details:
            widget.setVisible(self._kind.key == NEW)

    def _follow(self, edited: QSpinBox | None = None) -> None:
        """The other end of the range gives way, so that there is always room for the points."""
        count, low, high = self._count.value(), self._low.value(), self._high.value()
        span = math.isqrt(count - 1)
        if high - low < span:
            low = min(max(high - span, -FURTHEST) if edited is self._high else low, FURTHEST - span)
            high = low + span
        self._put(count, low, high)
        self.changed.emit()


class StepDialog(QDialog):
    edited = Signal()

    def __init__(self, parent: QWidget, purpose: str, lesson_title: str, step: Step) -> None:
        super().__init__(parent)
        self.setWindowTitle(purpose)
        self._step = step
        self.lesson_title, self.title = (QLineEdit(text, maxLength=MAX_TITLE) for text in (lesson_title, step.title))
        self.text, self.exercise = (QPlainTextEdit(text, tabChangesFocus=True) for text in (step.text, step.exercise))
        for box in (self.text, self.exercise):
            box.setMinimumHeight(44)
        self._numbers = Chooser("Live number", "Put a number that follows the fit into the text", self._insert)
        self._options = {"": "Insert into the text…"}
        self._options |= {f"{{{name}}}": f"{{{name}}}   {what}" for name, what in names_on_offer(step.scene).items()}
        self._numbers.show_options(self._options, "")
        meaning = "When they do not follow, the text is marked as describing the step's own scene"
        self._live = Chooser("Numbers", meaning, lambda _: None)
        self._live.show_options(LIVENESS, step.live)
        self._fresh = FreshPoints(step.fresh)
        self.asking = QuestionForm(step.scene, step.question)
        self.complaint = label(style="complaint", wrap=True)
        self._buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)

        words = QWidget()
        form = QFormLayout(words)
        for field, name, meaning in (
            (self.lesson_title, "Lesson", "The title of the whole lesson"),
            (self.title, "Step", "The title of this step"),
            (self.text, "Text", "What the scene shows"),
            (self._numbers, "Live number", self._numbers.toolTip()),
            (self._live, "Numbers", self._live.toolTip()),
            (self.exercise, "Try", "Something for the reader to do with the scene"),
        ):
            describe(field, name, meaning)
            form.addRow(name, field)
        form.insertRow(3, "", label(MARKS, "muted", wrap=True))
        form.addRow("Variants", self._fresh)
        self.tabs = QTabWidget()
        self.tabs.addTab(words, "&Words")
        self.tabs.addTab(self.asking, "&Question")
        layout = QVBoxLayout(self)
        for widget in (self.tabs, self.complaint, self._buttons):
            layout.addWidget(widget)
        typed = self.text.textChanged, self.exercise.textChanged
        for signal in (*typed, self._fresh.changed, self.asking.changed, self.tabs.currentChanged):
            signal.connect(self._check)
        for signal in (*typed, self._fresh.changed, self.asking.changed, self.title.textChanged):
            signal.connect(self.edited)
        self.lesson_title.textChanged.connect(self.edited)
        self._opened_with = self.lesson_title.text(), self.step
        self.finished.connect(lambda _: self.asking.worker.close())
        self._check()
        self.title.setFocus()
        resize_within_screen(self, QSize(680, 500))

    @property
    def step(self) -> Step:
        return replace(
            self._step,
            title=self.title.text().strip(),
            text=self.text.toPlainText().strip(),
            exercise=self.exercise.toPlainText().strip(),
            live=self._live.key,
            question=self.asking.question,
            fresh=self._fresh.value,
        )

    @property
    def is_edited(self) -> bool:
        return (self.lesson_title.text(), self.step) != self._opened_with

    def reject(self) -> None:
        if not self.is_edited or may_discard(self, "Discard what you typed in this step?"):
            super().reject()

    def _insert(self, placeholder: str) -> None:
        self.text.insertPlainText(placeholder)
        self.text.setFocus()
        self._numbers.show_options(self._options, "")

    def _check(self) -> None:
        texts, objection = self.step.texts, self.asking.objection
        fits = max(map(len, texts)) <= MAX_TEXT
        if not fits:
            complaint = f"A text holds up to {MAX_TEXT:,} characters. Split it over two steps."
        elif objection and self.tabs.currentWidget() is not self.asking:
            complaint = f"The question is not ready. {objection}"
        elif self._fresh.value and (misfit := fresh_misfit(self._step.scene)):
            complaint = misfit
        elif unknown := slips("\n".join(texts)):
            complaint = f"{unknown[0][:60]} is no name or formula that svmviz knows, so it will appear as typed."
        else:
            complaint = ""
        self.complaint.setText(complaint)
        self._buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(fits and objection == "")
