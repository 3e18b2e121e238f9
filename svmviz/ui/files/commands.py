"""The commands that bring data in and keep it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog, QWidget

from svmviz.report.words import counted
from svmviz.scene import sampling
from svmviz.scene.dataset import Part
from svmviz.scene.edits import new_drawing, new_number_line
from svmviz.scene.sampling import USUAL_SPLIT
from svmviz.scene.scene import InputError
from svmviz.ui.files.opener import Opener
from svmviz.ui.files.predicting import Predicting
from svmviz.ui.files.scene_file import SceneFile
from svmviz.ui.files.unsaved import Work, unsaved_menu
from svmviz.ui.state.preferences import recent_files
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets import dialogs
from svmviz.ui.widgets.command import Command, Menu
from svmviz.ui.widgets.stock import as_caption, as_tooltip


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


def file_commands(state: WindowState, scene_file: SceneFile, opener: Opener, work: Callable[[], list[Work]]) -> Menu:
    def recent() -> Menu:
        entries: Menu = [
            Command(as_caption(path.name), as_tooltip(str(path)), partial(opener.open_file, path))
            for path in recent_files()
        ]
        return entries or [Command("None yet", "Files that you open are listed here", lambda: None, (), lambda: False)]

    return [
        Command("&New", "Start from an empty plot", lambda: state.document.load(new_drawing()), ("Ctrl+N",)),
        Command(
            "New number &line",
            "Start from an empty line: one input, with the graph of f",
            lambda: state.document.load(new_number_line()),
        ),
        Command("&Open…", "Open a table of your own or a saved scene", opener.choose_file, ("Ctrl+O",)),
        ("Open &recent", recent),
        ("&Unsaved work", lambda: unsaved_menu(work())),
        Command("&Paste a table", "Import cells copied from a spreadsheet", opener.paste, ("Ctrl+V",)),
        None,
        Command("&Save", "Save the points, the settings and the view", scene_file.save, ("Ctrl+S",)),
        Command("Save &as…", "Save the scene under another name", scene_file.save_as, ("Ctrl+Shift+S",)),
    ]


def data_menu(window: QWidget, state: WindowState, opener: Opener) -> Menu:
    def hold_out() -> None:
        scene = state.document.scene
        # The seed follows from the scene, so that asking again gives another split and the same steps the same one.
        seed = int(scene.test_rows @ scene.test_rows)
        try:
            state.document.edit(sampling.split(scene, USUAL_SPLIT, seed))
        except InputError as error:
            state.messages.notify(f"There are too few points: {error}.")
            return
        if dropped := int((scene.data.parts == Part.TEST).sum()):
            state.messages.notify(f"The split replaces {counted(dropped, 'test point')}. Undo brings them back.")

    def edit_note() -> None:
        dialog = NoteDialog(window, state.document.scene.note)
        dialog.textValueSelected.connect(take_note)
        dialog.open()

    def take_note(note: str) -> None:
        if note != state.document.scene.note:
            state.document.change(note=note)

    def has_points() -> bool:
        return bool(len(state.document.scene.rows))

    return [
        Command(
            "Test points from a &file…", "Judge the fit on a second table", opener.choose_test_file, (), has_points
        ),
        Command(
            f"&Hold out {USUAL_SPLIT:.0%} for testing", "A seeded split; again for another", hold_out, (), has_points
        ),
        Command(
            "&Draw fresh test points",
            f"{sampling.FRESH_DRAWS} more from the generator that made these",
            lambda: state.document.edit(sampling.with_fresh_draws(state.document.scene)),
            enabled=lambda: state.document.scene.recipe is not None,
        ).occasional(),
        Command(
            "&Remove test points",
            "Held-out points go back to training",
            lambda: state.document.edit(sampling.without_test_points(state.document.scene)),
            enabled=lambda: bool(state.document.scene.data.parts.any()),
        ).occasional(),
        None,
        *Predicting(window, state).commands(),
        None,
        Command("Edit the &note…", "A text that is saved with the scene", edit_note),
    ]
