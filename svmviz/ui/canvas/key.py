"""The plot's line styles, and the legend that explains its marks."""

from dataclasses import dataclass

from PySide6.QtGui import QPen

from svmviz.ui.canvas.points import PointStyles
from svmviz.ui.drawing.legend import Entry
from svmviz.ui.drawing.look import Look, faded
from svmviz.ui.drawing.markers import Marker


@dataclass(frozen=True)
class Contents:
    """What the legend depends on. The fit is no part of it, or the plot would change size under the hand."""

    side_names: tuple[str, str]
    has_test_points: bool
    overlays: tuple[tuple[str, int, str], ...]  # label, colour and style
    slack: bool


def boundary_pen(look: Look) -> QPen:
    return look.pen(look.ink, 2.4)


def margin_pen(look: Look) -> QPen:
    return look.pen(look.ink, 1.0, (7, 4))  # Qt draws a line of one pixel several times faster


def overlay_pen(look: Look, colour: int, style: str) -> QPen:
    if style == "ghost":
        return look.pen(faded(look.accents[colour], 0.6), 3.0, (1, 1))
    many = style == "fan"
    return look.pen(faded(look.accents[colour], 0.55), 1.0) if many else look.pen(look.accents[colour], 2.2)


def legend_entries(look: Look, contents: Contents) -> list[Entry]:
    styles = PointStyles.of(look, 0)
    negative, positive = contents.side_names
    entries: list[Entry] = [
        (styles.sides[1], "+1" if positive in ("+1", "1") else f"+1: {positive}"),
        (styles.sides[0], "−1" if negative == "-1" else f"−1: {negative}"),
        (boundary_pen(look), "f = 0"),
        (margin_pen(look), "f = ±1"),
        (styles.free, "free support vector"),
        (styles.bound, "bound (α = C)"),
        (styles.wrong, "misclassified"),
        (styles.count, "coincident"),
    ]
    if contents.has_test_points:
        entries.append((styles.tests[1], "test point"))
    if contents.slack:
        entries.append((look.pen(look.alarm, 1.4), "slack"))
    for label, colour, style in contents.overlays:
        entries.append(
            (overlay_marker(look, colour, 7) if style == "marks" else overlay_pen(look, colour, style), label)
        )
    return entries


def overlay_marker(look: Look, colour: int, radius: float) -> Marker:
    return Marker("diamond", radius * look.scale, None, look.accents[colour], 2.2 * look.scale)
