"""Knobs for stock controls. Writing one does not call what a click would."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtWidgets import QCheckBox

from svmviz.ui.state.knobs import Knob, among, between, is_flag
from svmviz.ui.widgets import scrolling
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


class Scrolling(scrolling.Scrolling):
    @property
    def knob(self) -> Knob:
        return Knob(0, lambda: self.share, self.hold, between(0, 1))
