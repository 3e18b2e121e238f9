"""Whether α is the only optimum, and if not, why."""

from collections.abc import Iterator

import numpy as np

from svmviz.analysis.ties import Tie, other_alpha, tie_in
from svmviz.analysis.worked_solution import ExactOptimum
from svmviz.learning.model import Model
from svmviz.learning.numerals import as_result
from svmviz.report.documents.model import Block
from svmviz.report.words import counted
from svmviz.report.worked.notation import Notation, W, say, table
from svmviz.scene.scene import Scene


def tie_line(tie: Tie, scene: Scene) -> str:
    if tie.coincide:
        first, second = scene.numbers[tie.points]
        return f"α is not unique: #{first} and #{second} coincide."
    return f"α is not unique: {len(tie.points):,} points share the margin."


def uniqueness(notation: Notation, solution: ExactOptimum, model: Model) -> Iterator[Block]:
    tie, statement = tie_in(model), notation.statement
    kept = f"${W}$" + r" and $\sum_i \alpha_i y_i$" * statement.has_bias
    if tie is None:
        if statement.features or notation.scene.kernel.separates_everything:
            yield say(rf"Yes. No weight can move between the points on the margin and keep {kept}, within the bounds.")
        else:
            yield say("No two points that coincide can trade weight. With this kernel, other ties are not looked for.")
        return
    if tie.coincide:
        first, second = map(notation.alpha, tie.points)
        yield say(
            f"No: {notation.names(tie.points)} coincide on the margin, so only the sum ${first} + {second}$ matters, "
            "and it can be shared between them in any way that the bounds allow."
        )
    else:
        flat = "" if solution.norm_squared else f"With ${W} = 0$, a whole class lies on the margin. "
        yield say(
            rf"No. {flat}The $\alpha_i$ of the {len(tie.points):,} points on the margin need only keep {kept} as they "
            f"are. That is {counted(len(tie.conditions), 'independent equation')} in {len(tie.points):,} unknowns, so "
            "weight can move between those points without changing $f$."
        )
    other = other_alpha(model, tie)
    here, there = len(solution.support), int(np.count_nonzero(other))
    count = f"This solution has {counted(here, 'support vector')}"
    same = " too" * (here == there)
    yield say(f"{count}, and another that is just as good has {there:,}{same}" + (":" if notation.in_full else "."))
    if notation.in_full:
        rows = ([notation.name(i), as_result(solution.alpha[i]), as_result(other[i])] for i in notation.everyone)
        yield table(["$i$", r"this $\alpha_i$", "another, rounded"], rows)
    yield say(
        rf"So a book or another program can rightly give other $\alpha_i$, and another count of support vectors. "
        rf"Compare ${W}$, $f$ and $W(\alpha)$ instead."
    )
