"""The Gram matrix as a heat map, plain or signed, or as its spectrum."""

import math
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from svmviz.analysis.gram import GramExcerpt, Spectrum, gram_excerpt, spectrum_of
from svmviz.figures.charts.axes import Axes, Axis, decade_ticks, whole_ticks
from svmviz.figures.charts.bars import Bars
from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.charts.images import HeatMap, cell_at, diverging, sequential
from svmviz.figures.charts.style import COLOURS, Style, faded
from svmviz.figures.charts.text import Writer, shortened
from svmviz.figures.options import option
from svmviz.figures.panels.panel import MISS, TOO_LARGE, Computed, Hit, Panel, ViewState, what_is_missing
from svmviz.learning.arrays import Ints
from svmviz.learning.capabilities import Capability
from svmviz.report.sentences import mercer_verdict
from svmviz.report.words import number
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene
from svmviz.scene.view import View

# A few empty places after the last bar show that the rest are 0.
ZEROS_SHOWN = 4
MAX_OUTLINED = 6
LONGEST_CLASS_NAME = 12
MAX_SPECTRUM_POINTS = 600


@dataclass(frozen=True, eq=False)
class SpectrumFigure:
    spectrum: Spectrum

    @property
    def sentence(self) -> str:
        spectrum, used = self.spectrum, len(self.spectrum.eigenvalues)
        some = f" for {used} of the {spectrum.total:,} points" if used < spectrum.total else f" of {used:,}"
        return f"Rank {spectrum.rank}{some}. {mercer_verdict(spectrum)}"

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        spectrum = self.spectrum
        writer = Writer(painter, style.font(12), style.ink if spectrum.mercer else style.alarm)
        height = writer.wrapped_height(self.sentence, rect.width() - 12)
        writer.write_wrapped(QRectF(rect.left() + 6, rect.top(), rect.width() - 12, height), self.sentence)
        values = spectrum.eigenvalues[np.argsort(-np.abs(spectrum.eigenvalues))[: spectrum.rank]]
        if not len(values) or rect.height() - height < 60 * style.scale:
            return
        powers, places = np.log10(np.abs(values)), min(len(values) + ZEROS_SHOWN, len(spectrum.eigenvalues))
        view = View(0.4, places + 0.6, math.floor(powers.min() - 0.3), math.ceil(powers.max() + 0.01))
        names = ("eigenvalues, largest first", "λ") if spectrum.mercer else ("eigenvalues, negative ones in red", "|λ|")
        axes = Axes(view, Axis(names[0], whole_ticks, gap=35), Axis(names[1], decade_ticks, gap=20))
        frame = axes.frame(rect.adjusted(0, height, 0, 0), style)
        inset = frame.x(0.5) - frame.rect.left()
        bars = Bars(frame.rect.adjusted(inset, 0, -inset, 0), places, 0, view.height)
        bars.draw(painter, style, powers - view.bottom, (style.alarm, faded(style.muted, 0.5)), values > 0)
        axes.draw(painter, frame, style)


@dataclass(frozen=True, eq=False)
class GramPicture:
    excerpt: GramExcerpt
    heat: HeatMap


GramValue = GramPicture | Spectrum | str


def gram_picture(scene: Scene, signed: bool = False) -> GramPicture | str:
    """The picture, or why there is none."""
    if not len(scene.rows):
        return "Each cell will show k(xᵢ, xⱼ): how alike two points are to the kernel."
    excerpt = gram_excerpt(scene.sample, signed)
    if not np.abs(excerpt.matrix).max() < 1e300:
        return TOO_LARGE
    high = float(np.abs(excerpt.matrix).max()) or 1.0
    low, colours = (-high, diverging()) if excerpt.matrix.min() < 0 else (0.0, sequential())
    labels = [number(value, 3) for value in np.linspace(low, high, 3)]
    return GramPicture(excerpt, HeatMap((excerpt.matrix - low) / (high - low), colours, labels))


def spectrum(scene: Scene) -> Spectrum | str:
    if not len(scene.rows):
        return "The eigenvalues will show how many dimensions the kernel gives the points."
    if scene.sample.overflows:
        return TOO_LARGE
    return spectrum_of(scene.kernel, scene.sample.scaled, MAX_SPECTRUM_POINTS)


