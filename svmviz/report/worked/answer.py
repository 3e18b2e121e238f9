"""The sections that solve the problem: the support vectors, w and b, the margin, f, the KKT check and uniqueness."""

import math
from collections.abc import Iterator

import numpy as np

from svmviz.analysis.ties import Tie, other_alpha, tie_in
from svmviz.analysis.worked_solution import ExactOptimum
from svmviz.learning.model import Model, Role
from svmviz.learning.numerals import X, as_input, as_result, root, total, vector, with_decimal
from svmviz.report.documents.model import Block, Bullets, DisplayedFormula, line
from svmviz.report.words import counted
from svmviz.report.worked.notation import (
    HALF_NORM,
    MOST_POINTS,
    MOST_VECTORS,
    MOST_WEIGHTS,
    NORM,
    XI,
    Notation,
    W,
    monomial,
    say,
    table,
)
from svmviz.scene.scene import Scene

NEEDS = {Role.NONE: r"\ge 1", Role.FREE: "= 1", Role.BOUND: r"\le 1"}


def _ranges(notation: Notation) -> dict[Role, str]:
    """What each role says of α."""
    if notation.statement.hard:
        return {Role.NONE: r"\alpha_i = 0", Role.FREE: r"\alpha_i > 0"}
    cap = notation.cap
    return {Role.NONE: r"\alpha_i = 0", Role.FREE: rf"0 < \alpha_i < {cap}", Role.BOUND: rf"\alpha_i = {cap}"}


def support_vectors(notation: Notation, solution: ExactOptimum) -> Iterator[Block]:
    yield say(
        f"The solver gives weight to {len(solution.support):,} of the {len(notation.everyone):,} points. "
        "The KKT check below proves its choice right."
    )
    kinds = {Role.FREE: "Free, on the margin", Role.BOUND: "Bound", Role.NONE: "Not needed"}
    yield Bullets(
        tuple(
            line(f"{kind}, with ${_ranges(notation)[role]}$: {notation.names(solution.having(role))}")
            for role, kind in kinds.items()
            if len(solution.having(role))
        )
    )
    yield from _equations(notation, solution)
    if not notation.in_full:
        # A summary has no table of all the points, and w and f are made of these.
        support, axes = solution.support, notation.statement.points.shape[1]
        yield say(f"The {f'first {MOST_VECTORS} ' * (len(support) > MOST_VECTORS)}support vectors are")
        yield notation.point_table(support[:MOST_VECTORS], axes if axes <= MOST_WEIGHTS else 0, solution.alpha)


def _equations(notation: Notation, solution: ExactOptimum) -> Iterator[Block]:
    statement, free, support = notation.statement, solution.having(Role.FREE), solution.support
    if not len(free):
        yield say(r"No vector is free, so every $\alpha_i$ is known already, and there is no equation to solve.")
        return
    yield say(f"A free vector has $f({XI}) = y_i$:")
    yield DisplayedFormula(rf"\sum_j \alpha_j y_j K_{{ij}}{notation.plus_bias} = y_i")
    gives = r"With $\sum_i \alpha_i y_i = 0$, that gives" if statement.has_bias else "That gives"
    if len(free) > MOST_POINTS:
        unknowns = r"the free $\alpha_i$" + " and $b$" * statement.has_bias
        yield say(f"{gives} {len(free) + statement.has_bias:,} linear equations in {unknowns}.")
        return
    known = ", where the constant terms come from the bound vectors" if len(support) > len(free) else ""
    yield say(f"{gives} these equations{known}:")
    symbols = [*map(notation.alpha, free), "b", ""]
    for *factors, right in solution.equations:
        left = total(zip(map(notation.product, factors), symbols, strict=True))
        yield DisplayedFormula(f"{left} = {as_input(right)}")
    yield say("They are solved by")
    for point in free:
        value = solution.alpha[point]
        yield DisplayedFormula(f"{notation.alpha(point)} = {with_decimal(as_result(value), float(value))}")


def weights_and_bias(notation: Notation, solution: ExactOptimum) -> Iterator[Block]:
    statement, support = notation.statement, solution.support
    steps = [W, rf"\sum_i \alpha_i y_i{notation.mapped(XI)}"]
    if notation.lists_features:
        if len(support) <= MOST_POINTS and len(statement.features) <= MOST_WEIGHTS:
            coefficients = solution.coefficients
            steps.append(total((as_result(coefficients[i]), vector(notation.features_at(i))) for i in support))
        pairs = zip(statement.features, solution.moments, strict=True)
        steps.append(vector(root(feature.square, moment) for feature, moment in pairs))
    yield DisplayedFormula(" = ".join(steps))
    if not notation.lists_features:
        yield say(f"Its components are not needed: $f$ and ${NORM}$ follow from the kernel.")
    bias, free = with_decimal(as_result(solution.bias), float(solution.bias)), solution.having(Role.FREE)
    if not statement.has_bias:
        yield say("The bias is held at $b = 0$.")
    elif len(free):
        point = free[0]
        yield say(f"Any free vector gives $b$. With $i = {notation.name(point)}$,")
        difference = total([(as_input(statement.signs[point]), ""), (as_result(-solution.sums[point]), "")])
        steps = ["b", r"y_i - \sum_j \alpha_j y_j K_{ij}", *[difference] * (" " in difference), bias]
        yield DisplayedFormula(" = ".join(steps))
    else:
        (lowest, low), (highest, high) = solution.bias_limits
        yield say(
            f"With no free vector, no equation fixes $b$. The KKT conditions only bound it: point "
            f"{notation.name(lowest)} from below, and point {notation.name(highest)} from above."
        )
        yield DisplayedFormula(rf"{as_result(low)} \le b \le {as_result(high)}")
        meet = as_result(low) == as_result(high)
        yield say("The bounds meet, so" if meet else "Every such $b$ is optimal. We take the midpoint:")
        yield DisplayedFormula(f"b = {bias}")


