import pytest

from tests.ui.driver import Driver


@pytest.fixture
def app(qtbot):
    """A driver with no window yet: a test begins with `app.open(...)`."""
    driver = Driver(qtbot)
    yield driver
    driver.close()
