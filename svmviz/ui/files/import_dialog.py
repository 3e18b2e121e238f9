"""The preview of a table, with the guess of its columns ready to be changed."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from svmviz.analysis.words import counted
from svmviz.learning.committee import MAX_CLASSES
from svmviz.scene.reading.importing import Choice, Imported, imported
from svmviz.scene.reading.table import Table
from svmviz.scene.scene import InputError
from svmviz.ui.charts.look import Look, faded
from svmviz.ui.state.worker import Worker
from svmviz.ui.widgets.stock import Chooser, label

PREVIEW_ROWS, PREVIEW_COLUMNS, LISTED_CLASSES = 50, 100, 8


def attempt(table: Table, choice: Choice, title: str) -> Imported | InputError:
    try:
        return imported(table, choice, title)
    except InputError as error:
        return error


class ImportDialog(QDialog):
    def __init__(self, parent: QWidget, look: Look, table: Table, title: str, first: Imported | InputError) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Import {title}")
        self._look, self._table, self._title = look, table, title
        self._names = [column.name for column in table.columns]
        self.imported: Imported | None = None
        self._worker = Worker(self)
        self._worker.finished.connect(self._show)
        self.finished.connect(lambda _: self._worker.close())

        self._across = Chooser("Across", "The column on the horizontal axis", lambda _: self._try())
        self._up = Chooser("Up", "The column on the vertical axis", lambda _: self._try())
        self._label = Chooser("Label", "The column that holds each row's class", lambda _: self._try(False))
        self._positive = Chooser("Class taken as +1", "The class to tell from the rest", lambda _: self._try())
        choices = QGridLayout()
        for position, chooser in enumerate((self._across, self._up, self._label, self._positive)):
            choices.addWidget(label(chooser.accessibleName(), "heading"), 0, position)
            choices.addWidget(chooser, 1, position)
        last = len(self._names) - 1
        self._show_columns(self._names[0], self._names[min(1, last)], self._names[last])
        self._preview = self._preview_table()
        self.summary = label(wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self._import = buttons.addButton("Import", QDialogButtonBox.ButtonRole.AcceptRole)
        self._import.setAccessibleName("Import")
        self._import.setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)

        layout = QVBoxLayout(self)
        layout.addLayout(choices)
        layout.addWidget(self._preview, 1)
        layout.addWidget(self.summary)
        layout.addWidget(buttons)
        self.resize(round(820 * look.scale), round(500 * look.scale))
        self._show(first)

    def _preview_table(self) -> QTableWidget:
        columns, lines = self._table.columns[:PREVIEW_COLUMNS], self._table.lines[:PREVIEW_ROWS]
        preview = QTableWidget(len(lines), len(columns))
        preview.setAccessibleName("The first rows, by line")
        preview.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        preview.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        preview.setHorizontalHeaderLabels([column.name[:40] for column in columns])
        preview.setVerticalHeaderLabels([str(line) for line in lines])
        for at, column in enumerate(columns):
            for row in range(len(lines)):
                preview.setItem(row, at, QTableWidgetItem(column.cells[row][:40]))
        preview.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        preview.setWordWrap(False)
        preview.setTextElideMode(Qt.TextElideMode.ElideNone)
        preview.resizeRowsToContents()
        return preview

    def _show_columns(self, *chosen: str) -> None:
        for chooser, name in zip((self._across, self._up, self._label), chosen, strict=True):
            chooser.show_options({name: name for name in self._names}, name)

    def _try(self, same_label: bool = True) -> None:
        features = self._across.key, self._up.key
        guess_again = not same_label and (self._label.key in features or self.imported is None)
        choice = Choice(None if guess_again else features, self._label.key, self._positive.key if same_label else None)
        self._import.setEnabled(False)
        self._worker.submit(partial(attempt, self._table, choice, self._title))

    def _show(self, outcome: Imported | InputError) -> None:
        self.imported = outcome if isinstance(outcome, Imported) else None
        self._import.setEnabled(self.imported is not None)
        if isinstance(outcome, InputError):
            self._positive.show_options({None: ""}, None)
            self.summary.setText(f"This cannot be imported yet: {str(outcome).replace('--label', 'Label above')}.")
            return
        scene = outcome.scene
        self._show_columns(*scene.axis_names, outcome.label)
        together = {None: "None: tell all apart"} if 2 < len(scene.data.classes) <= MAX_CLASSES else {}
        options = together | {name: name for name in scene.data.classes}
        self._positive.show_options(options, None if scene.multiclass else scene.side_names[1])
        counts = [f"{count:,} of {name}" for name, count in scene.class_counts.items()]
        classes = ", ".join(counts[:LISTED_CLASSES]) + (", …" if len(counts) > LISTED_CLASSES else "")
        self.summary.setText("\n".join([f"{counted(len(scene.rows), 'point')}: {classes}.", *outcome.notes]))
        tints = dict.fromkeys(scene.axis_names, self._look.sides[1]) | {outcome.label: self._look.sides[0]}
        for at, name in enumerate(self._names[:PREVIEW_COLUMNS]):
            for row in range(self._preview.rowCount()):
                if item := self._preview.item(row, at):
                    item.setBackground(QColor(faded(tints[name], 0.16) if name in tints else self._look.paper))
