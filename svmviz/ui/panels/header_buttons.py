"""The two small buttons that every panel's header has. They are drawn, since few fonts have such signs."""

from PySide6.QtCore import QLineF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton

from svmviz.ui.state.theme import Theme

Strokes = tuple[tuple[float, float, float, float], ...]  # from the centre; each is also drawn turned by half a turn

OUTWARDS: Strokes = ((1.5, -1.5, 5, -5), (1, -5, 5, -5), (5, -5, 5, -1))
INWARDS: Strokes = ((1.5, -1.5, 5.5, -5.5), (1.5, -5.5, 1.5, -1.5), (1.5, -1.5, 5.5, -1.5))
PLUS: Strokes = ((0, 0, 4.5, 0), (0, 0, 0, 4.5))
SIDE = 16


class SignButton(QAbstractButton):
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
