"""Hundreds of Gaussian SVMs on one kernel matrix, as the tuning map needs."""
