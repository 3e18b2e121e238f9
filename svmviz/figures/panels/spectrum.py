"""The Gram matrix's eigenvalues as bars."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from svmviz.analysis.spectrum import Spectrum
from svmviz.figures.charts.axes import Axes, Axis
from svmviz.figures.charts.bars import Bars
from svmviz.figures.charts.style import Style, faded
from svmviz.figures.charts.text import Writer
from svmviz.figures.charts.ticks import decade_ticks, whole_ticks
from svmviz.report.sentences import mercer_verdict
from svmviz.scene.view import View

# A few empty places after the last bar show that the rest are 0.
ZEROS_SHOWN = 4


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
