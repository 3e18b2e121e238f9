"""The Gram matrix's eigenvalues as bars."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from svmviz.analysis.spectrum import Spectrum
from svmviz.scene.view import View
from svmviz.ui.charts.frame import Frame, decade_ticks, draw_axes, inside_axes, round_step, ticks
from svmviz.ui.charts.look import Look, faded
from svmviz.ui.charts.text import Writer

# A few empty places after the last bar show that the rest are 0.
ZEROS_SHOWN = 4


@dataclass(frozen=True, eq=False)
class SpectrumFigure:
    spectrum: Spectrum

    @property
    def sentence(self) -> str:
        spectrum, used = self.spectrum, len(self.spectrum.eigenvalues)
        some = f" for {used} of the {spectrum.total:,} points" if used < spectrum.total else f" of {used:,}"
        return f"Rank {spectrum.rank}{some}. {spectrum.verdict}"

    def paint(self, painter: QPainter, rect: QRectF, look: Look) -> None:
        spectrum = self.spectrum
        writer = Writer(painter, look.font(12), look.ink if spectrum.mercer else look.alarm)
        height = writer.wrapped_height(self.sentence, rect.width() - 12)
        writer.write_wrapped(QRectF(rect.left() + 6, rect.top(), rect.width() - 12, height), self.sentence)
        values = spectrum.eigenvalues[np.argsort(-np.abs(spectrum.eigenvalues))[: spectrum.rank]]
        if not len(values) or rect.height() - height < 60 * look.scale:
            return
        powers, places = np.log10(np.abs(values)), min(len(values) + ZEROS_SHOWN, len(spectrum.eigenvalues))
        view = View(0.4, places + 0.6, math.floor(powers.min() - 0.3), math.ceil(powers.max() + 0.01))
        frame = Frame(inside_axes(rect.adjusted(0, height, 0, 0), look), view)
        half = 0.4 if frame.rect.width() > 3 * places else 0.5
        for place, (value, power) in enumerate(zip(values.tolist(), powers.tolist(), strict=True), 1):
            corners = (
                QPointF(frame.x(place - half), frame.y(power)),
                QPointF(frame.x(place + half), frame.y(view.bottom)),
            )
            painter.fillRect(QRectF(*corners), QColor(faded(look.muted, 0.5) if value > 0 else look.alarm))
        across = ticks(1, places, round_step(max(places * 30 * look.scale / frame.rect.width(), 1)))
        up = decade_ticks(view.bottom, view.top, frame.rect.height(), 20 * look.scale)
        names = ("eigenvalues, largest first", "λ") if spectrum.mercer else ("by size; red is negative", "|λ|")
        draw_axes(painter, frame, look, across, up, names)
