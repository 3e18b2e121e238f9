"""Lessons, their questions, and handouts, with no widget."""
