"""What a method has just done, and where it ends."""

import math
from functools import singledispatch

from svmviz.analysis.methods import SMO, InteriorPoint, Newton, Pegasos
from svmviz.analysis.runs import CLOSED, Run, Solver, Updates
from svmviz.learning.arrays import Ints
from svmviz.learning.capabilities import Capability
from svmviz.report.words import LONGEST_W, counted, number, percent, settings_text, vector


@singledispatch
def step_sentence(run: Run, step: int, numbers: Ints) -> str:
    """`numbers` are what the user knows the points by."""
    raise NotImplementedError


@step_sentence.register
def _(run: Updates, step: int, numbers: Ints) -> str:
    if not step:
        return "It starts from w = 0 and b = 0, where every point has y·f = 0."
    (index,), model = run.touched(step), run.model(step)
    was = f"#{numbers[index]} had y·f = {number(run.model(step - 1).margins[index])} ≤ 0"
    if model.stated_w is not None and len(model.stated_w) <= LONGEST_W:
        return f"{was}. Correcting it gives w = {vector(model.stated_w)}, b = {number(model.bias)}."
    return f"{was}. Its α rises to {model.alpha[index]:.0f}, so ‖w‖ = {number(model.norm)}, b = {number(model.bias)}."


@step_sentence.register
def _(run: InteriorPoint, step: int, numbers: Ints) -> str:
    moved = "One interior-point step moved every α" if step else "It starts from a least-squares guess"
    said = f"{moved}; the multiplier of Σαy = 0 is b = {number(run.bias[step])}."
    if not run.programme.has_bias:
        said = f"{moved}."
    if outside := run.outside(step):
        return f"{said} With {outside:,} still outside the box, the dual is that of α pulled back into it."
    gap = run.primal[step] - run.dual[step]
    return said if math.isnan(gap) else f"{said} The gap is {number(max(gap, 0), 3)}."


@step_sentence.register
def _(run: SMO, step: int, numbers: Ints) -> str:
    if not step:
        return f"It starts from {'a random α' if run.start.any() else 'α = 0'}, where W = {number(run.dual[0])}."
    pair = run.touched(step)
    old, new = (run.alpha(at)[pair] for at in (step - 1, step))
    # A short step must not read as "from 3433 to 3433".
    digits = next((digits for digits in range(4, 17) if vector(old, digits) != vector(new, digits)), 17)
    before, after = vector(old, digits), vector(new, digits)
    gain = number(max(run.dual[step] - run.dual[step - 1], 0), 3)
    who = f"#{numbers[pair[0]]} and #{numbers[pair[1]]}"
    return f"{who} broke the KKT conditions most. Their α went from {before} to {after}, and W rose by {gain}."


@step_sentence.register
def _(run: Newton, step: int, numbers: Ints) -> str:
    if not step:
        return "It writes f = Σcᵢk(x, xᵢ) + b, by the representer theorem, and starts from c = 0 and b = 0."
    length = run.lengths[step]
    shortened = "" if length == 1 else f", and went 1/{1 / length:.0f} of the way"
    points, fall = counted(len(run.touched(step)), "point"), number(run.primal[step - 1] - run.primal[step], 3)
    return f"It solved (K + I/2C)c + b = y on the {points} with y·f < 1{shortened}. The primal fell by {fall}."


@step_sentence.register
def _(run: Pegasos, step: int, numbers: Ints) -> str:
    if not step:
        return "It starts from w = 0, and looks at one random point at a time."
    (index,), margin = run.touched(step), run.margins[step - 1]
    # 0.99996 must not read as "1 < 1".
    shown = next(text for digits in range(4, 18) if (text := number(margin, digits)) != "1" or margin == 1)
    was = f"#{numbers[index]} had y·f = {shown}"
    if margin >= 1:
        return f"{was} ≥ 1, so w only shrank, by 1/{step:,} of itself."
    rate = number(len(run.caps) * run.caps[index] / step)
    return f"{was} < 1, so w {f'shrank by 1/{step:,} and ' * (step > 1)}gained {rate} times its yΦ(x)."


def destination(run: Run) -> str:
    """The problem that the method ends at."""
    if not isinstance(run, Solver):
        return "Ends at any boundary that parts the classes."
    if not run.goal.convex:
        return "Ends at a stationary point: W is not concave."
    problem = settings_text(run.goal.machine)
    problem = problem if run.goal.has(Capability.CAP) else problem[0].lower() + problem[1:]
    return f"Ends {'near' if isinstance(run, Pegasos) else 'at'} the {problem}."


def ending(run: Run) -> str:
    """How the run came out."""
    if isinstance(run, Updates):
        verdict = "Converged" if run.trace.converged else "Not converged: stopped"
        return f"{verdict} after {counted(run.total, 'update')}."
    assert isinstance(run, Solver)
    steps, arrived = counted(run.total, "step"), run.shortfall <= CLOSED
    if isinstance(run, SMO) and not run.goal.convex:
        verdict = f"{'Stationary' if run.stationary else 'Stopped'} after {steps}, with W = {number(run.dual[-1], 6)}"
        return f"{verdict}, as in the fit." if arrived else f"{verdict}: not the fit's {number(run.optimum, 6)}."
    if arrived:
        return f"Reached the optimum, {number(run.optimum, 6)}, in {steps}."
    share = "under 0.1%" if run.shortfall < 0.001 else percent(run.shortfall)
    advice = " It is quicker with a smaller C." if isinstance(run, SMO) or run.shortfall > 0.1 else ""
    return f"Stopped after {steps}, {share} from the optimum of {number(run.optimum, 6)}.{advice}"
