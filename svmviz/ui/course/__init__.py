"""Lessons in the window: the one that is open, its bar, and the commands that build one."""
