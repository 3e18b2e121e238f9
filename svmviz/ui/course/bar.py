"""The open step's words, above the plot or beside it."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QScrollArea, QSizePolicy, QVBoxLayout, QWidget

from svmviz.course.lesson import Live, Standing, Step
from svmviz.course.markup import blocks, filling, led
from svmviz.figures.charts.style import Style, faded
from svmviz.figures.charts.text import elided
from svmviz.report.documents.model import Block, Paragraph
from svmviz.report.quantities import MISSING, QUANTITIES, Quantity
from svmviz.scene.result import Result
from svmviz.ui.course import Shape
from svmviz.ui.course.player import Player
from svmviz.ui.course.prose import Prose, laid_out
from svmviz.ui.course.quiz import Quiz, ReplyRow, StepLoader
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.state.worker import Worker
from svmviz.ui.widgets.stock import as_tooltip, button, column, describe, label

WIDE_NUMBER = "0000000"
AS_OPENED = "As the step opened:"
SPARE = 16  # pixels, as a typeset formula is taller than the words that it is measured by
LARGEST_SHARE = 0.33  # of the window's height; longer text scrolls
LARGEST_BESIDE = 0.52
WORDS_BESIDE = 0.32  # the share that larger type may fill
MARGINS = 16  # pixels, left and right together
SMALLEST_TITLE = 11  # pixels
LEAST_WORDS = 40  # pixels
GROWTHS = (1.32, 1.21, 1.1)  # before a hall, the words take the first of these that they have room for

SlowName = tuple[Result, str]  # the text and the question may be about different fits


class Scroller(QScrollArea):
    """As tall as it is told to be, unless the window has no room for that."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._height, self._enough = LEAST_WORDS, False

    def ask_for(self, height: int, enough: bool = False) -> None:
        """`enough` says that the words are known to fit in that height."""
        if (height, enough) != (self._height, self._enough):
            self._height, self._enough = height, enough
            self.updateGeometry()
            if bar := self.parentWidget():  # now, or it would be a frame behind its words
                bar.updateGeometry()
            self._offer_bar()

    def _offer_bar(self) -> None:
        """Once it is there, a scroll bar narrows the words until they need it."""
        fits, policies = self._enough and self.height() >= self._height, Qt.ScrollBarPolicy
        self.setVerticalScrollBarPolicy(policies.ScrollBarAlwaysOff if fits else policies.ScrollBarAsNeeded)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._offer_bar()

    def sizeHint(self) -> QSize:
        return QSize(LEAST_WORDS, self._height)

    def minimumSizeHint(self) -> QSize:
        return QSize(LEAST_WORDS, min(self._height, LEAST_WORDS))


def _worked_out(wanted: set[SlowName], known: dict[SlowName, str]) -> dict[SlowName, str]:
    return {(fit, name): known.get((fit, name)) or QUANTITIES[name].text(fit) for fit, name in wanted}


class StepHeading(QLabel):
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

    def paintEvent(self, event: QPaintEvent) -> None:
        """Smaller type is better than half a title, which is all that presentation mode may have room for."""
        font, title = self.font(), self._titles[-1]
        size = int(0.97 * font.pixelSize() * self.width() / max(self.fontMetrics().horizontalAdvance(title), 1))
        if self.text().endswith(title) or size < SMALLEST_TITLE:
            super().paintEvent(event)
            return
        font.setPixelSize(size)
        with QPainter(self) as painter:
            painter.setFont(font)
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, title)

    def _shorten(self) -> None:
        both, metrics = ": ".join(self._titles), self.fontMetrics()
        text = both if metrics.horizontalAdvance(both) <= self.width() else self._titles[-1]
        self.setText(elided(text, metrics, self.width()))


