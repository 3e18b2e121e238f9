"""The points and new rows on the plot, the marks that say what each is to the model, and their numbers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from PySide6.QtGui import QColor, QPainter

from svmviz.analysis.clusters import OUTLIER
from svmviz.figures.charts.frame import Frame, within
from svmviz.figures.charts.images import coloured, gradient
from svmviz.figures.charts.labels import Label
from svmviz.figures.charts.layer import Batch
from svmviz.figures.charts.markers import TAG_SIZE, Marker, side_marker
from svmviz.figures.charts.style import COLOURS, Style, faded
from svmviz.figures.plot.toggles import NO_NUMBERS, NUMBERS
from svmviz.io.prediction import NO_CLASS, PlacedRows
from svmviz.learning.arrays import Bools, Floats, Ints
from svmviz.learning.capabilities import Capability
from svmviz.learning.model import REST, Model, Role
from svmviz.learning.training import MAX_POINTS
from svmviz.scene.result import Result
from svmviz.scene.scene import GREY, Scene

# From the nearest points to the furthest. There are few steps, so that points are drawn in few batches.
OPACITIES = (1.0, 0.8, 0.6, 0.42, 0.27)
TARGET_SHADES = 9
MAX_HALOS_ON_TOP = 30  # more would hide the points

# Marks grow lighter between these shares of the plot, which is what they would cover at full weight.
SPARSE, PACKED = 0.015, 0.06
WEIGHTS = 16  # steps from the one to the other: too fine to see, and few enough to keep a sprite for each
# The classes' colours and shapes, but for the grey one, which would pass for an outlier. Then they come round again.
CLUSTER_STYLES = (1, 0, 2, 3, 4, 5, 6, 7, 9)
FEW = 10
# With more in view than these, few labels would find room, and seeking it would slow a drag.
MOST_NUMBERED, MOST_COUNTS, MOST_AMONG_COUNTS = 300, 60, 2000
LONGEST_LIST = 4


@dataclass(frozen=True)
class PointStyles:
    radius: float
    body: float  # the radius that the marker really has
    free: Marker
    bound: Marker
    wrong: Marker
    halo: Marker
    stacked: Marker  # on points that coincide
    changed: Marker
    filled: Marker  # around a point whose place is a filled gap

    @staticmethod
    def hollow(marker: Marker) -> Marker:
        """A test point."""
        if marker.sectors:
            return replace(marker, radius=marker.radius * 0.8, fill=None, edge_width=marker.edge_width / 2)
        return Marker(marker.shape, marker.radius * 0.75, None, marker.fill, max(marker.radius / 4, 0.8))

    @property
    def reach(self) -> float:
        """Of a point's marks, from its centre."""
        return max(self.free.radius + self.free.edge_width / 2, 1.2 * self.bound.radius)

    @staticmethod
    def on_plot(style: Style, scene: Scene, crowding: float = 0.0) -> "PointStyles":
        return PointStyles.of(style, max(len(scene.rows), 1), crowding, TAG_SIZE if scene.tags else 1.0)

    @staticmethod
    @lru_cache(maxsize=64)
    def of(style: Style, count: int, crowding: float = 0.0, body: float = 1.0) -> "PointStyles":
        """Markers shrink as the plot fills up. A `count` of 0 gives the legend's.

        As `crowding` goes from 0 to 1, the marks close in and fade. They go round a marker `body` times the usual."""

        def eased(sparse: float, packed: float) -> float:
            return sparse + crowding * (packed - sparse)

        limits = ((0, 4.5), (30, 7.0), (300, 5.0), (1000, 4.0), (5000, 3.0))
        radius = style.scale * next((radius for most, radius in limits if count <= most), 2.0)
        line = max(radius / 3.2, 1.0)
        opacity = 1.0 if count <= 1000 else 0.7 if count <= 5000 else 0.35
        more = (body - 1) * radius
        ring = eased(max(radius * 1.8, 6), radius * 1.35 + 0.5) + 0.8 * more
        ring_width = eased(max(line * 1.1, 1.5), style.scale)
        box = eased(1.7, 1.35) * radius + 0.9 * more
        # Its arms stand outside the point: red over blue would be seen as purple. The legend's has no point in it.
        arm, shape = (eased(1.65, 1.35) * radius + 0.9 * more, "open cross") if count else (radius, "cross")
        return PointStyles(
            radius,
            body * radius,
            free=Marker("circle", ring, None, faded(style.ink, eased(1, 0.6)), ring_width),
            bound=Marker("square", box, None, faded(style.muted, opacity * eased(1, 0.6)), line * eased(0.7, 0.55)),
            wrong=Marker(shape, arm, None, faded(style.alarm, opacity), line * eased(1.35, 1)),
            halo=Marker(
                "circle", radius * 2 + 4 + more, faded(style.highlight, 0.18), style.highlight, 2 * style.scale
            ),
            stacked=Marker("circle", radius / 3, style.ink, None),
            changed=Marker("hexagon", radius * 1.9 + more, None, style.accents[4], max(line, 1.5)),
            filled=Marker("diamond", radius * 1.65 + more, None, style.accents[0], max(line * 0.8, 1.2)),
        )


