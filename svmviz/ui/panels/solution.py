"""The worked solution in a column that scrolls."""

from dataclasses import replace

from svmviz.figures.panels.solution import SolutionPanel
from svmviz.ui.panels.widget import PanelWidget
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.figure_view import Reader
from svmviz.ui.widgets.scrolling import Scrolling


class SolutionWidget(PanelWidget[SolutionPanel]):
    def __init__(self, state: WindowState, kind: type[SolutionPanel]) -> None:
        super().__init__(state, kind, reader := Reader(kind.view_name))
        self._scrolling = Scrolling(reader.bar)

    @property
    def as_shown(self) -> SolutionPanel:
        return replace(self.panel, scrolled=self._scrolling.share)

    def start_afresh(self) -> None:
        self._scrolling.hold(self.panel.scrolled)
        super().start_afresh()
