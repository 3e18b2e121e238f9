"""The quadratic programme that cvxopt is handed for these points: its arrays, or its objective over two α's."""

from dataclasses import dataclass
from typing import cast

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from svmviz.analysis.pair_plane import Pair, PairPlane, freest_pair
from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.charts.images import HeatMap, cell_at, diverging, draw_image
from svmviz.figures.charts.lines import draw_line
from svmviz.figures.charts.style import Style
from svmviz.figures.charts.text import Writer
from svmviz.figures.options import option
from svmviz.figures.panels.pair_figure import PairFigure
from svmviz.figures.panels.panel import MISS, TOO_LARGE, Computed, Hit, Panel, StepOnShow, ViewState
from svmviz.figures.plot.overlays import Overlay
from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.capabilities import Capability
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Status
from svmviz.learning.textbook import Programme
from svmviz.report.words import number
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene

MAX_OUTLINED = 6
VECTOR_OF = {"P": "q", "G": "h", "A": "b"}  # each matrix has a column beside it
# In pixels at scale 1.
HEADING, TITLE, FOOT, MARGIN, GAP, NUMBERS = 36, 18, 20, 8, 5, 18
THINNEST, WIDEST, TALLEST = 16, 64, 40
MAX_POINTS = 500
MODES = {"all": "All arrays", "P": "P and q", "G": "G and h", "A": "A and b", "pair": "W over two α's"}


@dataclass(frozen=True, eq=False)
class Block:
    name: str
    values: Floats  # two-dimensional
    largest: float  # the size that gets the strongest colour
    heat: HeatMap
    row_points: Ints | None  # the point that each row stands for
    by_columns: bool  # each column stands for a point

    @staticmethod
    def of(name: str, array: Floats, count: int) -> "Block":
        values = array[:, None] if array.ndim == 1 else array
        largest = float(np.abs(values).max()) or 1.0
        heat = HeatMap(0.5 + 0.5 * values / largest, diverging(), ())
        row_points = None if name in ("A", "b") else np.arange(len(values)) % count
        return Block(name, values, largest, heat, row_points, array.ndim == 2)


def blocks_of(programme: Programme) -> dict[str, Block]:
    count = len(programme.signs)
    return {name: Block.of(name, array, count) for name, array in programme.arrays.items() if array.size}


