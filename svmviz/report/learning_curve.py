"""A learning curve in words, and as a table."""

import math
from typing import Any

from svmviz.analysis.learning_curve import DRAWS
from svmviz.analysis.risk import RiskCurves
from svmviz.learning.tasks import Task
from svmviz.report.estimates import WORDINGS, error_text
from svmviz.scene.draws import FEWEST_POINTS, TEST_DRAWS, Draws
from svmviz.scene.sampling import USUAL_SPLIT

TOO_FEW = f"A learning curve needs generated points, or at least {FEWEST_POINTS} training points to subsample"


def source_text(draws: Draws) -> str:
    if draws.generated:
        return f"Means of {DRAWS} fresh draws, each tested on {TEST_DRAWS:,} more points"
    tested = "the test points" if len(draws.scene.test_rows) else f"{USUAL_SPLIT:.0%} held out"
    return f"Means of {DRAWS} subsamples, each tested on {tested}"


def curve_json(curves: RiskCurves) -> dict[str, Any]:
    rows = {
        name: [None if math.isnan(value) else value for value in row.tolist()] for name, row in curves.values.items()
    }
    return {"points": curves.stops.astype(int).tolist(), **rows}


def curve_table(curves: RiskCurves, task: Task) -> list[str]:
    columns = [["n", *(f"{size:,.0f}" for size in curves.stops)]]
    for name, row in curves.values.items():
        cells = (error_text(None if math.isnan(value) else value, task) for value in row.tolist())
        columns.append([WORDINGS[name].title, *cells])
    aligned = ([cell.rjust(max(map(len, column))) for cell in column] for column in columns)
    return ["  ".join(cells) for cells in zip(*aligned, strict=True)]
