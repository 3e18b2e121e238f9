"""Figures, animations and documents as files."""
