"""What the user has made and not saved, on show or not: the way back to it, and the question on quitting."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtWidgets import QWidget

from svmviz.course.lesson import Lesson
from svmviz.scene.scene import Scene
from svmviz.ui.widgets import dialogs
from svmviz.ui.widgets.command import Command, Menu
from svmviz.ui.widgets.dialogs import Answer
from svmviz.ui.widgets.stock import as_caption

MENU = "File ▸ Unsaved work"
MOST_NAMED = 6


@dataclass(frozen=True)
class Work:
    key: Hashable  # the same from edit to edit
    name: str  # as it reads after "Save"
    content: Scene | Lesson
    on_show: bool
    show: Callable[[], Any]
    save: Callable[[], bool]  # once it is on show


def unsaved_menu(works: Sequence[Work]) -> Menu:
    entries: Menu = [
        Command(as_caption(work.name[0].upper() + work.name[1:]), "Go back to it", work.show) for work in works
    ]
    return entries or [Command("None", "Work that you leave unsaved is listed here", lambda: None, (), lambda: False)]


def may_quit(window: QWidget, works: Sequence[Work]) -> bool:
    """Each piece is put on show while it is asked about."""
    waiting = sorted(works, key=lambda work: not work.on_show)
    while waiting:
        work = waiting.pop(0)
        work.show()
        question, answers = f"Save {work.name} before closing?", Answer.Save | Answer.Discard | Answer.Cancel
        if waiting:
            names = [other.name for other in waiting[:MOST_NAMED]]
            more = [f"and {len(waiting) - MOST_NAMED} more"] if len(waiting) > MOST_NAMED else []
            question, answers = "\n  ".join([f"{question}\n\nAlso unsaved:", *names, *more]), answers | Answer.NoToAll
        answer = dialogs.ask(window, question, answers)
        if answer == Answer.NoToAll:
            return True
        if not (work.save() if answer == Answer.Save else answer == Answer.Discard):
            return False
    return True
