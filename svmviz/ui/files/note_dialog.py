"""Asks for the note that is saved with a scene."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog, QWidget

from svmviz.ui.widgets import dialogs


class NoteDialog(QInputDialog):
    def __init__(self, parent: QWidget, note: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Note")
        self.setLabelText("Saved with the scene:")
        self.setOption(QInputDialog.InputDialogOption.UsePlainTextEditForTextInput)
        self.setTextValue(note)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._opened_with = self.textValue()

    def reject(self) -> None:
        if self.textValue() == self._opened_with or dialogs.may_discard(self, "Discard what you typed in the note?"):
            super().reject()
