"""The way into each of the two-class problems of a machine for many classes."""

import numpy as np

from svmviz.learning.model import REST, Member, Sides
from svmviz.scene.result import Result
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.stock import Chooser

MOST_PAIRS_LISTED = 45  # those of ten classes


class ProblemChooser(Chooser):
    """Where the pairs are too many for one list, it lists the classes, and `rival` beside it the other of the two."""

    def __init__(self, state: WindowState, together: str, name: str = "Two-class problem") -> None:
        meaning = "Open one two-class problem, with its boundary, α and Gram matrix"
        super().__init__(name, meaning, self._choose)
        self.rival = Chooser("Other class", "The class that the chosen one is told from", self._open)
        self.rival.setMinimumContentsLength(12)
        self._state, self._together = state, together
        self._members: tuple[Member, ...] = ()
        self._first: int | None = None
        self.show_options({None: together}, None)

    def _open(self, sides: Sides | None) -> None:
        self._state.document.change(opened=sides)

    def _choose(self, key: Sides | int | None) -> None:
        """A class opens against the one that is hardest to tell from it."""
        if isinstance(key, int):
            self._first = key
            own = [member for member in self._members if key in member.sides]
            key = max(own, key=lambda member: (member.model.error, member.model.norm)).sides
        self._open(key)

    def show_problems(self, result: Result | None) -> None:
        self._members = result.model.members if result and result.model else ()
        problems = [member.sides for member in self._members]
        opened = result.scene.opened if result and result.scene.opened in problems else None
        by_class = len(problems) > MOST_PAIRS_LISTED and problems[0][1] != REST
        if result and by_class:
            self._show_classes(result.scene.data.classes, problems, opened)
        else:
            names = {sides: result.scene.sides_name(sides) for sides in problems} if result else {}
            self.show_options({None: self._together, **names}, opened)
        self.setVisible(bool(problems))
        if self.rival.parent():
            self.rival.setVisible(by_class and opened is not None)

    def _show_classes(self, names: tuple[str, ...], problems: list[Sides], opened: Sides | None) -> None:
        first = opened and (self._first if self._first in opened else opened[0])
        classes = {label: names[label] for label in np.unique(problems).tolist()}
        self.show_options({None: self._together, **classes}, first)
        if first is not None:
            rivals = {sides: f"against {names[sum(sides) - first]}" for sides in problems if first in sides}
            self.rival.show_options(rivals, opened)
