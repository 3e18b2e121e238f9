"""The result line, the progress of a long fit, and the value under the mouse."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStatusBar

from svmviz.learning.kernels import Gaussian
from svmviz.learning.machines.one_class import OneClass
from svmviz.learning.model import Status
from svmviz.report.result_line import explanation, result_line
from svmviz.report.words import number
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.stock import button, label

POLL_MS = 200


class StatusBar(QStatusBar):
    def __init__(self, state: WindowState) -> None:
        super().__init__(sizeGripEnabled=False)
        self._state = state
        self.line = label(style="result")
        self.line.setAccessibleName("Result")
        self.readout = label(style="readout")
        for text in (self.line, self.readout):
            # Text that changes with every frame must not make the window lay itself out again.
            text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setMaximumWidth(140)
        self.progress.setAccessibleName("Progress of the fit")
        self.stop = button("Stop", "Stop the fit that is running", state.fitter.stop)
        self.again = button("Fit again", "Start the stopped fit again", state.fitter.resume)
        meaning = "With one class drawn, find the region that holds most of it"
        self.outliers = button("Use the one-class SVM", meaning, self._use_one_class)
        self.addWidget(self.line, 4)
        self.addWidget(self.readout, 1)
        for control in (self.progress, self.stop, self.again, self.outliers):
            control.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
            self.addPermanentWidget(control)
        self._poll = QTimer(self, interval=POLL_MS)
        self._poll.timeout.connect(self._show_progress)
        state.document.changed.connect(self._expect_result)
        state.fitter.resumed.connect(self._expect_result)
        state.fitter.changed.connect(self._show_result)
        state.messages.readout_changed.connect(self.readout.setText)
        self._show_result()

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
            self.line.setText(f"Fitting {len(state.document.scene.rows):,} points…")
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
        lonely = result and result.outcome.status == Status.NEEDS_TWO_CLASSES and len(result.scene.rows) > 2
        self.outliers.setVisible(bool(lonely))
        if result is None:
            self.line.setText("Stopped" if self._state.fitter.stopped else " ")  # an empty label is a pixel lower
            return
        timing = f"  ·  {number(result.seconds * 1000, 2)} ms" if result.model else ""
        self.line.setText(result_line(result) + timing)
        self.line.setToolTip(explanation(result))
