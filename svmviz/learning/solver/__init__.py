"""The box-constrained quadratic programme that machines reduce to. `problem` states it; `solve` solves it."""
