"""A typed kernel's controls: starting points, a box to type in, and the text's fault or its Mercer check."""

import math
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QKeySequence, QResizeEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit, QWidget

from svmviz.analysis.gram import spectrum_of
from svmviz.learning.kernels import FeatureMap, Formula
from svmviz.learning.kernels.formula.tree import FUNCTIONS, FormulaError, Span
from svmviz.report.words import number
from svmviz.scene.scene import Scene
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.stock import Chooser, column, describe, label

STARTING_POINTS = {
    "exp(-dist/sigma)": "Laplacian",
    "exp(-dist/0.8) + 0.1*(dot + 1)^2": "A sum",
    "(dot + 1)*exp(-(dist/sigma)^2)": "A product",
    "exp(-((x1 - z1)/sigma)^2)": "On one column",
    "exp(-dist^2) - 0.5*dot": "A difference",
}
MAPS = {
    "x, x^2": "A parabola",
    "x1, x2, x1*x2": "A product",
    "x1, x2, x1^2 + x2^2": "A bowl",
    "x1^2, sqrt(2)*x1*x2, x2^2": "That of (x·z)²",
}
MAP_MEANING = f"Features between commas, from the inputs x1, x2…, pi, numbers, + - * / ^\nand {', '.join(FUNCTIONS)}"
MEANING = (
    "k(x, z) from dot (x·z), dist (‖x − z‖), the inputs x1, z1, x2, z2…, sigma, pi, numbers, + - * / ^\n"
    f"and {', '.join(FUNCTIONS)}"
)
# Between two keys, the pairs of only so many points are looked at. The fit looks at them all.
CHECKED_POINTS = 300
MOST_LINES = 6


