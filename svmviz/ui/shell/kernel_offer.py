"""Offers the Gaussian for a table on which it does clearly better than the first, linear kernel."""

from functools import partial
from weakref import WeakSet

from PySide6.QtCore import QObject

from svmviz.analysis.kernel_trial import Trial, clearly_better
from svmviz.learning.kernels import Gaussian
from svmviz.learning.machines.regression import SVR
from svmviz.learning.machines.svm import SVM
from svmviz.report.headline import trial_sentence
from svmviz.scene.result import is_real_table
from svmviz.scene.scene import Origin, Scene
from svmviz.ui.course.player import Player
from svmviz.ui.files.scene_file import SceneFile
from svmviz.ui.shell.notices import Notices
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.state.worker import Worker

TOPIC = "kernel"


def _tried(scene: Scene) -> Trial | None:
    return clearly_better(scene.sample, scene.spec.learner, Gaussian().suited_to(scene.sample.scaled))


def _question(scene: Scene) -> object:
    return scene.origin, scene.needed_columns, scene.task, scene.spec.positive, scene.scaling, scene.spec.groups


class KernelOffer(QObject):
    """There is one trial for each choice of columns, and more only to keep an offer's numbers true."""

    def __init__(self, state: WindowState, notices: Notices, scene_file: SceneFile, player: Player) -> None:
        super().__init__(state.document)
        self._state, self._notices, self._scene_file, self._player = state, notices, scene_file, player
        self._chosen: WeakSet[Origin] = WeakSet()
        self._asked: Scene | None = None
        self._worker = Worker(self)
        self._worker.finished.connect(self._offer)
        notices.closed.connect(lambda topic: self.keep_kernel() if topic == TOPIC else None)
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
        applies, shown = self._applies(scene), TOPIC in self._notices.shown
        if self._asked and not (applies and _question(self._asked) == _question(scene)):
            self._forget()
            self._state.messages.notify("", topic=TOPIC)
        elif self._asked and (shown or self._worker.busy) and not self._asked.same_problem(scene):
            self._forget()
        if applies and self._asked is None and fitter.up_to_date and not document.in_gesture:
            self._asked = scene
            self._worker.submit(partial(_tried, scene))
        elif not applies:
            self._state.messages.notify("", topic=TOPIC)

    def _forget(self) -> None:
        self._worker.cancel()
        self._asked = None

    def _offer(self, trial: Trial | None) -> None:
        document, messages = self._state.document, self._state.messages
        if document.in_gesture:  # a notice would move the plot under the hand
            self._forget()
        elif trial and self._applies(document.scene):
            offers = {f"Use the {trial.kernel.title} kernel": partial(document.change, kernel=trial.kernel)}
            messages.notify(trial_sentence(document.scene, trial), offers, TOPIC)
        else:
            messages.notify("", topic=TOPIC)
