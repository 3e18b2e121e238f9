"""The formats of figures, which can be checked before Qt is loaded to draw one."""

from pathlib import Path

from svmviz.scene.scene import InputError

FORMATS = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF document"}


def figure_suffix(path: Path) -> str:
    if (suffix := path.suffix.lower()) not in FORMATS:
        raise InputError(f"{path} must end in one of {', '.join(FORMATS)}")
    return suffix
