"""The column of panels, and the named layouts that choose which of them are on show."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSplitter

from svmviz.learning.capabilities import Capability
from svmviz.ui.panels import LAYOUTS, PANELS
from svmviz.ui.panels.on_demand import PanelsOnDemand
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.command import Command, Menu

MOST_SHOWN = 3
CUSTOM = "Custom"
FIRST = next(iter(LAYOUTS))
# Listed only where they apply.
OCCASIONAL = {"Tags": Capability.TAGS, "Costs": Capability.OUTPUTS | Capability.EACH_CLASS}
COUNTERPARTS = OCCASIONAL | {"Classes": Capability.MEMBERS, "Sparsity": Capability.FEATURE_WEIGHTS}


class Workspace(QSplitter):
    changed = Signal()

    def __init__(self, state: WindowState, shown: list[str] | None = None) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._state = state
        self.panels = PanelsOnDemand(state, self)
        self.shown: list[str] = []
        self._tool = state.tools.tool
        self.show_panels(list(LAYOUTS[FIRST]) if shown is None else shown)
        state.tools.changed.connect(self._follow_tool)
        self._suited = FIRST
        state.document.changed.connect(self.follow_task)

    @property
    def layout_name(self) -> str:
        return next((name for name, panels in LAYOUTS.items() if list(panels) == self.shown), CUSTOM)

    @property
    def to_remember(self) -> list[str]:
        """A counterpart belongs to the scene, which the next launch may not have."""
        return list(LAYOUTS[FIRST]) if self.layout_name in COUNTERPARTS else self.shown

    def show_layout(self, name: str) -> None:
        self.show_panels(list(LAYOUTS.get(name, self.shown)))

    def show_panels(self, names: list[str]) -> None:
        self.shown = [name for name in names if name in self.panels][-MOST_SHOWN:]
        for name in PANELS:
            if name in self.shown or name in self.panels.made:
                self.panels[name].beside = self.shown
                self.panels[name].setVisible(name in self.shown)
        for position, name in enumerate(self.shown):
            self.insertWidget(position, self.panels[name])
            self.panels[name].shown_with(self.shown)
        # Far more than there is room for, so that they are shared out in proportion.
        self.setSizes([1000 * self.panels[name].height_share for name in self.shown])
        if self.parent():
            self.setVisible(bool(self.shown))
        self.changed.emit()

    def _flip(self, name: str) -> None:
        self.show_panels(
            [other for other in self.shown if other != name] if name in self.shown else [*self.shown, name]
        )

    def follow_task(self) -> None:
        """The first layout has counterparts, as for many classes and for sparse machines, and gives way to them."""
        scene = self._state.document.scene
        suited = next((name for name, sign in COUNTERPARTS.items() if scene.has(sign)), FIRST)
        if suited != self._suited and self.layout_name in (FIRST, *COUNTERPARTS):
            self.show_layout(suited)
        self._suited = suited

    def _follow_tool(self) -> None:
        """The probe says little without the panel that adds up its terms."""
        picked, self._tool = self._state.tools.tool != self._tool, self._state.tools.tool
        if picked and self._tool == "probe" and "terms" not in self.shown:
            self.show_layout(next(name for name, panels in LAYOUTS.items() if "terms" in panels))

    def commands(self) -> Menu:
        layouts: Menu = [
            Command(
                name,
                ", ".join(PANELS[panel].title for panel in panels),
                partial(self.show_layout, name),
                (f"Ctrl+{number % 10}",) if number < 10 else (),
                checked=partial(self._is_layout, name),
                shown=partial(self.offers, name),
            )
            for number, (name, panels) in enumerate(LAYOUTS.items(), 1)
        ]
        single: Menu = [
            Command(kind.title, kind.meaning, partial(self._flip, name), checked=partial(self._is_shown, name))
            for name, kind in PANELS.items()
        ]
        return [*layouts, None, ("&Choose panels", single)]

    def offers(self, name: str) -> bool:
        return self._is_layout(name) or self._state.document.scene.has(OCCASIONAL.get(name, Capability.NONE))

    def _is_shown(self, name: str) -> bool:
        return name in self.shown

    def _is_layout(self, name: str) -> bool:
        return self.layout_name == name
