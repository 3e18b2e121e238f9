"""The one reader behind File ▸ Open, drag and drop, paste and the command line.

bytes → `Table` (cells, whatever the format) → `Choice` (which columns) → `Imported` (a Scene, and notes).
"""

from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any

from svmviz.io.reading.matlab import matlab_table
from svmviz.io.reading.table import MAX_BYTES, Table
from svmviz.io.reading.text import decoded, text_table
from svmviz.io.reading.weka import arff_table, is_arff
from svmviz.io.reading.workbook import XLS_START, ZIP_START, workbook_table
from svmviz.io.scene_file import MAX_DOCUMENT_BYTES, parsed, scene_from_json
from svmviz.scene.scene import InputError, Scene

SCENE_SUFFIX = ".svmviz"
LESSON_SUFFIX, LESSON_FORMAT = ".svmlesson", "svmviz-lesson"  # known here only to be refused
_PIECE_BYTES = 2**16
_UNSUPPORTED = {
    b"Octave-1-": "this is Octave's binary format: in Octave, save it with the option -v7",
    b"\x1f\x8b": "this file is compressed: unpack it first",
    b"BZh9": "this file is compressed: unpack it first",
    b"%PDF": "this is a PDF, not a table",
    b"\x89PNG": "this is an image, not a table",
}


class IsALesson(InputError):
    """It carries what was read, for a caller that can open one: a pipe cannot be read twice."""

    def __init__(self, document: Any, path: Path | None) -> None:
        super().__init__("this is a lesson, not a table or a scene. Open it alone in the window: svmviz LESSON")
        self.document, self.path = document, path


@contextmanager
def naming(source: object) -> Iterator[None]:
    """Say which file an error is about."""
    try:
        yield
    except InputError as error:
        error.args = (f"{source}: {error}",)
        raise
    except OSError as error:
        raise InputError(f"{source}: {error.strerror or error}") from error


def read(path: Path, sheet: str | None = None) -> Table | Scene:
    """The format is told from the content, because people's files have any extension or none."""
    with naming(path):
        content, suffix = _content(path), path.suffix.lower()
        for start, refusal in _UNSUPPORTED.items():
            if content.startswith(start):
                raise InputError(refusal)
        if content.startswith((ZIP_START, XLS_START)):
            return workbook_table(content, sheet)
        if sheet is not None:
            raise InputError(f"it is no workbook, so it has no sheet {sheet!r}")
        # Text may have that title or that suffix too, but only a MAT-file's header holds a zero.
        if (content.startswith(b"MATLAB ") or suffix == ".mat") and b"\0" in content[:128]:
            return matlab_table(content)
        text = decoded(content)
        return _from_json(text, path) if suffix in (SCENE_SUFFIX, LESSON_SUFFIX) else read_text(text, path)


def _content(path: Path) -> bytes:
    with path.open("rb") as file:
        is_json = file.peek(1).removeprefix(BOM_UTF8).lstrip().startswith(b"{")
        limit = MAX_DOCUMENT_BYTES if is_json else MAX_BYTES
        size, content = path.stat().st_size, BytesIO()
        # In pieces, since a read reserves all that it asks for, and a pipe does not tell its size.
        while size <= limit and (piece := file.read(_PIECE_BYTES)):
            content.write(piece)
            size = max(size, content.tell())
    if size > limit:
        raise InputError(f"the file is larger than the limit of {limit // 10**6} MB")
    return content.getvalue()


def _from_json(text: str, path: Path | None) -> Scene:
    document = parsed(text)
    says_so = isinstance(document, dict) and document.get("format") == LESSON_FORMAT
    if says_so or (path and path.suffix.lower() == LESSON_SUFFIX):
        raise IsALesson(document, path)
    return scene_from_json(document)


def read_text(text: str, path: Path | None = None) -> Table | Scene:
    text = text.lstrip("\ufeff").rstrip("\x1a")
    if not text.strip():
        raise InputError("it is empty")
    if text.lstrip().startswith("{"):
        return _from_json(text, path)
    return arff_table(text) if is_arff(text) else text_table(text)