class FormulaBox(QTextEdit):
    """One line of text, wrapped to the narrow column."""

    finished = Signal()  # a run of typing is over

    def __init__(self, take_back: Callable[[], None], has_draft: Callable[[], bool]) -> None:
        super().__init__(acceptRichText=False, tabChangesFocus=True, undoRedoEnabled=False)
        describe(self, "Formula", MEANING)
        self._take_back, self._has_draft = take_back, has_draft
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().documentLayout().documentSizeChanged.connect(self._fit_height)

    def _fit_height(self) -> None:
        margins, line = 2 * self.document().documentMargin(), self.fontMetrics().lineSpacing()
        inside = min(max(self.document().size().height(), line + margins), MOST_LINES * line + margins)
        self.setFixedHeight(math.ceil(inside) + 2 * self.frameWidth())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_height()

    def underline(self, span: Span, colour: str) -> None:
        text, cursor = self.toPlainText(), QTextCursor(self.document())
        start, end = (len(text[:at].encode("utf-16-le", "replace")) // 2 for at in span)  # as Qt counts
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        style = QTextCharFormat()
        style.setForeground(QColor(colour))
        style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        mark = QTextEdit.ExtraSelection()
        mark.cursor, mark.format = cursor, style
        self.setExtraSelections([mark])

    def event(self, event: QEvent) -> bool:
        """Undo and Redo are the window's, unless there is refused text to take back. Letters are always text."""
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.ShortcutOverride:
            return super().event(event)
        if _takes_back(event) or event.matches(QKeySequence.StandardKey.Redo):
            event.setAccepted(_takes_back(event) and self._has_draft())
            return event.isAccepted()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if _takes_back(event):
            self._take_back()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.textChanged.emit()  # refused text may suit the points by now
            self.finished.emit()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.finished.emit()


def _takes_back(event: QKeyEvent) -> bool:
    return event.matches(QKeySequence.StandardKey.Undo) or event.key() == Qt.Key.Key_Escape


class FormulaControls(QWidget):
    def __init__(self, state: WindowState) -> None:
        super().__init__()
        self._state = state
        self._text: str | None = None  # of the scene's formula, when the box last agreed with it
        self._typed: Scene | None = None  # what the present run of typing has made
        self._refusal: FormulaError | None = None
        self._judged: Scene | None = None  # what the verdict is about
        self.box = FormulaBox(self._show_kernel, lambda: self._refusal is not None)
        self.box.textChanged.connect(self._try_text)
        self.box.finished.connect(self._end_run)
        self.complaint = label(style="complaint", wrap=True)
        self.verdict = label(style="muted", wrap=True)
        self._examples = Chooser("Starting points", "Formulas to start from", self._start_from)
        self._left_side, self._starts = label(style="formula"), STARTING_POINTS
        column(self, self._examples, self._left_side, self.box, self.complaint, self.verdict)
        state.document.gesture_ended.connect(self.refresh)
        state.theme.changed.connect(self._show_refusal)

    def refresh(self) -> None:
        document = self._state.document
        scene, kernel = document.scene, document.scene.kernel
        self.setVisible(kernel.is_typed)
        if scene is not self._typed:
            self._end_run()
        if not isinstance(kernel, Formula | FeatureMap):
            self._text = None
            return
        if kernel.text != self._text:
            self._show_kernel()
        if not document.in_gesture and not (self._judged and self._judged.same_problem(scene)):
            self._judged = scene
            self.verdict.setText(_verdict(scene, kernel))

    def _show_kernel(self) -> None:
        kernel = self._state.document.scene.kernel
        if isinstance(kernel, Formula | FeatureMap):
            self._starts = MAPS if kernel.has_given_map else STARTING_POINTS
            self._left_side.setText("Φ(x) =" if kernel.has_given_map else "k(x, z) =")
            describe(self.box, kernel.title, MAP_MEANING if kernel.has_given_map else MEANING)
            self._text, self._refusal = kernel.text, None
            with QSignalBlocker(self.box):
                self.box.setPlainText(kernel.text)
                self.box.moveCursor(QTextCursor.MoveOperation.End)
            self._show_refusal()

    def _show_refusal(self) -> None:
        refusal = self._refusal
        self.box.underline(refusal.span if refusal else (0, 0), self._state.theme.figure_style.alarm)
        self.complaint.setText(f"{_sentence(str(refusal))} The last good formula stays." if refusal else "")
        self.complaint.setVisible(refusal is not None)
        self.verdict.setVisible(refusal is None)
        text = self.box.toPlainText()
        own = {} if text in self._starts else {"": "Start from…"}
        self._examples.show_options(own | self._starts, "" if own else text)

    def _start_from(self, text: str) -> None:
        self._end_run()
        self.box.setPlainText(text)
        self._end_run()

    def _end_run(self) -> None:
        self._typed = None

    def _try_text(self) -> None:
        document = self._state.document
        scene, old = document.scene, document.scene.kernel
        if not isinstance(old, Formula | FeatureMap):
            return
        try:
            kernel, self._refusal = replace(old, text=self.box.toPlainText()), None
            kernel.check(scene.sample.scaled, scene.scaler(scene.test[0]), CHECKED_POINTS)
        except FormulaError as error:
            self._refusal = error
        self._show_refusal()
        if self._refusal is None and kernel.tree != old.tree:
            going_on = scene is self._typed
            self._text, self._typed = kernel.text, scene.but(kernel=kernel)
            document.edit(self._typed, same_step=going_on)


def _sentence(message: str) -> str:
    """A part of the formula that opens it keeps its small letter."""
    return f"{message[0].upper() + message[1:] if message.startswith(('the ', 'a ')) else message}."


def _verdict(scene: Scene, kernel: Formula | FeatureMap) -> str:
    if isinstance(kernel, FeatureMap):
        return "k(x, z) = Φ(x)·Φ(z)"
    if kernel.always_mercer:
        return "Mercer holds for any points."
    points = scene.sample.scaled
    try:
        kernel.check(points, points[:0], CHECKED_POINTS)
    except FormulaError:
        return ""  # the plot says why there is no fit
    if not len(points):
        return "Mercer is checked once there are points."
    spectrum = spectrum_of(kernel, points, CHECKED_POINTS)
    among = f" on {CHECKED_POINTS} of the points" if len(points) > CHECKED_POINTS else ""
    if not spectrum.mercer:
        return f"Mercer fails: eigenvalue {number(spectrum.eigenvalues[-1])}{among}."
    return f"Mercer holds{among or ' on these points'}."
