"""Words and documents made from numbers, the same in the window, in figures and on the command line."""
