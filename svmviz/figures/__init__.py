"""Painting, with no widget. The window, an export and a handout all call it."""

import os

os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"  # it prefers PyQt6
