"""The public functions: they check what callers pass, and show only what is promised.

Scenes, readers and Qt are imported where they are needed, so that `fit` waits for none of them.
"""
