"""A command describes itself; menus, the toolbar and shortcuts are built from that."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any


@dataclass(frozen=True)
class Command:
    text: str
    meaning: str
    run: Callable[[], Any]
    keys: tuple[str, ...] = ()
    enabled: Callable[[], bool] | None = None
    checked: Callable[[], bool] | None = None
    short: str = ""  # its text on the toolbar, if it is there
    shown: Callable[[], bool] | None = None

    def occasional(self) -> "Command":
        """Left out of its menu, not greyed, until there is something for it to act on."""
        return replace(self, shown=self.enabled)


Menu = list["Command | tuple[str, Menu | Callable[[], Menu]] | None"]  # None is a separator
