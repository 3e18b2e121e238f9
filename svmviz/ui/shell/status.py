"""The result line with a table's cross-validated score, the progress of a long fit, and the value under the mouse."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QLabel, QProgressBar, QSizePolicy, QStatusBar

from svmviz.analysis.scored import Scored
from svmviz.figures.charts.text import elided
from svmviz.figures.plot.toggles import HIDE
from svmviz.learning.kernels import Gaussian
from svmviz.learning.machines.one_class import OneClass
from svmviz.learning.model import Model, Status
from svmviz.report.captions import BETWEEN, explanation, result_line
from svmviz.report.scores import folds_explanation, headline, why_not_validated
from svmviz.report.words import counted, duration
from svmviz.scene.result import Result, judged_by_folds
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.state.worker import Worker
from svmviz.ui.widgets.stock import as_tooltip, button

VALIDATING = "Cross-validating…"
POLL_MS = 200
INDENT = 6
READOUT_STEP = 120


class Validation(QObject):
    finished = Signal()

    def __init__(self, state: WindowState) -> None:
        super().__init__(state.document)
        self._state = state
        self._asked: Model | None = None
        self._answered: Model | None = None
        self.scored: Scored | None = None  # unless it is `pending`, None means that a fold has no fit
        self._worker = Worker(self)
        self._worker.finished.connect(self._take)
        self._worker.failed.connect(partial(self._take, None))
        for signal in (state.fitter.changed, state.document.changed, state.document.gesture_ended):
            signal.connect(self._follow)

    @property
    def applies(self) -> bool:
        result = self._state.fitter.result
        return bool(result and result.model and not result.part and judged_by_folds(result.scene))

    @property
    def pending(self) -> bool:
        result = self._state.fitter.result
        return result is not None and result.model is not self._answered

    def _follow(self) -> None:
        state, result = self._state, self._state.fitter.result
        model = result.model if result and self.applies and self.pending and state.fitter.up_to_date else None
        # What was begun may go on during a gesture that leaves the fit alone, but nothing begins in one.
        if model is self._asked:
            return
        self._worker.cancel()
        self._asked = None if state.document.in_gesture else model
        if self._asked:
            self._worker.submit(partial(state.scoring.validator.scored, self._asked))

    def _take(self, scored: Scored | None) -> None:
        self.scored, self._answered = scored, self._asked
        self.finished.emit()


class StatusLine(QLabel):
    """Short of room, it leaves out whole parts, from the last but one backwards: the last is the verdict."""

    def __init__(self, style: str) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setObjectName(style)
        # Text that changes with every frame must not make the window lay itself out again.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.whole = ""

    def show_text(self, whole: str) -> None:
        self.whole = whole
        parts, metrics, room = whole.split(BETWEEN), self.fontMetrics(), self.contentsRect().width() - INDENT
        shorter = [BETWEEN.join([*parts[:kept], "…", parts[-1]]) for kept in range(len(parts) - 2, 0, -1)]
        fitting = (text for text in (whole, *shorter) if metrics.horizontalAdvance(text) <= room)
        self.setText(next(fitting, None) or elided(whole, metrics, room))

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.FontChange) and self.text():
            self.show_text(self.whole)
        return super().event(event)


class StatusBar(QStatusBar):
    def __init__(self, state: WindowState) -> None:
        super().__init__(sizeGripEnabled=False)
        self._state = state
        self._validation = Validation(state)
        self.line = StatusLine("result")
        self.line.setAccessibleName("Result")
        self.readout = StatusLine("readout")
        # With its width ignored, the layout would leave it no room, and put it beyond the window's edge.
        self.readout.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setMaximumWidth(140)
        self.progress.setAccessibleName("Progress of the fit")
        self.stop = button("Stop", "Stop the fit that is running", state.fitter.stop)
        self.again = button("Fit again", "Start the stopped fit again", state.fitter.resume)
        meaning = "With one class drawn, find the region that holds most of it"
        self.outliers = button("Use the one-class SVM", meaning, self._use_one_class)
        self.reveal = button("Reveal", "Show the answer", lambda: state.tools.set_toggle(HIDE, False))
        self.way_back = button("Show the rest (Esc)", "Bring back everything that was around the plot", lambda: None)
        self.way_back.setObjectName("back")
        self.way_back.hide()
        self.addWidget(self.line, 1)
        self.addWidget(self.readout)
        for control in (self.progress, self.stop, self.again, self.outliers, self.reveal, self.way_back):
            control.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
            self.addPermanentWidget(control)
        self._poll = QTimer(self, interval=POLL_MS)
        self._poll.timeout.connect(self._show_progress)
        state.document.changed.connect(self._expect_result)
        state.fitter.resumed.connect(self._expect_result)
        state.fitter.changed.connect(self._show_result)
        self._validation.finished.connect(self._show_line)
        state.messages.readout_changed.connect(self._read_out)
        self._show_result()

    def _read_out(self, text: str) -> None:
        """It takes the room that it needs from the result line, in steps, so that the line does not flicker."""
        needed = self.readout.fontMetrics().horizontalAdvance(text) + 4 * INDENT
        width = min(-(-needed // READOUT_STEP) * READOUT_STEP, self.width() * 2 // 3)
        self.readout.setFixedWidth(max(width, self.width() // 6))
        self.readout.show_text(text)

    def _use_one_class(self) -> None:
        """Only the Gaussian kernel draws a closed region."""
        kernel = self._state.document.scene.kernel
        self._state.document.change(machine=OneClass(), kernel=kernel if isinstance(kernel, Gaussian) else Gaussian())

    def _expect_result(self) -> None:
        self.again.hide()
        if not self._poll.isActive():
            self._poll.start()

    def _show_progress(self) -> None:
        state = self._state
        if state.fitter.up_to_date or state.fitter.stopped:
            self._poll.stop()
        elif len(state.document.scene.rows):
            self.line.show_text(f"Fitting {counted(len(state.document.scene.rows), 'point')}…")
            fraction = state.fitter.worker.progress
            self.progress.setMaximum(0 if fraction is None else 100)
            self.progress.setValue(round(100 * (fraction or 0)))
            self.progress.show()
            self.stop.show()

    def _show_result(self) -> None:
        result = self._state.fitter.result
        self._poll.start()
        self.progress.hide()
        self.stop.hide()
        self.again.setVisible(self._state.fitter.stopped)
        self.reveal.setVisible(self._state.fitter.hidden)
        lonely = result and result.outcome.status == Status.NEEDS_TWO_CLASSES and len(result.scene.rows) > 2
        self.outliers.setVisible(bool(lonely))
        self._show_line()

    def _show_line(self) -> None:
        result = self._state.fitter.result
        if result is None:
            self.line.show_text("Stopped" if self._state.fitter.stopped else " ")  # an empty label is a pixel lower
            return
        timing = f"The fit took {duration(result.seconds)}." if result.model else ""
        lead, remark = self._lead(result)
        self.line.show_text(result_line(result, lead))
        told = filter(None, (self.line.whole, remark, explanation(result), timing))
        self.line.setToolTip("<br>".join(map(as_tooltip, told)).replace("\n", "<br>"))

    def _lead(self, result: Result) -> tuple[list[str] | None, str]:
        """What the line begins with, and what its tooltip says of that."""
        validation, scene = self._validation, result.scene
        if not validation.applies:
            return None, ""
        if validation.pending:
            return [VALIDATING], ""
        if validation.scored is None:
            return ["Not cross-validated"], why_not_validated(scene)
        return headline(scene, result.at_threshold(validation.scored)), folds_explanation(scene, validation.scored)
