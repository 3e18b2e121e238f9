"""What all panels share: they compute off the GUI thread, only while visible, and never hold up the plot."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout, QWidget

from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.charts.frame import NO_POINTS
from svmviz.figures.charts.style import Style
from svmviz.figures.panels.objections import what_is_missing
from svmviz.figures.panels.panel import DrawnPanel
from svmviz.figures.plot.overlays import Overlay
from svmviz.learning.capabilities import Capability
from svmviz.learning.model import Status
from svmviz.scene.result import HIDDEN, Result
from svmviz.scene.scene import Scene
from svmviz.ui.panels.header_buttons import INWARDS, OUTWARDS, PLUS, SignButton
from svmviz.ui.state.knobs import Knobs, recorded, restore
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.state.worker import Worker
from svmviz.ui.widgets.figure_view import FigureView
from svmviz.ui.widgets.stock import button, describe, label

# During a gesture a panel is refreshed this often, and only if it costs no more than LIVE_SECONDS.
THROTTLE_MS = 120
LIVE_SECONDS = 0.012
BEHIND_MS = 250
SENTENCE_SHARE = 70
# The least room in which a figure reads well at the usual size of type: in pixels, and of its `height_share`.
LEAST_WIDTH, LEAST_HEIGHT, LEAST_SHARE, MOST_NEEDED = 330, 195, 0.75, 250
MOST_PER_SCALE = 280  # the tallest figures rearrange themselves in less height
LARGE = 1.2  # a scale of type
UNLIMITED = 2**24 - 1  # Qt's own greatest height


class Panel(QFrame):
    """A subclass says what it `needs`, and gives `job`, whose value arrives in `value`, and `figure`, which draws it.

    A job must not hang on how the model is seen: another view of the same fit is only redrawn."""

    enlarge_asked = Signal(str)  # with its name
    unfold_asked = Signal(str)

    name: ClassVar[str]
    title: ClassVar[str]
    meaning: ClassVar[str]
    needs: ClassVar[Capability] = Capability.NONE
    height_share: ClassVar[int] = 240
    fits_a_slide: ClassVar[bool] = True  # it can be exported and copied as one picture
    follows_sub_problem: ClassVar[bool] = True  # it is given the opened two-class problem in place of the whole
    gives_answer_away: ClassVar[bool] = True  # even without the model, as by fits of its own

    def __init__(self, state: WindowState, view: FigureView | None = None) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.state = state
        self.result: Result | None = None  # what `value` was computed from
        self.value: Any = None
        self.beside: Sequence[str] = ()  # the panels that are on show, whether or not it is one of them
        self._control_rows: list[QWidget] = []
        self._published: set[str] = set()
        self._asked: Result | None = None
        self.answered: Result | None = None  # the whole fit, even if the panel objects to it
        self._objection = ""
        self.stopped = False  # by the user; nothing is computed until they resume
        self.worker = Worker(self)
        self.worker.finished.connect(self._take)
        self._throttle = QTimer(self, singleShot=True, interval=THROTTLE_MS)
        self._throttle.timeout.connect(self._compute)
        self._stale_timer = QTimer(self, interval=BEHIND_MS)
        self._stale_timer.timeout.connect(self._show_staleness)

        self.view = view or FigureView(self.title)
        self.badge = label(style="muted")
        self.stop = button("Stop", "Stop this panel's computing, or resume it", self._stop_or_resume)
        self.stop.setAccessibleName(f"Stop or resume {self.title}")
        self._style_stop()
        self.stop.hide()
        self.heading = label(self.title, "heading")
        self.heading.setToolTip(self.meaning)
        self.header = QHBoxLayout()
        self.header.setSpacing(6)
        self.header.addWidget(self.heading)
        self.header.addWidget(self.badge, 1)
        self.header.addWidget(self.stop)
        self.enlarged = self.folded = False
        self.enlarge, self.unfold = SignButton(state.theme, OUTWARDS), SignButton(state.theme, PLUS)
        self.enlarge.clicked.connect(lambda: self.enlarge_asked.emit(self.name))
        self.unfold.clicked.connect(lambda: self.unfold_asked.emit(self.name))
        describe(self.unfold, f"Open {self.title}", "Open this panel. There is no room for all of them at once")
        self.unfold.hide()
        self._top = QHBoxLayout()
        self._top.setContentsMargins(8, 3, 2, 1)
        self._top.setSpacing(2)
        self._top.addWidget(self.unfold)
        self._top.addLayout(self.header, 1)
        self._top.addWidget(self.enlarge)
        self._content = QWidget()
        self.body = QVBoxLayout(self._content)
        self.body.setContentsMargins(0, 0, 0, 0)
        self.body.setSpacing(0)
        self.body.addWidget(self.view, 2)
        whole = QVBoxLayout(self)
        whole.setContentsMargins(1, 1, 1, 1)
        whole.setSpacing(0)
        whole.addLayout(self._top)
        whole.addWidget(self._content, 1)
        self.setAccessibleName(self.title)
        self.figure_style: Style = state.theme.figure_style  # the theme's, with type as large as the panel has room for
        self._style_enlarge()

        state.document.changed.connect(self._on_edit)
        state.fitter.resumed.connect(self._on_edit)
        state.fitter.hid.connect(self._forget_answer)
        state.fitter.changed.connect(self._schedule)
        state.document.gesture_ended.connect(self._schedule)
        state.selection.changed.connect(self.redraw)
        state.theme.changed.connect(self._fit_type)
        state.theme.changed.connect(self._style_stop)

    def objection(self, scene: Scene) -> str:
        """Why the panel has nothing to show for this scene, in one line."""
        if self.gives_answer_away and self.state.fitter.hidden:
            return HIDDEN.message
        return what_is_missing(scene, self.needs, self.follows_sub_problem) or self.further_objection(scene)

    def further_objection(self, scene: Scene) -> str:
        """For what no capability says, such as the kind of kernel."""
        return ""

    @property
    def share(self) -> int:
        """Of the column's height. A panel that is not for this task needs room only to say so."""
        scene = self.state.document.scene
        applies = scene.has(self.needs) or (self.follows_sub_problem and scene.opened and scene.machine.has(self.needs))
        return self.share_for(scene) if applies else SENTENCE_SHARE

    def share_for(self, scene: Scene) -> int:
        return self.height_share

    def job(self, result: Result) -> Callable[[], Any]:
        """Called on the GUI thread. What it returns runs on the worker's, and must touch no widget."""
        return lambda: None

    def figure(self, result: Result) -> Figure:
        raise NotImplementedError

    def knobs(self) -> Knobs:
        """Each control of its own that is no edit of the scene, for a lesson's step to keep. They are those of the
        document's scene, which the fit may be behind. After they are written comes `start_afresh`."""
        return {}

    def saved_options(self) -> dict[str, Any]:
        return recorded(self.knobs())

    def restore_options(self, values: Any) -> list[str]:
        return restore(self.knobs(), values)

    def drawn(self) -> Any:
        figure: Any = self.figure(self.result) if self.result else self.view.figure
        blank = {n: e for n, e in (("highlighted", NO_POINTS), ("hovered", ())) if hasattr(figure, n)}
        scene, subject = self.state.document.scene, self.subject
        if scene.opened and self.result and self.result.scene.parent:
            subject += f" · {scene.sides_name(scene.opened)}"
        kind: Any = self
        return DrawnPanel(kind, self.result, replace(figure, **blank) if blank else figure, subject)

    @property
    def kind(self) -> Any:
        return type(self)

    @property
    def scheduler(self) -> Any:
        return self

    def start_afresh(self) -> None:
        """Nothing of an earlier scene stays, and no fit of one is taken up, since it could undo the knobs."""
        self._abandon()
        self.stopped = False
        self.stop.setText("Stop")
        fitter, scene = self.state.fitter, self.state.document.scene
        if self.result and self.answered and self.answered.scene.same_problem(scene):
            self._take((self.answered, self.value))
        elif self.answered or self.isVisible():
            self._take((None, None))
        self._asked = None if fitter.up_to_date else fitter.result
        self._schedule()

    def refreshed(self) -> None:
        """`result` and `value` are new, or gone."""

    def shown_with(self, names: Sequence[str]) -> None:
        """A layout of these panels, this one among them, has come on show."""

    def overlays(self, result: Result) -> dict[str, Overlay]:
        """What to draw on the plot while this panel is on show. Call `publish` when that changes."""
        return {}

    def publish(self) -> None:
        wanted = self.overlays(self.result) if self.result and self.isVisible() else {}
        for key in [*wanted, *(self._published - wanted.keys())]:
            self.state.overlays.put(f"{self.name}/{key}", wanted.get(key))
        self._published = set(wanted)

    def add_row(self, *widgets: QWidget) -> None:
        """A row of controls under the figure; the first takes the spare width."""
        self._control_rows.append(QWidget())
        row = QHBoxLayout(self._control_rows[-1])
        row.setContentsMargins(8, 0, 6, 4)
        row.setSpacing(6)
        for position, widget in enumerate(widgets):
            row.addWidget(widget, int(position == 0))
        self.body.addWidget(self._control_rows[-1])

    @property
    def subject(self) -> str:
        """The heading of an exported figure, which must say what the panel's controls say on the screen."""
        return self.heading.text()

    @property
    def behind(self) -> bool:
        shown = self.answered is not None and self.answered.scene.same_problem(self.state.document.scene)
        return not (self.stopped or self.state.fitter.stopped) and (not shown or self.worker.busy)

    @property
    def shows_old_figure(self) -> bool:
        current = self.answered is not None and self.answered.scene.same_problem(self.state.document.scene)
        return self.behind and not current

    def recompute(self) -> None:
        """For a panel whose own settings changed."""
        self._asked = None
        self._schedule()

    def redraw(self) -> None:
        if self.isVisible():
            nothing = Placeholder("Stopped." if self.stopped else self._objection)
            self.view.show_figure(self.figure(self.result) if self.result else nothing, self.figure_style)

    @property
    def folded_height(self) -> int:
        return self._top.sizeHint().height() + 6

    @property
    def least_height(self) -> int:
        """While it is open."""
        return self.folded_height + self._content.minimumSizeHint().height()

    def needed_height(self, width: int) -> int:
        """With less, it is better folded."""
        needed, scale = LEAST_SHARE * self.share, min(self.state.theme.figure_style.scale, width / LEAST_WIDTH)
        # Fewer panels in large type serve a hall better than all of them in small.
        if scale >= LARGE and self.share > SENTENCE_SHARE:
            return max(round(min(self._height_per_scale, MOST_NEEDED) * scale), self.least_height)
        return max(round(min(needed, MOST_NEEDED)), self.least_height)

    @property
    def _height_per_scale(self) -> float:
        return min(max(0.65 * self.height_share, LEAST_HEIGHT), MOST_PER_SCALE)

    def set_folded(self, folded: bool) -> None:
        """Folded, it shows its header alone. It goes on working, for the sake of what it draws on the plot."""
        self.folded = folded
        self._content.setVisible(not folded)
        self.unfold.setVisible(folded)
        self.setMinimumHeight(self.folded_height if folded else 0)
        self.setMaximumHeight(self.folded_height if folded else UNLIMITED)

    def set_enlarged(self, enlarged: bool) -> None:
        if enlarged != self.enlarged:
            self.enlarged = enlarged
            self._style_enlarge()
            self._fit_type()
            self.redraw()

    def _style_enlarge(self) -> None:
        self.enlarge.strokes = INWARDS if self.enlarged else OUTWARDS
        if self.enlarged:
            describe(self.enlarge, f"Put back {self.title}", "Give the plot its place back (Esc)")
        else:
            describe(self.enlarge, f"Enlarge {self.title}", "Enlarge this panel: it trades places with the plot (F7)")

    def _fit_type(self) -> None:
        theme = self.state.theme.figure_style
        largest = theme.scale + (0.7 if self.enlarged else 0.3 if theme.scale > 1 else 0)
        room = self.width() / LEAST_WIDTH
        if self.fits_a_slide:  # any other scrolls
            room = min(room, self.height() / self._height_per_scale)
        style = replace(theme, scale=max(min(int(10 * room) / 10, largest), 1.0))
        words = max(min(theme.scale, self.width() / (1.25 * LEAST_WIDTH)), 1)  # a heading shares its row
        sheet = f"""
            QLabel {{ font-size: {round(13 * words)}px; }}
            #muted, #complaint {{ font-size: {round(12 * words)}px; }}
            #points, #points QHeaderView {{ font-size: {round(11 * style.scale**0.8)}px; }}
        """
        if sheet != self.styleSheet() and (largest > 1 or self.styleSheet()):
            self.setStyleSheet(sheet)
        if style != self.figure_style:
            self.figure_style = style
            self.redraw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_type()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.folded and event.button() == Qt.MouseButton.LeftButton:
            self.unfold_asked.emit(self.name)

    def _style_stop(self) -> None:
        """As a link, no higher than the heading, so that the figure does not jump when it appears."""
        colour = self.state.theme.figure_style.sides[1]
        self.stop.setStyleSheet(f"QPushButton {{ border: none; color: {colour}; text-decoration: underline; }}")

    def _stop_or_resume(self) -> None:
        self.stopped = not self.stopped
        self.stop.setText("Resume" if self.stopped else "Stop")
        if self.stopped:
            self._abandon()
            self._asked = None
            self._take((None, None))  # the old figure would pass for the present one
        else:
            self._schedule()
            self.redraw()
            self._show_staleness()

    def _forget_answer(self) -> None:
        """At once, and on show or not: the old figure must not outlast the toggle by a single paint."""
        self._abandon()
        self._asked = None
        self._take((self.answered and self.answered.without_answer(), None if self.gives_answer_away else self.value))

    def _on_edit(self) -> None:
        if self._asked and not self._asked.scene.same_problem(self.state.document.scene) and self._costly():
            self._abandon()
        if self.isVisible() and not self._stale_timer.isActive():
            self._stale_timer.start()

    def _costly(self) -> bool:
        return self.worker.seconds > LIVE_SECONDS or (self.worker.busy and bool(self.badge.text()))

    def _abandon(self) -> None:
        if self.worker.busy:
            self.worker.cancel()
            self._asked = None

    def _schedule(self) -> None:
        if not self.isVisible():
            return
        self._follow_view()
        if not self.state.document.in_gesture:
            self._compute()
        elif not self._throttle.isActive() and not self._costly():
            self._throttle.start()

    def _compute(self) -> None:
        result = self.state.fitter.result
        if result is None:
            self._abandon()
            self._asked = None
            self._take((None, None))
        elif self.isVisible() and not self.stopped and not _same_fit(self._asked, result):
            if self.state.document.in_gesture and self.worker.busy:
                return
            self._asked = result
            if self._objection_to(self._subject(result)):
                self.worker.cancel()
                self._take((result, None))
                return
            self.worker.submit(partial(_paired, result, self.job(self._subject(result))))
            self._stale_timer.start()

    def _objection_to(self, result: Result) -> str:
        no_kernel = result.outcome.status == Status.BAD_KERNEL
        return self.objection(result.scene) or ("The kernel does not suit these points." if no_kernel else "")

    def _subject(self, result: Result) -> Result:
        return result.focus if self.follows_sub_problem else result

    def _follow_view(self) -> None:
        """Other axes or another slice bring a new scene with the same fit, and `value` holds for that too."""
        result = self.state.fitter.result
        if result and self.answered and self.answered.scene is not result.scene and _same_fit(self.answered, result):
            self._show(result)

    def _take(self, pair: tuple[Result | None, Any]) -> None:
        answered, self.value = pair
        latest = self.state.fitter.result
        self._show(latest if latest and _same_fit(answered, latest) else answered)
        self._stale_timer.start()
        self.badge.clear()
        self.view.set_dimmed(False)
        self.stop.setVisible(self.stopped)

    def _show(self, answered: Result | None) -> None:
        self.answered = answered
        subject = self._subject(self.answered) if self.answered else None
        self._objection = self._objection_to(subject) if subject else ""
        self.result = None if self._objection else subject
        for row in self._control_rows:
            row.setVisible(not self._objection)
        self.refreshed()
        self.publish()
        self.redraw()

    def _drop_misleading_figure(self) -> None:
        """While a slow job runs, an old figure may stay, dimmed, but not an old objection or a figure of other data."""
        if self.answered:
            old, new = self.answered.scene, self.state.document.scene
            if (self._objection and self.worker.busy) or old.origin is not new.origin or old.task is not new.task:
                self._asked = self._asked if self.worker.busy else None
                self.value = None
                self._show(None)

    def _show_staleness(self) -> None:
        self._drop_misleading_figure()
        self.stop.setVisible(self.stopped or self.worker.busy)
        self.view.set_dimmed(self.isVisible() and self.shows_old_figure)
        if not self.behind or not self.isVisible():
            self._stale_timer.stop()
            self.badge.clear()
        elif self.worker.busy and self.worker.progress is not None:
            self.badge.setText(f"updating… {self.worker.progress:.0%}")
        else:
            self.badge.setText("updating…" if self.worker.busy else "waiting…")

    def showEvent(self, event: QEvent) -> None:
        self.redraw()
        self.publish()
        self._schedule()

    def hideEvent(self, event: QEvent) -> None:
        self._abandon()
        self.publish()


def _same_fit(known: Result | None, result: Result) -> bool:
    """True if they differ at most in how they are seen."""
    if known is None or known.outcome is not result.outcome or not known.scene.same_problem(result.scene):
        return False
    return (known.scene.opened, known.scene.order_seed) == (result.scene.opened, result.scene.order_seed)


def _paired(result: Result, job: Callable[[], Any]) -> tuple[Result, Any]:
    return result, job()
