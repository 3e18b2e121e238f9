"""What a window knows, in parts that each signal their own changes. Nothing here is a widget."""
