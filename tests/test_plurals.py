"""One thing is counted in the singular."""

import numpy as np
import pytest

import svmviz
from svmviz.course.markup import blocks, plain


@pytest.mark.parametrize(
    ("value", "expected"),
    [("1", "1 training error, 1 support vector, 1 of the points"), ("11", "11 training errors, 11 support vectors")],
)
def test_a_lessons_noun_follows_its_number(value, expected):
    text = "{errors} training errors, {support_vectors} support vectors, {free} of the points"
    assert plain(blocks(text, lambda _: value)).startswith(expected)


def test_messages_count_one_in_the_singular():
    points = np.array([[-2.0, 0], [2, 0]])
    fit = svmviz.fit(points, [-1, 1], machine=svmviz.Perceptron())
    assert fit.message.endswith("after 1 update.")
    with pytest.raises(ValueError, match="X has 1 column, but"):
        fit.predict(points[:, :1])
