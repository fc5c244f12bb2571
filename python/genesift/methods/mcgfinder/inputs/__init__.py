"""From what was read to the arrays that the presets take, with the errors and notes that users see."""
