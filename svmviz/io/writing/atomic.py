"""A file is written whole or not at all."""

import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

from svmviz.scene.scene import InputError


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
