"""The public functions. Each passes the door, and hands plain Python objects to the engine."""
