"""Ways to the optimum, step by step. They are for watching: the fit itself comes from the solver."""

from svmviz.analysis.methods.interior_point import InteriorPoint
from svmviz.analysis.methods.newton import Newton
from svmviz.analysis.methods.pegasos import Pegasos
from svmviz.analysis.methods.run import Solver
from svmviz.analysis.methods.smo import SMO

SOLVERS: dict[str, type[Solver]] = {kind.name: kind for kind in (InteriorPoint, SMO, Newton, Pegasos)}
