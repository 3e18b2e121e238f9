"""The matrices here are small, and a second BLAS thread makes them up to six times slower."""

from functools import cache
from importlib import import_module

from threadpoolctl import threadpool_limits


@cache
def use_one_blas_thread() -> None:
    """For the whole process, so only the app and the command line call this; `svmviz.fit` does not."""
    # scipy and cvxopt each bring a BLAS of their own, and only loaded ones can be limited.
    import_module("svmviz.learning.solver.solve")
    threadpool_limits(1, user_api="blas")
