"""Hundreds of Gaussian SVMs on one kernel matrix, as the C–σ map needs."""
