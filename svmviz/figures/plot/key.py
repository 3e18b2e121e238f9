"""The plot's line styles, and the legend that explains its marks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPen

from svmviz.analysis.clusters import MAX_CLUSTERED
from svmviz.analysis.surface import Surface
from svmviz.figures.charts.legend import LONGEST_NAME, Entry, Legend
from svmviz.figures.charts.markers import Marker, side_marker
from svmviz.figures.charts.style import COLOURS, Style, faded
from svmviz.figures.plot.points import PointStyles, at_filled, coloured_by_target, cross_hairs, fades, target_marker
from svmviz.figures.plot.shading import tie_marker
from svmviz.learning.arrays import Floats
from svmviz.learning.capabilities import Capability
from svmviz.learning.model import Role
from svmviz.learning.tasks.task import Key
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene

CLASS_ROOM, MARKER_ROOM = 240, 6  # in characters: about three rows of the legend
TAG_DASHES = ((), (4, 1.5), (1, 1), (5, 1, 1, 1), (2, 2.5))  # so that the boundaries differ in more than colour


@dataclass(frozen=True)
class Contents:
    """The entries of a legend. One whose name is empty is left out."""

    key: Key
    classes: tuple[tuple[int, str], ...]  # style and name
    target: str  # the column that colours the points, if one does
    free: str  # what a ring means
    fading: bool
    has_test_points: bool
    overlays: tuple[tuple[str, int, str], ...]  # label, colour and style
    slack: bool
    stretched: bool
    changed_rows: bool
    tag_boundaries: tuple[str, ...]
    filled: bool
    coincident: bool = True
    graph: bool = False
    unlisted: str = ""  # stands for classes that are too many to list
    clusters: str = ""  # their count, in a width that the fit does not change

    @staticmethod
    def of(
        scene: Scene, overlays: tuple[tuple[str, int, str], ...], slack: bool, stretched: bool, changed_rows: bool
    ) -> "Contents":
        """All that any fit of the scene could draw."""
        target = scene.target_column if coloured_by_target(scene) else None
        weighted = scene.machine.capabilities & (Capability.SUPPORT_VECTORS | Capability.MISTAKES)
        classes, unlisted = _classes(scene) if target is None else ((), "")
        return Contents(
            _key(scene),
            classes,
            "" if target is None else scene.data.columns[target],
            "free support vector" if scene.machine.has(Capability.CAP) else "α ≠ 0" if weighted else "",
            fades(scene),
            bool(len(scene.test_rows)),
            overlays,
            slack,
            stretched,
            changed_rows,
            () if scene.opened or scene.projection.in_margin_view else scene.tags,
            bool(at_filled(scene).any()),
            graph=scene.projection.graphs_f,
            unlisted=unlisted,
        )

    def without(self, layers: frozenset[str]) -> "Contents":
        names = {
            "shading": ("tie",),
            "boundary": ("boundary",),
            "margins": ("margins", "contours"),
            "marks": ("wrong", "bound"),
        }
        return replace(
            self,
            key=replace(self.key, **{name: "" for layer in layers for name in names.get(layer, ())}),
            free="" if "marks" in layers else self.free,
            tag_boundaries=() if "boundary" in layers else self.tag_boundaries,
        )

    def of_points(self, scene: Scene, places: Floats) -> "Contents":
        """Without the kinds of point that the plot has none of."""
        labels = scene.data.labels[scene.all_rows[: len(places)]]
        styles = scene.labelling.styles(np.flatnonzero(np.bincount(labels)))
        if scene.tags:  # a tag's entry stands for every set that has it
            carried = np.bitwise_or.reduce(labels)
            classes = tuple(entry for tag, entry in enumerate(self.classes) if carried >> tag & 1)
        else:
            classes = tuple(entry for entry in self.classes if entry[0] in styles)
        some, changes = bool(len(places)), scene.data.changes
        return replace(
            self,
            classes=classes,
            target=self.target * some,
            fading=self.fading and some,
            has_test_points=self.has_test_points and some,
            changed_rows=some and changes is not None and bool(changes[scene.all_rows].any()),
        )

    def of_fit(self, result: Result | None) -> "Contents":
        """Without the marks that this fit gives no point. A hidden answer is no fit, so nothing gives it away."""
        model = result.focus.model if result else None
        if result is None or model is None:
            return replace(self, key=replace(self.key, pairs="", wrong="", bound=""), free="", slack=False)
        wrong = result.focus.wrong.any() or (result.test_wrong is not None and result.test_wrong.any())
        key = replace(
            self.key,
            pairs=self.key.pairs if len(result.disordered) else "",
            wrong=self.key.wrong if wrong else "",
            bound=self.key.bound if (model.roles == Role.BOUND).any() else "",
        )
        slack = self.slack and bool((model.slack > 0).any())
        return replace(self, key=key, free=self.free if (model.roles == Role.FREE).any() else "", slack=slack)

    def of_surface(self, surface: Surface | None) -> "Contents":
        """Without the lines and the ties that do not come into view."""
        if surface is None:
            key = replace(self.key, boundary="", margins="", contours="", tie="")
            return replace(self, key=key, tag_boundaries=(), graph=False)
        key = self.key if surface.boundary else replace(self.key, boundary="")
        key = key if surface.margins else replace(key, margins="", contours="")
        key = key if surface.has_ties else replace(key, tie="")
        edges = zip(self.tag_boundaries, surface.tag_boundaries, strict=False)
        return replace(self, key=key, tag_boundaries=tuple(name if lines else "" for name, lines in edges))


def cluster_count(scene: Scene, result: Result | None) -> str:
    """For the legend; empty if no clusters are wanted. Its width is the same for any fit, so the plot stays put."""
    if not scene.has(Capability.CLUSTERS):
        return ""
    if not scene.has_coordinates:
        return "no clusters without coordinates"
    if len(scene.rows) > MAX_CLUSTERED:
        return f"no clusters past {MAX_CLUSTERED:,} points"
    count = "\N{FIGURE DASH}" if result is None or result.clusters is None else str(result.clusters.max() + 1)
    return "clusters: " + count.ljust(len(str(len(scene.rows))), "\N{FIGURE SPACE}")


def _classes(scene: Scene) -> tuple[tuple[tuple[int, str], ...], str]:
    """The classes to list, and words for the others if all would swamp the plot."""
    classes = scene.labelling.legend
    if len(classes) <= COLOURS or sum(min(len(name), LONGEST_NAME) + MARKER_ROOM for _, name in classes) <= CLASS_ROOM:
        return classes, ""
    present = len(np.unique(scene.data.labels[scene.all_rows]))
    listed = tuple(entry for entry in classes if entry[0] in (scene.opened or ()))
    return listed, f"{present - len(listed)} {'other ' * bool(listed)}classes"


def _key(scene: Scene) -> Key:
    """The task's names, for the lines that this view draws."""
    key = (scene.machine.task if scene.opened else scene.task).key
    if not scene.has(Capability.MEMBERS):
        key = replace(key, tie="")
    if not scene.machine.has(Capability.CAP):
        key = replace(key, bound="")
    if scene.projection.in_margin_view and scene.projection.has_lanes:
        lead = "y·f" if scene.has(Capability.MEMBERS) or scene.tags else "lead"
        key = replace(key, boundary=f"{lead} = 0", margins="y·f = ±1", tie="")
    elif coloured_by_target(scene):
        key = replace(key, boundary="", margins="")
    elif scene.has(Capability.TARGET):
        key = replace(key, contours="")
        key = replace(key, boundary="f = y", margins="f = y ± ε") if scene.projection.in_margin_view else key
    return key if scene.machine.has(Capability.MARGIN) else replace(key, margins="")


