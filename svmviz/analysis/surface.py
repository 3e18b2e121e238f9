"""f on a grid over the view, and its level lines."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any

import contourpy
import numpy as np
from numpy.typing import NDArray

from svmviz.analysis.kept_sum import KeptSum
from svmviz.learning.arrays import Bools, Floats, Ints, without_noise
from svmviz.learning.capabilities import Capability
from svmviz.learning.lattice import Lattice
from svmviz.learning.machines.vote import tally_of
from svmviz.learning.model import REST, Model
from svmviz.learning.predictor import Predictor
from svmviz.learning.progress import checkpoint

# For each class, the closed loops round its regions and round the holes in them.
Areas = dict[int, list[Floats]]

_TRACING: dict[str, Any] = {
    "corner_mask": False,
    "line_type": contourpy.LineType.Separate,
    "fill_type": contourpy.FillType.OuterOffset,
    "quad_as_tri": False,
    "z_interp": contourpy.ZInterp.Linear,
}
TOGETHER = 1e-6  # crossings this close, as a share of the way between the nodes, count as one
MAX_ENTRIES = 4_000_000  # of votes recounted at once


@dataclass(frozen=True)
class Grid:
    """Evenly spaced nodes, the outermost on the edges. In the plot's coordinates."""

    left: float
    right: float
    bottom: float
    top: float
    columns: int
    rows: int

    @property
    def xs(self) -> Floats:
        return np.linspace(self.left, self.right, self.columns)

    @property
    def ys(self) -> Floats:
        return np.linspace(self.bottom, self.top, self.rows)

    @property
    def lattice(self) -> Lattice:
        """For a model whose two inputs are the plot's axes."""
        return Lattice(np.zeros(2), np.eye(2), self.xs, self.ys)


@dataclass(frozen=True, eq=False)
class Surface:
    grid: Grid
    values: Floats  # shape (rows, columns), bottom row first
    boundary: list[Floats]
    margins: list[Floats]
    regions: Ints | None = None  # with many classes, the winner at each node, or −1 for a tied vote
    tag_boundaries: tuple[list[Floats], ...] = ()  # where there are tags, whose sets are then the regions
    areas: Areas | None = None  # with many classes, where each wins

    @cached_property
    def has_ties(self) -> bool:
        """In a whole cell at least. Less than that lies under the boundary's line."""
        if self.regions is None:
            return False
        tied = self.regions < 0
        return bool((tied[1:, 1:] & tied[1:, :-1] & tied[:-1, 1:] & tied[:-1, :-1]).any())


def surface_of(
    model: Predictor, grid: Grid, lattice: Lattice, margin: float = 0.0, kept: KeptSum | None = None
) -> Surface:
    """`lattice` has the input that each node of the grid stands for."""
    if Capability.ONE_FUNCTION in model.task.capabilities:
        values = _on(model, lattice, kept)
        if _moves_in_steps(model):
            return Surface(grid, model.task.shade(model, values), _step_edges(grid, values >= 0), [])
        return traced(model, grid, values, margin)
    with np.errstate(all="ignore"):
        if Capability.TAGS in model.task.capabilities:
            return _tag_regions(model, grid, lattice)
        if isinstance(model, Model) and model.members:
            return _regions(model, grid, lattice)
        scores = _on(model, lattice)
        winners = model.task.predict(model, without_noise(scores, model.resolution)).astype(np.intp)
        edges, areas = _lead_regions(grid, scores, winners)
        return Surface(grid, scores[..., 0], [] if model.flat else edges, [], winners, areas=areas)


def _moves_in_steps(model: Predictor) -> bool:
    return isinstance(model, Model) and model.has(Capability.NEIGHBOURS)


def _step_edges(grid: Grid, inside: Bools) -> list[Floats]:
    """Where f moves in steps, it can equal a level over a whole area, and all that is known of an edge is its cell."""
    return [_rounded(grid, line) for line in level_lines(grid, inside.astype(float), (0.5,))[0]]


def _step_areas(grid: Grid, winners: Ints) -> Areas:
    return {
        winner: [_rounded(grid, loop) for loop in _loops_above(grid, (winners == winner).astype(float), 0.5)]
        for winner in np.unique(winners[winners >= 0]).tolist()
    }


