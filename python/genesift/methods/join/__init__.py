"""The two methods joined."""
