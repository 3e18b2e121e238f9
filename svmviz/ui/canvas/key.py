"""The plot's line styles, and the legend that explains its marks."""

from dataclasses import dataclass

from PySide6.QtGui import QPen

from svmviz.learning.model import Task
from svmviz.scene.scene import Scene
from svmviz.ui.canvas.points import PointStyles
from svmviz.ui.charts.legend import Entry
from svmviz.ui.charts.look import Look, faded
from svmviz.ui.charts.markers import Marker, side_marker

# What the solid line, the dashed lines and the red cross are.
_NAMES = {
    Task.CLASSES: ("f = 0", "f = ±1", "misclassified"),
    Task.MANY_CLASSES: ("class boundary", "", "misclassified"),
    Task.REGRESSION: ("f", "f ± ε", ""),
    Task.RANKING: ("", "level lines of f", ""),
    Task.ONE_CLASS: ("f = 0", "", "outlier"),
}


@dataclass(frozen=True)
class Contents:
    """What the legend depends on. The fit is no part of it, or the plot would change size under the hand."""

    task: Task
    classes: tuple[tuple[int, str], ...]  # style and name
    capped: bool
    has_test_points: bool
    overlays: tuple[tuple[str, int, str], ...]  # label, colour and style
    slack: bool


def class_entries(scene: Scene) -> tuple[tuple[int, str], ...]:
    if scene.shows_each_class:
        return tuple(enumerate(scene.data.classes[:10]))
    if not scene.uses_classes:
        return ((1, "point"),)
    negative, positive = scene.side_names
    return (1, "+1" if positive in ("+1", "1") else f"+1: {positive}"), (
        0,
        "−1" if negative == "-1" else f"−1: {negative}",
    )


def tie_colour(look: Look) -> str:
    return look.rule


def disorder_pen(look: Look) -> QPen:
    return look.pen(faded(look.alarm, 0.6))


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
    entries: list[Entry] = [(side_marker(look, style, styles.radius), name) for style, name in contents.classes]
    boundary, margins, wrong = _NAMES[contents.task]
    entries += [(pen, name) for pen, name in ((boundary_pen(look), boundary), (margin_pen(look), margins)) if name]
    if contents.task == Task.MANY_CLASSES:
        entries.append((Marker("square", styles.radius * 1.3, tie_colour(look), None), "tied vote"))
    if contents.task == Task.RANKING:
        entries.append((disorder_pen(look), "pair out of order"))
    entries += (
        [
            (styles.free, "free support vector"),
            (styles.bound, "bound (α at its cap)" if contents.task == Task.ONE_CLASS else "bound (α = C)"),
        ]
        if contents.capped
        else [(styles.free, "α ≠ 0")]
    )
    entries += [(styles.wrong, wrong)] if wrong else []
    entries.append((styles.count, "coincident"))
    if contents.has_test_points:
        entries.append((styles.hollow(styles.sides[1]), "test point"))
    if contents.slack:
        entries.append((look.pen(look.alarm, 1.4), "slack"))
    for label, colour, style in contents.overlays:
        entries.append(
            (overlay_marker(look, colour, 7) if style == "marks" else overlay_pen(look, colour, style), label)
        )
    return entries


def overlay_marker(look: Look, colour: int, radius: float) -> Marker:
    return Marker("diamond", radius * look.scale, None, look.accents[colour], 2.2 * look.scale)
