"""cvxopt's own iterates on a textbook programme."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import cvxopt
import cvxopt.misc
import cvxopt.solvers
import numpy as np

from svmviz.learning.arrays import Floats
from svmviz.learning.progress import checkpoint

# Tighter than cvxopt's defaults. They decide only where it stops, and change no iterate.
OPTIONS = {"show_progress": False, "abstol": 0.0, "reltol": 1e-11, "feastol": 1e-9}


def iterates(arrays: Mapping[str, Floats], most: int) -> tuple[Floats, Floats]:
    """x, and the equality's multiplier, from the starting point on. The k-th is what `qp` returns with maxiters = k.

    cvxopt has no callback. But it takes P and A as functions, and applies each to every iterate once.
    """
    given = {name: cvxopt.matrix(array) for name, array in arrays.items() if array.size}
    count = len(arrays["q"])
    bounds, balance = cvxopt.sparse(given["G"]), given.get("A", cvxopt.matrix(0.0, (0, count)))
    points: list[Floats] = []
    multipliers: list[float] = []

    def quadratic(x: Any, into: Any, alpha: float = 1.0, beta: float = 0.0) -> None:
        checkpoint()
        points.append(np.array(x).ravel())
        cvxopt.blas.symv(given["P"], x, into, alpha=alpha, beta=beta)

    def equality(x: Any, into: Any, alpha: float = 1.0, beta: float = 0.0, trans: str = "N") -> None:
        if trans == "T":
            multipliers.append(sum(x))
        cvxopt.base.gemv(balance, x, into, trans=trans, alpha=alpha, beta=beta)

    factor = cvxopt.misc.kkt_chol2(bounds, {"l": bounds.size[0], "q": [], "s": []}, balance)
    with suppress(ArithmeticError, ValueError):  # rounding has stopped it, and the iterates so far stand
        cvxopt.solvers.coneqp(
            quadratic,
            given["q"],
            bounds,
            given["h"],
            A=equality,
            b=given.get("b", cvxopt.matrix(0.0, (0, 1))),
            kktsolver=lambda scaling: factor(scaling, given["P"]),
            options=OPTIONS | {"maxiters": most},
        )
    found = np.reshape(points, (-1, count))
    sound = np.isfinite(found).all(axis=1)
    return found[sound], np.array(multipliers, dtype=float)[sound]
