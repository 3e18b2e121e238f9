"""The plot's widget, and the gestures on it."""
