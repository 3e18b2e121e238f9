"""Colours and sizes. Class colours are from Okabe and Ito's colour-blind-safe set."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPen

COLOURS = 10  # of classes, after which they come round again


@dataclass(frozen=True)
class _Themed:
    """An attribute of a style that gives one colour or the other."""

    light: str
    dark: str

    def __get__(self, style: "Style", owner: type) -> str:
        return self.dark if style.dark else self.light


@dataclass(frozen=True)
class Style:
    dark: bool = False
    scale: float = 1.0
    printed: bool = False  # in a file, where nothing can be clicked and the page may be scaled

    paper = _Themed("#ffffff", "#1b1e24")
    chrome = _Themed("#f2f3f5", "#272b33")
    ink = _Themed("#1a1d23", "#eceef2")
    muted = _Themed("#5b6370", "#a5adba")
    rule = _Themed("#ced3da", "#444b57")
    highlight = _Themed("#c2188f", "#ff79d0")
    warning = _Themed("#fff3cd", "#4d4120")
    alarm = _Themed("#b3121f", "#ff7b7b")

    @property
    def sides(self) -> tuple[str, str]:
        """The colours of the −1 and the +1 class."""
        return ("#f0a030", "#56b4e9") if self.dark else ("#e07b00", "#0072b2")

    @property
    def class_colours(self) -> tuple[str, ...]:
        blue = "#7f8cff" if self.dark else "#56b4e9"
        return (*self.sides, "#009e73", "#cc79a7", "#b59f00", blue, "#d55e00", "#8e6bd6", "#8c8c8c", "#a9744f")

    def class_colour(self, style: int) -> str:
        return self.class_colours[style % COLOURS]

    def tag_colour(self, tag: int) -> str:
        """The fifth class's olive would not be told from the first's orange, which it touches on a marker."""
        return self.class_colour((0, 1, 2, 3, 7)[tag])

    def wash(self, style: int, strength: float) -> float:
        """Print may be in grey, where classes' shades differ only if their strengths do."""
        return strength * ((0.65, 1.4, 1.15, 0.8)[style % COLOURS % 4] if self.printed else 1)

    @property
    def accents(self) -> tuple[str, ...]:
        """For lines that are not the machine's own."""
        light = ("#00875f", "#7b3fc4", "#b3121f", "#8a6d00", "#008b9e", "#5b6370")
        return ("#3ddca4", "#bd93ff", "#ff7b7b", "#e6cf4d", "#4dd9ec", "#a5adba") if self.dark else light

    def font(self, size: float = 13, bold: bool = False) -> QFont:
        font = QFont()
        font.setPixelSize(max(round(size * self.scale), 1))
        font.setBold(bold)
        if self.printed:
            font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        return font

    def hint(self, text: str) -> str:
        """Words about the mouse, which only the screen shows."""
        return "" if self.printed else text

    def pen(self, colour: str, width: float = 1.0, dashes: tuple[float, ...] = ()) -> QPen:
        """Never cosmetic, so that lines keep their weight in exports and on HiDPI screens."""
        pen = QPen(QColor(colour), width * self.scale, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap)
        if dashes:
            pen.setDashPattern(list(dashes))
        return pen


def faded(colour: str, opacity: float) -> str:
    return f"#{round(255 * opacity):02x}{colour[1:]}"
