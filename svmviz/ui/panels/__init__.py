"""The widgets that host the panels."""

from importlib import import_module
from pathlib import Path
from typing import Any

from svmviz.figures import panels
from svmviz.ui.panels.widget import PanelWidget
from svmviz.ui.state.window_state import WindowState

# TRANSITION
PANELS: dict[str, Any] = {}
WIDGETS: dict[str, Any] = {}
for _module in panels.MODULES:
    _stem = panels.stem(_module)
    _own = import_module(f"{__name__}.{_module}") if (Path(__file__).parent / f"{_module}.py").exists() else None
    if _module in ("scores", "confusion", "curves", "tags"):
        _own = import_module(f"{__name__}.scoring")
    _kind = getattr(getattr(panels, _module, _own), f"{_stem}Panel")
    PANELS[_kind.name] = _kind
    WIDGETS[_kind.name] = getattr(_own, f"{_stem}Widget", PanelWidget)


def widget_for(name: str, state: WindowState) -> Any:
    return WIDGETS[name](state, PANELS[name]) if name in panels.PANELS else PANELS[name](state)
