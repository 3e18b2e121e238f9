"""Everything that knows Qt. Widgets talk to the WindowState and never to one another."""

import os

os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"  # it prefers PyQt6
