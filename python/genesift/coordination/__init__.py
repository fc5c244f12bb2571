"""COCA on arrays: preparation, the two presets, and the test of a set."""
