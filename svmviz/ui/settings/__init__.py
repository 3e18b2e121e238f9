"""The column of settings beside the plot."""
