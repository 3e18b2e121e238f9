"""A step's view state is read and checked with no window."""

import subprocess
import sys

import pytest

from svmviz.course.lesson import Step
from svmviz.course.lesson_file import SHIPPED, course_lesson
from svmviz.course.view_state import StepView, WindowOptions
from svmviz.io.presets import preset

FOUR = preset("four-points")


@pytest.mark.parametrize("name", SHIPPED)
def test_every_shipped_step_has_a_usable_view_state_that_survives_saving(name):
    for step in course_lesson(name).steps:
        view = StepView.of(step, step.scene)
        again = StepView.of(Step(step.scene, layout=view.shown, view_state=view.saved(step.scene)), step.scene)
        assert (view.complaint, again.window) == ("", view.window), step.title
        for panel in view.shown:
            assert again.panels[panel].suited_to(step.scene) == view.panels[panel].suited_to(step.scene)


@pytest.mark.parametrize(
    ("saved", "key"),
    [
        ({"tool": "hammer"}, "tool"),
        ({"brush": {"class": -1}}, "brush.class"),
        ({"held_column": "z"}, "held_column"),
        ({"enlarged": "alpha"}, "enlarged"),
        ({"gram": {"mode": 3}}, "gram.mode"),
        ({"gram": "signed"}, "gram"),
    ],
)
def test_what_cannot_be_used_is_named_and_left_out(saved, key):
    view = StepView.of(Step(FOUR, layout=("gram",), view_state=saved), FOUR)
    assert (f"“{key}”" in view.complaint, view.window, view.saved(FOUR)) == (True, WindowOptions(), {})


def test_the_panels_from_before_stay_unless_the_step_names_others():
    def shown(**fields):
        return StepView.of(Step(FOUR, **fields), FOUR, ["path"]).shown

    assert (shown(), shown(layout="Later"), shown(layout=("gram",))) == (("path",), ("path",), ("gram",))
    assert "terms" in shown(view_state={"tool": "probe"})


def test_reading_a_lesson_loads_no_qt():
    script = (
        "import sys, svmviz.course.lesson_file as f; f.course_lesson('margin'); assert 'PySide6' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
