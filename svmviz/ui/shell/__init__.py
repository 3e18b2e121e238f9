"""The application and its window: what holds the other parts together."""
