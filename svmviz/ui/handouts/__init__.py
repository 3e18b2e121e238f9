"""Handouts: drawing a lesson's steps out of sight, and making sheets of them without holding up the window."""
