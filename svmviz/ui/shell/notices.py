"""A strip above the plot for news and offers. It blocks nothing."""

from functools import partial
from typing import cast
from weakref import WeakSet

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QWidget

from svmviz.analysis.kernel_trial import Trial, clearly_better
from svmviz.learning.capabilities import Capability
from svmviz.learning.kernels import Gaussian
from svmviz.learning.machines.regression import SVR
from svmviz.learning.machines.svm import SVM
from svmviz.learning.training import MAX_POINTS
from svmviz.report.scores import advice_on_fit, trial_sentence
from svmviz.scene.advice import advice_for
from svmviz.scene.result import is_real_table
from svmviz.scene.sampling import subsample
from svmviz.scene.scene import Origin, Scene
from svmviz.ui.course.player import Player
from svmviz.ui.files.scene_file import SceneFile
from svmviz.ui.panels.scoring import balance_classes
from svmviz.ui.state.messages import Notice
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.state.worker import Worker
from svmviz.ui.widgets.stock import button, column, label

SUBSAMPLE = 20_000
LONGEST = 600
MOST_ROWS = 2
KERNEL_TOPIC = "kernel"


class Notices(QWidget):
    """A new notice replaces the last on its topic. News, which offers nothing, also gives way to other news and to
    another scene. Of many notices the latest are on show, and the rest wait."""

    closed = Signal(str)  # by the user, with its topic

    def __init__(self, state: WindowState) -> None:
        super().__init__()
        self._state = state
        self.shown: dict[str, Notice] = {}
        self._rows: dict[str, QFrame] = {}
        self._advised: object = None
        self._layout = column(self)
        self._layout.setSpacing(0)
        state.messages.noticed.connect(self._show)
        state.document.loaded.connect(self._dismiss_news)
        state.document.loaded.connect(partial(self._dismiss, "news"))
        state.document.plane_changed.connect(partial(self._dismiss, "view"))
        state.document.changed.connect(self._advise)
        state.document.gesture_ended.connect(self._advise)
        state.fitter.changed.connect(self._advise_on_fit)
        self._advised_on_fit: object = None
        self._advise()

    def _show(self, notice: Notice) -> None:
        if notice.text and not notice.offers:
            self._dismiss_news(but=notice.topic)
        shown = self.shown.get(notice.topic)
        if shown and notice.text and list(shown.offers) == list(notice.offers):
            # The same row, so that the plot does not jump, and a button outlasts the click on it.
            self.shown[notice.topic] = notice
            cast(QLabel, self._rows[notice.topic].findChild(QLabel)).setText(notice.text[:LONGEST])
            return
        self._dismiss(notice.topic)
        if not notice.text:
            return
        row = QFrame()
        row.setObjectName("notice")
        line = QHBoxLayout(row)
        line.setContentsMargins(10, 4, 6, 4)
        line.addWidget(label(notice.text[:LONGEST], wrap=True), 1)
        for text in notice.offers:
            line.addWidget(button(text, text, partial(self._take, notice.topic, text)))
        line.addWidget(button("Close", "Hide this message", partial(self._close, notice.topic)))
        self._layout.addWidget(row)
        self._rows[notice.topic], self.shown[notice.topic] = row, notice
        self._show_latest()

    def _show_latest(self) -> None:
        for age, row in enumerate(reversed(self._rows.values())):
            row.setVisible(age < MOST_ROWS)

    def _dismiss_news(self, but: str = "") -> None:
        for topic in [topic for topic, notice in self.shown.items() if topic != but and not notice.offers]:
            self._dismiss(topic)

    def _take(self, topic: str, offer: str) -> None:
        notice = self.shown[topic]
        self._dismiss(topic)
        notice.offers[offer]()

    def _close(self, topic: str) -> None:
        self._dismiss(topic)
        self.closed.emit(topic)
        if topic == "advice":
            self._advise_on_fit()

    def _dismiss(self, topic: str) -> None:
        if row := self._rows.pop(topic, None):
            row.hide()
            row.deleteLater()
            del self.shown[topic]
            self._show_latest()

    def _advise(self) -> None:
        """Offer what the scene needs, once for each set of inputs: drawing points by hand brings no advice."""
        document, scene = self._state.document, self._state.document.scene
        too_many = len(scene.rows) > MAX_POINTS
        regressor = scene.machine.name if scene.has(Capability.TARGET) else ""
        situation = scene.origin, scene.needed_columns, regressor, scene.scaling, too_many
        if document.in_gesture or (situation == self._advised and "advice" not in self.shown):
            return
        self._advised = situation
        if too_many:
            offers = {f"Use a random {SUBSAMPLE:,}": lambda: document.edit(subsample(document.scene, SUBSAMPLE, 0))}
            self._show(Notice(f"A fit takes up to {MAX_POINTS:,} points.", offers, "advice"))
        elif advice := advice_for(scene):
            self._show(Notice(advice.text, {advice.remedy: partial(document.edit, advice.followed)}, "advice"))
        else:
            self._dismiss("advice")

    def _advise_on_fit(self) -> None:
        """It waits for advice on the data, which may mend the fit too. Closed, it stays away for these points."""
        document, fitter = self._state.document, self._state.fitter
        if document.in_gesture:
            return
        advice = advice_on_fit(fitter.result) if fitter.result and fitter.up_to_date else None
        if advice is None or "advice" in self.shown:
            self._advised_on_fit = None if "fit" in self.shown else self._advised_on_fit
            self._dismiss("fit")
        elif "fit" in self.shown or self._advised_on_fit is not document.scene.origin:
            self._advised_on_fit = document.scene.origin
            self._show(Notice(advice.text, {advice.remedy: partial(balance_classes, document)}, "fit"))


