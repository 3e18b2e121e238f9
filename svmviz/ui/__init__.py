"""Everything that knows Qt. Widgets talk to the WindowState and never to one another."""

import svmviz.figures  # noqa: F401 (it tells pyqtgraph which Qt to use)
