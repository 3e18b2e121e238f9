"""Everything that knows Qt. Widgets talk to the WindowState and never to one another."""
