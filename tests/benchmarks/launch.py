"""Time to the first painted window, and peak memory, each in a process of its own."""

import compileall
import subprocess
import sys
from pathlib import Path

import svmviz
from tests.benchmarks.timing import heading, report, seconds

BARE = """
import os, pyqtgraph as pg
app = pg.mkQApp()
class Plot(pg.PlotWidget):
    def paintEvent(self, event):
        super().paintEvent(event)
        os._exit(0)
plot = Plot(); plot.resize(1366, 768); plot.show(); app.exec()
"""
SVMVIZ = """
import os
from svmviz.cli import main
from svmviz.ui.canvas.canvas import Canvas
paint = Canvas.paint_figure
Canvas.paint_figure = lambda *given: (paint(*given), os._exit(0))
main([])
"""
MEMORY = """
import sys
from tests.benchmarks.timing import peak_megabytes
from tests.benchmarks.frames import drag_frames, moons_scene
drag_frames(moons_scene(int(sys.argv[1])), 30)
print(peak_megabytes())
"""


def python(script, *arguments):
    return subprocess.run([sys.executable, "-c", script, *arguments], check=True, capture_output=True, text=True).stdout


def run(sizes):
    # pip compiled pyqtgraph as it installed it; an editable svmviz may not have been.
    compileall.compile_dir(Path(svmviz.__file__).parent, quiet=1)
    heading("Launch", "bare pyqtgraph")
    pairs = [(seconds(lambda: python(SVMVIZ)), seconds(lambda: python(BARE))) for _ in range(9)]
    report("first window", 0, *zip(*pairs, strict=True))
    peak = python(MEMORY, str(max(sizes))).strip()
    print(f"\nPeak memory of the window, fitting and dragging {max(sizes):,} points: {peak} MB")