def _rounded(grid: Grid, line: Floats) -> Floats:
    """Rounds off the grid's stairs, by less than a cell."""
    movable = ~_on_border(grid, line[1:-1]).any(axis=1, keepdims=True)
    for _ in range(2):
        line[1:-1] = np.where(movable, (line[:-2] + 2 * line[1:-1] + line[2:]) / 4, line[1:-1])
    return line


def _on_border(grid: Grid, places: Floats) -> Bools:
    """A column for each side of the grid."""
    sides = np.array([grid.left, grid.right, grid.bottom, grid.top])
    hair = 1e-9 * np.repeat([grid.right - grid.left, grid.top - grid.bottom], 2) + 4 * np.spacing(np.abs(sides))
    return np.asarray(np.abs(places.repeat(2, axis=1) - sides) <= hair)


def _edges_of(grid: Grid, areas: Areas) -> list[Floats]:
    """The loops, less the stretches that run along the grid's border."""
    edges = []
    for loop in chain.from_iterable(areas.values()):
        sides = _on_border(grid, loop)
        breaks = np.flatnonzero((sides[:-1] & sides[1:]).any(axis=1))
        ends = np.concatenate([[0], breaks + 1, [len(loop)]])
        edges += [loop[ends[piece] : ends[piece + 1]] for piece in np.flatnonzero(np.diff(ends) > 1)]
    return edges


def traced(model: Predictor, grid: Grid, values: Floats, margin: float) -> Surface:
    """f's values on a grid, with the task's contours or else the boundary and the margins."""
    if model.flat:
        return Surface(grid, model.task.shade(model, values), [], [])
    contours = model.task.contours(model)
    boundary, *others = level_lines(grid, values, contours or ((0, -margin, margin) if margin else (0,)))
    dashed = [line for lines in ([boundary, *others] if contours else others) for line in lines]
    return Surface(grid, model.task.shade(model, values), [] if contours else boundary, dashed)


def lines_at(model: Predictor, grid: Grid, lattice: Lattice, level: float) -> list[Floats]:
    return _crossings(model, grid, _on(model, lattice), level)


def _crossings(model: Predictor, grid: Grid, values: Floats, level: float) -> list[Floats]:
    return _step_edges(grid, values >= level) if _moves_in_steps(model) else level_lines(grid, values, (level,))[0]


def _on(model: Predictor, lattice: Lattice, kept: KeptSum | None = None) -> Floats:
    with np.errstate(all="ignore"):
        scaled = model.sample.scaler.lattice(lattice)
        values = kept.on(model.function, scaled) if kept else model.function.on(scaled)
    return values if np.isfinite(values).all() else np.nan_to_num(values, posinf=1e300, neginf=-1e300)


def curve_of(model: Predictor, grid: Grid, lattice: Lattice, tube: float = 0.0) -> Surface:
    """For a grid whose vertical axis is the target."""
    return in_tube(grid, _on(model, replace(lattice, ys=np.zeros(1)))[0], tube)


def in_tube(grid: Grid, heights: Floats, tube: float) -> Surface:
    """A curve and the edges of its tube, which alone is shaded."""
    with np.errstate(all="ignore"):
        inside = np.clip((tube - np.abs(grid.ys[:, None] - heights)) / (grid.ys[1] - grid.ys[0]) + 0.5, 0, 1)
    edges = [np.column_stack([grid.xs, heights + side * tube]) for side in (-1, 1)] if tube else []
    return Surface(grid, 2 * inside * bool(tube), [np.column_stack([grid.xs, heights])], edges)


def _regions(model: Model, grid: Grid, lattice: Lattice) -> Surface:
    """Each class is outlined where it is shaded: where it has the highest f, or more votes than any other."""
    decisions = (_on(member.model, lattice) for member in model.members)
    tally = tally_of(model.members)
    if model.members[0].sides[1] == REST:
        scores = tally.one_by_one(decisions)[0]
        regions = model.task.predict(model, scores).astype(np.intp)
        if not model.has(Capability.NEIGHBOURS):
            edges, areas = _lead_regions(grid, scores, regions)
            return Surface(grid, scores[..., 0], edges, [], regions, areas=areas)
        areas = _step_areas(grid, regions)
    else:
        vote = GridVote.of(tally.positions, decisions, (grid.rows, grid.columns))
        winners = vote.winners
        regions = np.where(winners < 0, -1, tally.classes[winners])
        steps = model.has(Capability.NEIGHBOURS)
        areas = _step_areas(grid, regions) if steps else _vote_areas(vote, grid, regions)
    return Surface(grid, np.zeros(regions.shape), _edges_of(grid, areas), [], regions, areas=areas)


