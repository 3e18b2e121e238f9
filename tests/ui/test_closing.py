from unittest.mock import Mock

import pytest

from svmviz.io.reading import read_text
from svmviz.learning.progress import Cancelled, watched_by
from tests.benchmarks.endurance import close_during


@pytest.mark.parametrize("work", ["fit", "map", "reading"])
def test_closing_in_the_middle_of_work_exits_cleanly(work):
    ended = close_during(work, 0.03)
    assert (ended["status"], ended["stderr"], ended["drafts"], ended["busy"]) == (0, "", [], True)


@pytest.mark.parametrize("text", ["1 1:2 2:3\n-1 1:0 2:1\n", "1,2,a\n3,4,b\n"], ids=["libsvm", "csv"])
def test_closing_need_not_wait_for_a_file_to_be_read_to_its_end(text):
    with watched_by(Mock(side_effect=Cancelled)), pytest.raises(Cancelled):
        read_text(text)
