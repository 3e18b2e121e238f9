"""What a panel can ask the plot to draw on top. Each overlay has one legend entry."""

from dataclasses import dataclass, replace
from itertools import count

from PySide6.QtCore import QObject, Signal

from svmviz.analysis.primal_attempt import Line
from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.model import Predictor
from svmviz.report.words import settings_text
from svmviz.scene.prediction import Placed
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene
from svmviz.ui.state.document import Document

GHOST_COLOURS = (5, 1, 4, 3)
MAX_GHOSTS = 6


@dataclass(frozen=True, eq=False)
class Overlay:
    label: str
    colour: int  # a position in Look.accents
    scene: Scene | None  # what it was computed from, so that it fades when behind; None if it is meant to outlive that
    models: tuple[Predictor, ...] = ()  # their f = 0 lines are drawn; several make a fan of thin ones
    lines: tuple[Floats, ...] = ()  # polylines, in the space of a model's two inputs
    marked: Ints | None = None  # points that get a diamond
    level: float | None = None  # of the plot's own f, to draw in place of 0
    new_rows: Placed | None = None
    own_line: Line | None = None  # the user's, with its margins and slacks, and on the screen its handles
    remark: str = ""  # about the selected point, in place of its KKT case

    @property
    def suits_margin_view(self) -> bool:
        return self.marked is not None or self.level is not None or self.new_rows is not None

    @property
    def style(self) -> str:
        if self.new_rows:
            return "new rows"
        if self.scene is None:
            return "ghost"
        return "marks" if self.marked is not None else "fan" if len(self.models) > 1 else "line"


class Overlays(QObject):
    """The overlays on the plot. Ghosts are pinned boundaries, which stay while the fit moves on."""

    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.shown: dict[str, Overlay] = {}
        self._numbers = count()
        self._hidden_ghosts: dict[str, Overlay] = {}
        document.inputs_changed.connect(self.unpin)

    def put(self, key: str, overlay: Overlay | None) -> None:
        if overlay is not None:
            self.shown[key] = overlay
        elif self.shown.pop(key, None) is None:
            return
        self.changed.emit()

    @property
    def ghosts(self) -> list[str]:
        return [key for key, overlay in self.shown.items() if overlay.style == "ghost"]

    def pin(self, result: Result | None) -> None:
        """Keep a ghost of the result's boundary, and of each other that is on the plot."""
        lines = [each for each in self.shown.values() if each.models and each.style == "line" and each.level is None]
        result = result.focus if result else None
        if result and result.model:
            parts = result.scene.kernel, result.scene.machine
            name = ", ".join(settings_text(part).partition(", ")[2] or part.title for part in parts)
            colour = GHOST_COLOURS[len(self.ghosts) % len(GHOST_COLOURS)]
            lines.append(Overlay(name, colour, result.scene, (result.model,)))
        for overlay in lines:
            self.put(f"ghost {next(self._numbers)}", replace(overlay, label=f"pinned: {overlay.label}", scene=None))
        for key in self.ghosts[:-MAX_GHOSTS]:
            self.put(key, None)

    def set_ghosts_hidden(self, hidden: bool) -> None:
        """A pinned boundary may be the very answer that is being hidden."""
        if hidden:
            self._hidden_ghosts |= {key: self.shown.pop(key) for key in self.ghosts}
        else:
            self.shown |= self._hidden_ghosts
            self._hidden_ghosts = {}
        self.changed.emit()

    def unpin(self) -> None:
        self._hidden_ghosts = {}
        for key in self.ghosts:
            self.put(key, None)
