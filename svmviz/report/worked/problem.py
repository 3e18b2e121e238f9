"""The sections that state the problem: the points, the kernel, the primal, the Lagrangian and the dual."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations_with_replacement

from svmviz.analysis.worked_solution import Feature
from svmviz.learning.numerals import DIGITS, X, Z, as_input, root, total, vector
from svmviz.report.documents.model import Block, Bullets, DisplayedFormula, Paragraph, line
from svmviz.report.words import counted
from svmviz.report.worked.notation import (
    HALF_NORM,
    MOST_FEATURES,
    MOST_WEIGHTS,
    XI,
    Notation,
    W,
    monomial,
    say,
    table,
)


def points(notation: Notation) -> Iterator[Block]:
    scene, statement = notation.scene, notation.statement
    sides = zip(("$y = -1$", "$y = +1$"), scene.labelling.side_names, (scene.signs < 0, scene.signs > 0), strict=True)
    items = []
    for label, name, members in reversed(list(sides)):
        named = () if name in ("-1", "+1", "1") else (f" ({name})",)
        items.append((*line(f"{label} for {counted(int(members.sum()), 'point')}"), *named))
    axes, scaled = range(statement.points.shape[1]), scene.scaling != "none"
    if not scene.has_coordinates:
        yield Bullets((*items, ("They have no coordinates: only the kernel's values are given",)))
        if notation.in_full:
            yield notation.point_table(notation.everyone, axes=0)
        return
    if len(axes) > MOST_FEATURES:
        yield Bullets((*items, (f"Each has {len(axes):,} inputs, {'scaled before training and ' * scaled}not listed",)))
        return
    for axis, name in zip(axes, scene.input_names, strict=True):
        symbol, raw = f"x_{{{axis + 1}}}", f"u_{{{axis + 1}}}"
        if scaled:
            moved = total([("1", raw), (as_input(-statement.shift[axis]), "")])
            unit = as_input(statement.unit[axis])
            divisor = f"({unit})" if "\\" in unit else unit
            items.append((*line(f"${symbol} = ({moved})/{divisor}$, where ${raw}$ is "), name))
        elif name not in ("x₁", "x₂"):
            items.append((*line(f"${symbol}$ is "), name))
    yield Bullets(tuple(items))
    if scaled:
        yield say(f"The machine sees the scaled inputs ${X}$, and all the working is in those.")
    if notation.in_full:
        yield notation.point_table(notation.everyone, len(axes))


def _factor(feature: Feature) -> str:
    """√2 stays a root, even among decimals."""
    whole = feature.square < 10**DIGITS and feature.square == int(feature.square)
    return root(Fraction(feature.square) if whole else feature.square, 1, as_input)


def kernel(notation: Notation) -> Iterator[Block]:
    chosen, statement = notation.scene.kernel, notation.statement
    if notation.scene.has_coordinates:
        yield DisplayedFormula(f"k({X}, {Z}) = {chosen.latex()}")
    if not notation.scene.has_coordinates:
        yield say("The kernel is given as a matrix, so the working uses its values alone.")
    elif notation.linear:
        yield say(rf"The kernel is linear, so $\Phi({X}) = {X}$.")
    elif notation.lists_features:
        multiplied = rf"Multiplied out, this is $\Phi({X})\cdot\Phi({Z})$ with"
        yield say("The feature map is given:" if chosen.has_given_map else multiplied)
        features = [total([(_factor(feature), monomial(feature))]) for feature in statement.features]
        yield DisplayedFormula(rf"\Phi({X}) = {vector(features)}")
        if notation.in_full:
            rows = ([notation.name(point), *notation.features_at(point)] for point in notation.everyone)
            yield table(["$i$", *(f"${feature}$" for feature in features)], rows)
    elif form := chosen.power_form:
        count = math.comb(statement.points.shape[1] + form[0] - (not form[1]), form[0])
        yield say(rf"$\Phi({X})$ has {count:,} components, too many to list, so the working uses $k$ alone.")
    elif chosen.separates_everything:
        endless = rf"$\Phi({X})$ has infinitely many components, so the working uses $k$ alone."
        yield say(f"{chosen.latex_remark()} {endless}".lstrip())
    elif chosen.always_mercer:
        yield say(r"This kernel meets Mercer's condition, so it has a feature map $\Phi$. The working uses $k$ alone.")
    else:
        yield say(r"This kernel need not have a feature map $\Phi$, so the working uses $k$ alone.")
    definition = rf"The Gram matrix $K_{{ij}} = k({XI}, {X}_j)$"
    if not notation.in_full:
        yield say(f"{definition} has {len(notation.everyone):,} rows and columns.")
        return
    yield say(f"{definition} is")
    names, gram = list(map(notation.name, notation.everyone)), statement.gram(notation.everyone, notation.everyone)
    rows = ([name, *map(notation.product, row)] for name, row in zip(names, gram, strict=True))
    yield table(["$K$", *(f"${name}$" for name in names)], rows)


def _shows_constraints(notation: Notation) -> bool:
    return notation.in_full and 0 < len(notation.statement.features) <= MOST_WEIGHTS


def _margin(notation: Notation, point: int | None = None) -> str:
    """y·f, in symbols or at one point."""
    if point is None:
        return rf"y_i({W}\cdot{notation.mapped(XI)}{notation.plus_bias})"
    return notation.f_at(point) if notation.scene.signs[point] > 0 else f"-({notation.f_at(point)})"


def primal(notation: Notation) -> Iterator[Block]:
    statement, machine = notation.statement, notation.statement.machine
    held = "" if statement.has_bias else " The bias is held at $b = 0$."
    if statement.hard:
        yield say(f"The margin is hard: no point may lie inside it.{held} Minimise")
        yield DisplayedFormula(HALF_NORM)
    else:
        cap = statement.number(machine.C)
        price = f"$C = {as_input(cap)}$"
        if notation.weighted:
            negative, positive = map(as_input, statement.side_caps)
            price = f"$C_i = {positive}$ where $y_i = +1$, and $C_i = {negative}$ where $y_i = -1$"
        yield say(rf"The margin is soft: a point may fall short of it by $\xi_i$, at the price {price}.{held} Minimise")
        yield DisplayedFormula(f"{HALF_NORM} + {notation.penalty}")
    yield say("subject to, for every point,")
    yield DisplayedFormula(_margin(notation) + (r" \ge 1" if statement.hard else r" \ge 1 - \xi_i,\quad \xi_i \ge 0"))
    if _shows_constraints(notation):
        yield say("With these points, the constraints are")
        for point in notation.everyone:
            slack = "" if statement.hard else rf" - \xi_{{{notation.name(point)}}}"
            yield DisplayedFormula(rf"{_margin(notation, point)} \ge 1{slack}")


def lagrangian(notation: Notation) -> Iterator[Block]:
    statement, soft = notation.statement, not notation.statement.hard
    more = r", and each $\xi_i \ge 0$ a multiplier $\mu_i \ge 0$" * soft
    yield say(rf"Give each point a multiplier $\alpha_i \ge 0${more}:")
    objective, last = HALF_NORM + f" + {notation.penalty}" * soft, r" - \sum_i \mu_i\xi_i" * soft
    slack = r" + \xi_i" * soft
    yield DisplayedFormula(rf"L = {objective} - \sum_i \alpha_i[{_margin(notation)} - 1{slack}]{last}")
    if _shows_constraints(notation):
        yield say("With these points,")
        terms = ""
        for point in notation.everyone:
            slack = rf" + \xi_{{{notation.name(point)}}}" * soft
            terms += f" - {notation.alpha(point)}[{_margin(notation, point)} - 1{slack}]"
        yield DisplayedFormula(f"L = {objective}{terms}{last}")
    yield say("At its minimum the derivatives of $L$ vanish:")
    conditions = [(W, rf"{W} = \sum_i \alpha_i y_i{notation.mapped(XI)}")]
    conditions += [("b", r"\sum_i \alpha_i y_i = 0")] * statement.has_bias
    conditions += [(r"\xi_i", rf"\alpha_i + \mu_i = {notation.cap}")] * soft
    for variable, condition in conditions:
        yield DisplayedFormula(rf"\frac{{\partial L}}{{\partial {variable}}} = 0\quad \Rightarrow\quad {condition}")


def dual(notation: Notation) -> Iterator[Block]:
    statement, everyone = notation.statement, notation.everyone
    yield say("Put those back into $L$, and maximise")
    yield DisplayedFormula(r"W(\alpha) = \sum_i \alpha_i - \frac{1}{2}\,\sum_{i,j} \alpha_i\alpha_j y_i y_j K_{ij}")
    box = r"\alpha_i \ge 0" if statement.hard else rf"0 \le \alpha_i \le {notation.cap}"
    yield Paragraph(line(f"subject to ${box}$" + r" and $\sum_i \alpha_i y_i = 0$" * statement.has_bias + "."))
    if not notation.in_full:
        return
    signs, gram, alpha = statement.signs, statement.gram(everyone, everyone), notation.alpha
    products = [
        (notation.product(gram[i, j]), f"{alpha(i)}^2")
        if i == j
        else (notation.product(2 * signs[i] * signs[j] * gram[i, j]), alpha(i) + alpha(j))
        for i, j in combinations_with_replacement(everyone, 2)
    ]
    yield say("With these points,")
    yield DisplayedFormula(rf"W(\alpha) = {' + '.join(map(alpha, everyone))} - \frac{{1}}{{2}}\,({total(products)})")
    if statement.has_bias:
        yield DisplayedFormula(f"{total((as_input(signs[point]), alpha(point)) for point in everyone)} = 0")
