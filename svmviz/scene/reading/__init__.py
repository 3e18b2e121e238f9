"""The one reader behind File ▸ Open, drag and drop, paste and the command line.

bytes → `Table` (cells, whatever the format) → `Choice` (which columns) → `Imported` (a Scene, and notes).
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from svmviz.scene.lesson import Lesson
from svmviz.scene.lesson_file import LESSON_SUFFIX, is_lesson, lesson_from_json
from svmviz.scene.reading.containers import arff_table, matlab_table, workbook_table
from svmviz.scene.reading.table import MAX_BYTES, Table
from svmviz.scene.reading.text import decoded, delimited_table, is_arff, is_libsvm, libsvm_table
from svmviz.scene.scene import InputError, Scene
from svmviz.scene.scene_file import parsed, scene_from_json

SCENE_SUFFIX = ".svmviz"
_UNSUPPORTED = {
    b"\xd0\xcf\x11\xe0": "this is an old .xls or a password-protected workbook: save it as .xlsx or CSV",
    b"\x1f\x8b": "this file is compressed: unpack it first",
    b"BZh9": "this file is compressed: unpack it first",
    b"%PDF": "this is a PDF, not a table",
    b"\x89PNG": "this is an image, not a table",
}


class IsALesson(InputError):
    """A lesson, where points were wanted."""

    def __init__(self, path: Path, lesson: Lesson) -> None:
        super().__init__(
            f"{path}: this is a lesson, not a table or a scene. Open it alone in the window: svmviz LESSON"
        )
        self.path, self.lesson = path, lesson


@contextmanager
def naming(source: object) -> Iterator[None]:
    """Say which file an error is about."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
    except OSError as error:
        raise InputError(f"{source}: {error.strerror or error}") from error


def read(path: Path) -> Table | Scene:
    source = read_any(path)
    if isinstance(source, Lesson):
        raise IsALesson(path, source)
    return source


def read_any(path: Path) -> Table | Scene | Lesson:
    """The format is told from the content, because people's files have any extension or none."""
    with naming(path):
        with path.open("rb") as file:
            content = b"" if path.stat().st_size > MAX_BYTES else file.read(MAX_BYTES + 1)
        if max(path.stat().st_size, len(content)) > MAX_BYTES:
            raise InputError(f"the file is larger than the limit of {MAX_BYTES // 10**6} MB")
        for start, refusal in _UNSUPPORTED.items():
            if content.startswith(start):
                raise InputError(refusal)
        if content.startswith(b"PK\x03\x04"):
            return workbook_table(content)
        if content.startswith(b"MATLAB ") or path.suffix.lower() == ".mat":
            return matlab_table(content)
        suffix, text = path.suffix.lower(), decoded(content)
        return _from_json(text, suffix) if suffix in (SCENE_SUFFIX, LESSON_SUFFIX) else read_text(text)


def _from_json(text: str, suffix: str = "") -> Scene | Lesson:
    document = parsed(text)
    return lesson_from_json(document) if is_lesson(document) or suffix == LESSON_SUFFIX else scene_from_json(document)


def read_text(text: str) -> Table | Scene | Lesson:
    text = text.lstrip("\ufeff").rstrip("\x1a")
    if not text.strip():
        raise InputError("it is empty")
    if text.lstrip().startswith("{"):
        return _from_json(text)
    if is_arff(text):
        return arff_table(text)
    return libsvm_table(text) if is_libsvm(text) else delimited_table(text)