def disorder_pen(style: Style) -> QPen:
    return style.pen(faded(style.alarm, 0.6))


def slack_pen(style: Style) -> QPen:
    return style.pen(style.alarm, 1.4)


def boundary_pen(style: Style, regions: int = 2) -> QPen:
    """Round many regions, the usual weight would bury the points."""
    return style.pen(style.ink, 2.4 if regions <= COLOURS else 1.3)


def graph_pen(style: Style) -> QPen:
    return style.pen(style.accents[0], 2.4)


def tag_pen(style: Style, tag: int) -> QPen:
    return style.pen(style.tag_colour(tag), 2.4, TAG_DASHES[tag])


def margin_pen(style: Style) -> QPen:
    return style.pen(style.ink, 1.0, (7, 4))  # Qt draws a line of one pixel several times faster


def overlay_pen(style: Style, colour: int, line_style: str) -> QPen:
    if line_style == "ghost":
        return style.pen(faded(style.accents[colour], 0.6), 3.0, (1, 1))
    many = line_style == "fan"
    return style.pen(faded(style.accents[colour], 0.55), 1.0) if many else style.pen(style.accents[colour], 2.2)


def legend_entries(style: Style, contents: Contents) -> list[Entry]:
    styles = PointStyles.of(style, 0)
    key, radius, marker = contents.key, styles.radius, side_marker(style, 1, styles.radius)
    entries: list[Entry] = [(side_marker(style, class_style, radius), name) for class_style, name in contents.classes]
    entries += [(None, words) for words in (contents.unlisted, contents.clusters) if words]
    if contents.target:
        ends = ((-1.0, "low"), (1.0, "high"))
        entries += [(target_marker(style, shade, radius), f"{end} {contents.target}") for shade, end in ends]
    possible: list[Entry] = [
        (replace(marker, fill=faded(style.muted, 0.35)), "far from the slice" * contents.fading),
        (graph_pen(style), "f(x)" * contents.graph),
        (boundary_pen(style), key.boundary),
        (margin_pen(style), key.margins or key.contours),
        *((tag_pen(style, tag), name and f"edge of {name}") for tag, name in enumerate(contents.tag_boundaries)),
        (tie_marker(style), key.tie),
        (disorder_pen(style), key.pairs),
        (styles.free, contents.free),
        (styles.bound, key.bound),
        (styles.wrong, key.wrong),
        (replace(styles.stacked, radius=2 * style.scale), "points coincide" * contents.coincident),
        (styles.hollow(marker), "test point" * contents.has_test_points),
        (styles.changed, "added or edited" * contents.changed_rows),
        (styles.filled, "drawn at a filled gap" * contents.filled),
        (slack_pen(style), "slack" * contents.slack),
    ]
    entries += [entry for entry in possible if entry[1]]
    for label, colour, line_style in contents.overlays:
        marks = {"new rows": cross_hairs(style, 0.8 * radius), "marks": overlay_marker(style, colour, 7)}
        entries.append((marks.get(line_style) or overlay_pen(style, colour, line_style), label))
    if contents.stretched:
        entries.append((Marker("↕", 13 * style.scale, style.ink, None), "axes stretched, unequal scale"))
    return entries


def legend_over(box: QRectF, style: Style, rooms: Sequence[Contents], shown: Sequence[Contents]) -> Legend:
    """One legend for the plots in `box`. It lists what is `shown`, and is as high as it would be for `rooms`."""
    above = box.adjusted(-56 * style.scale, -4 * style.scale, 0, 0)
    possible = merged_entries(style, rooms)
    drawn = merged_entries(style, shown)
    legend = Legend.in_rows([entry for entry in possible if entry in drawn], above, style)
    return replace(legend, height=Legend.in_rows(possible, above, style).height if possible else 0)


def merged_entries(style: Style, several: Sequence[Contents]) -> list[Entry]:
    entries: list[Entry] = []
    for contents in several:
        entries += [entry for entry in legend_entries(style, contents) if entry not in entries]
    return entries


def overlay_marker(style: Style, colour: int, radius: float) -> Marker:
    return Marker("diamond", radius * style.scale, None, style.accents[colour], 2.2 * style.scale)
