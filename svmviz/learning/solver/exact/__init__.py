"""Ways from a warm start to the optimum itself."""
