"""Painting, with no widget. The window, an export and a handout all call it."""
