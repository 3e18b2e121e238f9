"""The process that draws for `svmviz.plot`: a pickled scene, outcome, page and suffix in, a figure's bytes out."""

import pickle
import sys

from svmviz.api.picture import REFUSED
from svmviz.figures.pages.headless import start_without_display
from svmviz.figures.pages.subjects import captioned_plot, plot_as_opened
from svmviz.learning.threads import use_one_blas_thread
from svmviz.scene.picture import pictured
from svmviz.scene.result import Result
from svmviz.scene.scene import InputError

if __name__ == "__main__":
    scene, outcome, page, suffix = pickle.load(sys.stdin.buffer)
    use_one_blas_thread()
    start_without_display()
    try:
        sys.stdout.buffer.write(
            captioned_plot(plot_as_opened(pictured(Result.of(scene, outcome)))).encoded(page, suffix)
        )
    except InputError as error:
        sys.stdout.buffer.write(str(error).encode())
        sys.exit(REFUSED)
