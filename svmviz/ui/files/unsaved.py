"""What the user has made and not saved: the way back to it, the question on quitting, and its safety copies."""

import secrets
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from PySide6.QtCore import QLockFile, QObject, QTimer
from PySide6.QtWidgets import QWidget

from svmviz.course.lesson import Lesson
from svmviz.course.lesson_file import lesson_from_text, lesson_to_text
from svmviz.io.reading import LESSON_SUFFIX, SCENE_SUFFIX
from svmviz.io.scene_file import scene_from_text, scene_to_text
from svmviz.io.writing.atomic import write_file
from svmviz.scene.scene import InputError, Scene
from svmviz.ui.state.preferences import home
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.state.worker import Worker
from svmviz.ui.widgets import dialogs
from svmviz.ui.widgets.command import Command, Menu
from svmviz.ui.widgets.dialogs import Answer
from svmviz.ui.widgets.stock import as_caption

MENU = "File ▸ Unsaved work"
MOST_NAMED = 6
DELAY_MS = 700
STALE_MS = 1000
TOPIC = "recovery"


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


class Copies:
    """The files of one window, living or not.

    Its copies and its lock begin with one token. Copies whose lock can be taken have lost their window."""

    def __init__(self, token: str) -> None:
        self._folder, self._token = home() / "unsaved", token
        self.lock = QLockFile(str(self._folder / f"{token}.lock"))
        # Only age makes another host's lock stale. A living window's is safe at any age: Qt has the system lock it too.
        self.lock.setStaleLockTime(STALE_MS)
        self._numbers = count()
        self._written: dict[Hashable, tuple[Path, Scene | Lesson]] = {}

    @staticmethod
    def orphaned() -> list["Copies"]:
        """Oldest first."""
        tokens = {path.name.partition(".")[0] for path in (home() / "unsaved").glob("*.svm*")}
        return sorted((copies for copies in map(Copies, tokens) if copies.is_free()), key=Copies.last_changed)

    def is_free(self) -> bool:
        free = self.lock.tryLock(0)
        self.lock.unlock()
        return free

    def paths(self) -> list[Path]:
        """Oldest first."""
        return sorted(self._folder.glob(f"{self._token}.*svm*"), key=_changed_at)

    def last_changed(self) -> float:
        return max(map(_changed_at, self.paths()), default=0.0)

    def keep(self, works: list[Work]) -> None:
        """Nothing is deleted until all is written, as the edits in an old copy may have moved to a new one."""
        for work in sorted(works, key=lambda work: work.on_show):
            path, written = self._written.get(work.key, (None, None))
            # Where a shared folder passes no locks between hosts, a window on another one may have taken the copy.
            if (content := work.content) != written or not (path and path.exists()):
                suffix = SCENE_SUFFIX if isinstance(content, Scene) else LESSON_SUFFIX
                path = path or self._folder / f"{self._token}.{next(self._numbers)}{suffix}"
                self._folder.mkdir(parents=True, exist_ok=True)
                self.lock.tryLock(0)
                write_file(path, scene_to_text(content) if isinstance(content, Scene) else lesson_to_text(content))
                self._written[work.key] = path, content
        for key in self._written.keys() - {work.key for work in works}:
            with suppress(OSError):  # Windows deletes no file that another program has open, so it is tried again
                self._written[key][0].unlink(missing_ok=True)
                del self._written[key]


def _changed_at(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:  # another window has just recovered it
        return 0.0


def _delete(paths: list[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            path.unlink()


class Recovery(QObject):
    """Keeps a copy of each piece of unsaved work, and offers what a killed process left behind."""

    def __init__(
        self,
        window: QObject,
        state: WindowState,
        work: Callable[[], list[Work]],
        take: Callable[[Scene | Lesson], None],
    ) -> None:
        """`take` puts something on show as unsaved work."""
        super().__init__(window)
        self._state, self._work, self._take = state, work, take
        self.copies = Copies(secrets.token_hex(8))
        # Their files go once this window has its own copies of them, and till then no other window offers them.
        self._recovered: dict[Copies, list[Path]] = {}
        self._complained = False
        self._worker = Worker(self)
        self._worker.finished.connect(self._report)
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self.keep)

    def keep_soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def keep(self) -> None:
        if self._state.document.in_gesture:
            self._timer.start()  # writing thousands of rows would cost the drag a frame
        else:
            self._timer.stop()
            self._worker.submit(partial(self._write, self._work(), dict(self._recovered)))

    def _write(self, works: list[Work], recovered: dict[Copies, list[Path]]) -> str:
        try:
            self.copies.keep(works)
        except (OSError, InputError) as error:
            return str(error)
        for paths in recovered.values():
            _delete(paths)
        return ""

    def _report(self, failure: str) -> None:
        if failure and not self._complained:
            self._complained = True
            self._state.messages.notify(f"No safety copy of unsaved work can be kept ({failure}). Save often.")

    def offer(self) -> None:
        """One window's work at a time, the newest first. Closing the offer keeps it for the next start."""
        if not (orphans := Copies.orphaned()):
            return
        copies = orphans.pop()
        pieces = f"{len(copies.paths())} pieces of " if len(copies.paths()) > 1 else ""
        changed = datetime.fromtimestamp(copies.last_changed())
        text = f"svmviz stopped with {pieces}unsaved work, last changed {changed:%d %b at %H:%M}."
        text += " Another window's is offered next." if orphans else ""
        offers = {"Recover": partial(self._recover, copies), "Discard": partial(self._discard, copies)}
        self._state.messages.notify(text, offers, TOPIC)

    def _recover(self, copies: Copies) -> None:
        recovered, damaged = [], {}
        for path in copies.paths() if copies.lock.tryLock(0) else ():
            try:
                read = scene_from_text if path.suffix == SCENE_SUFFIX else lesson_from_text
                self._take(read(path.read_text("utf-8")))
                recovered.append(path)
            except (OSError, ValueError) as error:
                damaged[path] = f"{path}: {error}."
        self._recovered[copies] = recovered
        self.keep()
        if len(self._work()) > 1:
            self._state.messages.notify(f"The rest is under {MENU}.")
        if damaged:
            discard = {"Discard": partial(_delete, list(damaged))}
            self._state.messages.notify(" ".join(damaged.values()), discard, "damaged copies")
        self.offer()

    def _discard(self, copies: Copies) -> None:
        if copies.is_free():
            _delete(copies.paths())
        self.offer()

    def close(self) -> None:
        self._timer.stop()
        self._worker.close()
        self._write([], self._recovered)
        for copies in (self.copies, *self._recovered):
            copies.lock.unlock()
