"""Where the window's parts go: at a desk, on a small screen, before a hall, and with the plot alone."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QByteArray, QEvent, QObject, QSettings, Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QStackedLayout, QVBoxLayout, QWidget

from svmviz.ui.course import Shape
from svmviz.ui.course.player import Player
from svmviz.ui.panels.workspace import Workspace
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.command import Command
from svmviz.ui.widgets.stock import column

if TYPE_CHECKING:
    from svmviz.ui.course.bar import LessonBar

SETTINGS_WIDTH, PLOT_WIDTH, PANELS_WIDTH = 196, 784, 378
NARROWEST_PANELS = 330
LOW_WINDOW = 660  # in a lower one, a lesson above the plot would leave too little of it
WORDS_SHARE = 0.44  # of the width, at most, for a lesson beside the plot
PLOT_SHARE = 0.505  # of the screen's area, at least, while a lesson is presented


class Parts(NamedTuple):
    settings: QWidget
    notices: QWidget
    view_bar: QWidget
    canvas: QWidget
    row_bar: QWidget
    workspace: Workspace


def _stacked(*widgets: QWidget) -> tuple[QWidget, QVBoxLayout]:
    holder = QWidget()
    layout = column(holder, *widgets)
    layout.setSpacing(0)
    return holder, layout


def area_on_show(window: QWidget) -> int:
    """A window that fills the screen answers for its title bar and the desktop's task bar too."""
    size = window.size().expandedTo(window.screen().size()) if window.isMaximized() else window.size()
    return size.width() * size.height()


