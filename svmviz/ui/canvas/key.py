"""The plot's line styles, and the legend that explains its marks."""

from dataclasses import dataclass, replace

from PySide6.QtGui import QPen

from svmviz.learning.capabilities import Capability
from svmviz.learning.tasks.task import Key
from svmviz.scene.scene import Scene
from svmviz.ui.canvas.new_rows import cross_hairs
from svmviz.ui.canvas.points import PointStyles, coloured_by_target, target_marker
from svmviz.ui.charts.legend import Entry
from svmviz.ui.charts.look import Look, faded
from svmviz.ui.charts.markers import Marker, side_marker

TAG_DASHES = ((), (4, 1.5), (1, 1), (5, 1, 1, 1), (2, 2.5))  # so that the boundaries differ in more than colour


@dataclass(frozen=True)
class Contents:
    """What the legend depends on. The fit is no part of it, or the plot would change size under the hand."""

    key: Key
    classes: tuple[tuple[int, str], ...]  # style and name
    target: str  # the column that colours the points, if one does
    capabilities: Capability
    fading: bool
    has_test_points: bool
    overlays: tuple[tuple[str, int, str], ...]  # label, colour and style
    slack: bool
    stretched: bool
    changed_rows: bool
    tag_boundaries: tuple[str, ...]
    clusters: str = ""  # their count, in a width that the fit does not change

    @staticmethod
    def of(
        scene: Scene, overlays: tuple[tuple[str, int, str], ...], slack: bool, stretched: bool, changed_rows: bool
    ) -> "Contents":
        target = scene.target_column if coloured_by_target(scene) else None
        return Contents(
            _key(scene),
            scene.labelling.legend if target is None else (),
            "" if target is None else scene.data.columns[target],
            scene.machine.capabilities,
            scene.hides_inputs and not scene.in_margin_view,
            bool(len(scene.test_rows)),
            overlays,
            slack,
            stretched,
            changed_rows,
            () if scene.opened or scene.in_margin_view else scene.tags,
        )

    def without(self, layers: frozenset[str]) -> "Contents":
        names = {
            "shading": ("tie",),
            "boundary": ("boundary",),
            "margins": ("margins", "contours"),
            "marks": ("wrong",),
        }
        return replace(
            self,
            key=replace(self.key, **{name: "" for layer in layers for name in names.get(layer, ())}),
            capabilities=Capability.NONE if "marks" in layers else self.capabilities,
            tag_boundaries=() if "boundary" in layers else self.tag_boundaries,
        )

    def without_answer(self) -> "Contents":
        key = replace(self.key, boundary="", margins="", contours="", tie="", pairs="", wrong="")
        return replace(self, key=key, capabilities=Capability.NONE, slack=False)


def _key(scene: Scene) -> Key:
    """The task's names, for the lines that this view draws."""
    key = (scene.machine.task if scene.opened else scene.task).key
    if not scene.has(Capability.MEMBERS):
        key = replace(key, tie="")
    if scene.in_margin_view and scene.has_lanes:
        lead = "y·f" if scene.has(Capability.MEMBERS) or scene.tags else "lead"
        key = replace(key, boundary=f"{lead} = 0", margins="y·f = ±1", tie="")
    elif coloured_by_target(scene):
        key = replace(key, boundary="", margins="")
    elif scene.has(Capability.TARGET):
        key = replace(key, contours="")
        key = replace(key, boundary="f = y", margins="f = y ± ε") if scene.in_margin_view else key
    return key if scene.machine.has(Capability.MARGIN) else replace(key, margins="")


def tie_colour(look: Look) -> str:
    return look.rule


def disorder_pen(look: Look) -> QPen:
    return look.pen(faded(look.alarm, 0.6))


def boundary_pen(look: Look) -> QPen:
    return look.pen(look.ink, 2.4)


def tag_pen(look: Look, tag: int) -> QPen:
    return look.pen(look.class_colour(tag), 2.4, TAG_DASHES[tag])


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
    if contents.clusters:
        entries.append((None, contents.clusters))
    if contents.target:
        ends = ((-1.0, "low"), (1.0, "high"))
        entries += [(target_marker(look, shade, styles.radius), f"{end} {contents.target}") for shade, end in ends]
    if contents.fading:
        pale = side_marker(look, 1, styles.radius)
        entries.append((replace(pale, fill=faded(look.muted, 0.35)), "far from the slice"))
    key = contents.key
    lines = (boundary_pen(look), key.boundary), (margin_pen(look), key.margins or key.contours)
    entries += [(pen, name) for pen, name in lines if name]
    entries += [(tag_pen(look, tag), f"edge of {name}") for tag, name in enumerate(contents.tag_boundaries)]
    if key.tie:
        entries.append((Marker("square", styles.radius * 1.3, tie_colour(look), None), key.tie))
    if key.pairs:
        entries.append((disorder_pen(look), key.pairs))
    if Capability.CAP in contents.capabilities:
        entries += [(styles.free, "free support vector"), (styles.bound, key.bound)]
    elif contents.capabilities & (Capability.SUPPORT_VECTORS | Capability.MISTAKES):
        entries.append((styles.free, "α ≠ 0"))
    entries += [(styles.wrong, key.wrong)] if key.wrong else []
    entries.append((styles.count, "coincident"))
    if contents.has_test_points:
        entries.append((styles.hollow(styles.sides[1]), "test point"))
    if contents.changed_rows:
        entries.append((styles.changed, "added or edited"))
    if contents.slack:
        entries.append((look.pen(look.alarm, 1.4), "slack"))
    for label, colour, style in contents.overlays:
        if style == "new rows":
            entries.append((cross_hairs(look, 0.8 * styles.radius), label))
            continue
        entries.append(
            (overlay_marker(look, colour, 7) if style == "marks" else overlay_pen(look, colour, style), label)
        )
    if contents.stretched:
        entries.append((Marker("↕", 13 * look.scale, look.ink, None), "axes stretched, unequal scale"))
    return entries


def overlay_marker(look: Look, colour: int, radius: float) -> Marker:
    return Marker("diamond", radius * look.scale, None, look.accents[colour], 2.2 * look.scale)
