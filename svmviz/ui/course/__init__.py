"""Lessons in the window. Only the player and its menu load with the window: the rest waits for a lesson."""

from enum import Enum, auto


class Shape(Enum):
    """Of the lesson's bar."""

    ABOVE = auto()
    BESIDE = auto()
    BRIEF = auto()  # beside the plot, and only what there is to do
