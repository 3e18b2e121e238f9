"""The Gram matrix of a set of points: as an operator, with rows of it held, and factorised."""
