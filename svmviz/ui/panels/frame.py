"""The frame around a panel: its header, its folding and enlarging, and type as large as it has room for."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QLineF, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QFrame, QHBoxLayout, QVBoxLayout, QWidget

from svmviz.figures.panels.panel import Panel
from svmviz.ui.state.theme import Theme
from svmviz.ui.widgets.figure_view import FigureView
from svmviz.ui.widgets.stock import button, describe, label

SENTENCE_SHARE = 70
# The least room in which a figure reads well at the usual size of type: in pixels, and of its `height_share`.
LEAST_WIDTH, LEAST_HEIGHT, LEAST_SHARE, MOST_NEEDED = 330, 195, 0.75, 250
MOST_PER_SCALE = 280  # the tallest figures rearrange themselves in less height
LARGE = 1.2  # a scale of type
UNLIMITED = 2**24 - 1  # Qt's own greatest height

Strokes = tuple[tuple[float, float, float, float], ...]  # from the centre; each is also drawn turned by half a turn

OUTWARDS: Strokes = ((1.5, -1.5, 5, -5), (1, -5, 5, -5), (5, -5, 5, -1))
INWARDS: Strokes = ((1.5, -1.5, 5.5, -5.5), (1.5, -5.5, 1.5, -1.5), (1.5, -1.5, 5.5, -1.5))
PLUS: Strokes = ((0, 0, 4.5, 0), (0, 0, 0, 4.5))
SIDE = 16


class SignButton(QAbstractButton):
    """Its sign is drawn, since few fonts have such."""

    def __init__(self, theme: Theme, strokes: Strokes) -> None:
        super().__init__()
        self._theme, self.strokes = theme, strokes
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self._fit()
        theme.changed.connect(self._fit)

    def _fit(self) -> None:
        self.setFixedSize(QSize(SIDE + 4, SIDE) * self._theme.figure_style.scale)

    def paintEvent(self, event: QPaintEvent) -> None:
        style = self._theme.figure_style
        lit = self.underMouse() or self.hasFocus() or self.strokes is INWARDS
        pen = style.pen(style.sides[1] if lit else style.muted, 1.3)
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen)
            if self.hasFocus():
                painter.drawRoundedRect(self.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 3, 3)
            painter.translate(self.rect().toRectF().center())
            for turn in (style.scale, -style.scale):
                painter.drawLines([QLineF(*(turn * each for each in stroke)) for stroke in self.strokes])


class PanelFrame(QFrame):
    enlarge_asked = Signal(str)  # with its name
    unfold_asked = Signal(str)

    def __init__(self, theme: Theme, kind: type[Panel[Any]], view: FigureView) -> None:
        super().__init__()
        self.setObjectName("panel")
        self._theme, self.kind, self.view = theme, kind, view
        self.name, self.title = kind.name, kind.title
        self.rows: list[QWidget] = []
        self.badge = label(style="muted")
        self.stop = button("Stop", "Stop this panel's computing, or resume it", lambda: None)
        self.stop.setAccessibleName(f"Stop or resume {self.title}")
        self._style_stop()
        self.stop.hide()
        self.heading = label(self.title, "heading")
        self.heading.setToolTip(kind.meaning)
        self.header = QHBoxLayout()
        self.header.setSpacing(6)
        self.header.addWidget(self.heading)
        self.header.addWidget(self.badge, 1)
        self.header.addWidget(self.stop)
        self.enlarged = self.folded = False
        self.enlarge, self.unfold = SignButton(theme, OUTWARDS), SignButton(theme, PLUS)
        self.enlarge.clicked.connect(lambda: self.enlarge_asked.emit(self.name))
        self.unfold.clicked.connect(lambda: self.unfold_asked.emit(self.name))
        describe(self.unfold, f"Open {self.title}", "Open this panel. There is no room for all of them at once")
        self.unfold.hide()
        self._top = QHBoxLayout()
        self._top.setContentsMargins(8, 3, 2, 1)
        self._top.setSpacing(2)
        self._top.addWidget(self.unfold)
        self._top.addLayout(self.header, 1)
        self._top.addWidget(self.enlarge)
        self._content = QWidget()
        self.body = QVBoxLayout(self._content)
        self.body.setContentsMargins(0, 0, 0, 0)
        self.body.setSpacing(0)
        self.body.addWidget(self.view, 2)
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(1, 1, 1, 1)
        self._column.setSpacing(0)
        self._column.addLayout(self._top)
        self._column.addWidget(self._content, 1)
        self._above: QWidget | None = None
        self.setAccessibleName(self.title)
        self.figure_style = theme.figure_style  # the theme's, with type as large as the panel has room for
        self._style_enlarge()
        theme.changed.connect(self._fit_type)
        theme.changed.connect(self._style_stop)

    @property
    def share(self) -> int:
        """Of the column's height."""
        raise NotImplementedError

    def redraw(self) -> None:
        raise NotImplementedError

    def add_above(self, widget: QWidget) -> None:
        """Over the header, so that it stays when the panel is folded."""
        self._above = widget
        self._column.insertWidget(0, widget)

    def add_row(self, *widgets: QWidget) -> QWidget:
        """A row of controls under the figure; the first takes the spare width."""
        self.rows.append(QWidget())
        row = QHBoxLayout(self.rows[-1])
        row.setContentsMargins(8, 0, 6, 4)
        row.setSpacing(6)
        for position, widget in enumerate(widgets):
            row.addWidget(widget, int(position == 0))
        self.body.addWidget(self.rows[-1])
        return self.rows[-1]

    @property
    def folded_height(self) -> int:
        above = self._above.sizeHint().height() if self._above and not self._above.isHidden() else 0
        return above + self._top.sizeHint().height() + 6

    @property
    def least_height(self) -> int:
        """While it is open."""
        return self.folded_height + self._content.minimumSizeHint().height()

    def needed_height(self, width: int) -> int:
        """With less, it is better folded."""
        needed, scale = LEAST_SHARE * self.share, min(self._theme.figure_style.scale, width / LEAST_WIDTH)
        # Fewer panels in large type are read better from afar than all of them in small.
        if scale >= LARGE and self.share > SENTENCE_SHARE:
            return max(round(min(self._height_per_scale, MOST_NEEDED) * scale), self.least_height)
        return max(round(min(needed, MOST_NEEDED)), self.least_height)

    @property
    def _height_per_scale(self) -> float:
        return min(max(0.65 * self.kind.height_share, LEAST_HEIGHT), MOST_PER_SCALE)

    def set_folded(self, folded: bool) -> None:
        """Folded, it shows its header alone. It goes on working, for the sake of what it draws on the plot."""
        self.folded = folded
        self._content.setVisible(not folded)
        self.unfold.setVisible(folded)
        self.setMinimumHeight(self.folded_height if folded else 0)
        self.setMaximumHeight(self.folded_height if folded else UNLIMITED)

    def set_enlarged(self, enlarged: bool) -> None:
        if enlarged != self.enlarged:
            self.enlarged = enlarged
            self._style_enlarge()
            self._fit_type()
            self.redraw()

    def _style_enlarge(self) -> None:
        self.enlarge.strokes = INWARDS if self.enlarged else OUTWARDS
        if self.enlarged:
            describe(self.enlarge, f"Put back {self.title}", "Give the plot its place back (Esc)")
        else:
            describe(self.enlarge, f"Enlarge {self.title}", "Enlarge this panel: it trades places with the plot (F7)")

    def _fit_type(self) -> None:
        theme = self._theme.figure_style
        largest = theme.scale + (0.7 if self.enlarged else 0.3 if theme.scale > 1 else 0)
        room = self.width() / LEAST_WIDTH
        if self.kind.fits_a_slide:  # any other scrolls
            room = min(room, self.height() / self._height_per_scale)
        style = replace(theme, scale=max(min(int(10 * room) / 10, largest), 1.0))
        words = max(min(theme.scale, self.width() / (1.25 * LEAST_WIDTH)), 1)  # a heading shares its row
        sheet = f"""
            QLabel {{ font-size: {round(13 * words)}px; }}
            #muted, #complaint {{ font-size: {round(12 * words)}px; }}
            #points, #points QHeaderView {{ font-size: {round(11 * style.scale**0.8)}px; }}
        """
        if sheet != self.styleSheet() and (largest > 1 or self.styleSheet()):
            self.setStyleSheet(sheet)
        if style != self.figure_style:
            self.figure_style = style
            self.redraw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_type()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.folded and event.button() == Qt.MouseButton.LeftButton:
            self.unfold_asked.emit(self.name)

    def _style_stop(self) -> None:
        """As a link, no higher than the heading, so that the figure does not jump when it appears."""
        colour = self._theme.figure_style.sides[1]
        self.stop.setStyleSheet(f"QPushButton {{ border: none; color: {colour}; text-decoration: underline; }}")
