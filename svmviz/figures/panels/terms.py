"""Why f has the value it has at one place."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from svmviz.analysis.explain import Terms, terms_at
from svmviz.figures.charts.bars import Bars
from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.charts.style import Style, faded
from svmviz.figures.charts.text import Writer
from svmviz.figures.panels.panel import LONGEST_VECTOR, MISS, Hit, Panel, ViewState
from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.capabilities import Capability
from svmviz.report.words import counted, number, vector
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene

# Where each column's right edge is, as a share of the width. The bars have what is left.
EDGES = (0.12, 0.34, 0.56, 0.79)
LINE_HEIGHT = 18


@dataclass(frozen=True, eq=False)
class TermsFigure:
    scene: Scene
    total_name: str
    terms: Terms
    highlighted: Ints

    def listed(self, rect: QRectF, style: Style) -> int:
        """How many terms get a row. The heading, b and the sum always do, and so does the rest if there is any."""
        room = int(rect.height() / (LINE_HEIGHT * style.scale)) - 3
        return len(self.terms.indices) if len(self.terms.indices) <= room else max(room - 1, 0)

    def rows(self, listed: int) -> list[tuple[list[str], float]]:
        terms = self.terms
        columns = zip(terms.indices[:listed], terms.weights, terms.likeness, terms.values, strict=False)
        rows = [
            ([f"#{self.scene.numbers[index]}", number(weight), number(k)], value) for index, weight, k, value in columns
        ]
        if listed < len(terms.indices):
            rows.append((["", "", counted(len(terms.indices) - listed, "smaller term")], terms.values[listed:].sum()))
        return [*rows, (["", "", "b"], terms.bias), (["", "", self.total_name], terms.total)]

    def hit(self, position: QPointF, rect: QRectF, style: Style) -> Hit:
        row = int((position.y() - rect.top()) // (LINE_HEIGHT * style.scale)) - 1
        if not 0 <= row < self.listed(rect, style):
            return MISS
        index = int(self.terms.indices[row])
        return (index,), f"term of #{self.scene.numbers[index]} = {number(self.terms.values[row], 10)}"

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        line, listed = LINE_HEIGHT * style.scale, self.listed(rect, style)
        rows = self.rows(listed)
        headings = ["point", "αᵢyᵢ" if self.scene.has(Capability.TWO_SIDES) else "αᵢ", "k(x, xᵢ)", "term"]
        texts = [[*cells, number(value, 6)] for cells, value in rows]
        for size in range(12, 6, -1):
            plain, bold = (Writer(painter, style.font(size, heavy), style.ink) for heavy in (False, True))
            edges = _edges(rect, bold, [headings, *texts[:listed]], texts[listed:])
            if edges[-1] <= rect.right() - 2:
                break
        for edge, text in zip(edges, headings, strict=True):
            bold.write(edge, rect.top() + line / 2, text, 1)
        for row, cells in enumerate(texts):
            top, last = rect.top() + (row + 1) * line, row == len(rows) - 1
            if row < listed and self.terms.indices[row] in self.highlighted:
                painter.fillRect(QRectF(rect.left(), top, rect.width(), line), QColor(faded(style.highlight, 0.2)))
            if last or not row:
                painter.fillRect(QRectF(rect.left() + 6, top, rect.width() - 12, 1), QColor(style.rule))
            for edge, text in zip(edges, cells, strict=True):
                (bold if last else plain).write(edge, top + line / 2, text, 1)
        values = np.array([value for _, value in rows])
        if 0 < (largest := np.abs(values).max()) < np.inf and edges[-1] < rect.right() - 24:
            area = QRectF(edges[-1] + 6, rect.top() + line, rect.right() - edges[-1] - 12, len(rows) * line)
            bars = Bars(area, len(rows), -largest, largest, sideways=True, thickness=0.5, shortest=0)
            bars.draw(painter, style, values, style.sides, values > 0)


def _edges(rect: QRectF, writer: Writer, rows: list[list[str]], totals: list[list[str]]) -> list[float]:
    """Each column's right edge: the usual one, unless long numbers push it on. A total's name spans three columns."""
    edges, taken = [], rect.left()
    for column, share in enumerate(EDGES):
        cells = [row[column] for row in (rows if column == 2 else rows + totals)]
        taken = max(taken + max(map(writer.width, cells)) + 6, rect.left() + share * rect.width())
        if column == 2:
            taken = max(taken, rect.left() + max(writer.width(row[2]) for row in totals) + 4)
        edges.append(taken)
    return edges


def _asked_about(scene: Scene, view: ViewState) -> tuple[Floats, str] | None:
    """The inputs of the probe or of the one selected point, and what to call it."""
    if view.probe is not None and not scene.projection.in_margin_view:
        return scene.projection.slice.inputs_at(view.probe[None])[0], "the probe"
    if len(view.selected) == 1 and view.shares_points(scene):
        for index in np.flatnonzero(scene.indices == view.selected[0]):
            return scene.inputs[index], f"#{scene.numbers[index]}"
        if not scene.parent and (index := view.selected[0]) >= len(scene.rows):
            return scene.inputs_of(int(index))[0], f"#{scene.all_numbers[index]}"
    return None


@dataclass(frozen=True)
class TermsPanel(Panel[None]):
    name = "terms"
    title = "Why this value?"
    meaning = "f(x) is a sum: one term αᵢyᵢk(x, xᵢ) for each point with α ≠ 0, and b."
    needs = Capability.ONE_FUNCTION | Capability.EXPANSION

    def figure(self, result: Result, value: None, view: ViewState) -> Figure:
        scene = result.scene
        if result.model is None or (asked := _asked_about(scene, view)) is None:
            can_probe = not scene.projection.in_margin_view
            how = "Choose Probe and click anywhere on the plot, or select" if can_probe else "Select"
            return Placeholder(f"{how} a point, to see f added up there.")
        inputs, name = asked
        spelled = len(inputs) <= LONGEST_VECTOR and scene.has_coordinates
        total_name = f"f{vector(inputs, 6)}" if spelled else f"f at {name}"
        return TermsFigure(scene, total_name, terms_at(result.model, inputs), view.highlighted(scene))
