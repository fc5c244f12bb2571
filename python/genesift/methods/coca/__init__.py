"""COCA: the members of a pathway from expression."""
