"""Figures, tables and models on their way out of the window."""