class LessonBar(QFrame):
    """Above the plot it is as tall as the lesson's longest step needs, so that neither new numbers nor a turned page
    move the plot. Beside the plot it takes what the open step needs."""

    flipped = Signal()  # the user asks for the settings in place of the words, or for the words again

    def __init__(self, state: WindowState, player: Player) -> None:
        super().__init__()
        self._state, self._player = state, player
        self._measured: object = None
        self._tallest = 0
        self._shape = Shape.ABOVE
        self._style = state.theme.figure_style  # of the words
        self._slow: dict[SlowName, str] = {}
        self._asked: object = None
        self._worker = Worker(self)
        self._worker.finished.connect(self._take_slow)
        self._loader = StepLoader(self)
        self.quiz = Quiz(state, player, self._loader)
        self.setObjectName("lesson")
        self.heading, self.place = StepHeading(), label(style="muted")
        self.text, self.exercise = Prose("Lesson text"), Prose("Something to try")
        self.prompt, self.feedback = Prose("Question"), Prose("Feedback")
        self.reply = ReplyRow(state, self.quiz, player)
        self.reset = button("Reset", "Bring back this step as it opened; Undo takes back the scene", player.reset)
        self.back = button("Previous", "The step before (Page Up)", partial(player.turn, -1))
        self.next = button("Next", "The step after (Page Down)", player.go_on)
        self.leave = button("Close lesson", "Hide the lesson; the scene stays on the plot", player.close)
        self.flip = button("Settings", "", self.flipped.emit)
        self._top = top = QHBoxLayout()
        top.setSpacing(6)
        top.addWidget(self.flip)
        top.addWidget(self.heading, 1)
        self.place.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        for widget in (self.place, self.leave, self.reset, self.back, self.next):
            top.addWidget(widget)

        page = QWidget()
        page.setObjectName("page")
        lines = column(page, self.text, self.exercise, self.prompt, self.feedback)
        lines.setSpacing(0)
        lines.addStretch()
        self.scroller = Scroller()
        self.scroller.setWidget(page)
        self._layout = layout = QVBoxLayout(self)
        layout.setContentsMargins(10, 4, 6, 4)
        layout.setSpacing(2)
        layout.addLayout(top)
        layout.addWidget(self.scroller, 1)
        self._replying = QWidget()  # the row shows and hides itself
        column(self._replying, self.reply)
        layout.addWidget(self._replying)

        player.changed.connect(self._refresh)
        player.fitted.connect(self._refresh)
        self._loader.changed.connect(self._refresh)
        self.quiz.changed.connect(self._refresh)
        self.scroller.verticalScrollBar().rangeChanged.connect(self._scroll_to_feedback)
        state.theme.changed.connect(self._apply_style)
        self._apply_style()

    def set_shape(self, shape: Shape) -> None:
        if shape is not self._shape:
            self._shape = shape
            self._apply_style()

    def _apply_style(self) -> None:
        style, above, brief = self._state.theme.figure_style, self._shape is Shape.ABOVE, self._shape is Shape.BRIEF
        home = self._top if above else self._layout
        if home.indexOf(self.heading) < 0:
            (self._layout if above else self._top).removeWidget(self.heading)
            home.insertWidget(1, self.heading, int(above))
        self._top.setStretchFactor(self.place, int(not above))
        for widget in (self.heading, self.reset, self._replying):
            widget.setVisible(not brief)
        self.flip.setVisible(not above)
        self.flip.setText("Show text" if brief else "Show settings")
        meaning = "Back to the step's words" if brief else "The settings and the panels, in place of these words"
        describe(self.flip, self.flip.text(), f"{meaning} (F4)")
        narrow = "" if above else "#lesson QPushButton { min-width: 0; padding: 3px 7px; }"
        self.setStyleSheet(f"""
            #lesson {{ border-bottom: 1px solid {style.rule}; }}
            #lesson, #page {{ background: {faded(style.sides[1], 0.07)}; }}
            #title {{ font-size: {round((15 if style.scale == 1 else 18) * style.scale)}px; font-weight: bold; }}
            {narrow}
        """)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._refresh()

    def _scroll_to_feedback(self) -> None:
        bar = self.scroller.verticalScrollBar()
        bar.setValue(bar.maximum() if self.feedback.isVisible() else bar.value())

    def _refresh(self) -> None:
        session = self._player.session
        self.setVisible(session is not None)
        self._loader.prepare(self._player.step)
        if session is None:
            return
        step, on_step = session.step, self._player.on_step
        edited = session.position in session.edited
        remark = "another scene is open · " if not on_step else "edited · " if edited else ""
        standings = list(self._player.progress.standings(session.lesson).values())
        self.reply.score.setText(f"{standings.count(Standing.RIGHT)}/{len(standings)} right" if any(standings) else "")
        place = f"{session.position + 1} of {len(session.lesson.steps)}{' •' * session.unsaved}"
        self.place.setText("" if self._shape is Shape.BRIEF else f"{remark}{place}")
        self.heading.show_titles(session.lesson.title, step.title)
        self.back.setEnabled(session.position > 0)
        self.next.setEnabled(session.position < len(session.lesson.steps) - 1 or bool(self._player.next_lesson))
        self.next.setText("Next lesson" if self._player.next_lesson else "Next")
        self.reply.setEnabled(on_step)
        self.leave.setVisible(not on_step and self._shape is Shape.ABOVE)
        if self._shape is Shape.ABOVE:
            self._fit_above(session.lesson.steps, step)
            self._show_words(step)
        else:
            self._choose_type(step)
            self._show_words(step)
            self._fit_beside()

    def _show_words(self, step: Step) -> None:
        fitter, start, on_step = self._state.fitter_on(step.scene.side), self._loader.start, self._player.on_step
        # Another scene's numbers would make the text lie.
        now = fitter.answer if on_step and fitter.answer and fitter.answer.scene.origin is step.scene.origin else None
        as_opened = now is not None and start is not None and not step.live.follows(now, start)
        told = start if as_opened else now
        wanted: set[SlowName] = set()

        def fill(result: Result | None, quantity: Quantity) -> str:
            if result is None:
                return "…" if on_step and not fitter.stopped else MISSING
            if fitter.hidden:
                return quantity.text(result.without_answer()).replace(MISSING, "?")
            if not quantity.slow:
                return quantity.text(result)
            wanted.add((result, quantity.name))
            return self._slow.get((result, quantity.name), "…")

        question, tick = step.question, " ✓" * (self.quiz.standing is Standing.RIGHT)
        hint = led("Hint:", blocks(question.hint, partial(fill, told))) if question and self.quiz.hinting else ()
        words = {
            self.text: led(AS_OPENED * as_opened, blocks(step.text, partial(fill, told))),
            self.exercise: led("Try:", blocks(step.exercise, partial(fill, told))),
            self.prompt: led(f"Question{tick}:", blocks(question.prompt if question else "", partial(fill, now))),
            self.feedback: self.quiz.feedback or hint,
        }
        if self._shape is Shape.BRIEF:
            kept = self.exercise if step.exercise else self.prompt if question else self.text
            words = {prose: shown if prose is kept else () for prose, shown in words.items()}
        for prose, shown in words.items():
            prose.show_blocks(shown, self._loader.outlines, self._style)
        if wanted - self._slow.keys() and wanted != self._asked:
            self._asked = wanted
            self._worker.submit(partial(_worked_out, wanted, self._slow))

    def _take_slow(self, found: dict[SlowName, str]) -> None:
        self._slow = found
        self._refresh()

    def _fit_above(self, steps: tuple[Step, ...], shown: Step) -> None:
        self._style = style = self._state.theme.figure_style
        row, most = self.reply.sizeHint().height() + 2, round(LARGEST_SHARE * self.window().height())
        if (steps, self.width(), style) != self._measured:
            self._measured = steps, self.width(), style
            self._tallest = max(self._height_of(step) + row * bool(step.question) for step in steps)
        self.scroller.ask_for(min(self._tallest, most) - row * bool(shown.question))

    def _choose_type(self, step: Step) -> None:
        style, room = self._state.theme.figure_style, WORDS_BESIDE * self.window().height()
        if (measured := (step, self.width(), room, style, self._shape)) != self._measured:
            self._measured, self._tallest, self._style = measured, 0, style
            if style.scale > 1 and self._shape is Shape.BESIDE:
                page = blocks(
                    "\n".join((step.text, step.exercise, step.question.prompt if step.question else "")),
                    filling(None, "0.00"),
                )
                styles = [replace(style, scale=style.scale * growth) for growth in GROWTHS]
                self._style = next((each for each in styles if self._measure(page, each) <= room), styles[-1])

    def _fit_beside(self) -> None:
        """Within a step it only grows, or changing numbers would shake the panel that is being dragged in."""
        shown = (prose for prose in (self.text, self.exercise, self.prompt, self.feedback) if not prose.isHidden())
        self._tallest = max(self._tallest, sum(prose.heightForWidth(self.width() - MARGINS) for prose in shown))
        most = round(LARGEST_BESIDE * self.window().height())
        self.scroller.ask_for(min(self._tallest, most), enough=self._tallest <= most)

    def _measure(self, page: tuple[Block, ...], style: Style) -> int:
        return round(laid_out(page, {}, self.width() - MARGINS, style).height)

    def _height_of(self, step: Step) -> int:
        """With room for a line of feedback. A reason may scroll the text out of sight, but not the question."""
        fill, style = filling(None, WIDE_NUMBER), self._state.theme.figure_style
        words = (
            *led(AS_OPENED * (step.live is not Live.ALWAYS), blocks(step.text, fill)),
            *led("Try:", blocks(step.exercise, fill)),
        )
        pages = [words]
        if step.question:
            asked = *led("Question ✓:", blocks(step.question.prompt, fill)), Paragraph((WIDE_NUMBER,))
            pages = [words + asked, asked + blocks(step.question.reason, fill)]
        return max(self._measure(page, style) for page in pages) + SPARE
