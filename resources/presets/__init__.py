"""Scenes with data and settings, never answers."""
