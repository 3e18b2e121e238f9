"""The names of the switches that change what the plot draws."""

UNLOCKED = "unlocked"
HIDE = "hide"
REFIT = "refit"
NUMBERS, NO_NUMBERS = "numbers", "no_numbers"  # with neither, it depends on how many points there are
