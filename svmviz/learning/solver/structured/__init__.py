"""The structured SVM's dual: cvxopt comes near the optimum, and Newton steps land on it."""
