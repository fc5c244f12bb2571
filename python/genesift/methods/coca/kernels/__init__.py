"""Arrays in, arrays out: what the presets share."""