def margin(notation: Notation, solution: ExactOptimum) -> Iterator[Block]:
    square = solution.norm_squared
    yield DisplayedFormula(rf"{NORM}^2 = \sum_{{i,j}} \alpha_i\alpha_j y_i y_j K_{{ij}} = {as_result(square)}")
    if not square:
        yield say(f"So ${W} = 0$: $f$ is the same everywhere, and there is no boundary and no margin.")
        return
    space = "" if notation.linear else ", in feature space,"
    for factor, words in ((1, f"The distance from the boundary to each margin{space} is"), (2, "and the width is")):
        yield say(words)
        size = with_decimal(root(1 / square, factor), factor / math.sqrt(square))
        yield DisplayedFormula(rf"\frac{{{factor}}}{{{NORM}}} = {size}")


def decision_function(notation: Notation, solution: ExactOptimum) -> Iterator[Block]:
    statement, support, bias = notation.statement, solution.support, solution.bias
    if notation.lists_features:
        yield DisplayedFormula(rf"f({X}) = {W}\cdot{notation.mapped(X)}{notation.plus_bias}")
        pairs = zip(statement.features, solution.moments, strict=True)
        terms = [(as_result(feature.square * moment), monomial(feature)) for feature, moment in pairs]
    else:
        yield DisplayedFormula(rf"f({X}) = \sum_i \alpha_i y_i\,k({X}, {XI}){notation.plus_bias}")
        terms = [(as_result(solution.coefficients[i]), _kernel_at(notation, i)) for i in support[:MOST_VECTORS]]
        terms += [("1", r"\cdots")] * (len(support) > MOST_VECTORS)
    yield DisplayedFormula(f"f({X}) = {total([*terms, (as_result(bias), '')])}")
    if notation.linear and notation.lists_features and notation.scene.scaling != "none" and solution.norm_squared:
        weights, bias = solution.in_data_units()
        terms = [(as_result(weight), f"u_{{{axis}}}") for axis, weight in enumerate(weights, 1)]
        yield say("In the unscaled inputs, that is")
        yield DisplayedFormula(f"f = {total([*terms, (as_result(bias), '')])}")
    if solution.norm_squared:
        yield say(f"The boundary is $f({X}) = 0$, and a point is given the sign of $f$.")


def _kernel_at(notation: Notation, point: int) -> str:
    place = notation.statement.points[point]
    named = len(place) > 2 or not notation.scene.has_coordinates or not notation.in_full
    other = f"{X}_{{{notation.name(point)}}}" if named else f"({','.join(map(as_input, place))})"
    return notation.scene.kernel.latex(other)


def kkt_check(notation: Notation, solution: ExactOptimum) -> Iterator[Block]:
    statement, ranges, soft = notation.statement, _ranges(notation), not notation.statement.hard
    product = f"y_i f({XI})"
    yield say("The answer is optimal if each point meets the condition for its multiplier:")
    yield Bullets(tuple(line(f"${size}$ needs ${product} {NEEDS[role]}$") for role, size in ranges.items()))
    if notation.in_full:
        columns = (solution.alpha, solution.margins, solution.roles, solution.slack)
        rows = (
            [notation.name(point), as_result(alpha), as_result(reached), NEEDS[role], *[as_result(slack)] * soft]
            for point, (alpha, reached, role, slack) in enumerate(zip(*columns, strict=True))
        )
        yield table(["$i$", r"$\alpha_i$", f"${product}$", "needs", *[r"$\xi_i$"] * soft], rows)
    else:
        groups = ((size, solution.margins[solution.having(role)]) for role, size in ranges.items())
        rows = ([size, str(len(some)), *map(as_result, (some.min(), some.max()))] for size, some in groups if len(some))
        yield table(["", "points", "least $yf$", "most $yf$"], rows)
    holds = "Every condition holds exactly" if statement.exact else "Every condition holds, to within $10^{-6}$"
    if statement.has_bias:
        share = as_result(solution.alpha[notation.scene.signs > 0].sum())
        holds += rf". The $\alpha_i$ of each class add up to ${share}$, so $\sum_i \alpha_i y_i = 0$"
    yield say(f"{holds}. The primal and the dual have the same value, so neither can be bettered:")
    half = as_result(solution.norm_squared / 2)
    parts = f" + {notation.penalty} = {half} + {as_result(solution.penalty)}" * soft
    yield DisplayedFormula(f"{HALF_NORM}{parts} = {as_result(solution.primal)}")
    yield DisplayedFormula(rf"W(\alpha) = {as_result(solution.alpha.sum())} - {half} = {as_result(solution.dual)}")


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
