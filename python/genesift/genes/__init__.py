"""Gene names, and the built-in human annotation, network, gene sets and background."""
