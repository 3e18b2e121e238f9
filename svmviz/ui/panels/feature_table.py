"""The table of Φ(x), with a column for each of a few points."""

import numpy as np

from svmviz.analysis.feature_table import FeatureTable, feature_table
from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.charts.table import TableFigure
from svmviz.figures.panels.view_state import LONGEST_VECTOR
from svmviz.learning.arrays import Ints
from svmviz.learning.kernels.mercer import evenly_spaced
from svmviz.report.sentences import SECOND_MAP_NAMES
from svmviz.report.words import number
from svmviz.scene.scene import Scene

MOST_POINTS = 4
MOST_FEATURES = 6
SUBSCRIPTS = "₁₂₃₄₅₆"
NO_MAP = "This kernel has no short list of features to write out. Try the linear kernel, or a polynomial of low degree."


def _names(table: FeatureTable) -> list[str]:
    if table.second_map:
        return list(SECOND_MAP_NAMES)
    return ["constant"] * bool(table.constant) + table.monomials.names


def feature_table_figure(scene: Scene, selected: Ints, second_map: bool) -> Figure:
    """The selected points come first, and others make up the number."""
    indices = list(
        dict.fromkeys([*selected[:MOST_POINTS].tolist(), *evenly_spaced(len(scene.rows), MOST_POINTS).tolist()])
    )
    shown = np.array(indices[:MOST_POINTS])
    if (table := feature_table(scene.sample, shown, second_map)) is None:
        return Placeholder(NO_MAP)
    numbers, names = scene.numbers[shown].tolist(), _names(table)
    rows = [["Point", f"z = #{numbers[0]}", *(f"#{each}" for each in numbers[1:])]]
    if table.points.shape[1] <= LONGEST_VECTOR:
        rows += [[f"x{mark}", *map(number, values)] for mark, values in zip(SUBSCRIPTS, table.points.T, strict=False)]
    listed = len(names) if len(names) <= MOST_FEATURES else MOST_FEATURES - 1
    for mark, name, values in zip(SUBSCRIPTS, names[:listed], table.features.T, strict=False):
        rows.append([f"Φ{mark} = {name}", *map(number, values)])
    if listed < len(names):
        rows.append([f"and {len(names) - listed:,} more", *"…" * len(shown)])
    rows += [["Φ(x)·Φ(z)", *map(number, table.products)], ["k(x, z)", *map(number, table.kernel_values)]]
    note, hint = "The inputs are scaled." * (scene.scaling != "none"), "Select a point to make it z."
    return TableFigure(rows, note, marked=len(rows) - 2, hint="" if len(selected) else hint)
