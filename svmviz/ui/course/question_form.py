"""Where a teacher writes a step's question, and sees at once what the fit makes its answer."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFormLayout, QGridLayout, QLineEdit, QScrollArea, QWidget

from svmviz.course.checking import answer_to, objection, option_letter
from svmviz.course.conditions import CHANGES, Evidence, read_number
from svmviz.course.lesson import MAX_CONDITION, MAX_OPTIONS, MAX_TEXT, MAX_TITLE, Option, Question, QuestionKind
from svmviz.course.names import POINT_SETS, names_on_offer
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene
from svmviz.ui.state.worker import Worker
from svmviz.ui.widgets.stock import Chooser, check_box, column, describe, label

KINDS = {
    None: "No question",
    QuestionKind.NUMBER: "A number",
    QuestionKind.CHOICE: "A choice",
    QuestionKind.POINTS: "Some points",
    QuestionKind.GOAL: "A goal to reach",
}
ABOUT_CONDITIONS = (
    "Compare names and numbers with = < > ≤ ≥ ≠, and join with “and”. start.width is the width as the step opens."
)


class QuestionForm(QWidget):
    changed = Signal()

    def __init__(self, scene: Scene, question: Question | None) -> None:
        super().__init__()
        self._scene = scene
        self._start: Result | None = None
        self.objection: str | None = ""  # None while it is being worked out
        self.worker = Worker(self)
        self.worker.finished.connect(self._take)
        asked = question or Question(QuestionKind.NUMBER, "")
        about = {asked.kind: asked.about}

        self._kind = Chooser("Asks for", "What the student must give", lambda _: self._refresh())
        self._kind.show_options(KINDS, question and question.kind)
        self._prompt = self._line("Question", "What is asked", asked.prompt)
        self._quantity = self._line(
            "Quantity", "The name of the answer, or a fixed number", about.get(QuestionKind.NUMBER, ""), MAX_CONDITION
        )
        self._quantity.setPlaceholderText("such as width, alpha:3 for point 3, or 1/8")
        tolerance = "" if asked.tolerance is None else repr(asked.tolerance)
        self._tolerance = self._line("Tolerance", "How far off a right answer may be", tolerance, 30)
        self._tolerance.setPlaceholderText("1% of the answer; none for a count")
        self._points = Chooser("Points", "The points that are to be clicked", lambda _: self._refresh())
        sets = {name: wanted.title for name, wanted in POINT_SETS.items()}
        chosen = about.get(QuestionKind.POINTS, "support_vectors")
        self._points.show_options(sets | {chosen: sets.get(chosen, chosen)}, chosen)
        self._goal = self._line("Goal", ABOUT_CONDITIONS, about.get(QuestionKind.GOAL, ""), MAX_CONDITION)
        self._goal.setPlaceholderText("such as support_vectors = 3 and changed_points = 1")
        self._choices, self._options = QWidget(), list[tuple[QLineEdit, QLineEdit]]()
        self._add_options(asked.options)
        self._names = Chooser("Insert a name", "Put a quantity's name where the cursor was", self._insert)
        offered = {"": "Choose a quantity…"} | names_on_offer(scene) | {n: what for n, (what, _) in CHANGES.items()}
        self._offered = {name: f"{name}   {what}".strip() for name, what in offered.items()}
        self._names.show_options(self._offered, "")
        self._hint = self._line("Hint", "Shown when the student asks for it", asked.hint)
        self._reason = self._line("Why", "Shown with a right answer, or on giving up", asked.reason)
        meaning = "Untick this where the answer is to be found by experiment"
        self._hides = check_box("Hide the fit until the student has tried", meaning, lambda: None)
        self._hides.setChecked(asked.hides or asked.kind is QuestionKind.GOAL)
        self.finding = label(wrap=True)

        # Every option adds a row, and a small screen has no height for them all.
        page, scroller = QWidget(), QScrollArea(widgetResizable=True)
        self._form = form = QFormLayout(page)
        scroller.setWidget(page)
        scroller.setFrameShape(QScrollArea.Shape.NoFrame)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        page.setAutoFillBackground(False)
        scroller.viewport().setAutoFillBackground(False)
        column(self, scroller)
        every, named = set(QuestionKind), {QuestionKind.NUMBER, QuestionKind.CHOICE, QuestionKind.GOAL}
        self._rows: dict[QWidget, set[QuestionKind]] = {
            self._prompt: every,
            self._quantity: {QuestionKind.NUMBER},
            self._points: {QuestionKind.POINTS},
            self._goal: {QuestionKind.GOAL},
            self._choices: {QuestionKind.CHOICE},
            self._names: named,
            self._tolerance: {QuestionKind.NUMBER},
            self._hint: every,
            self._reason: every,
            self._hides: every - {QuestionKind.GOAL},
            self.finding: every,
        }
        form.addRow("Asks for", self._kind)
        for field in self._rows:
            form.addRow("" if field is self._hides else field.accessibleName(), field)
        self._refresh()

    def _line(self, name: str, meaning: str, text: str, longest: int = MAX_TEXT) -> QLineEdit:
        line = QLineEdit(text, maxLength=longest)
        line.setCursorPosition(0)
        describe(line, name, meaning)
        line.textEdited.connect(lambda _: self._refresh())
        return line

    def _add_options(self, options: tuple[Option, ...]) -> None:
        self._choices.setAccessibleName("Options")
        grid = QGridLayout(self._choices)
        grid.setContentsMargins(0, 0, 0, 0)
        for at, option in enumerate([*options, *[Option("")] * (MAX_OPTIONS - len(options))]):
            text = self._line(f"Option {option_letter(at)}", "What the student can choose", option.text, MAX_TITLE)
            when = self._line(f"Right when {option_letter(at)}", ABOUT_CONDITIONS, option.when, MAX_CONDITION)
            text.setPlaceholderText(f"option {option_letter(at)}")
            when.setPlaceholderText("right when, such as alpha:3 = C" if at == 0 else "right when; or empty for never")
            grid.addWidget(text, at, 0)
            grid.addWidget(when, at, 1)
            self._options.append((text, when))

    @property
    def question(self) -> Question | None:
        if (kind := self._kind.key) is None:
            return None
        about = {
            QuestionKind.NUMBER: self._quantity.text(),
            QuestionKind.POINTS: self._points.key,
            QuestionKind.GOAL: self._goal.text(),
        }
        options = (Option(text.text().strip(), when.text().strip()) for text, when in self._options)
        return Question(
            kind,
            self._prompt.text().strip(),
            about.get(kind, "").strip().strip("{}"),
            tuple(option for option in options if option.text) if kind is QuestionKind.CHOICE else (),
            read_number(self._tolerance.text()) if kind is QuestionKind.NUMBER else None,
            self._hint.text().strip(),
            self._reason.text().strip(),
            self._hides.isChecked() and kind is not QuestionKind.GOAL,
        )

    def _insert(self, name: str) -> None:
        if self._kind.key is QuestionKind.NUMBER:
            self._quantity.setText(name)
        else:
            written = [when for text, when in self._options if text.text()] or [self._options[0][1]]
            focused = next((when for when in written if when.hasFocus()), written[-1])
            line = self._goal if self._kind.key is QuestionKind.GOAL else focused
            line.insert(name)
            line.setFocus()
        self._names.show_options(self._offered, "")
        self._refresh()

    def _lack(self, question: Question) -> str:
        if not question.prompt:
            return "Write the question."
        if question.kind is QuestionKind.CHOICE and len(question.options) < 2:
            return "Write two options or more, and when each is right."
        if question.kind is QuestionKind.NUMBER and not question.about:
            return "Name the quantity, or give a number."
        if question.kind is not QuestionKind.CHOICE and not question.about:
            return f"Write the goal. {ABOUT_CONDITIONS}"
        typed = self._tolerance.text().strip() if question.kind is QuestionKind.NUMBER else ""
        if typed and (question.tolerance is None or "%" in typed or not 0 <= question.tolerance < 1e300):
            return "The tolerance must be a plain number from 0, in the answer's own units."
        return ""

    def _refresh(self) -> None:
        for field, kinds in self._rows.items():
            self._form.setRowVisible(field, self._kind.key in kinds)
        filled = max((at for at, (text, _) in enumerate(self._options) if text.text()), default=0)
        for at, pair in enumerate(self._options):
            for line in pair:
                line.setVisible(at <= filled + 1)
        question = self.question
        self.worker.cancel()
        if question and not self._lack(question):
            self.objection = None
            self.worker.submit(partial(_tried, question, self._scene, self._start))
        else:
            self.objection = self._lack(question) if question else ""
            self.finding.setText(self.objection)
        self.changed.emit()

    def _take(self, found: tuple[Result, str, str]) -> None:
        self._start, self.objection, answer = found
        self.finding.setText(self.objection or f"The fit gives the answer: {answer}.")
        self.changed.emit()


def _tried(question: Question, scene: Scene, start: Result | None) -> tuple[Result, str, str]:
    start = start or Result.unseen(scene, scene.train())
    refusal = objection(question, start)
    return start, refusal, "" if refusal else answer_to(question, Evidence(start, start))
