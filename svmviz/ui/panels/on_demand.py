"""The window's panels by name. Each is made when it is first asked for, since most are never opened."""

from collections.abc import Callable, Iterator, Mapping

from svmviz.ui.panels import PANELS, widget_for
from svmviz.ui.panels.panel import Panel
from svmviz.ui.state.window_state import WindowState


class PanelsOnDemand(Mapping[str, Panel]):
    def __init__(self, state: WindowState, adopt: Callable[[Panel], None]) -> None:
        self._state, self._adopt = state, adopt
        self.made: dict[str, Panel] = {}

    def __getitem__(self, name: str) -> Panel:
        if name not in self.made:
            self.made[name] = panel = widget_for(name, self._state)
            panel.hide()
            self._adopt(panel)
        return self.made[name]

    def __contains__(self, name: object) -> bool:
        return name in PANELS

    def __iter__(self) -> Iterator[str]:
        return iter(PANELS)

    def __len__(self) -> int:
        return len(PANELS)
