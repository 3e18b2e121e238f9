"""Ways from a guess to the optimum itself."""
