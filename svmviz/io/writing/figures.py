"""A figure's page and its formats, which can be checked before Qt is loaded to draw one."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from svmviz.learning.parameters import Parameter
from svmviz.scene.scene import InputError

FORMATS = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF document"}
GIF = {".gif": "GIF animation"}
MM_PER_INCH, POINTS_PER_INCH = 25.4, 72
MAX_PIXELS = 100_000_000  # of a picture, and of all the frames of a GIF, which are in memory together

SIDE = Parameter("Size", "The page's width and height", (30, 1200), (30, 1200))
TYPE_SIZE = Parameter("Type", "The size of the numbers, the legend and the caption", (4, 72), (4, 72))
DPI = Parameter(
    "Resolution", "Of a PNG or GIF, and of the shading in an SVG or PDF", (50, 1200), (50, 1200), whole=True
)

# What can be left out of a plot, and then of any figure.
LAYERS = {
    "shading": "The colours behind the points",
    "boundary": "The line between the classes, or the fitted curve",
    "margins": "The dashed lines",
    "marks": "The rings, boxes and crosses on support vectors and errors",
    "legend": "The key to the points, lines and marks",
}
PARTS = LAYERS | {"title": "A line above the figure", "caption": "The settings and the result, below the figure"}


@dataclass(frozen=True)
class Page:
    width: float = 170  # in millimetres
    height: float = 120
    type_size: float = 9  # in points
    dpi: int = 300
    title: str = ""  # in place of the figure's own
    omitted: frozenset[str] = frozenset()  # of PARTS

    @property
    def pixels(self) -> tuple[int, int]:
        return round(self.width / MM_PER_INCH * self.dpi), round(self.height / MM_PER_INCH * self.dpi)

    def check_pixels(self, frames: int = 1) -> None:
        width, height = self.pixels
        if frames * width * height > MAX_PIXELS:
            what = f"{frames} frames of {width:,} × {height:,}" if frames > 1 else f"{width:,} × {height:,}"
            raise InputError(f"{what} pixels are more than {MAX_PIXELS:,}. Lower the resolution or the size")


PAGES = {
    "One column": Page(85, 70, 7, 600),
    "Two columns": Page(),
    "Slide": Page(254, 142.9, 14, 192),  # 1920 × 1080 pixels
    "Web page": Page(160, 120, 10, 127),  # 800 × 600
}
FIGURE_PAGE, ANIMATION_PAGE = PAGES["Two columns"], PAGES["Web page"]


def page_like(
    usual: Page,
    size: Sequence[float] | None,
    dpi: float | None,
    type_size: float | None,
    title: str | None,
    plain: bool,
    dashes: str = "",
) -> Page:
    """With what is asked for in place of the usual. `dashes` go before a setting's name in an InputError."""
    try:
        if size is not None and np.shape(size) != (2,):
            raise ValueError(f"{dashes}size must be a width and a height in millimetres, not {size!r}")
        sides = (usual.width, usual.height) if size is None else size
        width, height = (SIDE.checked(f"each side of {dashes}size, in millimetres,", side) for side in sides)
        dpi = DPI.checked(f"{dashes}dpi", usual.dpi if dpi is None else dpi)
        type_size = _type_size_for(width, height) if type_size is None else type_size
        type_size = TYPE_SIZE.checked(f"{dashes}type-size", type_size)
    except ValueError as error:
        raise InputError(str(error)) from error
    own = "" if title is None else str(title).strip()
    omitted = {"caption": plain, "title": not own and (plain or title is not None)}
    return Page(width, height, type_size, int(dpi), own, frozenset(part for part in omitted if omitted[part]))


def _type_size_for(width: float, height: float) -> float:
    """That of the named page of this size, or else in proportion, but never too small for print."""
    named = (page.type_size for page in PAGES.values() if (page.width, page.height) == (width, height))
    return next(named, min(max(round(min(width / 19, height / 10)), 7), TYPE_SIZE.limits[1]))


def figure_suffix(path: Path) -> str:
    if (suffix := path.suffix.lower()) not in FORMATS:
        raise InputError(f"{path} must end in one of {', '.join(FORMATS)}")
    return suffix