@dataclass(frozen=True, eq=False)
class GramFigure:
    scene: Scene
    excerpt: GramExcerpt
    heat: HeatMap
    highlighted: Ints
    hovered: tuple[int, ...]

    def _square(self, rect: QRectF, style: Style) -> QRectF:
        left, top, right, bottom = (style.scale * gap for gap in (30, 24, 74, 20))
        side = max(min(rect.width() - left - right, rect.height() - top - bottom), 10)
        slack = max(rect.width() - left - right - side, 0)
        return QRectF(round(rect.left() + left + slack / 2), round(rect.top() + top), round(side), round(side))

    @property
    def _factor(self) -> str:
        return "yᵢyⱼ " if self.excerpt.signed else ""

    def entry(self, row: int, column: int) -> str:
        excerpt = self.excerpt
        pair = f"#{self.scene.numbers[excerpt.indices[row]]}, #{self.scene.numbers[excerpt.indices[column]]}"
        entry = f"{self._factor}k({pair}) = {number(excerpt.matrix[row, column], 6)}"
        if len(self.scene.labelling.legend) <= COLOURS:
            return entry
        names = map(self.scene.labelling.text, self.scene.labels[excerpt.indices[[row, column]]].tolist())
        return f"{entry}  ({', '.join(shortened(name, LONGEST_CLASS_NAME) for name in names)})"

    def hit(self, position: QPointF, rect: QRectF, style: Style) -> Hit:
        indices = self.excerpt.indices
        cell = cell_at(self._square(rect, style), len(indices), len(indices), position)
        if cell is None:
            return MISS
        row, column = cell
        return (int(indices[row]), int(indices[column])), self.entry(row, column)

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        square, indices = self._square(rect, style), self.excerpt.indices
        cell = square.width() / len(indices)
        self.heat.draw(painter, square, style)
        self.heat.write_values(painter, square, style, self.excerpt.matrix)
        self._draw_classes(painter, square, style, cell)

        rows = np.flatnonzero(np.isin(indices, self.highlighted))
        painter.setPen(style.pen(style.highlight, 1.5))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for row in rows[:MAX_OUTLINED].tolist():
            painter.drawRect(QRectF(square.left(), square.top() + row * cell, square.width(), cell))
            painter.drawRect(QRectF(square.left() + row * cell, square.top(), cell, square.height()))
        pair = [int(row) for index in self.hovered for row in np.flatnonzero(self.scene.indices[indices] == index)]
        caption = f"{self._factor}k(xᵢ, xⱼ), {self.scene.task.order_name}"
        if len(pair) == 2:
            caption = self.entry(*pair)
        elif len(indices) < self.excerpt.total:
            caption = f"{self._factor}k(xᵢ, xⱼ) for {len(indices)} of the {self.excerpt.total:,} points"
        writer = Writer(painter, style.font(11), style.ink if len(pair) == 2 else style.muted)
        writer.write(rect.center().x(), square.bottom() + 10 * style.scale, caption, 0.5)

    def _draw_classes(self, painter: QPainter, square: QRectF, style: Style, cell: float) -> None:
        """A coloured strip along each class's rows and columns, and the points' numbers where they fit."""
        excerpt, thickness = self.excerpt, 4 * style.scale
        writer = Writer(painter, style.font(11), style.muted)
        numbered = cell >= 1.3 * writer.height
        listed = excerpt.indices.tolist() if numbered else []
        marks = [((row + 0.5) * cell, str(self.scene.numbers[index])) for row, index in enumerate(listed)]
        coloured = self.scene.has(Capability.CLASSES) and not self.scene.has(Capability.TAGS)
        colours_repeat = len(self.scene.labelling.legend) > COLOURS
        end, free_from, above = 0.0, -np.inf, square.top() - 2 * thickness - writer.height / 2
        for class_style, rows in groupby(self.scene.styles[excerpt.indices].tolist() if coloured else []):
            start, length, colour = end, len(list(rows)) * cell, QColor(style.class_colour(class_style))
            end += length
            painter.fillRect(QRectF(square.left() + start, square.top() - 1.5 * thickness, length, thickness), colour)
            painter.fillRect(QRectF(square.left() - 1.5 * thickness, square.top() + start, thickness, length), colour)
            if not numbered and length > writer.height and self.scene.has(Capability.TWO_SIDES):
                marks.append((start + length / 2, "+1" if excerpt.positives and not start else "−1"))
            elif not numbered and colours_repeat:
                name, middle = shortened(self.scene.labelling.text(class_style), LONGEST_CLASS_NAME), start + length / 2
                if middle - writer.width(name) / 2 > free_from:
                    writer.write(square.left() + middle, above, name, 0.5)
                    free_from = middle + writer.width(name) / 2 + thickness
        for along, label in marks:
            writer.write(square.left() + along, above, label, 0.5)
            writer.write(square.left() - 2.2 * thickness, square.top() + along, label, 1)


@dataclass(frozen=True)
class GramPanel(Panel[GramValue]):
    name = "gram"
    title = "Gram matrix"
    meaning = "The kernel's value for every pair of points. It is all that the machine knows about them."
    gives_answer_away = False

    mode: str = option(
        "plain",
        "Gram view",
        "K itself; yᵢyⱼKᵢⱼ, as the dual uses it; or its eigenvalues, rank and Mercer check",
        choices={"plain": "K", "signed": "Signed", "spectrum": "Spectrum"},
        letters=8,
    )

    def further_objection(self, scene: Scene) -> str:
        """K itself does not depend on the classes."""
        return what_is_missing(scene, Capability.ONE_FUNCTION, True) if self.mode == "signed" else ""

    def compute(self, result: Result, view: ViewState, earlier: Computed[GramValue] | None) -> GramValue:
        scene = result.scene
        return spectrum(scene) if self.mode == "spectrum" else gram_picture(scene, self.mode == "signed")

    def figure(self, result: Result, value: GramValue, view: ViewState) -> Figure:
        if isinstance(value, str):
            return Placeholder(value)
        if isinstance(value, Spectrum):
            return SpectrumFigure(value)
        return GramFigure(result.scene, value.excerpt, value.heat, view.highlighted(result.scene), view.hovered)
