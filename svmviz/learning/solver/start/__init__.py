"""Ways to come near the optimum from nothing. What they return is only ever a start."""
