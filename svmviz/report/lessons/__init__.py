"""A lesson's words and questions, filled and checked from a fit. The window and the handouts share them."""
