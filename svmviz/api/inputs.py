"""What callers pass as X and y: arrays, lists or DataFrames, checked and copied."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svmviz.api.containers import TIMES, holds_times, in_days, unpacked
from svmviz.learning.arrays import MAX_COORDINATE, Floats, frozen, laid_out, layout
from svmviz.learning.capabilities import Capability
from svmviz.learning.model import Machine
from svmviz.learning.preparation import Preparation
from svmviz.learning.tasks.labels import MAX_CLASSES
from svmviz.learning.tasks.tags import MAX_TAGS
from svmviz.report.words import counted
from svmviz.scene.spec import GAPS, ModelSpec

if TYPE_CHECKING:
    from svmviz.scene.scene import Scene


@dataclass(frozen=True, eq=False)
class TrainingInput:
    """Rows and labels, with the names that a DataFrame and a Series gave them."""

    cells: Floats  # NaN for a gap
    labels: NDArray[Any]
    columns: Any
    index: Any
    label_name: object
    tag_names: Any
    levels: Mapping[int, tuple[str, ...]] = field(default_factory=dict)  # of the columns of text
    groups: NDArray[np.str_] | None = None  # each row's, or "" if it has none
    group_name: object = None
    has_gaps: bool = False
    grades: tuple[object, ...] | None = None  # from the lowest; empty if ranking must find that from the words

    @staticmethod
    def of(
        X: ArrayLike, y: ArrayLike | None, machine: Machine, gaps: str = "fill", groups: ArrayLike | None = None
    ) -> TrainingInput:
        if gaps not in GAPS:
            raise ValueError(f"gaps must be one of {', '.join(GAPS)}, not {gaps!r}")
        if groups is not None and np.ndim(groups) == 0:
            X, groups = _split_off(X, groups)
        cells, levels = plain_points(X, machine), dict[int, tuple[str, ...]]()
        has_gaps = False
        if cells is None:
            from svmviz.api.cells import coded, columns_in

            cells, levels = coded(columns_in(X, machine.has(Capability.TARGET)))
            has_gaps = bool(np.isnan(cells).any())
        index, labels = getattr(X, "index", None), frozen(_labels(y, len(cells), machine))
        index = None if callable(index) else index  # a list has a method of that name
        names = getattr(X, "columns", None), index, getattr(y, "name", None), getattr(y, "columns", None)
        given = TrainingInput(frozen(cells), labels, *names, levels, has_gaps=has_gaps)
        if getattr(dtype := getattr(y, "dtype", None), "ordered", False):
            given = replace(given, grades=tuple(getattr(dtype, "categories", ())))
        elif machine.has(Capability.GRADES) and labels.dtype.kind in "OUST":
            given = replace(given, grades=())
        if groups is not None:
            given = replace(given, groups=_groups(groups, len(cells)), group_name=getattr(groups, "name", None))
        return given._complete() if gaps == "skip" else given

    def _complete(self) -> TrainingInput:
        """Without the rows that have a gap. The others are named, so that the caller can tell which they are."""
        kept = np.flatnonzero(~np.isnan(self.cells).any(axis=1))
        if len(kept) == len(self.cells):
            return self
        if not len(kept):
            raise ValueError("every row of X has a gap, so gaps='skip' leaves none")
        return replace(
            self,
            cells=frozen(laid_out(self.cells[kept])),
            labels=frozen(self.labels[kept]),
            has_gaps=False,
            index=kept if self.index is None else self.index[kept],
            groups=None if self.groups is None else self.groups[kept],
        )

    @cached_property
    def is_plain(self) -> bool:
        """True if the cells are the inputs, and each row stands alone."""
        return not self.levels and self.groups is None and not self.has_gaps

    @cached_property
    def points(self) -> Floats:
        """With gaps filled, and text as indicators."""
        if self.is_plain:
            return self.cells
        return Preparation(self.cells, text={at: len(values) for at, values in self.levels.items()}).inputs

    @property
    def tags(self) -> int:
        """How many there are; 0 if each point has one label."""
        return self.labels.shape[1] if self.labels.ndim == 2 else 0

    def scene(self, spec: ModelSpec) -> Scene:
        from svmviz.io import arrays

        if self.tags:
            labels, spec = np.zeros(len(self.cells), dtype=int), replace(spec, tags=0)
            scene = arrays.scene_from_arrays(self.cells, labels, spec, self.columns, levels=self.levels)
            scene = arrays.with_tags(scene, self.labels, self.tag_names)
        else:
            scene = arrays.scene_from_arrays(self.cells, self.labels, spec, self.columns, self.label_name, self.levels)
        if self.groups is not None and len(self.groups):
            scene = arrays.with_group_column(scene, self.groups, self.group_name)
        if self.grades:
            scene = arrays.with_grades(scene, self.grades)
        if self.index is None:
            return scene
        return arrays.with_row_names(scene, self.index, getattr(self.index, "name", None))


def plain_points(X: Any, machine: Machine, copy: bool | None = True) -> Floats | None:
    """None unless every cell is a number, which is the case that must be quick."""
    if hasattr(X, "dtypes") and hasattr(X, "columns") and any(getattr(of, "kind", "O") in "OMm" for of in X.dtypes):
        return None  # numpy would take categories and dates for numbers
    X = unpacked(X)
    try:
        cells = np.asarray(X)
        if cells.dtype.kind == "c" or holds_times(cells):
            return None
        # A copy, so that the caller may change X and pass this fit as `start`.
        points = np.array(cells, dtype=float, order=layout(cells.shape[-1]) if cells.ndim else "K", copy=copy)
    except (TypeError, ValueError):
        return None
    if points.ndim == 1 and machine.has(Capability.TARGET):
        points = points[:, None]
    if points.shape == (0,):
        return points.reshape(0, 2)
    if points.ndim != 2 or not points.shape[1]:
        raise ValueError(f"X must have one row per point, as in shape (n, 2), not shape {points.shape}")
    cells = points.ravel("K")
    with np.errstate(all="ignore"):  # one quick pass is enough as a rule
        return points if cells.dot(cells) <= MAX_COORDINATE**2 or (np.abs(cells) <= MAX_COORDINATE).all() else None


def _split_off(X: Any, name: object) -> tuple[Any, Any]:
    if name not in getattr(X, "columns", ()):
        raise ValueError(f"groups must name a column of the DataFrame X, or hold a value for each row, not {name!r}")
    return X.drop(name) if hasattr(X, "get_columns") else X.drop(columns=name), X[name]


def _groups(groups: ArrayLike, count: int) -> NDArray[np.str_]:
    from svmviz.api.cells import Cells

    cells = np.array(unpacked(groups), dtype=object)
    if cells.shape != (count,):
        raise ValueError(f"groups must hold one value for each of the {counted(count, 'row')}, not shape {cells.shape}")
    return np.array(Cells("groups", cells).as_text().cells, dtype=str)


def _labels(y: ArrayLike | None, count: int, machine: Machine) -> NDArray[Any]:
    y = unpacked(y)
    labels = np.array(y)
    # Among text in a list, numpy would spell NaN as a word.
    is_listed_text = labels.dtype.kind == "U" and isinstance(y, list | tuple)
    missing = _missing(np.array(y, dtype=object) if is_listed_text else labels)
    if not machine.has(Capability.CLASSES) and not machine.has(Capability.TARGET):
        return labels if labels.shape == (count,) and not missing.any() else np.ones(count)
    if labels.ndim and np.count_nonzero(missing):
        rows = np.unique(missing.nonzero()[0])
        others = f", with {len(rows) - 1:,} more" if len(rows) > 1 else ""
        raise ValueError(
            f"y[{rows[0]}] is missing{others}: every point needs a label. Leave out those rows, as svmviz.load does"
        )
    if labels.ndim == 2 and labels.shape[0] == count and labels.shape[1] > 1 and machine.has(Capability.CLASSIFIES):
        if labels.shape[1] > MAX_TAGS or not np.isin(labels, (0, 1)).all():
            raise ValueError(
                f"y must hold one label for each point, or 0 and 1 in a column for each of up to {MAX_TAGS} tags"
            )
        return labels.astype(int)
    if labels.shape not in ((count,), (count, 1)):
        raise ValueError(f"y must hold one label for each of the {counted(count, 'point')}, not shape {labels.shape}")
    labels = labels.reshape(count)
    if machine.has(Capability.TARGET):
        return _targets(labels)
    if labels.dtype == object and len({isinstance(label, str) for label in labels}) > 1:
        raise ValueError("y mixes text with other values, which have no order: make them all text, or all numbers")
    if count > MAX_CLASSES and machine.has(Capability.CLASSIFIES) and (kinds := len(np.unique(labels))) > MAX_CLASSES:
        from svmviz.io.arrays import too_many_classes

        raise too_many_classes(kinds)
    return labels


def _missing(labels: NDArray[Any]) -> NDArray[np.bool_]:
    if labels.dtype.kind not in "OT":
        return np.asarray(labels != labels)
    from svmviz.api.cells import is_gap

    return np.array([is_gap(label) for label in labels.flat], dtype=bool).reshape(labels.shape)


def _targets(labels: NDArray[Any]) -> Floats:
    try:
        if all(isinstance(label, TIMES) for label in labels):
            labels = np.array([in_days(label) for label in labels])
        targets = labels.astype(float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"for regression, y must hold numbers ({error})") from None
    if not (usable := np.abs(targets) <= MAX_COORDINATE).all():
        row = int(usable.argmin())
        raise ValueError(f"y[{row}] is {targets[row]}: values must be numbers within ±{MAX_COORDINATE:g}")
    return targets
