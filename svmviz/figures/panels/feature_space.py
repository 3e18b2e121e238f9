"""The points in feature space, where the boundary is flat: as a picture, or as a table of Φ(x)."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import combinations, product

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath

from svmviz.analysis.lift import FeatureTable, Lift, feature_table, has_second_map, lift_of
from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.charts.frame import nearest
from svmviz.figures.charts.labels import Label, draw_labels
from svmviz.figures.charts.lines import draw_segments, polygon
from svmviz.figures.charts.markers import draw_in_styles
from svmviz.figures.charts.style import Style, faded
from svmviz.figures.charts.table import TableFigure
from svmviz.figures.charts.text import Writer
from svmviz.figures.options import between, option, with_result
from svmviz.figures.panels.feature_plane import FeaturePlaneFigure
from svmviz.figures.panels.panel import LONGEST_VECTOR, TOO_LARGE, Computed, Hit, Panel, ViewState
from svmviz.figures.plot.points import PointStyles
from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.capabilities import Capability
from svmviz.learning.kernels.mercer import evenly_spaced
from svmviz.report.sentences import SECOND_MAP_NAMES, lift_caption, lift_names
from svmviz.report.words import number, vector
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene

TURN, TILT = 0.45, 0.25
SAME_PLACE = 1e-7  # of the box, in which rounding alone can part two images
MOST_NAMED = 3
MAX_COUNTS_WRITTEN = 16
VIEWS = {"picture": "Picture", "table": "Table of Φ"}
MAPS = {False: "Φ = (x₁², √2x₁x₂, x₂²)", True: "Φ = (x₁² − x₂², 2x₁x₂, x₁² + x₂²)/√2"}
CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))
EDGES = np.array([pair for pair in combinations(CORNERS, 2) if np.count_nonzero(pair[0] != pair[1]) == 1])
MOST_POINTS = 4
MOST_FEATURES = 6
SUBSCRIPTS = "₁₂₃₄₅₆"
NO_MAP = "This kernel has no short list of features to write out. Try the linear kernel, or a polynomial of low degree."


@dataclass(frozen=True, eq=False)
class UnitCube:
    """A lift with each axis stretched to run from −1 to 1, which keeps a plane flat."""

    lift: Lift
    places: Floats
    plane: Floats | None
    surface: list[Floats]  # the parts of its mesh that are in the box
    firsts: Ints  # for each place, the first that coincides with it


def _inside_the_box(lines: Floats) -> list[Floats]:
    runs = []
    for line in lines:
        inside = np.flatnonzero((np.abs(line) <= 1).all(axis=1))
        runs += [line[run] for run in np.split(inside, np.flatnonzero(np.diff(inside) > 1) + 1) if len(run) > 1]
    return runs


def unit_cube(result: Result, second_map: bool = False) -> UnitCube | str:
    """The picture, or why there is none."""
    sample = result.scene.sample
    if len(sample.signs) < 2:
        return "The points will be shown in the kernel's feature space, where the boundary is flat."
    if fault := sample.kernel.has_given_map and sample.kernel.fault(sample.scaled, sample.scaled[:0]):
        return fault
    if sample.overflows:
        return TOO_LARGE
    lift = lift_of(sample, result.model, second_map)
    low, high = lift.coordinates.min(axis=0), lift.coordinates.max(axis=0)
    middle, half = (low + high) / 2, 0.55 * (high - low)
    half = np.where(half > 1e-12 * half.max(), half, half.max() or 1.0)
    plane = None if lift.plane is None else np.append(lift.plane[:3] * half, lift.plane[3] + lift.plane[:3] @ middle)
    places = (lift.coordinates - middle) / half
    _, firsts, kinds = np.unique(np.rint(places / SAME_PLACE) + 0.0, axis=0, return_index=True, return_inverse=True)
    return UnitCube(lift, places, plane, _inside_the_box((lift.surface - middle) / half), firsts[kinds.ravel()])


def section(plane: Floats) -> Floats:
    """The corners, in order, of the polygon in which a plane cuts the box."""
    values = EDGES @ plane[:3] + plane[3]
    cut = (values[:, 0] > 0) != (values[:, 1] > 0)
    starts, ends, before, after = EDGES[cut, 0], EDGES[cut, 1], values[cut, :1], values[cut, 1:]
    corners = starts + (ends - starts) * before / (before - after)
    if not len(corners):
        return corners
    flat = np.delete(corners - corners.mean(axis=0), np.abs(plane[:3]).argmax(), axis=1)
    return corners[np.argsort(np.arctan2(flat[:, 1], flat[:, 0]))]


def rotation(turn: float, tilt: float) -> Floats:
    """Its rows point right, up and at the viewer."""
    right, level = np.array([math.cos(turn), math.sin(turn), 0]), np.array([math.sin(turn), -math.cos(turn), 0])
    towards = level * math.cos(tilt) + (0, 0, math.sin(tilt))
    return np.array([right, np.cross(towards, right), towards])


@dataclass(frozen=True, eq=False)
class FeatureSpaceFigure:
    scene: Scene
    box: UnitCube
    rotation: Floats
    highlighted: Ints

    @property
    def caption(self) -> str:
        lift, total = self.box.lift, len(self.scene.signs)
        some = f" ({len(lift.indices):,} of {total:,} points)" if len(lift.indices) < total else ""
        plane = "" if lift.plane is None else "Plane: f = 0.".replace(" ", "\N{NO-BREAK SPACE}")
        mesh = "Curve: the input line." if len(self.scene.input_names) == 1 else "Mesh: the input plane."
        mesh = mesh.replace(" ", "\N{NO-BREAK SPACE}") if self.box.surface else ""
        return " ".join(filter(None, (f"{lift_caption(lift)}{some}.", plane, mesh)))

    def pixels(self, places: Floats, rect: QRectF, style: Style) -> Floats:
        room = rect.adjusted(0, 2, 0, -30 * style.scale)
        unit = max(min(room.width() / 4.4, room.height() / 3), 5)
        across = min(1.4 * unit, max(room.width() / 4.4, 5))
        return places @ self.rotation[:2].T * (across, -unit) + (room.center().x(), room.center().y())

    def hit(self, position: QPointF, rect: QRectF, style: Style) -> Hit:
        lift, rows = self.box.lift, nearest(self.pixels(self.box.places, rect, style), position)
        found = tuple(int(lift.indices[row]) for row in rows)
        together = lift.indices[np.isin(self.box.firsts, self.box.firsts[list(rows)])].tolist()
        more = [f"{len(together) - MOST_NAMED:,} more share this image"] * (len(together) > MOST_NAMED)
        return found, "; ".join([*map(self._where, together[:MOST_NAMED]), *more])

    def _where(self, index: int) -> str:
        name, inputs = f"#{self.scene.numbers[index]}", self.scene.inputs[index]
        spelled = len(inputs) <= LONGEST_VECTOR and self.scene.has_coordinates
        return f"{name} is at {vector(inputs)}" if spelled else f"Point {name}"

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        box, project = self.box, partial(self.pixels, rect=rect, style=style)
        draw_segments(painter, style.pen(style.rule), project(EDGES[:, 0]), project(EDGES[:, 1]))
        mesh = QPainterPath()
        for line in box.surface:
            mesh.addPolygon(polygon(project(line)))
        painter.strokePath(mesh, style.pen(faded(style.accents[0], 0.45)))
        self._name_axes(painter, project, rect, style)
        pixels, kinds = project(box.places), self.scene.styles[box.lift.indices]
        styles = PointStyles.of(style, max(len(pixels), 200))

        def draw_points(chosen: np.ndarray) -> None:
            draw_in_styles(painter, style, pixels[chosen], kinds[chosen], styles.radius)

        behind = np.zeros(len(pixels), dtype=bool)
        if box.plane is not None:
            behind = (box.places @ box.plane[:3] + box.plane[3]) * (self.rotation[2] @ box.plane[:3]) < 0
            draw_points(behind)
            painter.setPen(style.pen(style.ink, 1.2))
            painter.setBrush(QColor(faded(style.muted, 0.25)))
            painter.drawPolygon(polygon(project(section(box.plane))))
        styles.halo.draw(painter, pixels[np.isin(box.lift.indices, self.highlighted)])
        draw_points(~behind)
        self._count_coincident(painter, rect, pixels, styles, style)
        writer, width = Writer(painter, style.font(11), style.muted), rect.width() - 8
        height = max(30 * style.scale, writer.wrapped_height(self.caption, width) + 2)
        writer.write_wrapped(QRectF(rect.left() + 4, rect.bottom() - height, width, height), self.caption)

    def _count_coincident(
        self, painter: QPainter, rect: QRectF, pixels: Floats, styles: PointStyles, style: Style
    ) -> None:
        """As on the plot: a dot, and a count where there is room."""
        counts = np.bincount(self.box.firsts, minlength=len(pixels))
        styles.stacked.draw(painter, pixels[counts > 1])
        if np.count_nonzero(counts > 1) <= MAX_COUNTS_WRITTEN:
            stacks = zip(pixels[counts > 1].tolist(), counts[counts > 1].tolist(), strict=True)
            labels = [Label(f"×{count}", x, y, styles.radius) for (x, y), count in stacks]
            draw_labels(painter, rect, style, labels, np.insert(pixels, 2, styles.radius, axis=1))

    def _name_axes(self, painter: QPainter, project: Callable[[Floats], Floats], rect: QRectF, style: Style) -> None:
        """Each name goes beside an outer edge that runs along its axis."""
        writer, centre = Writer(painter, style.font(11), style.ink), project(np.zeros(3))
        for axis, name in enumerate(lift_names(self.box.lift)):
            middles = project(EDGES[EDGES[:, 0, axis] != EDGES[:, 1, axis]].mean(axis=1))
            x, y = middles[middles[:, 0].argmin() if axis == 2 else middles[:, 1].argmax()]
            left, gap = x < centre[0], 6 * style.scale
            if axis == 2 and x - gap - writer.width(name) < rect.left():
                writer.write_upwards(x - gap - writer.height / 2, y, name)
                continue
            writer.write(x - gap if left else x + gap, y + (0 if axis == 2 else gap), name, float(left))


def _feature_names(table: FeatureTable) -> list[str]:
    if table.second_map:
        return list(SECOND_MAP_NAMES)
    return ["constant"] * bool(table.constant) + table.monomials.names


def _table(scene: Scene, selected: Ints, second_map: bool) -> Figure:
    """The selected points come first, and others make up the number."""
    indices = list(
        dict.fromkeys([*selected[:MOST_POINTS].tolist(), *evenly_spaced(len(scene.rows), MOST_POINTS).tolist()])
    )
    shown = np.array(indices[:MOST_POINTS])
    if (table := feature_table(scene.sample, shown, second_map)) is None:
        return Placeholder(NO_MAP)
    numbers, names = scene.numbers[shown].tolist(), _feature_names(table)
    rows = [["Point", f"z = #{numbers[0]}", *(f"#{each}" for each in numbers[1:])]]
    if table.points.shape[1] <= LONGEST_VECTOR:
        rows += [[f"x{mark}", *map(number, values)] for mark, values in zip(SUBSCRIPTS, table.points.T, strict=False)]
    listed = len(names) if len(names) <= MOST_FEATURES else MOST_FEATURES - 1
    for mark, name, values in zip(SUBSCRIPTS, names[:listed], table.features.T, strict=False):
        rows.append([f"Φ{mark} = {name}", *map(number, values)])
    if listed < len(names):
        rows.append([f"and {len(names) - listed:,} more", *"…" * len(shown)])
    rows += [["Φ(x)·Φ(z)", *map(number, table.products)], ["k(x, z)", *map(number, table.kernel_values)]]
    note, hint = "The inputs are scaled." * (scene.scaling != "none"), "Select a point to make it z."
    return TableFigure(rows, note, marked=len(rows) - 2, hint="" if len(selected) else hint)


@dataclass(frozen=True)
class FeatureSpacePanel(Panel[UnitCube | str]):
    name = "feature-space"
    title = "Feature space"
    meaning = "Where the kernel puts the points, with each axis stretched to fill the box. Drag to turn it."
    height_share = 300
    needs = Capability.TWO_SIDES

    view: str = option(
        "picture",
        "Feature space view",
        "The lifted points, or their features as numbers",
        choices=VIEWS,
        redraws=True,
        shown=with_result,
    )
    second_map: bool = option(
        False,
        "Feature map",
        "Two maps with the same dot products, so K and the boundary stay as they are",
        choices=MAPS,
        place="below",
        shown=lambda result: has_second_map(result.scene.sample),
    )
    turn: float = option(TURN, accepts=between(-1e6, 1e6), redraws=True)
    tilt: float = option(TILT, accepts=between(-math.pi / 2, math.pi / 2), redraws=True)

    def compute(self, result: Result, view: ViewState, earlier: Computed[UnitCube | str] | None) -> UnitCube | str:
        return unit_cube(result, self.second_map)

    def figure(self, result: Result, value: UnitCube | str, view: ViewState) -> Figure:
        scene = result.scene
        if isinstance(value, str):
            return Placeholder(value)
        if self.view == "table":
            return _table(scene, np.flatnonzero(np.isin(scene.indices, view.selected)), self.second_map)
        if len(value.lift.names) == 2:
            return FeaturePlaneFigure(scene, value.lift, view.highlighted(scene))
        return FeatureSpaceFigure(scene, value, rotation(self.turn, self.tilt), view.highlighted(scene))
