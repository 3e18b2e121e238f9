"""The state of one window. Data flows one way: gesture → edit → Scene → worker → Result → widgets."""

from PySide6.QtCore import QObject

from svmviz.scene.scene import Scene
from svmviz.ui.state.attempt import Attempt
from svmviz.ui.state.document import Document
from svmviz.ui.state.fitter import Fitter
from svmviz.ui.state.last_used import LastUsed
from svmviz.ui.state.left_out import LeftOut
from svmviz.ui.state.messages import Messages
from svmviz.ui.state.overlays import Overlays
from svmviz.ui.state.scoring import Scoring
from svmviz.ui.state.selection import Selection
from svmviz.ui.state.stepping import Stepping
from svmviz.ui.state.theme import Theme
from svmviz.ui.state.tools import Tools
from svmviz.ui.state.viewport import Viewport


class WindowState:
    """The parts connect to the document before any widget can, so they hear of an edit first."""

    def __init__(self, scene: Scene, parent: QObject) -> None:
        self.document = Document(scene, parent)
        self.selection = Selection(self.document)
        self.overlays = Overlays(self.document)
        self.last_used = LastUsed(self.document)
        self.viewport = Viewport(self.document)
        self.fitter = Fitter(self.document)
        self.messages = Messages(self.document)
        self.tools = Tools(self.document, self.messages)
        self.left_out = LeftOut(self.document, self.fitter, self.selection, self.tools, self.overlays)
        self.scoring = Scoring(self.document)
        self.stepping = Stepping(parent)
        self.attempt = Attempt(self.document)
        self.theme = Theme(parent)
        self.fitter.changed.connect(lambda: self.viewport.follow_fit(self.fitter.result))
        self.overlays.refused.connect(self.messages.notify)
        self.tools.probe_put_away.connect(self.selection.remove_probe)
        self.tools.slack_toggled.connect(self.fitter.set_slack)
        self.tools.hide_toggled.connect(self.overlays.set_ghosts_hidden)
        self.tools.hide_toggled.connect(self.fitter.set_hidden)
