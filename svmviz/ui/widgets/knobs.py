"""Knobs for stock controls. Writing one does not call what a click would."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QCheckBox, QScrollBar

from svmviz.ui.state.knobs import Knob, among, between, is_flag
from svmviz.ui.widgets.stock import Chooser


def choice(chooser: Chooser, options: Mapping[Any, str], default: Any = None) -> Knob:
    """Without a `default` it is the first option."""
    usual = next(iter(options), None) if default is None else default
    return Knob(
        usual,
        lambda: chooser.key if chooser.key in options else usual,
        lambda key: chooser.show_options(options, key),
        among(options),
    )


def tick(box: QCheckBox, default: bool = False) -> Knob:
    return Knob(default, box.isChecked, box.setChecked, is_flag)


class Scrolling(QObject):
    """How far down a scroll bar is, from 0 to 1. A share that is written holds until the user scrolls,
    because what there is to scroll arrives later."""

    def __init__(self, bar: QScrollBar) -> None:
        super().__init__(bar)
        self._bar = bar
        self._held: float | None = None
        bar.rangeChanged.connect(self._follow)
        bar.actionTriggered.connect(self._let_go)

    @property
    def knob(self) -> Knob:
        return Knob(0, self._share, self._hold, between(0, 1))

    def _share(self) -> float:
        return round(self._bar.value() / max(self._bar.maximum(), 1), 4) if self._held is None else self._held

    def _hold(self, share: float) -> None:
        self._held = share or None
        self._bar.setValue(round(share * self._bar.maximum()))

    def _follow(self) -> None:
        if self._held is not None:
            self._hold(self._held)

    def _let_go(self) -> None:
        self._held = None
