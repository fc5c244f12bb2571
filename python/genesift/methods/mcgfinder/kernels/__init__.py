"""Arrays in, arrays out: what the presets and their inputs share."""
