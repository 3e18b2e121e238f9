"""The main plot as a figure."""
