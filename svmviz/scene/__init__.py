"""What the user made: the frozen Scene, its edits, history, presets and files."""
