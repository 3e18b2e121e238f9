"""The names of the plot's switches and of the mouse's tools."""

UNLOCKED = "unlocked"
HIDE = "hide"
REFIT = "refit"
NUMBERS, NO_NUMBERS = "numbers", "no_numbers"  # with neither, it depends on how many points there are
MORE = "more_options"
TOOLS = ("point", "spray", "pan", "probe")
