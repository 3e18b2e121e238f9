"""What is put together from single symbols, for speed, against ziamath's setting of the whole."""

import numpy as np
import pytest

from svmviz.figures.charts.text_layout import EM, _outline, _set


def corners(path):
    return np.array([(path.elementAt(index).x, path.elementAt(index).y) for index in range(path.elementCount())])


@pytest.mark.parametrize("display", [True, False])
@pytest.mark.parametrize("tex", ["-0.123456", "7890,", "1.5)", r"\alpha_{3}\alpha_{12}"])
def test_a_plain_piece_is_as_ziamath_sets_it(tex, display):
    assert corners(_outline(tex, display).path) == pytest.approx(corners(_set(tex, display)), abs=0.02 * EM)