def marked_points(result: Result) -> Ints:
    """Those that get a ring, a box or a cross."""
    model = result.focus.model
    if model is None:
        return np.arange(0)
    ringed = (model.roles == Role.FREE) & model.machine.singles_out_points
    return np.asarray(result.focus.scene.indices[ringed | (model.roles == Role.BOUND) | result.focus.wrong])


def crowding_of(frame: Frame, style: Style, result: Result) -> float:
    """From 0, where the marks in view are few, to 1, where at full weight they would bury the boundary."""
    count = np.count_nonzero(in_view(frame, frame.to_pixels(result.places[marked_points(result)])))
    area = np.pi * PointStyles.on_plot(style, result.scene).free.radius ** 2
    share = np.clip(count * area / (frame.rect.width() * frame.rect.height()), SPARSE, PACKED)
    return round(WEIGHTS * float(np.log(share / SPARSE) / np.log(PACKED / SPARSE))) / WEIGHTS


def in_view(frame: Frame, pixels: Floats) -> Bools:
    return within(frame.rect.adjusted(-20, -20, 20, 20), pixels)


def coloured_by_target(scene: Scene) -> bool:
    """Where the target is on neither axis, the points show it in the colours that shade f."""
    return scene.has(Capability.TARGET) and not scene.projection.plots_target and not scene.projection.in_margin_view


def target_marker(style: Style, shade: float, radius: float) -> Marker:
    """`shade` runs from −1 to 1."""
    colour = coloured(np.array([(shade + 1) / 2]), gradient(style.sides[0], style.paper, style.sides[1]))[0]
    return Marker("circle", radius, QColor(int(colour)).name(), style.muted, radius / 6)


def target_markers(style: Style, scene: Scene, targets: Floats, radius: float) -> list[tuple[Marker, Bools]]:
    low, high = scene.sample.targets.min(), scene.sample.targets.max()
    shares = np.clip((targets - low) / (high - low or 1), 0, 1)
    shades = np.rint(shares * (TARGET_SHADES - 1)) * 2 / (TARGET_SHADES - 1) - 1
    return [(target_marker(style, shade, radius), shades == shade) for shade in np.unique(shades).tolist()]


def at_filled(scene: Scene) -> Bools:
    """For each training point and then each test point, whether it is drawn at a filled coordinate."""
    if scene.projection.in_margin_view:
        return np.zeros(len(scene.all_rows), dtype=bool)
    return scene.projection.slice.at_filled(scene.data.values)[scene.all_rows]


def fades(scene: Scene) -> bool:
    """True if the points are the fainter the further they are from the slice."""
    return scene.projection.hides_inputs and not scene.projection.in_margin_view


