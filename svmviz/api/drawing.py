"""The process that draws for `svmviz.plot`: a pickled scene, outcome and suffix in, a figure's bytes out."""

import pickle
import sys

from svmviz.learning.threads import use_one_blas_thread
from svmviz.scene.result import Result
from svmviz.ui.export.slide import plot_file

if __name__ == "__main__":
    scene, outcome, suffix = pickle.load(sys.stdin.buffer)
    use_one_blas_thread()
    sys.stdout.buffer.write(plot_file(Result.of(scene, outcome), suffix))
