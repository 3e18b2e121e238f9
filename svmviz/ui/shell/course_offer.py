"""The empty plot's way into the course."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QPushButton, QVBoxLayout

from svmviz.course.lesson_file import COURSE, course_lesson
from svmviz.ui.canvas.canvas import Canvas
from svmviz.ui.course.player import Player
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.stock import describe

ABOVE_THE_AXIS, BESIDE_THE_AXIS = 58, 52


class CourseOffer(QPushButton):
    """At the foot of the plot, away from the first clicks. It is no part of the figure, so no export has it."""

    def __init__(self, state: WindowState, canvas: Canvas, player: Player) -> None:
        super().__init__("New to SVMs? Start the course", autoDefault=True)  # Enter presses it, and adds no point
        self._state, self._canvas, self._player = state, canvas, player
        first = next(iter(COURSE))
        describe(self, "Start the course", f"Open the first lesson, “{COURSE[first]}”")
        self.setObjectName("offer")
        # A right click that fell through to the plot would hide this button, and its release would be lost.
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(lambda: player.open(course_lesson(first)))
        self._place = QVBoxLayout(canvas.viewport())
        self._place.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self._place.addWidget(self, 0, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignHCenter)
        for signal in (state.document.changed, state.theme.changed, player.changed):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        wanted = self._player.session is None and not len(self._state.document.scene.data.labels)
        if wanted:
            scale = self._state.theme.figure_style.scale
            self._place.setContentsMargins(round(BESIDE_THE_AXIS * scale), 0, 0, round(ABOVE_THE_AXIS * scale))
        elif self.hasFocus():
            self._canvas.setFocus()
        self.setVisible(wanted)