@dataclass(frozen=True, eq=False)
class ArraysFigure:
    scene: Scene
    programme: Programme
    blocks: dict[str, Block]
    columns: tuple[str, ...]  # the matrices in each column of the page, from the top
    highlighted: Ints

    def boxes(self, rect: QRectF, style: Style) -> dict[str, QRectF]:
        """Where each array on show is. All have cells of one size, but none is thinner than can be seen."""
        scale, count = style.scale, len(self.programme.signs)
        room = rect.adjusted(MARGIN * scale, HEADING * scale, -MARGIN * scale, -FOOT * scale)
        columns = [[name for name in column if name in self.blocks] for column in self.columns]
        share = room.width() / len(columns)
        spare = share - (NUMBERS + GAP + 2) * scale
        beside = min(max(spare / (count + 1), THINNEST * scale), WIDEST * scale)
        width = max(min(spare - beside, count * beside), 1)
        boxes = {}
        for position, names in enumerate(columns):
            rows = [len(self.blocks[name].values) for name in names]
            free = max(room.height() - len(names) * TITLE * scale, 1)
            lone = min(max(free / sum(rows), THINNEST * scale), TALLEST * scale)  # the height of A
            many = sum(each for each in rows if each > 1) or 1
            cell = min(max(free - lone * rows.count(1), 1) / many, TALLEST * scale, max(width / count, lone))
            left, top = room.left() + position * share + NUMBERS * scale + (spare - width - beside) / 2, room.top()
            for name, each in zip(names, rows, strict=True):
                box = boxes[name] = QRectF(left, top + TITLE * scale, width, lone if each == 1 else each * cell)
                boxes[VECTOR_OF[name]] = QRectF(box.right() + GAP * scale, box.top(), beside, box.height())
                top = box.bottom()
        return boxes

    def hit(self, position: QPointF, rect: QRectF, style: Style) -> Hit:
        for name, box in self.boxes(rect, style).items():
            rows, columns = self.blocks[name].values.shape
            if cell := cell_at(box, rows, columns, position):
                return self._entry(self.blocks[name], *cell)
        return MISS

    def _entry(self, block: Block, row: int, column: int) -> Hit:
        value, numbers = number(block.values[row, column], 6), self.scene.numbers
        if block.name == "b":
            return (), "b = 0, as the equality is Σαᵢyᵢ = 0. It is not the bias."
        if block.row_points is None:
            return (column,), f"A: y of #{numbers[column]} = {value}"
        point = int(block.row_points[row])
        if block.name == "P":
            return (point, column), f"P: yᵢyⱼ k(#{numbers[point]}, #{numbers[column]}) = {value}"
        if block.name == "q":
            return (point,), f"q: {value} times the α of #{numbers[point]}"
        bound = "≥ 0" if row == point else f"≤ {number(self.programme.caps[point], 6)}"
        return (point,), f"{block.name}: {value}, in the row that says α of #{numbers[point]} {bound}"

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        self._write_call(painter, rect, style)
        boxes = self.boxes(rect, style)
        for name, box in boxes.items():
            self._draw_cells(painter, self.blocks[name], box, style)
            self._label(painter, self.blocks[name], box, style)
            self._outline(painter, self.blocks[name], box, style)
        self._draw_key(painter, rect, style, [name for name in self.blocks if name in boxes])

    def _write_call(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        call = f"cvxopt.solvers.qp({', '.join(self.blocks)})"
        meaning = f"minimises ½αᵀPα + qᵀα with Gα ≤ h{' and Aα = b' if self.programme.has_bias else ''}"
        middle = rect.center().x()
        Writer(painter, style.font(12, True), style.ink).write(middle, rect.top() + 10 * style.scale, call, 0.5)
        Writer(painter, style.font(12), style.ink).write(middle, rect.top() + 26 * style.scale, meaning, 0.5)

    def _draw_cells(self, painter: QPainter, block: Block, box: QRectF, style: Style) -> None:
        count, height = len(self.programme.signs), box.height() / len(block.values)
        if block.name == "G" and min(height, box.width() / count) < 2:
            # Cells this small would fall between the pixels, so the diagonals are drawn as lines.
            painter.fillRect(box, QColor(int(diverging()[128])))
            for half in range(len(block.values) // count):
                top, colour = box.top() + half * count * height, QColor(int(diverging()[255 * half]))
                ends = np.array([(box.left(), top), (box.right(), top + count * height)])
                draw_line(painter, style.pen(colour.name(), 1.5), ends)
        else:
            block.heat.draw_cells(painter, box, style)
            block.heat.write_values(painter, box, style, block.values, largest=12)
        painter.setPen(style.pen(style.rule))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(box)

    def _label(self, painter: QPainter, block: Block, box: QRectF, style: Style) -> None:
        """Its name, and a matrix's shape, with the rows' points where they fit."""
        names, muted = Writer(painter, style.font(12, True), style.ink), Writer(painter, style.font(10), style.muted)
        y, (rows, columns) = box.top() - 8 * style.scale, block.values.shape
        if not block.by_columns:
            names.write(box.center().x(), y, block.name, 0.5)
            return
        names.write(box.left(), y, block.name)
        muted.write(box.left() + 15 * style.scale, y, f"{rows} × {columns}")
        if block.row_points is not None and box.height() / rows >= muted.height:
            for row, point in enumerate(block.row_points.tolist()):
                middle = box.top() + (row + 0.5) * box.height() / rows
                muted.write(box.left() - 3 * style.scale, middle, str(self.scene.numbers[point]), 1)

    def _outline(self, painter: QPainter, block: Block, box: QRectF, style: Style) -> None:
        points, (rows, columns) = self.highlighted[:MAX_OUTLINED], block.values.shape
        width, height = box.width() / columns, box.height() / rows
        painter.setPen(style.pen(style.highlight, 1.5))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if block.row_points is not None:
            for row in np.flatnonzero(np.isin(block.row_points, points)).tolist():
                painter.drawRect(QRectF(box.left(), box.top() + row * height, box.width(), height))
        if block.name in ("P", "A"):
            for column in points.tolist():
                painter.drawRect(QRectF(box.left() + column * width, box.top(), width, box.height()))

    def _draw_key(self, painter: QPainter, rect: QRectF, style: Style, shown: list[str]) -> None:
        """P's colour scale, and what the other arrays hold, as they may be too small for numbers."""
        programme, writer = self.programme, Writer(painter, style.font(10), style.muted)
        caps = " or ".join(number(cap, 3) for cap in np.unique(programme.caps))
        bounds = {"G": "G = −I", "h": "h = 0"} if programme.hard else {"G": "G = [−I; I]", "h": f"h = [0; {caps}]"}
        contents = {"q": "q = −1", "A": "A = yᵀ"} | bounds
        text = ",  ".join(contents[name] for name in shown if name in contents)
        y, left, right = rect.bottom() - FOOT * style.scale / 2, rect.left() + MARGIN * style.scale, rect.right()
        if "P" not in shown:
            writer.write(rect.center().x(), y, text, 0.5)
            return
        low, high = (number(side * self.blocks["P"].largest, 3) for side in (-1, 1))
        writer.write(left, y, f"P: {low}")
        bar = QRectF(left + writer.width(f"P: {low} "), y - 4 * style.scale, 32 * style.scale, 8 * style.scale)
        draw_image(painter, bar, diverging()[None], smooth=True)
        writer.write(bar.right() + writer.width(" "), y, high)
        room = right - MARGIN * style.scale - bar.right() - writer.width(f" {high}  ")
        writer.write(right - MARGIN * style.scale, y, writer.elided(text, room), 1)


@dataclass(frozen=True, eq=False)
class CallArrays:
    programme: Programme
    blocks: dict[str, Block]


@dataclass(frozen=True)
class ProgrammePanel(Panel[CallArrays | str]):
    name = "programme"
    title = "The programme"
    meaning = f"The SVM's dual as a textbook hands it to cvxopt, and SMO's step on it. For up to {MAX_POINTS} points."
    needs = Capability.TWO_SIDES | Capability.PROGRAMME
    height_share = 300
    follows = ("selection", "step")

    mode: str = option(
        "all",
        "Programme view",
        "The arrays of the call, or the dual objective W over the α's of two points",
        choices=MODES,
        redraws=True,
        letters=11,
    )

    def further_objection(self, scene: Scene) -> str:
        if len(scene.rows) <= MAX_POINTS:
            return ""
        return f"The programme is shown for up to {MAX_POINTS} points, and there are {len(scene.rows):,}."

    def compute(self, result: Result, view: ViewState, earlier: Computed[CallArrays | str] | None) -> CallArrays | str:
        """The programme, or why there is none."""
        scene = result.scene
        if result.outcome.status == Status.NEEDS_TWO_CLASSES:
            return "Once there are points of both classes, the arrays that cvxopt is handed are shown here."
        if scene.sample.overflows:
            return TOO_LARGE
        programme = Programme.of(scene.sample, cast(SVM, scene.machine))
        return CallArrays(programme, blocks_of(programme))

    def figure(self, result: Result, value: CallArrays | str, view: ViewState) -> Figure:
        if isinstance(value, str):
            return Placeholder(value)
        if self.mode == "pair":
            return _pair_figure(result, value.programme, view)
        if self.mode == "A" and not value.programme.has_bias:
            return Placeholder("With no bias there is no condition Σαy = 0, so the call has no A or b.")
        columns = ("PA", "G") if self.mode == "all" else (self.mode,)
        return ArraysFigure(result.scene, value.programme, value.blocks, columns, view.highlighted(result.scene))

    def overlays(self, result: Result, value: CallArrays | str, view: ViewState) -> dict[str, Overlay]:
        if self.mode != "pair" or isinstance(value, str):
            return {}
        pair, step = _pair(result, value.programme, view), _step(result, view)
        if pair is None or (step and set(pair) == set(step.pair)):  # the player marks its own
            return {}
        return {"pair": Overlay("the two α's", 0, result.scene, marked=result.scene.indices[list(pair)])}


def _step(result: Result, view: ViewState) -> StepOnShow | None:
    return view.step if view.step and view.step.scene.same_problem(result.scene) else None


def _pair(result: Result, programme: Programme, view: ViewState) -> Pair | None:
    """The two selected points; or else those that SMO moves next; or else two that have room to move."""
    step = _step(result, view)
    if (held := result.model or step) is None:
        return None
    selected = np.flatnonzero(np.isin(result.scene.indices, view.selected)).tolist()
    if len(selected) == 2 and view.shares_points(result.scene):
        return selected[0], selected[1]
    # With no bias SMO moves one α, which then needs a second to be drawn against.
    first, second, *_ = dict.fromkeys((*(step.pair if step else ()), *freest_pair(programme, held.alpha)))
    return first, second


def _pair_figure(result: Result, programme: Programme, view: ViewState) -> Figure:
    pair = _pair(result, programme, view)
    if pair and (step := _step(result, view)):
        return PairFigure(result.scene, PairPlane(programme, step.alpha, pair), "the step on show")
    if pair and result.model:
        held_at = "the optimum" if result.model.certified else "the fit, which is not certified"
        return PairFigure(result.scene, PairPlane.beside(programme, result.model.alpha, pair), held_at)
    return Placeholder("There is no fit to hold the other α's at.")