def fading_of(scene: Scene) -> Ints | None:
    """A position in OPACITIES for each training point and then each test point; None if all are on the plane."""
    fading = fading_at(scene, scene.projection.distances) if fades(scene) else None
    if scene.opened and scene.opened[1] != REST and len(scene.data.classes) > COLOURS:
        # Among so many classes, the two of the open problem could not be found.
        own = np.isin(scene.data.labels[scene.all_rows], scene.opened)
        return np.where(own, 0 if fading is None else np.minimum(fading, len(OPACITIES) - 3), len(OPACITIES) - 1)
    return fading


def fading_at(scene: Scene, distances: Floats) -> Ints | None:
    if not fades(scene) or not len(scene.rows):
        return None
    usual = float(np.sqrt(np.mean(scene.projection.distances[: len(scene.rows)] ** 2))) or 1.0
    return np.digitize(distances / usual, (0.3, 0.65, 0.95, 1.3))


class _Stamps:
    """Puts markers on some of a set of points, each as faint as that point is."""

    def __init__(self, frame: Frame, places: Floats, fading: Ints | None) -> None:
        self._fading = fading
        self.pixels = frame.to_pixels(places)
        self.visible = in_view(frame, self.pixels)
        if len(places) > MAX_POINTS:  # too many to fit, and to draw without freezing
            self.visible &= np.arange(len(places)) % (len(places) // MAX_POINTS + 1) == 0

    def batches(self, marker: Marker, chosen: Bools, fade: bool = True) -> Iterator[Batch]:
        chosen = chosen & self.visible
        if self._fading is None or not fade:
            yield Batch(marker, self.pixels, chosen)
            return
        for step in reversed(range(len(OPACITIES))):
            yield Batch(marker, self.pixels, chosen & (self._fading == step), OPACITIES[step])

    def only(self, indices: Ints) -> Bools:
        chosen = np.zeros(len(self.pixels), dtype=bool)
        chosen[indices] = True
        return chosen


def _markers(style: Style, scene: Scene, rows: Ints, radius: float) -> list[tuple[Marker, Bools]]:
    """Each kind of marker, and the rows that get it. Triangles come last: their corners leave a circle visible."""
    if coloured_by_target(scene) and len(scene.rows) and scene.target_column is not None:
        return target_markers(style, scene, scene.data.values[rows, scene.target_column], radius)
    kinds = scene.labelling.styles(scene.data.labels[rows])
    present = np.bincount(kinds).nonzero()[0][::-1].tolist()
    return [(side_marker(style, kind, radius), kinds == kind) for kind in present]


def point_batches(
    frame: Frame,
    style: Style,
    styles: PointStyles,
    scene: Scene,
    result: Result | None,
    highlighted: Ints,
    by_alpha: bool,
    marked: bool,
) -> Iterator[Batch]:
    """On a slice the points are the scene's, though its fit is a frame behind; in the margin view, the fit's."""
    if scene.projection.in_margin_view:
        if result is None or result.spread is None:
            return
        highlighted = highlighted if scene.has_points_of(result.scene) else highlighted[:0]
        scene, places, tests = result.scene, result.places, result.test_places
    else:
        places, tests = scene.projection.points, scene.projection.test_points
    count, fading = len(scene.rows), fading_of(scene)
    on_top = highlighted[:0]
    if len(highlighted) <= MAX_HALOS_ON_TOP:  # beneath a crowd, a halo cannot be found
        on_top, highlighted = highlighted[highlighted < len(places) + len(tests)], on_top
    if len(tests):
        stamps = _Stamps(frame, tests, None if fading is None else fading[count:])
        yield from stamps.batches(styles.halo, stamps.only(highlighted[highlighted >= count] - count), fade=False)
        for marker, chosen in _markers(style, scene, scene.test_rows, styles.radius):
            yield from stamps.batches(styles.hollow(marker), chosen)
        if marked and result and result.test_wrong is not None and scene.has_test_points_of(result.scene):
            yield from stamps.batches(styles.wrong, result.test_wrong, fade=False)
    if scene.data.changes is not None and scene.data.changes.any():
        everywhere = _Stamps(frame, np.concatenate([places, tests]), None)
        yield from everywhere.batches(styles.changed, scene.data.changes[scene.all_rows] > 0)
    if (filled := at_filled(scene)).any():
        yield from _Stamps(frame, scene.projection.all_points, fading).batches(styles.filled, filled)
    stamps = _Stamps(frame, places, None if fading is None else fading[:count])
    yield from stamps.batches(styles.halo, stamps.only(highlighted[highlighted < count]), fade=False)
    fit = result.focus if result else None
    model = fit.model if fit and scene.has_points_of(fit.scene) else None
    radii = None
    if fit and model and by_alpha and scene.machine.has(Capability.ALPHA):
        # Area in proportion to α, in steps of half a pixel so that there are few sprites.
        sizes = np.zeros(count)
        sizes[fit.scene.indices] = np.abs(model.alpha)
        radii = np.maximum(np.rint(4.4 * styles.radius * np.sqrt(sizes / (sizes.max() or 1))) / 2, 2)
    if fit and model and fit.clusters is not None:
        markers = list(cluster_markers(style, fit.clusters, styles.radius))
    else:
        markers = _markers(style, scene, scene.rows, styles.radius)
    for marker, chosen in markers:
        if radii is None:
            yield from stamps.batches(marker, chosen)
            continue
        for radius in np.unique(radii[chosen])[::-1].tolist():
            yield from stamps.batches(replace(marker, radius=radius, edge_width=radius / 6), chosen & (radii == radius))

    if marked and result and fit and fit.model:
        if model is None:  # of points that have since come or gone
            stamps = _Stamps(frame, result.places, None)
        yield from _marks(stamps, styles, style, fit.model, fit)
    stamps = _Stamps(frame, np.concatenate([places, tests])[on_top], None)
    yield from stamps.batches(styles.halo, stamps.visible)


def _marks(stamps: _Stamps, styles: PointStyles, style: Style, model: Model, fit: Result) -> Iterator[Batch]:
    """A point is marked by its own f, wherever the slice's boundary runs."""
    indices = fit.scene.indices
    yield from stamps.batches(styles.bound, stamps.only(indices[model.roles == Role.BOUND]))
    yield from stamps.batches(styles.wrong, stamps.only(indices[fit.wrong]), fade=False)
    if model.machine.singles_out_points:
        # Where nearly every point has weight, heavy rings would bury the plot.
        ring = styles.free if model.has(Capability.CAP) else replace(styles.free, edge=style.muted, edge_width=1)
        yield from stamps.batches(ring, stamps.only(indices[model.roles == Role.FREE]))


def stack_batches(frame: Frame, styles: PointStyles, scene: Scene, places: Floats, stacked: Ints) -> Iterator[Batch]:
    """A dot on each of the places that hold several points."""
    fading = fading_of(scene)
    stamps = _Stamps(frame, places[stacked], None if fading is None else fading[stacked])
    yield from stamps.batches(styles.stacked, stamps.visible)


def cluster_markers(style: Style, clusters: Ints, radius: float) -> Iterator[tuple[Marker, Bools]]:
    kinds = np.where(clusters == OUTLIER, OUTLIER, clusters % len(CLUSTER_STYLES))
    outlier = replace(side_marker(style, 1, radius), fill=style.rule)
    for kind in np.unique(kinds).tolist():
        yield outlier if kind == OUTLIER else side_marker(style, CLUSTER_STYLES[kind], radius), kinds == kind


def cross_hairs(style: Style, radius: float) -> Marker:
    return Marker("plus", 2.2 * radius, None, style.ink, max(radius / 3.6, 1.0))


def draw_new_rows(
    painter: QPainter, frame: Frame, style: Style, scene: Scene, rows: PlacedRows, opacity: float
) -> None:
    """Each has the marker of what is predicted for it, on cross-hairs."""
    if rows.scene.projection.framing != scene.projection.framing:
        return  # their places mean something else
    styles = PointStyles.of(style, max(len(scene.rows), len(rows.places), 1))
    pixels, radius = frame.to_pixels(rows.places), styles.radius
    visible, steps = in_view(frame, pixels), fading_at(rows.scene, rows.distances)
    fading = np.zeros(len(pixels), dtype=np.intp) if steps is None else steps
    Batch(cross_hairs(style, radius), pixels, visible, opacity).draw(painter)
    for marker, chosen in _new_row_markers(style, rows, radius * 1.15):
        # Opaque, or the cross-hairs would show through a faded marker.
        blank = replace(marker, fill=style.paper, edge=style.ink, edge_width=max(radius / 5, 0.8))
        for step in np.unique(fading[chosen]).tolist():
            some = visible & chosen & (fading == step)
            Batch(blank, pixels, some, opacity).draw(painter)
            Batch(replace(blank, fill=marker.fill), pixels, some, opacity * OPACITIES[step]).draw(painter)
    Batch(styles.wrong, pixels, visible & rows.outliers, opacity).draw(painter)


def _new_row_markers(style: Style, rows: PlacedRows, radius: float) -> Iterator[tuple[Marker, Bools]]:
    scene = rows.scene
    if coloured_by_target(scene):
        yield from target_markers(style, scene, rows.predicted, radius)
        return
    styles = scene.labelling.styles(rows.labels)
    for class_style in np.unique(styles).tolist():
        marker = side_marker(style, class_style, radius)
        if scene.has(Capability.CLASSES) and NO_CLASS in rows.labels:  # a score is of no grade
            marker = Marker("circle", radius, style.class_colour(GREY), None)
        yield marker, styles == class_style


def shows_numbers(scene: Scene, toggles: frozenset[str]) -> bool:
    """Until the user says otherwise, a few points have numbers and many have none."""
    return NUMBERS in toggles or (NO_NUMBERS not in toggles and len(scene.all_rows) <= FEW)


def firsts_among(places: Floats) -> Ints:
    """For each point, the position of the first that is in the same place."""
    firsts = np.arange(len(places))
    if np.diff(np.sort(places[:, 0])).all():  # the usual case, and sorting the values alone is much quicker
        return firsts
    order = np.argsort(places[:, 0])
    tied = np.flatnonzero(np.diff(places[order, 0]) == 0)
    candidates = np.sort(order[np.union1d(tied, tied + 1)])
    spots = places[candidates, 0] + 1j * places[candidates, 1]
    _, first, spot = np.unique(spots, return_index=True, return_inverse=True, equal_nan=False)
    firsts[candidates] = candidates[first[spot]]
    return firsts


def point_labels(frame: Frame, discs: Floats, firsts: Ints, numbers: Ints, spoken_of: Bools, all_: bool) -> list[Label]:
    """One for each place that has something to say: first where a lesson speaks of a point, then the fullest."""
    visible, counts = within(frame.rect, discs[:, :2]), np.bincount(firsts, minlength=len(firsts))
    in_view = int(visible.sum())
    numbered = spoken_of | (all_ and in_view <= MOST_NUMBERED)
    counted = visible & (counts > 1)
    counted &= np.count_nonzero(counted) <= MOST_COUNTS and in_view <= MOST_AMONG_COUNTS
    named: dict[int, list[int]] = {first: [] for first in np.flatnonzero(counted).tolist()}
    for index in sorted(np.flatnonzero(numbered & visible).tolist(), key=lambda index: not spoken_of[index]):
        named.setdefault(int(firsts[index]), []).append(int(numbers[index]))
    stressed, few = set(firsts[spoken_of].tolist()), in_view <= 2 * FEW
    labels = []
    for first in sorted(named, key=lambda first: (first not in stressed, -counts[first])):
        words = [f"#{number}" for number in named[first][: LONGEST_LIST if few else 1]]
        words += [f"×{counts[first]}"] * int(counts[first] > len(words))
        x, y, radius = discs[first].tolist()
        bold = first in stressed
        labels.append(Label(" ".join(words), x, y, radius, 13 if bold else 12 if few else 10, bold, bold or few))
    return labels
