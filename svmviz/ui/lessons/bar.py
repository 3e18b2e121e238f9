"""The open step's words, above the plot."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QScrollArea, QSizePolicy, QVBoxLayout, QWidget

from svmviz.report.quantities import MISSING
from svmviz.ui.charts.look import faded
from svmviz.ui.charts.text import elided
from svmviz.ui.lessons.placeholders import filled, is_slow
from svmviz.ui.lessons.player import Player
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.state.worker import Worker
from svmviz.ui.widgets.stock import as_tooltip, button, column, label

WIDE_NUMBER = "0000000"
LARGEST_SHARE = 0.3  # of the window's height; longer text scrolls


def _exercise(text: str) -> str:
    return f"Try: {text}" if text else ""


class Heading(QLabel):
    """Short of room, it gives up the lesson's title before the step's."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setObjectName("title")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._titles = [""]

    def show_titles(self, *titles: str) -> None:
        self._titles = [" ".join(title.split()) for title in titles if title] or [""]
        self.setToolTip(as_tooltip(": ".join(self._titles)))
        self._shorten()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._shorten()

    def _shorten(self) -> None:
        whole, metrics = ": ".join(self._titles), self.fontMetrics()
        text = whole if metrics.horizontalAdvance(whole) <= self.width() else self._titles[-1]
        self.setText(elided(text, metrics, self.width()))


class LessonBar(QFrame):
    """As tall as the lesson's longest step needs, so that neither new numbers nor a turned page move the plot."""

    def __init__(self, state: WindowState, player: Player) -> None:
        super().__init__()
        self._state, self._player = state, player
        self._measured: object = None
        self._filled: object = None
        self._worker = Worker(self)
        self._worker.finished.connect(self._show_texts)
        self.setObjectName("lesson")
        self.heading, self.place = Heading(), label(style="muted")
        self.text, self.exercise = label(style="words", wrap=True), label(style="exercise", wrap=True)
        self.text.setAccessibleName("Lesson text")
        self.exercise.setAccessibleName("Something to try")
        self.reset = button("Reset", "Bring back this step's own scene; Undo takes that back", player.reset)
        self.back = button("Previous", "The step before (Page Up)", partial(player.turn, -1))
        self.next = button("Next", "The step after (Page Down)", partial(player.turn, 1))
        top = QHBoxLayout()
        top.setSpacing(6)
        top.addWidget(self.heading, 1)
        for widget in (self.place, self.reset, self.back, self.next):
            top.addWidget(widget)

        page = QWidget()
        page.setObjectName("page")
        self._lines = column(page, self.text, self.exercise)
        self._lines.addStretch()
        self.scroller = QScrollArea(widgetResizable=True)
        self.scroller.setFrameShape(QFrame.Shape.NoFrame)
        self.scroller.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroller.setWidget(page)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(10, 4, 6, 4)
        layout.setSpacing(2)
        layout.addLayout(top)
        layout.addWidget(self.scroller)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

        player.changed.connect(self._refresh)
        state.fitter.changed.connect(self._refresh)
        state.theme.changed.connect(self._dress)
        self._dress()

    def _dress(self) -> None:
        look = self._state.theme.look
        self.setStyleSheet(f"""
            #lesson {{ border-bottom: 1px solid {look.rule}; }}
            #lesson, #page {{ background: {faded(look.sides[1], 0.07)}; }}
            #title {{ font-size: {round(15 * look.scale)}px; font-weight: bold; }}
            #words, #exercise {{ font-size: {round(14 * look.scale)}px; color: {look.ink}; }}
            #exercise {{ font-style: italic; }}
        """)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._refresh()

    def _refresh(self) -> None:
        sitting, result = self._player.sitting, self._state.fitter.result
        self.setVisible(sitting is not None)
        if sitting is None:
            return
        step, on_step = sitting.step, self._player.on_step
        edited = sitting.position in sitting.edited
        remark = "another scene is open · " if not on_step else "edited · " if edited else ""
        self.place.setText(f"{remark}{sitting.position + 1} of {len(sitting.lesson.steps)}{' •' * sitting.unsaved}")
        self.heading.show_titles(sitting.lesson.title, step.title)
        self.reset.setEnabled(edited or not on_step)
        self.back.setEnabled(sitting.position > 0)
        self.next.setEnabled(sitting.position < len(sitting.lesson.steps) - 1)
        self._fit_height()
        # Another scene's numbers would make the text lie.
        own = result if on_step and result and result.scene.origin is step.scene.origin else None
        blank = "…" if on_step and not self._state.fitter.stopped else MISSING
        texts = step.text, _exercise(step.exercise)
        if (wanted := (texts, own and (own.outcome, own.scene), blank, self._measured)) == self._filled:
            return
        self._filled = wanted
        self._worker.cancel()
        self._show_texts([filled(text, own, "…" if own else blank, quickly=True) for text in texts])
        if own and any(map(is_slow, texts)):
            self._worker.submit(lambda: [filled(text, own) for text in texts])

    def _show_texts(self, texts: list[str]) -> None:
        self.text.setText(texts[0])
        self.exercise.setText(texts[1])

    def _fit_height(self) -> None:
        assert self._player.sitting
        steps, most = self._player.sitting.lesson.steps, round(LARGEST_SHARE * self.window().height())
        measured = steps, self.width(), most, self._state.theme.look
        if measured == self._measured:
            return
        self._measured = measured
        width, tallest = self.width() - 16, 0
        for step in steps:
            height = self._lines.spacing()
            for line, text in ((self.text, step.text), (self.exercise, _exercise(step.exercise))):
                line.ensurePolished()
                line.setText(filled(text, None, WIDE_NUMBER))
                height += line.heightForWidth(width)
            tallest = max(tallest, height)
        self.scroller.setFixedHeight(min(tallest, most))
