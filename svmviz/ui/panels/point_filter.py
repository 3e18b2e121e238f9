"""Which rows the table of points shows, and the controls that choose them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QWidget

from svmviz.learning.arrays import Ints
from svmviz.learning.capabilities import Capability
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene
from svmviz.ui.widgets.stock import Chooser, describe, label


def _with_gaps(scene: Scene) -> Ints:
    return np.flatnonzero(np.isnan(scene.data.values[:, scene.input_columns])[scene.all_rows].any(axis=1))


def kinds_for(scene: Scene) -> dict[str, str]:
    labelled = scene.has(Capability.CLASSIFIES) or scene.has(Capability.TAGS)
    wrong = "Mistakes" if labelled else "Outliers" if scene.task.key.wrong else ""
    kinds = {
        "all": "All rows",
        "support": "Support vectors" if scene.machine.has(Capability.SUPPORT_VECTORS) else "",
        "wrong": wrong,
        "test": "Test rows" if len(scene.test_rows) else "",
        "filled": "Filled rows" if len(_with_gaps(scene)) else "",
        "selected": "Selected",
    }
    return {kind: title for kind, title in kinds.items() if title}


@dataclass(frozen=True, eq=False)
class PointFilter:
    kind: str = "all"
    text: str = ""
    selected: Ints = field(default_factory=lambda: np.arange(0))

    def rows_of(self, result: Result) -> Ints:
        """Positions in the scene's `all_rows`."""
        scene, rows = result.scene, self._of_kind(result)
        wanted, names = self.text.strip().casefold(), scene.data.names
        if not wanted:
            return rows
        found = scene.all_numbers[rows].astype(str) == wanted.removeprefix("#")
        if names is not None:
            found |= np.array([wanted in name.casefold() for name in names[scene.all_rows[rows]]], dtype=bool)
        return np.asarray(rows[found])

    def _of_kind(self, result: Result) -> Ints:
        scene, model, everything = result.scene, result.model, np.arange(len(result.scene.all_rows))
        if self.kind == "all" or self.kind not in kinds_for(scene):
            return everything
        if self.kind == "selected":
            return np.flatnonzero(np.isin(scene.indices if scene.parent else everything, self.selected))
        if self.kind == "filled":
            return _with_gaps(scene)
        if self.kind == "test":
            return everything[len(scene.rows) :]
        if model is None or (said := result.all_predictions) is None:
            return everything[:0]
        return model.support if self.kind == "support" else np.flatnonzero(said.predicted != said.targets)


class FilterBar(QWidget):
    def __init__(self, changed: Callable[[], None]) -> None:
        super().__init__()
        self.kind = Chooser("Rows to show", "Show only some of the rows", lambda _: changed())
        self.kind.setSizeAdjustPolicy(Chooser.SizeAdjustPolicy.AdjustToContents)
        self.text = QLineEdit()
        describe(self.text, "Find a row", "Type a part of a row's name, or its number")
        self.text.textEdited.connect(lambda: changed())
        self.count = label(style="muted")
        row = QHBoxLayout(self)
        row.setContentsMargins(6, 2, 6, 2)
        row.addWidget(self.kind)
        row.addWidget(self.text, 1)
        row.addWidget(self.count)

    def offer(self, scene: Scene) -> None:
        kinds = kinds_for(scene)
        self.kind.show_options(kinds, self.kind.key if self.kind.key in kinds else "all")
        self.text.setPlaceholderText("Find a row by number" if scene.data.names is None else "Find a row by name")

    def clear(self) -> None:
        self.text.clear()
        self.kind.show_options({"all": ""}, "all")

    def applied_to(self, old: PointFilter) -> PointFilter:
        return replace(old, kind=self.kind.key or "all", text=self.text.text())
