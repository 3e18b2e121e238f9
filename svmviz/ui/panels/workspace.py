"""The column of panels, and the named layouts that choose which of them are on show."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QSizePolicy, QSplitter, QWidget

from svmviz.figures.layouts import (
    COUNTERPARTS,
    FIRST,
    GROUPS,
    LAYOUTS,
    MOST_SHOWN,
    ONE_ROW,
    PROBING,
    SOLUTION,
    TABLE,
    WITH_KEYS,
    applies,
    first_layout,
)
from svmviz.figures.panels import PANELS
from svmviz.ui.panels import WIDGETS
from svmviz.ui.panels.widget import PanelWidget
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.command import Command, Menu
from svmviz.ui.widgets.stock import button

PLOT_HEIGHT = 300  # that the plot needs, and its share, in the place of an enlarged panel
LEAST_OPEN = 170
CUSTOM = "Custom"
OF_THE_SCENE = (*COUNTERPARTS, TABLE, ONE_ROW)


def contents_of(layout: str) -> str:
    return ", ".join(PANELS[panel].title for panel in LAYOUTS[layout])


class PanelsOnDemand(Mapping[str, PanelWidget[Any]]):
    """Each is made when it is first asked for, since most are never opened."""

    def __init__(self, state: WindowState, adopt: Callable[[PanelWidget[Any]], None]) -> None:
        self._state, self._adopt = state, adopt
        self.made: dict[str, PanelWidget[Any]] = {}

    def __getitem__(self, name: str) -> PanelWidget[Any]:
        if name not in self.made:
            self.made[name] = panel = WIDGETS.get(name, PanelWidget)(self._state, PANELS[name])
            panel.hide()
            self._adopt(panel)
        return self.made[name]

    def __contains__(self, name: object) -> bool:
        return name in PANELS

    def __iter__(self) -> Iterator[str]:
        return iter(PANELS)

    def __len__(self) -> int:
        return len(PANELS)


class SolutionTabs(QWidget):
    """They head one of the layouts on solving, and lead to the others."""

    def __init__(self, current: str, show_layout: Callable[[str], None]) -> None:
        super().__init__()
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 2)
        row.setSpacing(0)
        for name in SOLUTION:
            tab = button(name, contents_of(name), partial(show_layout, name))
            tab.setObjectName("open-tab" if name == current else "tab")
            tab.setAccessibleName(f"{name} tab")
            tab.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            row.addWidget(tab, len(name) + 4)


class Workspace(QSplitter):
    """Where the height is too little for all its panels, those that were asked for least lately are folded."""

    changed = Signal()
    crowded = Signal()  # a folded panel is asked for, and there is no room to open it

    def __init__(self, state: WindowState, shown: list[str] | None = None) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._state = state
        self.panels = PanelsOnDemand(state, self._adopt)
        self.shown: list[str] = []
        self.enlarged: str | None = None
        self._wanted: list[str] = []  # `shown`, with the last to be folded first
        self._shares: list[int] = []  # those by which the height was last shared out
        self._left_over: int | None = None
        self._plot: tuple[QWidget, QBoxLayout] | None = None
        self._tool = state.tools.tool
        self._own: list[str] | None = None  # the user's panels, while a lesson's own selection has their place
        self._tabs: dict[str, SolutionTabs] = {}
        self.show_panels(list(LAYOUTS[FIRST]) if shown is None else shown)
        state.tools.changed.connect(self._follow_tool)
        state.tools.layout_asked.connect(self.show_layout)
        state.selection.changed.connect(self._follow_selection)
        self._suited, self._has_one_row = FIRST, False
        state.document.changed.connect(self.follow_task)

    @property
    def layout_name(self) -> str:
        return next((name for name, panels in LAYOUTS.items() if list(panels) == self.shown), CUSTOM)

    @property
    def to_remember(self) -> list[str]:
        """A counterpart belongs to the scene, which the next launch may not have."""
        own = self.shown if self._own is None else self._own
        return list(LAYOUTS[FIRST]) if any(list(LAYOUTS[name]) == own for name in OF_THE_SCENE) else own

    def show_for_step(self, names: list[str]) -> None:
        own = self.shown if self._own is None else self._own
        self.show_panels(names)
        self._own = own if self.layout_name == CUSTOM else None

    def show_own(self) -> None:
        if self._own is not None:
            self.show_panels(self._own)
            self._suited = ""
            self.follow_task()

    def show_layout(self, name: str) -> None:
        self.show_panels(list(LAYOUTS.get(name, self.shown)))

    def show_panels(self, names: list[str]) -> None:
        self._put_back()
        self._own = None
        self.shown = [name for name in names if name in self.panels][-MOST_SHOWN:]
        self._wanted = list(self.shown)
        for name in PANELS:
            if name in self.shown or name in self.panels.made:
                self.panels[name].beside = self.shown
                self.panels[name].setVisible(name in self.shown)
        for position, name in enumerate(self.shown):
            self.insertWidget(position, self.panels[name])
            self.panels[name].shown_with(self.shown)
        self._show_tabs()
        if self.parent():
            self.setVisible(bool(self.shown))
        self._fold(afresh=True)
        self.changed.emit()

    def _show_tabs(self) -> None:
        """Under a lesson's words there is no height to spare for them."""
        current = self.layout_name
        if current in SOLUTION and current not in self._tabs:
            self._tabs[current] = SolutionTabs(current, self.show_layout)
            self.panels[self.shown[0]].add_above(self._tabs[current])
        for name, tabs in self._tabs.items():
            tabs.setVisible(name == current and self._left_over is None)

    def _adopt(self, panel: PanelWidget[Any]) -> None:
        self.addWidget(panel)
        panel.enlarge_asked.connect(lambda name: self.enlarge(None if name == self.enlarged else name))
        panel.unfold_asked.connect(self.unfold)

    def trade_places_with(self, plot: QWidget, place: QBoxLayout) -> None:
        """`place` holds the plot, and is where an enlarged panel goes."""
        self._plot = plot, place
        self.setMinimumSize(0, 0)  # a splitter sets its own while it has no parent

    def make_do_with(self, height: int | None) -> None:
        """What is left of a column in which something else comes first. There, every panel may be folded."""
        if height != self._left_over:
            self._left_over = height
            self._show_tabs()
            self.updateGeometry()
            self._fold()

    def enlarge(self, name: str | None) -> None:
        """One of the panels on show, or none."""
        if name == self.enlarged:
            return
        focused = self.window().focusWidget()
        self._put_back()
        if name and self._plot:
            (plot, place), panel, self.enlarged = self._plot, self.panels[name], name
            place.addWidget(panel)
            self.insertWidget(self.shown.index(name), plot)
            panel.set_folded(False)
            panel.set_enlarged(True)
            panel.show()
        self._fold(afresh=True)
        self.changed.emit()
        if focused and focused.isVisible():
            focused.setFocus()

    def _put_back(self) -> None:
        if self.enlarged and self._plot:
            (plot, place), name, self.enlarged = self._plot, self.enlarged, None
            focused = self.window().focusWidget()
            place.addWidget(plot)
            self.insertWidget(self.shown.index(name), self.panels[name])
            self.panels[name].set_enlarged(False)
            plot.show()
            if focused and plot.isAncestorOf(focused):
                focused.setFocus()

    def _enlarge_next(self) -> None:
        turns = [None, *self.shown, None]
        self.enlarge(turns[turns.index(self.enlarged) + 1])

    @property
    def foremost(self) -> str | None:
        """The panel that is the last to be folded, unless that is simply the first."""
        return self._wanted[0] if self._wanted[:1] != self.shown[:1] else None

    def put_foremost(self, name: str | None) -> None:
        self._wanted = sorted(self.shown, key=lambda other: other != name)
        self._fold()

    def unfold(self, name: str) -> None:
        self._wanted.sort(key=lambda other: other != name)
        self._fold()
        if self.panels[name].folded and self.enlarged:  # the plot has all the room
            self.enlarge(name)
        elif self.panels[name].folded:
            self.crowded.emit()

    @property
    def _in_column(self) -> list[PanelWidget[Any]]:
        return [self.panels[name] for name in self._wanted if name != self.enlarged]

    def _fold(self, afresh: bool = False) -> None:
        """The heights that the user has dragged the panels to stay, unless one is folded or opened."""
        panels = self._in_column
        height = self.height() if self._left_over is None else self._left_over
        room = height - sum(panel.folded_height + self.handleWidth() for panel in panels) + self.handleWidth()
        room -= PLOT_HEIGHT if self.enlarged else 0
        for panel in panels:
            room -= panel.needed_height(self.width()) - panel.folded_height
            folded = room < 0 and self.isVisible()
            if folded and panel is panels[0] and not self.enlarged:  # with none other open, it makes do with less
                left = room + panel.needed_height(self.width())
                folded = self._left_over is not None and left < max(panel.least_height, LEAST_OPEN)
            if folded or panel.folded:
                afresh |= folded != panel.folded
                panel.set_folded(folded)
        if afresh:
            self._shares = [self.panels[name].share for name in self.shown]
            self.refresh()
            # Far more than there is room for, so that they are shared out in proportion.
            self.setSizes([1000 * self._share(name) for name in self.shown])

    def _share(self, name: str) -> int:
        panel = self.panels[name]
        return round(1.5 * PLOT_HEIGHT) if name == self.enlarged else 1 if panel.folded else panel.share

    def minimumSizeHint(self) -> QSize:
        """Enough for any one panel to be open."""
        panels, size = self._in_column, super().minimumSizeHint()
        headers = sum(panel.folded_height + self.handleWidth() for panel in panels)
        body = max((panel.least_height - panel.folded_height for panel in panels), default=0)
        return size if self.enlarged else QSize(size.width(), headers + (body if self._left_over is None else 0))

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Show, QEvent.Type.LayoutRequest):
            self._fold()
        return handled

    def _flip(self, name: str) -> None:
        if name in self.shown:
            self.show_panels([other for other in self.shown if other != name])
        else:
            self.show_panels([*self.shown, name])
            self.unfold(name)

    def follow_task(self) -> None:
        """The first layout has counterparts, as for many classes and for sparse machines, and gives way to them."""
        suited = first_layout(self._state.document.scene)
        if suited != self._suited and self.layout_name in (FIRST, *OF_THE_SCENE):
            self.show_layout(suited)
        self._suited = suited
        if self._shares != [self.panels[name].share for name in self.shown]:
            self._fold(afresh=True)

    def _follow_selection(self) -> None:
        """While one row of a table is selected, the reasons for its answer take the place of the scores."""
        had_one_row, self._has_one_row = self._has_one_row, len(self._state.selection.selected) == 1
        if had_one_row != self._has_one_row and self.layout_name in (TABLE, ONE_ROW) and not self.enlarged:
            self.show_layout(ONE_ROW if self._has_one_row else TABLE)

    def _follow_tool(self) -> None:
        """The probe says little without the panel that adds up its terms."""
        picked, self._tool = self._state.tools.tool != self._tool, self._state.tools.tool
        if picked and self._tool == "probe" and "terms" not in self.shown:
            self.show_layout(PROBING)

    def commands(self) -> Menu:
        keys = {name: (f"Ctrl+{number}",) for number, name in enumerate(WITH_KEYS, 1)}
        layouts: Menu = []
        for names in GROUPS.values():
            layouts.append(None)
            layouts += [
                Command(
                    name,
                    contents_of(name),
                    partial(self.show_layout, name),
                    keys.get(name, ()),
                    checked=partial(self._is_layout, name),
                    shown=partial(self.offers, name),
                )
                for name in names
            ]
        single: Menu = [
            Command(kind.title, kind.meaning, partial(self._flip, name), checked=partial(self._is_shown, name))
            for name, kind in PANELS.items()
        ]
        meaning = "Each panel in turn trades places with the plot"
        enlarge = Command("E&nlarge the next panel", meaning, self._enlarge_next, ("F7",), lambda: bool(self.shown))
        return [("&Layout", layouts), ("&Choose panels", single), enlarge]

    def offers(self, name: str) -> bool:
        return self._is_layout(name) or (name not in SOLUTION[1:] and applies(name, self._state.document.scene))

    def _is_shown(self, name: str) -> bool:
        return name in self.shown

    def _is_layout(self, name: str) -> bool:
        return self.layout_name == name
