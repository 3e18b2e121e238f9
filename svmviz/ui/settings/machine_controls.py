"""The machine's chooser, with its objective as a formula and a small plot of its loss."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QWidget

from svmviz.figures.charts.frame import Frame
from svmviz.figures.charts.lines import draw_line, draw_segments
from svmviz.figures.charts.style import Style
from svmviz.figures.charts.text import Writer
from svmviz.figures.plot.toggles import MORE
from svmviz.io.reading.first import with_machine
from svmviz.learning.capabilities import Capability
from svmviz.learning.machines.multiclass import SCHEMES
from svmviz.learning.machines.reduction import MAX_DENSE_POINTS
from svmviz.learning.machines.registry import MACHINES
from svmviz.learning.model import Machine
from svmviz.learning.tasks.labels import MAX_CLASSES
from svmviz.scene.edits import as_tags
from svmviz.scene.spec import SOLVERS
from svmviz.scene.view import View
from svmviz.ui.settings.parameter_control import SettingsForm
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.figure_view import FigureView
from svmviz.ui.widgets.grouped_chooser import GroupedChooser, GroupedOption
from svmviz.ui.widgets.stock import Chooser, check_box, column, label

TAGS = "tags"


@dataclass(frozen=True)
class LossFigure:
    machine: Machine

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        unit = max(self.machine.margin or 1, 1)  # or a wide tube would fill the plot
        along = unit * np.linspace(*self.machine.task.loss_range, 81)
        frame = Frame(rect.adjusted(3, 2, -3, -13 * style.scale), View(along[0], along[-1], 0, 2.6 * unit))
        axes = frame.to_pixels(np.array([(along[0], 0), (0, 0), (along[-1], 0), (0, 2.6 * unit)]))
        draw_segments(painter, style.pen(style.rule), axes[:2], axes[2:])
        curve = frame.to_pixels(np.column_stack([along, self.machine.loss(along)]))
        draw_line(painter, style.pen(style.sides[1], 2), curve)
        writer = Writer(painter, style.font(10), style.muted)
        for value in (0, unit):
            writer.write(frame.x(value), rect.bottom() - writer.height / 2, f"{value:.3g}", 0.5)
        name = f"loss on {self.machine.task.loss_axis}"
        place = QRectF(rect.right() - 3 - writer.width(name), rect.top(), writer.width(name), writer.height)
        if curve[-1, 1] < place.bottom():  # the loss rises on the right too, so the name goes over its lowest point
            place.moveLeft(min(curve[curve[:, 1] > curve[:, 1].max() - 0.01, 0].mean() - place.width() / 2, place.x()))
        painter.fillRect(place, QColor(style.paper))
        writer.write(place.left(), place.center().y(), name)


class MachineControls(QWidget):
    def __init__(self, state: WindowState) -> None:
        super().__init__()
        self._state = state
        self._chooser = GroupedChooser("Machine", "What is learned, and how", self._choose)
        self._objective = label(style="formula", wrap=True)
        self._loss = FigureView("Plot of the loss")
        self._loss.setToolTip("What one point costs")
        self._form = SettingsForm(state, "machine")
        self._quiet_form = SettingsForm(state, "machine", quiet=True)
        meaning = "Class weights, no bias, more classes, and the solver"
        self._more = check_box("More options", meaning, lambda: state.tools.set_toggle(MORE, self._more.isChecked()))
        meaning = f"Tell apart two sides or up to {MAX_CLASSES} classes, or give each point any of up to five tags"
        self._classes = Chooser("Classes", meaning, self._choose_classes)
        meaning = (
            "Automatic goes on from the previous fit, or takes the quickest start. "
            f"cvxopt solves each fit afresh, up to {MAX_DENSE_POINTS:,} points. The answer is the same."
        )
        self._solver = Chooser("Solver", meaning, lambda solver: state.document.change(solver=solver))
        # All that "More options" brings is below it, so that it stays under the mouse.
        further = self._quiet_form, self._classes, self._solver
        column(self, self._chooser, self._objective, self._loss, self._form, self._more, *further)
        self._shown: object = None
        state.theme.changed.connect(self.refresh)
        state.tools.changed.connect(self.refresh)

    def _choose(self, name: str) -> None:
        self._state.document.edit(with_machine(self._state.document.scene, MACHINES[name]))

    def _choose_classes(self, scheme: str) -> None:
        document = self._state.document
        if scheme == TAGS:
            document.edit(as_tags(document.scene))
        else:
            document.change(multiclass=scheme, tags=0, opened=None)

    def refresh(self) -> None:
        scene, style = self._state.document.scene, self._state.theme.figure_style
        more = MORE in self._state.tools.toggles
        machine, scheme = scene.machine, TAGS if scene.tags else scene.spec.multiclass
        if (machine, scheme, scene.data.classes, scene.spec.solver, style, more) == self._shown:
            return
        self._shown = machine, scheme, scene.data.classes, scene.spec.solver, style, more
        options = {name: GroupedOption(kind.task.family, kind.title, kind.objective) for name, kind in MACHINES.items()}
        self._chooser.show_groups(options, machine.name)
        self._objective.setText(machine.objective.replace(" + C Σ ", " +\nC Σ "))  # a long sum starts a line
        self._loss.setFixedHeight(round(44 * style.scale))
        self._loss.show_figure(LossFigure(machine), style)
        # A vote has no loss, and that of whole outputs depends on the costs.
        self._loss.setVisible(not (machine.has(Capability.NEIGHBOURS) or machine.has(Capability.OUTPUTS)))
        self._form.show_settings(machine)
        self._quiet_form.show_settings(machine, more)
        classifies = machine.has(Capability.CLASSIFIES)
        self._more.setChecked(more)
        self._more.setVisible(classifies or machine.suits_cvxopt)
        schemes = {"": "Two classes"} | SCHEMES if machine.has(Capability.TWO_SIDES) else {"": "Classes"}
        schemes |= {TAGS: "Tags (multi-label)"} if scene.data.can_be_tags else {}
        scheme = scheme if scheme in schemes else ""
        self._classes.show_options(schemes, scheme)
        self._classes.setVisible(classifies and (more or bool(scheme)))
        self._solver.show_options(SOLVERS, scene.spec.solver)
        self._solver.setVisible(machine.suits_cvxopt and (more or scene.spec.solver != "auto"))
