"""The statistics. Both methods have the floor plan that docs/code.md draws."""
