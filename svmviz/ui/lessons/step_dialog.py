"""Asks for the words of a step."""

from dataclasses import replace

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from svmviz.report.quantities import QUANTITIES
from svmviz.scene.lesson import MAX_TEXT, MAX_TITLE, Step
from svmviz.scene.result import Result
from svmviz.ui.lessons.placeholders import filled
from svmviz.ui.widgets.stock import Chooser, describe, label


class StepDialog(QDialog):
    def __init__(self, parent: QWidget, purpose: str, lesson_title: str, step: Step, result: Result | None) -> None:
        super().__init__(parent)
        self.setWindowTitle(purpose)
        self._step = step
        self.lesson_title, self.title = (QLineEdit(text, maxLength=MAX_TITLE) for text in (lesson_title, step.title))
        self.text, self.exercise = (QPlainTextEdit(text, tabChangesFocus=True) for text in (step.text, step.exercise))
        self._numbers = Chooser("Live number", "Put a number that follows the fit into the text", self._insert)
        self._options = {"": "Insert into the text…"}
        for name, quantity in QUANTITIES.items():
            value = "…" if quantity.slow else filled(f"{{{name}}}", result)
            self._options[f"{{{name}}}"] = f"{{{name}}}   {value}"
        self._numbers.show_options(self._options, "")
        self._numbers.explain_options(["", *(quantity.meaning for quantity in QUANTITIES.values())])
        self._complaint = label(style="complaint")
        self._buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)

        form = QFormLayout(self)
        for field, name, meaning in (
            (self.lesson_title, "Lesson", "The title of the whole lesson"),
            (self.title, "Step", "The title of this step"),
            (self.text, "Text", "What the scene shows"),
            (self._numbers, "Live number", self._numbers.toolTip()),
            (self.exercise, "Try", "Something for the reader to do with the scene"),
        ):
            describe(field, name, meaning)
            form.addRow(name, field)
        form.addRow(self._complaint)
        form.addRow(self._buttons)
        for box in (self.text, self.exercise):
            box.textChanged.connect(self._check_length)
        self.title.setFocus()
        self.resize(620, 400)

    @property
    def step(self) -> Step:
        text, exercise = self.text.toPlainText().strip(), self.exercise.toPlainText().strip()
        return replace(self._step, title=self.title.text().strip(), text=text, exercise=exercise)

    def _insert(self, placeholder: str) -> None:
        self.text.insertPlainText(placeholder)
        self.text.setFocus()
        self._numbers.show_options(self._options, "")

    def _check_length(self) -> None:
        fits = max(len(self.step.text), len(self.step.exercise)) <= MAX_TEXT
        self._complaint.setText("" if fits else f"A text holds up to {MAX_TEXT:,} characters. Split it over two steps.")
        self._buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(fits)
