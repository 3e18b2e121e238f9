"""The state of one window. Data flows one way: gesture → edit → Scene → worker → Result → widgets."""

from PySide6.QtCore import QObject

from svmviz.figures.panels.panel import ViewState
from svmviz.figures.plot.overlays import threshold_line
from svmviz.scene.scene import Scene
from svmviz.ui.state.document import SceneDocument
from svmviz.ui.state.fitter import Fitter
from svmviz.ui.state.last_used import LastUsed
from svmviz.ui.state.messages import Messages
from svmviz.ui.state.overlays import LeftOut, Overlays
from svmviz.ui.state.panel_state import Attempt, Scoring, Stepping
from svmviz.ui.state.theme import Theme
from svmviz.ui.state.tools import Selection, Tools
from svmviz.ui.state.viewport import Viewport


class WindowState:
    """The parts connect to the document before any widget can, so they hear of an edit first."""

    def __init__(self, scene: Scene, parent: QObject) -> None:
        self.document = SceneDocument(scene, parent)
        self.selection = Selection(self.document)
        self.overlays = Overlays(self.document)
        self.last_used = LastUsed(self.document)
        self.viewport = Viewport(self.document)
        self.fitter = Fitter(self.document)
        self.other_fitter = Fitter(self.document, of_other=True)
        self.messages = Messages(self.document)
        self.tools = Tools(self.document, self.selection, self.messages)
        self.left_out = LeftOut(self.document, self.fitter, self.selection, self.tools, self.overlays)
        self.scoring = Scoring(self.document)
        self.stepping = Stepping(parent)
        self.attempt = Attempt(self.document)
        self.theme = Theme(parent)
        self.document.swapped.connect(lambda: self.fitter.trade(self.other_fitter))
        for signal in (self.fitter.changed, self.scoring.changed):
            signal.connect(self._show_threshold)
        self.overlays.refused.connect(self.messages.notify)
        self.tools.hide_toggled.connect(self.overlays.set_ghosts_hidden)
        for fitter in (self.fitter, self.other_fitter):
            fitter.changed.connect(lambda: self.viewport.follow_fits([each.result for each in self.fitters]))
            self.tools.slack_toggled.connect(fitter.set_slack)
            self.tools.hide_toggled.connect(fitter.set_hidden)

    def _show_threshold(self) -> None:
        self.overlays.put("threshold", threshold_line(self.fitter.result, self.document.scene.threshold))

    @property
    def view(self) -> ViewState:
        """What a panel may know of all this."""
        selection, scoring = self.selection, self.scoring
        return ViewState(
            self.document.scene,
            selection.selected,
            selection.hovered,
            selection.probe,
            scoring.chosen,
            tuple(self.last_used.others),
            self.stepping.step,
            self.attempt.own,
            hidden=self.fitter.hidden,
            waits=False,
            validator=scoring.validator,
        )

    @property
    def fitters(self) -> tuple[Fitter, ...]:
        """One for each plot, from left to right."""
        scene = self.document.scene
        if scene.compared is None:
            return (self.fitter,)
        return (self.other_fitter, self.fitter) if scene.side else (self.fitter, self.other_fitter)

    def fitter_on(self, side: int) -> Fitter:
        """A lesson speaks of one of two plots, whichever is chosen."""
        return self.fitters[side] if self.document.scene.compared else self.fitter