def _tried(scene: Scene) -> Trial | None:
    return clearly_better(scene.sample, scene.spec.learner, Gaussian().suited_to(scene.sample.scaled))


def _question(scene: Scene) -> object:
    return scene.origin, scene.needed_columns, scene.task, scene.spec.positive, scene.scaling, scene.spec.groups


class KernelOffer(QObject):
    """Offers the Gaussian for a table on which it does clearly better than the first, linear kernel.

    There is one trial for each choice of columns, and more only to keep an offer's numbers true."""

    def __init__(self, state: WindowState, notices: Notices, scene_file: SceneFile, player: Player) -> None:
        super().__init__(state.document)
        self._state, self._notices, self._scene_file, self._player = state, notices, scene_file, player
        self._chosen: WeakSet[Origin] = WeakSet()
        self._asked: Scene | None = None
        self._worker = Worker(self)
        self._worker.finished.connect(self._offer)
        notices.closed.connect(lambda topic: self.keep_kernel() if topic == KERNEL_TOPIC else None)
        for signal in (state.document.changed, state.document.gesture_ended, state.fitter.changed):
            signal.connect(self._follow)

    def keep_kernel(self) -> None:
        """The user has decided, for this table."""
        self._chosen.add(self._state.document.scene.origin)
        self._follow()

    def _applies(self, scene: Scene) -> bool:
        """A saved scene or a lesson has the kernel that its author chose."""
        if scene.origin in self._chosen or self._scene_file.path or self._player.session or scene.compared:
            return False
        return is_real_table(scene) and isinstance(scene.machine, SVM | SVR) and not self._state.fitter.hidden

    def _follow(self) -> None:
        document, fitter, scene = self._state.document, self._state.fitter, self._state.document.scene
        if not scene.kernel.is_linear:
            self._chosen.add(scene.origin)
        applies, shown = self._applies(scene), KERNEL_TOPIC in self._notices.shown
        if self._asked and not (applies and _question(self._asked) == _question(scene)):
            self._forget()
            self._state.messages.notify("", topic=KERNEL_TOPIC)
        elif self._asked and (shown or self._worker.busy) and not self._asked.same_problem(scene):
            self._forget()
        if applies and self._asked is None and fitter.up_to_date and not document.in_gesture:
            self._asked = scene
            self._worker.submit(partial(_tried, scene))
        elif not applies:
            self._state.messages.notify("", topic=KERNEL_TOPIC)

    def _forget(self) -> None:
        self._worker.cancel()
        self._asked = None

    def _offer(self, trial: Trial | None) -> None:
        document, messages = self._state.document, self._state.messages
        if document.in_gesture:  # a notice would move the plot under the hand
            self._forget()
        elif trial and self._applies(document.scene):
            offers = {f"Use the {trial.kernel.title} kernel": partial(document.change, kernel=trial.kernel)}
            messages.notify(trial_sentence(document.scene, trial), offers, KERNEL_TOPIC)
        else:
            messages.notify("", topic=KERNEL_TOPIC)