class Arrangement(QWidget):
    """Three columns: the settings, the plot and the panels. A lesson is above the plot where there is height to
    spare. Otherwise it is above the panels, and its words and the settings take turns."""

    changed = Signal()

    def __init__(self, state: WindowState, player: Player, parts: Parts) -> None:
        super().__init__()
        self._state, self._player, self._parts = state, player, parts
        self.lesson_bar: LessonBar | None = None
        self.plot_alone = False
        self._trying = False  # the settings are on show in place of the lesson's words
        self._step: object = None
        self._arranged: object = None
        self._desk_widths: Sequence[int] = ()  # the user's own, while others are in force
        self._held_wide = False  # the panels would not let their column be as narrow as was asked

        # Each bar shows and hides itself, so it is put away by way of a holder.
        self._bars = [_stacked(bar)[0] for bar in (parts.view_bar, parts.row_bar)]
        self._plot, self._plot_layout = _stacked(parts.canvas)
        self._place, place_layout = _stacked(self._plot)
        middle, self._middle = _stacked(parts.notices, self._bars[0], self._place, self._bars[1])
        self._middle.setStretchFactor(self._place, 1)
        self._side, self._side_layout = _stacked(parts.workspace)
        self._side_layout.setStretchFactor(parts.workspace, 1)
        self._side_layout.addStrut(NARROWEST_PANELS)
        self._columns = QSplitter(childrenCollapsible=False)
        for position, widget in enumerate((parts.settings, middle, self._side)):
            self._columns.addWidget(widget)
            self._columns.setStretchFactor(position, (0, 3, 1)[position])
        self._columns.setSizes([SETTINGS_WIDTH, PLOT_WIDTH, PANELS_WIDTH])
        # The plot alone covers the rest, because a hidden panel would take its lines off the plot.
        self._cover, self._cover_layout = _stacked()
        self._cover.setAutoFillBackground(True)
        layers = QStackedLayout(self)
        layers.setStackingMode(QStackedLayout.StackingMode.StackAll)  # PySide 6.8 ignores it as a keyword
        layers.addWidget(self._columns)
        layers.addWidget(self._cover)
        self._cover.hide()

        self._widening = QTimer(self, singleShot=True, interval=0)
        self._widening.timeout.connect(self._keep_half)
        self._columns.splitterMoved.connect(self._leave_widths_alone)
        self._place.installEventFilter(self)
        self._side.installEventFilter(self)
        parts.workspace.trade_places_with(self._plot, place_layout)
        parts.workspace.crowded.connect(self._flip_trying)
        for signal in (state.theme.changed, parts.workspace.changed):
            signal.connect(self._arrange)
        player.opening.connect(self._add_lesson_bar, Qt.ConnectionType.SingleShotConnection)

    def _add_lesson_bar(self) -> None:
        from svmviz.ui.course.bar import LessonBar

        self.lesson_bar = LessonBar(self._state, self._player)
        self._middle.insertWidget(0, self.lesson_bar)
        self.lesson_bar.flipped.connect(self._flip_trying)
        self._player.changed.connect(self._arrange)  # after the bar, whose size it needs

    @property
    def _presents_lesson(self) -> bool:
        return self._player.session is not None and self._state.theme.figure_style.scale > 1

    @property
    def wants_toolbars(self) -> bool:
        """All that they offer is in the menus too."""
        return not (self.plot_alone or self._presents_lesson)

    @property
    def _shape(self) -> Shape:
        if self._presents_lesson or (self._player.session and self.window().height() < LOW_WINDOW):
            return Shape.BRIEF if self._trying else Shape.BESIDE
        return Shape.ABOVE

    def restore(self, stored: QSettings) -> None:
        if isinstance(saved := stored.value("columns"), QByteArray):
            self._columns.restoreState(saved)
        self._arrange()

    def remember(self, stored: QSettings) -> None:
        if not self._desk_widths:  # the next start is at the desk
            stored.setValue("columns", self._columns.saveState())

    def flip_plot_alone(self) -> None:
        parts, self.plot_alone = self._parts, not self.plot_alone
        if self.plot_alone:
            self._cover_layout.addWidget(parts.notices)
            self._cover_layout.addWidget(parts.canvas, 1)
            self._cover.raise_()
        else:
            self._middle.insertWidget(self._middle.indexOf(self._bars[0]), parts.notices)
            self._plot_layout.addWidget(parts.canvas)
        self._cover.setVisible(self.plot_alone)
        self._columns.setEnabled(not self.plot_alone)
        parts.canvas.show()
        parts.canvas.setFocus()
        self.changed.emit()

    def _flip_trying(self) -> None:
        self._trying = not self._trying
        self._arrange()

    def _arrange(self) -> None:
        parts, step = self._parts, self._player.step
        if step is not self._step:
            self._step, self._trying = step, False
        shape, scale, workspace = self._shape, self._state.theme.figure_style.scale, parts.workspace
        arranged = shape, scale, id(step), bool(workspace.shown), workspace.enlarged
        if arranged == self._arranged:
            return
        self._arranged = arranged
        if shape is Shape.ABOVE and scale == 1:
            widths, self._desk_widths = self._desk_widths, ()
        else:
            widths, self._desk_widths = (), self._desk_widths or self._columns.sizes()
        home = self._middle if shape is Shape.ABOVE else self._side_layout
        if self.lesson_bar:
            if home.indexOf(self.lesson_bar) < 0:
                home.insertWidget(0, self.lesson_bar)
            self.lesson_bar.set_shape(shape)
        self._share_side()
        parts.settings.setVisible(shape is not Shape.BESIDE)
        self._side.setVisible(bool(workspace.shown) or shape is not Shape.ABOVE)
        for bar in self._bars:
            bar.setVisible(workspace.enlarged is None)
        self.changed.emit()
        if widths:
            self._set_widths(widths[0] or SETTINGS_WIDTH, widths[2] or PANELS_WIDTH)
        self._share_width()

    def _set_widths(self, settings: int, side: int) -> None:
        handles = self._columns.handleWidth() * (1 + bool(settings))
        self._columns.setSizes([settings, self.width() - settings - side - handles, side])

    def _share_width(self) -> None:
        if not self._desk_widths:
            return
        scale, total, shape = self._state.theme.figure_style.scale, self.width(), self._shape
        if shape is Shape.ABOVE:  # larger type needs wider columns, though the plot keeps half the width
            left = round(SETTINGS_WIDTH * scale)
            wanted = round(max(PANELS_WIDTH * scale, 0.27 * total))
            self._set_widths(left, min(wanted, max(total // 2 - left, round(0.31 * total), NARROWEST_PANELS)))
        elif shape is Shape.BESIDE:
            self._leave_plot_half(0, round(WORDS_SHARE * total))
        else:
            self._leave_plot_half(round(SETTINGS_WIDTH * scale**0.5), max(round(0.29 * total), NARROWEST_PANELS))

    def _leave_plot_half(self, settings: int, side: int) -> None:
        """Before a hall, the side column has less than it would like if the plot needs the width."""
        if self._presents_lesson:
            for bar in self._bars:
                bar.updateGeometry()  # one that has just gone would still count
            self._middle.activate()
            needed = math.ceil(PLOT_SHARE * area_on_show(self.window()) / max(self._place.height(), 1))
            spare = self.width() - settings - needed - 2 * self._columns.handleWidth()
            side = min(side, max(spare, NARROWEST_PANELS))
        self._set_widths(settings, side)
        self._held_wide = self._side.width() > side

    def _leave_widths_alone(self) -> None:
        self._held_wide = False

    def _keep_half(self) -> None:
        """It only ever widens the plot. A bar above it may take fewer rows in more width, so it could swing."""
        if self._presents_lesson:
            settings, _, side = self._columns.sizes()
            self._leave_plot_half(settings, side)

    def _share_side(self) -> None:
        bar = self.lesson_bar if self._shape is Shape.BESIDE else None
        self._parts.workspace.make_do_with(self._side.height() - bar.sizeHint().height() if bar else None)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is self._side:
            if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
                self._share_side()
            if event.type() == QEvent.Type.LayoutRequest and self._held_wide:
                self._widening.start()  # the panels' type may have shrunk since
        elif isinstance(event, QResizeEvent) and event.size().height() < event.oldSize().height():
            self._widening.start()
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
        self._share_width()

    def plot_alone_command(self) -> Command:
        meaning = "Put away everything but the plot, or bring it all back"
        return Command("Plot &alone", meaning, self.flip_plot_alone, ("F6",), checked=lambda: self.plot_alone)

    def settings_command(self) -> Command:
        return Command(
            "Settings in place of the te&xt",
            "Show the settings and the panels, to try the step",
            self._flip_trying,
            ("F4",),
            checked=lambda: self._trying,
            shown=lambda: self._shape is not Shape.ABOVE,
        )
