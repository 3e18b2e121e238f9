"""The plot's line styles, and the legend that explains its marks."""

from dataclasses import dataclass

from PySide6.QtGui import QPen

from svmviz.ui.canvas.points import PointStyles
from svmviz.ui.drawing.legend import Entry
from svmviz.ui.drawing.look import Look, faded


@dataclass(frozen=True)
class Contents:
    """What the legend depends on. The fit is no part of it, or the plot would change size under the hand."""

    side_names: tuple[str, str]
    has_test_points: bool
    overlays: tuple[tuple[str, int, bool], ...]  # label, colour, and whether it is a fan of many


def boundary_pen(look: Look) -> QPen:
    return look.pen(look.ink, 2.4)


def margin_pen(look: Look) -> QPen:
    return look.pen(look.ink, 1.0, (7, 4))  # Qt draws a line of one pixel several times faster


def overlay_pen(look: Look, colour: int, many: bool) -> QPen:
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
    return entries + [(overlay_pen(look, colour, many), label) for label, colour, many in contents.overlays]
