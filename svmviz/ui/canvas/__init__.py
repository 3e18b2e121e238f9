"""The main plot: what it draws, and the gestures on it."""