def _lead_regions(grid: Grid, scores: Floats, winners: Ints) -> tuple[list[Floats], Areas]:
    """The edges and the areas of the regions in which each score is the highest."""
    planes = np.ascontiguousarray(np.moveaxis(scores, -1, 0))
    edges: list[Floats] = []
    areas: Areas = {}
    explained = 0
    second, best = np.partition(planes, -2, axis=0)[-2:]
    for plane in planes:
        lead = plane - np.where(plane == best, second, best)
        edges += level_lines(grid, lead, (0,))[0]
        if lead.max() > 0:
            winner = int(winners.flat[lead.argmax()])
            areas[winner] = _loops_above(grid, lead, 0)
            explained += int(np.count_nonzero((lead > 0) & (winners == winner)))
    # Where the scores are level over an area, the winner there is not the one that rounding puts ahead.
    level = winners.size - explained > 2 * (grid.rows + grid.columns)
    return edges, _step_areas(grid, winners) if level else areas


def _tag_regions(model: Predictor, grid: Grid, lattice: Lattice) -> Surface:
    values = without_noise(_on(model, lattice), model.resolution)
    boundaries = tuple(_crossings(model, grid, plane, 0) for plane in np.moveaxis(values, -1, 0))
    return Surface(grid, values[..., 0], [], [], model.task.predict(model, values).astype(np.intp), boundaries)


