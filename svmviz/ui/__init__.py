"""Everything that knows Qt. Widgets talk to the Controller and never to one another."""
