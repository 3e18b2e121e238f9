"""Numbers derived from a fit."""
