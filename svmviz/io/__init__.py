"""Files in and out: tables, scenes, presets and scripts."""
