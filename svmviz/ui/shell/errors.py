"""An error that nobody foresaw is shown with its details. The scene is frozen, so no error can damage it."""

import platform
import sys
import traceback
from types import TracebackType

from PySide6.QtGui import QGuiApplication

from svmviz.ui.state.window_state import WindowState


def report_errors_to(state: WindowState) -> None:
    """A notice and not a dialog: an error in painting would open dialogs without end."""
    last = ""

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        nonlocal last
        details = "".join(traceback.format_exception(kind, error, trace))
        if details == last:
            return
        last = details
        print(details, file=sys.stderr)
        system = f"Python {platform.python_version()} on {platform.platform()}\n"
        offers = {"Copy the details": lambda: QGuiApplication.clipboard().setText(system + details)}
        text = f"Something went wrong inside svmviz. Your points are safe, and can be saved. {kind.__name__}: {error}"
        state.messages.notify(text, offers, "error")

    sys.excepthook = report
