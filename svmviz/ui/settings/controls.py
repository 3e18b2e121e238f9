"""The column of settings. Its forms derive from the kernels' and machines' own fields."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QScrollArea, QSizePolicy, QWidget

from svmviz.figures.layouts import TUNING
from svmviz.learning.kernels import ALL_KERNELS, KERNELS, Precomputed
from svmviz.learning.preparation import SCALINGS
from svmviz.scene import edits
from svmviz.scene.matrix import could_be_matrix, with_precomputed_kernel
from svmviz.scene.result import gets_table_window
from svmviz.scene.scene import InputError
from svmviz.scene.spec import SIDES
from svmviz.ui.settings.data_controls import GeneratorForm, TableForm
from svmviz.ui.settings.formula_controls import FormulaControls
from svmviz.ui.settings.machine_controls import MachineControls
from svmviz.ui.settings.parameter_control import SettingsForm
from svmviz.ui.state.document import SceneDocument
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.stock import Chooser, button, column, label

LONGEST_NOTE = 600


class SideButtons(QWidget):
    """While two models are compared, says which of them the settings below belong to."""

    def __init__(self, document: SceneDocument) -> None:
        super().__init__()
        self.setObjectName("views")
        self._document = document
        meaning = "Set the kernel, machine and scaling of the {} plot"
        self._buttons = [
            button(f"{name.title()} plot", meaning.format(name), partial(self._choose, side))
            for side, name in enumerate(SIDES)
        ]
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 8, 0, 0)
        row.setSpacing(4)
        for each in self._buttons:
            each.setCheckable(True)
            row.addWidget(each)

    def _choose(self, side: int) -> None:
        self._document.choose(side)
        self.refresh()

    def refresh(self) -> None:
        scene = self._document.scene
        self.setVisible(scene.compared is not None)
        for side, each in enumerate(self._buttons):
            each.setChecked(side == scene.side)


class Controls(QScrollArea):
    def __init__(self, state: WindowState) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Settings")
        self._state = state
        self._sides = SideButtons(state.document)
        self._kernel = Chooser("Kernel", "How the machine measures the likeness of two points", self._choose_kernel)
        self._formula = label(style="formula", wrap=True)
        self._own_formula = FormulaControls(state)
        self._remark = label(style="muted")
        self._kernel_form = SettingsForm(state, "kernel")
        self._machine_form = MachineControls(state)
        meaning = "Rescale each column before training"
        self._scaling = Chooser("Axis scaling", meaning, lambda scaling: self._change(scaling=scaling))
        meaning = "Score many settings by cross-validation, and choose the best"
        self._tune = button("Find the best settings", meaning, lambda: state.tools.layout_asked.emit(TUNING))
        self._generator = GeneratorForm(state)
        self._table = TableForm(state)
        self._note = label(style="muted", wrap=True)

        self._scaling_row = scaling = QWidget()
        row = QHBoxLayout(scaling)
        row.setContentsMargins(0, 6, 0, 0)
        row.addWidget(label("Scaling", "heading"))
        row.addWidget(self._scaling, 1)
        self._note.setContentsMargins(0, 4, 0, 0)

        inside = QWidget()
        kernel = self._kernel, self._formula, self._own_formula, self._kernel_form, self._remark
        machine = label("Machine", "section"), self._machine_form, self._tune
        # Noise columns bring the table's form on show, which must not push their slider from under the hand.
        data = scaling, self._generator, self._table, self._note
        layout = column(inside, self._sides, label("Kernel", "section"), *kernel, *machine, *data)
        layout.setContentsMargins(10, 0, 8, 8)
        layout.addStretch(1)
        # Narrower controls are better than ones cut off by the scroll bar.
        inside.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setWidget(inside)
        self.setMinimumWidth(180)
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        state.document.changed.connect(self._refresh)
        self._refresh()

    def _change(self, **settings: Any) -> None:
        self._state.document.edit(edits.with_settings(self._state.document.scene, **settings))

    def _choose_kernel(self, name: str) -> None:
        if name != Precomputed.name:
            self._change(kernel=self._state.last_used.kernel(name))
            return
        try:
            self._state.document.edit(with_precomputed_kernel(self._state.document.scene))
        except InputError as error:
            self._state.messages.notify(f"The kernel is unchanged: {error}.")
            self._refresh()

    def _refresh(self) -> None:
        scene = self._state.document.scene
        kernels = ALL_KERNELS if could_be_matrix(scene) else KERNELS
        self._sides.refresh()
        self._kernel.show_options({name: kind.title for name, kind in kernels.items()}, scene.kernel.name)
        self._formula.setText("k(x, z) = " + scene.kernel.formula().replace(" ", "\N{NO-BREAK SPACE}"))
        self._own_formula.refresh()
        self._formula.setVisible(self._own_formula.isHidden())
        self._remark.setText(scene.kernel.remark())
        self._remark.setVisible(bool(scene.kernel.remark()))
        self._kernel_form.show_settings(scene.kernel)
        self._machine_form.refresh()
        self._tune.setVisible(gets_table_window(scene) and bool(scene.kernel.tunable() or scene.machine.tunable()))
        self._scaling.show_options(SCALINGS, scene.scaling)
        self._scaling_row.setVisible(scene.has_coordinates)
        self._generator.refresh()
        self._table.refresh()
        self._note.setText(scene.note[:LONGEST_NOTE])
        self._note.setVisible(bool(scene.note))
