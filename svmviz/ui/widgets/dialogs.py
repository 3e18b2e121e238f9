"""The standard dialogs."""

import re
from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from svmviz.ui.state.preferences import recent_files

Answer = QMessageBox.StandardButton
SUFFIX = re.compile(r"\.[A-Za-z]\w*")  # "C = 0.5" has none
FRAME = QSize(20, 50)  # room for a window's border and title bar


def resize_within_screen(window: QWidget, wanted: QSize) -> None:
    window.resize(wanted.boundedTo((window.parentWidget() or window).screen().availableSize() - FRAME))


def _folder() -> Path:
    return next((path.parent for path in recent_files()), Path())


def ask_open_path(parent: QWidget, title: str) -> Path | None:
    # No filter: data files come with any extension, or none.
    name, _ = QFileDialog.getOpenFileName(parent, title, str(_folder()))
    return Path(name) if name else None


def ask_save_path(parent: QWidget, title: str, suggested_name: str, kinds: Mapping[str, str]) -> Path | None:
    """`kinds` maps suffixes, such as ".png", to their descriptions. The path that comes back has one of them."""
    filters = {f"{description} (*{suffix})": suffix for suffix, description in kinds.items()}
    if len(kinds) > 1:
        # GTK keeps a suffix when the filter changes. With none suggested, any that comes back is the user's own.
        suggested_name = str(Path(suggested_name).with_suffix(""))
    name, chosen = QFileDialog.getSaveFileName(parent, title, str(_folder() / suggested_name), ";;".join(filters))
    if not name:
        return None
    path = Path(name)
    if path.suffix.lower() in kinds and Path(path.stem).suffix.lower() not in kinds:
        return path
    if path.suffix.lower() in kinds:  # Windows adds the filter's suffix to a typed one that it does not know
        path = path.with_suffix("")
    elif SUFFIX.fullmatch(path.suffix):
        refusal = f"{path.name} was not saved: the name must end in {' or '.join(kinds)}."
        again = ask(parent, refusal, Answer.Retry | Answer.Cancel) == Answer.Retry
        return ask_save_path(parent, title, str(path.with_suffix(next(iter(kinds)))), kinds) if again else None
    else:
        path = Path(name + filters.get(chosen, next(iter(kinds))))
    # The dialog asked about overwriting the name as typed, not this one.
    if path.exists() and ask(parent, f"{path.name} exists. Replace it?", Answer.Yes | Answer.No) != Answer.Yes:
        return None
    return path


def may_discard(parent: QWidget, question: str) -> bool:
    return ask(parent, question, Answer.Discard | Answer.Cancel) != Answer.Cancel


def ask(parent: QWidget, question: str, answers: Answer) -> Answer:
    box = QMessageBox(QMessageBox.Icon.Question, "svmviz", question, answers, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    if answers & Answer.Discard:
        box.button(Answer.Discard).setText("Discard")  # some systems call it "Close without Saving"
        box.setDefaultButton(Answer.Save if answers & Answer.Save else Answer.Cancel)
    if answers & Answer.NoToAll:
        box.button(Answer.NoToAll).setText("Discard all")
    answer = Answer(box.exec())
    box.deleteLater()
    return answer
