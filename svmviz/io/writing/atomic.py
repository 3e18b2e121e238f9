"""A file, or a folder of files that belong together, is written whole or not at all."""

import os
import re
import secrets
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from svmviz.learning.progress import checkpoint
from svmviz.scene.scene import InputError

_LEFT_BY_FILE_MANAGERS = r"\..*|Thumbs\.db|desktop\.ini"


def write_file(path: Path, content: bytes | str) -> None:
    """Write beside the target, flush to disk, and only then take its place."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{secrets.token_hex(6)}.tmp"
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise OSError(0, "it is read-only, or not an ordinary file")
        with draft.open("xb") as file:
            file.write(content.encode(errors="replace") if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"{path} was not written: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def check_empty(folder: Path) -> None:
    """It need not exist yet. What a file manager may leave anywhere does not count."""
    try:
        names = sorted(path.name for path in folder.iterdir() if not re.fullmatch(_LEFT_BY_FILE_MANAGERS, path.name))
    except FileNotFoundError:
        return
    except OSError as error:
        raise InputError(f"{folder} cannot be used as a folder: {error.strerror or error}") from error
    if names:
        more = f" and {len(names) - 1:,} more" * (len(names) > 1)
        raise InputError(f"{folder} already holds {names[0]}{more}. Choose a new or empty folder")


def write_folder(folder: Path, files: Mapping[str, bytes | str]) -> None:
    check_empty(folder)
    is_new, written = not folder.exists(), []
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder} was not made: {error.strerror or error}") from error
    try:
        for name, content in files.items():
            checkpoint()
            write_file(folder / name, content)
            written.append(folder / name)
    except BaseException:
        with suppress(OSError):
            for path in written:
                path.unlink()
            if is_new:
                folder.rmdir()
        raise