@dataclass(frozen=True, eq=False)
class GridVote:
    """The vote of one against one on a grid, and exactly where between two nodes a class stops winning it.

    Of the members' f it keeps only where they cross 0, for there may be thousands of members.

    Nodes are numbered row by row. Link 2i joins node i to the next in its row, and link 2i + 1 to the one above it.
    """

    votes: Ints  # each class's wins less its losses, with shape (rows, columns, classes)
    # The crossings, in the order of their links.
    links: NDArray[np.int32]
    shares: Floats  # of the way from the link's lower node
    changes: Ints  # in the sign of f, going that way
    sides: NDArray[np.int16]  # the positions of the member's +1 and −1 class

    @staticmethod
    def of(sides: Ints, decisions: Iterable[Floats], shape: tuple[int, int]) -> "GridVote":
        columns = shape[1]
        votes = np.zeros((sides.max() + 1, shape[0] * columns), dtype=np.int16)
        found = []
        for member, decision in enumerate(decisions):
            checkpoint()
            f = decision.ravel()
            signs = (f > 0).astype(np.int8) - (f < 0)
            votes[sides[member, 0]] += signs
            votes[sides[member, 1]] -= signs
            across, up = (np.flatnonzero(signs[step:] != signs[:-step]) for step in (1, columns))
            across = across[(across + 1) % columns > 0]
            low, high = np.concatenate([across, up]), np.concatenate([across + 1, up + columns])
            links = np.concatenate([2 * across, 2 * up + 1]).astype(np.int32)
            members = np.full(len(links), member, dtype=np.int32)
            found.append((links, f[low] / (f[low] - f[high]), signs[high] - signs[low], members))
        links, shares, changes, members = map(np.concatenate, zip(*found, strict=True))
        order = np.argsort(links)
        by_node = np.moveaxis(votes.reshape(-1, *shape), 0, -1)
        return GridVote(by_node, links[order], shares[order], changes[order], sides.astype(np.int16)[members[order]])

    @property
    def winners(self) -> Ints:
        """At each node, a position among the classes, or −1 for a tied vote."""
        return _winners(self.votes)

    def edges(self, inside: Ints, outside: Ints) -> Floats:
        """For pairs of neighbouring nodes, each as (column, row), the share of the way from the first to the second
        at which the first's winner is one no more. Votes change only where some f crosses 0."""
        columns = self.votes.shape[1]
        starts, ends = inside @ (1, columns), outside @ (1, columns)
        links = 2 * np.minimum(starts, ends) + (inside[:, 1] != outside[:, 1])
        firsts = np.searchsorted(self.links, links)
        counts = (np.searchsorted(self.links, links, "right") - firsts) * (starts != ends)
        at_start = self.votes[inside[:, 1], inside[:, 0]]
        batches = np.array_split(np.arange(len(links)), 1 + counts.sum() * at_start.shape[1] // MAX_ENTRIES)
        return np.concatenate(
            [self._first_losses(at_start[some], firsts[some], counts[some], (ends < starts)[some]) for some in batches]
        )

    def _first_losses(self, at_start: Ints, firsts: Ints, counts: Ints, backwards: Bools) -> Floats:
        checkpoint()
        pairs, offsets = np.repeat(np.arange(len(counts)), counts), np.cumsum(counts) - counts
        met = np.arange(len(pairs)) + (firsts - offsets)[pairs]
        shares = np.where(backwards[pairs], 1 - self.shares[met], self.shares[met])
        order = np.lexsort((shares, pairs))
        met, shares = met[order], shares[order]
        changes = np.where(backwards[pairs], -self.changes[met], self.changes[met])
        steps = np.zeros((len(met) + 1, at_start.shape[1]), dtype=np.int32)
        steps[1 + np.arange(len(met))[:, None], self.sides[met]] = changes[:, None] * (1, -1)
        running = steps.cumsum(axis=0, dtype=np.int32)
        after = (at_start - running[offsets])[pairs] + running[1:]
        settled = (np.diff(shares, append=np.inf) > TOGETHER) | (np.diff(pairs, append=-1) != 0)
        lost = settled & (_winners(after) != _winners(at_start)[pairs])
        edges = np.ones(len(counts))
        np.minimum.at(edges, pairs[lost], shares[lost])
        return edges


def _winners(votes: Ints) -> Ints:
    leaders = votes == votes.max(axis=-1, keepdims=True)
    return np.where(np.count_nonzero(leaders, axis=-1) > 1, -1, leaders.argmax(axis=-1))


def _vote_areas(vote: GridVote, grid: Grid, winners: Ints) -> Areas:
    """Votes jump, so a traced outline is a staircase midway between nodes. Each corner is then slid to the jump."""
    numbered = Grid(0, grid.columns - 1, 0, grid.rows - 1, grid.columns, grid.rows)
    stairs = [
        (winner, line)
        for winner in np.flatnonzero(np.bincount(winners[winners >= 0])).tolist()
        for line in _loops_above(numbered, (winners == winner).astype(float), 0.5)
    ]
    if not stairs:
        return {}
    lengths = [len(line) for _, line in stairs]
    owners = np.repeat([winner for winner, _ in stairs], lengths)
    corners = np.concatenate([line for _, line in stairs])
    low, high = (np.rint(corners + nudge).astype(np.intp) for nudge in (-0.25, 0.25))
    low_wins = (winners[low[:, 1], low[:, 0]] == owners)[:, None]
    inside, outside = np.where(low_wins, low, high), np.where(low_wins, high, low)
    across, up = (inside + vote.edges(inside, outside)[:, None] * (outside - inside)).T
    places = np.column_stack([np.interp(across, numbered.xs, grid.xs), np.interp(up, numbered.ys, grid.ys)])
    areas: Areas = {}
    for (winner, _), loop in zip(stairs, np.split(places, np.cumsum(lengths)[:-1]), strict=True):
        areas.setdefault(winner, []).append(loop)
    return areas


def _loops_above(grid: Grid, values: Floats, level: float) -> list[Floats]:
    """Closed, along the grid's border where they meet it."""
    nodes = np.meshgrid(grid.xs, grid.ys)
    tracer = contourpy.SerialContourGenerator(*nodes, values, np.zeros(values.shape, bool), **_TRACING)
    shapes: Any = tracer.filled(level, np.inf)
    return [loop for corners, starts in zip(*shapes, strict=True) for loop in np.split(corners, starts[1:-1])]


def level_lines(grid: Grid, values: Floats, levels: tuple[float, ...]) -> list[list[Floats]]:
    """For each level, the polylines along which `values` crosses it, in the plot's coordinates."""
    nodes = np.meshgrid(grid.xs, grid.ys)
    whole = contourpy.SerialContourGenerator(*nodes, values, np.zeros(values.shape, bool), **_TRACING)
    found = []
    for level in levels:
        # Far from every point a Gaussian f equals b to the last bit. If b is the level, that plateau is no line.
        plateau = values == level
        spread = np.count_nonzero(plateau) > 2 * (grid.rows + grid.columns)
        tracer = contourpy.SerialContourGenerator(*nodes, values, plateau, **_TRACING) if spread else whole
        found.append([np.asarray(line) for line in tracer.lines(level)])
    return found
