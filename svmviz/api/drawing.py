"""The process that draws for `svmviz.plot`: a pickled scene, outcome and suffix in, a figure's bytes out."""

import pickle
import sys

from svmviz.learning.threads import use_one_blas_thread
from svmviz.scene.result import Result
from svmviz.scene.writing.figures import FIGURE_PAGE
from svmviz.ui.export.subjects import plot_as_opened, plot_sheet

if __name__ == "__main__":
    scene, outcome, suffix = pickle.load(sys.stdin.buffer)
    use_one_blas_thread()
    sys.stdout.buffer.write(plot_sheet(plot_as_opened(Result.of(scene, outcome))).encoded(FIGURE_PAGE, suffix))
