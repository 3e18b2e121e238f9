import pytest

from svmviz import Gaussian
from svmviz.io.presets import preset


@pytest.fixture
def second(app):
    """A fitter of the window's own points, with another kernel."""
    return app.open(preset("blobs").comparing().but(kernel=Gaussian(0.7)).other).state.other_fitter


def test_an_edit_refits_every_fitter_of_the_document(app, second):
    first, count = app.state.fitter, len(app.scene.rows)
    for action, expected in ((lambda: app.click((0.1, 0.2)), count + 1), (lambda: app.press("Ctrl+Z"), count)):
        action()
        assert first.up_to_date
        assert second.up_to_date
        assert len(first.result.model.alpha) == len(second.result.model.alpha) == expected
        assert second.result.scene.data is first.result.scene.data
        assert second.result.scene.kernel == Gaussian(0.7) != first.result.scene.kernel


def test_stopping_one_fitter_leaves_the_other_alone(app, second):
    app.state.document.change(positive=0)
    second.stop()
    app.settle()
    assert (second.stopped, second.result, app.state.fitter.up_to_date) == (True, None, True)
    second.resume()
    app.settle()
    assert second.up_to_date
