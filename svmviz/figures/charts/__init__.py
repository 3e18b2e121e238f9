"""What figures are made of: axes, bars, lines, heat maps and legends, for the screen and for exports alike."""
